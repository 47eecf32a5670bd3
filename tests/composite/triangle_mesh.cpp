#include "catch.hpp"
#include "support/cases.hpp"
#include "support/counting_memory.hpp"

#include <graze/composite/triangle_mesh.hpp>
#include <graze/query/collide.hpp>
#include <graze/query/raycast.hpp>
#include <graze/query/separation.hpp>
#include <graze/query/sweep.hpp>
#include <graze/shapes/at.hpp>
#include <graze/shapes/scaled.hpp>

#include <glm/geometric.hpp>
#include <glm/gtc/quaternion.hpp>

#include <algorithm>
#include <array>
#include <forward_list>
#include <numeric>
#include <random>
#include <set>
#include <string>
#include <vector>

using namespace graze;

namespace {

struct Dice {
    std::mt19937 engine{5};

    float between(float low, float high) { return low + (high - low) * static_cast<float>(engine() >> 8) * 0x1p-24F; }
    Vec3 within(float reach) { return {between(-reach, reach), between(-reach, reach), between(-reach, reach)}; }
};

using Soup = std::vector<Triangle3>;

template <class T = float>
BasicTriangleMesh<T> mesh_of(const Soup& soup, const MeshOptions<T>& options = {},
                             std::pmr::memory_resource* memory = nullptr) {
    std::vector<Vec<3, T>> vertices;
    for (const Triangle3& t : soup)
        for (const Vec3& corner : {t.a, t.b, t.c}) vertices.emplace_back(corner);
    std::vector<int> indices(vertices.size());
    std::iota(indices.begin(), indices.end(), 0);
    return *BasicTriangleMesh<T>::from_triangles(vertices, indices, options, memory);
}

/// Some are repeated, and some are lines or points.
Soup scattered(Dice& dice, std::size_t count) {
    Soup soup;
    for (std::size_t i = 0; i < count; ++i) {
        const Vec3 a = dice.within(4);
        const Vec3 b = i % 31 == 30 ? a : a + dice.within(1);
        soup.push_back(i % 17 == 16 ? soup[i / 2] : Triangle3{a, b, i % 13 == 12 || a == b ? b : a + dice.within(1)});
    }
    return soup;
}

/// Two triangles a cell, facing up, from `corner(x, z)`.
template <class Corner>
Soup sheet(int cells, Corner corner) {
    std::vector<std::vector<Vec3>> at(static_cast<std::size_t>(cells) + 1);
    for (int x = 0; x <= cells; ++x)
        for (int z = 0; z <= cells; ++z)
            at[static_cast<std::size_t>(x)].push_back(corner(static_cast<float>(x), static_cast<float>(z)));
    Soup soup;
    for (std::size_t x = 0; x + 1 < at.size(); ++x) {
        for (std::size_t z = 0; z + 1 < at.size(); ++z) {
            soup.push_back({at[x][z], at[x][z + 1], at[x + 1][z]});
            soup.push_back({at[x + 1][z], at[x][z + 1], at[x + 1][z + 1]});
        }
    }
    return soup;
}

Soup floor_of(int cells, float side = 1, Vec3 from = Vec3(0)) {
    return sheet(cells, [&](float x, float z) { return from + Vec3(x, 0, z) * side; });
}

/// Möller and Trumbore's test, for rays in general position. Infinite for a miss.
double reference_t(const Ray3& ray, const Triangle3& t) {
    const glm::dvec3 ab = glm::dvec3(t.b) - glm::dvec3(t.a);
    const glm::dvec3 ac = glm::dvec3(t.c) - glm::dvec3(t.a);
    const glm::dvec3 from = glm::dvec3(ray.origin) - glm::dvec3(t.a);
    const glm::dvec3 way(ray.direction);
    const double volume = glm::dot(ab, glm::cross(way, ac));
    if (std::abs(volume) < 1e-12) return detail::infinity<double>;
    const double u = glm::dot(from, glm::cross(way, ac)) / volume;
    const double v = glm::dot(way, glm::cross(from, ab)) / volume;
    const double time = glm::dot(ac, glm::cross(from, ab)) / volume;
    return u >= 0 && v >= 0 && u + v <= 1 && time >= 0 && time <= double{ray.max_t} ? time : detail::infinity<double>;
}

bool same(const Vec3& a, const Vec3& b, float tolerance = 1e-5F) { return glm::length(a - b) <= tolerance; }

/// Of the rays at the corners and edges of a rough sheet, those that miss or hit elsewhere.
template <class T>
int leaks(float distance, const Vec3& offset) {
    Dice dice;
    constexpr int cells = 12;
    const Soup soup = sheet(cells, [&](float x, float z) { return offset + Vec3(x, 0, z) + dice.within(0.15F); });
    const auto mesh = mesh_of<T>(soup);
    int count = 0;
    for (const Triangle3& t : soup) {
        if (!contains(Aabb3{offset + Vec3(1.5F, -1, 1.5F), offset + Vec3(cells - 2.5F, 1, cells - 2.5F)}, t.a))
            continue;
        const Vec<3, T> a(t.a);
        const Vec<3, T> b(t.b);
        const Vec<3, T> c(t.c);
        for (const Vec<3, T>& target : {a, (a + b) / T(2), (b + c) / T(2), a + (c - a) / T(3)}) {
            for (const Vec3& away :
                 {Vec3(0, 1, 0), Vec3(0, 1, 0) + dice.within(0.4F), dice.within(0.4F) - Vec3(0, 1, 0)}) {
                const Vec<3, T> origin = target + Vec<3, T>(away * distance);
                detail::SurfaceHit<3, T> hit{};
                const bool found = detail::form_of(mesh).data->first_hit({origin, target - origin}, 0, hit);
                count += found && std::abs(hit.t - 1) < T(1e-3) ? 0 : 1;
            }
        }
    }
    return count;
}

/// What long double can tell of a ray's line and a triangle. If neither is sure, any answer stands.
struct Passing {
    bool is_hit = false;
    bool is_miss = false;
    reference::Real t = 0;
    reference::Real error = 0; ///< Allowed in `t`.
    reference::Point face{};
};

template <class T>
Passing crossing_of(const Ray<3, T>& ray, const Vec<3, T>* corners) {
    using reference::point, reference::Point, reference::Real;
    const Point origin = point(ray.origin), way = point(ray.direction);
    Real least = 1e30L, most = -1e30L, size = 0;
    for (int k = 0; k < 3; ++k) {
        const Point edge = point(corners[(k + 1) % 3]) - point(corners[k]);
        const Real weight = dot(unit(way), cross(point(corners[k]) - origin, edge));
        least = std::min(least, weight);
        most = std::max(most, weight);
        size = std::max(size, length(edge));
    }
    const Point ahead = point(corners[0]) - origin;
    const Real noise = 200 * detail::epsilon<double> * (length(ahead) + size);
    Passing found{least > noise * size || most < -noise * size, least < -noise * size && most > noise * size};
    if (!found.is_hit) return found;
    found.face = cross(point(corners[1]) - point(corners[0]), point(corners[2]) - point(corners[0]));
    found.t = dot(found.face, ahead) / dot(found.face, way);
    found.error = noise * size * size / std::abs(dot(found.face, way)) + detail::epsilon<T> * std::abs(found.t);
    return found;
}

/// At a corner, an edge or the face, or just beside them; from near or far; head on, grazing or in the plane.
template <class T>
Ray<3, T> awkward_ray(reference::Dice<3>& dice, const Vec<3, T>* corners) {
    const glm::dvec3 a(corners[0]), ab = glm::dvec3(corners[1]) - a, ac = glm::dvec3(corners[2]) - a;
    const auto share = [&] { return dice.below(2) == 0 ? dice.between(0, 0.5) : dice.sign() * dice.power(-18, -2); };
    glm::dvec3 target = a + ab * share();
    target += ac * share();
    glm::dvec3 way = dice.direction();
    if (const int kind = dice.below(4); kind == 0) {
        way *= dice.below(8) == 0 ? 0 : dice.power(-12, -1);
        way += ab * dice.between(-1, 1);
        way += ac * dice.between(-1, 1);
    } else if (kind == 1) {
        way = detail::axis_vector<3, double>(dice.below(3), way.x);
    }
    const double ahead = dice.power(-6, 6);
    const T max_t = dice.below(2) == 0 ? detail::infinity<T> : static_cast<T>(ahead * dice.between(0.5, 2));
    return {Vec<3, T>(target - way * ahead), Vec<3, T>(way), max_t};
}

/// Three for each of up to 60 triangles, among which are slivers, lines and specks.
template <class T>
std::vector<Vec<3, T>> awkward_corners(reference::Dice<3>& dice) {
    const glm::dvec3 place(dice.below(4) == 0 ? dice.power(1, 4) : 0);
    std::vector<Vec<3, T>> corners;
    for (int count = 1 + dice.below(60); count > 0; --count) {
        const double size = dice.below(4) == 0 ? dice.power(-4, 1) : 1;
        const glm::dvec3 a = place + dice.in_box(-2, 2), ab = dice.direction() * size;
        const double width = dice.below(4) == 0 ? dice.power(-18, 0) : 1;
        glm::dvec3 ac = dice.direction() * size * width;
        ac += ab * dice.between(0, 1);
        for (const glm::dvec3& corner : {a, a + ab, a + ac}) corners.emplace_back(corner);
    }
    return corners;
}

int depth_of(const detail::MeshTree<float>& tree, detail::TreeLink link) {
    int deepest = 0;
    if (!link.is_node()) return 0;
    for (const detail::TreeLink child : tree.nodes[link.node()].children)
        deepest = std::max(deepest, depth_of(tree, child));
    return deepest + 1;
}

/// Claims a length that it does not have room for.
template <class X>
struct Endless {
    [[nodiscard]] const X* begin() const { return nullptr; }
    [[nodiscard]] const X* end() const { return nullptr; }
    [[nodiscard]] std::size_t size() const { return std::size_t{1} << 30; }
};

} // namespace

