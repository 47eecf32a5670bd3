#pragma once

#include <graze/shapes/any_shape.hpp>

#include <optional>

namespace graze {

/// What the tiles or voxels with one number are made of: a `TileKind` or a `VoxelKind`. `set_kind` takes it, and
/// refuses a bad one.
///
/// A shape is copied. It is in the cell's frame: the grid's axes and units, from the cell's least corner. It must be
/// bounded, may have parts, and may reach out of the cell.
template <int D, Scalar T>
class CellKind {
public:
    /// The most convex parts of a shape, counted through all that is nested in it.
    static constexpr std::size_t max_parts = 1024;

    /// What there is in the cell.
    enum class Body : std::uint8_t {
        empty, ///< Nothing.
        cell,  ///< The whole cell.
        shape  ///< `shape()`.
    };

    /// Nothing to collide with.
    [[nodiscard]] static CellKind empty() { return CellKind(Body::empty); }

    /// The whole cell.
    [[nodiscard]] static CellKind solid() { return CellKind(Body::cell); }

    /// A slope, a half tile, a concave outline, a chain, or several shapes as a compound.
    [[nodiscard]] static CellKind solid(const AnyShape<D, T>& shape) {
        CellKind kind(Body::shape);
        kind.shape_ = shape;
        return kind;
    }

    /// The whole cell, which stops only what comes from the side that `front` points to: for a platform, up.
    [[nodiscard]] static CellKind one_way(const Vec<D, T>& front) { return solid().facing(front); }

    /// The same with a shape, such as a thin plank. `front` overrules any that its parts have.
    [[nodiscard]] static CellKind one_way(const Vec<D, T>& front, const AnyShape<D, T>& shape) {
        return solid(shape).facing(front);
    }

    /// Which of the three it was made as.
    [[nodiscard]] Body body() const { return body_; }

    /// As it was given. It holds nothing unless the body is `Body::shape`.
    [[nodiscard]] const AnyShape<D, T>& shape() const { return shape_; }

    /// As it was given, if the kind is one-way.
    [[nodiscard]] std::optional<Vec<D, T>> front() const {
        return is_one_way_ ? std::optional<Vec<D, T>>(front_) : std::nullopt;
    }

private:
    explicit CellKind(Body body) : body_(body) {}

    [[nodiscard]] CellKind facing(const Vec<D, T>& front) const {
        CellKind kind = *this;
        kind.is_one_way_ = true;
        kind.front_ = front;
        return kind;
    }

    Body body_;
    bool is_one_way_ = false;
    Vec<D, T> front_{T(0)};
    AnyShape<D, T> shape_;
};

/// A number of tiles or voxels, and what it stands for.
template <int D, Scalar T>
struct NumberedKind {
    std::int64_t number = 0;                       ///< From 0 to 65,535.
    CellKind<D, T> kind = CellKind<D, T>::empty(); ///< Of every cell with that number.
};

} // namespace graze
