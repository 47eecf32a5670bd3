#pragma once

#include "magnets/piece.hpp"
#include "stepper/simulation.hpp"

#include <array>
#include <utility>
#include <vector>

namespace magnets {

/// The boxes of the table's top and its four rims.
[[nodiscard]] std::array<graze::Aabb3, 5> table_boxes();

/// A table, and the magnets and coins on it.
class Table {
public:
    stepper::Simulation simulation;
    std::vector<Piece> pieces; ///< The colliders of a piece have its index as their user data.

    Table();

    /// These return the index of the new piece.
    graze::Result<std::size_t> add_magnet(const graze::Pose3& pose, const Magnet& magnet = {});
    graze::Result<std::size_t> add_coin(const graze::Pose3& pose, Kind kind = Kind::paramagnetic_coin);

    [[nodiscard]] stepper::Body& body(std::size_t piece) { return simulation[pieces[piece].body]; }
    [[nodiscard]] const stepper::Body& body(std::size_t piece) const { return simulation[pieces[piece].body]; }

    /// Whether nothing solid is within a ball.
    [[nodiscard]] bool is_clear(const glm::vec3& center, float radius) const;

    void step(float dt);

private:
    graze::Result<std::size_t> add_piece(Piece piece, const graze::AnyShape3& solid, const graze::AnyShape3& field,
                                         const graze::Pose3& pose, float mass);
    void move_fields();
    void magnetise_held_coins();
    void apply_fields();

    std::vector<std::size_t> holders_;                       ///< The magnets, then the coins as they are magnetised.
    std::vector<std::pair<std::size_t, std::size_t>> pairs_; ///< Pieces that act on each other, the source first.
};

} // namespace magnets
