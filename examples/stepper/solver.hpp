#pragma once

#include "stepper/body.hpp"

#include <graze/core/manifold.hpp>
#include <graze/world/results.hpp>

#include <span>
#include <vector>

namespace stepper {

/// The defaults suit metres and seconds.
struct Settings {
    glm::vec3 gravity{0, -9.81f, 0};
    int substeps = 4;         ///< More make contacts stiffer and piles steadier. At least 1.
    float max_push_speed = 3; ///< Bodies that overlap are moved apart no faster than this.
    float bounce_speed = 1;   ///< Bodies that meet more slowly do not bounce.
};

/// Sequential impulses, warm started, with soft contacts in substeps: Erin Catto's "soft step".
///
/// It plays the coming step through on the contacts that it is given. Each body is left with its velocity at the end of
/// that step, and with the `correction` that makes `integrate` take it to the same place.
class Solver {
public:
    /// `stops` has, for each body, the share of its `last_move` at which it now stands.
    void solve(std::span<Body> bodies, std::span<const float> stops, std::span<const graze::Contact3> contacts,
               const Settings& settings, float dt);

private:
    /// A body's state within the step.
    struct Mover {
        glm::vec3 velocity{0};
        glm::vec3 spin{0};
        Move moved{};
        float inverse_mass = 0;
        glm::mat3 inverse_inertia{0.0f}; ///< In the world's frame.
        glm::vec3 acceleration{0};
        glm::vec3 spin_acceleration{0};
    };

    /// One direction in which a contact pushes `b`, and pushes `a` back.
    struct Row {
        glm::vec3 direction{0}; ///< Zero if it only turns them.
        glm::vec3 lever_a{0};   ///< The torque on `a` of a unit force.
        glm::vec3 lever_b{0};
        glm::vec3 spin_a{0}; ///< The spin that a unit impulse gives `a`.
        glm::vec3 spin_b{0};
        float mass = 0;    ///< The impulse that changes the speed along it by 1.
        float impulse = 0; ///< Of one substep.

        Row() = default;
        Row(const Mover& a, const Mover& b, const glm::vec3& along, const glm::vec3& torque_a,
            const glm::vec3& torque_b);
        [[nodiscard]] float speed(const Mover& a, const Mover& b) const;
        [[nodiscard]] float travel(const Mover& a, const Mover& b) const;
        void apply(Mover& a, Mover& b, float amount) const;
        void set_impulse(Mover& a, Mover& b, float total);
    };

    struct Point {
        Row row;
        std::uint32_t id = 0;
        float gap = 0;      ///< As the step begins; negative for an overlap.
        float approach = 0; ///< The speed of closing as the step begins.
        bool has_pushed = false;
    };

    /// One manifold. Friction acts at its middle.
    struct Patch {
        graze::ColliderId a{};
        graze::ColliderId b{};
        graze::PartId part_a{};
        graze::PartId part_b{};
        Point points[4];
        std::size_t count = 0;
        Row slide[2];
        Row twist;
        float radius = 0; ///< The mean distance of the points from the middle.
        float friction = 0;
        float restitution = 0;
    };

    [[nodiscard]] Patch make_patch(std::span<const Body> bodies, std::span<const float> stops,
                                   const graze::Contact3& contact) const;
    void recall_impulses();
    void warm_start(const Patch& patch);
    void push(Patch& patch, float substep, float max_push_speed);
    void rub(Patch& patch);
    void bounce(Patch& patch, float bounce_speed);

    std::vector<Mover> movers_;
    std::vector<Patch> patches_;
    std::vector<Patch> old_patches_;
};

} // namespace stepper
