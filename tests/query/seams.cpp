#include "catch.hpp"
#include "support/cases.hpp"

#include <string>

using namespace graze;

namespace {

using Dice = reference::Dice<3>;

/// Adds quads to a list of triangles, with no vertex shared by index.
struct Soup {
    std::vector<Vec3> vertices;

    void quad(Vec3 corner, Vec3 u, Vec3 v) {
        vertices.insert(vertices.end(), {corner, corner + u, corner + u + v, corner, corner + u + v, corner + v});
    }

    /// Level at y = 0 from x = -4 to 4, in strips whose cuts do not line up.
    void floor() {
        for (int strip = -4; strip < 4; ++strip) {
            const int pieces = 3 + (strip + 4) % 4;
            for (int i = 0; i < pieces; ++i) {
                const float length = 8.0f / static_cast<float>(pieces);
                quad({strip, 0, -4 + length * static_cast<float>(i)}, {0, 0, length}, {1, 0, 0});
            }
        }
    }

    [[nodiscard]] TriangleMesh mesh() const {
        std::vector<std::uint32_t> indices(vertices.size());
        for (std::uint32_t i = 0; i < indices.size(); ++i) indices[i] = i;
        return *TriangleMesh::from_triangles(vertices, indices);
    }
};

/// Bodies whose lowest points are at y = 0.
std::vector<AnyShape3> bodies() {
    const Rotation3 yaw = Rotation3::from_axis_angle({0, 1, 0}, 0.4f);
    return {Obb3{{0, 0.3f, 0}, {0.45f, 0.3f, 0.35f}},
            Obb3{{0, 0.3f, 0}, {0.45f, 0.3f, 0.35f}, yaw},
            Sphere{{0, 0.5f, 0}, 0.5f},
            Capsule3{{0, 0.3f, 0}, {0, 1.3f, 0}, 0.3f},
            Capsule3{{-0.5f, 0.3f, 0.1f}, {0.5f, 0.3f, -0.1f}, 0.3f},
            Cylinder{{0, 0, 0}, {0, 0.6f, 0}, 0.4f},
            Cone{{0, 1, 0}, {0, 0, 0}, 0.4f},
            *ConvexHull::from_points({{0, 0, 0}, {0.5f, 0, 0}, {0, 0, 0.5f}, {0.1f, 0.6f, 0.1f}})};
}

AnyShape3 slabs() {
    std::vector<AnyShape3> children;
    for (int x = -4; x < 4; ++x)
        for (int z = -4; z < 4; z += 2) children.emplace_back(Aabb3{{x, -1, z}, {x + 1, 0, z + 2}});
    return *Compound3::from_shapes(children);
}

AnyShape3 field() {
    return at(*HeightField::from_samples(std::vector<float>(17 * 17), 17, 17, {0.5f, 0.5f}), {{-4, 0, -4}});
}

/// Counts what goes wrong as each body slides, sunk by 0.01, over a floor in `pose`.
std::string faults_on(const AnyShape3& floor, const Pose3& pose) {
    const auto ground = at(floor, pose);
    const Vec3 up = pose.rotation * Vec3(0, 1, 0);
    const auto is_upright = [&](const Vec3& normal) { return glm::distance(normal, up) < 2e-3f; };
    std::string faults;
    Dice dice(1);
    int which = 0;
    for (const AnyShape3& body : bodies()) {
        int lost = 0, tilted = 0, caught = 0;
        for (int i = 0; i < 300 * reference::rounds(); ++i) {
            // Half of the places are on a grid, so that sides and tips fall right on the seams.
            glm::dvec3 place = dice.in_box(-2, 2);
            if (i % 2 == 0)
                place = glm::round(place * 20.0) / 20.0 + (i % 4 == 0 ? dice.in_box(-0.012, 0.012) : glm::dvec3(0));
            const auto sunk = at(body, pose * Pose3{{place.x, -0.01, place.z}});
            float deepest = -1;
            for_each_contact(ground, sunk, [&](const Manifold3& m) {
                tilted += !is_upright(m.normal) || m.depth > 0.0105f;
                deepest = std::max(m.depth, deepest);
            });
            lost += deepest < 0.0095f;

            const glm::dvec3 heading = dice.in_box(-1, 1);
            const Vec3 along = pose.rotation * Vec3(heading.x, 0, heading.z);
            const auto start = sweep(sunk, along, ground);
            lost += !start || !start->started_inside;
            tilted += start && !is_upright(start->normal);
            const auto slide = sweep(sunk, along + up * 1e-4f, ground, {.ignore_leaving = true});
            caught += slide.has_value();
            const auto press = sweep(sunk, along - up * 0.1f, ground, {.ignore_leaving = true});
            lost += !press || press->t != 0;
            tilted += press && !is_upright(press->normal);
            const auto fall =
                sweep(at(sunk, {up * 0.5f - along * 0.5f}), along - up, ground, {.skin = i % 3 == 0 ? 0.02f : 0});
            lost += !fall;
            tilted += fall && !is_upright(fall->normal);
        }
        if (lost + tilted + caught != 0)
            faults += "body " + std::to_string(which) + ": lost " + std::to_string(lost) + ", tilted " +
                      std::to_string(tilted) + ", caught " + std::to_string(caught) + "\n";
        ++which;
    }
    return faults;
}

} // namespace

