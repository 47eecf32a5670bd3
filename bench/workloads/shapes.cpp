#include "shapes.hpp"

#include <support/random.hpp>

#include <cmath>

namespace bench {
namespace {

glm::vec3 in_cube(support::Random& random, int dimension, float low, float high) {
    return dimension == 2 ? glm::vec3(random.in_cube<2>(low, high), 0) : random.in_cube<3>(low, high);
}

/// A jittered ring on an ellipse, or spiral on an ellipsoid, so that every point is a vertex.
std::vector<glm::vec3> hull_points(support::Random& random, int dimension) {
    constexpr float golden_angle = 2.39996f;
    const bool is_flat = dimension == 2;
    const glm::vec3 axes = in_cube(random, dimension, 0.45f, 0.7f);
    std::vector<glm::vec3> points;
    for (int i = 0; i < (is_flat ? 8 : 32); ++i) {
        const auto place = static_cast<float>(i);
        const float angle = (place + random.between(-0.1f, 0.1f)) * (is_flat ? support::tau / 8 : golden_angle);
        const float z = is_flat ? 0 : (place + 0.5f) / 16 - 1;
        const float ring = std::sqrt(1 - z * z);
        points.push_back(axes * glm::vec3(ring * std::cos(angle), ring * std::sin(angle), z));
    }
    return points;
}

} // namespace

std::vector<Shape> shape_pool(int dimension, Kind kind) {
    support::Random random(static_cast<unsigned>(100 * dimension + static_cast<int>(kind)));
    std::vector<Shape> pool(pool_size);
    for (Shape& shape : pool) {
        shape.kind = kind;
        switch (kind) {
        case Kind::ball: shape.radius = random.between(0.4f, 0.6f); break;
        case Kind::box: shape.half = in_cube(random, dimension, 0.3f, 0.6f); break;
        case Kind::rounded_hull: shape.radius = 0.1f; [[fallthrough]];
        case Kind::hull: shape.points = hull_points(random, dimension); break;
        case Kind::capsule:
        case Kind::cylinder:
            shape.radius = random.between(0.25f, 0.4f);
            shape.half.y = random.between(0.3f, 0.5f);
            break;
        }
    }
    return pool;
}

glm::dvec3 support_point(const Shape& shape, const Pose& pose, const glm::dvec3& direction) {
    const glm::dquat rotation(pose.rotation);
    const glm::dvec3 local = glm::conjugate(rotation) * direction;
    const glm::dvec3 outward =
        shape.kind == Kind::cylinder ? glm::dvec3(local.x, 0, local.z) / (std::hypot(local.x, local.z) + 1e-30) : local;
    glm::dvec3 best = glm::sign(local) * glm::dvec3(shape.half);
    for (const glm::vec3& point : shape.points)
        if (glm::dot(glm::dvec3(point), local) > glm::dot(best, local)) best = point;
    return glm::dvec3(pose.position) + rotation * (best + outward * double{shape.radius});
}

// A plain GJK, which tries every part of the simplex that has the new corner.
glm::dvec3 gap_between(const Shape& a, const Pose& pose_a, const Shape& b, const Pose& pose_b) {
    using glm::cross, glm::dot, glm::dvec3;
    constexpr double accuracy = 1e-7; // The shapes are about one unit across.
    const auto least_along = [&](const dvec3& v) {
        return support_point(b, pose_b, -glm::normalize(v)) - support_point(a, pose_a, glm::normalize(v));
    };
    dvec3 gap = least_along(pose_b.position - pose_a.position);
    std::vector<dvec3> simplex{gap}, old;
    const auto offer = [&](const dvec3& point, std::initializer_list<dvec3> corners) {
        if (!(dot(point, point) < dot(gap, gap))) return;
        gap = point;
        simplex = corners;
    };
    for (int step = 0; step < 100; ++step) {
        const dvec3 w = least_along(gap);
        if (dot(gap, gap - w) < accuracy * glm::length(gap)) break;
        old = simplex;
        offer(w, {w});
        for (std::size_t i = 0; i < old.size(); ++i) {
            const dvec3 e = old[i] - w;
            if (const double t = -dot(w, e) / dot(e, e); t > 0 && t < 1) offer(w + t * e, {w, old[i]});
            for (std::size_t j = 0; j < i; ++j) {
                const dvec3 f = old[j] - w, n = cross(e, f);
                const double s = dot(cross(f, w), n) / dot(n, n), t = dot(cross(w, e), n) / dot(n, n);
                if (s > 0 && t > 0 && s + t < 1) offer(w + s * e + t * f, {w, old[i], old[j]});
            }
        }
    }
    return gap;
}

} // namespace bench
