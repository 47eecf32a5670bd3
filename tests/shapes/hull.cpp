#include "support/counting_memory.hpp"
#include "support/expect.hpp"

#include <graze/query/mass.hpp>

#include <array>
#include <list>
#include <map>
#include <set>

using namespace graze;
using namespace expect;

namespace {

/// Whether each edge is walked once in each direction, and the faces make one surface with no handles.
template <class T>
bool is_closed(const Hull<3, T>& hull) {
    std::map<std::pair<std::uint32_t, std::uint32_t>, int> walks;
    std::set<std::uint32_t> corners;
    for (std::size_t f = 0; f < hull.face_count(); ++f) {
        const auto ring = hull.face(f);
        corners.insert(ring.begin(), ring.end());
        for (std::size_t i = 0; i < ring.size(); ++i) ++walks[{ring[i], ring[(i + 1) % ring.size()]}];
    }
    for (const auto& [edge, count] : walks)
        if (count != 1 || !walks.contains({edge.second, edge.first})) return false;
    return hull.face_count() == 0 || corners.size() + hull.face_count() == walks.size() / 2 + 2;
}

template <class T>
bool is_box(const Hull<3, T>& hull) {
    for (std::size_t f = 0; f < hull.face_count(); ++f)
        if (hull.face(f).size() != 4) return false;
    return hull.face_count() == 6 && is_closed(hull);
}

/// Every point is behind every face, and the faces are closed, flat, convex and wound outwards.
void check_holds(const ConvexHull& hull, const std::vector<Vec3>& cloud, double tolerance) {
    double outside = 0;
    double bend = 0;
    double dent = 0;
    bool outward = true;
    for (std::size_t f = 0; f < hull.face_count(); ++f) {
        const auto ring = hull.face(f);
        const auto corner = [&](std::size_t i) { return glm::dvec3(hull.vertices()[ring[i % ring.size()]]); };
        const glm::dvec3 normal(hull.face_normal(f));
        for (const Vec3& p : cloud) outside = std::max(outside, glm::dot(glm::dvec3(p) - corner(0), normal));
        glm::dvec3 area(0);
        for (std::size_t i = 1; i < ring.size(); ++i) {
            bend = std::max(bend, std::abs(glm::dot(corner(i) - corner(0), normal)));
            area += glm::cross(corner(i) - corner(0), corner(i + 1) - corner(0));
        }
        for (std::size_t i = 0; i < ring.size(); ++i) {
            const glm::dvec3 across = glm::normalize(glm::cross(corner(i + 1) - corner(i), normal));
            for (std::size_t j = 0; j < ring.size(); ++j)
                dent = std::max(dent, glm::dot(corner(j) - corner(i), across));
        }
        outward &= glm::dot(area, normal) > 0;
    }
    CHECK(outside <= tolerance);
    CHECK(bend <= tolerance);
    CHECK(dent <= 1e-3 * tolerance);
    CHECK(outward);
    CHECK(is_closed(hull));

    Dice dice(9);
    double lost = 0;
    for (int i = 0; i < 50; ++i) {
        const glm::dvec3 direction(dice.direction<3>());
        const auto reach = [&](const auto& points) {
            double most = -1e300;
            for (const Vec3& p : points) most = std::max(most, glm::dot(glm::dvec3(p), direction));
            return most;
        };
        lost = std::max(lost, std::abs(reach(cloud) - reach(hull.vertices())));
    }
    CHECK(lost <= 1e-3 * tolerance);
}

std::vector<Vec3> grid_cloud(const Pose3& pose) {
    std::vector<Vec3> cloud;
    for (int i = 0; i < 250; ++i) cloud.push_back(pose * Vec3(i * 7 % 125 % 5, i * 7 % 125 / 5 % 5, i * 7 % 125 / 25));
    return cloud;
}

} // namespace

TEST_CASE("The hull of a full grid with repeats is a cube of six squares") {
    const auto cloud = grid_cloud({});
    const ConvexHull hull = *ConvexHull::from_points(cloud);
    CHECK(hull.vertices().size() == 8);
    REQUIRE(hull.face_count() == 6);
    for (std::size_t f = 0; f < 6; ++f) CHECK(hull.face(f).size() == 4);
    check_holds(hull, cloud, 0);
}

