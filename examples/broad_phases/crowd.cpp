#include "broad_phases/crowd.hpp"

#include <cmath>

namespace broad_phases {

Crowd::Crowd(Scene scene, std::size_t count) : scene_(scene) {
    constexpr std::size_t cluster_size = 150;
    constexpr float cluster_radius = 8;
    const graze::Vec2 half = graze::Vec2(1.5f, 0.85f) * std::sqrt(static_cast<float>(count));
    field_ = {-half, half};

    graze::Aabb2 pen = field_;
    for (std::size_t i = 0; i < count; ++i) {
        if (scene == Scene::clustered && i % cluster_size == 0) {
            const graze::Vec2 room = glm::max(half - cluster_radius, 0.0f);
            const graze::Vec2 center = point_in({-room, room});
            pen = {center - cluster_radius, center + cluster_radius};
        }
        Body body{static_cast<Figure>(i % 4),
                  random_.between(0.35f, 0.7f),
                  {point_in(pen), random_.rotation<2>()},
                  random_.direction<2>() * random_.between(1.0f, 3.0f),
                  random_.between(-2.0f, 2.0f),
                  pen};
        // Each tenfold in size is about a hundred times as rare.
        if (scene == Scene::mixed_sizes) body.radius = 0.25f / std::sqrt(random_.between(0.0005f, 1.0f));
        if (scene == Scene::mostly_static && i % 21 != 0) body.velocity = graze::Vec2(0), body.spin = 0;
        bodies_.push_back(body);
    }
}

void Crowd::step(float seconds) {
    for (Body& body : bodies_) {
        if (body.velocity == graze::Vec2(0)) continue;
        graze::Vec2& position = body.pose.position;
        position = scene_ == Scene::teleporting ? point_in(body.pen) : position + body.velocity * seconds;
        body.pose.rotation = (graze::Rotation2::from_angle(body.spin * seconds) * body.pose.rotation).normalized();
        for (int k = 0; k < 2; ++k) {
            if (position[k] < body.pen.min[k]) body.velocity[k] = std::abs(body.velocity[k]);
            if (position[k] > body.pen.max[k]) body.velocity[k] = -std::abs(body.velocity[k]);
        }
    }
}

graze::Vec2 Crowd::point_in(const graze::Aabb2& box) {
    return box.min + (box.max - box.min) * random_.in_cube<2>(0, 1);
}

} // namespace broad_phases
