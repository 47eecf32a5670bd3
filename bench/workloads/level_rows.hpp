#pragma once

#include "job.hpp"
#include "levels.hpp"

namespace bench {

enum class Ground { torus, terrain, rooms };

enum class Probe {
    build,    ///< Building the mesh, casting one ray to check it, and destroying it.
    ray,      ///< The first hit, with its normal.
    contacts, ///< All of them.
    sweep,
};

struct LevelRow {
    const char* name;
    Ground ground;
    Probe probe;
    Kind kind{}; ///< Of the shape that touches or is swept.
};

/// The rows on static geometry on which libraries are compared.
inline constexpr LevelRow level_rows[] = {
    {"mesh/build", Ground::torus, Probe::build},
    {"mesh/ray", Ground::torus, Probe::ray},
    {"mesh/capsule", Ground::torus, Probe::contacts, Kind::capsule},
    {"terrain/ray", Ground::terrain, Probe::ray},
    {"terrain/box", Ground::terrain, Probe::contacts, Kind::box},
    {"rooms/sweep-sphere", Ground::rooms, Probe::sweep, Kind::ball},
    {"rooms/sweep-capsule", Ground::rooms, Probe::sweep, Kind::capsule},
    {"rooms/hull32", Ground::rooms, Probe::contacts, Kind::hull},
};

/// Of a row that is not on the terrain. The torus has 102,400 triangles.
inline Soup soup_of(const LevelRow& row) { return row.ground == Ground::torus ? torus(160) : rooms(); }

/// For a row that builds or casts rays. `make()` builds the ground, and `cast(ground, Line)` gives a `Found`.
template <class Make, class Cast>
std::unique_ptr<Job> ray_job(const LevelRow& row, Make make, Cast cast) {
    if (row.probe == Probe::build)
        return case_job(std::vector<Line>{{{60, 1, 2}, {-120, 0, 0}}},
                        [make, cast](const Line& line) { return cast(make(), line); });
    // The ground may refer to what `make` holds.
    return case_job(row.ground == Ground::terrain ? lines_of_sight() : rays_at_torus(),
                    [cast, held = std::pair(make, make())](const Line& line) { return cast(held.second, line); });
}

/// For the other rows. `make_shape` and `place` are as in `pair_job`; `query(shape, pose, move)` gives a `Found`.
template <class MakeShape, class Place, class Query>
std::unique_ptr<Job> visit_job(const LevelRow& row, MakeShape make_shape, Place place, Query query) {
    auto pool = converted(shape_pool(3, row.kind), make_shape);
    struct Visit {
        decltype(place(pool[0], Pose{})) pose;
        std::size_t shape;
        glm::vec3 move;
    };
    const std::vector<Placed> placed = row.ground == Ground::rooms     ? visitors_of_rooms(row.kind)
                                       : row.ground == Ground::terrain ? boxes_on_terrain()
                                                                       : capsules_on(soup_of(row));
    auto cases = converted(
        placed, [&](const Placed& one) { return Visit{place(pool[one.shape], one.pose), one.shape, one.move}; });
    return case_job(std::move(cases), [shapes = std::move(pool), ask = std::move(query)](const Visit& one) {
        return ask(shapes[one.shape], one.pose, one.move);
    });
}

} // namespace bench
