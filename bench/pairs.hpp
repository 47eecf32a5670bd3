#pragma once

#include <support/random.hpp>

#include <graze/graze.hpp>

#include <cmath>
#include <vector>

namespace bench {

// Random shapes, about one unit across, centred on the origin.

template <int D>
graze::Ball<D> ball(support::Random& random) {
    return {graze::Vec<D>(0), random.between(0.4f, 0.6f)};
}

template <int D>
graze::Obb<D> box(support::Random& random) {
    return {graze::Vec<D>(0), random.in_cube<D>(0.3f, 0.6f), {}};
}

template <int D>
graze::Capsule<D> capsule(support::Random& random) {
    const graze::Vec<D> tip(glm::vec3(0, random.between(0.3f, 0.5f), 0));
    return {-tip, tip, random.between(0.25f, 0.4f)};
}

/// `N` vertices on a jittered ring, or on a spiral around an ellipsoid.
template <int D, int N>
graze::Hull<D> hull(support::Random& random) {
    constexpr float golden_angle = 2.39996f;
    const graze::Vec<D> axes = random.in_cube<D>(0.45f, 0.7f);
    std::vector<graze::Vec<D>> points;
    for (int i = 0; i < N; ++i) {
        const auto place = static_cast<float>(i);
        const float angle = (place + random.between(-0.1f, 0.1f)) * (D == 2 ? support::tau / N : golden_angle);
        const float z = D == 2 ? 0 : (2 * place + 1) / N - 1;
        const float ring = std::sqrt(1 - z * z);
        points.push_back(axes * graze::Vec<D>(glm::vec3(ring * std::cos(angle), ring * std::sin(angle), z)));
    }
    return *graze::Hull<D>::from_points(points);
}

/// Two shapes, by their places in two pools, and where they stand.
template <int D>
struct Pair {
    std::size_t a = 0, b = 0;
    graze::Pose<D> pose_a, pose_b;
};

/// What a broad phase hands on: the bounds overlap. Half of the pairs are pushed up to 0.05 past touching, along the
/// line between their centres, and half are drawn 0.03 to 0.25 back.
struct Close {
    template <int D, class A, class B>
    static bool arrange(Pair<D>& pair, const A& a, const B& b, bool touching, support::Random& random) {
        const graze::Vec<D> away = random.direction<D>();
        pair.pose_b.rotation = random.rotation<D>();
        const auto b_at = [&](float distance) {
            pair.pose_b.position = pair.pose_a.position + away * distance;
            return graze::at(b, pair.pose_b);
        };

        float inside = 0, outside = 3;
        while (outside - inside > 1e-3f) {
            const float middle = (inside + outside) / 2;
            (graze::overlaps(graze::at(a, pair.pose_a), b_at(middle)) ? inside : outside) = middle;
        }
        const float gap = touching ? -random.between(0.005f, 0.05f) : random.between(0.03f, 0.25f);
        return graze::overlaps(graze::bounds(graze::at(a, pair.pose_a)), graze::bounds(b_at(inside + gap)));
    }
};

/// One box lies face down on the other, turned and very slightly tilted, so that every pair needs clipping.
struct Stacked {
    static bool arrange(Pair<3>& pair, const graze::Obb3& a, const graze::Obb3& b, bool, support::Random& random) {
        glm::vec3 offset = random.in_cube<3>(-0.25f, 0.25f);
        offset.y = a.half_extents.y + b.half_extents.y - random.between(0.005f, 0.02f);
        const auto turn = graze::Rotation3::from_axis_angle({0, 1, 0}, random.between(0.0f, support::tau));
        pair.pose_b = pair.pose_a * graze::Pose3{offset, random.rotation<3>(0.003f) * turn};
        return true;
    }
};

/// More pairs than a branch predictor can learn, of few enough shapes to stay in the cache.
template <int D, class A, class B>
struct Workload {
    static constexpr std::size_t pair_count = 4096, pool_size = 64;

    template <class Arrangement>
    Workload(A (*make_a)(support::Random&), B (*make_b)(support::Random&), Arrangement) {
        support::Random random(D);
        for (std::size_t i = 0; i < pool_size; ++i) {
            pool_a.push_back(make_a(random));
            pool_b.push_back(make_b(random));
        }
        while (pairs.size() < pair_count) {
            Pair<D> pair{random.below(pool_size),
                         random.below(pool_size),
                         {random.in_cube<D>(-20, 20), random.rotation<D>()},
                         {}};
            if (Arrangement::arrange(pair, pool_a[pair.a], pool_b[pair.b], pairs.size() % 2 == 0, random))
                pairs.push_back(pair);
        }
        for (std::size_t i = pair_count; i > 1; --i) std::swap(pairs[i - 1], pairs[random.below(i)]);
    }

    std::vector<A> pool_a;
    std::vector<B> pool_b;
    std::vector<Pair<D>> pairs;
};

} // namespace bench
