#pragma once

#include "job.hpp"
#include "shapes.hpp"

namespace bench {

enum class Placement {
    close,   ///< The bounds overlap. Half of the pairs are 0.005 to 0.05 deep, and half are 0.03 to 0.25 apart.
    stacked, ///< Box `b` lies face down on box `a`, turned and very slightly tilted.
    apart,   ///< By 0.05 to 1. The query is for the distance.
    swept,   ///< `b` starts clear of `a`, and moves through it or past it.
    turning, ///< The same, while each turns by up to 45 degrees, which is the most that Box2D and Box3D allow.
    ray,     ///< From the place of `b` along its move, at `a`. About half hit. The answer includes the normal.
    point,   ///< The place of `b`. About half are in `a`.
};

struct PairRow {
    const char* name;
    int dimension;
    Kind a, b; ///< For a ray or point, `b` is a ball whose size is ignored.
    Placement placement = Placement::close;
};

/// The rows on which libraries are compared.
inline constexpr PairRow pair_rows[] = {
    {"2d/circle-circle", 2, Kind::ball, Kind::ball},
    {"2d/circle-box", 2, Kind::ball, Kind::box},
    {"2d/circle-polygon8", 2, Kind::hull, Kind::ball},
    {"2d/capsule-capsule", 2, Kind::capsule, Kind::capsule},
    {"2d/capsule-box", 2, Kind::box, Kind::capsule},
    {"2d/box-box", 2, Kind::box, Kind::box},
    {"2d/capsule-polygon8", 2, Kind::capsule, Kind::hull},
    {"2d/polygon8-polygon8", 2, Kind::hull, Kind::hull},
    {"2d/rounded8-rounded8", 2, Kind::rounded_hull, Kind::rounded_hull},
    {"2d/point-polygon8", 2, Kind::hull, Kind::ball, Placement::point},
    {"2d/distance-box-box", 2, Kind::box, Kind::box, Placement::apart},
    {"2d/distance-polygon8-polygon8", 2, Kind::hull, Kind::hull, Placement::apart},
    {"2d/ray-circle", 2, Kind::ball, Kind::ball, Placement::ray},
    {"2d/ray-capsule", 2, Kind::capsule, Kind::ball, Placement::ray},
    {"2d/ray-box", 2, Kind::box, Kind::ball, Placement::ray},
    {"2d/ray-polygon8", 2, Kind::hull, Kind::ball, Placement::ray},
    {"2d/sweep-circle-box", 2, Kind::box, Kind::ball, Placement::swept},
    {"2d/sweep-box-box", 2, Kind::box, Kind::box, Placement::swept},
    {"2d/sweep-capsule-polygon8", 2, Kind::hull, Kind::capsule, Placement::swept},
    {"2d/impact-box-box", 2, Kind::box, Kind::box, Placement::turning},
    {"2d/impact-polygon8-polygon8", 2, Kind::hull, Kind::hull, Placement::turning},
    {"3d/sphere-box", 3, Kind::ball, Kind::box},
    {"3d/sphere-hull32", 3, Kind::hull, Kind::ball},
    {"3d/capsule-capsule", 3, Kind::capsule, Kind::capsule},
    {"3d/capsule-box", 3, Kind::box, Kind::capsule},
    {"3d/box-box", 3, Kind::box, Kind::box},
    {"3d/box-box-stacked", 3, Kind::box, Kind::box, Placement::stacked},
    {"3d/capsule-hull32", 3, Kind::capsule, Kind::hull},
    {"3d/box-hull32", 3, Kind::hull, Kind::box},
    {"3d/hull32-hull32", 3, Kind::hull, Kind::hull},
    {"3d/cylinder-box", 3, Kind::cylinder, Kind::box},
    {"3d/cylinder-cylinder", 3, Kind::cylinder, Kind::cylinder},
    {"3d/distance-hull32-hull32", 3, Kind::hull, Kind::hull, Placement::apart},
    {"3d/ray-sphere", 3, Kind::ball, Kind::ball, Placement::ray},
    {"3d/ray-capsule", 3, Kind::capsule, Kind::ball, Placement::ray},
    {"3d/ray-box", 3, Kind::box, Kind::ball, Placement::ray},
    {"3d/ray-hull32", 3, Kind::hull, Kind::ball, Placement::ray},
    {"3d/ray-cylinder", 3, Kind::cylinder, Kind::ball, Placement::ray},
    {"3d/sweep-sphere-box", 3, Kind::box, Kind::ball, Placement::swept},
    {"3d/sweep-capsule-box", 3, Kind::box, Kind::capsule, Placement::swept},
    {"3d/sweep-box-box", 3, Kind::box, Kind::box, Placement::swept},
    {"3d/sweep-hull32-capsule", 3, Kind::hull, Kind::capsule, Placement::swept},
    {"3d/impact-box-box", 3, Kind::box, Kind::box, Placement::turning},
    {"3d/impact-hull32-hull32", 3, Kind::hull, Kind::hull, Placement::turning},
};

inline constexpr std::size_t pair_count = 4096;

struct Pair {
    std::size_t a = 0, b = 0; ///< Places in the two pools.
    Pose pose_a, pose_b;
    glm::vec3 move{0};     ///< Of `b`, in a sweep.
    Pose end_a{}, end_b{}; ///< Of a turning pair.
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

template <class A, class B, class Transform>
struct TurningCase : PairCase<A, B, Transform> {
    Transform end_a, end_b;
};

/// `make_a` and `make_b` convert a `Shape`, and `place(converted shape, Pose)` a pose, before any clock starts.
/// `query(PairCase) -> Found` starts from two poses in the world, and must end with an answer in the world.
/// If `Turns`, it is given a `TurningCase`.
template <bool Turns = false, class MakeA, class MakeB, class Place, class Query>
std::unique_ptr<Job> pair_job(const PairRow& row, MakeA make_a, MakeB make_b, Place place, Query query) {
    auto pool_a = converted(shape_pool(row.dimension, row.a), make_a);
    auto pool_b = converted(shape_pool(row.dimension, row.b), make_b);
    using A = decltype(make_a(Shape{}));
    using B = decltype(make_b(Shape{}));
    using Transform = decltype(place(pool_a[0], Pose{}));
    auto cases = converted(make_pairs(row), [&](const Pair& pair) {
        const A& a = pool_a[pair.a];
        const B& b = pool_b[pair.b];
        PairCase<A, B, Transform> start{place(a, pair.pose_a), place(b, pair.pose_b), &a, &b, pair.move};
        if constexpr (Turns) return TurningCase<A, B, Transform>{start, place(a, pair.end_a), place(b, pair.end_b)};
        else return start;
    });
    // The job keeps the pools alive. A vector's elements stay put when it is moved.
    return case_job(std::move(cases), [pools = std::pair(std::move(pool_a), std::move(pool_b)),
                                       ask = std::move(query)](const auto& one) { return ask(one); });
}

/// Building a hull, and destroying it.
struct CloudRow {
    const char* name;
    int dimension;
    std::size_t size;
};

/// The 8 and the 32 points are all vertices. The 1,000 are normally distributed, and about 35 are vertices.
inline constexpr CloudRow cloud_rows[] = {
    {"2d/build-polygon8", 2, 8}, {"3d/build-hull32", 3, 32}, {"3d/build-hull1000", 3, 1000}};

/// Each with its points in no order.
std::vector<std::vector<glm::vec3>> make_clouds(const CloudRow& row);

/// `to_point` converts a point before any clock starts. `build(points)` returns the hull's number of vertices.
template <class ToPoint, class Build>
std::unique_ptr<Job> cloud_job(const CloudRow& row, ToPoint to_point, Build build) {
    const auto convert = [&](const std::vector<glm::vec3>& cloud) { return converted(cloud, to_point); };
    return case_job(converted(make_clouds(row), convert), [build](const auto& points) {
        const auto vertices = static_cast<int>(build(points));
        return Found{vertices, static_cast<float>(vertices)};
    });
}

} // namespace bench
