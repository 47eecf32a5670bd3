#pragma once

#include <graze/core/manifold.hpp>

#include <glm/mat3x3.hpp>

namespace graze {

/// What an impulse needs to know of a rigid body, all in the world's frame. The default is immovable.
template <int D, class T>
struct BodyState {
    /// In 2D a number, positive from x towards y. In 3D a right-handed axis.
    using Spin = std::conditional_t<D == 2, T, Vec<3, T>>;
    /// A number in 2D, a tensor in 3D.
    using Inertia = std::conditional_t<D == 2, T, glm::mat<3, 3, T>>;

    Vec<D, T> center{T(0)};        ///< Of mass.
    Vec<D, T> velocity{T(0)};      ///< Of the centre.
    Spin angular_velocity{T(0)};   ///< In radians for each unit of time.
    T inverse_mass = 0;            ///< 0 for a body that nothing can push.
    Inertia inverse_inertia{T(0)}; ///< About the centre. 0 for a body that nothing can turn.

    friend bool operator==(const BodyState&, const BodyState&) = default;
};

/// The materials of a contact, for `apply_contact_impulse`.
template <class T>
struct ImpulseOptions {
    T restitution = 0; ///< From 0, which stops the approach, to 1, which loses no energy.
    T friction = 0;    ///< Coulomb's: the most impulse along the surface for each unit along the normal.
};

namespace detail {

template <int D, class T>
[[nodiscard]] Vec<D, T> velocity_at(const BodyState<D, T>& body, const Vec<D, T>& point) {
    if constexpr (D == 2) return body.velocity + perpendicular(point - body.center) * body.angular_velocity;
    else return body.velocity + cross(body.angular_velocity, point - body.center);
}

/// Two bodies that trade equal and opposite impulses at shared points, which is what conserves both momenta.
template <int D, class T>
struct BodyPair {
    BodyState<D, T> a;
    BodyState<D, T> b;

    /// Of `b`, as seen from `a`.
    [[nodiscard]] Vec<D, T> velocity(const Vec<D, T>& point) const {
        return velocity_at(b, point) - velocity_at(a, point);
    }

    /// The impulse along a unit direction that stops the motion along it.
    [[nodiscard]] T stopping(const Vec<D, T>& point, const Vec<D, T>& direction) const {
        const T give = give_of(a, point, direction) + give_of(b, point, direction);
        return give > 0 ? -dot(velocity(point), direction) / give : 0;
    }

    void apply(const Vec<D, T>& point, const Vec<D, T>& on_b) {
        a.velocity -= on_b * a.inverse_mass;
        b.velocity += on_b * b.inverse_mass;
        a.angular_velocity -= a.inverse_inertia * cross(point - a.center, on_b);
        b.angular_velocity += b.inverse_inertia * cross(point - b.center, on_b);
    }

private:
    static T give_of(const BodyState<D, T>& body, const Vec<D, T>& point, const Vec<D, T>& direction) {
        const auto torque = cross(point - body.center, direction);
        if constexpr (D == 2) return body.inverse_mass + body.inverse_inertia * torque * torque;
        else return body.inverse_mass + dot(torque, Vec<3, T>(body.inverse_inertia * torque));
    }
};

/// The impulses at the points of one manifold, found by projected Gauss-Seidel.
template <int D, class T>
class ContactImpulses {
public:
    ContactImpulses(BodyPair<D, T>& bodies, const Manifold<D, T>& contact) : bodies_(bodies), contact_(contact) {}

    /// Stops the approach at every point, and as much of the slip as friction can.
    void settle(T friction) {
        constexpr int pass_limit = 32;
        for (int pass = 0; pass < pass_limit; ++pass) {
            T change = 0;
            for (std::size_t i = 0; i < contact_.points.size(); ++i) {
                change += press(i);
                if (friction > 0) change += rub(i, friction);
            }
            if (change <= 16 * epsilon<T> * norm(total())) return;
        }
    }

    /// Gives a share of the pressure again, for good: Poisson's restitution, which unlike Newton's adds no energy.
    void rebound(T restitution) {
        for (std::size_t i = 0; i < contact_.points.size(); ++i) {
            Sum& sum = sums_[i];
            bodies_.apply(contact_.points[i].position, contact_.normal * (sum.pressure * restitution));
            sum.least_pressure = sum.pressure *= 1 + restitution;
        }
    }

    /// On `b`.
    [[nodiscard]] Vec<D, T> total() const {
        Vec<D, T> all(0);
        for (const Sum& sum : sums_) all += contact_.normal * sum.pressure + sum.drag;
        return all;
    }

private:
    struct Sum {
        T pressure = 0;
        T least_pressure = 0;
        Vec<D, T> drag{T(0)};
    };

    T press(std::size_t i) {
        Sum& sum = sums_[i];
        const Vec<D, T>& point = contact_.points[i].position;
        const T more = greater(bodies_.stopping(point, contact_.normal), sum.least_pressure - sum.pressure);
        bodies_.apply(point, contact_.normal * more);
        sum.pressure += more;
        return std::abs(more);
    }

    T rub(std::size_t i, T friction) {
        Sum& sum = sums_[i];
        const Vec<D, T>& point = contact_.points[i].position;
        const auto along_surface = [&](const Vec<D, T>& v) { return v - contact_.normal * dot(v, contact_.normal); };
        // A slip that is all rounding may point anywhere, so it is flattened again once it is unit.
        const Vec<D, T> slip = along_surface(unit_or(along_surface(bodies_.velocity(point)), Vec<D, T>(0)));
        Vec<D, T> drag = sum.drag + slip * bodies_.stopping(point, slip);
        const T most = friction * greater(sum.pressure, T(0));
        if (const T size = norm(drag); size > most) drag *= most / size;
        const Vec<D, T> more = drag - sum.drag;
        bodies_.apply(point, more);
        sum.drag = drag;
        return norm(more);
    }

    BodyPair<D, T>& bodies_;
    const Manifold<D, T>& contact_;
    Sum sums_[ContactPoints<D, T>::capacity];
};

} // namespace detail

/// Changes the velocities of the two bodies of a contact as their collision would, and returns the impulse on `b`.
///
/// It conserves linear and angular momentum, and adds no energy. Every point of the manifold counts as touching. Bodies
/// that are parting at all of them are left alone, as they are if a number is negative or not finite.
template <int D, Scalar T>
Vec<D, T> apply_contact_impulse(const Manifold<D, T>& contact, BodyState<D, T>& a, BodyState<D, T>& b,
                                const ImpulseOptions<T>& options = {}) {
    const Vec<D, T> none(0);
    for (const T number : {a.inverse_mass, b.inverse_mass, options.restitution, options.friction})
        if (!detail::is_finite(number) || number < 0) return none;

    detail::BodyPair<D, T> bodies{a, b};
    detail::ContactImpulses<D, T> impulses(bodies, contact);
    impulses.settle(0);
    if (impulses.total() == none) return none;
    impulses.rebound(detail::lesser(options.restitution, T(1)));
    impulses.settle(options.friction);

    if (!detail::is_finite(bodies.velocity(contact.points[0].position))) return none;
    a = bodies.a;
    b = bodies.b;
    return impulses.total();
}

} // namespace graze
