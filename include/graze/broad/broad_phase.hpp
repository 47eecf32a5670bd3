#pragma once

#include <graze/core/aabb.hpp>
#include <graze/core/ray.hpp>

#include <concepts>
#include <cstdint>

namespace graze {

/// The built-in broad phases take ids below this.
inline constexpr std::uint32_t broad_phase_id_limit = std::uint32_t{1} << 24;

/// Told of a box on a ray, as `fn(id, max_t)`; returns the new `max_t`.
template <class F, class T>
concept RayCallback = requires(F& fn, std::uint32_t id, T max_t) {
    { fn(id, max_t) } -> std::convertible_to<T>;
};

/// A set of boxes, each under an id of the caller's, that finds which of them overlap.
///
/// Boxes are closed and may be infinite; a NaN or inside-out one is kept but meets nothing.
/// - `insert`, `move` and `remove` return false, and change nothing, for a repeated, unknown or over-limit id.
/// - `update` absorbs pending changes. It affects speed only.
/// - `for_each_pair` updates, then calls `fn(i, j)` once for each overlapping pair, with i < j.
/// - `query` calls `fn(id)` once for each box that overlaps the given one.
/// - `raycast` calls `max_t = fn(id, max_t)` once for each box that the ray touches up to `max_t`.
///
/// The callbacks of `for_each_pair` and `query` may return `void` or `bool`; see `Callback`.
template <class B, int D, class T = float>
concept BroadPhase = requires(B& b, const B& constant, std::uint32_t id, const Aabb<D, T>& box, const Ray<D, T>& ray,
                              bool (*on_pair)(std::uint32_t, std::uint32_t), bool (*on_box)(std::uint32_t),
                              T (*on_ray)(std::uint32_t, T)) {
    { b.insert(id, box) } -> std::convertible_to<bool>;
    { b.move(id, box) } -> std::convertible_to<bool>;
    { b.remove(id) } -> std::convertible_to<bool>;
    b.clear();
    b.update();
    b.for_each_pair(on_pair);
    constant.query(box, on_box);
    constant.raycast(ray, on_ray);
};

} // namespace graze
