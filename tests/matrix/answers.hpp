#pragma once

#include "scenery.hpp"

#include <graze/graze.hpp>

#include <glm/gtc/quaternion.hpp>

#include <cmath>
#include <cstdio>

// Answers that are known beforehand, so that builds cannot all agree on a wrong hash.

namespace matrix {

class Answers {
public:
    void expect(const char* what, double found, double wanted) {
        constexpr double tolerance = 1e-4;
        if (graze::detail::is_finite(found) && std::abs(found - wanted) <= tolerance) return;
        std::printf("%s: %.9g, where %.9g is right\n", what, found, wanted);
        are_right_ = false;
    }

    [[nodiscard]] bool are_right() const { return are_right_; }

private:
    bool are_right_ = true;
};

static void check_quaternions(Answers& answers) {
    const glm::qua<Real> quarter = glm::angleAxis(glm::half_pi<Real>(), Vec<3>(0, 0, 1));
    const graze::Rotation<3, Real> turn = quarter;
    answers.expect("x, after a quarter turn from GLM", (turn * Vec<3>(1, 0, 0)).y, 1);
    answers.expect("x, after a quarter turn back in GLM", (turn.quaternion() * Vec<3>(1, 0, 0)).y, 1);
    answers.expect("x, after no turn", (graze::Rotation<3, Real>{} * Vec<3>(1, 0, 0)).x, 1);
}

template <int D>
static void check_pairs(Answers& answers) {
    using Any = graze::AnyShape<D, Real>;
    const auto depth = [](const auto& manifold) { return manifold ? manifold->depth : -1; };
    const auto time = [](const auto& hit) { return hit ? hit->t : -1; };
    const graze::Ball<D, Real> ball{vec<D>(0, 1.75), 1};
    const graze::Aabb<D, Real> box{Vec<D>(-1), Vec<D>(1)};
    const Any diamond = Diamond<D>{};
    answers.expect("a ball in a box", depth(graze::collide(ball, box)), 0.25);
    answers.expect("a ball over a diamond", graze::separation(Any(graze::at(ball, {vec<D>(0, 1)})), diamond).distance,
                   1);
    answers.expect("a diamond in a box", depth(graze::collide(Any(graze::at(diamond, {vec<D>(1.5, 0)})), Any(box))),
                   0.25);
    answers.expect("a ray at a diamond",
                   time(graze::raycast(graze::Ray<D, Real>{vec<D>(2, 0.25), vec<D>(-1, 0)}, diamond)), 1.5);
    answers.expect("the volume of a box", graze::mass_properties(Any(box))->volume, 1 << D);
}

template <int D>
static void check_world(Answers& answers) {
    using Any = graze::AnyShape<D, Real>;
    graze::World<D, Real> world;
    Any ground;
    if constexpr (D == 2) ground = *graze::BasicChain<Real>::from_points({{9, 0}, {0, 0}, {-9, 0}});
    else ground = *graze::BasicTriangleMesh<Real>::from_triangles({{-9, 0, -9}, {0, 0, 9}, {9, 0, -9}}, {0, 1, 2});
    const graze::ColliderId level = *world.add(ground, {.is_static = true});
    const auto bullet = *world.add(Any(graze::Ball<D, Real>{Vec<D>(0), 1}), {.pose = {vec<D>(3, 6)}, .is_fast = true});
    graze::collide(world);
    answers.expect("contacts in the air", static_cast<double>(world.contacts().size()), 0);
    if (world.set_pose(bullet, {vec<D>(3, -14)})) graze::collide(world);
    answers.expect("when a bullet lands", world.contacts().empty() ? -1 : world.contacts()[0].t, 0.25);

    const auto hit = world.raycast({vec<D>(1, 3), vec<D>(0, -2)});
    answers.expect("a ray at the ground", hit && hit->collider == level ? hit->t : -1, 1.5);
    const graze::Capsule<D, Real> figure{vec<D>(0, 0.5), vec<D>(0, 1.5), 0.5};
    const auto moved = graze::move_and_slide(world, figure, {vec<D>(-2, 1)}, vec<D>(1, -3), {.skin = Real(0.125)});
    answers.expect("where a figure lands", moved.grounded ? moved.position.y : -1, 0.125);
}

static bool check_answers() {
    Answers answers;
    check_quaternions(answers);
    check_pairs<2>(answers);
    check_pairs<3>(answers);
    check_world<2>(answers);
    check_world<3>(answers);
    return answers.are_right();
}

} // namespace matrix
