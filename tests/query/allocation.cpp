// What is promised of memory: where it comes from, when none is taken, and that it does not creep.

#include "support/counting_memory.hpp"
#include "support/expect.hpp"

#include <graze/broad/brute_force.hpp>
#include <graze/broad/orthtree.hpp>
#include <graze/broad/sweep_and_prune.hpp>
#include <graze/broad/uniform_grid.hpp>
#include <graze/composite/chain.hpp>
#include <graze/composite/compound.hpp>
#include <graze/composite/height_field.hpp>
#include <graze/composite/pixel_mask.hpp>
#include <graze/composite/tile_map.hpp>
#include <graze/composite/triangle_mesh.hpp>
#include <graze/motion/move_and_slide.hpp>
#include <graze/query/collide_range.hpp>
#include <graze/query/mass.hpp>
#include <graze/query/pair_cache.hpp>
#include <graze/query/raycast.hpp>
#include <graze/query/separation.hpp>
#include <graze/query/sweep.hpp>
#include <graze/query/time_of_impact.hpp>
#include <graze/shapes/any_shape.hpp>
#include <graze/shapes/at.hpp>
#include <graze/shapes/cone.hpp>
#include <graze/shapes/custom.hpp>
#include <graze/shapes/rounded.hpp>
#include <graze/shapes/scaled.hpp>

#include <algorithm>
#include <array>
#include <cstdlib>
#include <new>

using namespace graze;
using namespace expect;

namespace {

thread_local std::size_t allocations = 0;

/// Counts what would come from the default memory resource, while it lives.
class CountingDefault : public std::pmr::memory_resource {
public:
    CountingDefault() : previous_(std::pmr::set_default_resource(this)) {}
    ~CountingDefault() override { std::pmr::set_default_resource(previous_); }

private:
    void* do_allocate(std::size_t size, std::size_t alignment) override {
        ++allocations;
        return previous_->allocate(size, alignment);
    }
    void do_deallocate(void* p, std::size_t size, std::size_t alignment) override {
        previous_->deallocate(p, size, alignment);
    }
    [[nodiscard]] bool do_is_equal(const memory_resource& other) const noexcept override { return this == &other; }

    std::pmr::memory_resource* previous_;
};

template <class Work>
std::size_t allocations_in(Work work) {
    const std::size_t before = allocations;
    work();
    return allocations - before;
}

/// Runs `work(memory)`, which must take memory from there alone, and give it all back.
template <class Work>
void check_own_memory(const char* what, Work work) {
    CAPTURE(what);
    std::vector<std::byte> buffer(1 << 23);
    std::pmr::monotonic_buffer_resource arena(buffer.data(), buffer.size(), std::pmr::null_memory_resource());
    CountingMemory memory(&arena);
    const CountingDefault counting;
    bool is_done = false;
    const std::size_t elsewhere = allocations_in([&] { is_done = work(&memory); });
    CHECK(is_done);
    CHECK(elsewhere == 0);
    CHECK(memory.allocations > 0);
    CHECK(memory.bytes == 0);
}

void in_reverse(std::size_t count, const Task& task) {
    while (count != 0) task(--count);
}

/// One shape of each kind that has parts, all of them solid at the origin.
std::array<AnyShape2, 5> levels_2d(std::pmr::memory_resource* memory) {
    TileMap tiles = *TileMap::from_tiles({1, 2, 1, 1, 0, 1}, 3, 2, {1, 1}, memory);
    (void)tiles.set_kind(2, TileKind::one_way({0, 1}, Triangle2{{0, 0}, {1, 0}, {0, 1}}));
    const Chain chain = *Chain::from_points({{-2, 0}, {0, 0}, {2, 0.5F}}, {}, memory);
    const Compound2 outline = *Compound2::from_outline({{-1, -1}, {2, -1}, {2, 2}, {0.5F, 0.5F}, {-1, 2}}, memory);
    return {tiles, chain, outline, *PixelMask::from_alpha({255, 255, 255, 0}, 2, 2, {}, memory),
            *Compound2::from_shapes({outline, at(chain, {{0, 3}, {}}), Circle{{3, 0}, 1}}, memory)};
}

/// A world with every kind of level and collider, whose frames repeat after `period`.
class Playground {
public:
    static constexpr int period = 10;

