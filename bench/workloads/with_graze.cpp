#include "with_graze.hpp"

#include <array>

namespace bench::with_graze {
namespace {

template <std::size_t Row>
std::unique_ptr<Job> job_of_row() {
    static constexpr PairRow row = pair_rows[Row];
    return job<row.dimension, row.a, row.b>(row.placement, [](const auto& pair) {
        const auto a = posed(*pair.a, pair.pose_a);
        const auto b = posed(*pair.b, pair.pose_b);
        if constexpr (row.placement == Placement::apart) {
            return found_in(graze::separation(a, b));
        } else if constexpr (row.placement == Placement::swept) {
            return found_in(graze::sweep(b, graze::Vec<row.dimension>(pair.move), a));
        } else {
            return found_in(graze::collide(a, b));
        }
    });
}

template <std::size_t... Rows>
constexpr auto makers(std::index_sequence<Rows...>) {
    return std::array{&job_of_row<Rows>...};
}

} // namespace

std::unique_ptr<Job> pair_row_job(std::size_t row) {
    return makers(std::make_index_sequence<std::size(pair_rows)>()).at(row)();
}

} // namespace bench::with_graze
