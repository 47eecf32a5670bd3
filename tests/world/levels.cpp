// A level that is cut into parts must give what the same level gives in one piece.
#include "support/expect.hpp"
#include "world/support.hpp"

#include <graze/graze.hpp>

#include <map>

using namespace graze;

namespace {

template <int Dimension, class Number>
struct Space {
    static constexpr int D = Dimension;
    using T = Number;
    using V = Vec<D, T>;
    using Any = AnyShape<D, T>;

    static V vec(double x, double y, double z = 0) { return V(glm::dvec3(x, y, z)); }
    static Aabb<D, T> box(V a, V b) { return {glm::min(a, b), glm::max(a, b)}; }

    static Rotation<D, T> turn(expect::Dice& dice, float most = expect::pi) {
        const T angle = dice.between(-most, most);
        if constexpr (D == 2) return Rotation<2, T>::from_angle(angle);
        else return Rotation<3, T>::from_axis_angle(V(dice.point<3>(1)), angle);
    }

    /// About the origin.
    static std::vector<Any> bodies() {
        std::vector<Any> all{box(vec(-0.3, -0.4, -0.25), vec(0.3, 0.4, 0.25)), Ball<D, T>{V(0), T(0.35)},
                             Capsule<D, T>{vec(0, -0.3), vec(0, 0.3), T(0.25)}};
        if constexpr (D == 3) all.emplace_back(BasicCylinder<T>{vec(0, -0.4), vec(0, 0.4), T(0.3)});
        return all;
    }

    /// The ground from x = -4 to 4, with its top at y = 0. If `rise` is not 0, a block that high stands from x = 2 on.
    static std::vector<Any> floors(int rise = 0) {
        std::vector<Any> slabs;
        for (int x = -8; x < 8; ++x)
            for (int z = -4; z < (D == 3 ? 4 : -3); ++z)
                slabs.emplace_back(box(vec(x / 2.0, -1, z), vec(x / 2.0 + 0.5, x < 4 ? 0 : rise, z + 1)));
        std::vector<Any> all{*Compound<D, T>::from_shapes(slabs)};
        if constexpr (D == 3) {
            std::vector<T> heights(33 * 33);
            for (std::size_t i = 0; i < heights.size(); ++i) heights[i] = T(i % 33 > 24 ? rise : 0);
            all.emplace_back(
                at(*BasicHeightField<T>::from_samples(heights, 33, 33, {T(0.25), T(0.25)}), {vec(-4, 0, -4)}));
        } else {
            // Pixels are taken out below the surface, so that it is listed in many rectangles.
            std::vector<std::uint8_t> cells(64 * 32);
            for (int i = 0; i < 64 * 32; ++i)
                cells[static_cast<std::size_t>(i)] =
                    (i / 64 < 8 && (i / 64 > 3 || i % 3 != 0)) || (i % 64 >= 48 && i / 64 < 8 + 8 * rise) ? 255 : 0;
            all.emplace_back(at(scaled(*BasicPixelMask<T>::from_alpha(cells, 64, 32), V(T(0.125))), {vec(-4, -1)}));
            all.emplace_back(at(*BasicTileMap<T>::from_tiles(cells, 64, 32, V(T(0.125))), {vec(-4, -1)}));
            std::vector<V> line;
            for (int x = 16; x >= -16; --x) line.push_back(vec(x / 4.0, x > 8 ? rise : 0));
            all.emplace_back(*BasicChain<T>::from_points(line, {.one_sided = true}));
        }
        return all;
    }

    /// The pose in which the body is `depth` below y = 0.
    static Pose<D, T> sunk(const Any& body, V place, const Rotation<D, T>& rotation, double depth) {
        const HalfSpace<D, T> ground{vec(0, 1), 0};
        place.y = static_cast<T>(-depth) - separation(ground, at(body, {V(0), rotation})).distance;
        return {place, rotation};
    }

