#include "support/counting_memory.hpp"
#include "support/expect.hpp"

#include <graze/composite/height_field.hpp>
#include <graze/query/collide.hpp>
#include <graze/query/raycast.hpp>
#include <graze/query/separation.hpp>
#include <graze/query/sweep.hpp>
#include <graze/query/time_of_impact.hpp>
#include <graze/shapes/any_shape.hpp>
#include <graze/shapes/at.hpp>
#include <graze/shapes/scaled.hpp>
#include <graze/shapes/segment.hpp>

#include <forward_list>
#include <map>
#include <set>

namespace {

using namespace graze;
using expect::about;

struct Dice {
    std::mt19937 engine{5};

    float operator()(float low, float high) {
        return low + (high - low) * static_cast<float>(engine() >> 8) * 0x1p-24F;
    }
    Vec3 within(const Aabb3& box) {
        return Vec3{(*this)(box.min.x, box.max.x), (*this)(box.min.y, box.max.y), (*this)(box.min.z, box.max.z)};
    }
    Vec3 offset(float reach) { return within({Vec3(-reach), Vec3(reach)}); }
};

/// A field, and its triangles as the manual describes them.
template <class T = float>
struct Ground {
    std::size_t columns, rows;
    Vec<2, T> cell{T(0.7), T(1.3)};
    std::vector<T> heights;
    std::set<std::size_t> holes;

    Ground(std::size_t across, std::size_t down, float roughness = 1) : columns(across), rows(down) {
        Dice dice;
        for (std::size_t i = 0; i < columns * rows; ++i) heights.push_back(dice(-roughness, roughness));
    }

    [[nodiscard]] BasicHeightField<T> build() const {
        auto field = *BasicHeightField<T>::from_samples(heights, columns, rows, cell);
        for (const std::size_t hole : holes) REQUIRE(field.set_hole(hole % (columns - 1), hole / (columns - 1)));
        return field;
    }

    [[nodiscard]] Vec<3, T> vertex(std::size_t c, std::size_t r) const {
        return {static_cast<T>(c) * cell.x, heights[r * columns + c], static_cast<T>(r) * cell.y};
    }

    [[nodiscard]] std::map<std::uint32_t, Triangle<3, T>> triangles() const {
        std::map<std::uint32_t, Triangle<3, T>> all;
        for (std::uint32_t i = 0; i < (columns - 1) * (rows - 1); ++i) {
            const std::size_t c = i % (columns - 1), r = i / (columns - 1);
            if (holes.contains(i)) continue;
            all[2 * i] = {vertex(c, r), vertex(c + 1, r + 1), vertex(c + 1, r)};
            all[2 * i + 1] = {vertex(c, r), vertex(c, r + 1), vertex(c + 1, r + 1)};
        }
        return all;
    }
};

/// Moller and Trumbore's test, in double.
double time_to(const Ray3& ray, const Triangle3& triangle) {
    using glm::dvec3;
    const dvec3 e = dvec3(triangle.b) - dvec3(triangle.a), f = dvec3(triangle.c) - dvec3(triangle.a);
    const dvec3 from = dvec3(ray.origin) - dvec3(triangle.a), way(ray.direction);
    const double volume = dot(e, cross(way, f));
    const double u = dot(from, cross(way, f)) / volume, v = dot(way, cross(from, e)) / volume;
    const double t = dot(f, cross(from, e)) / volume;
    return u >= 0 && v >= 0 && u + v <= 1 && t >= 0 && t <= ray.max_t ? t : expect::inf;
}

template <class S>
void check_rays(const S& shape, const std::map<std::uint32_t, Triangle3>& triangles) {
    Dice dice;
    int hits = 0;
    for (int i = 0; i < 200; ++i) {
        const Vec3 origin = dice.within(expand(bounds(shape), 2));
        Ray3 ray{origin, dice.within(bounds(shape)) - origin, i % 2 != 0 ? 1 : expect::inf};
        if (i % 5 == 0) ray.direction[i % 3] = 0;
        std::pair<double, std::uint32_t> first{expect::inf, 0};
        for (const auto& [id, triangle] : triangles) first = std::min(first, {time_to(ray, triangle), id});
        const auto hit = raycast(ray, shape);
        REQUIRE(hit.has_value() == (first.first < expect::inf));
        if (!hit) continue;
        ++hits;
        const Triangle3& met = triangles.at(first.second);
        const Vec3 normal = normalize(cross(met.b - met.a, met.c - met.a));
        CHECK(about(hit->t, first.first, 1e-4));
        CHECK(hit->part.element == first.second);
        CHECK(about(hit->normal, dot(normal, ray.direction) < 0 ? normal : -normal, 1e-4));
    }
    CHECK(hits > 20);
}

template <class S>
void check_shape_queries(const S& shape, const std::map<std::uint32_t, Triangle3>& triangles) {
    Dice dice;
    for (int i = 0; i < 60; ++i) {
        const Vec3 center = dice.within(expand(bounds(shape), 1)), move = dice.offset(4);
        const Capsule3 capsule{center, center + dice.offset(0.5F), 0.3F};
        float gap = expect::inf, time = expect::inf;
        for (const auto& [id, triangle] : triangles) {
            gap = std::min(gap, separation(capsule, triangle).distance);
            if (const auto hit = sweep(capsule, move, triangle)) time = std::min(time, hit->t);
        }
        CHECK(overlaps(capsule, shape) == (gap <= 0));
        const auto contact = collide(capsule, shape);
        REQUIRE(contact.has_value() == (gap <= 0));
        if (contact) {
            CHECK(overlaps(capsule, triangles.at(contact->part_b.element)));
            continue;
        }
        CHECK(about(separation(capsule, shape).distance, gap, 1e-4));
        const auto hit = sweep(capsule, move, shape);
        const auto impact = time_of_impact(capsule, Pose3{}, Pose3{move}, shape, Pose3{}, Pose3{});
        REQUIRE(hit.has_value() == (time <= 1));
        if (!hit) continue;
        CHECK(about(hit->t, time, 1e-3));
        REQUIRE(impact);
        CHECK(about(impact->t, time, 1e-2));
    }
}

template <class X>
bool fails(const Result<X>& result, ErrorCode code, std::size_t index = 0) {
    return !result && result.error().code == code && result.error().index == index;
}

} // namespace

