// The 2D contacts and hulls on Box2D v3. It also reports points that are nearly touching; those count as misses.

#include "convert.hpp"

#include <peers/race.hpp>
#include <workloads/pairs.hpp>

#include <type_traits>

namespace bench::with_box2d {
namespace {

template <class A, class B>
constexpr auto collide_function = nullptr;
template <>
constexpr auto collide_function<b2Circle, b2Circle> = b2CollideCircles;
template <>
constexpr auto collide_function<b2Capsule, b2Capsule> = b2CollideCapsules;
template <>
constexpr auto collide_function<b2Polygon, b2Circle> = b2CollidePolygonAndCircle;
template <>
constexpr auto collide_function<b2Polygon, b2Capsule> = b2CollidePolygonAndCapsule;
template <>
constexpr auto collide_function<b2Polygon, b2Polygon> = b2CollidePolygons;

template <class A, class B>
Found contacts(const A* a, const b2Transform& pose_a, const B* b, const b2Transform& pose_b) {
    constexpr auto collide = collide_function<A, B>;
    Found found;
    if constexpr (std::is_null_pointer_v<decltype(collide)>) {
        found = contacts(b, pose_b, a, pose_a);
    } else if constexpr (std::is_invocable_v<decltype(collide), const A*, const B*, b2Transform>) {
        // Box2D 3.2 answers in the frame of `a`, and earlier versions in the world.
        const auto manifold = collide(a, b, b2InvMulTransforms(pose_a, pose_b));
        if (manifold.pointCount > 0) keep(b2RotateVector(pose_a.q, manifold.normal));
        for (int i = 0; i < manifold.pointCount; ++i) {
            keep(b2TransformPoint(pose_a, manifold.points[i].point));
            found.add_contact(-manifold.points[i].separation);
        }
    } else {
        const auto manifold = collide(a, pose_a, b, pose_b);
        for (int i = 0; i < manifold.pointCount; ++i) found.add_contact(-manifold.points[i].separation);
    }
    return found;
}

template <std::size_t Index>
std::unique_ptr<Job> contact_job() {
    constexpr PairRow row = pair_rows[Index];
    return pair_job(row, to_shape<row.a>, to_shape<row.b>, place,
                    [](const auto& pair) { return contacts(pair.a, pair.pose_a, pair.b, pair.pose_b); });
}

std::unique_ptr<Job> cloud_row_job(const CloudRow& row) {
    return cloud_job(row, to_vec, [](const std::vector<b2Vec2>& points) {
        const b2Hull hull = b2ComputeHull(points.data(), static_cast<int>(points.size()));
        return b2MakePolygon(&hull, 0).count;
    });
}

[[maybe_unused]] const bool entered = [] {
    for_each_row<pair_rows>([]<std::size_t Index> {
        constexpr PairRow row = pair_rows[Index];
        if constexpr (row.dimension == 2 && row.placement == Placement::close)
            peers::entries().push_back({row.name, "Box2D", contact_job<Index>});
    });
    peers::enter("Box2D", cloud_rows, peers::in_2d, cloud_row_job);
    return true;
}();

} // namespace
} // namespace bench::with_box2d
