#pragma once

#include <graze/core/rotation.hpp>

#include <glm/geometric.hpp>

#include <cstddef>
#include <cstdint>
#include <numbers>

namespace support {

inline constexpr float tau = 2 * std::numbers::pi_v<float>;

/// The SplitMix64 finaliser.
constexpr std::uint64_t scramble(std::uint64_t x) {
    x = (x ^ (x >> 30)) * 0xbf58476d1ce4e5b9u;
    x = (x ^ (x >> 27)) * 0x94d049bb133111ebu;
    return x ^ (x >> 31);
}

/// SplitMix64. Unlike the distributions of <random>, it gives the same numbers with every standard library.
class Random {
public:
    explicit Random(std::uint64_t seed) : state_(seed) {}

    /// In [low, high].
    int between(int low, int high) {
        const auto span = static_cast<std::uint64_t>(high - low) + 1;
        return low + static_cast<int>(((bits() >> 32) * span) >> 32);
    }

    float between(float low, float high) { return low + (high - low) * static_cast<float>(bits() >> 40) * 0x1p-24f; }

    std::size_t below(std::size_t count) { return static_cast<std::size_t>(bits() % count); }

    template <int D>
    graze::Vec<D> in_cube(float low, float high) {
        graze::Vec<D> point(0);
        for (int k = 0; k < D; ++k) point[k] = between(low, high);
        return point;
    }

    /// Of length 1.
    template <int D>
    graze::Vec<D> direction() {
        for (;;) {
            const auto point = in_cube<D>(-1, 1);
            if (const float length = glm::length(point); length > 0.1f && length <= 1) return point / length;
        }
    }

    /// By no more than `max_angle` either way.
    template <int D>
    graze::Rotation<D> rotation(float max_angle = tau / 2) {
        const float angle = between(-max_angle, max_angle);
        if constexpr (D == 2) return graze::Rotation2::from_angle(angle);
        else return graze::Rotation3::from_axis_angle(direction<3>(), angle);
    }

private:
    std::uint64_t bits() { return scramble(state_ += 0x9e3779b97f4a7c15u); }

    std::uint64_t state_;
};

} // namespace support
