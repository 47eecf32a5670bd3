#include "magnets/magnetism.hpp"

#include <algorithm>

namespace magnets {
namespace {

// Forces at a distance of 1 from a pole of strength 1.
constexpr float magnet_coupling = 300;
constexpr float paramagnetic_coupling = -8;
constexpr float diamagnetic_coupling = 6;

// The strength of the first coin of a chain as a share of the magnet's, and of each later one as a share of the last.
constexpr float first_link_share = 0.1f;
constexpr float next_link_share = 0.8f;
constexpr int longest_chain = 5;

// A coin's poles are just inside its rim, so that the links of a chain hinge there.
constexpr float coin_pole_offset = 0.85f * coin_radius;

/// `sign` is 1 for north and -1 for south.
glm::vec3 pole_of(const stepper::Body& magnet, float sign) { return magnet.pose * glm::vec3(sign * pole_offset, 0, 0); }

/// The direction from a coin to a point, flattened into the coin's plane: unit if the point is in that plane.
glm::vec3 side_towards(const stepper::Body& coin, const glm::vec3& point) {
    const glm::vec3 axis = coin.pose.rotation * glm::vec3(0, 1, 0);
    const glm::vec3 offset = point - coin.pose.position;
    return (offset - axis * glm::dot(offset, axis)) / std::max(glm::length(offset), least_distance);
}

void add_pole_forces(stepper::Body& a, const glm::vec3& pole_a, stepper::Body& b, const glm::vec3& pole_b,
                     float coupling) {
    const glm::vec3 force = pole_force(pole_b - pole_a, coupling);
    b.add_force(force, pole_b);
    a.add_force(-force, pole_a);
}

void magnet_on_magnet(stepper::Body& a, stepper::Body& b, float coupling) {
    for (const float sign_a : {1.0f, -1.0f}) {
        for (const float sign_b : {1.0f, -1.0f})
            add_pole_forces(a, pole_of(a, sign_a), b, pole_of(b, sign_b), coupling * sign_a * sign_b);
    }
}

// A coin is pulled by its near side, which turns it edge on to the pole.
void magnet_on_coin(stepper::Body& magnet, stepper::Body& coin, float coupling) {
    for (const float sign : {1.0f, -1.0f}) {
        const glm::vec3 pole = pole_of(magnet, sign);
        const glm::vec3 force = pole_force(coin.pose.position - pole, coupling);
        const glm::vec3 point = coin.pose.position + side_towards(coin, pole) * coin_radius;
        // With both at one point, the pair keeps its angular momentum too.
        coin.add_force(force, point);
        magnet.add_force(-force, point);
    }
}

// The target gets a pole of its own at the nearest point of its rim. That fades to its middle if no point is nearest.
void coin_on_coin(stepper::Body& source, const glm::vec3& pole, stepper::Body& target, float coupling) {
    constexpr float least_side = 0.2f;
    const glm::vec3 side = side_towards(target, pole);
    const glm::vec3 offset = side * (coin_pole_offset / std::max(glm::length(side), least_side));
    add_pole_forces(source, pole, target, target.pose.position + offset, coupling);
    // An induced pole does not turn with its coin, so a torque about the axis would spin the coin like a motor.
    const glm::vec3 axis = source.pose.rotation * glm::vec3(0, 1, 0);
    source.torque -= axis * glm::dot(source.torque, axis);
}

float coupling_of(const Piece& target) {
    if (target.kind == Kind::magnet) return magnet_coupling * target.strength;
    return target.kind == Kind::paramagnetic_coin ? paramagnetic_coupling : diamagnetic_coupling;
}

} // namespace

glm::vec3 pole_force(const glm::vec3& offset, float coupling) {
    const float length = glm::length(offset);
    if (length == 0) return glm::vec3(0);
    const float distance = std::max(length, least_distance);
    return offset / length * (coupling / (distance * distance * distance));
}

void add_forces(const Piece& source, stepper::Body& source_body, const Piece& target, stepper::Body& target_body) {
    const float coupling = source.strength * coupling_of(target);
    // If magnetised coins drew every neighbour, and not just their next links, they would ball up.
    const bool follows = target.links == 0 || target.holder == source.body;
    if (target.kind == Kind::magnet) magnet_on_magnet(source_body, target_body, coupling);
    else if (source.kind == Kind::magnet) magnet_on_coin(source_body, target_body, coupling);
    else if (follows) coin_on_coin(source_body, source_body.pose * source.pole, target_body, coupling);
}

bool magnetise(Piece& coin, const stepper::Body& coin_body, const Piece& holder, const stepper::Body& holder_body) {
    if (coin.kind != Kind::paramagnetic_coin || holder.strength == 0 || holder.links == longest_chain) return false;
    const bool is_first = holder.kind == Kind::magnet;
    const glm::vec3 place = holder_body.pose.inverse() * coin_body.pose.position;
    const glm::vec3 pole = is_first ? pole_of(holder_body, place.x > 0 ? 1 : -1) : holder_body.pose * holder.pole;
    coin.strength = holder.strength * (is_first ? first_link_share : next_link_share);
    coin.pole = coin_body.pose.rotation.inverse() * side_towards(coin_body, pole) * -coin_pole_offset;
    coin.holder = holder.body;
    coin.links = holder.links + 1;
    return true;
}

} // namespace magnets
