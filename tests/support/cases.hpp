#pragma once

#include "support/recipe.hpp"

#include <cstdint>
#include <cstdlib>

// Seeded pairs of shapes, in the arrangements that break collision code.

namespace reference {

enum class Group { ordinary, resting, grid, touch, coincident, thin, ratio, tiny, huge, distant, degenerate, many };

inline constexpr int group_count = 12;

/// How many times each test goes through every pair of kinds. GRAZE_TEST_ROUNDS asks for a longer search.
inline int rounds() {
    const char* asked = std::getenv("GRAZE_TEST_ROUNDS");
    return asked != nullptr ? std::max(std::atoi(asked), 1) : 1;
}

template <int D>
class Dice {
public:
    explicit Dice(std::uint64_t seed) : state_(seed) {}

    double between(double low, double high) {
        std::uint64_t z = state_ += 0x9e3779b97f4a7c15U;
        z = (z ^ z >> 30) * 0xbf58476d1ce4e5b9U;
        z = (z ^ z >> 27) * 0x94d049bb133111ebU;
        return low + (high - low) * static_cast<double>((z ^ z >> 31) >> 11) * 0x1p-53;
    }
    int below(int count) { return static_cast<int>(between(0, count)); }
    double power(double low, double high) { return std::pow(10.0, between(low, high)); }
    double sign() { return below(2) * 2 - 1; }

    glm::dvec3 in_box(double low, double high) {
        glm::dvec3 p(0);
        for (int k = 0; k < D; ++k) p[k] = between(low, high);
        return p;
    }
    glm::dvec3 direction() { return glm::normalize(in_box(-1, 1)); }
    glm::dquat turn(double angle) { return glm::angleAxis(angle, D == 2 ? glm::dvec3(0, 0, 1) : direction()); }
    glm::dquat rotation() { return turn(between(-3.2, 3.2)); }

    glm::dquat quarter_turns() {
        glm::dvec3 axis(0);
        axis[D == 2 ? 2 : below(3)] = 1;
        return glm::angleAxis(glm::half_pi<double>() * below(4), axis);
    }

    std::vector<glm::dvec3> cloud(Group group) {
        std::vector<glm::dvec3> points(static_cast<std::size_t>(group == Group::many ? 64 + below(193) : 4 + below(5)));
        const bool is_box = group != Group::many && below(3) == 0;
        if (is_box) points.resize(1 << D);
        const bool whole =
            group == Group::grid || group == Group::resting || (group == Group::degenerate && below(2) == 0);
        int i = 0;
        for (glm::dvec3& p : points) {
            p = is_box  ? glm::dvec3((i & 1) * 2 - 1, (i & 2) - 1, D == 2 ? 0 : (i & 4) / 2 - 1)
                : whole ? glm::round(in_box(-1.49, 1.49))
                        : direction();
            ++i;
        }
        return points;
    }

