#include "support/cases.hpp"
#include "support/expect.hpp"

#include <graze/query/pair_cache.hpp>
#include <graze/shapes/any_shape.hpp>
#include <graze/shapes/at.hpp>
#include <graze/shapes/cone.hpp>
#include <graze/shapes/custom.hpp>
#include <graze/shapes/rounded.hpp>
#include <graze/shapes/scaled.hpp>

using namespace graze;
using namespace expect;

namespace {

void check_agrees(const std::optional<Manifold3>& cached, const std::optional<Manifold3>& fresh) {
    REQUIRE(cached.has_value() == fresh.has_value());
    if (!fresh) return;
    CHECK(about(cached->depth, fresh->depth, 1e-4));
    CHECK(about(cached->normal, fresh->normal, 0.03));
    CHECK_FALSE(cached->points.empty());
}

std::vector<AnyShape3> assortment(Dice& dice) {
    std::vector<Vec3> cloud(60, Vec3(0));
    for (Vec3& p : cloud) p = dice.direction<3>();
    return {Sphere{Vec3(0), 1},
            Aabb3{Vec3(-1), Vec3(0.5F)},
            Capsule3{Vec3(-0.5F), Vec3(0.5F), 0.4F},
            Triangle3{{-1, 0, -1}, {1, 0, -1}, {0, 0, 2}},
            box_hull<3>({1, 0.5F, 0.7F}),
            *ConvexHull::from_points(cloud),
            Cone{{0, -1, 0}, {0, 1, 0}, 1},
            rounded(box_hull<3>(Vec3(0.5F)), 0.3F),
            OwnBox<3>{{1, 0.5F, 0.7F}}};
}

} // namespace

TEST_CASE("A cached pair that drifts and rests agrees with an uncached one") {
    Dice dice(13);
    const auto shapes = assortment(dice);
    PairCache3 cache;
    int hits = 0;
    for (std::size_t pair = 0; pair < shapes.size() * shapes.size(); ++pair) {
        const AnyShape3& a = shapes[pair / shapes.size()];
        Pose3 pose = dice.pose<3>(1.2F);
        for (int frame = 0; frame < 30; ++frame) {
            CAPTURE(pair, frame);
            if (frame % 3 != 0) pose = pose * Pose3{dice.point<3>(0.1F), dice.rotation<3>(0.1F)};
            const auto b = at(shapes[pair % shapes.size()], pose);
            const auto fresh = collide(a, b);
            check_agrees(collide(a, b, cache), fresh);
            hits += static_cast<int>(fresh.has_value());
        }
    }
    CHECK(hits > 1000);
}

TEST_CASE("A cache that was last used for other shapes gives the right answer") {
    Dice dice(14);
    const auto shapes = assortment(dice);
    const auto any = [&] { return at(shapes[static_cast<std::size_t>(dice.between(0, 8.99F))], dice.pose<3>(1)); };
    PairCache3 cache;
    for (int i = 0; i < 3000; ++i) {
        CAPTURE(i);
        const auto a = any();
        const auto b = any();
        const CollideOptions<> options{.margin = dice.between(-0.2F, 0.4F)};
        check_agrees(collide(a, b, cache, options), collide(a, b, options));
    }
}

TEST_CASE("A cached hull that slides on a hull keeps the uncached points and ids") {
    const ConvexHull floor = box_hull<3>(Vec3(2));
    const ConvexHull box = box_hull<3>(Vec3(0.5F));
    PairCache3 cache;
    for (int step = 0; step < 60; ++step) {
        CAPTURE(step);
        const auto slid = at(box, {{0.04F * static_cast<float>(step), 2.49F, 0}});
        const auto cached = collide(floor, slid, cache);
        const auto fresh = collide(floor, slid);
        check_agrees(cached, fresh);
        REQUIRE(cached.has_value());
        REQUIRE(cached->points.size() == 4);
        for (const auto& p : cached->points) {
            CHECK(std::any_of(fresh->points.begin(), fresh->points.end(),
                              [&](const auto& q) { return q.id == p.id && about(q.position, p.position); }));
        }
    }
}

