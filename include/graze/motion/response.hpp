#pragma once

#include <graze/core/manifold.hpp>

namespace graze {

/// `velocity` reflected off a surface with this unit outward normal, as a `Hit` has. It keeps `restitution` of its
/// speed along the normal. One that is already leaving is unchanged, and so is any if a number is not finite.
///
/// It is not named `reflect`, because an unqualified call would find GLM's, which turns a leaving body back.
template <glm::length_t D, Scalar T>
[[nodiscard]] glm::vec<D, T> bounce(const glm::vec<D, T>& velocity, const std::type_identity_t<glm::vec<D, T>>& normal,
                                    std::type_identity_t<T> restitution = 1) {
    const T closing = -detail::dot(velocity, normal);
    if (!detail::is_finite(closing) || !detail::is_finite(restitution) || closing <= 0) return velocity;
    return velocity + normal * (closing * (1 + detail::greater(restitution, T(0))));
}

/// `velocity` less the part that goes into a surface with this unit outward normal.
template <glm::length_t D, Scalar T>
[[nodiscard]] glm::vec<D, T> slide(const glm::vec<D, T>& velocity, const std::type_identity_t<glm::vec<D, T>>& normal) {
    return bounce(velocity, normal, 0);
}

/// Choices for `push_apart`.
template <class T>
struct PushOptions {
    T slop = 0;  ///< The depth that is left, so that a resting contact lasts from frame to frame.
    T share = 1; ///< How much of the rest is removed, from 0 to 1. Less than 1 calms a pile.
};

/// Moves the two bodies of a contact out of each other, each in proportion to its inverse mass, so their centre of mass
/// stays. An inverse mass of 0 is immovable. Does nothing for a gap, or for a negative or non-finite number.
template <int D, Scalar T>
void push_apart(const Manifold<D, T>& contact, std::type_identity_t<Vec<D, T>>& position_a,
                std::type_identity_t<T> inverse_mass_a, std::type_identity_t<Vec<D, T>>& position_b,
                std::type_identity_t<T> inverse_mass_b, const PushOptions<T>& options = {}) {
    const T total = inverse_mass_a + inverse_mass_b;
    const Vec<D, T> push = contact.normal * ((contact.depth - options.slop) * detail::lesser(T(1), options.share));
    if (!detail::is_finite(total) || !detail::is_finite(push) || inverse_mass_a < 0 || inverse_mass_b < 0) return;
    if (total == 0 || options.slop < 0 || options.share < 0 || contact.depth <= options.slop) return;
    position_a -= push * (inverse_mass_a / total);
    position_b += push * (inverse_mass_b / total);
}

} // namespace graze