TEST_CASE("A sunk body feels no seam in a level floor, however it is cut or turned", "[seams]") {
    Soup soup;
    soup.floor();
    const Pose3 tilted{{30, -20, 10}, Rotation3::from_axis_angle({1, 2, 3}, 0.9f)};
    for (const Pose3& pose : {Pose3{}, tilted}) {
        CHECK(faults_on(soup.mesh(), pose) == "");
        CHECK(faults_on(slabs(), pose) == "");
    }
}

TEST_CASE("A sunk body that slides into a ramp is stopped by the ramp's own normal", "[seams]") {
    for (const float slope : {0.05f, 0.4f, 3.0f}) {
        Soup soup;
        soup.floor();
        soup.quad({4, 0, -4}, {0, 0, 8}, {3, 3 * slope, 0});
        const TriangleMesh mesh = soup.mesh();
        const Vec3 normal = glm::normalize(Vec3(-slope, 1, 0));
        for (const AnyShape3& body : bodies()) {
            const auto hit = sweep(at(body, {{2, -0.01f, 0.3f}}), {4, 0, 0}, mesh, {.ignore_leaving = true});
            REQUIRE(hit);
            CHECK(hit->t < 0.51f);
            CHECK(glm::distance(hit->normal, normal) < 2e-3f);
        }
    }
}

TEST_CASE("A tip that pokes a wall right on a seam keeps its contact beside the floor's", "[seams]") {
    Soup soup;
    soup.floor();
    for (const float z : {-1.0f, 0.0f})
        for (const float y : {0.0f, 1.0f}) soup.quad({1, y, z}, {0, 0, 1}, {0, 1, 0});
    const auto wedge = *ConvexHull::from_points({{1.05f, 1, 0}, {-1, -0.001f, -1}, {-1, -0.001f, 1}, {-1, 2, 0}});
    int walls = 0;
    for_each_contact(soup.mesh(), wedge, [&](const Manifold3& m) {
        if (m.normal.y > 0.999f) return;
        ++walls;
        CHECK(m.normal.x < -0.999f);
        CHECK(std::abs(m.depth - 0.05f) < 1e-4f);
    });
    CHECK(walls > 0);
}

TEST_CASE("The edge of a table gives its true normal, and its hidden side gives none", "[seams]") {
    Soup soup;
    soup.floor();
    for (int z = -4; z < 4; ++z) soup.quad({4, 0, z}, {0, 0, 1}, {0, -1, 0});
    for (const AnyShape3& table : {AnyShape3(soup.mesh()), slabs()}) {
        const auto corner = collide(table, Sphere{{4.3f, 0.3f, 0.02f}, 0.5f});
        REQUIRE(corner);
        CHECK(glm::distance(corner->normal, glm::normalize(Vec3(1, 1, 0))) < 1e-4f);
        for (int step = 0; step < 200; ++step) {
            const Obb3 overhanging{{4.1f, 0.29f, 0.01f * static_cast<float>(step)}, {0.45f, 0.3f, 0.345f}};
            int count = 0;
            for_each_contact(table, overhanging, [&](const Manifold3& m) {
                ++count;
                CHECK(m.normal.y > 0.9999f);
            });
            CHECK(count > 0);
        }
    }
}

TEST_CASE("A shape that is buried in solid parts still has a contact", "[seams]") {
    std::vector<Aabb3> cubes;
    for (int i = 0; i < 27; ++i) cubes.push_back(Aabb3::from_corner_size({i % 3, i / 3 % 3, i / 9}, {1, 1, 1}));
    const auto block = *Compound3::from_shapes(cubes);
    const auto found = collide(block, Sphere{{1.4f, 1.5f, 1.5f}, 0.2f});
    REQUIRE(found);
    CHECK(found->part_a.child == 13);
    CHECK(found->depth > 0);
}

TEST_CASE("A corner in the crease between two solid parts is pushed out of it, and not through them", "[seams]") {
    const auto spike = *ConvexHull::from_points({{0, 0, 0}, {0.3f, 1, 0}, {-0.2f, 1, 0.3f}, {-0.2f, 1, -0.3f}});
    for (const float slope : {0.02f, 0.3f, 0.785f}) {
        std::vector<Obb3> sides;
        for (const float side : {-1.0f, 1.0f}) {
            const Rotation3 tilt = Rotation3::from_axis_angle({0, 0, 1}, side * slope);
            sides.push_back({tilt * Vec3(side * 1.9f, -0.2f, 0), {2, 0.2f, 2}, tilt});
        }
        const auto groove = *Compound3::from_shapes(sides);
        for (const float depth : {0.0f, 0.001f, 0.03f}) {
            for (int step = -10; step <= 10; ++step) {
                const Vec3 tip(0.002f * static_cast<float>(step), -depth, 0);
                const auto found = collide(groove, at(spike, {tip}), {.margin = 1e-3f});
                CAPTURE(slope, depth, step);
                REQUIRE(found);
                CHECK(found->normal.y > 0.7f);
                CHECK(std::abs(found->depth - (depth * std::cos(slope) + std::abs(tip.x) * std::sin(slope))) < 1e-4f);
            }
        }
    }
}

