// Voxel grids, and the kinds and flips that they share with tile maps.

#include "catch.hpp"
#include "composite/check_error.hpp"
#include "support/expect.hpp"
#include "support/failing_memory.hpp"

#include <graze/graze.hpp>

using namespace graze;
using expect::about;
using expect::check_error;
using expect::Dice;

namespace {

std::size_t below(Dice& dice, std::size_t count) { return static_cast<std::size_t>(dice.between(0, 1 << 20)) % count; }

template <int D>
Vec<D> somewhere_in(Dice& dice, const Aabb<D>& box) {
    return box.center() + dice.point<D>(1) * box.half_extents();
}

/// The convex parts of a grid, each as a shape of its own.
template <int D>
using Loose = std::vector<std::pair<std::uint32_t, AnyShape<D>>>;

template <int D>
void check_against(const AnyShape<D>& whole, const Loose<D>& parts, Dice& dice, int count) {
    constexpr float tolerance = 2e-3F;
    const Aabb<D> region = expand(bounds(whole), 1.0F);
    for (int i = 0; i < count; ++i) {
        const Vec<D> p = somewhere_in(dice, region);
        const AnyShape<D> shapes[] = {p, Ball<D>{p, 0.3F}, Capsule<D>{p, p + dice.point<D>(1), 0.1F},
                                      Aabb<D>{p, p + 0.4F}};
        const AnyShape<D>& shape = shapes[i % 4];
        const Ray<D> ray{p, somewhere_in(dice, region) - p};
        const Vec<D> way = dice.point<D>(i % 3 == 0 ? 8.0F : 1.0F);
        const auto distance_to_cell = [&](const PartId& id, const AnyShape<D>& other) {
            float least = expect::inf;
            for (const auto& [element, part] : parts)
                if (element == id.element) least = std::min(least, separation(part, other).distance);
            return least;
        };
        float nearest = expect::inf, ray_t = 1e9F, sweep_t = 1e9F;
        for (const auto& each : parts) {
            nearest = std::min(nearest, separation(each.second, shape).distance);
            if (const auto hit = raycast(ray, each.second)) ray_t = std::min(ray_t, hit->t);
            if (const auto hit = sweep(shape, way, each.second)) sweep_t = std::min(sweep_t, hit->t);
        }
        CAPTURE(i, nearest);
        REQUIRE(overlaps(whole, shape) == (nearest <= 0));
        REQUIRE(collide(whole, shape).has_value() == (nearest <= 0));
        const Separation<D> apart = separation(whole, shape);
        if (nearest > 0) REQUIRE(about(apart.distance, nearest, tolerance));
        REQUIRE(distance_to_cell(apart.part_a, shape) <= std::max(nearest, 0.0F) + tolerance);
        const auto hit = raycast(ray, whole);
        REQUIRE(about(hit ? hit->t : 1e9F, ray_t, tolerance));
        if (hit) REQUIRE(distance_to_cell(hit->part, hit->point) <= tolerance);
        const auto stop = sweep(shape, way, whole);
        REQUIRE(about(stop ? stop->t : 1e9F, sweep_t, tolerance));
    }
}

/// As it is, shifted, turned, mirrored and stretched, and within a compound.
template <int D>
void check_placed(const AnyShape<D>& whole, const Loose<D>& parts, int way, const Rotation<D>& turn, Dice& dice) {
    const Pose<D> pose{Vec<D>(Vec3(3.3F, -7, 2)), way == 1 ? Rotation<D>{} : turn};
    const auto place = [&](const AnyShape<D>& shape) -> AnyShape<D> {
        if (way == 3) return at(scaled(shape, Vec<D>(Vec3(-1.5F, 0.75F, 1))), pose);
        return way == 0 ? shape : at(shape, pose);
    };
    Loose<D> placed = parts;
    for (auto& part : placed) part.second = place(part.second);
    CAPTURE(way);
    check_against<D>(way == 4 ? *Compound<D>::from_shapes({place(whole)}) : place(whole), placed, dice, 40);
}

const Vec2 step_corners[] = {{0, 0}, {1, 0}, {1, 0.5F}, {0.25F, 0.5F}, {0.25F, 1}, {0, 1}};

TileFlip any_flip(std::size_t bits) { return TileFlip::from_tiled(static_cast<std::uint32_t>(bits << 29)); }

} // namespace

