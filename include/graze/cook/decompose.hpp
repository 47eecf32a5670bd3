#pragma once

#include <graze/composite/compound.hpp>
#include <graze/composite/triangle_mesh.hpp>
#include <graze/cook/detail/decompose/decomposer.hpp>
#include <graze/cook/detail/fit/hull.hpp>
#include <graze/core/callback.hpp>
#include <graze/shapes/hull.hpp>

namespace graze {

/// Choices for `decompose`.
template <class T>
struct DecomposeOptions {
    std::size_t max_parts = 16;    ///< From 1 to 1,024.
    std::size_t max_vertices = 32; ///< Of each part; at least 4. No part has over 256.
    /// How far a part may stand off the mesh, in the mesh's units, before it is worth cutting. It is judged by samples,
    /// before vertices are limited, and is at least a thousandth of the mesh's size. `max_parts` overrules it.
    T tolerance = 0;
    /// Encloses only the surface, and not what that surrounds: for a room whose walls have no thickness.
    bool hollow = false;
};

namespace detail::cook {

/// In the frame's unit coordinates, and wound so that they hold a positive volume.
template <class T>
[[nodiscard]] std::pmr::vector<Corners> unit_triangles(const BasicTriangleMesh<T>& mesh, const Frame& frame,
                                                       std::pmr::memory_resource* memory) {
    std::pmr::vector<Corners> triangles(mesh.triangle_count(), memory);
    double volume = 0;
    for (std::size_t i = 0; i < triangles.size(); ++i) {
        const Triangle<3, T> t = mesh.triangle(i);
        triangles[i] = {frame.to_unit(Wide<3>(t.a)), frame.to_unit(Wide<3>(t.b)), frame.to_unit(Wide<3>(t.c))};
        volume += dot(area_normal(triangles[i]), triangles[i][0]);
    }
    if (volume < 0)
        for (Corners& t : triangles) std::swap(t[1], t[2]);
    return triangles;
}

template <class T>
Result<Compound<3, T>> decompose_mesh(const BasicTriangleMesh<T>& mesh, const DecomposeOptions<T>& options,
                                      Decomposer::Progress progress, std::pmr::memory_resource* memory) {
    if (options.max_parts < 1) return Error{ErrorCode::out_of_range, "a decomposition needs at least one part"};
    if (options.max_parts > 1024) return Error{ErrorCode::too_large, "a decomposition has at most 1,024 parts"};
    if (options.max_vertices < 4) return Error{ErrorCode::out_of_range, "a part must be allowed at least 4 vertices"};
    if (!is_finite(options.tolerance)) return Error{ErrorCode::not_finite, "the tolerance is NaN or infinite"};
    if (options.tolerance < 0) return Error{ErrorCode::negative_size, "the tolerance is negative"};
    if (mesh.triangle_count() > std::size_t{1} << 22)
        return Error{ErrorCode::too_large, "a mesh to decompose may have at most 4,194,304 triangles"};
    const Error cancelled{ErrorCode::cancelled, "the decomposition was cancelled"};
    if (!progress(0)) return cancelled;

    const Aabb<3, T> box = bounds(mesh);
    const Frame frame = Frame::cube_around({Wide<3>(box.min), Wide<3>(box.max)});
    std::pmr::vector<Corners> triangles = unit_triangles(mesh, frame, memory);
    const Solid solid(triangles, options.hollow, memory);
    const double tolerance = frame.half.x > 0 ? static_cast<double>(options.tolerance) / frame.half.x : 0;
    Decomposer decomposer(solid, options.max_parts, tolerance, progress, memory);
    if (!decomposer.run(std::move(triangles))) return cancelled;

    std::pmr::vector<Hull<3, T>> parts(memory);
    double done = 0;
    for (const Piece& piece : decomposer.pieces()) {
        if (!progress(0.9 + 0.1 * done++ / static_cast<double>(decomposer.pieces().size()))) return cancelled;
        if (piece.is_empty()) continue;
        std::pmr::vector<Vec<3, T>> corners(memory);
        for (const Wide<3>& p : enclosing_corners(piece.points(), options.max_vertices, rounding_in<T>(frame), memory))
            corners.push_back(Vec<3, T>(frame.from_unit(p)));
        const Result<Hull<3, T>> hull = Hull<3, T>::from_points(corners, memory);
        if (!hull) return Error{ErrorCode::too_large, "a part would be too large for its type of number"};
        parts.push_back(*hull);
    }
    if (!progress(1)) return cancelled;
    return Compound<3, T>::from_shapes(parts, memory);
}

} // namespace detail::cook

/// A few convex hulls that together stand in for a mesh, in its frame, so that it can be a moving body.
///
/// They enclose the surface, to rounding, and the inside of whatever is closed or nearly so, and little else. The mesh
/// may be open, flat, in pieces that overlap, and wound either way, with at most 4,194,304 triangles. The same mesh and
/// options give the same bits. It is an error if an option is out of its range.
template <Scalar T>
Result<Compound<3, T>> decompose(const BasicTriangleMesh<T>& mesh, const DecomposeOptions<T>& options = {},
                                 std::pmr::memory_resource* memory = nullptr) {
    const auto go_on = [](double) { return true; };
    return detail::cook::decompose_mesh(mesh, options, go_on, detail::resource_or_default(memory));
}

/// The same, but calls `on_progress(share)` now and then, on this thread, with a share of the work that runs from 0 to
/// 1 and never falls. If that returns `false`, the error is `ErrorCode::cancelled`.
template <Scalar T, Callback<float> OnProgress>
Result<Compound<3, T>> decompose(const BasicTriangleMesh<T>& mesh, const DecomposeOptions<T>& options,
                                 OnProgress&& on_progress, std::pmr::memory_resource* memory = nullptr) {
    const auto go_on = [&](double share) { return detail::notify(on_progress, static_cast<float>(share)); };
    return detail::cook::decompose_mesh(mesh, options, go_on, detail::resource_or_default(memory));
}

} // namespace graze
