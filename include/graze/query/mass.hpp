#pragma once

#include <graze/narrow/difference.hpp>
#include <graze/narrow/moments.hpp>
#include <graze/shapes/any_form.hpp>

#include <glm/mat3x3.hpp>

namespace graze {

/// A solid of density 1. Multiply `volume` and `inertia` by a density for a body's mass and inertia.
template <int D, class T = float>
struct MassProperties {
    /// A number in 2D, a tensor in 3D.
    using Inertia = std::conditional_t<D == 2, T, glm::mat<3, 3, T>>;

    T volume = 0;             ///< In 2D, the area.
    Vec<D, T> centroid{T(0)}; ///< In the shape's frame. With no volume, the centre of the bounds.
    Inertia inertia{T(0)};    ///< About the centroid, along the axes of the shape's frame.
};

namespace detail {

template <int D, class T>
[[nodiscard]] Result<MassProperties<D, T>> mass_of(const AnyForm<D, T>& form, std::pmr::memory_resource* memory) {
    if (form.kind < Kind::mapped)
        return Error{ErrorCode::unsupported, "only a bounded convex shape has mass properties"};
    const Mapped<D, T> m = mapped(form);
    const Wide<D> middle = m.core_bounds().center();
    const bool is_capsule = m.source <= Source::segment;
    const bool is_sampled = !is_capsule && (m.source == Source::custom || m.radius > 0);
    Moments<D> moments = is_capsule   ? capsule_moments<D>(m.linear.column[0], m.radius)
                         : is_sampled ? sampled_moments(m, middle, memory)
                                      : source_moments(m).under(m.linear);

    MassProperties<D, T> mass;
    mass.centroid = Vec<D, T>(middle);
    if (!(moments.volume > 1e-14 * std::pow(extent_of(m).half_width + m.radius, D))) return mass;
    const Wide<D> offset = moments.first / moments.volume;
    moments.add_square(offset, -moments.volume);
    double trace = 0;
    for (int k = 0; k < D; ++k) trace += moments.second.column[k][k];

    mass.volume = static_cast<T>(moments.volume);
    mass.centroid = Vec<D, T>((is_sampled ? middle : m.position) + offset);
    if constexpr (D == 2) {
        mass.inertia = static_cast<T>(trace);
    } else {
        for (int k = 0; k < 3; ++k)
            mass.inertia[k] = Vec<3, T>(axis_vector<3, double>(k, trace) - moments.second.column[k]);
    }
    return mass;
}

} // namespace detail

/// The volume, centroid and inertia of a bounded convex shape.
///
/// It is exact, except for the caller's own shapes, rounded shapes other than balls and capsules, and stretched
/// capsules. Those are sampled, to about 0.1%, which allocates and takes milliseconds: ask once and keep the answer.
template <Shape S>
Result<MassProperties<detail::Traits<S>::dim, detail::RealOf<S>>>
mass_properties(const S& shape, std::pmr::memory_resource* memory = nullptr) {
    if (const Result<void> valid = validate(shape); !valid) return valid.error();
    return detail::mass_of<detail::Traits<S>::dim, detail::RealOf<S>>(detail::form_of(shape),
                                                                      detail::resource_or_default(memory));
}

} // namespace graze