TEST_CASE("Faces that are flat only to rounding are merged") {
    Dice dice(3);
    for (int i = 0; i < 40; ++i) {
        CAPTURE(i);
        const auto cloud = grid_cloud(dice.pose<3>(i % 2 == 0 ? 1 : 30));
        const ConvexHull hull = *ConvexHull::from_points(cloud);
        CHECK(is_box(hull));
        check_holds(hull, cloud, 5e-5);
    }
}

TEMPLATE_TEST_CASE("A rotated box has six faces of four corners, even if its corners repeat but for rounding", "",
                   float, double) {
    Dice dice(6);
    for (int i = 0; i < 200; ++i) {
        CAPTURE(i);
        const glm::dvec3 u = glm::normalize(glm::dvec3(dice.direction<3>()));
        const glm::dvec3 v = glm::normalize(glm::cross(u, glm::dvec3(dice.direction<3>())));
        const glm::dmat3 axes(u, v * 2.0, glm::cross(u, v) * 0.5);
        const glm::dvec3 center(dice.point<3>(i % 2 == 0 ? 1 : 30));
        std::vector<Vec<3, TestType>> cloud;
        for (int copy = 0; copy < 3; ++copy) {
            for (const Vec3& corner : corners_of<3>(Vec3(1))) {
                const glm::dvec3 noise =
                    glm::dvec3(dice.point<3>(1)) * double{std::numeric_limits<TestType>::epsilon()};
                cloud.emplace_back(center + axes * glm::dvec3(corner) + noise);
            }
        }
        CHECK(is_box(*Hull<3, TestType>::from_points(cloud)));
    }
}

TEST_CASE("Sides that are rough or curved by about a rounding still close up, around the right volume") {
    Dice dice(7);
    for (int i = 0; i < 240; ++i) {
        CAPTURE(i);
        const float away = i % 2 == 0 ? 1 : 100;
        const float roughness = 1e-7F * away * static_cast<float>(1 << i / 4 % 8);
        const float scale = std::ldexp(1.0F, i % 7 * 10 - 30);
        const Pose3 pose = dice.pose<3>(away);
        std::vector<Vec3> cloud = grid_cloud({});
        for (Vec3& p : cloud) {
            const Vec3 from_middle = p / 2.0F - 1.0F;
            const Vec3 shift = i % 4 < 2 ? dice.point<3>(1) : from_middle * -glm::dot(from_middle, from_middle);
            p = pose * (from_middle + shift * roughness) * scale;
        }
        const ConvexHull hull = *ConvexHull::from_points(cloud);
        const double tolerance = 2e-6 * double{2 + away};
        check_holds(hull, cloud, tolerance * double{scale});

        // In `double` these points are far from level, so nothing is merged.
        const auto exact = *Hull<3, double>::from_points(std::vector<glm::dvec3>(cloud.begin(), cloud.end()));
        const double error = double{mass_properties(hull)->volume} - mass_properties(exact)->volume;
        CHECK(std::abs(error) / std::pow(double{scale}, 3) <= 24 * tolerance);
    }
}

TEST_CASE("A plate or a rod that is thinner than its coordinates' rounding keeps its shape") {
    for (const Vec3& half : {Vec3(1, 1, 1e-8F), Vec3(1, 1e-8F, 1e-8F)}) {
        const ConvexHull hull = *ConvexHull::from_points(corners_of<3>(half));
        CHECK(is_box(hull));
    }
}

TEST_CASE("A rotated flat grid has two faces of four corners") {
    Dice dice(8);
    for (int i = 0; i < 40; ++i) {
        CAPTURE(i);
        const Pose3 pose = dice.pose<3>(i % 2 == 0 ? 1 : 30);
        std::vector<Vec3> cloud;
        for (int k = 0; k < 25; ++k) cloud.push_back(pose * Vec3(k % 5, k / 5, 0));
        const ConvexHull hull = *ConvexHull::from_points(cloud);
        REQUIRE(hull.face_count() == 2);
        CHECK(hull.face(0).size() == 4);
        check_holds(hull, cloud, 5e-5);
    }
}

