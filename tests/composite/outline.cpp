#include "check_error.hpp"
#include "support/expect.hpp"

#include <graze/composite/compound.hpp>
#include <graze/query/mass.hpp>

#include <array>
#include <numeric>

using namespace graze;
using namespace expect;

namespace {

/// A range that repeats one value for ever.
template <class X>
struct Endless {
    X value;

    [[nodiscard]] Endless begin() const { return *this; }
    [[nodiscard]] Endless end() const { return *this; }
    const X& operator*() const { return value; }
    Endless& operator++() { return *this; }
    bool operator!=(const Endless&) const { return true; }
};

template <class T>
using Ring = std::vector<Vec<2, T>>;

template <class T>
double side_of(const Vec<2, T>& a, const Vec<2, T>& b, const Vec<2, T>& p) {
    return double{(b.x - a.x) * (p.y - a.y) - (b.y - a.y) * (p.x - a.x)};
}

template <class Points>
double area_of(const Points& ring) {
    double twice = 0;
    for (std::size_t i = 2; i < ring.size(); ++i) twice += side_of(ring[0], ring[i - 1], ring[i]);
    return std::abs(twice) / 2;
}

template <class T>
std::span<const Vec<2, T>> corners_of(const Compound<2, T>& compound, std::size_t child) {
    return detail::form_of(compound.child(child)).hull.data->vertices;
}

/// An edge, by its index through all the rings.
template <class T>
std::array<Vec<2, T>, 2> edge_of(const std::vector<Ring<T>>& rings, std::size_t i) {
    std::size_t r = 0;
    while (i >= rings.at(r).size()) i -= rings[r++].size();
    return {rings[r][i], rings[r][(i + 1) % rings[r].size()]};
}

template <class Edge>
bool edges_cross(const Edge& e, const Edge& f) {
    return side_of(e[0], e[1], f[0]) * side_of(e[0], e[1], f[1]) < 0 &&
           side_of(f[0], f[1], e[0]) * side_of(f[0], f[1], e[1]) < 0;
}

template <class Edge>
bool edges_meet(const Edge& e, const Edge& f) {
    const auto is_on = [](const Edge& edge, auto p) {
        return side_of(edge[0], edge[1], p) == 0 && dot(edge[0] - p, edge[1] - p) <= 0;
    };
    return edges_cross(e, f) || is_on(e, f[0]) || is_on(e, f[1]) || is_on(f, e[0]) || is_on(f, e[1]);
}

template <class T>
bool has_crossing_edges(const std::vector<Ring<T>>& rings) {
    std::size_t count = 0;
    for (const Ring<T>& ring : rings) count += ring.size();
    for (std::size_t j = 0; j < count; ++j)
        for (std::size_t i = 0; i < j; ++i)
            if (edges_cross(edge_of(rings, i), edge_of(rings, j))) return true;
    return false;
}

/// A point just to each side of each stretch of edge between whole points, so some lie in every region.
template <class T>
Ring<double> probes_of(const std::vector<Ring<T>>& rings) {
    Ring<double> probes;
    for (const Ring<T>& ring : rings) {
        for (std::size_t i = 0; i < ring.size(); ++i) {
            const glm::dvec2 from(ring[i]);
            const glm::dvec2 edge = glm::dvec2(ring[(i + 1) % ring.size()]) - from;
            const int steps = std::gcd(static_cast<int>(edge.x), static_cast<int>(edge.y));
            for (int k = 0; k < steps; ++k)
                for (const double side : {-1e-5, 1e-5})
                    probes.push_back(from + edge * ((k + 0.4142) / steps) + glm::dvec2(-edge.y, edge.x) * side);
        }
    }
    return probes;
}

/// How often a ring winds around a point, in the sense of its signed area.
template <class Points>
int winding_of(const Points& ring, const glm::dvec2& p) {
    int turns = 0;
    double area = 0;
    for (std::size_t i = 0; i < ring.size(); ++i) {
        const glm::dvec2 a(ring[i]);
        const glm::dvec2 b(ring[(i + 1) % ring.size()]);
        area += a.x * b.y - a.y * b.x;
        if ((a.y > p.y) != (b.y > p.y) && (side_of(a, b, p) > 0) == (b.y > a.y)) turns += b.y > a.y ? 1 : -1;
    }
    return area < 0 ? -turns : turns;
}

template <class T>
int parts_around(const Compound<2, T>& compound, const glm::dvec2& p) {
    int count = 0;
    for (std::size_t i = 0; i < compound.child_count(); ++i) count += winding_of(corners_of(compound, i), p);
    return count;
}

/// The children must cover the outline less its holes, once, with no corners of their own. Takes small whole numbers.
template <class T>
void check_cover(const Compound<2, T>& compound, const std::vector<Ring<T>>& rings) {
    Ring<T> given;
    double area = 2 * area_of(rings[0]);
    for (const Ring<T>& ring : rings) {
        area -= area_of(ring);
        given.insert(given.end(), ring.begin(), ring.end());
    }
    bool are_given = true;
    for (std::size_t i = 0; i < compound.child_count(); ++i) {
        area -= area_of(corners_of(compound, i));
        for (const Vec<2, T>& p : corners_of(compound, i))
            are_given &= std::find(given.begin(), given.end(), p) != given.end();
    }
    REQUIRE(are_given);
    REQUIRE(area == 0);
    int wrong = 0;
    for (const glm::dvec2& p : probes_of(rings)) {
        int cover = 2 * winding_of(rings[0], p);
        for (const Ring<T>& ring : rings) cover -= winding_of(ring, p);
        wrong += parts_around(compound, p) != cover ? 1 : 0;
    }
    REQUIRE(wrong == 0);
}

template <class T>
Result<Compound<2, T>> build(const std::vector<Ring<T>>& rings) {
    return Compound<2, T>::from_outline(rings[0], std::span(rings).subspan(1));
}

/// A ring on a grid so small that it mostly touches itself, and does not lie in a line.
template <class T>
Ring<T> draw_ring(std::mt19937& random, std::size_t most, unsigned side) {
    for (;;) {
        Ring<T> ring(3 + random() % (most - 2));
        for (Vec<2, T>& p : ring) p = {random() % side, random() % side};
        // Reversing the stretch between two edges that cross untangles them.
        for (auto pass = random() % 6; pass > 0; --pass)
            for (std::size_t j = 0; j < ring.size(); ++j)
                for (std::size_t i = 0; i < j; ++i)
                    if (edges_cross(std::array{ring[i], ring[i + 1]}, std::array{ring[j], ring[(j + 1) % ring.size()]}))
                        std::reverse(ring.data() + i + 1, ring.data() + j + 1);
        for (const Vec<2, T>& p : ring)
            if (side_of(ring[0], ring[1], p) != 0) return ring;
    }
}

} // namespace