TEST_CASE("a mesh takes indices of any width, from any range or a braced list", "[mesh]") {
    const std::vector<Vec3> vertices{{0, 0, 0}, {1, 0, 0}, {0, 1, 0}, {0, 0, 1}};
    const std::uint32_t materials[] = {7, 70000};
    for (const auto& mesh : {TriangleMesh::from_triangles(vertices, std::array<std::uint16_t, 6>{0, 1, 2, 3, 2, 1},
                                                          {.materials = materials}),
                             TriangleMesh::from_triangles(vertices, std::forward_list<std::uint32_t>{0, 1, 2, 3, 2, 1},
                                                          {.materials = materials}),
                             TriangleMesh::from_triangles({{0, 0, 0}, {1, 0, 0}, {0, 1, 0}, {0, 0, 1}},
                                                          {0, 1, 2, 3, 2, 1}, {.materials = materials})}) {
        REQUIRE(mesh->triangle_count() == 2);
        CHECK(mesh->triangle(1).a == vertices[3]);
        CHECK(mesh->material(1) == 70000);
        CHECK(bounds(*mesh) == Aabb3{Vec3(0), Vec3(1)});
    }
    CHECK(TriangleMesh::from_triangles(vertices, {0, 1, 2})->material(0) == 0);
}

TEMPLATE_TEST_CASE("a mesh refuses bad input, and names the cause and the place", "[mesh]", float, double) {
    using Mesh = BasicTriangleMesh<TestType>;
    using V = Vec<3, TestType>;
    const auto refused = [](const Result<Mesh>& result, ErrorCode code, std::size_t index, const char* word) {
        return !result && result.error().code == code && result.error().index == index &&
               std::string(result.error().message).find(word) != std::string::npos;
    };
    const std::vector<V> good{{0, 0, 0}, {1, 0, 0}, {0, 1, 0}};
    const TestType nan = std::numeric_limits<TestType>::quiet_NaN();
    const std::uint32_t two[] = {1, 2};
    CHECK(refused(Mesh::from_triangles({}, {}), ErrorCode::empty, 0, "triangle"));
    CHECK(refused(Mesh::from_triangles(good, {0, 1, 2, 0}), ErrorCode::wrong_count, 3, "threes"));
    CHECK(refused(Mesh::from_triangles(good, {0, 1, 2, 0, 3, 1}), ErrorCode::out_of_range, 4, "index"));
    CHECK(refused(Mesh::from_triangles(good, {0, -1, 2}), ErrorCode::out_of_range, 1, "index"));
    CHECK(refused(Mesh::from_triangles(good, {0, 1, 0x100000002}), ErrorCode::out_of_range, 2, "index"));
    CHECK(refused(Mesh::from_triangles({V(0), V(1), V(0, nan, 0)}, {0, 1, 2}), ErrorCode::not_finite, 2, "vertex"));
    CHECK(refused(Mesh::from_triangles(good, {0, 1, 2}, {.materials = two}), ErrorCode::wrong_count, 1, "material"));
    CHECK(refused(Mesh::from_triangles(good, {0, 1, 2}, {.weld_distance = -1}), ErrorCode::negative_size, 0, "weld"));
    CHECK(refused(Mesh::from_triangles(good, {0, 1, 2}, {.weld_distance = nan}), ErrorCode::not_finite, 0, "weld"));
    CHECK(refused(Mesh::from_triangles(Endless<V>{}, {0}), ErrorCode::too_large, Mesh::max_vertices, "vertices"));
    CHECK(
        refused(Mesh::from_triangles(good, Endless<int>{}), ErrorCode::too_large, 3 * Mesh::max_triangles, "indices"));
}

