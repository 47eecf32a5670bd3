#pragma once

#include "catch.hpp"
#include "oracle.hpp"
#include "scenes.hpp"
#include "support/counting_memory.hpp"

#include <graze/broad/brute_force.hpp>
#include <graze/broad/bvh.hpp>
#include <graze/broad/default_broad_phase.hpp>
#include <graze/broad/orthtree.hpp>
#include <graze/broad/sweep_and_prune.hpp>
#include <graze/broad/uniform_grid.hpp>

#include <functional>
#include <memory_resource>
#include <string>

namespace broad_test {

/// An empty one stands for the calls that take no executor.
using AnyExecutor = std::function<void(std::size_t, const graze::Task&)>;

/// Where two lists of pairs first part, or nothing if they are the same.
inline std::string difference(const Pairs& found, const Pairs& expected) {
    const auto [got, wanted] = std::mismatch(found.begin(), found.end(), expected.begin(), expected.end());
    const auto name = [](Pairs::const_iterator pair, const Pairs& list) {
        return pair == list.end() ? "the end" : std::to_string(*pair >> 32) + " with " + std::to_string(*pair & ~0U);
    };
    return found == expected ? "" : "found " + name(got, found) + ", expected " + name(wanted, expected);
}

/// A strategy with the helpers that the tests share.
template <template <int, class> class Strategy, int D, class T>
struct Subject {
    using Phase = Strategy<D, T>;
    using Box = graze::Aabb<D, T>;
    using Point = graze::Vec<D, T>;
    using Number = T;
    using Line = graze::Ray<D, T>;
    static constexpr int dimension = D;
    static_assert(graze::BroadPhase<Phase, D, T>);

    Phase phase;
    Oracle<D, T> oracle{};
    Random random{7};

    static Box cube(double low, double high) { return {Point(static_cast<T>(low)), Point(static_cast<T>(high))}; }

    static Pairs pairs_in(Phase& b) {
        Pairs found;
        b.for_each_pair([&](std::uint32_t i, std::uint32_t j) { found.push_back(pair_of(i, j)); });
        return found;
    }

    static Pairs pairs_in(Phase& b, const AnyExecutor& executor) {
        if (!executor) return pairs_in(b);
        Pairs found;
        b.for_each_pair([&](std::uint32_t i, std::uint32_t j) { found.push_back(pair_of(i, j)); }, executor);
        return found;
    }

    [[nodiscard]] Ids overlapping(const Box& box) const {
        Ids found;
        phase.query(box, [&](std::uint32_t id) { found.push_back(id); });
        return sorted(found);
    }

    template <class B>
    static Ids touched(const B& b, const Line& ray) {
        Ids found;
        b.raycast(ray, [&](std::uint32_t id, T max_t) { return found.push_back(id), max_t; });
        return sorted(found);
    }

    void fill(Scene scene, std::uint32_t count) {
        oracle.boxes.resize(count);
        for (std::uint32_t id = 0; id < count; ++id) put(id, random_box<D, T>(scene, random));
    }

    void put(std::uint32_t id, const Box& box) {
        const bool accepted = oracle.boxes[id] ? phase.move(id, box) : phase.insert(id, box);
        if (!accepted) FAIL("id " << id << " was refused");
        oracle.boxes[id] = box;
    }

    void take(std::uint32_t id) {
        if (phase.remove(id) != oracle.boxes[id].has_value()) FAIL("remove is wrong about id " << id);
        oracle.boxes[id].reset();
    }

    void churn(Scene scene, std::uint32_t changes) {
        for (std::uint32_t i = 0; i < changes; ++i) {
            const std::uint32_t id = random.below(static_cast<std::uint32_t>(oracle.boxes.size()));
            if (random.below(4) != 0) put(id, random_box<D, T>(scene, random));
            else take(id);
        }
    }