TEMPLATE_TEST_CASE("Rings are covered exactly unless they cross, overlap or leave nothing", "[compound]", float,
                   double) {
    using T = TestType;
    std::mt19937 random(7);
    int accepted = 0;
    int passed_through = 0;
    int strayed = 0;
    for (int round = 0; round < 6000; ++round) {
        CAPTURE(round);
        const auto side = static_cast<unsigned>(3 + random() % 4);
        std::vector<Ring<T>> rings{draw_ring<T>(random, 16, side)};
        if (round % 2 == 0) rings[0] = {{0, 0}, {side - 1, 0}, {side - 1, side - 1}, {0, side - 1}};
        for (auto holes = random() % 4; holes > 0; --holes) {
            rings.push_back(draw_ring<T>(random, 6, side));
            if (has_crossing_edges(rings) && random() % 8 != 0) rings.pop_back();
        }

        bool is_tangled = has_crossing_edges(rings);
        bool overlaps = false;
        bool has_area = false;
        for (const glm::dvec2& p : probes_of(rings)) {
            int cover = 2 * winding_of(rings[0], p);
            for (const Ring<T>& ring : rings) {
                const int turns = winding_of(ring, p);
                is_tangled |= turns != 0 && turns != 1;
                cover -= turns;
            }
            overlaps |= cover < 0;
            has_area |= cover > 0;
        }

        const auto made = build(rings);
        REQUIRE(made.has_value() == (!is_tangled && !overlaps && has_area));
        if (made) {
            ++accepted;
            check_cover(*made, rings);
        } else if (const Error error = made.error(); error.code == ErrorCode::self_crossing) {
            passed_through += has_crossing_edges(rings) ? 0 : 1;
            REQUIRE((is_tangled || overlaps));
            REQUIRE(error.index < error.other_index);
            REQUIRE(edges_meet(edge_of(rings, error.index), edge_of(rings, error.other_index)));
        } else {
            strayed += overlaps ? 1 : 0;
            REQUIRE_FALSE(is_tangled);
            REQUIRE(error.code == (overlaps ? ErrorCode::out_of_range : ErrorCode::empty));
        }
    }
    CHECK(accepted > 2000);
    CHECK(passed_through > 200);
    CHECK(strayed > 100);
}

