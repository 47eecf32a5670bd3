#include "with_graze.hpp"

namespace bench::with_graze {
namespace {

template <int D>
constexpr auto place_any = [](const auto&, const Pose& pose) { return to_pose<D>(pose); };

template <Placement P, int D>
constexpr auto pair_query = [](const auto& pair) {
    // Not const: g++ 12 would build them in memory and copy them, which stalls for longer than a short query takes.
    auto a = posed(*pair.a, pair.pose_a);
    auto b = posed(*pair.b, pair.pose_b);
    const graze::Vec<D> move(pair.move);
    if constexpr (P == Placement::apart) return found_in(graze::separation(a, b));
    else if constexpr (P == Placement::swept) return found_in(graze::sweep(b, move, a));
    else if constexpr (P == Placement::ray) return found_in(graze::raycast(graze::Ray<D>{b.center, move, 1}, a));
    else if constexpr (P == Placement::point) return Found{1, static_cast<float>(graze::overlaps(b.center, a))};
    else return found_in(graze::collide(a, b));
};

constexpr auto impact_query = [](const auto& pair) {
    return found_in(graze::time_of_impact(*pair.b, pair.pose_b, pair.end_b, *pair.a, pair.pose_a, pair.end_a));
};

template <std::size_t Index>
std::unique_ptr<Job> pair_row_job() {
    constexpr PairRow row = pair_rows[Index];
    constexpr int D = row.dimension;
    if constexpr (row.placement == Placement::turning)
        return pair_job<true>(row, to_shape<D, row.a>, to_shape<D, row.b>, place_any<D>, impact_query);
    else return pair_job(row, to_shape<D, row.a>, to_shape<D, row.b>, place_any<D>, pair_query<row.placement, D>);
}

template <int D>
std::unique_ptr<Job> cloud_row_job(const CloudRow& row) {
    return cloud_job(
        row, [](const glm::vec3& point) { return graze::Vec<D>(point); },
        [](const auto& points) { return graze::Hull<D>::from_points(points)->vertices().size(); });
}

template <std::size_t Index>
std::unique_ptr<Job> level_row_job() {
    constexpr LevelRow row = level_rows[Index];
    const auto make = [&] {
        if constexpr (row.ground == Ground::terrain) return terrain;
        else return [soup = soup_of(row)] { return to_mesh(soup); };
    }();
    if constexpr (row.probe == Probe::build || row.probe == Probe::ray) {
        return ray_job(row, make, [](const auto& ground, const Line& line) {
            return found_in(graze::raycast(graze::Ray3{line.origin, line.move, 1}, ground));
        });
    } else {
        const auto query = [ground = make()](const auto& shape, const graze::Pose3& pose, const glm::vec3& move) {
            Found found;
            if constexpr (level_rows[Index].probe == Probe::sweep)
                found = found_in(graze::sweep(posed(shape, pose), move, ground));
            else
                graze::for_each_contact(posed(shape, pose), ground, [&](const graze::Manifold<3>& manifold) {
                    keep(manifold);
                    found.add({static_cast<int>(manifold.points.size()), manifold.depth});
                });
            return found;
        };
        return visit_job(row, to_shape<3, row.kind>, place_any<3>, query);
    }
}

} // namespace

graze::TriangleMesh to_mesh(const Soup& soup, std::pmr::memory_resource* memory) {
    return *graze::TriangleMesh::from_triangles(soup.vertices, soup.indices, {}, memory);
}

graze::HeightField terrain() {
    return *graze::HeightField::from_samples(terrain_heights(), terrain_side, terrain_side, {1, 1});
}

std::vector<Row> shape_jobs() {
    std::vector<Row> rows;
    for_each_row<pair_rows>([&]<std::size_t Index> { rows.push_back({pair_rows[Index].name, pair_row_job<Index>}); });
    for (const CloudRow& row : cloud_rows)
        rows.push_back(
            {row.name, [row] { return row.dimension == 2 ? cloud_row_job<2>(row) : cloud_row_job<3>(row); }});
    return rows;
}

std::vector<Row> level_jobs() {
    std::vector<Row> rows;
    for_each_row<level_rows>(
        [&]<std::size_t Index> { rows.push_back({level_rows[Index].name, level_row_job<Index>}); });
    return rows;
}

} // namespace bench::with_graze
