#pragma once

#include <graze/graze.hpp>

#include <bit>
#include <concepts>
#include <cstdint>
#include <optional>

namespace matrix {

/// The SplitMix64 finaliser.
constexpr std::uint64_t scramble(std::uint64_t x) {
    x = (x ^ x >> 30) * 0xbf58476d1ce4e5b9U;
    x = (x ^ x >> 27) * 0x94d049bb133111ebU;
    return x ^ x >> 31;
}

/// Takes every bit of each result, the sign of a zero too, and no padding.
struct Hash {
    std::uint64_t value = 0;

    void add(std::integral auto x) { value = scramble(value + 0x9e3779b97f4a7c15U + static_cast<std::uint64_t>(x)); }
    void add(float x) { add(std::bit_cast<std::uint32_t>(x)); }
    void add(double x) { add(std::bit_cast<std::uint64_t>(x)); }
    void add(graze::ColliderId id) { add(id.index, id.generation); }
    void add(graze::PartId part) { add(part.child, part.element); }

    template <glm::length_t L, class T>
    void add(const glm::vec<L, T>& v) {
        for (glm::length_t k = 0; k < L; ++k) add(v[k]);
    }

    template <int D, class T>
    void add(const graze::Manifold<D, T>& m) {
        add(m.normal, m.depth, m.part_a, m.part_b);
        for (const auto& point : m.points) add(point.position, point.depth, point.id);
    }

    template <int D, class T>
    void add(const graze::Hit<D, T>& hit) {
        add(hit.t, hit.point, hit.normal, hit.started_inside, hit.part);
    }

    template <int D, class T>
    void add(const graze::Separation<D, T>& gap) {
        add(gap.distance, gap.normal, gap.point_a, gap.point_b, gap.part_a, gap.part_b);
    }

    template <class Answer>
    void add(const graze::WithCollider<Answer>& found) {
        add(static_cast<const Answer&>(found), found.collider, found.user);
    }

    template <class X>
    void add(const std::optional<X>& maybe) {
        add(maybe.has_value());
        if (maybe) add(*maybe);
    }

    template <class... X>
        requires(sizeof...(X) > 1)
    void add(const X&... all) {
        (add(all), ...);
    }
};

} // namespace matrix
