#pragma once

#include "stepper/solver.hpp"

#include <graze/world/world.hpp>

#include <vector>

namespace stepper {

/// Rigid bodies on a `graze::World3`. One step is:
///
///     simulation.integrate(dt);
///     simulation.update_colliders();
///     graze::collide(simulation.world);
///     simulation.respond(dt);
///
/// Forces may be added at any point. Add those that press bodies together just before `respond`, which balances them
/// with the contacts before anything moves.
class Simulation {
public:
    /// Colliders may also be added here directly, as triggers are. Solid ones count as scenery of the default material.
    graze::World3 world;
    Settings settings;

    /// A body of uniform density, and its collider, whose id names both. A `mass` of 0 makes scenery or a kinematic
    /// body, of any shape.
    graze::Result<graze::ColliderId> add(const graze::AnyShape3& shape, const graze::ColliderOptions<3>& options,
                                         float mass = 0, const Material& material = {});

    graze::Result<void> remove(graze::ColliderId id);

    /// Puts a body somewhere else, at rest, meeting nothing on the way.
    graze::Result<void> place(graze::ColliderId id, const graze::Pose3& pose);

    /// `id` must come from `add`. The reference lasts until the next `add`.
    [[nodiscard]] Body& operator[](graze::ColliderId id) { return bodies_[id.index]; }
    [[nodiscard]] const Body& operator[](graze::ColliderId id) const { return bodies_[id.index]; }

    /// Applies the forces added so far, and moves the bodies.
    void integrate(float dt);

    /// Tells the world where the bodies are. A body whose pose is no longer finite goes back to its collider, at rest.
    void update_colliders();

    /// Puts fast bodies back where they first hit, then applies gravity, the forces added since `integrate`, and the
    /// world's contacts.
    void respond(float dt);

private:
    void put_back_fast_bodies();

    std::vector<Body> bodies_; ///< By the index of their colliders. An unused one has the null id.
    std::vector<Patch> patches_;
    std::vector<Patch> old_patches_;
    Solver solver_;
};

} // namespace stepper