TEMPLATE_TEST_CASE("A bitmap is the same as a hole for each empty pixel, or as one ring with slits", "[compound]",
                   float, double) {
    using T = TestType;
    constexpr int side = 8;
    std::mt19937 random(11);
    for (int round = 0; round < 150; ++round) {
        CAPTURE(round);
        const int shear = round % 3 - 1;
        const auto place = [&](double x, double y) {
            return Vec<2, T>(x + shear * y, y + round % 2 * (x + shear * y));
        };
        std::vector<Ring<T>> rings{{place(0, 0), place(side, 0), place(side, side), place(0, side)}};
        Ring<T> slit = rings[0];
        bool is_solid[side][side];
        for (int y = side - 1; y >= 0; --y) {
            slit.push_back(place(0, y));
            for (int x = 0; x < side; ++x) {
                is_solid[y][x] = x + y == 0 || random() % 5 < 3;
                if (is_solid[y][x]) continue;
                Ring<T> hole{place(x, y), place(x, y + 1), place(x + 1, y + 1), place(x + 1, y)};
                slit.insert(slit.end(), hole.begin(), hole.end());
                if (random() % 2 == 0) std::reverse(hole.begin(), hole.end());
                rings.push_back(hole);
            }
            slit.push_back(place(0, y));
        }
        for (const auto& given : {rings, {slit}}) {
            const auto made = build(given);
            REQUIRE(made);
            check_cover(*made, given);
            int wrong = 0;
            for (int i = 0; i < side * side; ++i) {
                const auto row = i / side;
                const glm::dvec2 p(place(i % side + 0.3183, row + 0.1414));
                wrong += parts_around(*made, p) != int{is_solid[i / side][i % side]} ? 1 : 0;
            }
            REQUIRE(wrong == 0);
        }
    }
}

TEMPLATE_TEST_CASE("Slits, spikes, shared edges and holes of under three points add no parts", "[compound]", float,
                   double) {
    using C = Compound<2, TestType>;
    const Ring<TestType> square{{0, 0}, {4, 0}, {4, 4}, {0, 4}};
    CHECK(C::from_outline({{0, 0}, {2, 2}, {0, 0}, {4, 0}, {9, -3}, {4, 0}, {4, 4}, {0, 4}})->child_count() == 1);
    CHECK(C::from_outline(square, {{{0, 0}, {1, 0}, {1, 4}, {0, 4}}})->child_count() == 1);
    CHECK(C::from_outline(square, {{{1, 0}, {2, 0}, {2, 4}, {1, 4}}})->child_count() == 2);
    CHECK(C::from_outline(square, std::vector<Ring<TestType>>{{}, {{1, 1}}, {{2, 2}, {9, 2}}})->child_count() == 1);
}

TEST_CASE("An outline may run along itself any number of times", "[compound]") {
    // Cutting each of these edges at the vertices on it would make over a billion pieces.
    constexpr int turns = 30000;
    std::vector<Vec2> ring{{0, 0}};
    for (int i = 1; i < turns; ++i) ring.insert(ring.end(), {{2 * turns - i, 0}, {i, 0}});
    ring.insert(ring.end(), {{2 * turns, 0}, {0, 2}});
    CHECK(about(mass_properties(*Compound2::from_outline(ring))->volume, 2 * turns, 0.01));
}

TEMPLATE_TEST_CASE("An outline takes holes, either winding, and repeated and collinear points", "[compound]", float,
                   double) {
    using C = Compound<2, TestType>;
    std::vector<Ring<TestType>> rings{{{0, 0}, {0, 0}, {5, 0}, {20, 0}, {20, 9}, {20, 9}, {10, 7}, {0, 9}, {0, 0}},
                                      {{1, 1}, {4, 1}, {4, 4}, {1, 4}},
                                      {{6, 1}, {6, 5}, {9, 5}, {7, 3}, {9, 1}, {9, 1}},
                                      {{12, 2}, {18, 2}, {15, 6}},
                                      {{11, 1}, {12, 1}, {13, 1}}};
    for (unsigned turned = 0; turned < 8; ++turned) {
        std::reverse(rings[turned % 4].begin(), rings[turned % 4].end());
        check_cover(*C::from_outline(rings[0], std::span(rings).subspan(1)), rings);
        CHECK(C::from_outline(rings[0])->child_count() <= 3);
    }
    CHECK(C::from_outline({{0, 0}, {1, 0}, {2, 0}, {2, 2}, {0, 2}})->child_count() == 1);
    CHECK(C::from_outline({{0, 0}, {3, 0}, {3, 3}, {0, 3}}, {{{1, 1}, {2, 1}, {2, 2}, {1, 2}}})->child_count() == 4);
    check_cover<TestType>(*C::from_outline({{0, 0}, {0, 0}, {2, 1}}), {{{0, 0}, {2, 1}}});
}

TEST_CASE("A comb splits into its back and its teeth", "[compound]") {
    constexpr int teeth = 300;
    std::vector<Vec2> comb{{0, 2 * teeth - 1}, {0, 0}};
    for (int y = 0; y < 2 * teeth; y += 2) comb.insert(comb.end(), {{1, y}, {50, y}, {50, y + 1}, {1, y + 1}});
    const Compound2 made = *Compound2::from_outline(comb);
    CHECK(made.child_count() == teeth + 1);
    CHECK(about(mass_properties(made)->volume, 2 * teeth - 1 + 49 * teeth, 0.01));
}