TEMPLATE_TEST_CASE("a mesh lists just the triangles whose bounds meet a box, by the caller's index", "[mesh]", float,
                   double) {
    using T = TestType;
    Dice dice;
    for (const std::size_t count : {1U, 8U, 9U, 16U, 17U, 700U}) {
        const Soup soup = scattered(dice, count);
        const auto mesh = mesh_of<T>(soup);
        for (std::size_t i = 0; i < count; ++i) {
            const Triangle<3, T> own = mesh.triangle(i);
            REQUIRE((Vec3(own.a) == soup[i].a && Vec3(own.b) == soup[i].b && Vec3(own.c) == soup[i].c));
        }
        for (std::size_t trial = 0; trial < 40; ++trial) {
            const Aabb3 box =
                expand(Aabb3{soup[trial % count].a, soup[trial % count].a}, trial % 2 == 0 ? 0 : dice.between(0, 3));
            std::multiset<std::size_t> expected;
            for (std::size_t i = 0; i < count; ++i)
                if (detail::boxes_meet(bounds(soup[i]), box)) expected.insert(i);
            std::multiset<std::size_t> listed;
            const auto note = [&](const detail::Part<3, T>& part) {
                listed.insert(part.id.element);
                return part.is_surface && Vec3(part.form.triangle.c) == soup[part.id.element].c;
            };
            REQUIRE(detail::form_of(mesh).data->parts_in({Vec<3, T>(box.min), Vec<3, T>(box.max)}, note));
            REQUIRE(listed == expected);
        }
    }
}

