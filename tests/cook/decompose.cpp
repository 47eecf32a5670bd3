#include "catch.hpp"
#include "composite/check_error.hpp"
#include "cook/props.hpp"

#include <graze/cook/decompose.hpp>
#include <graze/graze.hpp>

#include <random>

namespace {

using namespace graze;
using props::Soup;

std::span<const Vec3> vertices_of(const Compound3& parts, std::size_t i) {
    return parts.child(i).get<ConvexHull>()->vertices();
}

float volume_of(const Compound3& parts) { return mass_properties(parts)->volume; }

/// The farthest that a corner or the middle of a triangle is outside.
float uncovered(const Soup& soup, const Compound3& parts) {
    float most = 0;
    for (std::size_t i = 0; i < soup.corners.size(); i += 3) {
        const Vec3* t = &soup.corners[i];
        for (const Vec3& p : {t[0], t[1], t[2], (t[0] + t[1] + t[2]) / 3.0f})
            most = std::max(most, separation(p, parts).distance);
    }
    return most;
}

} // namespace

TEST_CASE("a doorway of overlapping boxes becomes three parts, however it is wound or turned") {
    const int variant = GENERATE(0, 1, 2, 3);
    Soup soup = props::doorway();
    if (variant == 1) soup.flip();
    if (variant == 2) std::swap(soup.corners[0], soup.corners[1]);
    const Pose3 pose = variant == 3 ? Pose3{{5, 6, 7}, Rotation3::from_axis_angle({1, 2, 3}, 0.7f)} : Pose3{};
    for (Vec3& p : soup.corners) p = pose * p;

    const Compound3 parts = *decompose(soup.mesh());
    CHECK(parts.child_count() == 3);
    CHECK(uncovered(soup, parts) < 1e-5f);
    CHECK(std::abs(volume_of(parts) - (6 * 3 - 1 * 2) * 0.4f) < 0.01f);
    CHECK(!overlaps(at(Aabb3{{-0.49f, 0, -1}, {0.49f, 1.99f, 1}}, pose), parts));
}

TEST_CASE("the parts of a ring keep to their budgets, fill it and leave its hole") {
    const Soup soup = props::torus(32, 16);
    const Compound3 parts = *decompose(soup.mesh(), {.max_parts = 6, .max_vertices = 20});
    CHECK(parts.child_count() == 6);
    for (std::size_t i = 0; i < parts.child_count(); ++i) CHECK(vertices_of(parts, i).size() <= 20);
    CHECK(uncovered(soup, parts) < 1e-5f);
    CHECK(!overlaps(Sphere{{0, 0, 0}, 0.5f}, parts));
    CHECK(volume_of(parts) < 1.5f * Soup::turn * Soup::turn / 2 * 0.3f * 0.3f);
}

TEST_CASE("the parts hold the whole inside of a heap of closed boxes") {
    std::mt19937 random(GENERATE(1U, 2U, 3U));
    const auto place = [&] { return Vec3{float(random() % 64), float(random() % 64), float(random() % 64)} / 64.0f; };
    Soup soup;
    std::vector<Vec3> inner;
    for (int i = 0; i < 6; ++i) {
        const Vec3 low = place();
        const Vec3 size = place() + 0.25f;
        soup.box(low, low + size);
        for (int k = 0; k < 200; ++k) inner.push_back(low + size * place());
    }
    const Compound3 parts = *decompose(soup.mesh(), {.max_parts = 8});
    float most = 0;
    for (const Vec3& p : inner) most = std::max(most, separation(p, parts).distance);
    CHECK(most < 1e-5f);
}

TEST_CASE("a bowl of no thickness holds a ball") {
    const Soup soup = props::bowl(12, 4);
    const Compound3 parts = *decompose(soup.mesh(), {.max_parts = 10});
    CHECK(uncovered(soup, parts) < 1e-5f);
    const auto landing = sweep(Sphere{{0, 1, 0}, 0.3f}, Vec3(0, -2, 0), parts);
    REQUIRE(landing);
    CHECK(1 - 2 * landing->t < -0.4f);
}

