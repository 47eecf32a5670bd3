// Built with -ffast-math: ordinary queries must stay right, and those on bad numbers must end.

#include "answers.hpp"
#include "support/judge.hpp"

#include <bit>
#include <cstdio>
#include <cstdlib>

namespace {

template <int D>
bool are_ordinary_pairs_right() {
    using namespace reference;
    bool are_right = true;
    for (const Group group : {Group::ordinary, Group::resting, Group::grid}) {
        for_each_case<D>(group, [&](Pair pair, Dice<D>& dice, int seed) {
            Judge<D, float> still(pair);
            still.pair_queries(0);
            // The judge's own comparisons may let a NaN through in this build.
            const auto gap = graze::separation(still.a.shape, still.b.shape);
            still.require(graze::detail::all_finite(gap.normal, gap.point_a, gap.point_b), "not finite", 0);

            const glm::dvec3 way = dice.direction() * (4 * static_cast<double>(std::max(still.size, 1e-3L)));
            pair.a.position -= way * dice.between(0, 1.1);
            Judge<D, float> moving(pair);
            moving.allow_for(glm::length(way));
            const graze::Vec<D> move(way);
            moving.cast(graze::sweep(moving.a.shape, move, moving.b.shape), point(move), 1);
            if (pair.a.kind == Kind::point) {
                const graze::Ray<D> ray{graze::bounds(moving.a.shape).min, move, 1};
                moving.cast(graze::raycast(ray, moving.b.shape), point(move), 1);
            }

            if (still.faults.empty() && moving.faults.empty()) return;
            std::printf("%dD, seed %d: %s%s\n", D, seed, still.faults.c_str(), moving.faults.c_str());
            are_right = false;
        });
    }
    return are_right;
}

/// Gives every verb a bad number in a pose, a radius, a ray and a motion. The count keeps the calls from being dropped.
template <int D>
int count_hits_with(float bad) {
    using Any = graze::AnyShape<D>;
    matrix::Dice dice;
    const matrix::Shapes<D> bodies = matrix::body_shapes<D>(dice);
    matrix::Shapes<D> targets = matrix::level_shapes(dice, graze::Vec<D>(0));
    targets.insert(targets.end(), bodies.begin(), bodies.end());
    graze::Vec<D> spoilt(0.5F);
    spoilt.y = bad;
    const graze::Vec<D> good(0.25F);

    int hits = 0;
    graze::World<D> world;
    for (const Any& b : targets) {
        hits += world.add(b).has_value() + world.add(b, {.pose = {spoilt}}).has_value();
        hits += graze::raycast(graze::Ray<D>{spoilt, good}, b).has_value();
        hits += graze::raycast(graze::Ray<D>{good, spoilt}, b).has_value();
        for (const Any& body : bodies) {
            for (const Any& a : {Any(graze::at(body, {spoilt})), Any(graze::Ball<D>{good, bad}), body}) {
                hits += graze::overlaps(a, b) + graze::collide(a, b, {.margin = bad}).has_value();
                hits += (graze::separation(a, b).distance < 0) + graze::sweep(a, spoilt, b).has_value();
            }
        }
    }
    graze::collide(world);
    hits += world.raycast({spoilt, good}).has_value() + world.raycast({good, spoilt}).has_value();
    const graze::Capsule<D> figure{-good, good, 0.5F};
    return hits + graze::move_and_slide(world, figure, {good}, spoilt).grounded;
}

} // namespace

int main() {
    // As bits that the compiler cannot see, since it may assume that no such number exists.
    const volatile std::uint32_t not_finite[] = {0x7fc00000, 0xffc00000, 0x7f800000, 0xff800000};
    for (const std::uint32_t bits : not_finite) {
        const auto bad = std::bit_cast<float>(bits);
        std::printf("%08x: %d and %d hits\n", bits, count_hits_with<2>(bad), count_hits_with<3>(bad));
    }
    const bool verdicts[] = {matrix::check_answers(), are_ordinary_pairs_right<2>(), are_ordinary_pairs_right<3>()};
    return verdicts[0] && verdicts[1] && verdicts[2] ? EXIT_SUCCESS : EXIT_FAILURE;
}