    explicit Playground(std::pmr::memory_resource* memory) : world(memory) {
        float x = 0;
        for (const AnyShape2& level : levels_2d(memory))
            (void)world.add(level, {.pose = {{x += 3, 0}, {}}, .is_static = true});
        (void)world.add(HalfSpace2{{0, 1}, -0.5F}, {.is_static = true});
        (void)world.add(scaled(Circle{{2, 1}, 1}, Vec2(2, 1)));
        (void)world.add(OwnBox<2>{Vec2(1)}, {.one_way = {0, 1}});
    }

    /// Replaces a collider, moves the others, steps, and asks every scene query. Counts the queries that find
    /// something.
    int frame(int number, bool on_executor) {
        const int phase = number % period;
        (void)world.remove(ids_[phase]);
        for (int i = 0; i < count; ++i) {
            const int row = i / 40;
            const Pose2 pose{Vec2(i % 40, row) * 0.45F + 0.03F * static_cast<float>((i + phase) % period), {}};
            if (world.set_pose(ids_[i], pose)) continue;
            ids_[i] = *world.add(body_, {.pose = pose, .is_trigger = i % 11 == 0, .is_fast = i % 7 == 0});
        }
        if (on_executor) collide(world, in_reverse);
        else collide(world);

        const Ray2 ray{{5, 9}, {0, -1}};
        const auto probe = at(body_, {{5, 0.5F}, {}});
        bool found[9] = {world.raycast(ray).has_value(), world.any_hit(ray), world.sweep(probe, {9, 0}).has_value(),
                         world.closest(probe, inf).has_value(),
                         move_and_slide(world, body_, {{5, 9}, {}}, {0.1F, -12}, {.max_slope = 1.5F}).grounded};
        world.for_each_hit(ray, {}, [&](const WorldHit<2>&) { found[5] = true; });
        world.for_each_overlap(probe, {}, [&](ColliderId) { found[6] = true; });
        world.for_each_contact(probe, {}, [&](const WorldManifold<2>&) { found[7] = true; });
        world.for_each_contact_of(ids_[20], [&](const Contact2&) { found[8] = true; });
        return static_cast<int>(std::count(found, found + 9, true));
    }

    World2 world;

private:
    static constexpr int count = 160;

    Capsule2 body_{{0, 0}, {0, 0.1F}, 0.25F};
    ColliderId ids_[count];
};

/// Runs `frame(number, dice)` a million times. A rare crowd may yet make some buffer grow by half; a leak of one byte
/// in ten frames would take more.
template <class Frame>
void check_flat(const CountingMemory& memory, Frame frame) {
    constexpr int frames = 1'000'000;
    Dice dice(20);
    std::size_t early = 0;
    for (int number = 0; number < frames; ++number) {
        frame(number, dice);
        if (number == frames / 5) early = memory.bytes;
    }
    CHECK(early > 0);
    CHECK(early < frames / 10);
    CHECK(memory.bytes < early + early / 2);
}

/// Somewhere in a crowd that wanders off for good, and that swells and shrinks.
Circle wanderer(int frame, Dice& dice) {
    const auto scale = static_cast<float>(1 << (frame / 4096 % 4));
    return {Vec2(static_cast<float>(frame) / 16) + dice.point<2>(8) * scale, dice.between(0.1F, 1) * scale};
}

} // namespace

// These serve the whole test program. Inlined, they would look to GCC like a mismatch of `new` and `free`.
GRAZE_DETAIL_OUTLINE void* operator new(std::size_t size, const std::nothrow_t&) noexcept {
    ++allocations;
    return std::malloc(size == 0 ? 1 : size);
}
GRAZE_DETAIL_OUTLINE void* operator new(std::size_t size) {
    void* const p = operator new(size, std::nothrow);
    if (p == nullptr) std::abort();
    return p;
}
GRAZE_DETAIL_OUTLINE void operator delete(void* p) noexcept { std::free(p); }
GRAZE_DETAIL_OUTLINE void operator delete(void* p, std::size_t) noexcept { std::free(p); }
GRAZE_DETAIL_OUTLINE void operator delete(void* p, const std::nothrow_t&) noexcept { std::free(p); }

