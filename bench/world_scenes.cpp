// The worlds on which graze races its peers, for graze alone. A stack that trembles stands in for the simulated piles.

#include "register_job.hpp"
#include "workloads/graze_worlds.hpp"

namespace bench::with_graze {
namespace {

/// Far more time may pass between frames than in them, so their number is fixed.
constexpr int scene_frames = 32;

void register_scene(const WorldRow& row) {
    auto* const registered = register_job(
        row.name, [row] { return world_job(row, row.is_pile() ? trembling_stack(row.dimension) : nullptr); });
    registered->Unit(benchmark::kMicrosecond);
    if (row.play > Play::build) registered->Iterations(scene_frames);
}

[[maybe_unused]] const bool has_world_scene_rows = [] {
    for (const int dimension : {2, 3}) {
        for (const WorldRow& row : world_rows())
            if (row.dimension == dimension && !row.is_pile()) register_scene(row);
        const std::string stack = dimension == 2 ? "world/2d/stack-" : "world/3d/stack-";
        register_scene({stack + "asleep", dimension, Play::pile_asleep});
        register_scene({stack + "trembling", dimension, Play::pile_settled});
        register_scene({stack + "trembling-exact", dimension, Play::pile_exact});
    }
    return true;
}();

} // namespace
} // namespace bench::with_graze
