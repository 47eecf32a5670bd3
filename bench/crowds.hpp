#pragma once

#include "workloads/graze_worlds.hpp"

#include <span>

// Worlds of bodies that stand in rows, which slide past each other.

namespace bench::with_graze {

/// Between neighbours that are about one unit across, so that some touch and some just miss.
inline constexpr float spacing = 1.1f;
/// Bodies go back and forth over this many frames of 1/60 s, so a scene is the same however long it runs.
inline constexpr int frames_one_way = 40;
inline constexpr std::uint32_t static_count = 100'000;
/// Between rows of static boxes. It leaves a corridor that is wider than any body.
inline constexpr float corridor_pitch = 3;

enum class Statics { none, elsewhere, among };

template <int D>
struct Slider {
    graze::Vec<D> start;
    float speed; ///< Along x.
    graze::Rotation<D> rotation;
    graze::Vec3 axis;
    float spin;
    std::size_t shape;

    [[nodiscard]] graze::Pose<D> pose_at(float time) const {
        graze::Vec<D> position = start;
        position.x += speed * time;
        if constexpr (D == 2) return {position, graze::Rotation2::from_angle(spin * time) * rotation};
        else return {position, graze::Rotation3::from_axis_angle(axis, spin * time) * rotation};
    }
};

/// The side of the least square or cube with `count` sites.
template <int D>
std::uint32_t side_for(std::uint32_t count) {
    std::uint32_t side = 1;
    while (side * side * (D == 2 ? 1 : side) < count) ++side;
    return side;
}

/// In rows along x, which are `pitch` apart.
template <int D>
graze::Vec<D> site(std::uint32_t index, std::uint32_t side, float pitch) {
    const std::uint32_t row = index / side;
    const glm::uvec3 steps(index % side, row % side, row / side);
    return graze::Vec<D>(glm::vec3(steps) * glm::vec3(spacing, pitch, pitch));
}

/// A body on each site, in random order. Those of one row share a speed, so rows slide past each other.
template <int D>
std::vector<Slider<D>> bodies_on(std::vector<std::uint32_t> sites, std::uint32_t side, float pitch) {
    support::Random random(D);
    shuffle(sites, random);
    return converted(sites, [&](std::uint32_t index) {
        return Slider<D>{site<D>(index, side, pitch) + random.in_cube<D>(-0.05f, 0.05f),
                         support::Random(index / side).between(-2.0f, 2.0f),
                         random.rotation<D>(),
                         random.direction<3>(),
                         random.between(-1.0f, 1.0f),
                         random.below(mixed_shape_count)};
    });
}

template <int D>
std::vector<Slider<D>> crowd(std::uint32_t count) {
    std::vector<std::uint32_t> sites(count);
    for (std::uint32_t i = 0; i < count; ++i) sites[i] = i;
    return bodies_on<D>(sites, side_for<D>(count), spacing);
}

/// Files of 10 bodies, each in a corridor of its own, from all over the field of static boxes.
template <int D>
std::vector<Slider<D>> convoys(std::uint32_t count) {
    constexpr std::uint32_t length = 10;
    const std::uint32_t side = side_for<D>(static_count);
    support::Random random(1);
    std::vector<std::uint32_t> sites;
    for (std::uint32_t i = 0; i < count; ++i) {
        const std::uint32_t row = i * (static_count / side) / count;
        const auto first = row * side + static_cast<std::uint32_t>(random.below(side - length));
        for (std::uint32_t k = 0; k < length; ++k) sites.push_back(first + k);
    }
    return bodies_on<D>(sites, side, corridor_pitch);
}

template <int D>
void add_statics(graze::World<D>& world, Statics statics) {
    if (statics == Statics::none) return;
    const std::uint32_t side = side_for<D>(static_count);
    graze::Vec<D> shift(corridor_pitch / 2);
    shift.x = statics == Statics::among ? 0 : 2 * spacing * static_cast<float>(side);
    const graze::Aabb<D> block{graze::Vec<D>(-0.5f), graze::Vec<D>(0.5f)};
    for (std::uint32_t i = 0; i < static_count; ++i)
        *world.add(block, {.pose = {site<D>(i, side, corridor_pitch) + shift, {}}, .is_static = true, .user = 1});
}

/// A world of bodies, of which the first `mover_count` move.
template <int D>
class Crowd {
public:
    graze::World<D> world;

    Crowd(std::vector<Slider<D>> bodies, std::size_t mover_count, Statics statics = Statics::none)
        : bodies_(std::move(bodies)), poses_(mover_count) {
        add_statics(world, statics);
        ids_ = converted(bodies_, [&](const Slider<D>& body) {
            return *world.add(any_shapes<D>()[body.shape], {.pose = body.pose_at(0)});
        });
    }

    /// Works out the movers' poses in the next frame. The caller may alter them.
    std::span<graze::Pose<D>> plan() {
        const int phase = std::abs(++frame_ % (2 * frames_one_way) - frames_one_way);
        const float time = static_cast<float>(frames_one_way - phase) * frame_time;
        for (std::size_t i = 0; i < poses_.size(); ++i) poses_[i] = bodies_[i].pose_at(time);
        return poses_;
    }

    void move() {
        for (std::size_t i = 0; i < poses_.size(); ++i) *world.set_pose(ids_[i], poses_[i]);
    }

private:
    std::vector<Slider<D>> bodies_;
    std::vector<graze::Pose<D>> poses_;
    std::vector<graze::ColliderId> ids_;
    int frame_ = 0;
};

} // namespace bench::with_graze