TEST_CASE("A small hull takes one allocation, and a large one gives back its working memory") {
    Dice dice(10);
    std::vector<Vec3> cloud(3000, Vec3(0));
    for (Vec3& p : cloud) p = dice.direction<3>();
    CountingMemory memory;
    CHECK(ConvexPolygon::from_points(corners_of<2>(Vec2(1)), &memory).has_value());
    CHECK(memory.allocations == 1);
    {
        const ConvexHull hull = *ConvexHull::from_points(cloud, &memory);
        CHECK(memory.bytes < 100 * hull.vertices().size());
    }
    CHECK(memory.bytes == 0);
}

TEST_CASE("A tiny cloud may lie at the far end of an axis") {
    const auto hull = *Hull<3, double>::from_points({{1e300, 0, 0}, {1e300, 1e-30, 0}, {1e300, 0, 1e-30}});
    CHECK(hull.vertices().size() == 3);
    CHECK(hull.face_count() == 2);
}

TEST_CASE("A prism of many sides has one face a side and one a cap") {
    std::vector<Vec3> cloud;
    for (int i = 0; i < 200; ++i)
        for (const float z : {-1.0F, 1.0F})
            cloud.emplace_back(Rotation2::from_angle(static_cast<float>(i) * pi / 100) * Vec2(1, 0), z);
    const ConvexHull hull = *ConvexHull::from_points(cloud);
    CHECK(hull.vertices().size() == 400);
    CHECK(hull.face_count() == 202);
    check_holds(hull, cloud, 1e-6);
}

TEST_CASE("A hull holds all the points of slabs, needles, and tiny, huge and distant clouds") {
    Dice dice(4);
    for (const Vec3& size :
         {Vec3(1), Vec3(1, 1, 1e-4F), Vec3(1, 1, 0), Vec3(1, 1e-4F, 1e-4F), Vec3(1, 0, 0), Vec3(1e-20F), Vec3(1e20F)}) {
        for (int i = 0; i < 10; ++i) {
            CAPTURE(size.x, size.y, size.z, i);
            const float away = i % 2 == 0 ? 0 : 100 * size.x;
            const Pose3 pose = dice.pose<3>(away);
            std::vector<Vec3> cloud(100, Vec3(0));
            for (Vec3& p : cloud) p = pose * (dice.point<3>(1) * size);
            check_holds(*ConvexHull::from_points(cloud), cloud, 2e-6 * double{size.x + away});
        }
    }
}

TEST_CASE("Thousands of points on a sphere are all corners of a closed surface") {
    Dice dice(5);
    std::vector<Vec<3, double>> cloud(5000, Vec<3, double>(0));
    for (auto& p : cloud) p = glm::normalize(glm::dvec3(dice.point<3>(1)));
    const auto hull = *Hull<3, double>::from_points(cloud);
    CHECK(hull.vertices().size() == 5000);
    CHECK(hull.face_count() == 2 * 5000 - 4);
    CHECK(is_closed(hull));
}

TEST_CASE("A flat cloud gives two faces back to back, and a line or a point none") {
    const ConvexHull flat =
        *ConvexHull::from_points({{0, 0, 0}, {2, 0, 2}, {1, 1, 1}, {2, 2, 2}, {0, 2, 0}, {1, 0, 1}});
    CHECK(flat.vertices().size() == 4);
    REQUIRE(flat.face_count() == 2);
    CHECK(about(flat.face_normal(0), -flat.face_normal(1)));

    const ConvexHull line = *ConvexHull::from_points({{1, 2, 3}, {3, 6, 9}, {0, 0, 0}, {2, 4, 6}});
    CHECK(line.vertices().size() == 2);
    CHECK(line.face_count() == 0);
    check_box(bounds(line), {{0, 0, 0}, {3, 6, 9}});

    const ConvexHull point = *ConvexHull::from_points({{1, 2, 3}, {1, 2, 3}});
    CHECK(point.vertices().size() == 1);
    CHECK(bounds(point) == Aabb3{{1, 2, 3}, {1, 2, 3}});
}

