// Every stated limit on size is refused, and at once: before anything is read or allocated, if the size is known.

#include "support/counting_memory.hpp"
#include "support/expect.hpp"

#include <graze/broad/brute_force.hpp>
#include <graze/composite/chain.hpp>
#include <graze/composite/compound.hpp>
#include <graze/composite/height_field.hpp>
#include <graze/composite/pixel_mask.hpp>
#include <graze/composite/tile_map.hpp>
#include <graze/composite/triangle_mesh.hpp>
#include <graze/query/collide_range.hpp>
#include <graze/shapes/at.hpp>
#include <graze/shapes/rounded.hpp>
#include <graze/shapes/scaled.hpp>
#include <graze/world/world.hpp>

using namespace graze;
using namespace expect;

namespace {

constexpr std::size_t huge = ~std::size_t{0};

/// One element over and over, which does not know how often.
template <class X>
struct Repeated {
    struct Place {
        std::size_t index;

        X operator*() const { return X{}; }
        Place& operator++() { return ++index, *this; }
        bool operator==(const Place&) const = default;
    };

    std::size_t count;

    [[nodiscard]] Place begin() const { return {0}; }
    [[nodiscard]] Place end() const { return {count}; }
};

template <class X>
struct Counted : Repeated<X> {
    [[nodiscard]] std::size_t size() const { return this->count; }
};

template <class X>
bool fails(const Result<X>& result, ErrorCode code, std::size_t index = 0) {
    return !result && result.error().code == code && result.error().index == index;
}

template <class X>
bool is_too_large(const Result<X>& result, std::size_t index = 0) {
    return fails(result, ErrorCode::too_large, index);
}

/// It claims a length that no test could afford, and has only its first shape.
struct LongRange {
    Circle first;
    std::size_t count;

    [[nodiscard]] const Circle* data() const { return &first; }
    [[nodiscard]] std::size_t size() const { return count; }
};

struct RoomForTwo : BruteForce<2> {
    bool insert(std::uint32_t id, const Aabb2& box) { return size() < 2 && BruteForce<2>::insert(id, box); }
};

} // namespace

TEST_CASE("A list that says it is too long is refused before any memory is taken") {
    CountingMemory memory;
    for (const bool is_just_over : {true, false}) {
        const auto over = [&](std::size_t limit) { return is_just_over ? limit + 1 : huge; };
        constexpr std::size_t points = ConvexHull::max_points;
        CHECK(is_too_large(ConvexHull::from_points(Counted<Vec3>{{over(points)}}, &memory), points));
        constexpr std::size_t links = Chain::max_points;
        CHECK(is_too_large(Chain::from_points(Counted<Vec2>{{over(links)}}, {}, &memory), links));
        constexpr std::size_t children = Compound2::max_children;
        CHECK(is_too_large(Compound2::from_shapes(Counted<Circle>{{over(children)}}, &memory), children));
        constexpr std::size_t corners = Compound2::max_outline_points;
        CHECK(is_too_large(Compound2::from_outline(Counted<Vec2>{{over(corners)}}, &memory), corners));
        constexpr std::size_t vertices = TriangleMesh::max_vertices;
        CHECK(is_too_large(TriangleMesh::from_triangles(Counted<Vec3>{{over(vertices)}}, {0}, {}, &memory), vertices));
        constexpr std::size_t indices = 3 * TriangleMesh::max_triangles;
        CHECK(
            is_too_large(TriangleMesh::from_triangles({Vec3(0)}, Counted<int>{{over(indices)}}, {}, &memory), indices));

        constexpr std::size_t side = 16384;
        const Counted<int> cells{{over(side * side)}};
        CHECK(fails(TileMap::from_tiles(cells, side, side, {1, 1}, &memory), ErrorCode::wrong_count, side * side));
        CHECK(
            fails(HeightField::from_samples(cells, side, side, {1, 1}, &memory), ErrorCode::wrong_count, side * side));
    }
    CHECK(memory.allocations == 0);
}

TEST_CASE("A list with no end is read only up to the limit") {
    CHECK(is_too_large(ConvexPolygon::from_points(Repeated<Vec2>{huge}), ConvexPolygon::max_points));
    CHECK(is_too_large(Chain::from_points(Repeated<Vec2>{huge}), Chain::max_points));
    CHECK(is_too_large(Compound2::from_shapes(Repeated<Circle>{huge}), Compound2::max_children));
    CHECK(fails(TileMap::from_tiles(Repeated<int>{huge}, 3, 2, {1, 1}), ErrorCode::wrong_count, 6));
    CHECK(fails(HeightField::from_samples(Repeated<int>{huge}, 3, 2, {1, 1}), ErrorCode::wrong_count, 6));
}

