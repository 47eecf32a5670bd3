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
    void take(const F& form) {
        form_ = form;
        fingerprint_ = form_.visit([](const auto& known) { return fingerprint(known); });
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

    template <class A, class B>
    [[nodiscard]] GRAZE_DETAIL_INLINE const MaybeManifold<D, T>& contact(const A& first, const B& second, T reach) {
        if (reach != margin || !a.matches(first) || !b.matches(second)) refresh(first, second, reach);
        return answer;
    }

    template <class A, class B>
    GRAZE_DETAIL_OUTLINE void refresh(const A& first, const B& second, T reach) {
        margin = reach;
        a.take(first);
        b.take(second);
        if constexpr (UsesGjk<A, B> || RunTimeForm<A> || RunTimeForm<B>) {
            if (uses_gjk(first, second)) {
                answer = warm_contact(MinkowskiDifference<D, T>(AnyForm<D, T>(first), AnyForm<D, T>(second)), reach,
                                      simplex);
                return;
            }
        }
        answer = detail::contact(first, second, reach);
    }
};

struct CacheAccess {
    template <class Cache>
    static auto& state(Cache& cache) {
        return cache.state_;
    }
};

} // namespace detail

/// What `collide` remembers of one pair from frame to frame. Keep one for each pair that rests or moves slowly.
///
/// A pair that has not moved gets its last answer back. One that has moved starts its search where the last one ended.
/// The answer is right whatever the cache was last used for, so it never needs to be cleared.
template <int D, Scalar T>
class PairCache {
    friend struct detail::CacheAccess;
    detail::CacheState<D, T> state_;
};

/// As `collide(a, b, options)`, with a cache. Shapes with parts do not use it.
template <int D, class T, Shape A, Shape B>
[[nodiscard]] std::optional<Manifold<D, T>> collide(const A& a, const B& b, PairCache<D, T>& cache,
                                                    const CollideOptions<std::type_identity_t<T>>& options = {}) {
    if constexpr (!detail::check_same_space<A, B>()) return std::nullopt;
    else if constexpr (!detail::check_same_space<A, Ball<D, T>>()) return std::nullopt;
    else if (!detail::is_valid_shape(a) || !detail::is_valid_shape(b)) return std::nullopt;
    else {
        const T reach = detail::greater(options.margin, T(0));
        std::optional<Manifold<D, T>> found = detail::by_parts(
            detail::query_form(a), detail::query_form(b),
            [&](const auto& f, const auto& g) { return detail::deepest_contact(f, g, {reach, options.merge}); },
            [&](const auto& f, const auto& g) { return detail::CacheAccess::state(cache).contact(f, g, reach); });
        if (found && !detail::is_deep_enough(*found, options.margin)) found.reset();
        return found;
    }
}

#define GRAZE_DETAIL_PAIR_CACHE_CODE(EMIT, D)                                                                          \
    EMIT const std::optional<Manifold<D>>& detail::CacheState<D, float>::contact(                                      \
        const detail::AnyForm<D, float>&, const detail::AnyForm<D, float>&, float);
GRAZE_DETAIL_EXTERN(GRAZE_DETAIL_PAIR_CACHE_CODE)

} // namespace graze
