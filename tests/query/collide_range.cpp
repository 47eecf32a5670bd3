#include "support/expect.hpp"

#include <graze/broad/brute_force.hpp>
#include <graze/broad/orthtree.hpp>
#include <graze/broad/uniform_grid.hpp>
#include <graze/query/collide_range.hpp>

using namespace graze;
using namespace expect;

namespace {

using Pairs = std::vector<std::pair<std::uint32_t, std::uint32_t>>;

template <class Shapes, class Broad>
Pairs touching(const Shapes& shapes, Broad& broad_phase, float margin = 0) {
    Pairs pairs;
    CHECK(collide(shapes, broad_phase,
                  [&](std::uint32_t i, std::uint32_t j, const Manifold2&) { pairs.emplace_back(i, j); },
                  {.margin = margin}));
    std::sort(pairs.begin(), pairs.end());
    return pairs;
}

} // namespace

TEMPLATE_TEST_CASE("A range gives every touching pair once as it moves, grows and shrinks", "", BruteForce<2>,
                   UniformGrid<2>, Orthtree<2>) {
    Dice dice(15);
    TestType broad_phase;
    std::vector<Circle> circles;
    for (const std::size_t count : {0U, 100U, 100U, 300U, 40U, 1U, 0U, 200U}) {
        circles.resize(count);
        for (const float margin : {0.0F, 0.7F, -0.2F}) {
            CAPTURE(count, margin);
            for (Circle& c : circles) c = {dice.point<2>(10), dice.between(0.1F, 1)};
            Pairs wanted;
            for (std::uint32_t i = 0; i < count; ++i)
                for (std::uint32_t j = i + 1; j < count; ++j)
                    if (glm::distance(circles[i].center, circles[j].center) <=
                        circles[i].radius + circles[j].radius + margin)
                        wanted.emplace_back(i, j);
            CHECK(touching(circles, broad_phase, margin) == wanted);
        }
    }
}

TEST_CASE("A range's manifold points from the lower index to the higher") {
    const Circle circles[] = {{{1.5F, 0}, 1}, {{0, 0}, 1}};
    UniformGrid<2> grid;
    Manifold2 seen;
    collide(circles, grid, [&](std::uint32_t, std::uint32_t, const Manifold2& m) { seen = m; });
    CHECK(about(seen.normal, {-1, 0}));
    CHECK(about(seen.depth, 0.5));
}

TEST_CASE("A callback that returns false ends the search of a range, and the next one is whole") {
    const std::vector<Circle> pile(10, {{0, 0}, 1});
    UniformGrid<2> grid;
    int calls = 0;
    CHECK(collide(pile, grid, [&](std::uint32_t, std::uint32_t, const Manifold2&) { return ++calls < 3; }));
    CHECK(calls == 3);
    CHECK(touching(pile, grid).size() == 45);
}

TEST_CASE("An invalid shape in a range touches nothing until it is mended") {
    std::vector<Circle> circles{{{0, 0}, 1}, {{not_a_number, 0}, 1}, {{1, 0}, 1}, {{0, 0}, -1}};
    UniformGrid<2> grid;
    CHECK(touching(circles, grid) == Pairs{{0, 2}});
    CHECK(touching(circles, grid, inf) == Pairs{{0, 2}});
    circles[1].center.x = 2.5F;
    CHECK(touching(std::span(circles).first(3), grid) == Pairs{{0, 2}, {1, 2}});
}

TEST_CASE("A range reports the same pairs as two shapes do, also at the very edge of the margin") {
    Dice dice(16);
    BruteForce<2> broad_phase;
    int lost = 0;
    for (int i = 0; i < 500; ++i) {
        const float x = dice.between(-9, 9);
        const float margin = i % 2 == 0 ? 0 : dice.between(0, 1);
        const float radius = dice.between(0.1F, 9);
        const Circle circles[] = {{{x, 0}, radius}, {{x + (2 * radius + margin), 0}, radius}};
        const bool wanted = collide(circles[0], circles[1], {.margin = margin}).has_value();
        lost += static_cast<int>(touching(circles, broad_phase, margin).empty() == wanted);
    }
    CHECK(lost == 0);
}