    /// The least `t` of a fast body's step, or 2 if it has no contact.
    static T least_time(const Any& level, const Any& body, const Pose<D, T>& from, const Pose<D, T>& to) {
        World<D, T> world;
        REQUIRE(world.add(level, {.is_static = true}));
        const ColliderId id = *world.add(body, {.pose = from, .is_fast = true});
        collide(world);
        REQUIRE(world.set_pose(id, to));
        collide(world);
        T least = 2;
        for (const auto& contact : world.contacts()) least = std::min(contact.t, least);
        return least;
    }
};

using Float2 = Space<2, float>;
using Float3 = Space<3, float>;
using Double2 = Space<2, double>;
using Double3 = Space<3, double>;

} // namespace

#define LEVEL_TEST(name) TEMPLATE_TEST_CASE(name, "[seams]", Float2, Float3, Double2, Double3)

LEVEL_TEST("A tilted body in a flat floor has upright contacts, and the true depth") {
    using S = TestType;
    expect::Dice dice(1);
    int leaning = 0, misjudged = 0;
    for (const auto& floor : S::floors()) {
        for (const auto& body : S::bodies()) {
            for (int i = 0; i < 400; ++i) {
                const typename S::V afar = i % 4 == 0 ? S::vec(1000, 0, -700) : S::vec(0, 0);
                const double depth = dice.between(0.005f, 0.04f);
                auto pose = S::sunk(body, typename S::V(dice.point<S::D>(1)), S::turn(dice), depth);
                // Chance seldom puts the lowest point right beside a vertex of the floor.
                const auto lowest = separation(HalfSpace<S::D, typename S::T>{S::vec(0, 1), 0}, at(body, pose)).point_b;
                if (i % 2 == 1) pose.position += (typename S::V(dice.point<S::D>(0.003f)) - lowest) * S::vec(1, 0, 1);
                pose.position += afar;
                double deepest = 0;
                for_each_contact(at(floor, {afar}), at(body, pose), [&](const auto& m) {
                    leaning += m.depth > 0.002f && m.normal.y < 0.9995f;
                    deepest = std::max<double>(m.depth, deepest);
                });
                misjudged += std::abs(deepest - depth) > 1e-3;
            }
        }
    }
    CHECK(leaning == 0);
    CHECK(misjudged == 0);
}

LEVEL_TEST("A ledge that is cut at the contact has the contact of the whole ledge") {
    using S = TestType;
    using T = typename S::T;
    expect::Dice dice(2);
    const auto whole = S::box(S::vec(-3, -2, -3), S::vec(3, 0, 0));
    int tried = 0, misjudged = 0, unfreed = 0;
    for (int i = 0; i < 2000; ++i) {
        const auto body = S::bodies()[static_cast<std::size_t>(i) % S::bodies().size()];
        Pose<S::D, T> pose{S::vec(0, dice.between(0.8f, 1), dice.between(0, 1)), S::turn(dice)};
        const auto apart = separation(whole, at(body, pose));
        pose.position -= apart.normal * (apart.distance + T(0.02));
        const auto truth = collide(whole, at(body, pose));
        if (!truth || std::abs(truth->depth - T(0.02)) > T(1e-3)) continue;
        ++tried;
        const double cut = truth->points[0].position.x + dice.between(-0.03f, 0.03f);
        const auto level = *Compound<S::D, T>::from_shapes(
            {S::box(whole.min, S::vec(cut, 0, 0)), S::box(S::vec(cut, -2, -3), whole.max)});
        T deepest = 0;
        bool frees = false;
        for_each_contact(level, at(body, pose), [&](const auto& m) {
            deepest = std::max(m.depth, deepest);
            frees |=
                separation(whole, at(body, {pose.position + m.normal * m.depth, pose.rotation})).distance > T(-0.005);
        });
        misjudged += std::abs(deepest - truth->depth) > T(0.005);
        unfreed += !frees;
    }
    CHECK(tried > 1500);
    CHECK(misjudged == 0);
    CHECK(unfreed == 0);
}