TEST_CASE("a mesh keeps at most 64 bytes a triangle and a shallow tree, whatever the input", "[mesh]") {
    Dice dice;
    constexpr std::size_t count = 17 * 256;
    Soup spaced;
    Soup vast;
    for (std::size_t i = 0; i < count; ++i) {
        const float size = std::exp2(static_cast<float>(i) * 240 / count - 120);
        spaced.push_back({{size, 0, 0}, {size, size, 0}, {size, 0, size}});
        vast.push_back({dice.within(1) * 3e38F, dice.within(1) * 3e38F, dice.within(1) * 3e38F});
    }
    const std::vector<std::uint32_t> materials(count, 1);
    for (const Soup& soup : {scattered(dice, count), Soup(count, floor_of(1)[0]), spaced, vast}) {
        expect::CountingMemory memory;
        {
            const auto mesh = mesh_of(soup, MeshOptions<>{.materials = materials}, &memory);
            CHECK(memory.bytes >= 36 * count);
            CHECK(memory.bytes <= 64 * count);
            const auto& tree = static_cast<const detail::MeshData<float>*>(detail::form_of(mesh).data)->tree;
            CHECK(depth_of(tree, tree.root) <= detail::MeshTree<float>::max_depth);
            std::size_t listed = 0;
            detail::form_of(mesh).data->parts_in(bounds(mesh),
                                                 [&](const detail::Part<3, float>&) { return ++listed > 0; });
            CHECK(listed == count);
        }
        CHECK(memory.bytes == 0);
    }
}

