#pragma once

#include <graze/shapes/cylinder.hpp>

namespace graze {

/// A solid cone with a flat, round base.
template <class T>
struct BasicCone {
    Vec<3, T> base{T(0)}; ///< The centre of the base.
    Vec<3, T> apex{T(0)}; ///< The tip. It may equal `base` only if the radius is zero.
    T radius{};           ///< Of the base. Zero makes a segment.

    friend bool operator==(const BasicCone&, const BasicCone&) = default;
};

template <class T>
struct detail::Traits<BasicCone<T>> : PlainTraits<3, T> {
    using S = BasicCone<T>;

    static Result<void> validate(const S& s) { return validate_axis(s.base, s.apex, s.radius); }
    static bool is_valid(const S& s) { return validate(s).has_value(); }
    static ConvexProxy<3, T> form(const S& s) {
        return {frame_around(Wide<3>(s.apex) - Wide<3>(s.base), s.radius), Wide<3>(s.base), 0, Source::cone};
    }
};

} // namespace graze