    Recipe recipe(Kind kind, Group group, double size) {
        Recipe r;
        r.kind = kind;
        r.half = in_box(0.2, 1) * size;
        r.cloud = cloud(group);
        r.rotation = rotation();
        r.posed = below(3) == 0;
        // A smooth shape that is stretched far is a sharp edge that only a great many steps can resolve.
        const bool can_flatten = kind != Kind::ellipsoid && kind != Kind::stretched_capsule;
        if (group == Group::grid) {
            r.half = glm::round(in_box(0.5, 3.4));
            r.rotation = below(2) == 0 ? Recipe{}.rotation : quarter_turns();
        } else if (can_flatten && (group == Group::thin || group == Group::degenerate)) {
            for (int i = below(2); i < 2; ++i) r.half[below(D)] = group == Group::thin ? size * 1e-3 : 0;
        }
        return r;
    }

private:
    std::uint64_t state_;
};

struct Pair {
    Recipe a;
    Recipe b;
};

/// Slides `b` until its signed distance from `a` is about `wanted`. The library does the measuring, which decides
/// only where the test looks.
template <int D>
void settle(Pair& pair, double wanted) {
    const auto a = pair.a.body<D, double>();
    for (int step = 0; step < 2; ++step) {
        const auto now = graze::separation(a.shape, pair.b.body<D, double>().shape);
        for (int k = 0; k < D; ++k)
            pair.b.position[k] += now.normal[k] * ((step == 0 ? std::abs(wanted) : wanted) - now.distance);
    }
}

template <int D>
Pair make_pair(Dice<D>& dice, Group group, Kind kind_a, Kind kind_b) {
    const double unit = group == Group::tiny ? 1e-3 : group == Group::huge ? 1e4 : 1;
    double sizes[2] = {unit * dice.power(-1, 0.7), unit * dice.power(-1, 0.7)};
    if (group == Group::ratio) sizes[dice.below(2)] = std::min(sizes[0], sizes[1]) * dice.power(2, 4);
    if (group == Group::coincident && dice.below(2) == 0) sizes[1] = sizes[0];
    Pair pair{dice.recipe(kind_a, group, sizes[0]), dice.recipe(kind_b, group, sizes[1])};
    Recipe& a = pair.a;
    Recipe& b = pair.b;
    const double smaller = std::min(sizes[0], sizes[1]);
    a.position = group == Group::distant ? dice.direction() * dice.power(4, 5) : dice.in_box(-5, 5) * unit;
    b.position = a.position + dice.direction() * ((sizes[0] + sizes[1]) * dice.between(0, 1.2));

    if (group == Group::grid) {
        a.position = glm::round(a.position);
        b.position = a.position + glm::round(dice.in_box(-4, 4));
    } else if (group == Group::coincident) {
        b.position = a.position + dice.direction() * (dice.below(3) == 0 ? smaller * dice.power(-7, -1) : 0);
        if (dice.below(4) != 0) b.rotation = a.rotation;
        if (sizes[0] == sizes[1]) {
            b.half = a.half;
            b.cloud = a.cloud;
        }
    } else if (group == Group::resting) {
        if (dice.below(2) == 0) a.rotation = Recipe{}.rotation;
        const double tilt = dice.below(3) == 0 ? 0 : dice.power(-7, -2);
        const glm::dquat spin =
            glm::angleAxis(D == 3 && dice.below(2) == 0 ? dice.between(0, 6) : 0, glm::dvec3(0, 1, 0));
        b.rotation = a.rotation * dice.turn(tilt) * spin * dice.quarter_turns();
        glm::dvec3 offset = dice.in_box(-1, 1) * a.half * static_cast<double>(dice.below(4) != 0);
        offset.y = 3 * (sizes[0] + sizes[1]);
        b.position = a.position + a.rotation * offset;
        settle<D>(pair, smaller * dice.sign() * dice.power(-5, -1));
    } else if (group == Group::touch) {
        settle<D>(pair, dice.below(4) == 0 ? 0 : smaller * dice.sign() * dice.power(-8, -2.5));
    } else if (group == Group::ratio || dice.below(2) == 0) {
        settle<D>(pair, smaller * dice.sign() * dice.power(-3, 0));
    }
    return pair;
}

/// Two boxes that lie corner to corner or edge to edge, or two cores that cross or join, across a gap of any size.
template <int D>
Pair make_meeting(Dice<D>& dice, Group group, Kind kind_a, Kind kind_b) {
    Pair pair = make_pair(dice, group, kind_a, kind_b);
    Recipe& a = pair.a;
    Recipe& b = pair.b;
    const bool boxes = kind_a == Kind::aabb || kind_a == Kind::obb;
    const int style = dice.below(4);
    if (kind_a == Kind::aabb && !a.posed) a.rotation = Recipe{}.rotation;
    if (style < 3) b.rotation = a.rotation * dice.turn(style == 0 ? 0 : dice.power(-9, -0.5));
    if (kind_b == Kind::aabb && !b.posed) b.rotation = Recipe{}.rotation;

    glm::dvec3 on_a = dice.in_box(-1, 1);
    glm::dvec3 on_b = -glm::sign(on_a);
    glm::dvec3 way = dice.direction();
    if (boxes) {
        const double along = on_a.z;
        on_a = -on_b;
        way = glm::abs(way) * on_a;
        if (dice.below(2) == 0) on_a.z = along, way.z = 0;
    } else {
        const auto on_core = [&](Kind kind) {
            const bool is_long = kind == Kind::segment || kind == Kind::capsule;
            return glm::dvec3(0, !is_long ? 0 : dice.below(2) == 0 ? dice.sign() : dice.between(-1, 1), 0);
        };
        on_a = on_core(kind_a);
        on_b = on_core(kind_b);
    }
    const double gap = dice.below(4) == 0 ? 0 : glm::length(glm::min(a.half, b.half)) * dice.power(-12, 0);
    b.position = a.position + a.rotation * (on_a * a.half + way * gap) - b.rotation * (on_b * b.half);
    return pair;
}

/// Calls `use(pair, dice, seed)` for every ordered pair of kinds, two half-spaces aside.
template <int D, class Use>
void for_each_case(Group group, Use use) {
    constexpr int kinds = kind_count<D>;
    const int count = rounds() * kinds * kinds;
    for (int i = 0; i < count; ++i) {
        const auto kind_a = static_cast<Kind>(i % kinds);
        const auto kind_b = static_cast<Kind>(i / kinds % kinds);
        if (kind_a == Kind::half_space && kind_b == Kind::half_space) continue;
        const int seed = i * group_count + static_cast<int>(group);
        Dice<D> dice(static_cast<std::uint64_t>(seed) << 20);
        use(make_pair(dice, group, kind_a, kind_b), dice, seed);
    }
}

} // namespace reference