#ifndef _WIN32 // It has no std::aligned_alloc.
GRAZE_DETAIL_OUTLINE void* operator new(std::size_t size, std::align_val_t alignment) {
    ++allocations;
    const std::size_t step = std::max(static_cast<std::size_t>(alignment), sizeof(void*));
    void* const p = std::aligned_alloc(step, (std::max(size, step) + step - 1) / step * step);
    if (p == nullptr) std::abort();
    return p;
}
GRAZE_DETAIL_OUTLINE void operator delete(void* p, std::align_val_t) noexcept { std::free(p); }
GRAZE_DETAIL_OUTLINE void operator delete(void* p, std::size_t, std::align_val_t) noexcept { std::free(p); }
#endif

TEST_CASE("No query on two shapes allocates") {
    Dice dice(17);
    std::vector<Vec3> cloud(500, Vec3(0));
    for (Vec3& p : cloud) p = dice.direction<3>();
    const Capsule3 capsule{Vec3(-0.5F), Vec3(0.5F), 0.5F};
    const std::vector<AnyShape3> shapes{
        Sphere{Vec3(0), 1},     Aabb3{Vec3(-1), Vec3(1)},        capsule,
        HalfSpace3{Vec3(1), 0}, *ConvexHull::from_points(cloud), Cone{Vec3(0), Vec3(1), 1},
        OwnBox<3>{Vec3(1)},     scaled(capsule, Vec3(1, 2, 3)),  rounded(box_hull<3>(Vec3(1)), 0.1F)};
    const CountingDefault counting;
    PairCache3 cache;
    int found = 0;
    const auto ask_all = [&](const AnyShape3& a, const AnyShape3& b) {
        const Pose3 inside = dice.pose<3>(0.01F);
        const Pose3 outside{Vec3(5)};
        found += static_cast<int>(overlaps(a, at(b, inside)));
        found += static_cast<int>(collide(a, at(b, inside)).has_value());
        found += static_cast<int>(collide(a, at(b, inside), cache).has_value());
        found += static_cast<int>(separation(a, at(b, inside)).distance < 0);
        found += static_cast<int>(raycast(Ray3{Vec3(5), Vec3(-1)}, b).has_value());
        found += static_cast<int>(sweep(at(a, outside), Vec3(-6), b, {.ignore_leaving = true}).has_value());
        found += static_cast<int>(time_of_impact(a, outside, inside, b, {}, {}).has_value());
    };
    for (const AnyShape3& a : shapes)
        for (const AnyShape3& b : shapes) CHECK(allocations_in([&] { ask_all(a, b); }) == 0);
    CHECK(found == 7 * 81 - 9); // The swept half-space draws back from all nine.
}

TEMPLATE_TEST_CASE("No query on a shape with parts allocates", "", Vec2, Vec3) {
    using V = TestType;
    constexpr int D = V::length();
    std::vector<AnyShape<D>> shapes{Ball<D>{V(0), 1}, box_hull<D>(V(1))};
    if constexpr (D == 2) {
        for (const AnyShape2& level : levels_2d(nullptr)) shapes.push_back(level);
    } else {
        shapes.push_back(*TriangleMesh::from_triangles({V(0), {2, 0, 0}, {0, 0, 2}, {0, 2, 0}}, {0, 1, 2, 0, 1, 3}));
        shapes.push_back(*HeightField::from_samples({0, 0, 1, 0, 2, 1}, 3, 2, {1, 1}));
        shapes.push_back(*Compound3::from_shapes(shapes));
    }
    shapes.push_back(scaled(shapes.back(), V(1) + detail::axis_vector<D, float>(0)));
    const CountingDefault counting;
    for (const AnyShape<D>& a : shapes) {
        for (const AnyShape<D>& b : shapes) {
            int found = 0;
            const std::size_t taken = allocations_in([&] {
                found += static_cast<int>(overlaps(a, b));
                found += static_cast<int>(collide(a, b).has_value());
                found += static_cast<int>(separation(a, at(b, {V(20)})).distance < inf);
                found += static_cast<int>(raycast(Ray<D>{V(-5), V(1)}, b).has_value());
                found += static_cast<int>(sweep(at(a, {V(-20)}), V(21), b).has_value());
                found += static_cast<int>(time_of_impact(a, {V(-20)}, {V(1)}, b, {}, {}).has_value());
            });
            CHECK(taken == 0);
            CHECK(found == 6);
        }
    }
}

