#include "catch.hpp"

#include <graze/debug/debug.hpp>

#include <iomanip>
#include <locale>
#include <sstream>

using namespace graze;

namespace {

constexpr double pi = 3.14159265358979323846;
constexpr float not_a_number = std::numeric_limits<float>::quiet_NaN();

template <int D, class T>
struct Line {
    Vec<D, T> from, to;
    LineKind kind;
};

template <int D, class T = float, class X>
std::vector<Line<D, T>> lines_of(const X& subject, const WireframeOptions<D, T>& options = {}) {
    std::vector<Line<D, T>> lines;
    const auto keep = [&](Vec<D, T> from, Vec<D, T> to, LineKind kind) { lines.push_back({from, to, kind}); };
    for_each_line(subject, keep, options);
    return lines;
}

template <int D, class T>
double length_of(const std::vector<Line<D, T>>& lines, LineKind kind = LineKind::shape) {
    double sum = 0;
    for (const auto& line : lines) sum += line.kind == kind ? double{glm::length(line.to - line.from)} : 0;
    return sum;
}

/// With 256 chords, a circle's length falls short by 2.5e-5 of itself.
template <int D, class T = float, class X>
bool has_length(const X& shape, double expected) {
    const double length = length_of(lines_of<D, T>(shape, {.segments = 256}));
    UNSCOPED_INFO(length << " against " << expected);
    return std::abs(length - expected) <= 1e-4 * expected;
}

/// The greatest size of `distance` at the end of a line.
template <int D, class T, class F>
double worst(const std::vector<Line<D, T>>& lines, F distance) {
    REQUIRE(!lines.empty());
    double most = 0;
    for (const auto& line : lines)
        for (const auto& end : {line.from, line.to}) most = std::max(most, std::abs(double{distance(end)}));
    return most;
}

template <int D>
struct OwnCube {
    [[nodiscard]] Vec<D> support(const Vec<D>& direction) const {
        Vec<D> corner(1);
        for (int k = 0; k < D; ++k) corner[k] = direction[k] < 0 ? -1.0f : 1.0f;
        return corner;
    }
};

struct Commas : std::numpunct<char> {
    char do_decimal_point() const override { return ','; }
    char do_thousands_sep() const override { return '.'; }
    std::string do_grouping() const override { return "\1"; }
};

/// A stream that would mangle any number that it was given.
std::ostringstream awkward_stream() {
    std::ostringstream out;
#if defined(__cpp_rtti) // Installing a facet makes libstdc++ read its run-time type.
    out.imbue(std::locale(std::locale::classic(), new Commas));
#endif
    out << std::hex << std::showpos << std::setprecision(1);
    return out;
}

template <class X>
std::string printed(const X& value) {
    std::ostringstream out = awkward_stream();
    out << value;
    return out.str();
}

bool has(const std::string& text, const char* piece) {
    UNSCOPED_INFO(text.substr(0, 1000));
    return text.find(piece) != std::string::npos;
}

} // namespace

TEST_CASE("a 2D wireframe is as long as the shape's perimeter") {
    const Pose2 pose{{3, -2}, Rotation2::from_angle(0.7f)};
    const auto polygon = *ConvexPolygon::from_points({{0, 0}, {4, 0}, {0, 3}, {1, 1}});
    CHECK(has_length<2>(Circle{{1, 2}, 3}, 6 * pi));
    CHECK(has_length<2>(Segment2{{0, 0}, {3, 4}}, 5));
    CHECK(has_length<2>(Capsule2{{0, 0}, {3, 4}, 1}, 10 + 2 * pi));
    CHECK(has_length<2>(at(Aabb2{{0, 0}, {1, 2}}, pose), 6));
    CHECK(has_length<2>(AnyShape2(at(polygon, pose)), 12));
    CHECK(has_length<2>(rounded(scaled(polygon, Vec2(-1, 1)), 1), 12 + 2 * pi));
    CHECK(has_length<2>(rounded(Aabb2{{0, 0}, {2, 0}}, 1), 4 + 2 * pi));
    CHECK(has_length<2>(scaled(Circle{{0, 0}, 1}, Vec2(2, 1)), 9.688448));
    CHECK(has_length<2>(scaled(Capsule2{{0, 0}, {1, 0}, 1}, Vec2(2, 1)), 4 + 9.688448));
    CHECK(has_length<2>(at(OwnCube<2>{}, pose), 8));

    CHECK(has_length<2>(*Chain::from_points({{0, 0}, {4, 0}, {0, 3}}, {.closed = true}), 12));
    CHECK(has_length<3>(*VoxelGrid::from_voxels({1, 0, 1}, 1, 1, 3, {1, 2, 3}), 48));
    const auto tiles = *TileMap::from_tiles({1, 0, 0, 1}, 2, 2, {1, 2});
    CHECK(has_length<2>(scaled(*PixelMask::from_alpha({255, 0, 0, 255}, 2, 2), 3), 24));
    CHECK(has_length<2>(at(*Compound2::from_shapes({polygon, at(tiles, pose), Circle{{0, 0}, 1}}), pose), 24 + 2 * pi));
}

