#pragma once

#include "job.hpp"
#include "shapes.hpp"

namespace bench {

enum class Placement {
    close,   ///< The bounds overlap. Half of the pairs are 0.005 to 0.05 deep, and half are 0.03 to 0.25 apart.
    stacked, ///< Box `b` lies face down on box `a`, turned and very slightly tilted.
    apart,   ///< By 0.05 to 1. The query is for the distance.
    swept,   ///< `b` starts clear of `a`, and moves through it or past it.
};

struct PairRow {
    const char* name;
    int dimension;
    Kind a, b;
    Placement placement = Placement::close;
};

/// The rows on which libraries are compared.
inline constexpr PairRow pair_rows[] = {
    {"2d/circle-circle", 2, Kind::ball, Kind::ball},
    {"2d/circle-box", 2, Kind::ball, Kind::box},
    {"2d/box-box", 2, Kind::box, Kind::box},
    {"2d/capsule-polygon8", 2, Kind::capsule, Kind::hull},
    {"2d/polygon8-polygon8", 2, Kind::hull, Kind::hull},
    {"3d/sphere-box", 3, Kind::ball, Kind::box},
    {"3d/capsule-capsule", 3, Kind::capsule, Kind::capsule},
    {"3d/box-box", 3, Kind::box, Kind::box},
    {"3d/box-box-stacked", 3, Kind::box, Kind::box, Placement::stacked},
    {"3d/capsule-hull32", 3, Kind::capsule, Kind::hull},
    {"3d/hull32-hull32", 3, Kind::hull, Kind::hull},
    {"3d/cylinder-box", 3, Kind::cylinder, Kind::box},
    {"3d/distance-hull32-hull32", 3, Kind::hull, Kind::hull, Placement::apart},
    {"3d/sweep-hull32-capsule", 3, Kind::hull, Kind::capsule, Placement::swept},
};

inline constexpr std::size_t pair_count = 4096;

struct Pair {
    std::size_t a = 0, b = 0; ///< Places in the two pools.
    Pose pose_a, pose_b;
    glm::vec3 move{0}; ///< Of `b`, in a sweep.
};

/// The same `pair_count` pairs at every call, in random places and orientations.
std::vector<Pair> make_pairs(const PairRow& row);

/// A pair in one library's types.
template <class A, class B, class Transform>
struct PairCase {
    Transform pose_a, pose_b;
    const A* a;
    const B* b;
    glm::vec3 move;
};

/// `make_a` and `make_b` convert a `Shape`, and `place(converted shape, Pose)` a pose, before any clock starts.
/// `query(PairCase) -> Found` starts from two poses in the world, and must end with an answer in the world.
template <class MakeA, class MakeB, class Place, class Query>
std::unique_ptr<Job> pair_job(const PairRow& row, MakeA make_a, MakeB make_b, Place place, Query query) {
    auto pool_a = converted(shape_pool(row.dimension, row.a), make_a);
    auto pool_b = converted(shape_pool(row.dimension, row.b), make_b);
    using Case = PairCase<decltype(make_a(Shape{})), decltype(make_b(Shape{})), decltype(place(pool_a[0], Pose{}))>;
    auto cases = converted(make_pairs(row), [&](const Pair& pair) {
        return Case{place(pool_a[pair.a], pair.pose_a), place(pool_b[pair.b], pair.pose_b), &pool_a[pair.a],
                    &pool_b[pair.b], pair.move};
    });
    // The job keeps the pools alive. A vector's elements stay put when it is moved.
    return case_job(std::move(cases), [pools = std::pair(std::move(pool_a), std::move(pool_b)),
                                       ask = std::move(query)](const Case& one) { return ask(one); });
}

} // namespace bench
