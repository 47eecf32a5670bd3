#include "catch.hpp"

#include <graze/graze.hpp>

#include <random>
#include <string>

using namespace graze;

namespace {

/// Spells them in order: + and the time for an entry, and - for an exit.
template <int D, class S>
std::string spell(const Ray<D>& ray, const S& shape, std::size_t room = 16) {
    std::vector<Crossing<D>> found(room);
    found.resize(crossings(ray, shape, found));
    std::string text;
    for (const Crossing<D>& c : found) {
        text += (c.is_exit ? "-" : "+") + std::to_string(std::lround(c.t * 10));
        if (!c.started_inside) CHECK((glm::dot(c.normal, ray.direction) > 0) == c.is_exit);
        CHECK(glm::length(c.point - ray.point_at(c.t)) < 1e-3f);
    }
    return text;
}

TriangleMesh cube_mesh(const MeshOptions<>& options) {
    std::vector<Vec3> corners;
    corners.reserve(8);
    for (int n = 0; n < 8; ++n) corners.emplace_back(n % 2 * 2 - 1, n / 2 % 2 * 2 - 1, n / 4 * 2 - 1);
    const std::vector<int> indices{0, 2, 3, 0, 3, 1, 4, 5, 7, 4, 7, 6, 0, 1, 5, 0, 5, 4,
                                   2, 6, 7, 2, 7, 3, 0, 4, 6, 0, 6, 2, 1, 3, 7, 1, 7, 5};
    return *TriangleMesh::from_triangles(corners, indices, options);
}

} // namespace

TEST_CASE("A ray enters a convex shape and leaves it, as far as it goes and as there is room") {
    const Sphere ball{{0, 0, 0}, 1};
    CHECK(spell<3>({{-5, 0, 0}, {1, 0, 0}}, ball) == "+40-60");
    CHECK(spell<3>({{-5, 0, 0}, {2, 0, 0}, 2.5f}, ball) == "+20");
    CHECK(spell<3>({{-5, 0, 0}, {1, 0, 0}}, ball, 1) == "+40");
    CHECK(spell<3>({{-5, 0, 0}, {1, 0, 0}}, ball, 0).empty());
    CHECK(spell<3>({{0.5f, 0, 0}, {1, 0, 0}}, ball) == "+0-5");
    CHECK(spell<3>({{0.5f, 0, 0}, {0, 0, 0}}, ball) == "+0");
    CHECK(spell<3>({{-5, 2, 0}, {1, 0, 0}}, ball).empty());
    CHECK(spell<3>({{-5, 0, 0}, {1, 0, 0}}, Sphere{{0, 0, 0}, -1}).empty());
    CHECK(spell<2>({{0, 3}, {0, -1}}, HalfSpace2{{0, 1}, 0}) == "+30");
    CHECK(spell<2>({{0, -3}, {0, 1}}, HalfSpace2{{0, 1}, 0}) == "+0-30");
}

TEST_CASE("A ray crosses a surface once, also through an edge or a corner, and from behind") {
    for (const bool culls : {false, true}) {
        const TriangleMesh cube = cube_mesh({.cull_back_faces = culls});
        CHECK(spell<3>({{-5, 0.3f, 0.1f}, {1, 0, 0}}, cube) == "+40-60");
        CHECK(spell<3>({{-5, 0, 0}, {1, 0, 0}}, cube) == "+40-60");
        CHECK(spell<3>({{-5, -5, -5}, {1, 1, 1}}, cube) == "+40-60");
        CHECK(spell<3>({{0, 0, 0}, {0, 1, 0}}, cube) == "-10");
        CHECK(spell<3>({{-5, 0, 0}, {1, 0, 0}}, scaled(cube, Vec3{-2, 1, 1})) == "+30-70");
    }
    const Chain square = *Chain::from_points({{0, -1}, {1, 0}, {0, 1}, {-1, 0}}, {.closed = true, .one_sided = true});
    CHECK(spell<2>({{-5, 0}, {1, 0}}, square) == "+40-60");
    CHECK(spell<2>({{-5, 0}, {1, 0}}, scaled(square, Vec2{-2, 1})) == "+30-70");
    const HeightField ridge = *HeightField::from_samples({0, 2, 0, 0, 2, 0}, 3, 2, {1, 1});
    CHECK(spell<3>({{-1, 1, 0.5f}, {1, 0, 0}}, ridge) == "+15-25");
}

TEST_CASE("Parts that touch or overlap are crossed as one solid") {
    const TileMap row = *TileMap::from_tiles({1, 1, 1, 0, 1, 1}, 6, 1, {1, 1});
    CHECK(spell<2>({{-1, 0.5f}, {1, 0}}, row) == "+10-40+50-70");
    CHECK(spell<2>({{1.5f, 0.5f}, {1, 0}}, row) == "+0-15+25-45");
    CHECK(spell<2>({{-1, 0.5f}, {1, 0}}, *PixelMask::from_alpha({255, 255, 255, 0, 255, 255}, 6, 1)) == "+10-40+50-70");
    const Compound2 beads =
        *Compound2::from_shapes({Circle{{0, 0}, 2}, Circle{{0, 0}, 1}, Circle{{2, 0}, 1}, Circle{{6, 0}, 1}});
    CHECK(spell<2>({{-5, 0}, {1, 0}}, beads) == "+30-80+100-120");
}

TEST_CASE("A point is in a tile map or compound just when it lies between an entry and an exit") {
    std::mt19937 random(1);
    const auto number = [&] { return static_cast<float>(random() % 10001) / 1000; };
    int inside = 0;
    for (int round = 0; round < 200; ++round) {
        std::vector<int> tiles(100);
        for (int& tile : tiles) tile = static_cast<int>(random() % 2);
        std::vector<AnyShape2> pieces;
        pieces.reserve(12);
        for (int n = 0; n < 12; ++n) pieces.emplace_back(Capsule2{{number(), number()}, {number(), number()}, 0.3f});
        const Pose2 pose{{1, -2}, Rotation2::from_angle(number())};
        const AnyShape2 level = at(round % 2 == 0 ? AnyShape2(*TileMap::from_tiles(tiles, 10, 10, {1, 1}))
                                                  : AnyShape2(*Compound2::from_shapes(pieces)),
                                   pose);
        const Ray2 ray{pose * Vec2{number() - 4, number()}, pose.rotation * Vec2{1, number() / 5 - 1}};
        Crossing2 room[64];
        const std::span<const Crossing2> found(room, crossings(ray, level, room));
        REQUIRE(found.size() % 2 == 0);
        for (std::size_t n = 0; n < found.size(); ++n) REQUIRE(found[n].is_exit == (n % 2 == 1));
        for (int step = 0; step < 100; ++step) {
            const float t = static_cast<float>(step) * 0.15f;
            const auto before = [&](float time) {
                return std::ranges::count_if(found, [&](const Crossing2& c) { return c.t <= time; });
            };
            if (before(t - 1e-3f) != before(t + 1e-3f)) continue;
            CAPTURE(round, t);
            REQUIRE(overlaps(Circle{ray.point_at(t), 1e-5f}, level) == (before(t) % 2 == 1));
            inside += static_cast<int>(before(t) % 2);
        }
    }
    CHECK(inside > 2000);
}
