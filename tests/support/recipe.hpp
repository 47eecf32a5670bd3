#pragma once

#include "support/model.hpp"

#include <graze/graze.hpp>

#include <glm/gtc/quaternion.hpp>

// Builds each kind of shape twice from the same numbers: for the library, and as a model.

namespace reference {

enum class Kind {
    point,
    aabb,
    ball,
    obb,
    segment,
    capsule,
    triangle,
    hull,
    half_space,
    ellipsoid,
    stretched_capsule,
    mirrored_hull,
    rounded_box,
    custom,
    cylinder,
    cone
};

template <int D>
inline constexpr int kind_count = D == 2 ? 14 : 16;

/// A shape of the user's own: the hull of some points, known only by its support.
template <int D, class T>
struct PointSet {
    std::vector<graze::Vec<D, T>> points;

    [[nodiscard]] graze::Vec<D, T> support(const graze::Vec<D, T>& direction) const {
        return *std::max_element(points.begin(), points.end(), [&](const auto& p, const auto& q) {
            return dot(point(p) - point(q), point(direction)) < 0;
        });
    }
};

template <int D, class T>
struct Body {
    graze::AnyShape<D, T> shape;
    Model model;
};

template <int D, class T>
Point turned(const graze::Rotation<D, T>& r, Point p) {
    if constexpr (D == 2) {
        const Point x = unit(Point{r.cos, r.sin, 0});
        return {x.x * p.x - x.y * p.y, x.y * p.x + x.x * p.y, 0};
    } else {
        const Point v{r.x, r.y, r.z};
        const Real w = r.w;
        return p + cross(v, cross(v, p) + p * w) * (2 / (w * w + dot(v, v)));
    }
}

/// A shape that about fills the box of half size `half` in its own frame, and where that frame is.
struct Recipe {
    Kind kind{};
    glm::dvec3 half{1};
    std::vector<glm::dvec3> cloud; ///< Within -1 to 1, for the kinds that are made of points.
    glm::dvec3 position{0};
    glm::dquat rotation = glm::angleAxis(0.0, glm::dvec3(0, 0, 1));
    bool posed = false; ///< Whether the pose goes through `at`, or into the shape's own numbers.

    [[nodiscard]] bool is_curved() const {
        return kind == Kind::ellipsoid || kind == Kind::stretched_capsule || kind >= Kind::custom;
    }