TEST_CASE("A voxel grid answers as its voxels do, through edits, posed, scaled and nested") {
    Dice dice(1);
    const Vec3 cell(0.7F, 1.1F, 0.9F);
    const std::vector<AnyShape3> kinds[] = {
        {},
        {Aabb3{Vec3(0), cell}},
        {*ConvexHull::from_points({Vec3(0), {cell.x, 0, 0}, {0, 0, cell.z}, {cell.x, 0, cell.z}, cell})},
        {Aabb3{Vec3(0), {cell.x, 0.4F, cell.z}}, Aabb3{{0, 0.4F, 0}, {0.3F, cell.y, cell.z}}},
        {Sphere{{-0.2F, 1.3F, 0.4F}, 0.4F}, Triangle3{Vec3(0), cell, {cell.x, 0, 0}}}};
    std::vector<std::size_t> numbers(18 * 5 * 7);
    VoxelGrid grid = *VoxelGrid::from_voxels(numbers, 18, 5, 7, cell);
    REQUIRE(grid.set_kind(2, VoxelKind::solid(kinds[2][0])));
    for (const int kind : {3, 4}) REQUIRE(grid.set_kind(kind, VoxelKind::solid(*Compound3::from_shapes(kinds[kind]))));

    for (int way = 0; way < 5; ++way) {
        Loose<3> parts;
        for (std::uint32_t i = 0; i < numbers.size(); ++i) {
            const glm::uvec3 c(i % 18, i / 18 % 5, i / 90);
            if (below(dice, 2) == 0) numbers[i] = below(dice, 6) == 0 ? below(dice, 5) : 0;
            REQUIRE(grid.set_voxel(c.x, c.y, c.z, static_cast<std::int64_t>(numbers[i])));
            for (const AnyShape3& part : kinds[numbers[i]]) parts.emplace_back(i, at(part, Pose3{Vec3(c) * cell}));
        }
        check_placed<3>(grid, parts, way, Rotation3::from_axis_angle(Vec3(1, 2, 2) / 3.0F, 0.7F), dice);
    }
}