TEST_CASE("a 3D wireframe has each edge and ring once") {
    using V = Vec<3, double>;
    const Aabb<3, double> box{{0, 0, 0}, {1, 2, 3}};
    const Triangle<3, double> triangle{{0, 0, 0}, {4, 0, 0}, {0, 3, 0}};
    const auto corner = *Hull<3, double>::from_points({{0, 0, 0}, {1, 0, 0}, {0, 1, 0}, {0, 0, 1}});
    CHECK(has_length<3, double>(box, 24));
    CHECK(has_length<3, double>(triangle, 12));
    CHECK(has_length<3, double>(corner, 3 + 3 * std::sqrt(2.0)));
    CHECK(has_length<3, double>(*Hull<3, double>::from_points({{0, 0, 0}, {0, 3, 4}}), 5));
    CHECK(has_length<3, double>(Ball<3, double>{V(1), 2}, 12 * pi));
    CHECK(has_length<3, double>(Capsule<3, double>{V(0), {0, 3, 4}, 1}, 20 + 8 * pi));
    CHECK(has_length<3, double>(BasicCylinder<double>{V(0), {0, 3, 4}, 1}, 20 + 4 * pi));
    CHECK(has_length<3, double>(BasicCone<double>{V(0), {0, 4, 0}, 3}, 20 + 6 * pi));
    CHECK(has_length<3, double>(rounded(box, 1), 48 + 24 * pi / 2));
    CHECK(has_length<3, double>(rounded(triangle, 1), 24 + 6 * pi));

    const std::vector<V> vertices{triangle.a, triangle.b, triangle.c, {4, 3, 0}};
    const std::vector<std::uint32_t> indices{0, 1, 2, 1, 3, 2};
    CHECK(has_length<3, double>(*BasicTriangleMesh<double>::from_triangles(vertices, indices), 24));
    CHECK(has_length<3, double>(*BasicHeightField<double>::from_samples(std::vector<double>(4), 2, 2, {3, 4}), 24));
}

TEST_CASE("the lines of a rounded shape end on its surface, mirrored or not") {
    const auto from_cube = [](auto p) { return glm::length(glm::max(glm::abs(p) - 1.0f, decltype(p)(0))) - 0.5f; };
    for (const float mirror : {1.0f, -1.0f}) {
        const Obb2 square{{0, 0}, {1, 1}, {}};
        const Obb3 cube{Vec3(0), Vec3(1), {}};
        CHECK(worst(lines_of<2>(rounded(scaled(square, Vec2(mirror, 1)), 0.5f)), from_cube) < 1e-6);
        CHECK(worst(lines_of<3>(rounded(scaled(cube, Vec3(mirror, 1, 1)), 0.5f)), from_cube) < 1e-6);
        CHECK(worst(lines_of<3>(rounded(scaled(OwnCube<3>{}, mirror), 0.5f)), from_cube) < 1e-6);
    }
    for (const auto& line : lines_of<3>(OwnCube<3>{})) CHECK(glm::length(line.to - line.from) == 2);
}

