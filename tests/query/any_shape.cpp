#include "catch.hpp"
#include "support/judge.hpp"

using namespace reference;

namespace {

/// Kinds whose forms stand for all the others.
template <class S>
constexpr bool is_primitive =
    graze::detail::Traits<S>::memory != graze::detail::Memory::self && !requires(S s) { s.shape; };

template <int D, class A, class B>
void compare(const A& a, const B& b, Judge<D, float>& judge) {
    const graze::AnyShape<D> any_a = a;
    const graze::AnyShape<D> any_b = b;
    const auto direct = graze::collide(a, b);
    const auto erased = graze::collide(any_a, any_b);
    judge.require(graze::overlaps(a, b) == graze::overlaps(any_a, any_b), "overlaps", 0);
    judge.require(direct.has_value() == erased.has_value(), "collide", 0);
    if (direct && erased) {
        judge.require(std::abs(direct->depth - erased->depth) <= judge.tolerance, "depth",
                      direct->depth - erased->depth);
        judge.require(glm::distance(direct->normal, erased->normal) < 1e-2F, "normal", 0);
        judge.require(direct->points.size() == erased->points.size(), "points", 0);
    }
    const float apart = graze::separation(a, b).distance - graze::separation(any_a, any_b).distance;
    judge.require(std::abs(apart) <= judge.tolerance, "separation", apart);
}

template <int D>
void compare_every_pair() {
    int compared = 0;
    for_each_case<D>(Group::ordinary, [&](Pair pair, Dice<D>&, int seed) {
        pair.a.posed = pair.b.posed = false;
        Judge<D, float> judge(pair);
        pair.a.build<D, float>([&]<class A>(const A& a, const Model&) {
            if constexpr (is_primitive<A>) {
                pair.b.build<D, float>([&]<class B>(const B& b, const Model&) {
                    if constexpr (is_primitive<B>) {
                        compare<D>(a, b, judge);
                        ++compared;
                    }
                });
            }
        });
        INFO("seed " << seed);
        CHECK(judge.faults == "");
    });
    CHECK(compared >= 80);
}

} // namespace

TEST_CASE("Static types and AnyShape give the same answers for every pair", "[property]") {
    compare_every_pair<2>();
    compare_every_pair<3>();
}
