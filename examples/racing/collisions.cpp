// All of the game's collision code. The stepper turns the world's contacts into bounces.

#include "collisions.hpp"

#include <graze/composite/compound.hpp>

#include <algorithm>
#include <stdexcept>

namespace racing {
namespace {

// A collider's user data holds what it is, and which one of those.
using Kind = Incident::Kind;
constexpr std::uint64_t tag(Kind kind, std::size_t number = 0) {
    return static_cast<std::uint64_t>(kind) << 32 | number;
}
constexpr Kind kind_of(std::uint64_t user) { return static_cast<Kind>(user >> 32); }
constexpr std::size_t number_of(std::uint64_t user) { return user & 0xffffffff; }

// Only cars look for anything, so a checkpoint does not report the ground and barriers that it stands in.
constexpr std::uint64_t car_layer = 1, track_layer = 2;

template <class X>
X checked(graze::Result<X> result) {
    if (!result) throw std::runtime_error(result.error().message);
    return *result;
}

/// The deepest of the contacts between a car and something else.
Incident incident_of(const stepper::Simulation& simulation, const graze::Event& event) {
    const auto contacts = simulation.world.contacts().subspan(event.first_contact, event.contact_count);
    const graze::Manifold3& manifold =
        std::ranges::max_element(contacts, {}, [](const auto& contact) { return contact.manifold.depth; })->manifold;
    const auto point = *std::ranges::max_element(manifold.points, {}, [](const auto& one) { return one.depth; });
    const glm::vec3 approach =
        simulation[event.a].velocity_at(point.position) - simulation[event.b].velocity_at(point.position);

    // The track was added before the cars, so `b` is always a car.
    const Kind kind = kind_of(event.user_a);
    std::size_t other = number_of(event.user_a);
    if (kind == Kind::wall) other = manifold.part_a.child;
    if (kind == Kind::ground) other = manifold.part_a.element;
    return {kind,
            event.phase,
            number_of(event.user_b),
            other,
            point.depth,
            point.position,
            glm::dot(approach, manifold.normal)};
}

} // namespace

void add_track(stepper::Simulation& simulation, const Track& track) {
    const auto add = [&](const graze::AnyShape3& shape, std::uint64_t user, const stepper::Material& material) {
        checked(simulation.add(shape, {.layers = track_layer, .is_static = true, .user = user}, 0, material));
    };
    add(track.ground, tag(Kind::ground), {.friction = 1});

    // As one compound the barriers have no seams, so a car that scrapes along them does not catch on their ends.
    const stepper::Material wall{.friction = 0.1f, .restitution = 0.35f};
    add(checked(graze::Compound3::from_shapes(track.barriers)), tag(Kind::wall), wall);

    const graze::HalfSpace3 planes[] = {{{1, 0, 0}, boundary_margin},
                                        {{0, 0, 1}, boundary_margin},
                                        {{-1, 0, 0}, boundary_margin - land_size},
                                        {{0, 0, -1}, boundary_margin - land_size}};
    for (std::size_t i = 0; i < std::size(planes); ++i) add(planes[i], tag(Kind::boundary, i), wall);

    for (std::size_t i = 0; i < track.checkpoints.size(); ++i)
        checked(simulation.world.add(track.checkpoints[i],
                                     {.layers = track_layer, .mask = car_layer, .is_trigger = true, .user = i}));
}

graze::ColliderId add_car(stepper::Simulation& simulation, const Chassis& chassis, std::size_t number) {
    // A step at top speed is longer than a barrier is thick. A fast collider is swept, and so cannot skip one.
    const graze::ColliderId id =
        checked(simulation.add(chassis.box(), {.layers = car_layer, .is_fast = true, .user = tag(Kind::car, number)},
                               car_mass, {.friction = 0.25f, .restitution = 0.25f, .spin_drag = 0.5f}));
    // A uniform box would somersault in a crash. This one carries its weight low, and is slow to pitch and roll.
    stepper::Body& body = simulation[id];
    body.centroid = chassis.centroid();
    body.inverse_inertia[0][0] /= 3;
    body.inverse_inertia[2][2] /= 3;
    return id;
}

// A ray cast down from a tyre that has sunk would start under the surface, and miss. A sample finds it at any depth.
Tyre sample_tyre(const graze::HeightField& ground, glm::vec3 lowest_point) {
    const auto sample = ground.sample_smooth(from_above(lowest_point));
    if (!sample) return {.point = lowest_point, .depth = -Chassis::travel};
    return {.point = {lowest_point.x, sample->height, lowest_point.z},
            .normal = sample->normal,
            .depth = (sample->height - lowest_point.y) * sample->normal.y};
}

void find_collisions(stepper::Simulation& simulation, const Track& track, std::span<Car> cars, Findings& findings) {
    findings.incidents.clear();
    findings.crossings.clear();

    graze::collide(simulation.world);
    for (const graze::Event& event : simulation.world.events()) {
        if (!event.is_trigger && event.phase != graze::Phase::end)
            findings.incidents.push_back(incident_of(simulation, event));
        if (event.is_trigger && event.phase == graze::Phase::begin)
            findings.crossings.push_back({number_of(event.user_b), number_of(event.user_a)});
    }

    for (std::size_t number = 0; number < cars.size(); ++number) {
        Car& car = cars[number];
        for (std::size_t i = 0; i < car.tyres.size(); ++i) {
            const Tyre tyre = sample_tyre(track.ground, car.body.pose * car.chassis.tyre(i));
            if (tyre.touches() != car.tyres[i].touches())
                findings.incidents.push_back({Kind::tyre, tyre.touches() ? graze::Phase::begin : graze::Phase::end,
                                              number, i, tyre.depth, tyre.point,
                                              -glm::dot(car.body.velocity_at(tyre.point), tyre.normal)});
            car.tyres[i] = tyre;
        }
    }
}

} // namespace racing