TEST_CASE("Primitives and hulls go into an AnyShape without allocating") {
    const ConvexHull hull = box_hull<3>(Vec3(1));
    const CountingDefault counting;
    AnyShape3 any;
    CHECK(allocations_in([&] { any = Cone{Vec3(0), Vec3(1), 1}; }) == 0);
    CHECK(allocations_in([&] { any = at(hull, {Vec3(1)}); }) == 0);
    CHECK(allocations_in([&] { any = OwnBox<3>{Vec3(1)}; }) > 0);
    any = {};
}

TEST_CASE("Factories and edits take all their memory from the resource that they are given, and give it back") {
    Dice dice(18);
    std::vector<Vec3> cloud(300, Vec3(0));
    for (Vec3& p : cloud) p = dice.point<3>(1);
    std::vector<Vec2> star;
    for (int i = 0; i < 100; ++i)
        star.push_back(Rotation2::from_angle(static_cast<float>(i) * pi / 50) * Vec2(dice.between(4, 9), 0));
    std::vector<std::uint32_t> numbers(cloud.size());
    for (std::uint32_t i = 0; i < numbers.size(); ++i) numbers[i] = i;
    const std::vector<std::uint8_t> alpha(numbers.begin(), numbers.end());
    const std::vector eggs(20, scaled(Circle{{0, 0}, 1}, Vec2(1, 2)));
    {
        const CountingDefault counting;
        CHECK(allocations_in([&] { (void)ConvexHull::from_points(cloud); }) > 0);
    }

    using Memory = std::pmr::memory_resource*;
    check_own_memory("hull", [&](Memory m) { return ConvexHull::from_points(cloud, m).has_value(); });
    check_own_memory("flat hull", [](Memory m) { return !!ConvexHull::from_points({Vec3(0), Vec3(1), {1, 0, 0}}, m); });
    check_own_memory("polygon", [&](Memory m) { return ConvexPolygon::from_points(star, m).has_value(); });
    check_own_memory("own shape", [](Memory m) { return validate(AnyShape3(OwnBox<3>{Vec3(1)}, m)).has_value(); });
    check_own_memory("mass", [](Memory m) { return mass_properties(OwnBox<3>{Vec3(1)}, m).has_value(); });
    check_own_memory("chain", [&](Memory m) { return Chain::from_points(star, {}, m).has_value(); });
    check_own_memory("compound", [&](Memory m) { return Compound2::from_shapes(eggs, m).has_value(); });
    check_own_memory("mask", [&](Memory m) { return PixelMask::from_alpha(alpha, 100, 3, {}, m).has_value(); });
    check_own_memory("outline",
                     [&](Memory m) { return !!Compound2::from_outline(star, {{{0, 0}, {1, 0}, {0, 1}}}, m); });
    check_own_memory("refusal",
                     [&](Memory m) { return !Compound2::from_outline(star, {{{0, 0}, {20, 0}, {0, 1}}}, m); });
    check_own_memory("mesh", [&](Memory m) {
        const MeshOptions<float> options{.weld_distance = 0.1F, .materials = std::span(numbers).first(100)};
        return TriangleMesh::from_triangles(cloud, numbers, options, m).has_value();
    });
    check_own_memory("height field", [&](Memory m) {
        const HeightField field = *HeightField::from_samples(numbers, 20, 15, {1, 1}, m);
        HeightField copy = field;
        return copy.set_heights({1, 1, 2, 1}, {5, 6}) && copy.set_hole(3, 3);
    });
    check_own_memory("tile map", [&](Memory m) {
        const TileMap map = *TileMap::from_tiles(numbers, 20, 15, {1, 1}, m);
        TileMap copy = map;
        return copy.set_tile(1, 1, 0) && copy.set_kind(200, TileKind::solid(Circle{{0, 0}, 1}));
    });
}

#define EVERY_STRATEGY_2D BruteForce<2>, UniformGrid<2>, Quadtree, Bvh<2>, SweepAndPrune<2>, DefaultBroadPhase<2>