TEST_CASE("welding moves each vertex to the first that stayed within the distance, and closes cracks", "[mesh]") {
    Dice dice;
    const Soup soup = scattered(dice, 300);
    for (const float distance : {1e-30F, 0.1F, 0.6F, 100.0F}) {
        const auto mesh = mesh_of(soup, MeshOptions<>{.weld_distance = distance});
        std::vector<Vec3> stayed;
        const auto welded = [&](const Vec3& p) {
            for (const Vec3& other : stayed)
                if (glm::length(glm::dvec3(other) - glm::dvec3(p)) <= double{distance}) return other;
            return stayed.emplace_back(p);
        };
        for (std::size_t i = 0; i < soup.size(); ++i) {
            const Triangle3 own = mesh.triangle(i);
            REQUIRE((own.a == welded(soup[i].a) && own.b == welded(soup[i].b) && own.c == welded(soup[i].c)));
        }
    }
    const Soup cracked{{{0, 0, 0}, {0, 0, 1}, {-1, 0, 0}}, {{0.001F, 0, 0}, {0.001F, 0, 1}, {1, 0, 0}}};
    const Ray3 down{{0.0005F, 1, 0.5F}, {0, -1, 0}};
    CHECK_FALSE(raycast(down, mesh_of(cracked)));
    CHECK(raycast(down, mesh_of(cracked, MeshOptions<>{.weld_distance = 0.002F})));
}

TEST_CASE("barycentrics weigh a triangle's corners, also if it has no area", "[mesh]") {
    const auto mesh =
        mesh_of({{{1, 0, 0}, {3, 0, 0}, {2, 4, 0}}, {{1, 0, 0}, {0, 0, 0}, {4, 0, 0}}, {Vec3(1), Vec3(1), Vec3(1)}});
    CHECK(same(mesh.barycentrics(0, {1.8F, 0.8F, 9}), {0.5F, 0.3F, 0.2F}));
    CHECK(same(mesh.barycentrics(1, {3, 1, 0}), {0, 0.25F, 0.75F}));
    CHECK(same(mesh.barycentrics(2, {3, 1, 0}), {1, 0, 0}));
}

TEMPLATE_TEST_CASE("no ray passes through the shared edges and vertices of a mesh", "[mesh]", float, double) {
    CHECK(leaks<TestType>(3, Vec3(0)) == 0);
    CHECK(leaks<TestType>(1e5F, Vec3(0)) == 0);
    CHECK(leaks<TestType>(10, {5000, -300, 7000}) == 0);
}