TEST_CASE("a view clips lines, and gives endless things their extent") {
    const Aabb2 view{{100, -1}, {104, 3}};
    CHECK(length_of(lines_of<2>(Aabb2{{90, 0}, {101, 2}}, {.view = view})) == 4);
    CHECK(length_of(lines_of<2>(Ray2{{0, 1}, {2, 0}}, {.view = view}), LineKind::ray) == 4);
    CHECK(length_of(lines_of<2>(Ray2{{0, 1}, {2, 0}, 51}, {.view = view}), LineKind::ray) == 2);

    const auto ground = lines_of<2>(HalfSpace2{{0, 2}, 4}, {.view = view});
    REQUIRE(ground.size() > 1);
    CHECK(std::abs(ground[0].to.x - ground[0].from.x) == 4);
    CHECK((ground[0].from.y == 2 && ground[0].to.y == 2));
    for (const auto& line : ground) CHECK((line.from.y <= 2 && line.to.y <= 2 && contains(view, line.to)));
    CHECK(lines_of<2>(HalfSpace2{{0, 1}, -2}, {.view = view}).empty());

    const auto wall = lines_of<3>(HalfSpace3{{1, 0, 0}, 7}, {.view = Aabb3{Vec3(5), {7, 9, 9}}});
    CHECK(worst(wall, [](Vec3 p) { return p.x - 7; }) == 0);
}

TEST_CASE("bad input draws nothing, and a callback can stop a wireframe") {
    const Circle circle{{0, 0}, 1};
    CHECK(lines_of<2>(Circle{{0, 0}, -1}).empty());
    CHECK(lines_of<2>(AnyShape2()).empty());
    CHECK(lines_of<2>(Ray2{{not_a_number, 0}, {1, 0}}).empty());
    CHECK(lines_of<2>(Separation2{}).empty());
    CHECK(lines_of<2>(circle, {.view = Aabb2{{not_a_number, -2}, {2, 2}}}).empty());
    CHECK(lines_of<2>(circle, {.segments = -5}).size() == 4);
    CHECK(lines_of<2>(circle, {.segments = std::numeric_limits<int>::max()}).size() == 1024);
    CHECK(lines_of<2>(Vec2(0), {.marker_size = not_a_number}).size() == 2);

    int calls = 0;
    for_each_line(*Compound2::from_shapes({circle, circle}), [&](Vec2, Vec2) { return ++calls < 3; });
    CHECK(calls == 3);
}

TEST_CASE("a broad phase draws its cells") {
    UniformGrid<2> grid;
    grid.insert(0, {{0, 0}, {1, 1}});
    grid.insert(1, {{50, 0}, {51, 1}});
    grid.update();
    double perimeters = 0;
    grid.for_each_cell([&](const Aabb2& cell, int) { perimeters += 2 * double{cell.size().x + cell.size().y}; });
    REQUIRE(perimeters > 0);
    CHECK(std::abs(length_of(lines_of<2>(grid), LineKind::cell) - perimeters) < 1e-4);
}

TEST_CASE("an SVG puts y up or down, and projects 3D, in any locale") {
    const auto picture = [](bool y_down) {
        auto svg = *Svg2::from_view({{0, 0}, {4, 2}}, {.size = 1000, .y_down = y_down});
        svg.add(Segment2{{0.125f, 0}, {9, 0}});
        return printed(svg);
    };
    CHECK(has(picture(false), "width='1008' height='508'"));
    CHECK(has(picture(false), "d='M35.25,504 1004,504'"));
    CHECK(has(picture(true), "d='M35.25,4 1004,4'"));

    // From above, with `up` of no use: x runs right, and z down the page.
    auto plan = *Svg3::from_view({{0, 0, 0}, {4, 9, 2}}, {.size = 400, .direction = {0, -1, 0}});
    plan.label({1, 5, 2}, "here");
    CHECK(has(printed(plan), "x='104' y='204'"));
    auto side = *Svg3::from_view({{0, 0, 0}, {9, 2, 4}}, {.size = 400, .direction = {1, 0, 0}});
    side.label({5, 2, 1}, "here");
    CHECK(has(printed(side), "x='104' y='4'"));
}

