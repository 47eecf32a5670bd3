#include "figures.hpp"

#include <support/random.hpp>

#include <cmath>
#include <stdexcept>

namespace demo {
namespace {

template <int D>
graze::Hull<D> hull_of(const std::vector<graze::Vec<D>>& points, const std::string& name) {
    const auto hull = graze::Hull<D>::from_points(points);
    if (!hull) throw std::runtime_error("no hull for '" + name + "': " + hull.error().message);
    return *hull;
}

template <int D>
graze::Hull<D> pebble(support::Random& random, float radius) {
    std::vector<graze::Vec<D>> points(D == 2 ? 9 : 14);
    for (auto& point : points) point = random.direction<D>() * radius;
    return hull_of<D>(points, "pebble");
}

template <int D>
graze::Triangle<D> shard(support::Random& random, float radius) {
    const auto corner = [&](float turns) {
        const float angle = (turns + random.between(-0.06f, 0.06f)) * support::tau;
        return graze::Vec<D>(glm::vec3(std::cos(angle), std::sin(angle), 0) * radius);
    };
    return {corner(0), corner(1.0f / 3), corner(2.0f / 3)};
}

/// In double, so that no model of finite floats overflows or underflows on its way to unit size.
graze::Aabb<3, double> box_around(const ModelObject& object) {
    auto box = graze::Aabb<3, double>::empty();
    for (const glm::vec3& point : object.points) box = graze::merge(box, glm::dvec3(point));
    return box;
}

} // namespace

template <int D>
std::vector<Figure<D>> mixed_figures() {
    support::Random random(D);
    std::vector<Figure<D>> figures;
    const auto add = [&](const auto& shape) {
        figures.push_back({shape});
        figures.back().colour = figures.back().shape.index();
    };
    for (int i = 0; i < 40; ++i) {
        const float size = i == 0 ? 2.2f : random.between(0.6f, 1.3f);
        const graze::Vec<D> origin(0);
        const graze::Vec<D> tip(glm::vec3(0, 0.45f * size, 0));
        add(graze::Ball<D>{origin, 0.45f * size});
        add(graze::Obb<D>{origin, random.in_cube<D>(0.25f, 0.55f) * size, {}});
        add(graze::Capsule<D>{-tip, tip, 0.22f * size});
        add(shard<D>(random, 0.65f * size));
        add(pebble<D>(random, 0.65f * size));
    }
    return figures;
}

template <int D>
std::vector<Figure<D>> model_figures(std::span<const ModelObject> objects) {
    auto whole = graze::Aabb<3, double>::empty();
    double cubes = 0, count = 0;
    for (const ModelObject& object : objects) {
        if (object.points.empty()) continue;
        const auto box = box_around(object);
        whole = graze::merge(whole, box);
        cubes += std::pow(glm::length(box.half_extents()), 3);
        ++count;
    }
    if (cubes == 0) throw std::runtime_error("the model has no size: each of its objects is a single point");
    const double scale = 0.95 / std::cbrt(cubes / count);
    const bool is_long_in_z = whole.size().z > whole.size().x;

    std::vector<Figure<D>> figures;
    for (const ModelObject& object : objects) {
        if (object.points.empty()) continue;
        const glm::dvec3 center = box_around(object).center();
        std::vector<graze::Vec<D>> points;
        for (const glm::vec3& point : object.points) {
            const glm::vec3 p((glm::dvec3(point) - center) * scale);
            points.emplace_back(is_long_in_z ? glm::vec3(p.z, p.y, -p.x) : p);
        }
        figures.push_back({hull_of<D>(points, object.name), figures.size()});
    }
    return figures;
}

template std::vector<Figure<2>> mixed_figures<2>();
template std::vector<Figure<3>> mixed_figures<3>();
template std::vector<Figure<2>> model_figures<2>(std::span<const ModelObject>);
template std::vector<Figure<3>> model_figures<3>(std::span<const ModelObject>);

} // namespace demo
