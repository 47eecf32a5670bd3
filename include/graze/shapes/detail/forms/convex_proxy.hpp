#pragma once

#include <graze/core/aabb.hpp>
#include <graze/core/detail/math/matrix.hpp>
#include <graze/core/pose.hpp>
#include <graze/shapes/detail/hull/data.hpp>

#include <cstdint>

namespace graze::detail {

/// The shapes that every bounded convex shape is an image of. Those up to `hull` have vertices.
enum class Source : std::uint8_t {
    point,    ///< The origin.
    segment,  ///< From -1 to 1 along x.
    triangle, ///< The origin, and 1 along x and along y.
    box,      ///< From -1 to 1 along every axis.
    hull,     ///< `data` is a `HullData`, taken about its centre.
    ball,     ///< Of radius 1.
    cylinder, ///< Of radius 1, from -1 to 1 along z.
    cone,     ///< A base of radius 1 about the origin, and the apex at 1 along z.
    custom,   ///< Whatever `custom_support(data, direction)` describes.
};

/// The farthest point in some direction.
template <int D>
struct Support {
    Wide<D> point;
    std::uint32_t vertex; ///< Which one, if the shape has vertices.
};

/// Any bounded convex shape: a source under an affine map (the core), grown by a radius.
///
/// The general algorithms know only this type, so they are compiled once and not once a pair. It is held in double
/// precision: scalar arithmetic costs the same, and float input then has bits to spare.
template <int D, class T>
struct ConvexProxy {
    using CustomSupport = Wide<D> (*)(const void* data, const Wide<D>& direction);

    Matrix<D, double> linear;
    Wide<D> position;
    double radius = 0;
    Source source = Source::point;
    const void* data = nullptr;
    CustomSupport custom_support = nullptr;
    double rim = 0; ///< The radius of a cylinder that has only been posed; else zero.

    [[nodiscard]] const HullData<D, T>& hull() const { return *static_cast<const HullData<D, T>*>(data); }
    [[nodiscard]] bool has_vertices() const { return source <= Source::hull; }

    /// Needs `has_vertices()`.
    [[nodiscard]] std::uint32_t vertex_count() const {
        if (source == Source::hull) return hull().vertex_count();
        return source == Source::box ? 1U << D : static_cast<std::uint32_t>(source) + 1;
    }

    /// Of the core. A box's vertex has bit k set if it is on the low side of axis k.
    [[nodiscard]] Wide<D> vertex(std::uint32_t i) const {
        GRAZE_ASSERT(has_vertices() && i < vertex_count(), "the core has no such vertex");
        switch (source) {
        case Source::segment: return i == 0 ? position + linear.column[0] : position - linear.column[0];
        case Source::triangle: return i == 0 ? position : position + linear.column[i - 1];
        case Source::hull: return position + linear * hull().about_center(i);
        case Source::box: {
            Wide<D> corner = position;
            for (int k = 0; k < D; ++k) corner += linear.column[k] * (1 - 2 * static_cast<double>(i >> k & 1));
            return corner;
        }
        default: return position;
        }
    }

    /// Of the core. `direction` need not be unit, but its length must be far from the limits of a float.
    [[nodiscard]] Support<D> support(const Wide<D>& direction) const;

    /// The same, for the inner loop of a search. Inlined everywhere, it would be a sixth of a world's compile time.
    [[nodiscard]] GRAZE_DETAIL_INLINE Support<D> inlined_support(const Wide<D>& direction) const {
        if (source == Source::segment) {
            const double along = dot(linear.column[0], direction);
            return {position + linear.column[0] * std::copysign(1.0, along), std::signbit(along)};
        }
        const Wide<D> local = linear.transposed_times(direction);
        if (source == Source::hull) {
            const std::uint32_t i = hull().farthest(Vec<D, T>(local));
            return {position + linear * hull().about_center(i), i};
        }
        if (source == Source::box) {
            std::uint32_t i = 0;
            for (int k = 0; k < D; ++k) i |= static_cast<std::uint32_t>(std::signbit(local[k])) << k;
            return {position + linear * signed_like(Wide<D>(1), local), i};
        }
        if (source == Source::triangle) {
            const bool beyond = greater(local.x, local.y) > 0;
            const bool second = local.y > local.x;
            return {position + linear.column[second ? 1 : 0] * static_cast<double>(beyond),
                    static_cast<std::uint32_t>(beyond) << static_cast<int>(second)};
        }
        if (source == Source::point) return {position, 0};
        return {position + linear * curved_support(local), 0};
    }

    /// The bounds of the core.
    [[nodiscard]] Aabb<D, double> core_bounds() const;

    /// This shape under a further map.
    [[nodiscard]] GRAZE_DETAIL_INLINE ConvexProxy transformed(const Matrix<D, double>& map,
                                                              const Wide<D>& shift) const {
        return {map * linear, shift + map * position, radius, source, data, custom_support};
    }

    friend bool operator==(const ConvexProxy&, const ConvexProxy&) = default;

private:
    [[nodiscard]] Wide<D> curved_support(const Wide<D>& local) const {
        if (source == Source::ball) return unit_or(local, Wide<D>(0));
        if constexpr (D == 3) {
            if (source != Source::custom) {
                const double across = root(local.x * local.x + local.y * local.y);
                const double scale = across > smallest<float> ? 1 / across : 0;
                const Wide<3> edge(local.x * scale, local.y * scale, 0);
                if (source == Source::cylinder) return {edge.x, edge.y, std::copysign(1.0, local.z)};
                return local.z > across ? Wide<3>(0, 0, 1) : edge;
            }
        }
        return custom_support(data, unit_or(local, axis_vector<D, double>(0)));
    }
};

/// A map with just these first columns.
template <int D>
[[nodiscard]] GRAZE_DETAIL_INLINE Matrix<D, double> first_columns(const Wide<D>& x, const Wide<D>& y = Wide<D>(0)) {
    if constexpr (D == 2) return {{x, y}};
    else return {{x, y, Wide<3>(0)}};
}

template <int D, class T>
GRAZE_DETAIL_OUTLINE Support<D> ConvexProxy<D, T>::support(const Wide<D>& direction) const {
    return inlined_support(direction);
}

template <int D, class T>
Aabb<D, double> ConvexProxy<D, T>::core_bounds() const {
    Aabb<D, double> box;
    for (int k = 0; k < 2 * D; ++k) {
        const double end = support(axis_vector<D, double>(k % D, k < D ? -1 : 1)).point[k % D];
        (k < D ? box.min : box.max)[k % D] = end;
    }
    return box;
}

#define GRAZE_DETAIL_CONVEX_PROXY_CODE(EMIT, D) EMIT struct ConvexProxy<D, float>;
GRAZE_DETAIL_EXTERN(GRAZE_DETAIL_CONVEX_PROXY_CODE)

} // namespace graze::detail