TEST_CASE("an SVG escapes labels and colours") {
    auto svg = *Svg2::from_view({{0, 0}, {1, 1}});
    svg.label({0, 0}, "<a>&\"\xc3\xa9\xf0\x9f\x99\x82", "'");
    svg.label({0, 0}, "\x01|\xc0\xaf|\xed\xa0\x80|\xe2\x82");
    svg.label({not_a_number, 0}, "lost");
    svg.add(Vec2(0.5f), "<");
    const std::string text = printed(svg);
    CHECK(has(text, "fill='&apos;'>&lt;a&gt;&amp;&quot;\xc3\xa9\xf0\x9f\x99\x82</text>"));
    CHECK(has(text, ">&#xfffd;|&#xfffd;&#xfffd;|&#xfffd;&#xfffd;&#xfffd;|&#xfffd;&#xfffd;<"));
    CHECK(has(text, "stroke='&lt;'"));
    CHECK(!has(text, "lost"));
}

TEST_CASE("an SVG refuses a bad view, size or camera") {
    const auto refuses = [](const auto& result, ErrorCode code) { return !result && result.error().code == code; };
    CHECK(refuses(Svg2::from_view({{0, 0}, {not_a_number, 1}}), ErrorCode::not_finite));
    CHECK(refuses(Svg2::from_view(Aabb2::empty()), ErrorCode::inside_out));
    CHECK(refuses(Svg2::from_view({{1, 1}, {1, 1}}), ErrorCode::out_of_range));
    CHECK(refuses(Svg2::from_view({{0, 0}, {1, 1}}, {.size = 0}), ErrorCode::out_of_range));
    CHECK(refuses(Svg3::from_view({Vec3(0), Vec3(1)}, {.direction = {0, 0, 0}}), ErrorCode::zero_direction));
}

TEST_CASE("shapes and results print exactly, whatever the stream's locale and flags") {
    const Circle circle{{1234.5f, -2}, 0.1f};
    const std::string ball = "Ball{center=(1234.5, -2), radius=0.1}";
    CHECK(printed(circle) == ball);
    CHECK(printed(AnyShape2(circle)) == "AnyShape{shape=" + ball + "}");
    CHECK(printed(rounded(scaled(OwnCube<2>{}, 2), 1)) ==
          "Rounded{shape=Scaled{shape=SupportShape{}, scale=(2, 2)}, radius=1}");
    const auto dot = *ConvexPolygon::from_points({{1, 2}});
    CHECK(printed(at(dot, {})) ==
          "Posed{shape=Hull{vertices=[(1, 2)]}, pose=Pose{position=(0, 0), rotation=Rotation{cos=1, sin=0}}}");
    CHECK(printed(Hit2{0.5f, {1, 2}, {0, 1}, true, {3, 40}}) ==
          "Hit{t=0.5, point=(1, 2), normal=(0, 1), started_inside=true, part=PartId{child=3, element=40}}");
    CHECK(printed(MassProperties<3>{2, Vec3(0), glm::mat3(3)}) ==
          "MassProperties{volume=2, centroid=(0, 0, 0), inertia=[(3, 0, 0), (0, 3, 0), (0, 0, 3)]}");
    CHECK(printed(validate(circle)) == "ok");
    CHECK(has(printed(AnyShape2()), "holds no shape"));
    CHECK(printed(ColliderId{}) == "null");

    std::vector<Vec2> points;
    for (int i = 0; i < 40; ++i) points.emplace_back(i, 0);
    CHECK(has(printed(VoxelGrid::from_voxels({1, 0}, 1, 1, 2, {1, 1, 1})), "VoxelGrid{"));
    CHECK(has(printed(Chain::from_points(points)), "(15, 0), and 24 more]"));
}

