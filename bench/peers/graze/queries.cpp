#include <peers/race.hpp>
#include <workloads/with_graze.hpp>

namespace bench::with_graze {
namespace {

[[maybe_unused]] const bool entered = [] {
    for (const std::vector<Row>& rows : {shape_jobs(), level_jobs()})
        for (const Row& row : rows) peers::entries().push_back({row.name, peers::home, row.make});
    return true;
}();

} // namespace
} // namespace bench::with_graze