TEMPLATE_TEST_CASE("A broad phase and its copies take all their memory from its resource, and give it back", "",
                   EVERY_STRATEGY_2D) {
    Dice dice(21);
    check_own_memory("broad phase", [&](std::pmr::memory_resource* memory) {
        TestType phase(memory);
        std::size_t pairs = 0;
        const auto count = [&](std::uint32_t, std::uint32_t) { ++pairs; };
        for (std::uint32_t id = 0; id < 1000; ++id)
            phase.insert(id, bounds(Circle{dice.point<2>(50), id % 100 == 0 ? 40.0F : 1.0F}));
        for (std::uint32_t frame = 0; frame < 12; ++frame) {
            phase.move(frame, bounds(Circle{dice.point<2>(50), 1}));
            phase.for_each_pair(count);
            phase.for_each_pair(count, in_reverse);
        }
        TestType copy = phase;
        copy.remove(0);
        copy.for_each_pair(count, in_reverse);
        phase = copy;
        phase = std::move(copy);
        return pairs > 1000;
    });
}

TEST_CASE("A world and its copies take all their memory from its resource, and give it back") {
    check_own_memory("world", [](std::pmr::memory_resource* memory) {
        Playground game(memory);
        for (int frame = 0; frame < 4; ++frame) game.frame(frame, frame % 2 == 1);
        Playground copy = game;
        copy.frame(4, true);
        game = copy;
        return game.world.contacts().size() > 100;
    });
}

TEST_CASE("A warmed-up world allocates nothing for a frame, a scene query or a character's move") {
    for (const bool on_executor : {false, true}) {
        const CountingDefault counting;
        Playground game(nullptr);
        constexpr int warm = 3 * Playground::period;
        CHECK(allocations_in([&] {
                  for (int frame = 0; frame < warm; ++frame) game.frame(frame, on_executor);
              }) > 0);
        for (int frame = warm; frame < 2 * warm; ++frame) {
            int found = 0;
            const std::size_t taken = allocations_in([&] { found = game.frame(frame, on_executor); });
            CHECK(taken == 0);
            CHECK(found == 9);
        }
    }
}

TEST_CASE("A warmed-up frame over a range does not allocate") {
    Dice dice(19);
    std::vector<Circle> circles(500);
    for (Circle& c : circles) c = {dice.point<2>(20), 1};
    const CountingDefault counting;
    UniformGrid<2> grid;
    int contacts = 0;
    const auto frame = [&] {
        for (Circle& c : circles) c.center = -c.center;
        collide(circles, grid, [&](std::uint32_t, std::uint32_t, const Manifold2&) { ++contacts; });
    };
    for (int i = 0; i < 4; ++i) frame();
    CHECK(allocations_in(frame) == 0);
    CHECK(contacts > 0);
}

TEMPLATE_TEST_CASE("A million frames of churn hold a broad phase's memory flat", "", EVERY_STRATEGY_2D) {
    // The default keeps resting boxes apart only in a crowd.
    constexpr bool needs_crowd = std::same_as<TestType, DefaultBroadPhase<2>>;
    constexpr std::uint32_t ids = needs_crowd ? 96 : 12;
    CountingMemory memory;
    TestType phase(&memory);
    std::size_t pairs = 0;
    check_flat(memory, [&](int frame, Dice& dice) {
        const auto id = static_cast<std::uint32_t>(dice.between(0, ids));
        const Aabb2 box = bounds(wanderer(frame, dice));
        if (frame % 5 == 0) phase.remove(id);
        else if (!phase.move(id, box)) phase.insert(id, box);
        phase.for_each_pair([&](std::uint32_t, std::uint32_t) { ++pairs; });
    });
    CHECK(pairs > 100'000);
}

TEST_CASE("A million frames of churn hold a world's memory flat") {
    CountingMemory memory;
    World2 world(&memory);
    ColliderId ids[8];
    std::size_t begins = 0;
    check_flat(memory, [&](int frame, Dice& dice) {
        const auto i = static_cast<std::size_t>(dice.between(0, 8));
        const Circle place = wanderer(frame, dice);
        const Circle ball{{0, 0}, 3 * place.radius};
        const Pose2 pose{place.center, {}};
        if (!world.contains(ids[i]))
            ids[i] = *world.add(ball, {.pose = pose, .is_static = i < 2, .is_trigger = i == 2, .is_fast = i == 3});
        else if (frame % 7 == 0) (void)world.remove(ids[i]);
        else if (frame % 7 == 1) (void)world.set_enabled(ids[i], frame % 3 != 0);
        else if (frame % 70 == 2) (void)world.set_shape(ids[i], scaled(ball, 1.5F));
        else (void)world.set_pose(ids[i], pose);
        collide(world);
        begins += world.statistics().begins;
    });
    CHECK(begins > 100'000);
}
