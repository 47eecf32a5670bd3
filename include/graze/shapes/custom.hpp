#pragma once

#include <graze/shapes/shape.hpp>

namespace graze {

/// A bounded convex shape of the caller's own. `support` gets a unit direction, and returns a point of the shape that
/// is farthest along it. Such a type is a shape as it stands.
template <class S, int D, class T = float>
concept SupportShape = requires(const S& shape, const Vec<D, T>& direction) {
    { shape.support(direction) } -> std::same_as<Vec<D, T>>;
};

namespace detail {

template <class S, int D, class T>
struct CustomTraits : PlainTraits<D, T> {
    static constexpr Memory memory = Memory::self;

    static Result<void> validate(const S& s) {
        if (is_valid(s)) return {};
        return Error{ErrorCode::not_finite, "the support function gives a point that is NaN or infinite"};
    }
    static bool is_valid(const S& s) {
        bool finite = true;
        for (int k = 0; k < 2 * D; ++k) finite &= all_finite(s.support(axis_vector<D, T>(k % D, k < D ? -1 : 1)));
        return finite;
    }
    static ConvexProxy<D, T> form(const S& s) {
        const auto support = [](const void* shape, const Wide<D>& direction) {
            return Wide<D>(static_cast<const S*>(shape)->support(Vec<D, T>(direction)));
        };
        return {Matrix<D, double>::identity(), Wide<D>(0), 0, Source::custom, &s, support};
    }
};

template <class S, int D>
concept SupportShapeIn = SupportShape<S, D, float> || SupportShape<S, D, double>;

template <class S, int D = SupportShapeIn<S, 3> ? 3 : 2>
using TraitsFromSupport = CustomTraits<S, D, std::conditional_t<SupportShape<S, D, float>, float, double>>;

template <class S>
    requires SupportShapeIn<S, 3> || SupportShapeIn<S, 2>
struct Traits<S> : TraitsFromSupport<S> {};

} // namespace detail
} // namespace graze