TEST_CASE("A polygon keeps only its corners, counter-clockwise") {
    const auto hull = *ConvexPolygon::from_points({{0, 2}, {1, 1}, {2, 2}, {2, 1}, {2, 0}, {0, 0}, {1, 0}, {2, 2}});
    std::vector<Vec2> ring(hull.vertices().begin(), hull.vertices().end());
    std::rotate(ring.begin(), std::find(ring.begin(), ring.end(), Vec2(0)), ring.end());
    CHECK(ring == std::vector<Vec2>{{0, 0}, {2, 0}, {2, 2}, {0, 2}});
    CHECK(ConvexPolygon::from_points({{0, 0}, {2, 2}, {1, 1}})->vertices().size() == 2);
    CHECK(ConvexPolygon::from_points({{5, 5}})->vertices().size() == 1);
}

TEST_CASE("A point one rounding step outside a side is a corner") {
    const float above = std::nextafter(1.0F, 2.0F);
    CHECK(ConvexPolygon::from_points({{0, 0}, {2, 0}, {2, 1}, {0, 1}, {1, above}})->vertices().size() == 5);
    auto cloud = corners_of<3>(Vec3(1));
    cloud.emplace_back(0, above, 0);
    CHECK(ConvexHull::from_points(cloud)->vertices().size() == 9);
}

TEST_CASE("A hull is built from any range of points") {
    const Vec2 plain[] = {{0, 0}, {1, 0}, {0, 1}};
    CHECK(ConvexPolygon::from_points(plain)->vertices().size() == 3);
    CHECK(ConvexPolygon::from_points(std::span(plain).first(2))->vertices().size() == 2);
    CHECK(ConvexPolygon::from_points(std::list(std::begin(plain), std::end(plain)))->vertices().size() == 3);
    CHECK(ConvexPolygon::from_points(std::to_array(plain))->vertices().size() == 3);
}

TEST_CASE("A hull refuses an empty cloud, and names the first point that is not finite") {
    const auto none = ConvexHull::from_points(std::vector<Vec3>{});
    REQUIRE_FALSE(none.has_value());
    CHECK(none.error().code == ErrorCode::empty);
    for (const float bad : {not_a_number, inf, -inf}) {
        const auto hull = ConvexPolygon::from_points({{0, 0}, {1, 0}, {0, bad}, {bad, 0}});
        REQUIRE_FALSE(hull.has_value());
        CHECK(hull.error().code == ErrorCode::not_finite);
        CHECK(hull.error().index == 2);
    }
}

TEST_CASE("A hull refuses one point more than its limit") {
    const auto hull = ConvexPolygon::from_points(std::vector<Vec2>(ConvexPolygon::max_points + 1, Vec2(0)));
    REQUIRE_FALSE(hull.has_value());
    CHECK(hull.error().code == ErrorCode::too_large);
}

TEST_CASE("Copies of a hull share their vertices, which outlive the original") {
    std::optional<ConvexHull> original = box_hull<3>({1, 2, 3});
    const ConvexHull copy = *original;
    CHECK(copy.vertices().data() == original->vertices().data());
    original.reset();
    check_box(bounds(copy), {{-1, -2, -3}, {1, 2, 3}});
}

TEST_CASE("The hull's predicates are exact where doubles cancel") {
    // Cassini's identity: consecutive Fibonacci pairs span an area of 1, alternating in sign, however large they are.
    double a = 1;
    double b = 1;
    const glm::dvec3 origin(0);
    for (double sign = 1; a + b < 0x1p50; sign = -sign) {
        const double c = a + b;
        CHECK(detail::exact_area({0, 0}, {a, b}, {b, c}) == sign);
        CHECK(detail::exact_normal(origin, {a, b, 0}, {b, c, 0}) == glm::dvec3(0, 0, sign));
        CHECK(detail::exact_volume(origin, {a, b, c}, {b, c, -a}, {a + b, b + c, c - a}) == 0);
        CHECK(detail::exact_volume(origin, {a, b, c}, {b, c, -a}, {a + b, b + c, c - a + 1}) == sign);
        a = b;
        b = c;
    }
}

TEST_CASE("A hull is built at the very end of the range of double") {
    const double most = std::numeric_limits<double>::max();
    const auto hull = Hull<2, double>::from_points({{most, -most}, {most, 0}, {most, most}});
    CHECK(hull->vertices().size() == 2);
}
