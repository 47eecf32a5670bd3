// The other 2D pair rows, on Box2D 3.2. Its sweeps and times of impact stop within 0.005 of touching.

#include "convert.hpp"

#include <peers/race.hpp>
#include <workloads/pairs.hpp>

namespace bench::with_box2d {
namespace {

b2ShapeProxy proxy_of(const b2Circle& s) { return b2MakeProxy(&s.center, 1, s.radius); }
b2ShapeProxy proxy_of(const b2Capsule& s) { return b2MakeProxy(&s.center1, 2, s.radius); }
b2ShapeProxy proxy_of(const b2Polygon& s) { return b2MakeProxy(s.vertices, s.count, s.radius); }

template <Kind K>
b2ShapeProxy to_proxy(const Shape& shape) {
    return proxy_of(to_shape<K>(shape));
}

b2CastOutput cast_ray(const b2Circle* s, const b2RayCastInput& ray) { return b2RayCastCircle(s, &ray); }
b2CastOutput cast_ray(const b2Capsule* s, const b2RayCastInput& ray) { return b2RayCastCapsule(s, &ray); }
b2CastOutput cast_ray(const b2Polygon* s, const b2RayCastInput& ray) { return b2RayCastPolygon(s, &ray); }

Found found_in(const b2Transform& frame, const b2CastOutput& output) {
    if (!output.hit) return {};
    keep(b2TransformPoint(frame, output.point));
    keep(b2RotateVector(frame.q, output.normal));
    return {1, output.fraction};
}

constexpr auto raycast = [](const auto& pair) {
    const b2Transform& frame = pair.pose_a;
    return found_in(frame, cast_ray(pair.a, {b2InvTransformPoint(frame, pair.pose_b.p),
                                             b2InvRotateVector(frame.q, to_vec(pair.move)), 1}));
};

constexpr auto point = [](const auto& pair) {
    return Found{1, static_cast<float>(b2PointInPolygon(pair.a, b2InvTransformPoint(pair.pose_a, pair.pose_b.p)))};
};

constexpr auto distance = [](const auto& pair) {
    const b2DistanceInput input{*pair.a, *pair.b, b2InvMulTransforms(pair.pose_a, pair.pose_b), true};
    b2SimplexCache cold{};
    const b2DistanceOutput output = b2ShapeDistance(&input, &cold, nullptr, 0);
    keep(b2TransformPoint(pair.pose_a, output.pointA));
    keep(b2TransformPoint(pair.pose_a, output.pointB));
    keep(b2RotateVector(pair.pose_a.q, output.normal));
    return Found{1, output.distance};
};

constexpr auto sweep = [](const auto& pair) {
    const b2Vec2 move = b2InvRotateVector(pair.pose_a.q, to_vec(pair.move));
    const b2ShapeCastPairInput input{*pair.a, *pair.b, b2InvMulTransforms(pair.pose_a, pair.pose_b), move, 1, false};
    return found_in(pair.pose_a, b2ShapeCast(&input));
};

b2Sweep motion(const b2Transform& from, const b2Transform& to) { return {{0, 0}, from.p, to.p, from.q, to.q}; }

constexpr auto impact = [](const auto& pair) {
    const b2TOIInput input{*pair.a, *pair.b, motion(pair.pose_a, pair.end_a), motion(pair.pose_b, pair.end_b), 1};
    const b2TOIOutput output = b2TimeOfImpact(&input);
    return output.state == b2_toiStateSeparated ? Found{} : Found{1, output.fraction};
};

template <std::size_t Index>
std::unique_ptr<Job> cast_job() {
    constexpr PairRow row = pair_rows[Index];
    constexpr auto shape_a = to_shape<row.a>;
    constexpr auto a = to_proxy<row.a>, b = to_proxy<row.b>;
    if constexpr (row.placement == Placement::ray) return pair_job(row, shape_a, b, place, raycast);
    else if constexpr (row.placement == Placement::point) return pair_job(row, shape_a, b, place, point);
    else if constexpr (row.placement == Placement::apart) return pair_job(row, a, b, place, distance);
    else if constexpr (row.placement == Placement::swept) return pair_job(row, a, b, place, sweep);
    else return pair_job<true>(row, a, b, place, impact);
}

[[maybe_unused]] const bool entered = [] {
    for_each_row<pair_rows>([]<std::size_t Index> {
        constexpr PairRow row = pair_rows[Index];
        if constexpr (row.dimension == 2 && row.placement != Placement::close)
            peers::entries().push_back({row.name, "Box2D", cast_job<Index>});
    });
    return true;
}();

} // namespace
} // namespace bench::with_box2d
