// Whole frames of a world: setting the poses, the step, and reading every contact.

#include "workloads/with_graze.hpp"

#include <benchmark/benchmark.h>

#include <string>

namespace bench::with_graze {
namespace {

using Clock = std::chrono::steady_clock;

/// Between neighbours that are about one unit across, so that some touch and some just miss.
constexpr float spacing = 1.1f;
/// Bodies go back and forth over this many frames of 1/60 s, so a scene is the same however long it runs.
constexpr int frames_one_way = 40;
constexpr int warm_up_frames = 8;
constexpr std::uint32_t static_count = 100'000;
/// Between rows of static boxes. It leaves a corridor that is wider than any body.
constexpr float corridor_pitch = 3;

enum class Statics { none, elsewhere, among };

template <int D>
struct Body {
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

template <int D>
std::vector<graze::AnyShape<D>> mixed_shapes() {
    std::vector<graze::AnyShape<D>> shapes;
    const auto add = [&](Kind kind, auto convert) {
        for (const Shape& shape : shape_pool(D, kind)) shapes.emplace_back(convert(shape));
    };
    add(Kind::ball, to_shape<D, Kind::ball>);
    add(Kind::capsule, to_shape<D, Kind::capsule>);
    add(Kind::box, to_shape<D, Kind::box>);
    add(Kind::hull, to_shape<D, Kind::hull>);
    return shapes;
}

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
std::vector<Body<D>> bodies_on(std::vector<std::uint32_t> sites, std::uint32_t side, float pitch) {
    support::Random random(D);
    for (std::size_t i = sites.size(); i > 1; --i) std::swap(sites[i - 1], sites[random.below(i)]);
    return converted(sites, [&](std::uint32_t index) {
        return Body<D>{site<D>(index, side, pitch) + random.in_cube<D>(-0.05f, 0.05f),
                       support::Random(index / side).between(-2.0f, 2.0f),
                       random.rotation<D>(),
                       random.direction<3>(),
                       random.between(-1.0f, 1.0f),
                       random.below(4 * pool_size)};
    });
}

template <int D>
std::vector<Body<D>> crowd(std::uint32_t count) {
    std::vector<std::uint32_t> sites(count);
    for (std::uint32_t i = 0; i < count; ++i) sites[i] = i;
    return bodies_on<D>(sites, side_for<D>(count), spacing);
}

/// 100 files of 10 bodies, each in a corridor of its own, from all over the field of static boxes.
template <int D>
std::vector<Body<D>> convoys() {
    constexpr std::uint32_t count = 100, length = 10;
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
bool add_statics(graze::World<D>& world, Statics statics) {
    if (statics == Statics::none) return true;
    const std::uint32_t side = side_for<D>(static_count);
    graze::Vec<D> shift(corridor_pitch / 2);
    shift.x = statics == Statics::among ? 0 : 2 * spacing * static_cast<float>(side);
    const graze::Aabb<D> block{graze::Vec<D>(-0.5f), graze::Vec<D>(0.5f)};
    for (std::uint32_t i = 0; i < static_count; ++i)
        if (!world.add(block, {.pose = {site<D>(i, side, corridor_pitch) + shift, {}}, .is_static = true, .user = 1}))
            return false;
    return true;
}

template <int D>
void time_world(benchmark::State& state, const std::vector<Body<D>>& bodies, bool moving, Statics statics) {
    const auto shapes = mixed_shapes<D>();
    graze::World<D> world;
    bool accepted = add_statics(world, statics);
    const auto ids = converted(
        bodies, [&](const Body<D>& body) { return *world.add(shapes[body.shape], {.pose = body.pose_at(0)}); });

    std::vector<graze::Pose<D>> poses(moving ? bodies.size() : 0);
    std::size_t contacts = 0;
    std::uint64_t static_contacts = 0;
    int frame_number = 0;
    const auto frame = [&] {
        const int phase = std::abs(++frame_number % (2 * frames_one_way) - frames_one_way);
        const float time = static_cast<float>(frames_one_way - phase) / 60;
        for (std::size_t i = 0; i < poses.size(); ++i) poses[i] = bodies[i].pose_at(time);

        const auto start = Clock::now();
        for (std::size_t i = 0; i < poses.size(); ++i) accepted &= world.set_pose(ids[i], poses[i]).has_value();
        graze::collide(world);
        float depths = 0;
        for (const auto& contact : world.contacts()) {
            depths += contact.manifold.depth;
            static_contacts += contact.user_a | contact.user_b;
        }
        keep(depths);
        contacts += world.contacts().size();
        return std::chrono::duration<double>(Clock::now() - start).count();
    };

    for (int i = 0; i < warm_up_frames; ++i) frame();
    contacts = 0;
    for ([[maybe_unused]] auto iteration : state) state.SetIterationTime(frame());
    state.counters["contacts"] = benchmark::Counter(static_cast<double>(contacts), benchmark::Counter::kAvgIterations);
    if (!accepted) state.SkipWithError("the world refused a collider or a pose");
    else if (static_contacts > 0) state.SkipWithError("a mover touched a static collider");
}

template <int D>
void register_rows() {
    const auto add = [](const char* row, auto make_bodies, bool moving, Statics statics) {
        const std::string name = std::string(D == 2 ? "world/2d/" : "world/3d/") + row;
        const auto time = [=](benchmark::State& state) { time_world<D>(state, make_bodies(), moving, statics); };
        benchmark::RegisterBenchmark(name.c_str(), time)->UseManualTime()->Unit(benchmark::kMillisecond);
    };
    add("crowd", [] { return crowd<D>(10'000); }, true, Statics::none);
    add("crowd-resting", [] { return crowd<D>(10'000); }, false, Statics::none);
    if constexpr (D == 2) add("crowd-100000", [] { return crowd<D>(100'000); }, true, Statics::none);
    add("movers", convoys<D>, true, Statics::none);
    add("movers-statics-elsewhere", convoys<D>, true, Statics::elsewhere);
    add("movers-statics-among", convoys<D>, true, Statics::among);
}

[[maybe_unused]] const bool has_world_rows = [] {
    register_rows<2>();
    register_rows<3>();
    return true;
}();

} // namespace
} // namespace bench::with_graze
