// All of the game's collision code: the colliders, the order of a step, and what contacts and events do.

#include "magnets/magnetism.hpp"
#include "magnets/table.hpp"

#include <graze/composite/compound.hpp>
#include <graze/shapes/capsule.hpp>
#include <graze/shapes/cylinder.hpp>

#include <algorithm>

namespace magnets {
namespace {

constexpr std::uint64_t table_layer = 1;
constexpr std::uint64_t magnet_layer = 2;
constexpr std::uint64_t coin_layer = 4;
constexpr std::uint64_t field_layer = 8;
constexpr std::uint64_t no_piece = ~std::uint64_t{0};

// Contacts are reported a little early, so that the stepper can stop bodies before they overlap.
constexpr float margin = 0.02f;
constexpr float coin_reach = 0.25f; // The radius of a magnetised coin's field, about its pole.

constexpr stepper::Material magnet_material{.restitution = 0.1f};
constexpr stepper::Material coin_material{.restitution = 0.15f, .drag = 0.5f, .spin_drag = 3, .rolling = 0.01f};

} // namespace

std::array<graze::Aabb3, 5> table_boxes() {
    constexpr float x = table_half_width;
    constexpr float z = table_half_depth;
    constexpr float outer_x = x + rim_width;
    constexpr float outer_z = z + rim_width;
    return {{{{-outer_x, -table_thickness, -outer_z}, {outer_x, 0, outer_z}},
             {{-outer_x, 0, -outer_z}, {outer_x, rim_height, -z}},
             {{-outer_x, 0, z}, {outer_x, rim_height, outer_z}},
             {{-outer_x, 0, -z}, {-x, rim_height, z}},
             {{x, 0, -z}, {outer_x, rim_height, z}}}};
}

Table::Table() {
    // A coin's four points shift round its rim as it tilts, and a deep heap needs the substeps to take that up.
    simulation.settings.substeps = 8;
    for (const graze::Aabb3& box : table_boxes())
        (void)simulation.add(box, {.layers = table_layer, .is_static = true, .user = no_piece, .margin = margin});
}

graze::Result<std::size_t> Table::add_magnet(const graze::Pose3& pose, const Magnet& magnet) {
    const glm::vec3 corner = glm::vec3(magnet_length, magnet_width, magnet_width) / 2.0f;
    const graze::Aabb3 north{{0, -corner.y, -corner.z}, corner};
    const graze::Aabb3 south{-corner, {0, corner.y, corner.z}};
    const auto bar = graze::Compound3::from_shapes({north, south});
    if (!bar) return bar.error();
    const graze::Capsule3 field{{-pole_offset, 0, 0}, {pole_offset, 0, 0}, magnet.reach};
    return add_piece({.kind = Kind::magnet, .strength = magnet.strength}, *bar, field, pose, magnet.mass);
}

graze::Result<std::size_t> Table::add_coin(const graze::Pose3& pose, Kind kind) {
    const graze::Cylinder coin{{0, -coin_thickness / 2, 0}, {0, coin_thickness / 2, 0}, coin_radius};
    return add_piece({.kind = kind}, coin, graze::Sphere{{0, 0, 0}, coin_reach}, pose, 1);
}

graze::Result<std::size_t> Table::add_piece(Piece piece, const graze::AnyShape3& solid, const graze::AnyShape3& field,
                                            const graze::Pose3& pose, float mass) {
    const bool is_magnet = piece.kind == Kind::magnet;
    const std::size_t index = pieces.size();
    // The group keeps a piece out of its own field.
    const auto group = static_cast<std::uint32_t>(index + 1);
    const std::uint64_t layer = is_magnet ? magnet_layer : coin_layer;
    const auto body = simulation.add(
        solid, {.pose = pose, .layers = layer, .group = group, .is_fast = true, .user = index, .margin = margin}, mass,
        is_magnet ? magnet_material : coin_material);
    if (!body) return body.error();
    // A magnet's field sees magnets and coins, and a coin's sees only coins.
    const auto trigger = simulation.world.add(field, {.pose = pose,
                                                      .layers = field_layer,
                                                      .mask = layer | coin_layer,
                                                      .group = group,
                                                      .is_trigger = true,
                                                      .user = index});
    if (!trigger) {
        (void)simulation.remove(*body);
        return trigger.error();
    }
    piece.body = *body;
    piece.field = *trigger;
    pieces.push_back(piece);
    return index;
}

bool Table::is_clear(const glm::vec3& center, float radius) const {
    bool clear = true;
    simulation.world.for_each_overlap(graze::Sphere{center, radius}, {}, [&](graze::ColliderId) { clear = false; });
    return clear;
}

void Table::step(float dt) {
    simulation.integrate(dt);

    simulation.update_colliders();
    move_fields();

    graze::collide(simulation.world);

    magnetise_held_coins();
    apply_fields();
    simulation.respond(dt);
}

void Table::move_fields() {
    for (const Piece& piece : pieces) {
        (void)simulation.world.set_enabled(piece.field, piece.strength > 0);
        if (piece.strength > 0)
            (void)simulation.world.set_pose(piece.field, simulation[piece.body].pose * graze::Pose3{piece.pole, {}});
    }
}

// Magnetism spreads from the magnets along contacts, breadth first, so each coin gets its shortest chain.
void Table::magnetise_held_coins() {
    holders_.clear();
    for (std::size_t i = 0; i < pieces.size(); ++i) {
        pieces[i].links = 0;
        if (pieces[i].kind == Kind::magnet) holders_.push_back(i);
        else pieces[i].strength = 0;
    }
    for (std::size_t n = 0; n < holders_.size(); ++n) {
        const std::size_t holder = holders_[n];
        simulation.world.for_each_contact_of(pieces[holder].body, [&](const graze::Contact3& contact) {
            if (contact.user_b == no_piece) return;
            const auto other = static_cast<std::size_t>(contact.user_b);
            if (pieces[other].links == 0 && magnetise(pieces[other], body(other), pieces[holder], body(holder)))
                holders_.push_back(other);
        });
    }
}

// Two pieces give two events if each is in the other's field, and one if only one is. Either way they act once.
void Table::apply_fields() {
    const auto rank = [&](std::size_t i) { return std::pair(pieces[i].kind == Kind::magnet, pieces[i].strength); };
    pairs_.clear();
    for (const graze::Event& event : simulation.world.events()) {
        if (!event.is_trigger || event.phase == graze::Phase::end) continue;
        const auto low = static_cast<std::size_t>(std::min(event.user_a, event.user_b));
        const auto high = static_cast<std::size_t>(std::max(event.user_a, event.user_b));
        pairs_.push_back(rank(low) >= rank(high) ? std::pair(low, high) : std::pair(high, low));
    }
    std::sort(pairs_.begin(), pairs_.end());
    pairs_.erase(std::unique(pairs_.begin(), pairs_.end()), pairs_.end());
    for (const auto& [source, target] : pairs_) add_forces(pieces[source], body(source), pieces[target], body(target));
}

} // namespace magnets