TEMPLATE_TEST_CASE("a height field lists exactly the triangles whose bounds meet a box", "", float, double) {
    using T = TestType;
    Ground<T> ground(38, 19);
    ground.holes = {0, 40, 41, 665};
    const auto field = ground.build();
    const auto triangles = ground.triangles();
    Dice dice;
    for (std::size_t i = 0; i < 100; ++i) {
        const Vec<3, T> corner =
            i % 2 != 0 ? ground.vertex(i % 38, i % 19) : Vec<3, T>(dice.within({{-2, -2, -2}, {28, 2, 25}}));
        const auto box = Aabb<3, T>::from_corner_size(corner, dice.offset(static_cast<float>(i % 5 * 6)));
        std::multiset<std::uint32_t> found, wanted;
        for (const auto& [id, triangle] : triangles)
            if (detail::boxes_meet(bounds(triangle), box)) wanted.insert(id);
        bool are_right = true;
        detail::form_of(field).data->parts_in(box, [&](const detail::Part<3, T>& part) {
            found.insert(part.id.element);
            are_right &= part.form.triangle == triangles.at(part.id.element) &&
                         part.form.triangle == field.triangle(part.id.element);
            return true;
        });
        CHECK(found == wanted);
        CHECK(are_right);
    }
}

TEST_CASE("rays at a height field agree with its triangles at every size") {
    for (const auto& size : {glm::uvec2{2, 2}, {5, 3}, {17, 17}, {18, 6}, {3, 70}, {260, 4}}) {
        Ground ground(size.x, size.y);
        if (size.x > 2) ground.holes = {1, 2, 7};
        check_rays(ground.build(), ground.triangles());
    }
}

TEST_CASE("queries on a plain, posed or scaled height field agree with its triangles") {
    Ground ground(9, 6);
    ground.holes = {10, 11, 39};
    const HeightField field = ground.build();
    check_shape_queries(field, ground.triangles());

    const Pose3 pose{{3, -2, 5}, Rotation3::from_axis_angle(normalize(Vec3(1, 2, 3)), 0.8F)};
    for (const Vec3& scale : {Vec3(1), Vec3(-1.5F, 0.5F, 1)}) {
        auto triangles = ground.triangles();
        for (auto& [id, t] : triangles) t = {pose * (t.a * scale), pose * (t.b * scale), pose * (t.c * scale)};
        const AnyShape3 shape = scale == Vec3(1) ? AnyShape3(at(field, pose)) : at(scaled(field, scale), pose);
        check_rays(shape, triangles);
        check_shape_queries(shape, triangles);
    }
}