TEST_CASE("A card falls through no seam, and slides out of one that it stands in", "[seams]") {
    const AnyShape3 cards[] = {Aabb3{{0, 0, -0.5f}, {0, 1, 1.5f}}, Triangle3{{0, 0, -0.5f}, {0, 1, 0}, {0, 0, 1.5f}},
                               *ConvexHull::from_points({{0, 0, -0.5f}, {0, 1, 0}, {0, 1, 1}, {0, 0, 1.5f}})};
    const SweepOptions<> sliding{.ignore_leaving = true};
    for (const AnyShape3& floor : {slabs(), field()}) {
        for (const AnyShape3& card : cards) {
            for (const float x : {-1.0f, 0.0f, 2.0f}) {
                for (const float height : {1.0f, 0.0f, -0.005f}) {
                    CAPTURE(x, height);
                    const auto hit = sweep(at(card, {{x, height, 0}}), {0, -4, 0}, floor, sliding);
                    REQUIRE(hit);
                    CHECK(std::abs(hit->t - std::max(height, 0.0f) / 4) < 1e-5f);
                    CHECK(hit->normal.y > 0.9999f);
                    CHECK(!sweep(at(card, {{x, height, 0}}), {1, 0, 0.5f}, floor, sliding));
                }
            }
        }
    }
}

TEST_CASE("A body that is all but flush with a floor slides over its seams", "[seams]") {
    Dice dice(2);
    int caught = 0;
    for (const AnyShape3& floor : {slabs(), field()}) {
        for (const AnyShape3& body : {AnyShape3(Aabb3{{-0.5f, 0, -0.5f}, {0.5f, 0.5f, 0.5f}}),
                                      AnyShape3(Cylinder{{0, 0, 0}, {0, 0.5f, 0}, 1})}) {
            for (int i = 0; i < 400; ++i) {
                const glm::dvec3 place = glm::round(dice.in_box(-1, 1) * 2.0) / 2.0;
                const glm::dvec3 heading = dice.in_box(-1, 1);
                const auto tilt =
                    Rotation3::from_axis_angle(Vec3(dice.direction()), static_cast<float>(dice.power(-5, -3)));
                const float skin = i % 2 == 0 ? 0.01f : 0;
                caught += sweep(at(body, {{place.x, skin - 0.005f, place.z}, tilt}), {heading.x, 0, heading.z}, floor,
                                {.skin = skin, .ignore_leaving = true})
                              .has_value();
            }
        }
    }
    CHECK(caught == 0);
}

TEST_CASE("A tip that is pressed into a vertex of the floor gets the floor's normal", "[seams]") {
    const AnyShape3 floor = field();
    Dice dice(3);
    int tilted = 0;
    for (int i = 0; i < 600; ++i) {
        const Vec3 tip(i % 3, -dice.between(0, 1e-3), i % 2);
        const Cone cone{tip + Vec3(dice.in_box(-0.3, 0.3)) + Vec3(0, 2, 0), tip, 0.25f};
        const auto hit = sweep(cone, {dice.between(-2, 2), -1, dice.between(-2, 2)}, floor, {.ignore_leaving = true});
        tilted += !hit || hit->t > 1e-5f || hit->normal.y < 0.999f;
    }
    CHECK(tilted == 0);
}

TEST_CASE("A flat box that lands on a vertex of a chain gets the normal of the side that it came from", "[seams]") {
    const auto chain = *Chain::from_points({{0, 0}, {1, 0}, {2, 0}, {3, 0}, {4, 0}});
    for (const float x : {0.5f, 1.0f, 1.25f, 2.0f}) {
        for (const float side : {1.0f, -1.0f}) {
            const auto hit = sweep(Aabb2{{x, side}, {x + 1.5f, side}}, {0, -2 * side}, chain);
            REQUIRE(hit);
            CHECK(hit->normal == Vec2(0, side));
        }
    }
}

TEST_CASE("A point in a triangle's plane is on its front, however small the margin", "[seams]") {
    const Triangle3 triangle{{0, 0, 0}, {0, 0, 1}, {1, 0, 1}};
    for (const float margin : {0.0f, 1e-8f, 1e-3f}) {
        for (const Vec3& point : {Vec3(0.5f, 0, 0.5f), Vec3(0.25f, 0, 0.5f)}) {
            const auto contact = collide(triangle, Sphere{point, 0}, {.margin = margin});
            REQUIRE(contact);
            CHECK(contact->normal == Vec3(0, 1, 0));
        }
    }
}
