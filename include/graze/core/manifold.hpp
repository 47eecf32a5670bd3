#pragma once

#include <graze/core/detail/math/vector.hpp>

#include <cstddef>
#include <cstdint>
#include <optional>

namespace graze {

/// Names a part of a shape that has parts. Both numbers are 0 for a convex shape.
struct PartId {
    std::uint32_t child = 0;   ///< The child of a compound.
    std::uint32_t element = 0; ///< The caller's own triangle, edge or cell index.

    friend bool operator==(const PartId&, const PartId&) = default;
};

/// One place where two shapes touch.
template <int D, class T>
struct ContactPoint {
    Vec<D, T> position{T(0)}; ///< Midway between the two surfaces.
    T depth = 0;              ///< Along the manifold's normal; negative for a gap within the margin.
    std::uint32_t id = 0;     ///< The same from frame to frame while the same two features meet.

    friend bool operator==(const ContactPoint&, const ContactPoint&) = default;
};

/// A list of up to 2 (2D) or 4 (3D) contact points, held in place.
template <int D, class T>
class ContactPoints {
public:
    ContactPoints() {} // Not defaulted, for the reason that `detail::Blank` gives.

    ///@{
    /// As in a `std::vector` that cannot grow past `capacity`. An index is not checked.
    using value_type = ContactPoint<D, T>;
    static constexpr std::size_t capacity = D == 2 ? 2 : 4;
    [[nodiscard]] std::size_t size() const { return size_; }
    [[nodiscard]] bool empty() const { return size_ == 0; }
    [[nodiscard]] const value_type* begin() const { return points_; }
    [[nodiscard]] const value_type* end() const { return points_ + size_; }
    [[nodiscard]] value_type* begin() { return points_; }
    [[nodiscard]] value_type* end() { return points_ + size_; }
    [[nodiscard]] const value_type& operator[](std::size_t i) const {
        GRAZE_ASSERT(i < size_, "the manifold has no such point");
        return points_[i];
    }
    [[nodiscard]] value_type& operator[](std::size_t i) {
        GRAZE_ASSERT(i < size_, "the manifold has no such point");
        return points_[i];
    }
    void clear() { size_ = 0; }
    ///@}

    /// Does nothing if the list is full.
    GRAZE_DETAIL_INLINE void push_back(const value_type& point) { push_back_if(true, point); }

    /// As `if (wanted) push_back(point)`, with no branch on `wanted` to mispredict.
    GRAZE_DETAIL_INLINE void push_back_if(bool wanted, const value_type& point) {
        if (size_ == capacity) return;
        points_[size_] = point;
        size_ += static_cast<std::uint32_t>(wanted);
    }

    /// The same points, exactly, in the same order.
    friend bool operator==(const ContactPoints& a, const ContactPoints& b) {
        bool same = a.size_ == b.size_;
        for (std::size_t i = 0; same && i < a.size_; ++i) same = a[i] == b[i];
        return same;
    }

private:
    value_type points_[capacity];
    std::uint32_t size_ = 0;
};

/// How two shapes `a` and `b` touch.
template <int D, class T>
struct Manifold {
    Vec<D, T> normal{T(0)};       ///< Unit, from `a` to `b`.
    T depth = 0;                  ///< Moving `b` by `normal * depth` leaves them just touching.
    PartId part_a{};              ///< The part of `a` that touches.
    PartId part_b{};              ///< The part of `b` that touches.
    ContactPoints<D, T> points{}; ///< At least one. The deepest has the manifold's depth.

    friend bool operator==(const Manifold&, const Manifold&) = default;
};

namespace detail {

/// A contact's id holds a number for the feature of each shape. Vertices, edges and faces count apart.
[[nodiscard]] constexpr std::uint32_t vertex_feature(std::uint32_t index) { return index * 4 & 0xffff; }
[[nodiscard]] constexpr std::uint32_t edge_feature(std::uint32_t index) { return vertex_feature(index) + 1; }
[[nodiscard]] constexpr std::uint32_t face_feature(std::uint32_t index) { return vertex_feature(index) + 2; }
[[nodiscard]] constexpr std::uint32_t contact_id(std::uint32_t on_a, std::uint32_t on_b) { return on_a << 16 | on_b; }

/// The id of a contact that is on no clipped feature.
inline constexpr std::uint32_t witness_id = contact_id(3, 3);

/// Turns the manifold of (a, b) into that of (b, a).
template <int D, class T>
GRAZE_DETAIL_INLINE void flip(Manifold<D, T>& m) {
    m.normal = Vec<D, T>(0) - m.normal; // Unlike negation, this makes no -0.
    const PartId first = m.part_a;
    m.part_a = m.part_b;
    m.part_b = first;
    ContactPoint<D, T>* const all = m.points.begin();
    for (std::size_t i = 0; i < ContactPoints<D, T>::capacity; ++i) all[i].id = std::rotl(all[i].id, 16);
}

template <int D, class T>
using MaybeManifold = std::optional<Manifold<D, T>>;

/// Makes an empty manifold in place. `Manifold()` would clear it with a string instruction that is slower than a
/// whole test of two balls.
struct Blank {
    template <int D, class T>
    GRAZE_DETAIL_INLINE operator Manifold<D, T>() const {
        Manifold<D, T> empty;
        return empty;
    }
};

/// Builds a result where the caller will read it: copying one just after it is written stalls the processor.
template <int D, class T, class Fill>
[[nodiscard]] GRAZE_DETAIL_INLINE MaybeManifold<D, T> make_contact(const Vec<D, T>& normal, T depth, Fill fill) {
    MaybeManifold<D, T> found(std::in_place, Blank{});
    found->normal = normal;
    found->depth = depth;
    fill(found->points);
    return found;
}

template <int D, class T>
[[nodiscard]] GRAZE_DETAIL_INLINE MaybeManifold<D, T> single_contact(const Vec<D, T>& normal, T depth,
                                                                     const Vec<D, T>& position, std::uint32_t id = 0) {
    return make_contact<D, T>(normal, depth, [&](ContactPoints<D, T>& points) GRAZE_DETAIL_LAMBDA {
        points.push_back({position, depth, id});
    });
}

} // namespace detail
} // namespace graze
