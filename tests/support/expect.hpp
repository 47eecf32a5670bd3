#pragma once

#include "catch.hpp"

#include <graze/core/manifold.hpp>
#include <graze/shapes/box.hpp>
#include <graze/shapes/hull.hpp>

#include <glm/geometric.hpp>

#include <algorithm>
#include <cmath>
#include <limits>
#include <optional>
#include <random>
#include <sstream>
#include <vector>

/// Small helpers for tests whose right answers are known beforehand.
namespace expect {

inline constexpr float pi = 3.14159265358979F;
inline constexpr float inf = std::numeric_limits<float>::infinity();
inline constexpr float not_a_number = std::numeric_limits<float>::quiet_NaN();

/// A verdict that Catch2 prints with the numbers behind it.
struct Nearness {
    glm::dvec3 found;
    glm::dvec3 wanted;
    double tolerance;
    int count;

    explicit operator bool() const { return glm::length(found - wanted) <= tolerance; }

    friend std::ostream& operator<<(std::ostream& out, const Nearness& n) {
        out.precision(12);
        for (int k = 0; k < n.count; ++k) out << n.found[k] << ' ';
        out << "is within " << n.tolerance << " of";
        for (int k = 0; k < n.count; ++k) out << ' ' << n.wanted[k];
        return out;
    }
};

template <class A, class B>
    requires std::is_arithmetic_v<A>
Nearness about(A found, B wanted, double tolerance = 1e-5) {
    return {{found, 0, 0}, {wanted, 0, 0}, tolerance, 1};
}

template <glm::length_t L, class T>
Nearness about(const glm::vec<L, T>& found, const std::type_identity_t<glm::vec<L, T>>& wanted,
               double tolerance = 1e-5) {
    if constexpr (L == 2) return {glm::dvec3(found, 0), glm::dvec3(wanted, 0), tolerance, 2};
    else return {glm::dvec3(found), glm::dvec3(wanted), tolerance, 3};
}

/// The same numbers with every standard library.
class Dice {
public:
    explicit Dice(unsigned seed) : engine_(seed) {}

    float between(float low, float high) { return low + (high - low) * static_cast<float>(engine_() >> 8) * 0x1p-24F; }

    template <int D>
    graze::Vec<D> point(float reach) {
        graze::Vec<D> p(0);
        for (int k = 0; k < D; ++k) p[k] = between(-reach, reach);
        return p;
    }

    template <int D>
    graze::Vec<D> direction() {
        return glm::normalize(point<D>(1));
    }

    template <int D>
    graze::Rotation<D> rotation(float most = pi) {
        const float angle = between(-most, most);
        if constexpr (D == 2) return graze::Rotation2::from_angle(angle);
        else return graze::Rotation3::from_axis_angle(point<3>(1), angle);
    }

    template <int D>
    graze::Pose<D> pose(float reach) {
        return {point<D>(reach), rotation<D>()};
    }

private:
    std::mt19937 engine_;
};

template <int D>
std::vector<graze::Vec<D>> corners_of(const graze::Vec<D>& half) {
    std::vector<graze::Vec<D>> corners(std::size_t{1} << D, half);
    for (std::size_t i = 0; i < corners.size(); ++i)
        for (int k = 0; k < D; ++k) corners[i][k] *= (i >> k & 1) != 0 ? -1.0F : 1.0F;
    return corners;
}

template <int D>
graze::Hull<D> box_hull(const graze::Vec<D>& half) {
    return *graze::Hull<D>::from_points(corners_of<D>(half));
}

inline graze::Rotation3 turn(const graze::Vec3& axis, float radians) {
    return graze::Rotation3::from_axis_angle(axis, radians);
}

/// A box that the library knows only by its support function.
template <int D>
struct OwnBox {
    graze::Vec<D> half;

    [[nodiscard]] graze::Vec<D> support(const graze::Vec<D>& direction) const {
        graze::Vec<D> corner = half;
        for (int k = 0; k < D; ++k) corner[k] = direction[k] < 0 ? -half[k] : half[k];
        return corner;
    }
};

template <int D>
void check_box(const graze::Aabb<D>& found, const graze::Aabb<D>& wanted, double tolerance = 1e-5) {
    CHECK(about(found.min, wanted.min, tolerance));
    CHECK(about(found.max, wanted.max, tolerance));
}

} // namespace expect