TEST_CASE("moves and bodies print every field, and a move's hit draws as a hit") {
    MoveHit2 hit;
    static_cast<Hit2&>(hit) = {0.5f, {1, 2}, {0, 1}};
    hit.collider = {3, 1};
    hit.user = 7;
    hit.position = {1, 2.5f};
    const std::string hit_text =
        "MoveHit{position=(1, 2.5), collider=3:1, user=7, hit=" + printed(Hit2{0.5f, {1, 2}, {0, 1}}) + "}";
    CHECK(printed(hit) == hit_text);
    CHECK(length_of(lines_of<2>(hit, {.marker_size = 0.25f}), LineKind::contact) == 1);

    MoveResult2 move{.position = {4, 5}, .grounded = true, .ground_normal = {0, 1}, .ground_collider = {3, 1}};
    move.hits.push_back(hit);
    CHECK(printed(move) == "MoveResult{position=(4, 5), grounded=true, ground_normal=(0, 1), ground_collider=3:1, "
                           "hits=[" +
                               hit_text + "], footing=Footing{collider=null, pose=" + printed(Pose2{}) +
                               "}, carried=(0, 0), turned=Rotation{cos=1, sin=0}, stuck=false, "
                               "ground_part=PartId{child=0, element=0}, ground_point=(0, 0), ground_user=0, "
                               "on_wall=false, on_ceiling=false, wall_normal=(0, 0)}");
    CHECK(printed(BodyState2{{1, 2}, {3, 4}, 5, 6, 7}) ==
          "BodyState{center=(1, 2), velocity=(3, 4), angular_velocity=5, inverse_mass=6, inverse_inertia=7}");
    CHECK(has(printed(BodyState3{.inverse_inertia = glm::mat3(2)}), "inertia=[(2, 0, 0), (0, 2, 0), (0, 0, 2)]"));
}

TEST_CASE("a world draws each collider in its kind and pose, and its contacts") {
    World2 world;
    const Aabb2 unit{{0, 0}, {1, 1}};
    REQUIRE(world.add(unit, {.pose = {{0.5f, 0.25f}, {}}}));
    REQUIRE(world.add(Aabb2{{-1, -1}, {1, 1}}, {.is_static = true}));
    REQUIRE(world.add(Aabb2{{20, 0}, {23, 3}}, {.is_trigger = true}));
    *world.set_enabled(*world.add(Aabb2{{0, 0}, {4, 4}}), false);
    collide(world);

    const auto lines = lines_of<2>(world, {.marker_size = 0.25f});
    CHECK(length_of(lines) == 4);
    CHECK(length_of(lines, LineKind::scenery) == 8);
    CHECK(length_of(lines, LineKind::trigger) == 12);
    CHECK(length_of(lines, LineKind::disabled) == 16);
    CHECK(length_of(lines, LineKind::contact) == 2); // Two crosses.
    CHECK(length_of(lines, LineKind::normal) > 2);
    for (const auto& line : lines) {
        if (line.kind == LineKind::shape) CHECK(glm::abs(line.from - Vec2(1, 0.75f)) == Vec2(0.5f));
        // Each arrow points left from x = 0.75, and its shaft and both barbs meet at the tip.
        if (line.kind == LineKind::normal) CHECK(std::min(line.from.x, line.to.x) == -0.25f);
    }
    CHECK(lines_of<2>(world, {.contacts = false}).size() == 16);
}

TEST_CASE("the event log gives times, ids, depths, positions and counts per second") {
    World2 world;
    const Circle ball{{0, 0}, 1};
    REQUIRE(world.add(ball, {.user = 70}));
    const ColliderId mover = *world.add(ball, {.user = 80});
    std::ostringstream plain = awkward_stream(), full = awkward_stream();
    EventLog log(plain), full_log(full, {.stays = true, .statistics = true, .period = 0});
    double time = 0;
    for (int frame = 0; frame <= 60; ++frame, time += 1.0 / 60) {
        REQUIRE(world.set_pose(mover, {{frame >= 15 && frame < 45 ? 1.5f : 9.0f, 0}, {}}));
        collide(world);
        log.record(world, time);
        full_log.record(world, time);
    }
    CHECK(plain.str() == "0.250 begin a=0:1 b=1:1 user_a=70 user_b=80 depth=0.5 position=(0.75, 0)\n"
                         "0.750 end a=0:1 b=1:1 user_a=70 user_b=80\n"
                         "1.000 per second: steps=60.0 begins=1.0 ends=1.0 contacts=30.0\n");
    CHECK(has(full.str(), "0.500 stay a=0:1"));
    CHECK(has(full.str(), "0.250 StepStatistics{colliders=2, changed=1, tested_pairs=1, sleeping_pairs=0, "
                          "touching_pairs=1, contacts=1, begins=1, ends=0}\n"));
    CHECK(!has(full.str(), "per second"));

    for (const double later : {0.25, double{not_a_number}, 1.0, 2.25}) log.record(world, later);
    CHECK(log.rates() == EventRates{1, 0, 0, 0});
}
