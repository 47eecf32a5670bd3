// Tests two shapes, and pushes one out of the other.

#include <graze/graze.hpp>

#include <cstdio>

int main() {
    graze::Circle player{{0.0f, 0.25f}, 0.5f};
    const graze::Aabb2 ground{{-10, -1}, {10, 0}};

    if (const auto hit = graze::collide(player, ground)) {
        std::printf("depth %.2f, normal (%.0f, %.0f)\n", hit->depth, hit->normal.x, hit->normal.y);
        player.center -= hit->normal * hit->depth; // The normal points from the first shape to the second.
    }
    std::printf("the player rests at height %.2f\n", player.center.y);

    // The same call serves every pair, and 3D. A hull is built once, then placed with at().
    const auto pyramid = graze::ConvexHull::from_points({{-1, 0, -1}, {1, 0, -1}, {1, 0, 1}, {-1, 0, 1}, {0, 1, 0}});
    if (!pyramid) {
        std::printf("no hull: %s\n", pyramid.error().message);
        return 1;
    }
    const graze::Pose3 pose{{0, -0.1f, 0}, graze::Rotation3::from_axis_angle({0, 1, 0}, 0.5f)};
    const graze::Aabb3 table{{-2, -1, -2}, {2, 0, 2}};

    if (const auto hit = graze::collide(table, graze::at(*pyramid, pose))) {
        for (const auto& point : hit->points)
            std::printf("contact at (%5.2f, %5.2f, %5.2f), depth %.2f\n", point.position.x, point.position.y,
                        point.position.z, point.depth);
    }
}