TEST_CASE("a closed box is one solid part, or six walls if it is hollow") {
    const TriangleMesh box = Soup().box({0, 0, 0}, {5, 3, 4}).mesh();
    const Compound3 solid = *decompose(box);
    CHECK(solid.child_count() == 1);
    CHECK(vertices_of(solid, 0).size() == 8);
    const Compound3 walls = *decompose(box, {.hollow = true});
    CHECK(walls.child_count() == 6);
    CHECK(!overlaps(Aabb3{Vec3(0.01f), {4.99f, 2.99f, 3.99f}}, walls));
}

TEST_CASE("a looser tolerance takes fewer parts") {
    const Soup ring = Soup().lathe(48, 1, [](float v) { return Vec2(1 + v, 0); });
    std::size_t before = 0;
    for (const float tolerance : {2.0f, 0.2f, 0.03f}) {
        const Compound3 parts = *decompose(ring.mesh(), {.max_parts = 32, .tolerance = tolerance});
        CHECK(parts.child_count() > before);
        CHECK(parts.child_count() < 32);
        CHECK(uncovered(ring, parts) < 1e-5f);
        CHECK(separation(Vec3(0), parts).distance > 1 - tolerance);
        before = parts.child_count();
    }
}

TEST_CASE("meshes of no area are enclosed") {
    const Vec3 p(1, 2, 3);
    for (const Soup& soup :
         {Soup{{p, p, p}}, Soup{{p, p * 2.0f, p * 3.0f}}, Soup{{p, p, p, -p, -p, -p, p, p, {0, 5, 0}}}})
        CHECK(uncovered(soup, *decompose(soup.mesh())) < 1e-5f);
}

TEST_CASE("a decomposition reports progress, can be cancelled at any report, and repeats its bits") {
    const TriangleMesh mesh = props::bowl(6, 2).mesh();
    const DecomposeOptions<> options{.max_parts = 2};
    std::vector<float> shares;
    const Compound3 parts = *decompose(mesh, options, [&](float share) { shares.push_back(share); });
    CHECK(std::is_sorted(shares.begin(), shares.end()));
    CHECK(shares.front() == 0);
    CHECK(shares.back() == 1);
    for (std::size_t stop = 0; stop < shares.size(); stop += 3) {
        std::size_t calls = 0;
        expect::check_error(decompose(mesh, options, [&](float) { return calls++ != stop; }), ErrorCode::cancelled, 0);
        CHECK(calls == stop + 1);
    }

    // Any use of the default resource would throw.
    std::pmr::memory_resource* const usual = std::pmr::set_default_resource(std::pmr::null_memory_resource());
    const Compound3 again = *decompose(mesh, options, usual);
    std::pmr::set_default_resource(usual);
    REQUIRE(again.child_count() == parts.child_count());
    for (std::size_t i = 0; i < parts.child_count(); ++i)
        CHECK(std::ranges::equal(vertices_of(parts, i), vertices_of(again, i)));
}

TEST_CASE("a decomposition refuses options out of their range") {
    const TriangleMesh mesh = props::doorway().mesh();
    expect::check_error(decompose(mesh, {.max_parts = 0}), ErrorCode::out_of_range, 0);
    expect::check_error(decompose(mesh, {.max_parts = 1025}), ErrorCode::too_large, 0);
    expect::check_error(decompose(mesh, {.max_vertices = 3}), ErrorCode::out_of_range, 0);
    expect::check_error(decompose(mesh, {.tolerance = -1}), ErrorCode::negative_size, 0);
    expect::check_error(decompose(mesh, {.tolerance = std::nanf("")}), ErrorCode::not_finite, 0);
}

TEST_CASE("a small window in a long wall stays open") {
    const float side = GENERATE(0.15f, 0.4f);
    const Vec2 at = GENERATE(Vec2(1.3f, 0.7f), Vec2(6.1f, 1.4f));
    Soup soup;
    soup.box({0, 0, 0}, {at.x, 3, 0.2f});
    soup.box({at.x + side, 0, 0}, {10, 3, 0.2f});
    soup.box({at.x, 0, 0}, {at.x + side, at.y, 0.2f});
    soup.box({at.x, at.y + side, 0}, {at.x + side, 3, 0.2f});
    const Compound3 parts = *decompose(soup.mesh(), {.tolerance = 0.02f});
    CHECK(!raycast(Ray3{Vec3(at + side / 2, -1), {0, 0, 1}}, parts));
    CHECK(uncovered(soup, parts) < 1e-3f);
}