TEMPLATE_TEST_CASE("a ray at a mesh agrees with long double, however awkward", "[mesh]", float, double) {
    using T = TestType;
    int sure_hits = 0;
    for (int seed = 0; seed < 60 * reference::rounds(); ++seed) {
        reference::Dice<3> dice(static_cast<std::uint64_t>(seed));
        const std::vector<Vec<3, T>> corners = awkward_corners<T>(dice);
        // A power of two changes no answer, but products overflow and underflow.
        const T scale = std::ldexp(T(1), dice.below(2) * (dice.below(141) - 70));
        const bool culls = seed % 4 == 3;
        std::vector<Vec<3, T>> vertices = corners;
        for (Vec<3, T>& vertex : vertices) vertex *= scale;
        std::vector<int> indices(vertices.size());
        std::iota(indices.begin(), indices.end(), 0);
        const auto mesh = *BasicTriangleMesh<T>::from_triangles(vertices, indices, {.cull_back_faces = culls});

        for (int i = 0; i < 50; ++i) {
            CAPTURE(seed, i);
            const auto aim = static_cast<std::size_t>(dice.below(static_cast<int>(mesh.triangle_count())));
            const Ray<3, T> ray = awkward_ray(dice, &corners[3 * aim]);
            const auto hit = raycast(Ray<3, T>{ray.origin * scale, ray.direction * scale, ray.max_t}, mesh);
            for (std::size_t k = 0; k < mesh.triangle_count(); ++k) {
                const Passing truth = crossing_of(ray, &corners[3 * k]);
                const bool is_front = dot(truth.face, reference::point(ray.direction)) < 0;
                if (hit && hit->part.element == k) {
                    REQUIRE_FALSE(truth.is_miss);
                    if (!truth.is_hit || hit->t == 0) continue;
                    ++sure_hits;
                    REQUIRE((is_front || !culls));
                    REQUIRE(std::abs(hit->t - truth.t) <= truth.error);
                    const reference::Point normal = unit(is_front ? truth.face : -truth.face);
                    if (truth.error < 1e-6L) REQUIRE(length(reference::point(hit->normal) - normal) < 1e-5L);
                } else if (truth.is_hit && truth.t > truth.error && (is_front || !culls)) {
                    REQUIRE(truth.t + truth.error >= (hit ? hit->t : ray.max_t));
                }
            }
            if (hit) REQUIRE(raycast(Ray<3, T>{ray.origin * scale, ray.direction * scale, hit->t}, mesh));
        }
    }
    CHECK(sure_hits > 500);
}

TEST_CASE("rays hit a mesh's rim, triangles in their plane, and triangles with no area", "[mesh]") {
    const auto flat = mesh_of(floor_of(5));
    CHECK(raycast(Ray3{{5, 2, 5}, {0, -1, 0}}, flat).value().t == 2);
    CHECK(raycast(Ray3{{0, 2, 2.5F}, {0, -1, -0.0F}, 2}, flat).value().t == 2);
    CHECK_FALSE(raycast(Ray3{{-1e-6F, 2, 2.5F}, {0, -1, 0}}, flat));
    CHECK_FALSE(raycast(Ray3{{1, 2, 1}, {0, -1, 0}, 1.999F}, flat));
    CHECK_FALSE(raycast(Ray3{{1, 1e-6F, 1}, {1, 0, 0}}, flat));

    const Hit<3> edge_on = raycast(Ray3{{-2, 0, 0.3F}, {2, 0, 1}}, flat).value();
    CHECK((edge_on.t == 1 && same(edge_on.normal, {-1, 0, 0})));
    for (const Vec3& way : {Vec3(0), Vec3(0, 1, 0), Vec3(1, 0, 0)})
        CHECK(raycast(Ray3{{1.2F, 0, 1.3F}, way}, flat).value().started_inside);
    CHECK_FALSE(raycast(Ray3{{1.2F, -1, 1.3F}, Vec3(0)}, flat));
    for (const float speed : {1e-30F, 1e30F})
        CHECK(same(raycast(Ray3{{1.2F, 1, 1.3F}, {0, -speed, 0}}, flat).value().point, {1.2F, 0, 1.3F}));

    const auto thin = mesh_of({{{0, 0, 0}, {1, 0, 0}, {3, 0, 0}}, {Vec3(7), Vec3(7), Vec3(7)}});
    const Hit<3> across = raycast(Ray3{{1, 3, 0}, {1, -3, 0}}, thin).value();
    CHECK((across.t == 1 && same(across.normal, {0, 1, 0})));
    CHECK(raycast(Ray3{{5, 0, 0}, {-1, 0, 0}}, thin).value().t == 2);
    CHECK(raycast(Ray3{{4, 5, 6}, {3, 2, 1}}, thin).value().part.element == 1);
    CHECK_FALSE(raycast(Ray3{{4, 3, 0}, {0, -1, 0}}, thin));
}