    /// Calls `use(shape, model)` with the shape as its own type, before any `at`.
    template <int D, class T, class Use>
    auto build(Use use) const {
        using V = graze::Vec<D, T>;
        const bool baked = !is_posed();
        const auto place = [&](glm::dvec3 p) { return V(baked ? position + rotation * (p * half) : p * half); };
        const V center = place(glm::dvec3(0));
        const V low = place({0, -1, 0});
        const V high = place({0, 1, 0});
        const V size(half);
        const T radius = size.x;
        std::vector<V> points;
        for (const glm::dvec3& p : cloud) points.push_back(place(p));
        const auto model_of = [](const std::vector<V>& corners, T grown = 0) {
            Model model{{}, grown};
            for (const V& p : corners) model.points.push_back(point(p));
            return model;
        };
        const auto box = [&](const graze::Rotation<D, T>& turn, T grown = 0) {
            Model model{{}, grown};
            for (int i = 0; i < 1 << D; ++i) {
                const V corner = size * V(glm::dvec3((i & 1) * 2 - 1, (i & 2) - 1, (i & 4) / 2 - 1));
                model.points.push_back(point(center) + turned(turn, point(corner)));
            }
            return model;
        };
        const graze::Rotation<D, T> turn = baked ? pose<D, T>().rotation : graze::Rotation<D, T>{};
        const std::vector<Point> ellipsoid{{size.x, 0, 0}, {0, size.y, 0}, {0, 0, point(size).z}};

        switch (kind) {
        case Kind::point: return use(center, model_of({center}));
        case Kind::aabb: {
            const graze::Aabb<D, T> aabb{center - size, center + size};
            std::vector<V> corners;
            for (int i = 0; i < 1 << D; ++i) {
                corners.push_back(aabb.min);
                for (int k = 0; k < D; ++k) corners.back()[k] = (i >> k & 1) != 0 ? aabb.max[k] : aabb.min[k];
            }
            return use(aabb, model_of(corners));
        }
        case Kind::ball: return use(graze::Ball<D, T>{center, radius}, model_of({center}, radius));
        case Kind::obb: return use(graze::Obb<D, T>{center, size, turn}, box(turn));
        case Kind::segment: return use(graze::Segment<D, T>{low, high}, model_of({low, high}));
        case Kind::capsule: return use(graze::Capsule<D, T>{low, high, radius}, model_of({low, high}, radius));
        case Kind::triangle:
            points.resize(3);
            return use(graze::Triangle<D, T>{points[0], points[1], points[2]}, model_of(points));
        case Kind::half_space: {
            const V up(baked ? rotation * glm::dvec3(0, 1, 0) : glm::dvec3(0, 1, 0));
            const auto ground = graze::HalfSpace<D, T>::from_point_normal(high, up);
            const Point n = point(up);
            return use(ground, Model{{n * (ground.offset / dot(n, n))}, 0, 0, {unit(n)}, true});
        }
        case Kind::ellipsoid:
            return use(graze::scaled(graze::Ball<D, T>{V(0), 1}, size), Model{{Point{}}, 0, 1, ellipsoid});
        case Kind::stretched_capsule: {
            const V end(glm::dvec3(0, 1, 0));
            return use(graze::scaled(graze::Capsule<D, T>{-end, end, 1}, size),
                       Model{{point(-end * size), point(end * size)}, 0, 2, ellipsoid});
        }
        case Kind::mirrored_hull: {
            const V scale = size * V(glm::dvec3(-1, 1, 1));
            const Point s = point(scale);
            points.assign(cloud.begin(), cloud.end());
            Model model = model_of(points);
            model.map([&](Point p) { return Point{p.x * s.x, p.y * s.y, p.z * s.z}; }, {});
            return use(graze::scaled(*graze::Hull<D, T>::from_points(points), scale), model);
        }
        case Kind::rounded_box:
            return use(graze::rounded(graze::Obb<D, T>{center, size, turn}, radius / 4), box(turn, radius / 4));
        case Kind::custom: return use(PointSet<D, T>{points}, model_of(points));
        default: break;
        }
        if constexpr (D == 3) {
            if (kind >= Kind::cylinder) {
                const T rim = low == high ? 0 : radius;
                const Point axis = unit(point(high) - point(low));
                const Point u = unit(cross(axis, std::abs(axis.x) < 0.5L ? Point{1, 0, 0} : Point{0, 1, 0})) * rim;
                const Model model{{point(low), point(high)}, 0, kind == Kind::cone ? 1U : 2U, {u, cross(axis, u)}};
                if (kind == Kind::cone) return use(graze::BasicCone<T>{low, high, rim}, model);
                return use(graze::BasicCylinder<T>{low, high, rim}, model);
            }
        }
        return use(*graze::Hull<D, T>::from_points(points), model_of(points));
    }

    template <int D, class T>
    [[nodiscard]] Body<D, T> body() const {
        Body<D, T> made = build<D, T>([](const auto& shape, const Model& model) { return Body<D, T>{shape, model}; });
        if (!is_posed()) return made;
        const graze::Pose<D, T> p = pose<D, T>();
        made.model.map([&](Point v) { return turned(p.rotation, v); }, point(p.position));
        return {graze::at(made.shape, p), made.model};
    }

    template <int D, class T>
    [[nodiscard]] graze::Pose<D, T> pose() const {
        graze::Rotation<D, T> turn;
        if constexpr (D == 2) turn = turn.from_angle(static_cast<T>(2 * std::atan2(rotation.z, rotation.w)));
        else turn = glm::qua<T>(rotation);
        return {graze::Vec<D, T>(position), turn};
    }

    [[nodiscard]] bool is_posed() const { return posed || (kind >= Kind::ellipsoid && kind <= Kind::mirrored_hull); }
};

} // namespace reference
