#include <peers/race.hpp>
#include <peers/tapes.hpp>
#include <workloads/graze_worlds.hpp>

namespace bench::with_graze {
namespace {

[[maybe_unused]] const bool entered_worlds = [] {
    for (const WorldRow& row : world_rows()) {
        const auto make = [&row] { return world_job(row, row.is_pile() ? peers::tape_of(row) : nullptr); };
        const char* simulator = row.dimension == 2 ? "Box2D" : "Box3D";
        peers::entries().push_back({row.name, peers::home, make, "", row.is_pile() ? simulator : ""});
    }
    return true;
}();

} // namespace
} // namespace bench::with_graze