TEST_CASE("rays at every vertex, edge and rim point of a height field hit") {
    const Ground ground(21, 21, 0.3F);
    const HeightField field = ground.build();
    int wrong = 0;
    for (const auto& [id, t] : ground.triangles())
        for (const Segment3& edge : {Segment3{t.a, t.b}, {t.b, t.c}, {t.c, t.a}})
            for (const float share : {0.0F, 0.3F, 0.5F})
                for (const Vec3& way : {Vec3(0, -3, 0), {0, 3, 0}, {0.7F, -9, 0.3F}, {-1.1F, -7, -0.9F}}) {
                    const Vec3 target = edge.a + (edge.b - edge.a) * share;
                    const auto hit = raycast(Ray3{target - way, way}, field);
                    const auto sample = field.sample({target.x, target.z});
                    wrong += !hit || !about(hit->t, 1) || !sample || !about(sample->height, target.y);
                }
    CHECK(wrong == 0);
}

TEST_CASE("a ray along a flat height field, or from it, touches it") {
    const HeightField field = Ground(9, 9, 0).build();
    const auto along = raycast(Ray3{{-2, 0, 1}, {1, 0, 0}}, field);
    REQUIRE(along);
    CHECK(about(along->t, 2));
    for (const Vec3& way : {Vec3(0), Vec3(0, 1, 0)}) {
        const auto from = raycast(Ray3{{1, 0, 1}, way}, field);
        CHECK((from && from->started_inside && from->normal == Vec3(0, 1, 0)));
        CHECK_FALSE(raycast(Ray3{{1, 1e-4F, 1}, way}, field));
    }
    for (const float speed : {1e-30F, 1e30F}) {
        const auto hit = raycast(Ray3{{1, 1, 1}, Vec3(1, -1, 2) * speed}, field);
        CHECK((hit && about(hit->t * speed, 1)));
    }
}

TEST_CASE("a height sample is what a ray from above meets, and nothing in a hole or outside the rim") {
    Ground ground(12, 9);
    ground.holes = {0, 13, 14, 50};
    const HeightField field = ground.build();
    Dice dice;
    for (int i = 0; i < 500; ++i) {
        const Vec3 p = dice.within(expand(bounds(field), 1));
        const auto hit = raycast(Ray3{{p.x, 2, p.z}, {0, -1, 0}}, field);
        const auto sample = field.sample({p.x, p.z});
        REQUIRE(sample.has_value() == hit.has_value());
        REQUIRE(field.sample_smooth({p.x, p.z}).has_value() == hit.has_value());
        if (hit) CHECK((about(sample->height, hit->point.y) && about(sample->normal, hit->normal)));
    }
    for (const float x : {-1e-30F, std::nextafter(bounds(field).max.x, 99.0F), expect::inf, expect::not_a_number})
        CHECK_FALSE(field.sample({x, 5}));
    CHECK(field.sample({-0.0F, 5}));
    CHECK(field.sample({1.75F, 1.3F})); // The edge of a hole.
    CHECK_FALSE(field.sample({1.75F, 1.31F}));
    CHECK_FALSE(overlaps(Sphere{{-0.6F, 0, 5}, 0.5F}, field));
}

TEST_CASE("smooth height samples are bilinear, and their normals have no jumps") {
    Ground saddle(6, 5);
    for (std::size_t i = 0; i < 30; ++i) saddle.heights[i] = saddle.vertex(i % 6, i / 6).x * saddle.vertex(0, i / 6).z;
    const HeightField twisted = saddle.build(), rough = Ground(6, 5).build();
    Dice dice;
    for (int i = 0; i < 100; ++i) {
        const Vec3 p = dice.within(bounds(twisted));
        const HeightSample<> sample = *twisted.sample_smooth({p.x, p.z});
        CHECK(about(sample.height, p.x * p.z));
        CHECK(about(sample.normal, normalize(Vec3(-p.z, 1, -p.x))));
        CHECK(about(rough.sample_smooth({1.39999F, p.z})->normal, rough.sample_smooth({1.40001F, p.z})->normal, 1e-3));
    }
}

