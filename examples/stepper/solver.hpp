#pragma once

#include "stepper/patch.hpp"

#include <span>
#include <vector>

namespace stepper {

/// The defaults suit metres and seconds.
struct Settings {
    glm::vec3 gravity{0, -9.81f, 0};
    int substeps = 4;          ///< More make contacts stiffer and piles steadier. At least 1.
    float max_push_speed = 3;  ///< Bodies that overlap are moved apart no faster than this.
    float bounce_speed = 1;    ///< Bodies that meet more slowly do not bounce.
    float max_sinking = 0.15f; ///< A fast body that is already touching is put back if one step drives it deeper.
};

/// Sequential impulses, warm started, with soft contacts in substeps: Erin Catto's "soft step".
///
/// It plays the coming step through on the contacts that it is given. Each body is left with its velocity at the end of
/// that step, and with the `correction` that makes `integrate` take it to the same place.
class Solver {
public:
    /// It starts from the impulses of the patches, and leaves the new ones there.
    void solve(std::span<Body> bodies, std::span<Patch> patches, const Settings& settings, float dt);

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

        Mover(const Body& body, const glm::vec3& gravity, float dt);
    };

    /// One direction in which a contact pushes `b`, and pushes `a` back.
    struct Row {
        glm::vec3 direction{0};
        glm::vec3 lever_a{0}; ///< The torque on `a` of a unit force.
        glm::vec3 lever_b{0};
        glm::vec3 spin_a{0}; ///< The spin that a unit impulse gives `a`.
        glm::vec3 spin_b{0};
        float mass = 0;    ///< The impulse that changes the speed along it by 1.
        float impulse = 0; ///< Of one substep.

        Row() = default;
        Row(const Mover& a, const Mover& b, const glm::vec3& along, const glm::vec3& arm_a, const glm::vec3& arm_b);
        [[nodiscard]] float speed(const Mover& a, const Mover& b) const;
        [[nodiscard]] float travel(const Mover& a, const Mover& b) const;
        void apply(Mover& a, Mover& b, float amount) const;
        void set_impulse(Mover& a, Mover& b, float total);
    };

    struct Point {
        Anchor* anchor = nullptr;
        std::uint32_t a = 0;
        std::uint32_t b = 0;
        Row normal;
        Row tangents[2];
        float gap = 0; ///< As the step begins; negative for an overlap.
        float friction = 0;
        float rebound = 0; ///< The speed at which they are to part, if they meet.
        bool has_pushed = false;
    };

    /// A patch's resistance to rolling.
    struct Brake {
        Patch* patch = nullptr;
        std::size_t first_point = 0;
        float rolling = 0;
        glm::mat3 inertia{0.0f}; ///< The impulse for a unit change in relative spin.
    };

    void add_points(std::span<const Body> bodies, Patch& patch, const Settings& settings);
    void warm_start(const Point& point);
    void push(Point& point, float substep, float max_push_speed);
    void rub(Point& point);
    void turn(const Patch& patch, const glm::vec3& impulse);
    void resist(const Brake& brake);
    void advance(float substep, float max_push_speed);
    void bounce();

    std::vector<Mover> movers_;
    std::vector<Point> points_;
    std::vector<Brake> brakes_;
    std::vector<std::size_t> impacts_; ///< The points at which bodies meet fast enough to bounce.
};

} // namespace stepper
