#pragma once

#include "figures.hpp"

#include <support/random.hpp>

#include <cmath>
#include <utility>

namespace demo {

/// Clumps of shapes that drift and spin through each other. One clump is at the origin.
template <int D>
class Swarm {
public:
    struct Body {
        std::size_t figure = 0;
        graze::Pose<D> pose;
        graze::Vec<D> velocity{0}; ///< In a frame.
        graze::Rotation<D> spin;   ///< In a frame.
    };

    static constexpr std::size_t clump_size = 200;
    static constexpr float clump_radius = D == 2 ? 19.0f : 7.5f;

    Swarm(std::vector<Figure<D>> figures, std::size_t count) : figures_(std::move(figures)) {
        support::Random random(7);
        const float clumps = static_cast<float>(count) / static_cast<float>(clump_size);
        const float half_world = 1.1f * clump_radius * std::pow(clumps, 1.0f / D);
        graze::Vec<D> center(0);
        for (std::size_t i = 0; i < count; ++i) {
            if (i > 0 && i % clump_size == 0) center = random.in_cube<D>(-half_world, half_world);
            const float reach = clump_radius * std::pow(random.between(0.0f, 1.0f), 1.15f / D);
            const graze::Pose<D> pose{center + random.direction<D>() * reach, random.rotation<D>()};
            bodies_.push_back(
                {random.below(figures_.size()), pose, random.direction<D>() * 0.03f, random.rotation<D>(0.05f)});
        }
        place_shapes();
    }

    void step() {
        for (Body& body : bodies_) {
            body.pose.position += body.velocity;
            body.pose.rotation = (body.spin * body.pose.rotation).normalized();
        }
        place_shapes();
    }

    [[nodiscard]] const std::vector<Figure<D>>& figures() const { return figures_; }
    [[nodiscard]] const std::vector<Body>& bodies() const { return bodies_; }
    /// One for each body, where it is now.
    [[nodiscard]] const std::vector<graze::AnyShape<D>>& shapes() const { return shapes_; }

private:
    void place_shapes() {
        shapes_.clear();
        for (const Body& body : bodies_)
            std::visit([&](const auto& shape) { shapes_.emplace_back(graze::at(shape, body.pose)); },
                       figures_[body.figure].shape);
    }

    std::vector<Figure<D>> figures_;
    std::vector<Body> bodies_;
    std::vector<graze::AnyShape<D>> shapes_;
};

} // namespace demo