TEST_CASE("The points of holes count towards an outline's limit") {
    constexpr std::size_t limit = Compound2::max_outline_points;
    const std::array holes{Counted<Vec2>{{limit / 2}}, Counted<Vec2>{{limit / 2 - 2}}};
    CHECK(is_too_large(Compound2::from_outline({{0, 0}, {1, 0}, {0, 1}}, holes), limit));
    CHECK(is_too_large(Compound2::from_outline({{0, 0}, {1, 0}, {0, 1}}, Repeated<std::array<Vec2, 3>>{huge}), limit));
}

TEST_CASE("A grid is refused past its longest side or its most cells, even where their product wraps around") {
    CountingMemory memory;
    const std::vector<std::uint8_t> bytes(HeightField::max_side * 2, 1);
    const std::span line = std::span(bytes).first(TileMap::max_side);
    constexpr std::size_t root = std::size_t{1} << (4 * sizeof(std::size_t));
    constexpr std::size_t grids[][2] = {{65538, 2},   {2, 65538},   {65536, 8193},
                                        {root, root}, {huge, huge}, {huge / 2 + 2, 2}};
    for (const auto& grid : grids) {
        CHECK(is_too_large(TileMap::from_tiles(bytes, grid[0], grid[1], {1, 1}, &memory)));
        CHECK(is_too_large(PixelMask::from_alpha(bytes, grid[0], grid[1], {}, &memory)));
        CHECK(is_too_large(HeightField::from_samples(bytes, grid[0], grid[1], {1, 1}, &memory)));
    }
    CHECK(is_too_large(TileMap::from_tiles(bytes, 65537, 1, {1, 1}, &memory)));
    CHECK(is_too_large(TileMap::from_tiles(bytes, 65536, 4097, {1, 1}, &memory)));
    CHECK(is_too_large(PixelMask::from_alpha(bytes, 1, 65537, {}, &memory)));
    CHECK(is_too_large(PixelMask::from_alpha(bytes, 4097, 65536, {}, &memory)));
    CHECK(is_too_large(TileMap::from_tiles({1, 1}, 2, 1, {1e38F, 1}, &memory)));
    CHECK(is_too_large(HeightField::from_samples({0, 0, 0, 0}, 2, 2, {2e18F, 1}, &memory)));
    CHECK(memory.allocations == 0);

    CHECK(TileMap::from_tiles(line, line.size(), 1, {1, 1}).has_value());
    CHECK(PixelMask::from_alpha(line, 1, line.size()).has_value());
    CHECK(HeightField::from_samples(bytes, HeightField::max_side, 2, {1, 1}).has_value());
    CHECK(is_too_large(TileMap::from_tiles({1}, 1, 1, {1, 1})->set_kind(1, TileKind::solid(Circle{{0, 0}, 1e38F})), 1));
}

TEST_CASE("Compounds that share their children cannot stand for more shapes than the limit") {
    Compound2 nested = *Compound2::from_shapes({Circle{{0, 0}, 1}});
    for (int level = 0; level < 6; ++level) nested = *Compound2::from_shapes(std::vector(16, nested));
    STATIC_REQUIRE(Compound2::max_leaves == 16 * 16 * 16 * 16 * 16 * 16);
    CHECK(Compound2::from_shapes({nested}).has_value());
    CHECK(is_too_large(Compound2::from_shapes({Circle{{0, 0}, 1}, scaled(nested, 2.0F)}), 1));
}

TEST_CASE("A shape that is scaled into itself for ever becomes invalid, and keeps no chain of its past") {
    CountingMemory memory;
    AnyShape2 shape = Capsule2{{0, 0}, {1, 0}, 1};
    for (int i = 0; i < max_scalings; ++i) shape = {rounded(at(scaled(shape, Vec2(1, 1.01F)), {}), 0.0F), &memory};
    CHECK(about(bounds(shape).max.y, std::pow(1.01, max_scalings), 1e-4));
    for (int i = 0; i < 1000; ++i) shape = {scaled(shape, 2.0F), &memory};
    CHECK(is_too_large(validate(shape)));
    CHECK(memory.bytes == 0);
}

TEST_CASE("A range with more shapes than a broad phase has ids is refused before any is read") {
    BruteForce<2> broad_phase;
    for (const std::size_t count : {std::size_t{broad_phase_id_limit} + 1, huge})
        CHECK_FALSE(collide(LongRange{{}, count}, broad_phase, [](std::uint32_t, std::uint32_t, const Manifold2&) {}));
    CHECK(broad_phase.size() == 0);
}

TEST_CASE("A world whose broad phase is full refuses a collider, and stays as it was") {
    World<2, float, RoomForTwo> world;
    const Circle ball{{0, 0}, 1};
    const ColliderId first = *world.add(ball);
    REQUIRE(world.add(ball));
    CHECK(is_too_large(world.add(ball)));
    CHECK(world.size() == 2);

    REQUIRE(world.set_enabled(first, false));
    CHECK(world.add(ball)->index == 2);
    CHECK(is_too_large(world.set_enabled(first, true)));
    CHECK(world.contains(first));
    CHECK_FALSE(world.is_enabled(first));
}
