#include "support/expect.hpp"

#include <graze/graze.hpp>

using namespace graze;
using namespace expect;

namespace {

// A compiler that may fuse a multiply and an add does so differently in each place where a kernel is inlined.
#if defined(__FMA__) || defined(__FP_FAST_FMAF)
constexpr bool is_exact = false;
#else
constexpr bool is_exact = true;
#endif

template <int D>
bool agree(const std::optional<Manifold<D>>& found, const std::optional<Manifold<D>>& wanted) {
    if (is_exact) return found == wanted;
    return std::abs(found.value_or(Manifold<D>{}).depth - wanted.value_or(Manifold<D>{}).depth) < 1e-4F;
}

template <int D>
std::optional<Manifold<D>> in_a_world(const AnyShape<D>& a, const Pose<D>& pose_a, const AnyShape<D>& b,
                                      const Pose<D>& pose_b) {
    World<D> world;
    REQUIRE(world.add(a, {.pose = pose_a}).has_value());
    REQUIRE(world.add(b, {.pose = pose_b}).has_value());
    collide(world);
    if (world.contacts().empty()) return std::nullopt;
    return world.contacts()[0].manifold;
}

/// Every way that does not know the shapes' types.
template <int D>
void check_erased(const AnyShape<D>& a, const Pose<D>& pose_a, const AnyShape<D>& b, const Pose<D>& pose_b,
                  const std::optional<Manifold<D>>& wanted) {
    const AnyShape<D> second = at(b, pose_b);
    PairCache<D> cache;
    CHECK(agree<D>(collide(at(a, pose_a), second), wanted));
    CHECK(agree<D>(collide(at(a, pose_a), second, cache), wanted));
    CHECK(agree<D>(collide(*Compound<D>::from_shapes({at(a, pose_a)}), second), wanted));
    CHECK(agree<D>(in_a_world(a, pose_a, b, pose_b), wanted));
}

template <int D, class A, class B>
void check_pair(const A& a, const B& b) {
    Dice dice(21);
    int hits = 0;
    for (int round = 0; round < 60; ++round) {
        CAPTURE(round);
        const Pose<D> pose_a = dice.pose<D>(9);
        // Some lie side by side.
        const Pose<D> pose_b = pose_a * Pose<D>{dice.point<D>(1), dice.rotation<D>(round % 4 == 0 ? 0.01F : pi)};
        const auto wanted = collide(at(a, pose_a), at(b, pose_b));
        hits += static_cast<int>(wanted.has_value());
        if constexpr (std::same_as<decltype(detail::form_of(at(a, pose_a))), A>)
            CHECK(agree<D>(collide(detail::form_of(at(a, pose_a)), at(b, pose_b)), wanted));
        check_erased<D>(a, pose_a, b, pose_b, wanted);
    }
    CHECK(hits >= 5);
}

/// The first shape with each of the list, and then the rest among themselves.
template <int D, class First, class... Rest>
void check_pairs(const First& first, const Rest&... rest) {
    CAPTURE(D, sizeof...(Rest));
    check_pair<D>(first, first);
    (check_pair<D>(first, rest), ...);
    if constexpr (sizeof...(Rest) > 0) check_pairs<D>(rest...);
}

} // namespace

TEST_CASE("Static types, at(), AnyShape, a compound's child and a World give the same bits") {
    const auto polygon = *ConvexPolygon::from_points({{-0.5F, -0.3F}, {0.6F, -0.4F}, {0.7F, 0.2F}, {0, 0.6F}});
    check_pairs<2>(Capsule2{{-0.4F, 0.1F}, {0.5F, 0.2F}, 0.3F}, Circle{{0.1F, 0}, 0.4F}, Obb2{{0, 0.1F}, {0.5F, 0.3F}},
                   Triangle2{{-0.6F, 0}, {0, 0.7F}, {0.5F, -0.3F}}, polygon, rounded(polygon, 0.1F));
    check_pairs<3>(Capsule3{{-0.4F, 0.1F, 0.2F}, {0.5F, 0.2F, -0.1F}, 0.3F}, Sphere{{0.1F, 0, 0.2F}, 0.5F},
                   Obb3{{0, 0.1F, 0}, {0.5F, 0.3F, 0.4F}});
    const Triangle3 triangle{{-0.9F, 0, 0}, {0, 0.9F, 0.1F}, {0.8F, -0.6F, 0}};
    check_pair<3>(triangle, Capsule3{{0, 0, -0.4F}, {0, 0.1F, 0.4F}, 0.3F});
    check_pair<3>(triangle, Obb3{{0, 0, 0}, {0.5F, 0.3F, 0.4F}});
}
