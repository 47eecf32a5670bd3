#pragma once

#include "broad_phases/crowd.hpp"

#include <graze/graze.hpp>

#include <span>
#include <utility>
#include <variant>

namespace broad_phases {

inline constexpr std::array strategy_names{"DefaultBroadPhase", "SweepAndPrune", "Bvh",
                                           "UniformGrid",       "Quadtree",      "BruteForce"};

/// Finds what touches in a crowd, with a broad phase that is chosen at run time.
class Collisions {
public:
    struct Contact {
        std::uint32_t a = 0, b = 0;
        graze::Manifold2 manifold;
    };
    struct Cell {
        graze::Aabb2 box;
        int level = 0;
    };

    /// `strategy` is a place in `strategy_names`.
    explicit Collisions(std::size_t strategy);

    /// The three stages of a frame, in order. They are apart so that each can be timed.
    void place(std::span<const Body> bodies);
    void find_pairs();
    void find_contacts();

    [[nodiscard]] std::vector<Cell> cells() const;

    std::vector<graze::AnyShape2> shapes;
    std::vector<graze::Aabb2> boxes;
    std::vector<std::pair<std::uint32_t, std::uint32_t>> pairs; ///< Whose boxes overlap.
    std::vector<Contact> contacts;

private:
    std::variant<graze::DefaultBroadPhase<2>, graze::SweepAndPrune<2>, graze::Bvh<2>, graze::UniformGrid<2>,
                 graze::Quadtree, graze::BruteForce<2>>
        broad_;
};

/// The corners of a box or triangle, or the ends of a capsule, for a body of radius 1.
inline const graze::Vec2 box_corner{0.8f, 0.6f};
inline const std::array<graze::Vec2, 3> triangle_corners{{{1, 0}, {-0.5f, 0.85f}, {-0.5f, -0.85f}}};
inline const graze::Vec2 capsule_end{0.6f, 0};

} // namespace broad_phases