LEVEL_TEST("A body that rests in the floor slides over its seams, and is stopped by its wall, however it is moved") {
    using S = TestType;
    using T = typename S::T;
    expect::Dice dice(3);
    const SweepOptions<T> sliding{.ignore_leaving = true};
    for (const auto& level : S::floors(2)) {
        for (const auto& body : S::bodies()) {
            for (int i = 0; i < 24; ++i) {
                const double depth = i % 3 * 1e-3;
                const auto from =
                    S::sunk(body, S::vec(dice.between(-3, -2), 0), S::turn(dice, i % 2 == 0 ? 0 : 3), depth);
                const auto way = S::vec(8, 0, dice.between(-1, 1));
                const auto moved = [&](T share) { return Pose<S::D, T>{from.position + way * share, from.rotation}; };
                CHECK(!sweep(at(body, from), way * T(0.4), level, sliding));
                CHECK(!time_of_impact(body, from, moved(T(0.4)), level, {}, {}, sliding));
                CHECK(S::least_time(level, body, from, moved(T(0.4))) >= 1);

                // Raised clear of the floor, it meets the same wall; a field's is a cell wide, and so leans.
                const auto truth = sweep(at(body, {from.position + S::vec(0, 0.004), from.rotation}), way, level);
                const auto hit = sweep(at(body, from), way, level, sliding);
                const auto impact = time_of_impact(body, from, moved(1), level, {}, {}, sliding);
                REQUIRE((truth && hit && impact));
                CHECK(expect::about(hit->t, truth->t, 1e-3));
                CHECK(expect::about(hit->normal, truth->normal, 0.02));
                CHECK(expect::about(impact->t, truth->t, 1e-3));
                CHECK(expect::about(S::least_time(level, body, from, moved(1)), truth->t, 1e-3));
            }
        }
    }
}

LEVEL_TEST("A ball that rolls over seams meets only the wall, a skin short of it") {
    using S = TestType;
    using T = typename S::T;
    expect::Dice dice(4);
    const Ball<S::D, T> ball{S::vec(0, 0), T(0.5)};
    const SweepOptions<T> options{.skin = T(0.01), .ignore_leaving = true};
    for (const auto& level : S::floors(2)) {
        const Pose<S::D, T> from{S::vec(-3, 0.499), S::turn(dice)};
        CHECK(!time_of_impact(ball, from, {S::vec(1, 0.499), S::turn(dice)}, level, {}, {}, options));
        const auto hit = time_of_impact(ball, from, {S::vec(5, 0.499), S::turn(dice)}, level, {}, {}, options);
        REQUIRE(hit);
        const auto stopped = at(ball, {from.position + S::vec(8, 0.05) * hit->t});
        CHECK(expect::about(separation(level, stopped).distance, 0.01, 4e-3));
        CHECK(hit->normal.x < T(-0.99));
        const auto reversed = time_of_impact(level, {}, {}, ball, from, {S::vec(5, 0.499), S::turn(dice)}, options);
        REQUIRE(reversed);
        CHECK(expect::about(reversed->t, hit->t));
        CHECK(expect::about(reversed->normal, -hit->normal, 1e-3));
    }
}

LEVEL_TEST("A box that exactly fits a shaft is stopped by its floor") {
    using S = TestType;
    using T = typename S::T;
    std::vector<Aabb<S::D, T>> blocks{S::box(S::vec(-2, -1, -2), S::vec(2, 0, 2))};
    for (int y = 0; y < 5; ++y)
        for (const double x : {-1.5, 0.5}) blocks.push_back(S::box(S::vec(x, y, -2), S::vec(x + 1, y + 1, 2)));
    const auto shaft = *Compound<S::D, T>::from_shapes(blocks);
    for (const T skin : {T(0), T(0.01)}) {
        const auto hit = sweep(S::box(S::vec(-0.5, 3, -0.5), S::vec(0.5, 4, 0.5)), S::vec(0, -4), shaft, {skin, true});
        REQUIRE(hit);
        CHECK(expect::about(hit->t, (3 - skin) / 4));
        CHECK(expect::about(hit->normal, S::vec(0, 1)));
    }
}