TEST_CASE("a mesh that culls back faces stops only what comes from the front, mirrored too", "[mesh]") {
    const auto mesh = mesh_of(floor_of(4, 1, {-2, 0, -2}), MeshOptions<>{.cull_back_faces = true});
    const auto check = [](const auto& shape, float up) {
        const Vec3 above(0.3F, up, 0.4F);
        const Vec3 below(0.3F, -up, 0.4F);
        CHECK(raycast(Ray3{above, below - above}, shape).value().normal == Vec3(0, up, 0));
        CHECK_FALSE(raycast(Ray3{below, above - below}, shape));
        CHECK(overlaps(Sphere{above, 1.1F}, shape));
        CHECK_FALSE(collide(Sphere{below, 1.1F}, shape));
        CHECK(sweep(Sphere{above, 0.2F}, below - above, shape));
        CHECK_FALSE(sweep(Sphere{below, 0.2F}, above - below, shape));
    };
    check(mesh, 1);
    check(scaled(mesh, Vec3(-1, 1, 2)), 1);
    check(scaled(mesh, Vec3(1, -1, 2)), -1);
}

TEST_CASE("a mesh answers as its triangles do, posed and scaled too", "[mesh]") {
    Dice dice;
    const Soup own = scattered(dice, 200);
    const auto mesh = mesh_of(own);
    const Pose3 pose{{1, -2, 0.5F}, glm::angleAxis(0.7F, glm::normalize(Vec3(1, 2, 3)))};
    const auto check = [&](const auto& shape, const Pose3& placing, const Vec3& scale) {
        Soup soup;
        for (const Triangle3& t : own)
            soup.push_back({placing * (t.a * scale), placing * (t.b * scale), placing * (t.c * scale)});
        for (int trial = 0; trial < 60; ++trial) {
            const Ray3 ray{dice.within(5), dice.within(3), 3};
            const Sphere ball{ray.origin, 0.3F};
            double first = detail::infinity<double>;
            float nearest = detail::largest<float>;
            float swept = 2;
            for (const Triangle3& t : soup) {
                first = std::min(first, reference_t(ray, t));
                nearest = std::min(nearest, separation(ball, t).distance);
                if (const auto hit = sweep(ball, ray.direction, t)) swept = std::min(swept, hit->t);
            }
            const auto hit = raycast(ray, shape);
            REQUIRE(hit.has_value() == (first <= 3));
            if (hit) {
                CHECK(std::abs(double{hit->t} - first) < 1e-4);
                CHECK(std::abs(reference_t(ray, soup[hit->part.element]) - first) < 1e-4);
                CHECK(glm::dot(hit->normal, ray.direction) < 0);
            }
            CHECK(overlaps(ball, shape) == (nearest <= 0));
            CHECK(collide(ball, shape).has_value() == (nearest <= 0));
            if (nearest > 0) {
                const auto gap = separation(ball, shape);
                CHECK(std::abs(gap.distance - nearest) < 1e-4F);
                CHECK(std::abs(separation(ball, soup[gap.part_b.element]).distance - nearest) < 1e-4F);
            }
            const auto stop = sweep(ball, ray.direction, shape);
            CHECK(std::abs((stop ? stop->t : 2) - swept) < 1e-3F);
        }
    };
    check(mesh, {}, Vec3(1));
    check(at(mesh, pose), pose, Vec3(1));
    check(at(scaled(mesh, Vec3(-1.5F, 0.7F, 1)), pose), pose, {-1.5F, 0.7F, 1});
}