TEST_CASE("A cache notices a new margin, a changed shape of the caller's, and a new hull at an old address") {
    const Sphere ball{{2, 0, 0}, 0.5F};
    PairCache3 cache;
    const ConvexHull cube = box_hull<3>(Vec3(1));
    CHECK_FALSE(collide(cube, ball, cache).has_value());
    CHECK(collide(cube, ball, cache, {.margin = 0.6F}).has_value());
    CHECK_FALSE(collide(cube, ball, cache).has_value());

    OwnBox<3> own{Vec3(1)};
    CHECK_FALSE(collide(own, ball, cache).has_value());
    own.half.x = 2;
    CHECK(collide(own, ball, cache).has_value());

    std::vector<std::byte> buffer(1 << 16);
    for (const float half : {1.0F, 2.0F, 1.0F}) {
        std::pmr::monotonic_buffer_resource memory(buffer.data(), buffer.size());
        const ConvexHull hull = *ConvexHull::from_points(corners_of<3>(Vec3(half)), &memory);
        CHECK(collide(hull, ball, cache).has_value() == (half == 2));
    }
}

TEST_CASE("A cache notices when another side becomes the shallowest") {
    // The top stays a local least of the depth all the way, though the side soon has less.
    const ConvexHull block = box_hull<3>(Vec3(1));
    PairCache3 cache;
    for (int step = 0; step < 400; ++step) {
        const float inside = 0.3F - 0.0007F * static_cast<float>(step);
        const auto contact = collide(block, at(block, {{2 - inside, 1.9F, 0.2F}}), cache);
        REQUIRE(contact.has_value());
        REQUIRE(about(contact->depth, std::min(inside, 0.1F), 2e-5));
    }
}

TEMPLATE_TEST_CASE("Cached shapes that tremble keep the least depth, also where EPA is skipped", "[property]", float,
                   double) {
    using T = TestType;
    using reference::Group;
    using reference::Kind;
    constexpr Kind kinds[] = {Kind::hull, Kind::mirrored_hull, Kind::rounded_box, Kind::triangle, Kind::segment};
    PairCache<3, T> cache;
    const auto& simplex = detail::CacheAccess::state(cache).simplex;
    int resumed = 0;
    for (int seed = 0; seed < reference::rounds() * 5 * reference::group_count * 4; ++seed) {
        reference::Dice<3> dice(static_cast<std::uint64_t>(seed) << 20);
        const auto group = static_cast<Group>(seed / 5 % reference::group_count);
        const reference::Pair pair = reference::make_pair(dice, group, Kind::hull, kinds[seed % 5]);
        const double size = std::min(glm::length(pair.a.half), glm::length(pair.b.half));
        const double reach = glm::length(pair.a.position) + glm::length(pair.a.half) + glm::length(pair.b.half);
        const double tolerance = (sizeof(T) == 4 ? 5e-5 : 5e-10) * size + 8 * reach * std::numeric_limits<T>::epsilon();
        const double tremor = dice.power(-7, -1);
        const auto a = pair.a.body<3, T>();
        for (int frame = 0; frame < 8; ++frame) {
            CAPTURE(seed, frame);
            reference::Recipe moved = pair.b;
            moved.position += dice.in_box(-tremor, tremor) * size;
            moved.rotation *= dice.turn(tremor);
            const auto b = moved.body<3, T>();
            const bool was_deep = simplex.is_deep;
            const CollideOptions<T> options{static_cast<T>(size / 4)};
            const auto cached = collide(a.shape, b.shape, cache, options);
            const auto fresh = collide(a.shape, b.shape, options);
            resumed += static_cast<int>(was_deep && simplex.failures == 0);
            const Manifold<3, T> apart{.depth = -options.margin};
            REQUIRE(about(cached.value_or(apart).depth, fresh.value_or(apart).depth, tolerance));
            if (!cached) continue;
            for (const auto& p : cached->points) {
                const reference::Point half = reference::point(cached->normal * p.depth / T(2));
                const reference::Real within = 4 * tolerance + 1e-3L * length(half);
                REQUIRE_FALSE(is_outside(a.model, reference::point(p.position) + half, within));
                REQUIRE_FALSE(is_outside(b.model, reference::point(p.position) - half, within));
            }
        }
    }
    CHECK(resumed > 100);
}