LEVEL_TEST("A fast rod that starts on a plank is reported before it is through") {
    using S = TestType;
    using T = typename S::T;
    expect::Dice dice(5);
    const auto plank = S::box(S::vec(-0.6, -0.05, -0.6), S::vec(0.6, 0.05, 0.6));
    const auto rod = S::box(S::vec(-0.9, -0.08, -0.08), S::vec(0.9, 0.08, 0.08));
    int through = 0;
    for (int i = 0; i < 400; ++i) {
        Pose<S::D, T> from{typename S::V(dice.direction<S::D>() * 2.0f), S::turn(dice)};
        const auto apart = separation(plank, at(rod, from));
        from.position -= apart.normal * (apart.distance + T(0.001));
        const Pose<S::D, T> to{from.position + typename S::V(dice.point<S::D>(1.5f)),
                               S::turn(dice, 2.5f) * from.rotation};
        const detail::RigidMotion<S::D> motion(from, to);
        for (double t = 0; t < 1; t += 0.02) {
            if (separation(plank, at(rod, motion.template pose<T>(t))).distance > T(-0.135)) continue;
            CHECK(S::least_time(plank, rod, from, to) <= t);
            ++through;
            break;
        }
    }
    CHECK(through > 60);
}

LEVEL_TEST("Each plank of a one-way collider is judged alone") {
    using S = TestType;
    using T = typename S::T;
    const auto plank = [](double top) { return S::box(S::vec(-5, top - 0.1, -5), S::vec(5, top, 5)); };
    const auto body = S::box(S::vec(-0.3, 0, -0.3), S::vec(0.3, 1.8, 0.3));
    for (const bool is_fast : {false, true}) {
        World<S::D, T> world;
        REQUIRE(world.add(*Compound<S::D, T>::from_shapes({plank(0), plank(1.5)}),
                          {.is_static = true, .one_way = S::vec(0, 1)}));
        CHECK(expect::about(world.raycast({S::vec(2, 1.45), S::vec(0, -1)}).value().t, 1.45));
        CHECK(expect::about(world.sweep(at(body, {S::vec(0, 0.25)}), S::vec(0, -1)).value().t, 0.25));
        const ColliderId id = *world.add(body, {.pose = {S::vec(0, 0.1)}, .is_fast = is_fast});
        CHECK(world_test::step(world) == "");
        REQUIRE(world.set_pose(id, {S::vec(0, -0.2)}));
        CHECK(world_test::step(world) == "B");
        REQUIRE(world.contacts().size() == 1);
        CHECK(world.contacts()[0].manifold.part_a.child == 0);
        CHECK(expect::about(world.contacts()[0].t, is_fast ? 1 / 3.0 : 1, 1e-3));
    }
}

LEVEL_TEST("Merged contacts are one manifold, whose points are the face's corners and keep their ids") {
    using S = TestType;
    using T = typename S::T;
    expect::Dice dice(6);
    const auto body = S::box(S::vec(-0.6, 0, -0.4), S::vec(0.6, 1, 0.4));
    Rotation<S::D, T> yaw{};
    if constexpr (S::D == 3) yaw = Rotation<3, T>::from_axis_angle({0, 1, 0}, T(0.5));
    for (const auto& floor : S::floors()) {
        std::map<std::uint32_t, typename S::V> corners;
        for (int i = 0; i < 200; ++i) {
            const Pose<S::D, T> pose{S::vec(dice.between(-2, 2), -0.002, dice.between(-2, 2)), yaw};
            int count = 0;
            const auto check = [&](const auto& m) {
                ++count;
                CHECK(m.points.size() == 2 * S::D - 2);
                CHECK(expect::about(m.depth, 0.002));
                for (const auto& point : m.points) {
                    const auto local = pose.inverse() * point.position;
                    CHECK(expect::about(glm::abs(local), S::vec(0.6, 0.001, 0.4), 2e-3));
                    CHECK(expect::about(corners.emplace(point.id, local).first->second, local, 2e-3));
                }
            };
            for_each_contact(floor, at(body, pose), check, {.merge = true});
            CHECK(count == 1);
        }
        CHECK(corners.size() == 2 * S::D - 2);
    }
    int count = 0;
    for_each_contact(at(body, {S::vec(1.41, -0.002)}), S::floors(2)[0], [&](const auto&) { ++count; }, {.merge = true});
    CHECK(count == 2);
}