TEST_CASE("two meshes meet as their triangles do", "[mesh]") {
    Dice dice;
    const Soup first = scattered(dice, 40);
    const Soup second = scattered(dice, 20);
    const auto a = mesh_of(first);
    const auto b = mesh_of(second);
    std::set<bool> verdicts;
    for (int trial = 0; trial < 16; ++trial) {
        const Pose3 pose{dice.within(3)};
        float nearest = detail::largest<float>;
        for (const Triangle3& s : first)
            for (const Triangle3& t : second) nearest = std::min(nearest, separation(s, at(t, pose)).distance);
        verdicts.insert(nearest <= 0);
        CHECK(overlaps(a, at(b, pose)) == (nearest <= 0));
        const auto m = collide(a, at(b, pose));
        REQUIRE(m.has_value() == (nearest <= 0));
        if (m) CHECK(overlaps(first[m->part_a.element], at(second[m->part_b.element], pose)));
        else CHECK(std::abs(separation(a, at(b, pose)).distance - nearest) < 1e-4F);
    }
    CHECK(verdicts.size() == 2);
}

TEST_CASE("shapes sunk in a flat mesh slide over its seams, and stop at its true corners", "[mesh]") {
    // The halves meet in T-junctions, and a seam holds a repeated triangle and one with no area.
    Soup soup = floor_of(4);
    for (const Triangle3& t : floor_of(5, 0.8F, {4, 0, 0})) soup.push_back(t);
    soup.push_back(soup[12]);
    soup.push_back({{4, 0, 0}, {4, 0, 1}, {4, 0, 4}});
    const auto ground = mesh_of(soup);
    const Vec3 up(0, 1, 0);
    const auto slide = [&](const auto& body) {
        for (int step = 0; step <= 48; ++step) {
            const float x = 1 + static_cast<float>(step) / 8;
            const auto placed = at(body, Pose3{{x, -0.01F, step % 2 == 0 ? 2 : 1 + x / 4}});
            CAPTURE(step);
            int count = 0;
            for_each_contact(ground, placed, [&](const Manifold<3>& m) {
                ++count;
                CHECK((same(m.normal, up, 1e-3F) && std::abs(m.depth - 0.01F) < 1e-4F));
            });
            CHECK(count > 0);
            CHECK(same(sweep(placed, Vec3(0.4F, 0, 0.1F), ground).value().normal, up, 1e-3F));
            CHECK_FALSE(sweep(placed, Vec3(0.4F, 0, 0.1F), ground, {.ignore_leaving = true}));
            CHECK(
                same(sweep(placed, Vec3(0.4F, -0.1F, 0), ground, {.ignore_leaving = true}).value().normal, up, 1e-3F));
        }
    };
    slide(Aabb3{{-0.5F, 0, -0.5F}, {0.5F, 1, 0.5F}});
    slide(Sphere{{0, 0.5F, 0}, 0.5F});
    slide(Capsule3{{0, 0.3F, 0}, {0, 1.3F, 0}, 0.3F});
    slide(Capsule3{{-0.4F, 0.3F, 0}, {0.4F, 0.3F, 0}, 0.3F});

    CHECK(same(collide(ground, Sphere{{-0.3F, 0.4F, 2}, 0.51F}).value().normal, {-0.6F, 0.8F, 0}, 1e-3F));
    soup.push_back({{6, 0, 0}, {6, 0, 4}, {6, 4, 2}});
    const Hit<3> wall =
        sweep(Sphere{{2, 0.49F, 2}, 0.5F}, Vec3(7, 0, 0), mesh_of(soup), {.ignore_leaving = true}).value();
    CHECK((same(wall.normal, {-1, 0, 0}, 1e-3F) && std::abs(wall.t - 0.5F) < 1e-3F));
    CHECK(wall.part.element == soup.size() - 1);
}