    Box some_box(Scene scene) {
        const auto& stored = oracle.boxes[random.below(static_cast<std::uint32_t>(oracle.boxes.size()))];
        return stored ? *stored : random_box<D, T>(scene, random);
    }

    void check_searches(Scene scene, int count) {
        graze::BruteForce<D, T> plain;
        for (std::uint32_t id = 0; id < oracle.boxes.size(); ++id)
            if (oracle.boxes[id]) plain.insert(id, *oracle.boxes[id]);
        plain.update();

        for (int i = 0; i < count; ++i) {
            const Box a = some_box(scene);
            const Box b = some_box(scene);
            const Box region = i % 4 == 0 ? merge(a, b) : i % 4 == 1 ? expand(a, 2) : random_box<D, T>(scene, random);
            REQUIRE(overlapping(region) == oracle.overlapping(region));

            const Line ray = random_ray(a, b, random);
            const Ids found = touched(phase, ray);
            const Ids required = oracle.touched(ray, 0);
            const Ids allowed = oracle.touched(ray, 16 * static_cast<long double>(std::numeric_limits<T>::epsilon()));
            REQUIRE(std::includes(found.begin(), found.end(), required.begin(), required.end()));
            REQUIRE(std::includes(allowed.begin(), allowed.end(), found.begin(), found.end()));
            REQUIRE(found == touched(plain, ray));
        }
    }

    void check_pairs() { REQUIRE(difference(sorted(pairs_in(phase)), oracle.pairs()) == ""); }

    void check_under_churn(Scene scene, std::uint32_t count) {
        fill(scene, count);
        for (const std::uint32_t changes : {0U, 3U, count / 12, count}) {
            churn(scene, changes);
            check_searches(scene, 6);
            phase.update();
            check_searches(scene, 10);
            check_pairs();
        }
    }
};

using expect::CountingMemory;

using Brute2 = Subject<graze::BruteForce, 2, float>;
using Brute3d = Subject<graze::BruteForce, 3, double>;
using Grid2 = Subject<graze::UniformGrid, 2, float>;
using Grid3 = Subject<graze::UniformGrid, 3, float>;
using Grid2d = Subject<graze::UniformGrid, 2, double>;
using Grid3d = Subject<graze::UniformGrid, 3, double>;
using Tree2 = Subject<graze::Orthtree, 2, float>;
using Tree3 = Subject<graze::Orthtree, 3, float>;
using Tree2d = Subject<graze::Orthtree, 2, double>;
using Tree3d = Subject<graze::Orthtree, 3, double>;
using Bvh2 = Subject<graze::Bvh, 2, float>;
using Bvh3 = Subject<graze::Bvh, 3, float>;
using Bvh2d = Subject<graze::Bvh, 2, double>;
using Bvh3d = Subject<graze::Bvh, 3, double>;
using Sweep2 = Subject<graze::SweepAndPrune, 2, float>;
using Sweep3 = Subject<graze::SweepAndPrune, 3, float>;
using Sweep2d = Subject<graze::SweepAndPrune, 2, double>;
using Sweep3d = Subject<graze::SweepAndPrune, 3, double>;
using Default2 = Subject<graze::DefaultBroadPhase, 2, float>;
using Default3 = Subject<graze::DefaultBroadPhase, 3, float>;
using Default2d = Subject<graze::DefaultBroadPhase, 2, double>;
using Default3d = Subject<graze::DefaultBroadPhase, 3, double>;

} // namespace broad_test

#define EVERY_VARIANT                                                                                                  \
    Brute2, Brute3d, Grid2, Grid3, Grid2d, Grid3d, Tree2, Tree3, Tree2d, Tree3d, Bvh2, Bvh3, Bvh2d, Bvh3d, Sweep2,     \
        Sweep3, Sweep2d, Sweep3d, Default2, Default3, Default2d, Default3d
#define EVERY_INDEX Grid3, Tree2, Bvh3, Sweep2, Default2, Default3
#define EVERY_STRATEGY Brute2, EVERY_INDEX
