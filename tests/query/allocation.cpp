#include "support/expect.hpp"

#include <graze/broad/uniform_grid.hpp>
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

TEST_CASE("Primitives and hulls go into an AnyShape without allocating") {
    const ConvexHull hull = box_hull<3>(Vec3(1));
    const CountingDefault counting;
    AnyShape3 any;
    CHECK(allocations_in([&] { any = Cone{Vec3(0), Vec3(1), 1}; }) == 0);
    CHECK(allocations_in([&] { any = at(hull, {Vec3(1)}); }) == 0);
    CHECK(allocations_in([&] { any = OwnBox<3>{Vec3(1)}; }) > 0);
    any = {};
}

TEST_CASE("Factories take all their memory from the resource that they are given") {
    Dice dice(18);
    std::vector<Vec3> cloud(200, Vec3(0));
    for (Vec3& p : cloud) p = dice.point<3>(1);
    std::vector<std::byte> buffer(1 << 22);
    std::pmr::monotonic_buffer_resource memory(buffer.data(), buffer.size(), std::pmr::null_memory_resource());
    const CountingDefault counting;
    CHECK(allocations_in([&] { (void)ConvexHull::from_points(cloud); }) > 0);
    CHECK(allocations_in([&] { (void)ConvexHull::from_points(cloud, &memory); }) == 0);
    CHECK(allocations_in([&] { (void)ConvexHull::from_points({Vec3(0), Vec3(1), {1, 0, 0}}, &memory); }) == 0);
    CHECK(allocations_in([&] { (void)AnyShape3(OwnBox<3>{Vec3(1)}, &memory); }) == 0);
    CHECK(allocations_in([&] { (void)mass_properties(OwnBox<3>{Vec3(1)}, &memory); }) == 0);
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