LEVEL_TEST("A collider that merges its contacts feels no seam between static colliders") {
    using S = TestType;
    for (const bool merges : {false, true}) {
        for (const bool is_fast : {false, true}) {
            World<S::D, typename S::T> world;
            for (int x = -4; x < 4; ++x)
                REQUIRE(world.add(S::box(S::vec(x, -1, -2), S::vec(x + 1, 0, 2)), {.is_static = true}));
            const auto body = S::box(S::vec(-0.5, 0, -0.5), S::vec(0.5, 1, 0.5));
            const ColliderId id =
                *world.add(body, {.pose = {S::vec(-2.496, -0.01)}, .is_fast = is_fast, .merge_contacts = merges});
            CHECK(world.options(id)->merge_contacts == merges);
            int caught = 0;
            for (int step = 0; step < 20; ++step) {
                REQUIRE(world.set_pose(id, {S::vec(-2.496 + step / 4.0, -0.01)}));
                collide(world);
                CHECK(!world.contacts().empty());
                for (const auto& c : world.contacts()) caught += c.t < 1 || c.manifold.normal.y < 0.999f;
            }
            CHECK((caught == 0) == merges);
        }
    }
}

TEST_CASE("A collider that merges its contacts feels a side once the neighbour that hid it is gone", "[seams]") {
    World2 world;
    const ColliderId left = *world.add(Aabb2{{-2, -1}, {0, 0}}, {.is_static = true});
    REQUIRE(world.add(Aabb2{{0, -1}, {2, 0}}, {.is_static = true}));
    REQUIRE(world.add(Aabb2{{-0.99f, -0.05f}, {0.01f, 1}}, {.merge_contacts = true}));
    collide(world);
    for (const Contact2& c : world.contacts()) CHECK(expect::about(c.manifold.normal, {0, 1}));
    REQUIRE(world.remove(left));
    collide(world);
    REQUIRE(world.contacts().size() == 1);
    CHECK(expect::about(world.contacts()[0].manifold.normal, {-1, 0}));
}

TEST_CASE("A corner in the crease of two solids is pushed out of it while the body touches elsewhere", "[seams]") {
    const auto room =
        *Compound2::from_shapes({Aabb2{{-3, -1}, {3, 0}}, Aabb2{{-1, -1}, {0, 3}}, Aabb2{{0.5f, 0.99f}, {3, 2}}});
    Vec2 push(0);
    for_each_contact(room, Triangle2{{-0.02f, -0.02f}, {0.6f, 1}, {1, 0.6f}}, [&](const Manifold2& m) {
        if (m.part_a.child < 2) push += m.normal * m.depth;
    });
    CHECK(push.x > 0.015f);
    CHECK(push.y > 0.015f);
    CHECK(glm::length(push) < 0.06f);
}

TEST_CASE("No ray falls between height fields that are posed side by side far away", "[seams]") {
    World3 world;
    const auto tile = *HeightField::from_samples(std::vector<float>(9 * 9), 9, 9, {1.3f, 1.3f});
    const auto edge = [](int i) { return 7000 + static_cast<float>(i) * 8 * 1.3f; };
    for (int i = 0; i < 12; ++i) REQUIRE(world.add(tile, {.pose = {{2, 0, edge(i)}}, .is_static = true}));
    int missed = 0;
    for (int i = 1; i < 12; ++i)
        for (int k = -50; k < 50; ++k)
            missed += !world.raycast({{5, 9, edge(i)}, {0, -1, static_cast<float>(k) * 1e-6f}});
    CHECK(missed == 0);
}

TEST_CASE("A fast body that rests on a floor is stopped by a low and gentle ramp of it", "[seams]") {
    for (const float run : {0.6f, 1.0f, 1.7f}) {
        for (const float depth : {0.0f, 0.002f}) {
            const auto level = *Compound2::from_outline(
                {{-5, -1}, {-5, 0}, {0.6f, 0}, {0.6f + run, 0.3f}, {0.6f + run, 0}, {9, 0}, {9, -1}});
            const Aabb2 box{{-0.5f, 0}, {0.5f, 1}};
            CHECK(expect::about(Float2::least_time(level, box, {{0, -depth}}, {{4, -depth}}), 0.025, 0.004));
        }
    }
}