TEMPLATE_TEST_CASE("a height field scales 8- and 16-bit samples, and refuses bad input", "", float, double) {
    using Field = BasicHeightField<TestType>;
    const std::uint8_t bytes[] = {0, 1, 2, 3, 4, 255};
    const std::vector<std::int16_t> words{0, -300, 2, 3};
    CHECK(Field::from_samples(bytes, 3, 2, {1, 2}, {.scale = 0.5, .offset = -1})->height(2, 1) == 126.5F);
    CHECK(Field::from_samples(words, 2, 2, {1, 2}, {.scale = 2})->height(1, 0) == -600);
    CHECK(Field::from_samples(std::vector<std::uint16_t>(4, 65535), 2, 2, {1, 2})->height(0, 1) == 65535);

    CHECK(fails(Field::from_samples(bytes, 6, 1, {1, 1}), ErrorCode::empty));
    CHECK(fails(Field::from_samples(std::vector<float>{}, 2, 2, {1, 1}), ErrorCode::empty));
    CHECK(fails(Field::from_samples(bytes, 2, 2, {1, 1}), ErrorCode::wrong_count, 4));
    CHECK(fails(Field::from_samples(bytes, 20000, 20000, {1, 1}), ErrorCode::wrong_count, 6));
    CHECK(fails(Field::from_samples(std::forward_list{1, 2, 3}, 2, 2, {1, 1}), ErrorCode::wrong_count, 3));
    CHECK(fails(Field::from_samples(std::forward_list{1, 2, 3, 4, 5}, 2, 2, {1, 1}), ErrorCode::wrong_count, 4));
    CHECK(fails(Field::from_samples(bytes, Field::max_side + 1, 2, {1, 1}), ErrorCode::too_large));
    CHECK(fails(Field::from_samples(bytes, 60000, 60000, {1, 1}), ErrorCode::too_large));
    CHECK(fails(Field::from_samples(bytes, 3, 2, {1, 0}), ErrorCode::negative_size));
    CHECK(fails(Field::from_samples(bytes, 3, 2, {expect::inf, 1}), ErrorCode::not_finite));
    CHECK(fails(Field::from_samples(bytes, 3, 2, {1, 1}, {.scale = expect::inf}), ErrorCode::not_finite));
    CHECK(fails(Field::from_samples({0, 0, expect::not_a_number, 0}, 2, 2, {1, 1}), ErrorCode::not_finite, 2));
    CHECK(fails(Field::from_samples({0, -3e38F, 0, 0}, 2, 2, {1, 1}), ErrorCode::too_large, 1));
}

TEST_CASE("an edited height field answers as a new one, and its copies keep what they had") {
    Ground ground(35, 20);
    const Ground first = ground;
    HeightField field = ground.build();
    const AnyShape3 copy = field;

    REQUIRE(field.set_height(16, 16, ground.heights[16 * 35 + 16] = 9));
    REQUIRE(field.set_height(34, 19, ground.heights.back() = -4));
    REQUIRE(field.set_heights({3, 4, 2, 2}, {5, 6, 7, 8}));
    for (std::size_t i = 0; i < 4; ++i) ground.heights[(4 + i / 2) * 35 + 3 + i % 2] = static_cast<float>(5 + i);
    REQUIRE(field.set_holes({1, 1, 2, 2}));
    REQUIRE(field.set_hole(2, 2, false));
    ground.holes = {35, 36, 69};

    CHECK(fails(field.set_height(35, 0, 1), ErrorCode::out_of_range));
    CHECK(fails(field.set_hole(34, 0), ErrorCode::out_of_range));
    CHECK(fails(field.set_heights({34, 0, 2, 1}, {1, 2}), ErrorCode::out_of_range));
    CHECK(fails(field.set_heights({0, 0, 2, 1}, {1}), ErrorCode::wrong_count, 1));
    CHECK(fails(field.set_heights({0, 0, 2, 1}, {50, expect::inf}), ErrorCode::not_finite, 1));
    CHECK(field.height(0, 0) == ground.heights[0]);
    CHECK((field.is_hole(1, 2) && !field.is_hole(2, 2)));

    CHECK(bounds(field) == bounds(ground.build()));
    check_rays(field, ground.triangles());
    check_rays(copy, first.triangles());
    for (const Vec3& side : {Vec3(0.2F, 0, 0.1F), Vec3(-0.2F, 0, -0.1F)})
        CHECK(raycast(Ray3{ground.vertex(16, 16) + side, {0, -1, 0}, 5}, field));
    REQUIRE(field.set_height(16, 16, 0));
    CHECK(bounds(field).max.y == 8);
}