TEMPLATE_TEST_CASE("A ray meets the first voxel to the bit: along seams, through corners and from afar", "", float,
                   double) {
    using V = Vec<3, TestType>;
    Dice dice(2);
    const glm::uvec3 sizes[] = {{1, 1, 1}, {4, 4, 4}, {5, 17, 3}, {70, 9, 66}, {1100, 2, 1}};
    for (const glm::uvec3& size : sizes) {
        const V cell = size.x == 5 ? V(0.1, 0.3, 0.7) : V(1);
        auto grid = *BasicVoxelGrid<TestType>::from_voxels(std::vector<char>(size.x * size.y * size.z), size.x, size.y,
                                                           size.z, cell);
        const auto any_cell = [&] { return glm::uvec3(below(dice, size.x), below(dice, size.y), below(dice, size.z)); };
        std::vector<Aabb<3, TestType>> boxes;
        for (unsigned i = 0; i < std::min(size.x * size.y * size.z / 6 + 1, 60U); ++i) {
            const glm::uvec3 c = any_cell();
            REQUIRE(grid.set_voxel(c.x, c.y, c.z, 1));
            boxes.push_back({V(c) * cell, V(c + 1U) * cell});
        }
        for (int i = 0; i < 1500; ++i) {
            const auto& target = boxes[below(dice, boxes.size())];
            const V aim = i % 2 == 0 ? target.min : i % 3 == 0 ? target.max : target.center();
            V way = i % 5 < 3 ? V(glm::round(dice.point<3>(1.6F))) * cell : V(dice.point<3>(1));
            const auto back = static_cast<TestType>(below(dice, i % 7 == 0 ? 100'000 : 40));
            const Ray<3, TestType> ray{aim - way * back, way, i % 4 == 0 ? back : TestType(1e30)};
            TestType first = -1;
            for (const auto& box : boxes)
                if (const auto hit = raycast(ray, box); hit && (first < 0 || hit->t < first)) first = hit->t;
            const auto hit = raycast(ray, grid);
            CAPTURE(size.x, i);
            REQUIRE((hit ? hit->t : -1) == first);
        }
    }
}

TEST_CASE("Shapes and rays find no seams in a floor of voxels") {
    const VoxelGrid floor = *VoxelGrid::from_voxels(std::vector<int>(9 * 2 * 9, 1), 9, 2, 9, {1, 1, 1});
    Dice dice(3);
    for (int i = 0; i < 100; ++i) {
        const Vec3 spot = Vec3(4, 2, 4) + glm::round(dice.point<3>(4)) * Vec3(0.5F, 0, 0.5F);
        const Vec3 way = glm::round(dice.point<3>(1.4F)) * Vec3(1, 0, 1);
        CHECK(raycast(Ray3{spot - way + Vec3(0, 1, 0), way - Vec3(0, 1, 0)}, floor)->normal == Vec3(0, 1, 0));
        const Vec3 feet = spot - Vec3(0, 0.004F, 0);
        const AnyShape3 bodies[] = {Aabb3{feet, feet + 0.999F}, Sphere{feet + Vec3(0.01F, 0.5F, 0), 0.5F}};
        for (const AnyShape3& body : bodies) {
            for_each_contact(floor, body, [](const Manifold3& m) { CHECK(about(m.normal, {0, 1, 0})); });
            CHECK(!sweep(body, way, floor, {.ignore_leaving = true}));
        }
    }
}

TEST_CASE("A one-way voxel stops only what comes from its front") {
    VoxelGrid grid = *VoxelGrid::from_voxels({1, 7, 0}, 1, 1, 3, {2, 2, 2});
    REQUIRE(grid.set_kind(7, VoxelKind::one_way({0, 0, -1})));
    CHECK(raycast(Ray3{{1, 1, 9}, {0, 0, -1}}, grid)->t == 7);
    REQUIRE(grid.set_kind(1, VoxelKind::empty()));
    CHECK(raycast(Ray3{{1, 1, -9}, {0, 0, 1}}, grid)->part == PartId{0, 1});
    CHECK(about(sweep(Sphere{{1, 1, 0}, 1}, {0, 0, 4}, grid)->t, 0.25));
    CHECK(!sweep(Sphere{{1, 1, 6}, 1}, {0, 0, -8}, grid));
}

TEST_CASE("A world digs a voxel in place, and a copy keeps it") {
    expect::FailingMemory memory;
    VoxelGrid grid = *VoxelGrid::from_voxels({1, 1, 1}, 3, 1, 1, {1, 1, 1}, &memory);
    World3 world;
    const ColliderId level = *world.add(grid, {.pose = {{0, 5, 0}}, .is_static = true});
    REQUIRE(world.add(Sphere{{1.5F, 6.2F, 0.5F}, 0.3F}));
    collide(world);
    REQUIRE(world.contacts().size() == 1);
    const std::size_t before = memory.allocations;
    REQUIRE(world.edit_shape(level, grid, [](VoxelGrid& g) { return g.set_voxel(1, 0, 0, 0); }));
    CHECK(memory.allocations == before);
    collide(world);
    CHECK(world.contacts().empty());

    const VoxelGrid copy = grid;
    const VoxelKind far_out = VoxelKind::solid(Sphere{{-4, 0, 0}, 1});
    memory.persist([&] { *grid.set_kind(1, far_out); }, [&] { CHECK(grid.kinds().empty()); });
    CHECK(overlaps(grid, Vec3(-4, 0, 0)));
    CHECK(!overlaps(copy, Vec3(-4, 0, 0)));
}

TEST_CASE("An edit wakes what touches a tile's shape, however far that is from its cell") {
    TileMap map = *TileMap::from_tiles({1}, 1, 1, {1, 1});
    REQUIRE(map.set_kind(1, TileKind::solid(Circle{{9, 0.5F}, 1})));
    World2 world;
    const ColliderId level = *world.add(map, {.is_static = true});
    REQUIRE(world.add(Circle{{-8, 0}, 1}));
    for (const bool is_flipped : {false, true, false, true}) {
        REQUIRE(world.edit_shape(level, map, [&](TileMap& m) { return m.set_tile(0, 0, 1, {.x = is_flipped}); }));
        collide(world);
        CHECK(world.contacts().size() == (is_flipped ? 1U : 0U));
    }
}

TEST_CASE("Concave tiles, chains and several shapes answer as their parts do, under every flip") {
    Dice dice(4);
    for (const Vec2 cell : {Vec2(1), Vec2(0.7F, 1.1F)}) {
        std::vector<Vec2> outline;
        for (const Vec2& corner : step_corners) outline.push_back(corner * cell);
        const std::vector<AnyShape2> kinds[] = {
            {},
            {Aabb2{Vec2(0), cell}},
            {Aabb2{Vec2(0), outline[2]}, Aabb2{Vec2(0), outline[4]}},
            {Segment2{outline[1], outline[2]}, Segment2{outline[2], outline[3]}},
            {Capsule2{{0.2F, 0.1F}, {1.3F, 0.4F}, 0.1F}, Circle{{0.2F, 0.8F}, 0.15F},
             Triangle2{{0, 0}, {0, 0.3F}, cell},
             at(scaled(Circle{{0, 0}, 1}, Vec2(0.3F, 0.1F)), Pose2{{-0.2F, 0.3F}, Rotation2::from_angle(1)})}};
        TileMap map = *TileMap::from_tiles(std::vector<int>(9 * 6), 9, 6, cell);
        REQUIRE(map.set_kind(2, TileKind::solid(*Compound2::from_outline(outline))));
        REQUIRE(map.set_kind(3, TileKind::solid(*Chain::from_points(std::span(outline).subspan(1, 3)))));
        REQUIRE(map.set_kind(4, TileKind::solid(*Compound2::from_shapes(kinds[4]))));

        for (int way = 0; way < 5; ++way) {
            Loose<2> parts;
            for (std::uint32_t i = 0; i < 9 * 6; ++i) {
                const std::size_t number = below(dice, 2) * below(dice, 5);
                const TileFlip flip = any_flip(below(dice, 8));
                REQUIRE(map.set_tile(i % 9, i / 9, static_cast<std::int64_t>(number), flip));
                for (AnyShape2 part : kinds[number]) {
                    // About the cell's middle, in a unit square. A mirror and a quarter turn swap the axes.
                    part = scaled(at(part, Pose2{cell / -2.0F}), Vec2(1, flip.diagonal ? -1 : 1) / cell);
                    if (flip.diagonal) part = at(part, Pose2{Vec2(0), Rotation2::from_angle(expect::pi / 2)});
                    part = scaled(part, Vec2(flip.x ? -1 : 1, flip.y ? -1 : 1) * cell);
                    parts.emplace_back(i, at(part, Pose2{(Vec2(i % 9, i / 9) + 0.5F) * cell}));
                }
            }
            check_placed<2>(map, parts, way, Rotation2::from_angle(0.7F), dice);
        }
    }
}

TEST_CASE("Tiled's and LDtk's flips are read, and turn fronts with their shapes") {
    // Plain, mirrored in x, mirrored in y, and a quarter turn with the bit for hexagons. y points down.
    const std::vector<std::uint32_t> gids{60'000, 0x8000'0000 + 60'000, 0x4000'0000 + 60'000, 0xb000'0000 + 60'000};
    TileMap map = *TileMap::from_tiled(gids, 4, 1, {16, 8});
    CHECK(map.tile(3, 0) == 60'000);
    CHECK(map.flip(3, 0) == TileFlip{.x = true, .diagonal = true});
    CHECK(map.flip(1, 0) == TileFlip::from_ldtk(1));
    CHECK(map.flip(2, 0) == TileFlip::from_ldtk(2));
    CHECK(TileMap::from_tiled(std::vector<std::int32_t>(gids.begin(), gids.end()), 4, 1, {1, 1})->flip(1, 0).x);
    check_error(TileMap::from_tiled(std::vector{1U, 0x8001'0000U}, 2, 1, {1, 1}), ErrorCode::out_of_range, 1);
    check_error(TileMap::from_tiled(std::vector{1LL << 32}, 1, 1, {1, 1}), ErrorCode::out_of_range, 0);

    const TileKind planks[] = {TileKind::one_way({0, -1}, Aabb2{{0, 0}, {8, 2}}),
                               TileKind::solid(*Chain::from_points({{0, 0}, {8, 0}}, {.one_sided = true}))};
    const Vec2 on_front[] = {{4, 0}, {28, 0}, {36, 8}, {64, 2}};
    const Vec2 fronts[] = {{0, -1}, {0, -1}, {0, 1}, {1, 0}};
    for (const TileKind& plank : planks) {
        REQUIRE(map.set_kind(60'000, plank));
        for (std::uint32_t i = 0; i < 4; ++i) {
            CAPTURE(i);
            const Ray2 ray{on_front[i] + 5.0F * fronts[i], -fronts[i]};
            const auto hit = raycast(ray, map);
            REQUIRE(hit);
            CHECK(about(hit->point, on_front[i]));
            CHECK(hit->part.element == i);
            CHECK(!raycast(Ray2{on_front[i] - 5.0F * fronts[i], fronts[i]}, map));
            Crossing<2> first;
            REQUIRE(crossings(ray, map, std::span(&first, 1)) == 1);
            CHECK(!first.is_exit);
        }
    }
}

TEST_CASE("A box slides over flipped concave tiles, whose parts are named by child") {
    TileMap map = *TileMap::from_tiled(std::vector{0x4000'0001U, 0xc000'0001U, 0x6000'0001U}, 3, 1, {1, 1});
    REQUIRE(map.set_kind(1, TileKind::solid(*Compound2::from_outline(step_corners))));
    CHECK(!sweep(Aabb2{{0.1F, 0.999F}, {0.4F, 2}}, {2.5F, 0}, map, {.ignore_leaving = true}));

    std::vector<AnyShape2> posts;
    for (float x = 0; x < 20; ++x) posts.emplace_back(Circle{{x / 20, 0}, 0.01F});
    REQUIRE(map.set_tile(2, 0, 2));
    REQUIRE(map.set_kind(2, TileKind::solid(*Compound2::from_shapes(posts))));
    for (std::uint32_t i = 1; i < 20; ++i)
        CHECK(raycast(Ray2{{2 + static_cast<float>(i) / 20, -1}, {0, 1}}, map)->part == PartId{i, 2});
}

TEST_CASE("A character stands on a one-way polyline, and drops through it") {
    TileMap map = *TileMap::from_tiles({1, 1}, 2, 1, {1, 1});
    REQUIRE(map.set_kind(1, TileKind::one_way({0, 1}, *Chain::from_points({{0, 1}, {0.5F, 1}, {1, 1}}))));
    World2 world;
    REQUIRE(world.add(map, {.is_static = true}));
    const Aabb2 body{{-0.3F, 0}, {0.3F, 1}};
    const MoveResult2 landed = move_and_slide(world, body, {{1, 1.2F}}, {0, -0.5F});
    CHECK(landed.grounded);
    CHECK(move_and_slide(world, body, {landed.position}, {0, -0.5F}, {.drop_through = true}).position.y < 0.6F);
}

TEST_CASE("A map is rebuilt from what it tells, whatever edits led to it") {
    Dice dice(5);
    TileMap map = *TileMap::from_tiles(std::vector<int>(20 * 9), 20, 9, {1, 2});
    const TileKind kinds[] = {TileKind::empty(), TileKind::solid(), TileKind::one_way({1, 2}),
                              TileKind::solid(Circle{{2, 0}, 1}),
                              TileKind::solid(*Compound2::from_outline(step_corners))};
    for (int round = 0; round < 20; ++round) {
        for (int i = 0; i < 20; ++i)
            REQUIRE(map.set_tile(below(dice, 20), below(dice, 9), i % 4, any_flip(below(dice, 8))));
        REQUIRE(map.set_kind(round % 4, kinds[below(dice, round % 4 == 0 ? 1 : 5)]));

        TileMap again = *TileMap::from_tiles(std::vector<int>(20 * 9), 20, 9, map.cell_size());
        for (std::size_t i = 0; i < 20 * 9; ++i)
            REQUIRE(again.set_tile(i % 20, i / 20, map.tile(i % 20, i / 20), map.flip(i % 20, i / 20)));
        REQUIRE(again.set_kinds(map.kinds()));
        REQUIRE(again.set_kinds(again.kinds()));
        CHECK(again.kinds().size() == map.kinds().size());
        CHECK(bounds(again) == bounds(map));
        for (int i = 0; i < 20; ++i) {
            const Circle probe{somewhere_in(dice, bounds(map)), 1};
            const Separation2 a = separation(map, probe), b = separation(again, probe);
            CHECK((a.distance == b.distance && a.normal == b.normal && a.part_a == b.part_a));
        }
    }
    REQUIRE(map.set_kind(9, kinds[2]));
    CHECK((map.kind(9).body() == TileKind::Body::cell && map.kind(9).front() == Vec2(1, 2)));
    CHECK((map.kind(10).body() == TileKind::Body::cell && !map.kind(10).front()));
    CHECK(map.kind(-1).body() == TileKind::Body::empty);
}

TEST_CASE("A voxel grid refuses bad input, and changes nothing") {
    const std::vector<int> two{1, 2};
    check_error(VoxelGrid::from_voxels(two, 2, 1, 0, Vec3(1)), ErrorCode::empty, 0);
    check_error(VoxelGrid::from_voxels(two, 1, 1, 3, Vec3(1)), ErrorCode::wrong_count, 2);
    check_error(VoxelGrid::from_voxels(two, 1024, 256, 1024, Vec3(1)), ErrorCode::wrong_count, 2);
    check_error(VoxelGrid::from_voxels(two, 1024, 256, 1025, Vec3(1)), ErrorCode::too_large, 0);
    check_error(VoxelGrid::from_voxels(two, 1, 1, 65'537, Vec3(1)), ErrorCode::too_large, 0);
    check_error(VoxelGrid::from_voxels(two, 1, 1, 2, {1, 1, 1e38F}), ErrorCode::too_large, 0);
    check_error(VoxelGrid::from_voxels(two, 1, 1, 2, {1, 1, 0}), ErrorCode::negative_size, 0);
    check_error(VoxelGrid::from_voxels({1, 65'536}, 1, 1, 2, Vec3(1)), ErrorCode::out_of_range, 1);

    VoxelGrid grid = *VoxelGrid::from_voxels(two, 1, 1, 2, Vec3(1));
    check_error(grid.set_voxel(0, 0, 2, 1), ErrorCode::out_of_range, 2);
    check_error(grid.set_voxel(0, 0, 1, -1), ErrorCode::out_of_range, 1);
    const auto dust = [](std::size_t count) {
        return VoxelKind::solid(*VoxelGrid::from_voxels(std::vector<int>(count, 1), count, 1, 1, Vec3(1e-3F)));
    };
    check_error(grid.set_kinds(std::vector<NumberedKind<3>>{{1, dust(1024)}, {2, dust(1025)}}), ErrorCode::too_large,
                2);
    check_error(grid.set_kinds(std::vector<NumberedKind<3>>{{1}, {65'536}}), ErrorCode::out_of_range, 1);
    CHECK(grid.kinds().empty());
    CHECK((grid.voxel(0, 0, 1) == 2 && grid.voxel(0, 0, 2) == 0));

    for (int depth = 2; depth <= 16; ++depth) REQUIRE(grid.set_kind(1, VoxelKind::solid(grid)));
    check_error(grid.set_kind(1, VoxelKind::solid(grid)), ErrorCode::too_large, 1);
    check_error(Compound3::from_shapes({grid}), ErrorCode::too_large, 0);
}

TEST_CASE("a ray down a seam of voxels meets their level top, whatever their kind and pose") {
    const float cell = GENERATE(0.1F, 0.3F, 1.0F);
    VoxelGrid grid = *VoxelGrid::from_voxels(std::vector<int>(200, 1), 10, 2, 10, Vec3(cell));
    if (GENERATE(false, true)) {
        std::vector<Vec3> corners;
        for (int i = 0; i < 8; ++i) corners.push_back(Vec3(i & 1, i >> 1 & 1, i >> 2) * cell);
        REQUIRE(grid.set_kind(1, VoxelKind::solid(*ConvexHull::from_points(corners))));
    }
    const Pose3 pose = GENERATE(Pose3{}, Pose3::from_axis_angle({100, 0, -50}, {0, 1, 0}, 0.5F));
    for (int i = 0; i < 9 * 17; ++i) {
        const Vec3 origin =
            pose * (Vec3(1 + i % 9, 5, 1 + static_cast<float>(i / 9) / 2) * cell); // NOLINT(bugprone-integer-division)
        const auto hit = raycast(Ray3{origin, {0, -cell, 0}}, at(grid, pose));
        CAPTURE(cell, i);
        REQUIRE(hit);
        REQUIRE(std::abs(hit->t - 3) < 1e-3F);
        REQUIRE(hit->normal.y > 0.9999F);
    }
}
