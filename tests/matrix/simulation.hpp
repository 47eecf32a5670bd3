#pragma once

#include "hash.hpp"
#include "scenery.hpp"

#include <graze/cook/save.hpp>
#include <graze/core/thread_pool.hpp>
#include <graze/graze.hpp>

#include <cstdio>
#include <vector>

// Bodies that bounce around a level. Results steer the motion, so a difference of one bit grows until it shows.
// The functions are static, so that each build of the engine keeps its own.

namespace matrix {

template <int D>
struct Body {
    graze::ColliderId id;
    Pose<D> pose;
    graze::BodyState<D, Real> state;
    graze::Rotation<D, Real> turn; ///< In each step.
};

/// How often each kind of result came up.
struct Tally {
    int contacts = 0;
    int swept_contacts = 0;
    int contacts_with_parts = 0;
    int trigger_events = 0;
    int ends = 0;
    int ray_hits = 0;
    int sweep_hits = 0;
    int impacts = 0;
    int grounded_moves = 0;
    int steps_for_threads = 0; ///< With enough pairs to be shared out.
};

template <int D>
struct Simulation {
    graze::World<D, Real> world;
    Shapes<D> shapes;
    std::vector<Body<D>> bodies; ///< A collider's user data is its place here plus 1; the level's is 0.
    Vec<D> walker{0};
    graze::Footing<D, Real> footing;
    graze::PairCache<D, Real> cache;
    Dice dice;
    Hash hash;
    Tally tally;
    std::size_t steps = 0;
};

template <int D>
static Body<D> spawn(Simulation<D>& s, std::size_t place) {
    // The last are balls, which add pairs at little cost.
    const auto& shape = s.shapes[place < 80 ? s.dice.below(s.shapes.size()) : 1];
    const bool is_fast = place % 16 == 3;
    Body<D> body{{}, {s.dice.template point<D>(arena<D> - 1), s.dice.template rotation<D>(7)}, {}, {}};
    body.turn = s.dice.template rotation<D>(0.125);
    body.state.velocity = s.dice.template point<D>(is_fast ? 1.5 : 0.125);
    body.state.inverse_mass = 1;
    body.state.inverse_inertia = decltype(body.state.inverse_inertia)(0.5);
    body.id = *s.world.add(shape, {.pose = body.pose,
                                   .group = place % 16 == 5 ? 1U : 0U,
                                   .is_trigger = place % 16 == 7,
                                   .is_fast = is_fast,
                                   .user = place + 1});
    return body;
}

template <int D>
static void populate(Simulation<D>& s) {
    s.shapes = body_shapes<D>(s.dice);
    for (const auto& shape : level_shapes(s.dice, Vec<D>(0)))
        s.hash.add(*s.world.add(shape, {.layers = 2, .is_static = true}));
    const graze::AnyShape<D, Real> plank = graze::Aabb<D, Real>{vec<D>(-4, -2.25, -2), vec<D>(-1, -2, 2)};
    s.hash.add(*s.world.add(plank, {.layers = 2, .is_static = true, .one_way = vec<D>(0, 1)}));
    for (const auto& shape : s.shapes) {
        const auto mass = *graze::mass_properties(shape);
        s.hash.add(mass.volume, mass.centroid);
    }
    for (std::size_t place = 0; place < 120; ++place) s.bodies.push_back(spawn(s, place));
}

template <int D>
static void churn(Simulation<D>& s) {
    const std::size_t place = s.dice.below(s.bodies.size());
    Body<D>& body = s.bodies[place];
    switch (s.dice.below(8)) {
    case 0: s.hash.add(s.world.set_enabled(body.id, false).has_value()); break;
    case 1: s.hash.add(s.world.set_shape(body.id, s.shapes[s.steps % s.shapes.size()]).has_value()); break;
    case 2:
    case 3:
    case 4:
        s.hash.add(s.world.remove(body.id).has_value());
        body = spawn(s, place);
        break;
    default: break;
    }
}

template <int D>
static void move_bodies(Simulation<D>& s) {
    // Most bodies rest for part of the run, which puts pairs to sleep and changes the broad phase's method.
    const std::size_t moving = s.steps % 250 < 150 ? s.bodies.size() : 12;
    for (std::size_t place = 0; place < moving; ++place) {
        Body<D>& body = s.bodies[place];
        for (glm::length_t k = 0; k < D; ++k)
            if (std::abs(body.pose.position[k]) > arena<D> && body.pose.position[k] * body.state.velocity[k] > 0)
                body.state.velocity[k] = -body.state.velocity[k];
        body.pose = {body.pose.position + body.state.velocity, (body.turn * body.pose.rotation).normalized()};
        s.hash.add(s.world.set_pose(body.id, body.pose).has_value());
    }
}

template <int D>
static void respond(Simulation<D>& s) {
    for (const graze::Event& event : s.world.events()) {
        s.hash.add(event.a, event.b, static_cast<int>(event.phase), event.t, event.first_contact, event.contact_count);
        s.tally.trigger_events += event.is_trigger;
        s.tally.ends += event.phase == graze::Phase::end;
    }
    for (const auto& contact : s.world.contacts()) {
        s.hash.add(contact.a, contact.b, contact.manifold, contact.t);
        ++s.tally.contacts;
        s.tally.swept_contacts += contact.t < 1;
        s.tally.contacts_with_parts += contact.manifold.part_a != graze::PartId{};

        Body<D> level;
        Body<D>& a = contact.user_a == 0 ? level : s.bodies[static_cast<std::size_t>(contact.user_a - 1)];
        Body<D>& b = contact.user_b == 0 ? level : s.bodies[static_cast<std::size_t>(contact.user_b - 1)];
        for (Body<D>* body : {&a, &b}) {
            body->state.center = body->pose.position;
            body->state.angular_velocity = decltype(body->state.angular_velocity)(0);
        }
        s.hash.add(graze::apply_contact_impulse(contact.manifold, a.state, b.state, {1, Real(0.125)}));
        graze::push_apart(contact.manifold, a.pose.position, a.state.inverse_mass, b.pose.position,
                          b.state.inverse_mass, {.share = 0.5});
    }
    s.tally.steps_for_threads += s.world.statistics().tested_pairs > 64;
}

template <int D>
static void ask(Simulation<D>& s) {
    const Pose<D> from{s.dice.template point<D>(arena<D>), s.dice.template rotation<D>(3)};
    const Vec<D> way = s.dice.template point<D>(3);
    const auto& shape = s.shapes[s.steps % s.shapes.size()];
    const graze::AnyShape<D, Real> placed = graze::at(shape, from);

    const auto seen = s.world.raycast({from.position, way});
    const auto met = s.world.sweep(placed, way);
    s.hash.add(seen, met, s.world.closest(placed, 2));
    s.tally.ray_hits += seen.has_value();
    s.tally.sweep_hits += met.has_value();
    s.world.for_each_overlap(placed, {.triggers = true}, [&](graze::ColliderId id) { s.hash.add(id); });
    s.world.for_each_contact(placed, {}, [&](const auto& manifold) { s.hash.add(manifold); }, {.margin = 0.25});
    if (seen && seen->user != 0)
        s.bodies[static_cast<std::size_t>(seen->user - 1)].state.velocity -= seen->normal / Real(64);

    const auto& other = s.shapes[s.steps / s.shapes.size() % s.shapes.size()];
    const Pose<D> to{from.position + way, s.dice.template rotation<D>(3)};
    const Pose<D> target{to.position + s.dice.template point<D>(0.5), s.dice.template rotation<D>(3)};
    const auto impact = graze::time_of_impact(shape, from, to, other, target, target);
    s.tally.impacts += impact.has_value();
    const graze::AnyShape<D, Real> a = graze::at(shape, to);
    const graze::AnyShape<D, Real> b = graze::at(other, target);
    s.hash.add(impact, graze::separation(a, b), graze::collide(a, b, s.cache));
}

template <int D>
static void walk(Simulation<D>& s) {
    const graze::Capsule<D, Real> figure{vec<D>(0, -0.5), vec<D>(0, 0.5), 0.375};
    if (s.steps % 100 == 0) s.walker = vec<D>(-3, -1);
    const Vec<D> delta = s.dice.template point<D>(0.25) + vec<D>(0.0625, -0.25);
    const auto moved =
        graze::move_and_slide(s.world, figure, {s.walker}, delta, {.filter = {.mask = 2}, .footing = s.footing});
    s.hash.add(moved.position, moved.grounded, moved.ground_normal, moved.hits.size(), moved.stuck);
    s.tally.grounded_moves += moved.grounded;
    s.walker = moved.position;
    s.footing = moved.footing;
}

template <int D>
static void advance(Simulation<D>& s, graze::ThreadPool* pool) {
    churn(s);
    move_bodies(s);
    if (pool != nullptr) graze::collide(s.world, *pool);
    else graze::collide(s.world);
    respond(s);
    ask(s);
    walk(s);
    ++s.steps;
}

/// Hashes the world's saved bytes, and says whether it could be saved.
template <int D>
static bool hash_saved(Simulation<D>& s) {
    // A shape of the user's own cannot be saved.
    for (const Body<D>& body : s.bodies)
        if (!graze::save(*s.world.shape(body.id)) && !s.world.remove(body.id)) return false;
    const auto bytes = graze::save(s.world);
    if (!bytes) return false;
    for (const std::byte byte : *bytes) s.hash.add(std::to_integer<int>(byte));
    return true;
}

/// Whether the run has had at least ten results of each kind. A hash of an empty run would prove nothing.
template <int D>
static bool has_seen_all(const Simulation<D>& s) {
    const Tally& t = s.tally;
    bool all = true;
    std::printf("%dD tally:", D);
    for (const int count : {t.contacts, t.swept_contacts, t.contacts_with_parts, t.trigger_events, t.ends, t.ray_hits,
                            t.sweep_hits, t.impacts, t.grounded_moves, t.steps_for_threads}) {
        std::printf(" %d", count);
        all = all && count >= 10;
    }
    std::printf("\n");
    return all;
}

} // namespace matrix
