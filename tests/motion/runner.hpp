#pragma once

#include "catch.hpp"

#include <graze/composite/triangle_mesh.hpp>
#include <graze/motion/move_and_slide.hpp>
#include <graze/shapes/cylinder.hpp>
#include <graze/shapes/hull.hpp>

#include <random>
#include <vector>

namespace graze::test {

inline constexpr float one_degree = 3.14159265f / 180;

enum class Build { box, capsule, cylinder };

/// A person 0.8 wide and 1.8 high, whose position is the middle of its sole, driven as a game does.
struct Runner {
    static constexpr float skin = 0.008f;

    World3 world;
    Build build;
    float rate;
    AnyShape3 shape;
    MoveOptions3 options{};
    MoveResult3 last{};
    float rise = 0;
    int frames_aloft = 0;
    std::mt19937 engine;

    /// The seeds from 0 to 11 give each build at 30, 60, 144 and 240 Hz.
    explicit Runner(unsigned seed)
        : build(static_cast<Build>(seed % 3)), rate(std::array{30.0f, 60.0f, 144.0f, 240.0f}[seed / 3 % 4]),
          engine(seed) {
        if (build == Build::box) shape = Aabb3{{-0.4f, 0, -0.4f}, {0.4f, 1.8f, 0.4f}};
        else if (build == Build::capsule) shape = Capsule3{{0, 0.4f, 0}, {0, 1.4f, 0}, 0.4f};
        else shape = Cylinder{{0, 0, 0}, {0, 1.8f, 0}, 0.4f};
    }

    float between(float low, float high) { return low + (high - low) * static_cast<float>(engine() % 10001) / 10000; }
    [[nodiscard]] Vec3 feet() const { return last.position; }

    ColliderId add(const AnyShape3& scenery, ColliderOptions3 how = {.is_static = true}) {
        return *world.add(scenery, how);
    }
    ColliderId add_floor() { return add(Aabb3{{-30, -1, -30}, {30, 0, 30}}); }

    /// A convex outline in x and y, drawn out along z.
    ColliderId add_prism(const std::vector<Vec2>& outline, ColliderOptions3 how = {.is_static = true}) {
        std::vector<Vec3> points;
        for (const Vec2 p : outline) points.insert(points.end(), {Vec3(p, -20), Vec3(p, 20)});
        return add(*ConvexHull::from_points(points), how);
    }

    /// A line in x and y, drawn out along z as triangles that face up.
    ColliderId add_strip(const std::vector<Vec2>& line, float half_width = 20, std::uint32_t rows = 1) {
        std::vector<Vec3> vertices;
        std::vector<std::uint32_t> indices;
        for (const Vec2 p : line) {
            for (std::uint32_t row = 0; row <= rows; ++row) {
                const auto i = static_cast<std::uint32_t>(vertices.size());
                vertices.emplace_back(p, half_width * (2 * static_cast<float>(row) / static_cast<float>(rows) - 1));
                if (i > rows && row > 0)
                    indices.insert(indices.end(), {i - rows - 2, i - rows - 1, i, i - rows - 2, i, i - 1});
            }
        }
        return add(*TriangleMesh::from_triangles(vertices, indices));
    }

    /// One frame with gravity, at a level velocity.
    void step(const Vec3& velocity = Vec3(0)) {
        rise -= 20 / rate;
        options.footing = last.footing;
        last = move_and_slide(world, shape, {last.position}, (velocity + Vec3(0, rise, 0)) / rate, options);
        if (last.grounded) rise = 0;
        else ++frames_aloft;
    }

    void run(float seconds, const Vec3& velocity = Vec3(0)) {
        for (int frame = 0; static_cast<float>(frame) < seconds * rate; ++frame) step(velocity);
    }

    void land_at(const Vec3& place) {
        last = {.position = place + Vec3(0, 0.02f, 0)};
        for (int frame = 0; frame < 240 && !last.grounded; ++frame) step();
        REQUIRE(last.grounded);
        frames_aloft = 0;
    }

    [[nodiscard]] bool stands_at(float y) const {
        UNSCOPED_INFO("it is at " << feet().x << ", " << feet().y << ", " << feet().z);
        return last.grounded && std::abs(feet().y - y - skin) < skin / 2;
    }
};

/// Calls `play(runner)` for each build and rate, twice.
template <std::invocable<Runner&> Play>
void for_each_runner(Play play) {
    for (unsigned seed = 0; seed < 24; ++seed) {
        CAPTURE(seed);
        Runner runner(seed);
        play(runner);
    }
}

} // namespace graze::test
