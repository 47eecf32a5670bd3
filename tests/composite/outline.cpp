#include "check_error.hpp"
#include "support/expect.hpp"

#include <graze/composite/compound.hpp>
#include <graze/query/mass.hpp>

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

template <class Points, class Point>
bool encloses(const Points& ring, const Point& p) {
    bool inside = false;
    for (std::size_t i = 0; i < ring.size(); ++i) {
        const Point a = ring[i];
        const Point b = ring[(i + 1) % ring.size()];
        inside ^= (a.y > p.y) != (b.y > p.y) && (side_of(a, b, p) > 0) == (b.y > a.y);
    }
    return inside;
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
    const auto corners = [&](std::size_t i) {
        return std::span(detail::form_of(compound.child(i)).hull.data->vertices);
    };
    for (std::size_t i = 0; i < compound.child_count(); ++i) {
        area -= area_of(corners(i));
        for (const Vec<2, T>& p : corners(i)) REQUIRE(std::find(given.begin(), given.end(), p) != given.end());
    }
    CHECK(area == 0);
    for (const Vec<2, T>& corner : given) {
        const Vec<2, T> p = corner + Vec<2, T>(0.3183, -0.1414);
        int excess = 0;
        for (std::size_t r = 0; r < rings.size(); ++r) excess += encloses(rings[r], p) ? (r == 0 ? -1 : 1) : 0;
        for (std::size_t i = 0; i < compound.child_count(); ++i) excess += encloses(corners(i), p) ? 1 : 0;
        REQUIRE(excess == 0);
    }
}

/// Whether two edges of a ring with no repeated neighbours share more than they must.
template <class T>
bool edges_meet(const Ring<T>& ring, std::size_t i, std::size_t j) {
    const auto a = ring[i], b = ring[(i + 1) % ring.size()], c = ring[j], d = ring[(j + 1) % ring.size()];
    const auto is_on = [](auto from, auto to, auto p) {
        return side_of(from, to, p) == 0 && dot(from - p, to - p) <= 0;
    };
    if (j == i + 1) return is_on(a, b, d) || is_on(c, d, a);
    if (i == 0 && j + 1 == ring.size()) return is_on(a, b, c) || is_on(c, d, b);
    return is_on(a, b, c) || is_on(a, b, d) || is_on(c, d, a) || is_on(c, d, b) ||
           (side_of(a, b, c) * side_of(a, b, d) < 0 && side_of(c, d, a) * side_of(c, d, b) < 0);
}

} // namespace

TEMPLATE_TEST_CASE("An outline is covered exactly, or refused with two edges that meet", "[compound]", float, double) {
    using T = TestType;
    std::mt19937 random(7);
    int accepted = 0;
    for (int round = 0; round < 1500; ++round) {
        Ring<T> ring;
        for (const auto count = 4 + random() % 12; ring.size() < count;) {
            const Vec<2, T> p{random() % 7, random() % 7};
            if (ring.empty() || (p != ring.back() && p != ring.front())) ring.push_back(p);
        }
        // Reversing the stretch between two edges that cross untangles them.
        bool is_simple = true;
        for (int pass = round % 5; pass >= 0; --pass) {
            for (std::size_t j = 0; j < ring.size(); ++j) {
                for (std::size_t i = 0; i < j; ++i) {
                    if (!edges_meet(ring, i, j)) continue;
                    if (pass == 0) is_simple = false;
                    else if (ring[i] != ring[j] && ring[i + 1] != ring[(j + 1) % ring.size()])
                        std::reverse(ring.data() + i + 1, ring.data() + j + 1);
                }
            }
        }
        if (area_of(ring) == 0) continue;
        const auto made = Compound<2, T>::from_outline(ring);
        REQUIRE(made.has_value() == is_simple);
        accepted += is_simple ? 1 : 0;
        if (made) check_cover<T>(*made, {ring});
        else CHECK(edges_meet(ring, made.error().index, made.error().other_index));
    }
    CHECK(accepted > 400);
    CHECK(accepted < 1400);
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
