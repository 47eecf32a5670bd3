#include "stepper/solver.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <utility>

namespace stepper {
namespace {

// An overlap is a heavily damped spring, as stiff as a substep can follow: any stiffer, and a tower sways for ever.
constexpr float spring_angle = std::numbers::pi_v<float> / 4; // Radians a substep.
constexpr float damping_ratio = 10;
constexpr float spring_gain = spring_angle * (2 * damping_ratio + spring_angle);
constexpr float push_share = spring_angle / (2 * damping_ratio + spring_angle);
constexpr float softness = 1 / (1 + spring_gain);

// A hard hit gets more passes, or the point that is solved first would set the bodies spinning.
constexpr int impact_passes = 6;

// A fast body that keeps less of its move than this has stalled.
constexpr float stalled_share = 1e-3f;

glm::vec3 perpendicular(const glm::vec3& unit) {
    return glm::normalize(std::abs(unit.x) > 0.5f ? glm::vec3(unit.y, -unit.x, 0) : glm::vec3(0, unit.z, -unit.y));
}

} // namespace

Solver::Row::Row(const Mover& a, const Mover& b, const glm::vec3& along, const glm::vec3& arm_a, const glm::vec3& arm_b)
    : direction(along), lever_a(glm::cross(arm_a, along)), lever_b(glm::cross(arm_b, along)),
      spin_a(a.inverse_inertia * lever_a), spin_b(b.inverse_inertia * lever_b),
      mass(1 / (a.inverse_mass + b.inverse_mass + glm::dot(lever_a, spin_a) + glm::dot(lever_b, spin_b))) {}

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

void Solver::add_points(std::span<const Body> bodies, Patch& patch, const Settings& settings) {
    const Body& body_a = bodies[patch.a.index];
    const Body& body_b = bodies[patch.b.index];
    const Mover& a = movers_[patch.a.index];
    const Mover& b = movers_[patch.b.index];
    const float friction = std::sqrt(body_a.material.friction * body_b.material.friction);
    const float restitution = std::max(body_a.material.restitution, body_b.material.restitution);
    const float rolling = std::max(body_a.material.rolling, body_b.material.rolling);
    if (const glm::mat3 give = a.inverse_inertia + b.inverse_inertia; rolling > 0 && give != glm::mat3(0.0f))
        brakes_.push_back({&patch, points_.size(), rolling, glm::inverse(give)});
    const glm::vec3 tangent = perpendicular(patch.normal);
    for (Anchor& anchor : patch.anchors()) {
        const glm::vec3 arm_a = anchor.position - body_a.center();
        const glm::vec3 arm_b = anchor.position - body_b.center();
        const auto row = [&](const glm::vec3& along) {
            Row made(a, b, along, arm_a, arm_b);
            made.impulse = glm::dot(anchor.impulse, along);
            return made;
        };
        Point& point = points_.emplace_back(Point{&anchor,
                                                  patch.a.index,
                                                  patch.b.index,
                                                  row(patch.normal),
                                                  {row(tangent), row(glm::cross(patch.normal, tangent))},
                                                  anchor.gap,
                                                  friction});
        const float approach = -point.normal.speed(a, b);
        point.rebound = restitution * approach;
        if (approach > settings.bounce_speed) impacts_.push_back(points_.size() - 1);
    }
}

void Solver::warm_start(const Point& point) {
    if (point.normal.impulse == 0 && point.tangents[0].impulse == 0 && point.tangents[1].impulse == 0) return;
    Mover& a = movers_[point.a];
    Mover& b = movers_[point.b];
    point.normal.apply(a, b, point.normal.impulse);
    for (const Row& row : point.tangents) row.apply(a, b, row.impulse);
}

// With a `max_push_speed` of 0 it only stops bodies from closing, which takes back the speed that pushing gave them.
void Solver::push(Point& point, float substep, float max_push_speed) {
    Mover& a = movers_[point.a];
    Mover& b = movers_[point.b];
    Row& row = point.normal;
    const float gap = point.gap + row.travel(a, b);
    const float least_speed = gap > 0 ? -gap / substep : std::min(-gap * push_share / substep, max_push_speed);
    float impulse = row.impulse + row.mass * (least_speed - row.speed(a, b));
    if (gap <= 0 && max_push_speed > 0) impulse *= 1 - softness;
    row.set_impulse(a, b, std::max(impulse, 0.0f));
    point.has_pushed = point.has_pushed || impulse > 0;
}

void Solver::rub(Point& point) {
    Mover& a = movers_[point.a];
    Mover& b = movers_[point.b];
    const auto stopping = [&](const Row& row) { return row.impulse - row.mass * row.speed(a, b); };
    glm::vec2 impulse(0);
    if (const float grip = point.friction * point.normal.impulse; grip > 0) {
        impulse = {stopping(point.tangents[0]), stopping(point.tangents[1])};
        if (glm::dot(impulse, impulse) > grip * grip) impulse *= grip / glm::length(impulse);
    }
    point.tangents[0].set_impulse(a, b, impulse.x);
    point.tangents[1].set_impulse(a, b, impulse.y);
}

void Solver::turn(const Patch& patch, const glm::vec3& impulse) {
    Mover& a = movers_[patch.a.index];
    Mover& b = movers_[patch.b.index];
    a.spin -= a.inverse_inertia * impulse;
    b.spin += b.inverse_inertia * impulse;
}

void Solver::resist(const Brake& brake) {
    Patch& patch = *brake.patch;
    float most = 0;
    for (const Point& point : std::span(points_).subspan(brake.first_point, patch.count))
        most += brake.rolling * point.normal.impulse;
    glm::vec3 impulse =
        patch.rolling_impulse - brake.inertia * (movers_[patch.b.index].spin - movers_[patch.a.index].spin);
    if (glm::dot(impulse, impulse) > most * most) impulse *= most / glm::length(impulse);
    turn(patch, impulse - std::exchange(patch.rolling_impulse, impulse));
}

void Solver::bounce() {
    std::erase_if(impacts_, [&](std::size_t i) { return points_[i].rebound == 0 || !points_[i].has_pushed; });
    for (const std::size_t i : impacts_) points_[i].normal.impulse = 0;
    for (int pass = 0; pass < impact_passes; ++pass) {
        for (const std::size_t i : impacts_) {
            Point& point = points_[i];
            Mover& a = movers_[point.a];
            Mover& b = movers_[point.b];
            Row& row = point.normal;
            row.set_impulse(a, b, std::max(row.impulse + row.mass * (point.rebound - row.speed(a, b)), 0.0f));
        }
    }
}

Solver::Mover::Mover(const Body& body, const glm::vec3& gravity, float dt) : velocity(body.velocity), spin(body.spin) {
    if (body.inverse_mass == 0) return;
    velocity *= std::exp(-body.material.drag * dt);
    inverse_mass = body.inverse_mass;
    acceleration = gravity + body.force * inverse_mass;
    if (body.kept_share < stalled_share) {
        // Turning about its contacts would drive it in again, and it would never move. So it slides for a step.
        spin = glm::vec3(0);
        return;
    }
    spin *= std::exp(-body.material.spin_drag * dt);
    inverse_inertia = body.world_inverse_inertia();
    spin_acceleration = inverse_inertia * body.torque;
}

void Solver::advance(float substep, float max_push_speed) {
    for (Mover& mover : movers_) {
        mover.velocity += mover.acceleration * substep;
        mover.spin += mover.spin_acceleration * substep;
    }
    for (const Point& point : points_) warm_start(point);
    for (const Brake& brake : brakes_) turn(*brake.patch, brake.patch->rolling_impulse);
    for (int pass = 1; pass < impact_passes; ++pass)
        for (const std::size_t i : impacts_) push(points_[i], substep, max_push_speed);
    for (const Brake& brake : brakes_) resist(brake);
    for (Point& point : points_) {
        push(point, substep, max_push_speed);
        rub(point);
    }
    for (Mover& mover : movers_) {
        mover.moved.shift += mover.velocity * substep;
        mover.moved.turn += mover.spin * substep;
    }
    for (const Brake& brake : brakes_) resist(brake);
    for (Point& point : points_) {
        push(point, substep, 0);
        rub(point);
    }
}

void Solver::solve(std::span<Body> bodies, std::span<Patch> patches, const Settings& settings, float dt) {
    movers_.clear();
    for (const Body& body : bodies) movers_.emplace_back(body, settings.gravity, dt);
    points_.clear();
    brakes_.clear();
    impacts_.clear();
    for (Patch& patch : patches) add_points(bodies, patch, settings);

    for (int n = 0; n < settings.substeps; ++n)
        advance(dt / static_cast<float>(settings.substeps), settings.max_push_speed);
    for (const Point& point : points_) {
        point.anchor->impulse = point.normal.direction * point.normal.impulse;
        for (const Row& row : point.tangents) point.anchor->impulse += row.direction * row.impulse;
    }
    bounce();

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
