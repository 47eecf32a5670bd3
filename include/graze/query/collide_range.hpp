#pragma once

#include <graze/broad/broad_phase.hpp>
#include <graze/query/collide.hpp>

#include <cstdint>
#include <span>

namespace graze {

namespace detail {

template <class R>
using ElementOf = std::remove_cvref_t<decltype(*std::data(std::declval<const R&>()))>;

template <class R, class Broad, class F, class T>
bool collide_range(const R& shapes, Broad& broad_phase, F& fn, const CollideOptions<T>& options) {
    const auto* const shape = std::data(shapes);
    if (std::size(shapes) > largest<std::uint32_t>) return false;
    const auto count = static_cast<std::uint32_t>(std::size(shapes));
    // Trying the last id first refuses such a range at once. A strategy of the caller's may well take it.
    if (count > broad_phase_id_limit && !broad_phase.move(count - 1, {}) && !broad_phase.insert(count - 1, {}))
        return false;
    const T growth = greater(options.margin, T(0)) / 2;
    for (std::uint32_t i = 0; i < count; ++i) {
        const auto box = padded(bounds(shape[i]), growth);
        if (!broad_phase.move(i, box) && !broad_phase.insert(i, box)) return false;
    }
    for (std::uint32_t left_over = count; broad_phase.remove(left_over);) ++left_over;

    bool go_on = true;
    broad_phase.for_each_pair([&](std::uint32_t i, std::uint32_t j) {
        const auto report = [&](const auto& manifold) { return go_on = notify(fn, i, j, manifold); };
        if (go_on) for_each_contact(shape[i], shape[j], report, options);
    });
    return true;
}

} // namespace detail

/// Shapes that lie side by side in memory: a vector, an array or a span of them.
template <class R>
concept ShapeRange = Shape<detail::ElementOf<R>> && requires(const R& range) { std::size(range); };

/// Calls `fn(i, j, manifold)`, with i < j, for every two shapes of a range that touch. Shapes with parts are reported
/// once for each pair of parts. Invalid shapes touch nothing.
///
/// The broad phase is brought up to date first: id i stands for `shapes[i]`. Give it the same range from frame to
/// frame, moved, grown or shrunk as you like, and put nothing else in it.
///
/// False, with nothing reported, if the broad phase refuses an id because the range is too long for it.
template <ShapeRange R, class Broad, Callback<std::uint32_t, std::uint32_t, const ManifoldOf<detail::ElementOf<R>>&> F>
bool collide(const R& shapes, Broad& broad_phase, F&& fn,
             const CollideOptions<ScalarOf<detail::ElementOf<R>>>& options = {}) {
    using S = detail::ElementOf<R>;
    constexpr bool is_suited = BroadPhase<Broad, dimension_of<S>, ScalarOf<S>>;
    static_assert(is_suited, "graze: this call needs a broad phase of the shapes' dimension and number type");
    if constexpr (is_suited) return detail::collide_range(shapes, broad_phase, fn, options);
    else return false;
}

} // namespace graze