TEMPLATE_TEST_CASE("A bad outline is refused with its cause and place", "[compound]", float, double) {
    using C = Compound<2, TestType>;
    const Ring<TestType> square{{0, 0}, {9, 0}, {9, 9}, {0, 9}};
    check_error(C::from_outline(Ring<TestType>{}), ErrorCode::empty, 0);
    check_error(C::from_outline({{0, 0}, {1, 1}}), ErrorCode::wrong_count, 0);
    check_error(C::from_outline({{0, 0}, {1, 1}, {not_a_number, 0}}), ErrorCode::not_finite, 2);
    check_error(C::from_outline(Endless<Vec<2, TestType>>{}), ErrorCode::too_large, C::max_outline_points);
    check_error(C::from_outline({{0, 0}, {0, 0}, {2, 2}, {2, 0}, {0, 2}}), ErrorCode::self_crossing, 1, 3);
    check_error(C::from_outline(square, {{{1, 1}, {2, inf}, {2, 2}}}), ErrorCode::not_finite, 5);
    check_error(C::from_outline(square, {{{-1, 4}, {2, 4}, {2, 5}}}), ErrorCode::self_crossing, 3, 4);
    check_error(C::from_outline(square, {{{12, 1}, {11, 1}, {12, 2}}}), ErrorCode::out_of_range, 4);
    check_error(C::from_outline(square, {{{-1, -1}, {30, -1}, {-1, 30}}}), ErrorCode::out_of_range, 4);
    check_error(C::from_outline(square, {{{1, 1}, {8, 1}, {1, 8}}, {{2, 2}, {3, 2}, {2, 3}}}), ErrorCode::out_of_range,
                7);
    check_error(C::from_outline({{0, 0}, {1, 0}, {2, 0}}, {{{1, 1}, {8, 1}, {1, 8}}}), ErrorCode::out_of_range, 3);
}

TEMPLATE_TEST_CASE("Rings that pass through each other at a vertex or along a stretch cross", "[compound]", float,
                   double) {
    using C = Compound<2, TestType>;
    const Ring<TestType> square{{0, 0}, {9, 0}, {9, 9}, {0, 9}};
    constexpr ErrorCode crossing = ErrorCode::self_crossing;
    check_error(C::from_outline({{0, 0}, {1, 1}, {3, 3}, {3, -1}, {1, 1}, {0, 2}}), crossing, 1, 4);
    check_error(C::from_outline({{0, 0}, {1, 1}, {3, 3}, {3, -1}, {0, 2}}), crossing, 1, 3);
    check_error(C::from_outline({{0, 0}, {1, 1}, {2, 1}, {4, 3}, {4, -1}, {2, 1}, {1, 1}, {0, 2}}), crossing, 1, 6);
    check_error(C::from_outline({{0, 0}, {2, 0}, {0, 2}, {0, 0}, {2, 0}, {0, 2}}), crossing, 0, 3);
    check_error(C::from_outline(square, {{{-1, 4}, {0, 3}, {1, 4}, {0, 5}}}), crossing, 3, 5);
    check_error(C::from_outline(square, {{{1, 1}, {4, 1}, {4, 4}, {1, 4}}, {{3, 2}, {4, 2}, {5, 3}, {4, 3}}}), crossing,
                5, 9);
    // A hole that only touches is outside, or inside another, all the same.
    check_error(C::from_outline(square, {{{9, 1}, {12, 1}, {9, 4}}}), ErrorCode::out_of_range, 4);
    check_error(C::from_outline(square, {{{1, 1}, {2, 1}, {1, 2}}, {{1, 1}, {8, 1}, {1, 8}}}), ErrorCode::out_of_range,
                4);
    check_error(C::from_outline(square, {{{1, 1}, {8, 1}, {1, 8}}, {{1, 1}, {8, 1}, {1, 8}}}), ErrorCode::out_of_range,
                7);
}

TEMPLATE_TEST_CASE("An outline with no area left, or with endless holes, is refused", "[compound]", float, double) {
    using C = Compound<2, TestType>;
    const Ring<TestType> square{{0, 0}, {9, 0}, {9, 9}, {0, 9}};
    check_error(C::from_outline(square, {{{0, 0}, {9, 0}, {9, 9}}, {{0, 0}, {0, 9}, {9, 9}}}), ErrorCode::empty, 0);
    check_error(C::from_outline({{0, 0}, {1, 0}, {1, 1}, {1, 0}}), ErrorCode::empty, 0);
    check_error(C::from_outline(square, Endless<Ring<TestType>>{}), ErrorCode::too_large, 4);
}
