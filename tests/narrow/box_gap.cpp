#include "catch.hpp"

#include <graze/query/collide.hpp>
#include <graze/query/separation.hpp>
#include <graze/shapes/at.hpp>

using namespace graze;

namespace {

/// `m` is of two boxes whose edges along z, from -0.5 to 1, are at (1, 1) and (1.3, 1.4) in the frame `pose`.
void check_along_edges(const std::optional<Manifold3>& m, const Pose3& pose) {
    REQUIRE(m);
    CHECK(std::abs(m->depth + 0.5f) < 1e-5f);
    CHECK(glm::distance(m->normal, pose.rotation * Vec3(0.6f, 0.8f, 0)) < 1e-5f);
    REQUIRE(m->points.size() == 2);
    CHECK(m->points[0].id != m->points[1].id);
    for (const float z : {-0.5f, 1.0f}) {
        const Vec3 end = pose * Vec3(1.15f, 1.2f, z);
        CHECK(std::min(glm::distance(m->points[0].position, end), glm::distance(m->points[1].position, end)) < 1e-5f);
    }
}

} // namespace

TEST_CASE("Boxes whose edges run side by side across a gap touch at both ends of the run", "[narrow]") {
    const Aabb3 a{{-1, -1, -1}, {1, 1, 1}};
    const Aabb3 b{{1.3f, 1.4f, -0.5f}, {2, 3, 4}};
    check_along_edges(collide(a, b, {.margin = 0.6f}), {});
    CHECK_FALSE(collide(a, b, {.margin = 0.45f}));

    const Pose3 pose{{3, -2, 1}, Rotation<3>::from_axis_angle({1, 2, 3}, 0.8f)};
    check_along_edges(collide(at(a, pose), at(b, pose), {.margin = 0.6f}), pose);
    CHECK_FALSE(collide(at(a, pose), at(b, pose), {.margin = 0.45f}));
}

TEST_CASE("Boxes that face each other corner to corner have one contact", "[narrow]") {
    const Aabb3 a{{-1, -1, -1}, {1, 1, 1}};
    const Aabb3 b{{-4, 3, 3}, {-2, 5, 4}};
    for (const auto& m : {collide(a, b, {.margin = 4}), collide(at(a, {}), at(b, {}), {.margin = 4})}) {
        REQUIRE(m);
        CHECK(std::abs(m->depth + 3) < 1e-5f);
        CHECK(glm::distance(m->normal, Vec3(-1, 2, 2) / 3.0f) < 1e-5f);
        REQUIRE(m->points.size() == 1);
        CHECK(glm::distance(m->points[0].position, Vec3(-1.5f, 2, 2)) < 1e-5f);
    }
}

TEMPLATE_TEST_CASE("Slightly turned boxes of no size are nearest at their centres", "[narrow]", float, double) {
    using T = TestType;
    using V = Vec<3, T>;
    const T least_angle = std::sqrt(std::numeric_limits<T>::epsilon()) / 64;
    for (int i = 1; i <= 200; ++i) {
        const auto turn = Rotation<3, T>::from_axis_angle({2, 1, 2}, least_angle * static_cast<T>(i));
        const V far_off(16 + static_cast<T>(i) / 7, 0, 0);
        const auto gap = separation(Obb<3, T>{V(0), V(0), turn}, Obb<3, T>{far_off, V(0), turn});
        const T tolerance = 16 * std::numeric_limits<T>::epsilon() * far_off.x;
        CHECK(glm::length(gap.point_a) <= tolerance);
        CHECK(glm::distance(gap.point_b, far_off) <= tolerance);
    }
}
