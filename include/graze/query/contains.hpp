#pragma once

#include <graze/query/detail/parts/winding.hpp>
#include <graze/shapes/at.hpp>
#include <graze/shapes/scaled.hpp>

namespace graze {

namespace detail {

/// Has a `Point` if `S` is a triangle mesh, in any poses and scales.
template <class S>
struct PlacedMesh {};
template <class T>
struct PlacedMesh<BasicTriangleMesh<T>> {
    using Point = Vec<3, T>;
};
template <class S>
struct PlacedMesh<Borrowed<S>> : PlacedMesh<S> {};
template <class S>
struct PlacedMesh<Posed<S>> : PlacedMesh<S> {};
template <class S>
struct PlacedMesh<Scaled<S>> : PlacedMesh<S> {};

template <class S>
concept MeshShape = requires { typename PlacedMesh<S>::Point; };

} // namespace detail

/// Whether a point is inside a closed triangle mesh, or on it. The mesh may be posed and scaled, and may be wound
/// inside out. Where its shells overlap it is solid, and a shell that is wound the other way is a cavity. False if the
/// point or a pose is invalid.
///
/// It is exact through edges and vertices, costs about as much as a ray, and never allocates. It does not check that
/// the mesh is closed, as `mass_properties` does; of an open one the answer may be either.
template <detail::MeshShape S>
[[nodiscard]] bool contains(const S& mesh, const typename detail::PlacedMesh<S>::Point& point) {
    return detail::admits(mesh) && detail::is_finite(point) &&
           detail::is_enclosed<ScalarOf<S>>(detail::form_of(mesh), point);
}

} // namespace graze
