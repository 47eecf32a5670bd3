#include "support.hpp"

#include <graze/graze.hpp>

#include <map>
#include <random>

using namespace graze;
using namespace world_test;

namespace {

/// A trembling heap on a floor, all aboard a ship that sails and turns.
template <int D>
class Heap {
public:
    World<D> exact;
    World<D> reusing;

    Heap() {
        using V = Vec<D>;
        const AnyShape<D> shapes[] = {Ball<D>{V(0), 0.55f}, Aabb<D>{V(-0.45f), V(0.45f)},
                                      Capsule<D>{V(-0.2f), V(0.2f), 0.4f},
                                      *Hull<D>::from_points({V(-0.5f), V(0.5f), point(0.7f), point(0.7f), point(0.7f)}),
                                      *Compound<D>::from_shapes({Ball<D>{V(0.2f), 0.4f}, Ball<D>{V(-0.2f), 0.4f}})};
        for (int n = 0; n < 60; ++n) {
            const Vec3 site(n % 10, n / 10, 0);
            add(shapes[n % 5], {V(site) + point(0.1f), turn(3)});
        }
        add(Aabb<D>{V(Vec3(-20, -2, -20)), V(Vec3(20, -0.4f, 20))}, {});
    }

    void move(float tremble, float sailing) {
        ship_ = {ship_.position + point(sailing), (turn(sailing) * ship_.rotation).normalized()};
        for (auto& [id, pose] : bodies_) {
            pose = {pose.position + point(tremble), (turn(tremble / 20) * pose.rotation).normalized()};
            for (World<D>* world : {&exact, &reusing}) REQUIRE(world->set_pose(id, ship_ * pose));
        }
        collide(exact);
        collide(reusing);
    }

private:
    float number(float reach) { return reach * (static_cast<float>(random_() % 20001) / 10000 - 1); }
    Vec<D> point(float reach) { return Vec<D>(Vec3{number(reach), number(reach), number(reach)}); }
    Rotation<D> turn(float angle) {
        if constexpr (D == 2) return Rotation2::from_angle(number(angle));
        else return Rotation3::from_axis_angle(Vec3(1, 2, 2) / 3.0f, number(angle));
    }

    void add(const AnyShape<D>& shape, const Pose<D>& pose) {
        REQUIRE(exact.add(shape, {.pose = pose, .margin = 0.01f}));
        bodies_.emplace(*reusing.add(shape, {.pose = pose, .margin = 0.01f}), pose);
    }

    std::mt19937 random_{D};
    std::map<ColliderId, Pose<D>> bodies_;
    Pose<D> ship_;
};

template <int D>
std::map<std::pair<ColliderId, ColliderId>, float> depths_in(const World<D>& world) {
    std::map<std::pair<ColliderId, ColliderId>, float> depths;
    for (const Contact<D>& c : world.contacts()) {
        float& depth = depths.try_emplace({c.a, c.b}, -1.0f).first->second;
        depth = std::max(depth, c.manifold.depth);
    }
    return depths;
}

template <int D>
void check_heap(float sailing) {
    constexpr float distance = 0.002f;
    Heap<D> heap;
    REQUIRE(heap.reusing.set_contact_reuse(distance));
    std::size_t tested = 0;
    std::size_t tested_exactly = 0;
    for (int frame = 0; frame < 150; ++frame) {
        heap.move(2e-4f, sailing);
        tested += heap.reusing.statistics().tested_pairs;
        tested_exactly += heap.exact.statistics().tested_pairs;
        auto truth = depths_in(heap.exact);
        for (const auto& [pair, depth] : depths_in(heap.reusing)) {
            const auto exact = truth.extract(pair);
            REQUIRE(is_about(depth, exact ? exact.mapped() : -0.02f, 2 * distance));
        }
        for (const auto& [pair, depth] : truth) REQUIRE(depth < -0.02f + distance);
        for (const Contact<D>& c : heap.reusing.contacts()) {
            REQUIRE(is_about(glm::length(c.manifold.normal), 1));
            const AnyShape<D> a = at(*heap.reusing.shape(c.a), *heap.reusing.pose(c.a));
            for (const ContactPoint<D>& p : c.manifold.points)
                REQUIRE(separation(a, p.position).distance < std::abs(p.depth) / 2 + 2 * distance);
        }
    }
    CHECK(tested < tested_exactly / 5);

    REQUIRE(heap.reusing.set_contact_reuse(0));
    collide(heap.reusing);
    CHECK(std::ranges::equal(heap.reusing.contacts(), heap.exact.contacts()));
}

} // namespace

TEST_CASE("Reused contacts stay within their stated error of the exact ones, at rest and under way", "[world]") {
    for (const float sailing : {0.0f, 0.1f}) {
        check_heap<2>(sailing);
        check_heap<3>(sailing);
    }
}

TEST_CASE("A reused contact has its depth brought up to date, and any other change tests it anew", "[world]") {
    World3 world;
    CHECK(world.set_contact_reuse(-1).error().code == ErrorCode::negative_size);
    CHECK(world.set_contact_reuse(std::nanf("")).error().code == ErrorCode::not_finite);
    REQUIRE(world.set_contact_reuse(0.01f));
    REQUIRE(world.add(Aabb3{{-9, -1, -9}, {9, 0, 9}}, {.is_static = true}));
    const ColliderId crate = *world.add(Aabb3{Vec3(-0.5f), Vec3(0.5f)}, {.pose = {{0, 0.48f, 0}, {}}});
    collide(world);
    REQUIRE(world.set_pose(crate, {{0, 0.477f, 0}, Rotation3::from_axis_angle({0, 0, 1}, 0.004f)}));
    CHECK(step(world) == "S");
    CHECK(world.statistics().tested_pairs == 0);
    for (const ContactPoint3& p : world.contacts()[0].manifold.points)
        CHECK(is_about(p.depth, 0.023 - 0.004 * p.position.x, 1e-5));
    CHECK(is_about(world.contacts()[0].manifold.depth, 0.025, 1e-5));

    REQUIRE(world.set_shape(crate, Aabb3{Vec3(-0.6f), Vec3(0.6f)}));
    collide(world);
    CHECK(world.contacts()[0].manifold.depth > 0.12f);
    REQUIRE(world.set_pose(crate, {{0, 0.5f, 0}, {}}));
    collide(world);
    CHECK(world.statistics().tested_pairs == 1);
}
