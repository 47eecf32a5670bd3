#pragma once

#include <graze/shapes/any_shape.hpp>

namespace graze {
namespace detail {

template <class T>
class TileData;

} // namespace detail

/// What the tiles with one number are made of. `BasicTileMap::set_kind` takes it, and refuses a bad one.
///
/// A shape is copied. It is in the cell's frame: the map's axes and units, from the cell's least corner. It must be
/// bounded and convex, and may reach out of the cell.
template <Scalar T>
class BasicTileKind {
public:
    /// Nothing to collide with.
    [[nodiscard]] static BasicTileKind empty() { return BasicTileKind(Body::empty); }

    /// The whole cell.
    [[nodiscard]] static BasicTileKind solid() { return BasicTileKind(Body::cell); }

    /// A slope, a half tile or any other convex shape.
    [[nodiscard]] static BasicTileKind solid(const AnyShape<2, T>& shape) {
        BasicTileKind kind(Body::shape);
        kind.shape_ = shape;
        return kind;
    }

    /// The whole cell, which stops only what comes from the side that `front` points to: for a platform, up.
    [[nodiscard]] static BasicTileKind one_way(const Vec<2, T>& front) { return solid().facing(front); }

    /// The same with a shape, such as a thin plank.
    [[nodiscard]] static BasicTileKind one_way(const Vec<2, T>& front, const AnyShape<2, T>& shape) {
        return solid(shape).facing(front);
    }

private:
    friend class detail::TileData<T>;

    enum class Body : std::uint8_t { empty, cell, shape };

    explicit BasicTileKind(Body body) : body_(body) {}

    [[nodiscard]] BasicTileKind facing(const Vec<2, T>& front) const {
        BasicTileKind kind = *this;
        kind.is_one_way_ = true;
        kind.front_ = front;
        return kind;
    }

    Body body_;
    bool is_one_way_ = false;
    Vec<2, T> front_{T(0)};
    AnyShape<2, T> shape_;
};

} // namespace graze