TEST_CASE("A fast compound that merges its contacts slides over separate boxes", "[seams]") {
    World2 world;
    for (int x = -2; x < 30; ++x) REQUIRE(world.add(Aabb2{{x, -1}, {x + 1, 0}}, {.is_static = true}));
    const auto cart = *Compound2::from_shapes({Aabb2{{-0.6f, 0}, {-0.2f, 0.4f}}, Circle{{0.5f, 0.2f}, 0.2f}});
    const ColliderId id = *world.add(cart, {.pose = {{0, -0.001f}}, .is_fast = true, .merge_contacts = true});
    for (float x = 0; x < 26; x += 1.3f) {
        REQUIRE(world.set_pose(id, {{x, -0.001f}}));
        collide(world);
        CHECK(!world.contacts().empty());
        for (const Contact2& c : world.contacts()) CHECK((c.t == 1 && c.manifold.normal.y > 0.999f));
    }
}

TEST_CASE("A fast compound rises past the end of a one-way plank", "[seams]") {
    const auto figure = *Compound2::from_shapes({Aabb2{{-0.3f, 0}, {0.3f, 0.7f}}, Circle{{0, 1}, 0.3f}});
    for (const float x : {-0.2f, 0.0f, 0.1f, 0.2f}) {
        World2 world;
        REQUIRE(world.add(Aabb2{{-4, -0.25f}, {0, 0}}, {.is_static = true, .one_way = {0, 1}}));
        const ColliderId id = *world.add(figure, {.pose = {{x, -2}}, .is_fast = true});
        int stops = 0;
        for (float y = -2; y < 1; y += 0.032f) {
            REQUIRE(world.set_pose(id, {{x, y}}));
            collide(world);
            for (const Contact2& c : world.contacts()) stops += c.t < 1;
        }
        CHECK(stops == 0);
    }
}

TEST_CASE("A floor of slivers gives the contacts of a plane", "[seams]") {
    std::vector<Vec3> vertices{Vec3(0)};
    std::vector<int> indices;
    for (int i = 0; i < 2000; ++i) {
        const float angle = static_cast<float>(i) * expect::pi / 1000;
        vertices.emplace_back(8 * std::cos(angle), 0, 8 * std::sin(angle));
        indices.insert(indices.end(), {0, 1 + i, 1 + (i + 1) % 2000});
    }
    const auto fan = *TriangleMesh::from_triangles(vertices, indices);
    expect::Dice dice(7);
    for (int i = 0; i < 120; ++i) {
        const auto body = Float3::bodies()[static_cast<std::size_t>(i % 3)];
        const Pose3 pose = Float3::sunk(body, dice.point<3>(i < 30 ? 0.2f : 5), Float3::turn(dice), 0.01);
        const Pose3 tilt{Vec3(0), dice.rotation<3>()};
        float deepest = 0, least_upright = 1;
        for_each_contact(at(fan, tilt), at(body, tilt * pose), [&](const Manifold3& m) {
            deepest = std::max(m.depth, deepest);
            if (m.depth > 1e-3f)
                least_upright = std::min(glm::dot(m.normal, tilt.rotation * Vec3(0, 1, 0)), least_upright);
        });
        CHECK(expect::about(deepest, 0.01, 2e-4));
        CHECK(least_upright > 0.999f);
    }
}

LEVEL_TEST("A point passes through no seam, and slides along the floor as far as the wall") {
    using S = TestType;
    using T = typename S::T;
    const Ball<S::D, T> point{S::vec(0, 0), 0};
    const SweepOptions<T> sliding{.ignore_leaving = true};
    for (const auto& level : S::floors(2)) {
        for (double x = -2; x <= 1; x += 0.125) {
            CAPTURE(x);
            const Pose<S::D, T> above{S::vec(x, 1, x)}, on{S::vec(x, 0, x)}, below{S::vec(x, -3, x)};
            CHECK(expect::about(S::least_time(level, point, above, below), 0.25, 1e-3));
            CHECK(S::least_time(level, point, on, below) == 0);
            CHECK(sweep(at(point, above), S::vec(0, -4), level, sliding).has_value());
            CHECK(sweep(at(point, on), S::vec(0, -4), level, sliding).has_value());
            CHECK(!sweep(at(point, on), S::vec(0, 4), level, sliding));
            CHECK(!sweep(at(point, on), S::vec(0.9, 0, 0.3), level, sliding));
            CHECK(expect::about(S::least_time(level, point, on, {S::vec(x + 5, 0, x)}), (2 - x) / 5, 1e-3));
        }
    }
}
