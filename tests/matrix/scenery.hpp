#pragma once

#include "hash.hpp"

#include <graze/graze.hpp>

#include <cstdint>
#include <vector>

// Every kind of shape, made from numbers that are the same on every platform. The order in which arguments are
// evaluated is not, so no call here takes two draws outside braces.

#ifndef MATRIX_REAL
#define MATRIX_REAL float
#endif

namespace matrix {

using Real = MATRIX_REAL;

template <int D>
using Vec = graze::Vec<D, Real>;
template <int D>
using Pose = graze::Pose<D, Real>;
template <int D>
using Shapes = std::vector<graze::AnyShape<D, Real>>;

/// Half the side of the space in which bodies move.
template <int D>
inline constexpr Real arena = D == 2 ? 14 : 6;

class Dice {
public:
    Real between(Real low, Real high) { return low + (high - low) * static_cast<Real>(bits() >> 40) * Real(0x1p-24); }
    std::size_t below(std::size_t count) { return static_cast<std::size_t>(bits() % count); }

    template <int D>
    Vec<D> point(Real reach) {
        Vec<D> p(0);
        for (glm::length_t k = 0; k < D; ++k) p[k] = between(-reach, reach);
        return p;
    }

    template <int D>
    graze::Rotation<D, Real> rotation(Real most) {
        const Real angle = between(-most, most);
        if constexpr (D == 2) return graze::Rotation<2, Real>::from_angle(angle);
        else return graze::Rotation<3, Real>::from_axis_angle(point<3>(1), angle);
    }

private:
    std::uint64_t bits() { return scramble(state_ += 0x9e3779b97f4a7c15U); }

    std::uint64_t state_ = 0;
};

/// The first `D` of three numbers.
template <int D>
Vec<D> vec(double x, double y, double z = 0) {
    return Vec<D>(glm::dvec3(x, y, z));
}

/// A shape of the user's own.
template <int D>
struct Diamond {
    [[nodiscard]] Vec<D> support(const Vec<D>& direction) const {
        glm::length_t axis = 0;
        for (glm::length_t k = 1; k < D; ++k)
            if (std::abs(direction[k]) > std::abs(direction[axis])) axis = k;
        Vec<D> corner(0);
        corner[axis] = direction[axis] < 0 ? Real(-0.75) : Real(0.75);
        return corner;
    }
};

/// Shapes about a unit across, around the origin.
template <int D>
Shapes<D> body_shapes(Dice& dice) {
    const Vec<D> half = vec<D>(0.5, 0.25, 0.375);
    const graze::Ball<D, Real> ball{Vec<D>(0), 0.5};
    const graze::Aabb<D, Real> box{-half, half};
    const graze::Capsule<D, Real> capsule{-half, half, 0.25};
    std::vector<Vec<D>> cloud;
    for (int i = 0; i < 40; ++i) cloud.push_back(dice.point<D>(0.5));
    const auto hull = *graze::Hull<D, Real>::from_points(cloud);

    Shapes<D> shapes{Vec<D>(0),
                     ball,
                     box,
                     capsule,
                     hull,
                     graze::Obb<D, Real>{Vec<D>(0), half, dice.rotation<D>(3)},
                     graze::Segment<D, Real>{-half, half},
                     graze::Triangle<D, Real>{half, -half, vec<D>(0.5, -0.5)},
                     graze::scaled(ball, half * Real(3)),
                     graze::scaled(hull, vec<D>(-1.5, 1, 0.5)),
                     graze::rounded(box, Real(0.125)),
                     Diamond<D>{},
                     *graze::Compound<D, Real>::from_shapes({capsule, graze::at(box, Pose<D>{vec<D>(0, 0.5)})})};
    if constexpr (D == 3) {
        shapes.push_back(graze::BasicCylinder<Real>{-half, half, 0.375});
        shapes.push_back(graze::BasicCone<Real>{-half, half, 0.5});
    }
    return shapes;
}

/// Lines the floor and walls of the arena. Regular shapes are among them, since they make ties.
inline Shapes<2> level_shapes(Dice& dice, Vec<2> /*dimension*/) {
    std::vector<Vec<2>> ground;
    for (int x = 14; x >= -14; --x) ground.push_back({static_cast<Real>(x), dice.between(-13, -12.5)});

    std::vector<int> cells;
    for (int i = 0; i < 3 * 20; ++i) cells.push_back(static_cast<int>(dice.below(4)));
    using TileKind = graze::BasicTileKind<Real>;
    auto tiles = *graze::BasicTileMap<Real>::from_tiles(cells, 3, 20, {1, 1});
    if (!tiles.set_kind(2, TileKind::solid(graze::Triangle<2, Real>{{0, 0}, {1, 0}, {0, 1}})) ||
        !tiles.set_kind(3, TileKind::one_way({0, 1})))
        return {};

    std::vector<std::uint8_t> alpha;
    for (int i = 0; i < 12 * 12; ++i) alpha.push_back(dice.below(3) == 0 ? 0 : 255);
    const auto sprite = *graze::BasicPixelMask<Real>::from_alpha(alpha, 12, 12);

    const auto room = *graze::Compound<2, Real>::from_outline({{8, 4}, {14, 4}, {14, 7}, {11, 7}, {11, 10}, {8, 10}},
                                                              {{{9, 5}, {10, 5}, {10, 6}, {9, 6}}});
    return {*graze::BasicChain<Real>::from_points(ground), graze::at(tiles, Pose<2>{{-15, -8}}),
            graze::scaled(sprite, Real(0.25)), room, graze::HalfSpace<2, Real>{{0.0625, -1}, -13.5}};
}

inline Shapes<3> level_shapes(Dice& dice, Vec<3> /*dimension*/) {
    std::vector<Real> heights;
    for (int i = 0; i < 9 * 9; ++i) heights.push_back(dice.between(-5.75, -5.25));
    const auto ground = *graze::BasicHeightField<Real>::from_samples(heights, 9, 9, {1.5, 1.5});

    constexpr std::uint32_t side = 7;
    std::vector<Vec<3>> vertices;
    std::vector<std::uint32_t> indices;
    for (std::uint32_t i = 0; i < side * side; ++i) {
        const std::uint32_t row = i / side;
        const std::uint32_t column = i % side;
        vertices.push_back(vec<3>(row < 3 ? 5.5 : dice.between(5, 6), 1.5 * row - 4, 1.5 * column - 4));
        if (row > 0 && column > 0) indices.insert(indices.end(), {i, i - 1, i - side, i - side, i - 1, i - side - 1});
    }
    // No plane parts copies of one triangle, so the tree has to halve them.
    for (int i = 0; i < 20; ++i) indices.insert(indices.end(), {0, 1, side});

    std::vector<int> cells;
    for (int i = 0; i < 2 * 8 * 10; ++i) cells.push_back(static_cast<int>(dice.below(3)));
    auto voxels = *graze::BasicVoxelGrid<Real>::from_voxels(cells, 2, 8, 10, {1, 1, 1});
    const graze::Aabb<3, Real> slab{{0, 0, 0}, {1, 0.5, 1}};
    if (!voxels.set_kind(2, graze::BasicVoxelKind<Real>::solid(slab)) || !voxels.set_voxel(1, 4, 5, 0)) return {};

    return {graze::at(ground, Pose<3>{{-6, 0, -6}}), *graze::BasicTriangleMesh<Real>::from_triangles(vertices, indices),
            graze::at(voxels, Pose<3>{{-7, -4, -5}}), graze::HalfSpace<3, Real>{{0.0625, -1, 0.0625}, -5.5}};
}

} // namespace matrix
