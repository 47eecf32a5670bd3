#include "stepper/solver.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <utility>

namespace stepper {
namespace {

// An overlap is a heavily damped spring, as stiff as a substep can follow.
constexpr float spring_angle = 2 * std::numbers::pi_v<float> / 4; // Radians a substep.
constexpr float damping_ratio = 5;
constexpr float spring_gain = spring_angle * (2 * damping_ratio + spring_angle);
constexpr float push_share = spring_angle / (2 * damping_ratio + spring_angle);
constexpr float softness = 1 / (1 + spring_gain);

// A fast body that keeps less of its move than this has stalled.
constexpr float stalled_share = 1e-3f;

glm::vec3 perpendicular(const glm::vec3& unit) {
    return glm::normalize(std::abs(unit.x) > 0.5f ? glm::vec3(unit.y, -unit.x, 0) : glm::vec3(0, unit.z, -unit.y));
}

} // namespace

Solver::Row::Row(const Mover& a, const Mover& b, const glm::vec3& along, const glm::vec3& torque_a,
                 const glm::vec3& torque_b)
    : direction(along), lever_a(torque_a), lever_b(torque_b), spin_a(a.inverse_inertia * torque_a),
      spin_b(b.inverse_inertia * torque_b) {
    const float give = (a.inverse_mass + b.inverse_mass) * glm::dot(along, along) + glm::dot(lever_a, spin_a) +
                       glm::dot(lever_b, spin_b);
    mass = give > 0 ? 1 / give : 0;
}

inline float Solver::Row::speed(const Mover& a, const Mover& b) const {
    const glm::vec3 terms = direction * (b.velocity - a.velocity) + lever_b * b.spin - lever_a * a.spin;
    return terms.x + terms.y + terms.z;
}

inline float Solver::Row::travel(const Mover& a, const Mover& b) const {
    const glm::vec3 terms =
        direction * (b.moved.shift - a.moved.shift) + lever_b * b.moved.turn - lever_a * a.moved.turn;
    return terms.x + terms.y + terms.z;
}

inline void Solver::Row::apply(Mover& a, Mover& b, float amount) const {
    a.velocity -= direction * (a.inverse_mass * amount);
    a.spin -= spin_a * amount;
    b.velocity += direction * (b.inverse_mass * amount);
    b.spin += spin_b * amount;
}

inline void Solver::Row::set_impulse(Mover& a, Mover& b, float total) {
    if (total != impulse) apply(a, b, total - std::exchange(impulse, total));
}

Solver::Patch Solver::make_patch(std::span<const Body> bodies, std::span<const float> stops,
                                 const graze::Contact3& contact) const {
    const Body& body_a = bodies[contact.a.index];
    const Body& body_b = bodies[contact.b.index];
    const Mover& a = movers_[contact.a.index];
    const Mover& b = movers_[contact.b.index];
    const graze::Manifold3& manifold = contact.manifold;

    // The manifold is as things stood at `contact.t`. A fast body may since have been put somewhere else.
    const auto since = [&](const Body& body, float stop) {
        const float share = body.is_fast ? stop - contact.t : 0;
        return Move{body.last_move.shift * share, body.last_move.turn * share};
    };
    const Mover since_a{.moved = since(body_a, stops[contact.a.index])};
    const Mover since_b{.moved = since(body_b, stops[contact.b.index])};
    const glm::vec3 center_a = body_a.center() - since_a.moved.shift;
    const glm::vec3 center_b = body_b.center() - since_b.moved.shift;
    const auto row_at = [&](const glm::vec3& point, const glm::vec3& along) {
        return Row(a, b, along, glm::cross(point - center_a, along), glm::cross(point - center_b, along));
    };

    Patch patch;
    patch.a = contact.a;
    patch.b = contact.b;
    patch.part_a = manifold.part_a;
    patch.part_b = manifold.part_b;
    patch.friction = std::sqrt(body_a.material.friction * body_b.material.friction);
    patch.restitution = std::max(body_a.material.restitution, body_b.material.restitution);
    const float share = 1 / static_cast<float>(manifold.points.size());
    glm::vec3 middle(0);
    for (const auto& point : manifold.points) {
        const Row row = row_at(point.position, manifold.normal);
        patch.points[patch.count++] = {row, point.id, row.travel(since_a, since_b) - point.depth, -row.speed(a, b)};
        middle += point.position * share;
    }
    for (const auto& point : manifold.points) patch.radius += glm::distance(point.position, middle) * share;
    const glm::vec3 tangent = perpendicular(manifold.normal);
    patch.slide[0] = row_at(middle, tangent);
    patch.slide[1] = row_at(middle, glm::cross(manifold.normal, tangent));
    patch.twist = Row(a, b, glm::vec3(0), manifold.normal, manifold.normal);
    return patch;
}

// The world lists contacts in order of their colliders' indices, so one pass over both steps' lists matches them.
void Solver::recall_impulses() {
    const auto order = [](const Patch& patch) { return std::pair(patch.a.index, patch.b.index); };
    auto first = old_patches_.begin();
    for (Patch& patch : patches_) {
        while (first != old_patches_.end() && order(*first) < order(patch)) ++first;
        for (auto old = first; old != old_patches_.end() && old->a == patch.a && old->b == patch.b; ++old) {
            if (old->part_a != patch.part_a || old->part_b != patch.part_b) continue;
            for (Point& point : std::span(patch.points, patch.count)) {
                for (const Point& before : std::span(old->points, old->count))
                    if (before.id == point.id) point.row.impulse = before.row.impulse;
            }
            const glm::vec3 sliding =
                old->slide[0].direction * old->slide[0].impulse + old->slide[1].direction * old->slide[1].impulse;
            for (Row& row : patch.slide) row.impulse = glm::dot(sliding, row.direction);
            patch.twist.impulse = old->twist.impulse;
        }
    }
}

void Solver::warm_start(const Patch& patch) {
    Mover& a = movers_[patch.a.index];
    Mover& b = movers_[patch.b.index];
    for (const Point& point : std::span(patch.points, patch.count)) point.row.apply(a, b, point.row.impulse);
    for (const Row& row : patch.slide) row.apply(a, b, row.impulse);
    patch.twist.apply(a, b, patch.twist.impulse);
}

// With a `max_push_speed` of 0 it only stops bodies from closing, which takes back the speed that pushing gave them.
void Solver::push(Patch& patch, float substep, float max_push_speed) {
    Mover& a = movers_[patch.a.index];
    Mover& b = movers_[patch.b.index];
    for (Point& point : std::span(patch.points, patch.count)) {
        Row& row = point.row;
        const float gap = point.gap + row.travel(a, b);
        const float least_speed = gap > 0 ? -gap / substep : std::min(-gap * push_share / substep, max_push_speed);
        float impulse = row.impulse + row.mass * (least_speed - row.speed(a, b));
        if (gap <= 0 && max_push_speed > 0) impulse *= 1 - softness;
        row.set_impulse(a, b, std::max(impulse, 0.0f));
        point.has_pushed = point.has_pushed || impulse > 0;
    }
}

void Solver::rub(Patch& patch) {
    Mover& a = movers_[patch.a.index];
    Mover& b = movers_[patch.b.index];
    float grip = 0;
    for (const Point& point : std::span(patch.points, patch.count)) grip += patch.friction * point.row.impulse;

    const auto stopping = [&](const Row& row) { return row.impulse - row.mass * row.speed(a, b); };
    patch.twist.set_impulse(a, b, std::clamp(stopping(patch.twist), -grip * patch.radius, grip * patch.radius));
    glm::vec2 sliding(stopping(patch.slide[0]), stopping(patch.slide[1]));
    if (const float needed = glm::length(sliding); needed > grip) sliding *= grip / needed;
    patch.slide[0].set_impulse(a, b, sliding.x);
    patch.slide[1].set_impulse(a, b, sliding.y);
}

// A bounce is over at once, so it is not kept for the next step's warm start.
void Solver::bounce(Patch& patch, float bounce_speed) {
    if (patch.restitution == 0) return;
    Mover& a = movers_[patch.a.index];
    Mover& b = movers_[patch.b.index];
    float given[4] = {};
    for (std::size_t pass = 0; pass < patch.count; ++pass) {
        for (std::size_t i = 0; i < patch.count; ++i) {
            const Point& point = patch.points[i];
            if (!point.has_pushed || point.approach < bounce_speed) continue;
            const float wanted = point.row.mass * (patch.restitution * point.approach - point.row.speed(a, b));
            const float amount = std::max(wanted, -given[i]);
            point.row.apply(a, b, amount);
            given[i] += amount;
        }
    }
}

void Solver::solve(std::span<Body> bodies, std::span<const float> stops, std::span<const graze::Contact3> contacts,
                   const Settings& settings, float dt) {
    movers_.clear();
    for (std::size_t i = 0; i < bodies.size(); ++i) {
        const Body& body = bodies[i];
        Mover mover{.velocity = body.velocity, .spin = body.spin};
        if (body.inverse_mass > 0) {
            mover.velocity *= std::exp(-body.material.drag * dt);
            mover.spin *= std::exp(-body.material.spin_drag * dt);
            mover.inverse_mass = body.inverse_mass;
            mover.inverse_inertia = body.world_inverse_inertia();
            mover.acceleration = settings.gravity + body.force * body.inverse_mass;
            if (stops[i] < stalled_share) {
                // Turning about its contacts would drive it in again, and it would never move. So it slides for a step.
                mover.spin = glm::vec3(0);
                mover.inverse_inertia = glm::mat3(0.0f);
            }
            mover.spin_acceleration = mover.inverse_inertia * body.torque;
        }
        movers_.push_back(mover);
    }
    patches_.swap(old_patches_);
    patches_.clear();
    for (const graze::Contact3& contact : contacts) patches_.push_back(make_patch(bodies, stops, contact));
    recall_impulses();

    const float substep = dt / static_cast<float>(settings.substeps);
    for (int n = 0; n < settings.substeps; ++n) {
        for (Mover& mover : movers_) {
            mover.velocity += mover.acceleration * substep;
            mover.spin += mover.spin_acceleration * substep;
        }
        for (const Patch& patch : patches_) warm_start(patch);
        for (Patch& patch : patches_) {
            push(patch, substep, settings.max_push_speed);
            rub(patch);
        }
        for (Mover& mover : movers_) {
            mover.moved.shift += mover.velocity * substep;
            mover.moved.turn += mover.spin * substep;
        }
        for (Patch& patch : patches_) {
            push(patch, substep, 0);
            rub(patch);
        }
    }
    for (Patch& patch : patches_) bounce(patch, settings.bounce_speed);

    for (std::size_t i = 0; i < bodies.size(); ++i) {
        Body& body = bodies[i];
        const Mover& mover = movers_[i];
        body.force = body.torque = glm::vec3(0);
        if (body.inverse_mass == 0) continue;
        body.velocity = mover.velocity;
        body.spin = mover.spin;
        body.correction = {mover.moved.shift - mover.velocity * dt, mover.moved.turn - mover.spin * dt};
    }
}

} // namespace stepper
