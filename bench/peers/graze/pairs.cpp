#include <peers/race.hpp>
#include <workloads/with_graze.hpp>

namespace bench::with_graze {
namespace {

[[maybe_unused]] const bool entered = [] {
    for (std::size_t row = 0; row < std::size(pair_rows); ++row)
        peers::entries().push_back({pair_rows[row].name, peers::home, [row] { return pair_row_job(row); }});
    return true;
}();

} // namespace
} // namespace bench::with_graze
