#include "catch.hpp"
#include "support/cases.hpp"

#include <graze/narrow/detail/gjk/gjk_contact.hpp>
#include <graze/narrow/detail/gjk/simplex_cache.hpp>

using namespace graze;
using namespace graze::detail;
using reference::point;

namespace {

/// Two clouds of up to eight points. On a grid they are often flat, in line, parallel or exactly touching.
template <int D>
struct Clouds {
    Hull<D, double> a;
    Hull<D, double> b;
    reference::Model model_a;
    reference::Model model_b;

    static Clouds draw(reference::Dice<D>& dice, double spread, bool is_on_grid) {
        std::vector<Wide<D>> points[2];
        reference::Model models[2];
        for (int side = 0; side < 2; ++side) {
            const glm::dvec3 center = dice.in_box(-spread, spread);
            for (int count = 1 + dice.below(8); count > 0; --count) {
                const glm::dvec3 p = center + dice.in_box(-1, 1);
                points[side].emplace_back(is_on_grid ? glm::round(p) : p);
                models[side].points.push_back(point(points[side].back()));
            }
        }
        return {*Hull<D, double>::from_points(points[0]), *Hull<D, double>::from_points(points[1]), models[0],
                models[1]};
    }

    [[nodiscard]] MinkowskiDifference<D, double> difference() const { return {form_of(a), form_of(b)}; }
    [[nodiscard]] double distance() const {
        return static_cast<double>(reference::signed_distance(model_a, model_b, D));
    }

    /// The normal shows the distance, and the points are on the shapes and that far apart.
    void check(const ClosestPoints<D>& found, double wanted) const {
        const Wide<D> origin = difference().origin;
        CHECK(std::abs(found.distance - wanted) < 1e-9);
        CHECK(std::abs(reference::gap(model_a, model_b, point(found.normal)) - wanted) < 1e-9);
        CHECK(norm(found.on_b - found.on_a - found.normal * wanted) < 1e-8);
        CHECK_FALSE(reference::is_outside(model_a, point(origin + found.on_a), 1e-8));
        CHECK_FALSE(reference::is_outside(model_b, point(origin + found.on_b), 1e-8));
    }
};

template <int D>
GjkOutcome run_gjk(const MinkowskiDifference<D, double>& shapes, double limit, Simplex<D>& simplex,
                   ClosestPoints<D>& out) {
    simplex.start(shapes.support(shapes.first_direction()), Wide<D>(0));
    return gjk(shapes, Wide<D>(0), limit, shapes.tiny, simplex, out);
}

template <int D>
void check_gjk() {
    reference::Dice<D> dice(D);
    int apart = 0;
    for (int i = 0; i < 2000; ++i) {
        CAPTURE(D, i);
        const auto clouds = Clouds<D>::draw(dice, 1.5, i % 2 == 0);
        const double truth = clouds.distance();
        Simplex<D> simplex;
        ClosestPoints<D> found;
        const GjkOutcome outcome = run_gjk(clouds.difference(), 100, simplex, found);
        if (truth < 1e-9) {
            CHECK((outcome == GjkOutcome::reached || std::abs(found.distance) < 1e-9));
            continue;
        }
        ++apart;
        REQUIRE(outcome == GjkOutcome::measured);
        simplex.witnesses(Wide<D>(0), found);
        clouds.check(found, truth);

        REQUIRE(run_gjk(clouds.difference(), truth * 0.99, simplex, found) == GjkOutcome::beyond);
        CHECK(reference::gap(clouds.model_a, clouds.model_b, point(found.normal)) > truth * 0.98);
    }
    CHECK(apart > 1000);
}

template <int D>
void check_epa() {
    reference::Dice<D> dice(D);
    int overlapping = 0;
    for (int i = 0; i < 600; ++i) {
        CAPTURE(D, i);
        const auto clouds = Clouds<D>::draw(dice, 0.3, i % 2 == 0);
        const auto shapes = clouds.difference();
        Simplex<D> simplex;
        ClosestPoints<D> unused;
        if (run_gjk(shapes, 100, simplex, unused) != GjkOutcome::reached) continue;
        // The reference finds no direction for two that lie in one line.
        const double truth = clouds.distance();
        overlapping += truth < -0.01;
        clouds.check(Epa<D, double>::find(shapes, simplex), truth > -100 ? truth : 0);
    }
    CHECK(overlapping > 150);
}

} // namespace

TEST_CASE("GJK measures the gap between two clouds, or proves it wider than a limit", "[gjk]") {
    check_gjk<2>();
    check_gjk<3>();
}

TEST_CASE("EPA finds the least depth of two clouds, flat and touching ones too", "[epa]") {
    check_epa<2>();
    check_epa<3>();
}

TEST_CASE("EPA finds the least depth when its polytope fills up", "[epa]") {
    // Around the centre of a nearly round hull, hundreds of faces are almost as near as the nearest.
    reference::Dice<3> dice(7);
    std::vector<Wide<3>> points(600);
    for (Wide<3>& p : points) p = dice.direction();
    const auto hull = *Hull<3, double>::from_points(points);
    for (int i = 0; i < 10; ++i) {
        const Wide<3> inside = dice.in_box(-0.002, 0.002);
        double least = 2;
        for (std::size_t f = 0; f < hull.face_count(); ++f)
            least = std::min(least, dot(hull.vertices()[hull.face(f)[0]] - inside, hull.face_normal(f)));
        const MinkowskiDifference<3, double> shapes(form_of(hull), Ball<3, double>{inside, 0});
        Simplex<3> simplex;
        ClosestPoints<3> unused;
        REQUIRE(run_gjk(shapes, 100, simplex, unused) == GjkOutcome::reached);
        CHECK(std::abs(Epa<3, double>::find(shapes, simplex).distance + least) < 1e-9);
    }
}

TEST_CASE("A simplex cache left by another pair does not change GJK's answer", "[gjk]") {
    reference::Dice<3> dice(5);
    SimplexCache<3> cache;
    for (int i = 0; i < 500; ++i) {
        CAPTURE(i);
        const auto clouds = Clouds<3>::draw(dice, 1.5, false);
        const auto contact = warm_contact(clouds.difference(), 100, cache);
        REQUIRE(contact);
        CHECK(std::abs(contact->depth + clouds.distance()) < 1e-9);
    }
}
