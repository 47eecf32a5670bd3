// Every strategy at every size: a frame of each scene, and single searches.

#include "frames.hpp"

#include <support/strategies.hpp>

namespace bench {
namespace {

template <int D, class Broad>
void time_motion(benchmark::State& state, Layout layout, std::uint32_t count) {
    Scene<D> scene(layout, count);
    Broad broad;
    insert_all(scene, broad);
    time_frames(state, scene, broad, [&] { move_all(scene, broad); });
}

/// Each frame removes a tenth of the boxes and inserts as many elsewhere, under the ids that the frame before freed.
/// The others move.
template <int D, class Broad>
void time_churn(benchmark::State& state, std::uint32_t count) {
    constexpr std::uint32_t shifts = 11; // Ten are present at a time.
    Scene<D> scene(Layout::uniform, count / (shifts - 1) * shifts);
    const auto id_count = static_cast<std::uint32_t>(scene.boxes().size());
    Broad broad;
    std::uint32_t absent = 0;
    for (std::uint32_t id = 0; id < id_count; ++id)
        if (id % shifts != absent) broad.insert(id, scene.boxes()[id]);

    time_frames(state, scene, broad, [&] {
        const std::uint32_t leaving = (absent + 1) % shifts;
        for (std::uint32_t id = 0; id < id_count; ++id) {
            if (id % shifts == leaving) broad.remove(id);
            else if (id % shifts == absent) broad.insert(id, scene.boxes()[id]);
            else broad.move(id, scene.boxes()[id]);
        }
        absent = leaving;
    });
}

enum class Search { box, ray, move_and_box };

/// An iteration is one search in the uniform scene. Ids are in no spatial order, so each is in a new place.
template <int D, class Broad>
void time_searches(benchmark::State& state, Search search, std::uint32_t count) {
    constexpr float query_margin = 1, ray_length = 20;
    const Scene<D> scene(Layout::uniform, count);
    Broad broad;
    insert_all(scene, broad);
    broad.update();

    support::Random random(2);
    std::vector<graze::Vec<D>> directions(4093); // A prime, so that places meet ever new directions.
    for (auto& direction : directions) direction = random.direction<D>();

    std::uint64_t hits = 0;
    std::uint32_t id = 0;
    std::size_t turn = 0;
    for ([[maybe_unused]] auto iteration : state) {
        const graze::Aabb<D>& box = scene.boxes()[id];
        const graze::Vec<D>& direction = directions[turn++ % directions.size()];
        if (search == Search::move_and_box) broad.move(id, {box.min + direction / 10.0f, box.max + direction / 10.0f});
        if (search == Search::ray)
            broad.raycast({box.max, direction, ray_length}, [&](std::uint32_t, float max_t) { return ++hits, max_t; });
        else broad.query(expand(box, query_margin), [&](std::uint32_t) { ++hits; });
        if (++id == count) id = 0;
    }
    state.counters["hits"] = benchmark::Counter(static_cast<double>(hits), benchmark::Counter::kAvgIterations);
}

template <int D, class Visit>
void for_each_row(const char* family, const char* scene, Visit visit) {
    for (const std::uint32_t count : scene_sizes)
        support::for_each_strategy<D>([&](auto type, const char* strategy) {
            visit(type, row_name<D>(family, scene, strategy, count).c_str(), count);
        });
}

template <int D>
void register_frames() {
    const auto as_frames = [](auto* row) { row->UseManualTime()->Unit(benchmark::kMicrosecond); };
    for (const SceneKind& kind : scene_kinds) {
        if (kind.least_dimension > D) continue;
        for_each_row<D>("broad", kind.name, [&]<class Broad>(std::type_identity<Broad>, const char* name, auto count) {
            as_frames(benchmark::RegisterBenchmark(name, time_motion<D, Broad>, kind.layout, count));
        });
    }
    for_each_row<D>("broad", "churn", [&]<class Broad>(std::type_identity<Broad>, const char* name, auto count) {
        as_frames(benchmark::RegisterBenchmark(name, time_churn<D, Broad>, count));
    });
}

template <int D>
void register_searches() {
    const auto add = [](const char* scene, Search search) {
        for_each_row<D>("search", scene, [&]<class Broad>(std::type_identity<Broad>, const char* name, auto count) {
            benchmark::RegisterBenchmark(name, time_searches<D, Broad>, search, count);
        });
    };
    add("box", Search::box);
    add("ray", Search::ray);
    add("move_and_box", Search::move_and_box);
}

[[maybe_unused]] const bool has_broad_phase_rows = [] {
    register_frames<2>();
    register_frames<3>();
    register_searches<2>();
    register_searches<3>();
    return true;
}();

} // namespace
} // namespace bench