TEST_CASE("a height field of 1024 x 1024 fits in 6 MB of the given memory, and is edited in place") {
    expect::CountingMemory memory;
    auto field = *HeightField::from_samples(std::vector<std::uint8_t>(1 << 20), 1024, 1024, {1, 1}, &memory);
    const std::size_t built = memory.peak;
    CHECK((built > (1 << 20) && built <= 6'000'000));
    REQUIRE((field.set_height(5, 5, 1) && field.set_hole(9, 9)));
    CHECK(memory.peak == built);
    const HeightField copy = field;
    REQUIRE(field.set_height(5, 5, 2));
    CHECK(memory.peak == 2 * built);
    CHECK(copy.height(5, 5) == 1);
}

TEST_CASE("shapes that slide over a flat height field get only upright normals") {
    const HeightField field = Ground(12, 9, 0).build();
    const Vec3 up(0, 1, 0);
    const AnyShape3 shapes[] = {Obb3{Vec3(0), Vec3(0.5F)},
                                Obb3{Vec3(0), Vec3(0.5F), Rotation3::from_axis_angle(up, 0.4F)}, Sphere{Vec3(0), 0.5F},
                                Capsule3{Vec3(0), up, 0.5F}, Capsule3{{-0.4F, 0, 0}, {0.4F, 0, 0.2F}, 0.5F}};
    for (const AnyShape3& shape : shapes) {
        for (int step = 0; step < 100; ++step) {
            INFO("shape " << &shape - shapes << ", step " << step);
            const Vec3 place = Vec3(1.5F, 0.49F, 2) + Vec3(0.031F, 0, 0.043F) * static_cast<float>(step);
            const AnyShape3 slider = at(shape, Pose3{place});
            int contacts = 0;
            for_each_contact(field, slider, [&](const Manifold<3>& m) {
                ++contacts;
                CHECK(about(m.normal, up, 1e-3));
            });
            CHECK(contacts > 0);
            const auto stuck = sweep(slider, Vec3(1, 0, 0.5F), field);
            CHECK((stuck && about(stuck->normal, up, 1e-3)));
            CHECK_FALSE(sweep(slider, Vec3(1, 0, 0.5F), field, {.ignore_leaving = true}));
        }
    }
}

TEST_CASE("the peak, rim and holes of a height field give true normals") {
    auto field = *HeightField::from_samples({0, 0, 0, 0, 3, 0, 0, 0, 0}, 3, 3, {1, 1});
    const Vec3 lean = normalize(Vec3(0.3F, 1, 0.1F));
    const auto peak = collide(field, Sphere{Vec3(1, 3, 1) + lean * 0.49F, 0.5F});
    CHECK((peak && about(peak->normal, lean, 1e-3)));

    REQUIRE((field.set_height(1, 1, 0) && field.set_hole(0, 0)));
    const Vec3 out = normalize(Vec3(-1, 1, 0));
    for (const Vec3& edge : {Vec3(0, 0, 1.5F), Vec3(1, 0, 0.5F)}) {
        const auto contact = collide(field, Sphere{edge + out * 0.19F, 0.2F});
        CHECK((contact && about(contact->normal, out, 1e-3)));
    }
}

TEMPLATE_TEST_CASE("a ray hits a cliff of a height field only where there is ground", "", float, double) {
    using T = TestType;
    using V = Vec<3, T>;
    // The cell is as thin as a rounding of the rays' origins. Its top edge runs from a height of 1 down to 0.
    const T thin = 8 * std::numeric_limits<T>::epsilon();
    const auto wall = *BasicHeightField<T>::from_samples({1, 0, -4, -4}, 2, 2, {4, thin});
    for (const T x : {T(1), T(2), T(3)}) {
        const T top = 1 - x / 4;
        CHECK_FALSE(raycast(Ray<3, T>{{x, top + T(0.01), 3}, {0, 0, -1}}, wall));
        CHECK_FALSE(raycast(Ray<3, T>{{x, T(-4.01), -3}, {0, 0, 1}}, wall));
        for (const T y : {top, top - T(0.01), T(-4)}) {
            const V origin(-1, 2, 3);
            const auto hit = raycast(Ray<3, T>{origin, V(x, y, 0) - origin}, wall);
            REQUIRE(hit);
            CHECK(about(hit->point, V(x, y, 0)));
        }
    }
}
