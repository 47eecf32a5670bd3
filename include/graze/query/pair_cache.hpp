#pragma once

#include <graze/narrow/detail/gjk/simplex_cache.hpp>
#include <graze/query/collide.hpp>

namespace graze {
namespace detail {

/// A form as it once was, to tell whether another is the same.
template <int D, class T>
class Snapshot {
public:
    template <class F>
    [[nodiscard]] GRAZE_DETAIL_INLINE bool matches(const F& form) const {
        if constexpr (RunTimeForm<F>) {
            return form.visit([&](const auto& known) { return matches(known); });
        } else {
            return form_.kind == kind_of<F> && form_.template as<F>() == form && fingerprint(form) == fingerprint_ &&
                   !is_custom(form);
        }
    }

    template <class F>
    GRAZE_DETAIL_INLINE void take(const F& form) {
        if constexpr (RunTimeForm<F>) {
            form.visit([&](const auto& known) { take(known); });
        } else {
            std::construct_at(&form_, form);
            fingerprint_ = fingerprint(form);
        }
    }

private:
    /// A freed hull's address may come back with other vertices.
    template <class F>
    static std::uint64_t fingerprint(const F& form) {
        if constexpr (kind_of<F> == Kind::hull) return form.data->fingerprint;
        else if constexpr (kind_of<F> == Kind::proxy) return form.source == Source::hull ? form.hull().fingerprint : 0;
        else return 0;
    }

    /// A support function may have changed its mind.
    template <class F>
    static bool is_custom(const F& form) {
        if constexpr (kind_of<F> == Kind::proxy) return form.source == Source::custom;
        else return false;
    }

    AnyForm<D, T> form_;
    std::uint64_t fingerprint_ = 0;
};

template <int D, class T>
struct CacheState {
    T margin = -1; ///< No query has it, so a new cache matches nothing.
    Snapshot<D, T> a;
    Snapshot<D, T> b;
    MaybeManifold<D, T> answer;
    SimplexCache<D> simplex;

    /// Of a pair that `uses_gjk`.
    template <class A, class B>
    [[nodiscard]] const MaybeManifold<D, T>& contact(const A& first, const B& second, T reach);
};

template <int D, class T>
template <class A, class B>
GRAZE_DETAIL_OUTLINE const MaybeManifold<D, T>& CacheState<D, T>::contact(const A& first, const B& second, T reach) {
    if (reach == margin && a.matches(first) && b.matches(second)) return answer;
    margin = reach;
    a.take(first);
    b.take(second);
    answer = warm_contact(MinkowskiDifference<D, T>(first, second), reach, simplex);
    return answer;
}

template <class S>
using QueryForm = std::remove_cvref_t<decltype(query_form(std::declval<const S&>()))>;

/// Of two valid shapes.
template <class A, class B, int D, class T>
[[nodiscard]] GRAZE_DETAIL_INLINE MaybeManifold<D, T> cached_collide(const A& a, const B& b, CacheState<D, T>& cache,
                                                                     const CollideOptions<T>& options) {
    const T reach = greater(options.margin, T(0));
    MaybeManifold<D, T> found = by_parts(
        query_form(a), query_form(b),
        [&](const auto& f, const auto& g) { return deepest_contact(f, g, {reach, options.merge}); },
        [&](const auto& f, const auto& g) -> MaybeManifold<D, T> {
            if (uses_gjk(f, g)) return cache.contact(f, g, reach);
            return contact(f, g, reach);
        });
    if (found && !is_deep_enough(*found, options.margin)) found.reset();
    return found;
}

struct CacheAccess {
    template <class Cache>
    static auto& state(Cache& cache) {
        return cache.state_;
    }
};

} // namespace detail

/// What `collide` remembers of one pair from frame to frame. Keep one for each pair that rests or moves slowly.
///
/// It serves the pairs that need GJK. One that has not moved gets its last answer back, and one that has moved starts
/// its search where the last one ended. Pairs with a closed form leave it alone, since that is as quick.
/// The answer is right whatever the cache was last used for, so it never needs to be cleared.
template <int D, Scalar T>
class PairCache {
    friend struct detail::CacheAccess;
    detail::CacheState<D, T> state_;
};

/// As `collide(a, b, options)`, with a cache. Shapes with parts do not use it.
template <int D, class T, Shape A, Shape B>
[[nodiscard]] GRAZE_DETAIL_INLINE std::optional<Manifold<D, T>>
collide(const A& a, const B& b, PairCache<D, T>& cache, const CollideOptions<std::type_identity_t<T>>& options = {}) {
    if constexpr (!detail::check_same_space<A, B>()) return std::nullopt;
    else if constexpr (!detail::check_same_space<A, Ball<D, T>>()) return std::nullopt;
    else if constexpr (!detail::MayUseGjk<detail::QueryForm<A>, detail::QueryForm<B>>) return collide(a, b, options);
    else if (!detail::admits(a) || !detail::admits(b)) return std::nullopt;
    else return detail::cached_collide(a, b, detail::CacheAccess::state(cache), options);
}

#define GRAZE_DETAIL_PAIR_CACHE_CODE(EMIT, D)                                                                          \
    EMIT const std::optional<Manifold<D>>& detail::CacheState<D, float>::contact(                                      \
        const detail::AnyForm<D, float>&, const detail::AnyForm<D, float>&, float);
GRAZE_DETAIL_EXTERN(GRAZE_DETAIL_PAIR_CACHE_CODE)

} // namespace graze
