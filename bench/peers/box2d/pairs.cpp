// The 2D pair rows on Box2D v3. It also reports points that are nearly touching; those count as misses.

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

template <std::size_t Row>
void enter() {
    static constexpr PairRow row = pair_rows[Row];
    if constexpr (row.dimension == 2) {
        const auto make = [] {
            return pair_job(
                row, to_shape<row.a>, to_shape<row.b>, [](const auto&, const Pose& pose) { return to_transform(pose); },
                [](const auto& pair) { return contacts(pair.a, pair.pose_a, pair.b, pair.pose_b); });
        };
        peers::entries().push_back({row.name, "Box2D", make});
    }
}

[[maybe_unused]] const bool entered = []<std::size_t... Rows>(std::index_sequence<Rows...>) {
    (enter<Rows>(), ...);
    return true;
}(std::make_index_sequence<std::size(pair_rows)>());

} // namespace
} // namespace bench::with_box2d
