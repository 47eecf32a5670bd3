#pragma once

#include <graze/shapes/shape.hpp>

namespace graze {

/// A solid box that may be turned.
template <int D, class T>
struct Obb {
    Vec<D, T> center{T(0)};       ///< In the shape's frame.
    Vec<D, T> half_extents{T(0)}; ///< Along the box's own axes. Any may be zero.
    Rotation<D, T> rotation{};    ///< About `center`.

    friend bool operator==(const Obb&, const Obb&) = default;
};

namespace detail {

template <int D, class T>
[[nodiscard]] GRAZE_DETAIL_INLINE Obb<D, T> as_obb(const Aabb<D, T>& box) {
    return {box.center(), box.half_extents(), {}};
}

template <int D, class T>
[[nodiscard]] GRAZE_DETAIL_INLINE const Obb<D, T>& as_obb(const Obb<D, T>& box) {
    return box;
}

template <int D, class T>
struct Traits<Obb<D, T>> : PlainTraits<D, T> {
    using S = Obb<D, T>;

    static Result<void> validate(const S& s) {
        return validate_numbers(all_finite(s.center, s.half_extents) && is_finite(norm_squared(s.rotation)),
                                least_component(s.half_extents), is_unit(s.rotation));
    }
    GRAZE_DETAIL_INLINE static bool is_valid(const S& s) {
        return all_finite(s.center, s.half_extents) && least_component(s.half_extents) >= 0 && is_unit(s.rotation);
    }
    GRAZE_DETAIL_INLINE static S placed(const S& s, const Pose<D, T>& pose) {
        return {pose * s.center, s.half_extents, pose.rotation * s.rotation};
    }
    GRAZE_DETAIL_INLINE static Aabb<D, T> bounds(const S& s) {
        const Vec<D, T> reach = axes_of<T>(s.rotation).reach(s.half_extents);
        return {s.center - reach, s.center + reach};
    }
    GRAZE_DETAIL_INLINE static ConvexProxy<D, T> proxy_of(const S& s) {
        Matrix<D, double> axes = axes_of<double>(s.rotation);
        for (int k = 0; k < D; ++k) axes.column[k] *= static_cast<double>(s.half_extents[k]);
        return {axes, Wide<D>(s.center), 0, Source::box};
    }
};

template <int D, class T>
struct Traits<Aabb<D, T>> : PlainTraits<D, T> {
    using S = Aabb<D, T>;

    static Result<void> validate(const S& s) {
        if (!is_finite(s.min) || !is_finite(s.max)) return validate_numbers(false, T(0));
        if (!is_ordered(s)) return Error{ErrorCode::inside_out, "the box's min is above its max"};
        return {};
    }
    GRAZE_DETAIL_INLINE static bool is_valid(const S& s) { return is_finite(s.center()) && is_ordered(s); }
    GRAZE_DETAIL_INLINE static Obb<D, T> placed(const S& s, const Pose<D, T>& pose) {
        return {pose * s.center(), s.half_extents(), pose.rotation};
    }
    GRAZE_DETAIL_INLINE static S bounds(const S& s) { return s; }
    GRAZE_DETAIL_INLINE static ConvexProxy<D, T> proxy_of(const S& s) {
        const Aabb<D, double> box{Wide<D>(s.min), Wide<D>(s.max)};
        return {Matrix<D, double>::diagonal(box.half_extents()), box.center(), 0, Source::box};
    }
};

} // namespace detail
} // namespace graze
