// One query on two posed shapes, or on a ray and a posed shape, with its whole answer; and building hulls.

#include "register_job.hpp"
#include "workloads/with_graze.hpp"

namespace bench::with_graze {
namespace {

[[maybe_unused]] const bool has_narrow_phase_rows = [] {
    for (const Row& row : shape_jobs()) register_job(std::string("narrow/") + row.name, row.make);
    return true;
}();

} // namespace
} // namespace bench::with_graze
