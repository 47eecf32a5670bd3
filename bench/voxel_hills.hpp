#pragma once

// The same hills as a voxel grid, and as a mesh of that grid's exposed faces.

#include <graze/composite/triangle_mesh.hpp>
#include <graze/composite/voxel_grid.hpp>

#include <cmath>
#include <vector>

namespace bench::voxel_hills {

inline constexpr int side = 256;

/// How many voxels are stacked there; none outside the grid.
inline int height(int x, int z) {
    if (x < 0 || z < 0 || x >= side || z >= side) return 0;
    const graze::Vec2 p(x, z);
    return static_cast<int>(128 + 30 * std::sin(0.031f * p.x) * std::cos(0.023f * p.y) +
                            4 * std::sin(0.11f * p.x + 0.07f * p.y));
}

inline std::vector<std::uint8_t> numbers() {
    std::vector<std::uint8_t> all(std::size_t{side} * side * side);
    for (int z = 0; z < side; ++z)
        for (int x = 0; x < side; ++x)
            for (int y = height(x, z); y-- > 0;) all[static_cast<std::size_t>((z * side + y) * side + x)] = 1;
    return all;
}

inline graze::VoxelGrid grid(float cell) {
    return *graze::VoxelGrid::from_voxels(numbers(), side, side, side, graze::Vec3(cell));
}

/// Two triangles for each face that looks up, or at a neighbour within the grid.
inline graze::TriangleMesh mesh(float cell) {
    std::vector<graze::Vec3> corners;
    std::vector<std::size_t> indices;
    const auto face = [&](graze::Vec3 p, graze::Vec3 u, graze::Vec3 v) {
        for (const graze::Vec3& corner : {p, p + u, p + u + v, p, p + u + v, p + v}) {
            indices.push_back(corners.size());
            corners.push_back(corner * cell);
        }
    };
    for (int z = 0; z < side; ++z) {
        for (int x = 0; x < side; ++x) {
            const int top = height(x, z), west = x > 0 ? height(x - 1, z) : top, north = z > 0 ? height(x, z - 1) : top;
            face({x, top, z}, {0, 0, 1}, {1, 0, 0});
            for (int y = std::min(top, west); y < std::max(top, west); ++y) face({x, y, z}, {0, 1, 0}, {0, 0, 1});
            for (int y = std::min(top, north); y < std::max(top, north); ++y) face({x, y, z}, {1, 0, 0}, {0, 1, 0});
        }
    }
    return *graze::TriangleMesh::from_triangles(corners, indices);
}

} // namespace bench::voxel_hills
