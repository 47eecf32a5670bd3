#pragma once

#include <graze/composite/detail/mesh/solid.hpp>
#include <graze/narrow/detail/gjk/minkowski_difference.hpp>
#include <graze/query/detail/parts/walk.hpp>
#include <graze/shapes/detail/moments.hpp>

#include <glm/mat3x3.hpp>

namespace graze {

/// A solid of density 1. Multiply `volume` and `inertia` by a density for a body's mass and inertia.
template <int D, class T>
struct MassProperties {
    /// A number in 2D, a tensor in 3D.
    using Inertia = std::conditional_t<D == 2, T, glm::mat<3, 3, T>>;

    T volume = 0;             ///< In 2D, the area.
    Vec<D, T> centroid{T(0)}; ///< In the shape's frame. With no volume, the centre of the bounds.
    Inertia inertia{T(0)};    ///< About the centroid, along the axes of the shape's frame.

    friend bool operator==(const MassProperties&, const MassProperties&) = default;
};

/// In a shape's dimension and number type.
template <Shape S>
using MassPropertiesOf = MassProperties<detail::Traits<std::remove_cvref_t<S>>::dim, ScalarOf<S>>;

namespace detail {

/// Adds to `sum` moments that were taken about `place`, unless their volume is only the rounding of a shape of `size`.
template <int D>
void add_solid(Moments<D> moments, const Wide<D>& place, double size, Moments<D>& sum) {
    if (!(moments.volume > 1e-14 * squared(size) * (D == 2 ? 1 : size))) return;
    const Wide<D> offset = moments.first / moments.volume;
    moments.add_square(offset, -moments.volume);
    for (int k = 0; k < D; ++k) sum.second.column[k] += moments.second.column[k];
    sum.add_point(place + offset, moments.volume);
}

/// Adds the moments of a bounded convex shape about `origin` to `sum`, unless it has no volume.
template <int D, class T>
void add_moments(const ConvexProxy<D, T>& m, const Wide<D>& origin, Moments<D>& sum,
                 std::pmr::memory_resource* memory) {
    const Wide<D> middle = m.core_bounds().center();
    const bool is_capsule = m.source <= Source::segment;
    const bool is_sampled = !is_capsule && (m.source == Source::custom || m.radius > 0);
    const Moments<D> moments = is_capsule   ? capsule_moments<D>(m.linear.column[0], m.radius)
                               : is_sampled ? sampled_moments(m, middle, memory)
                                            : source_moments(m).under(m.linear);
    add_solid<D>(moments, (is_sampled ? middle : m.position) - origin, extent_of(m).half_width + m.radius, sum);
}

/// As above, of what a mesh encloses.
template <class T>
Result<void> add_mesh_moments(const Parts<3, T>& mesh, const Wide<3>& origin, Moments<3>& sum,
                              std::pmr::memory_resource* memory) {
    if (const std::optional<std::uint32_t> triangle = first_open_triangle(*mesh.data, memory))
        return Error{ErrorCode::unsupported,
                     "the mesh is not closed: an edge of a triangle meets none that runs the other way", *triangle};
    const Aabb<3, T>& box = mesh.data->bounds;
    const Wide<3> middle(box.center());
    const double size = greatest_component(mesh.linear.reach(Wide<3>(box.half_extents())));
    add_solid<3>(enclosed_moments(*mesh.data, middle).under(mesh.linear), mesh.position - origin + mesh.linear * middle,
                 size, sum);
    return {};
}

/// As above, of any form that has mass.
template <int D, class T>
Result<void> add_moments(const AnyForm<D, T>& form, const Wide<D>& origin, Moments<D>& sum,
                         std::pmr::memory_resource* memory) {
    if (form.kind >= Kind::proxy) {
        add_moments(proxy_of(form), origin, sum, memory);
        return {};
    }
    if constexpr (D == 3) {
        if (has_parts(form) && form.parts.data->tag == CompositeTag::triangle_mesh)
            return add_mesh_moments(form.parts, origin, sum, memory);
    }
    if (!has_parts(form) || !form.parts.data->has_mass())
        return Error{ErrorCode::unsupported,
                     "only bounded convex shapes, closed meshes and compounds of them have mass properties"};
    // Placed about `origin`, the children lose nothing to the compound's distance from it.
    const Parts<D, T> whole = form.parts.transformed(Matrix<D, double>::identity(), -origin);
    Result<void> outcome;
    whole.data->parts_in(whole.data->bounds, [&](const Part<D, T>& part) {
        outcome = add_moments(affine_image(whole, part), Wide<D>(0), sum, memory);
        return outcome.has_value();
    });
    return outcome;
}

template <int D, class T>
[[nodiscard]] Result<MassProperties<D, T>> mass_of(const AnyForm<D, T>& form, std::pmr::memory_resource* memory) {
    const Wide<D> middle(bounds_of(form).center());
    Moments<D> moments;
    if (const Result<void> added = add_moments(form, middle, moments, memory); !added) return added.error();

    MassProperties<D, T> mass;
    mass.centroid = Vec<D, T>(middle);
    if (!(moments.volume > 0)) return mass;
    const Wide<D> offset = moments.first / moments.volume;
    moments.add_square(offset, -moments.volume);
    double trace = 0;
    for (int k = 0; k < D; ++k) trace += moments.second.column[k][k];

    mass.volume = static_cast<T>(moments.volume);
    mass.centroid = Vec<D, T>(middle + offset);
    if constexpr (D == 2) {
        mass.inertia = static_cast<T>(trace);
    } else {
        for (int k = 0; k < 3; ++k)
            mass.inertia[k] = Vec<3, T>(axis_vector<3, double>(k, trace) - moments.second.column[k]);
    }
    return mass;
}

} // namespace detail

/// The volume, centroid and inertia of a bounded convex shape, of what a closed mesh encloses, or of a compound of
/// those. Where children or shells overlap, the volume counts once for each. A mesh is checked, which allocates and
/// takes O(n log n) time: an open one is `unsupported`, and `Error::index` is its first triangle with an open edge.
///
/// It is exact, except for the caller's own shapes, rounded shapes other than balls and capsules, and stretched
/// capsules. Those are sampled, to about 0.1%, which allocates and takes milliseconds: ask once and keep the answer.
template <Shape S>
Result<MassPropertiesOf<S>> mass_properties(const S& shape, std::pmr::memory_resource* memory = nullptr) {
    if (const Result<void> valid = validate(shape); !valid) return valid.error();
    return detail::mass_of<detail::Traits<S>::dim, ScalarOf<S>>(detail::form_of(shape),
                                                                detail::resource_or_default(memory));
}

#define GRAZE_DETAIL_MASS_CODE(EMIT, D)                                                                                \
    EMIT Result<MassProperties<D>> detail::mass_of(const detail::AnyForm<D, float>&, std::pmr::memory_resource*);
GRAZE_DETAIL_EXTERN(GRAZE_DETAIL_MASS_CODE)

} // namespace graze
