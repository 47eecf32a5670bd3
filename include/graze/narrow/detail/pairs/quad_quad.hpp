#pragma once

#include <graze/narrow/detail/clip/edge_clip.hpp>
#include <graze/narrow/detail/gjk/gjk_contact.hpp>
#include <graze/narrow/detail/pairs/polygon.hpp>

// Triangles, boxes and capsules in 2D: the separating axis test, then clipping. Placing four corners costs less than
// working in each shape's own frame, as polygons do. Vertices and edges have the numbers that they have as polygons.

namespace graze::detail {
GRAZE_DETAIL_BEGIN_PADDED

/// A counter-clockwise core of two to four vertices, along the world's axes. The last fills the spare places.
template <class T>
struct Quad {
    alignas(16) T x[4];
    T y[4];
    T normal_x[4]; ///< Of the edge that starts at each vertex.
    T normal_y[4];
    std::uint32_t count; ///< 0 for a triangle with too little area to have a winding.
    T radius;
    T size; ///< About half its width.

    GRAZE_DETAIL_INLINE void set(Packed<T> xs, Packed<T> ys, Packed<T> normal_xs, Packed<T> normal_ys) {
        xs.store(x);
        ys.store(y);
        normal_xs.store(normal_x);
        normal_ys.store(normal_y);
    }

    GRAZE_DETAIL_INLINE Quad(const Obb<2, T>& s, const Vec<2, T>& origin)
        : count(4), radius(0), size(greatest_component(s.half_extents)) {
        using P = Packed<T>;
        const Rotation<2, T> r = without_drift(s.rotation);
        const P along = P::of(T(1), T(1), T(-1), T(-1)) * s.half_extents.x;
        const P across = P::of(T(-1), T(1), T(1), T(-1)) * s.half_extents.y;
        const P cosines = P::of(T(1), T(0), T(-1), T(0));
        const P sines = P::of(T(0), T(1), T(0), T(-1));
        set(along * r.cos - across * r.sin + (s.center.x - origin.x),
            along * r.sin + across * r.cos + (s.center.y - origin.y), cosines * r.cos - sines * r.sin,
            cosines * r.sin + sines * r.cos);
    }

    GRAZE_DETAIL_INLINE Quad(const Aabb<2, T>& s, const Vec<2, T>& origin) : Quad(as_obb(s), origin) {}

    GRAZE_DETAIL_INLINE Quad(const Capsule<2, T>& s, const Vec<2, T>& origin) : count(2), radius(s.radius) {
        using P = Packed<T>;
        const Vec<2, T> run = s.b - s.a;
        const T length = norm(run);
        const P signs = P::of(T(1), T(-1), T(-1), T(-1));
        const auto is_long = P(length) > least_length<T>;
        const P divisor = greater(P(length), P(least_length<T>));
        size = length / 2 + s.radius;
        set(P::of(s.a.x, s.b.x, s.b.x, s.b.x) - origin.x, P::of(s.a.y, s.b.y, s.b.y, s.b.y) - origin.y,
            signs * run.y / divisor, select(is_long, signs * -run.x / divisor, signs));
    }

    GRAZE_DETAIL_INLINE Quad(const Triangle<2, T>& s, const Vec<2, T>& origin) : radius(0) {
        using P = Packed<T>;
        const Vec<2, T> ab = s.b - s.a;
        const Vec<2, T> ac = s.c - s.a;
        const T area = cross(ab, ac);
        size = greatest_component(greater(absolute(ab), absolute(ac))) / 2;
        count = std::abs(area) > T(4e-4) * size * size ? 3 : 0;
        const P xs = P::of(s.a.x, s.b.x, s.c.x, s.c.x);
        const P ys = P::of(s.a.y, s.b.y, s.c.y, s.c.y);
        const P run_x = xs.template shuffled<1, 2, 0, 0>() - xs;
        const P run_y = ys.template shuffled<1, 2, 0, 0>() - ys;
        const P length = root(run_x * run_x + run_y * run_y) + smallest<T>;
        const auto is_wound = P(area) > T(0);
        const auto corners = [&](P v)
                                 GRAZE_DETAIL_LAMBDA { return select(is_wound, v, v.template shuffled<0, 2, 1, 1>()); };
        const auto edges = [&](P v)
                               GRAZE_DETAIL_LAMBDA { return select(is_wound, v, -v.template shuffled<2, 1, 0, 0>()); };
        const P lengths = select(is_wound, length, length.template shuffled<2, 1, 0, 0>());
        set(corners(xs) - origin.x, corners(ys) - origin.y, edges(run_y) / lengths, edges(-run_x) / lengths);
    }

    [[nodiscard]] GRAZE_DETAIL_INLINE Vec<2, T> point(std::uint32_t i) const { return {x[i], y[i]}; }
    [[nodiscard]] GRAZE_DETAIL_INLINE Vec<2, T> normal(std::uint32_t i) const { return {normal_x[i], normal_y[i]}; }
    [[nodiscard]] GRAZE_DETAIL_INLINE std::uint32_t after(std::uint32_t i) const {
        return (i + 1) * static_cast<std::uint32_t>(i + 1 < count);
    }

    /// How far `other` is outside each edge.
    [[nodiscard]] GRAZE_DETAIL_INLINE Packed<T> gaps_to(const Quad& other) const {
        using P = Packed<T>;
        const P nx = P::load(normal_x);
        const P ny = P::load(normal_y);
        const auto height = [&](int i) GRAZE_DETAIL_LAMBDA { return nx * other.x[i] + ny * other.y[i]; };
        return lesser(lesser(height(0), height(1)), lesser(height(2), height(3))) - (nx * P::load(x) + ny * P::load(y));
    }

    /// How far each vertex is beyond vertex i along `direction`.
    [[nodiscard]] GRAZE_DETAIL_INLINE Packed<T> beyond(std::uint32_t i, const Vec<2, T>& direction) const {
        return (Packed<T>::load(x) - x[i]) * direction.x + (Packed<T>::load(y) - y[i]) * direction.y;
    }
};

/// Both are measured from `origin`.
template <class T>
[[nodiscard]] GRAZE_DETAIL_OUTLINE MaybeManifold<2, T> quads_contact(const Quad<T> (&both)[2], const Vec<2, T>& origin,
                                                                     T margin, PolygonSearch<T> search) {
    using P = Packed<T>;
    const auto& [a, b] = both;
    if (a.count * b.count == 0) [[unlikely]]
        return search();
    const P of_a = a.gaps_to(b);
    const P of_b = b.gaps_to(a);
    const T rounding = 4 * epsilon<T> * (a.size + b.size);
    if ((greater(of_a, of_b) <= a.radius + b.radius + margin + rounding).bits() != 15) return std::nullopt;

    const T level = level_share<T> * lesser(a.size, b.size);
    const P most_a = of_a.greatest();
    const P most_b = of_b.greatest();
    const unsigned swapped = (most_b > most_a + level).bits() & 1;
    const Quad<T>& reference = both[swapped];
    const Quad<T>& incident = both[1 - swapped];
    const std::uint32_t best[2] = {lane_of(of_a, most_a), lane_of(of_b, most_b)};
    const std::uint32_t own = best[swapped];
    const Vec<2, T> normal = reference.normal(own);
    const P facing = P::load(incident.normal_x) * normal.x + P::load(incident.normal_y) * normal.y;
    const std::uint32_t other = lane_of(facing, facing.least());
    const std::uint32_t own_end = reference.after(own);
    const std::uint32_t other_end = incident.after(other);
    const Vec<2, T> start = reference.point(own);
    const P x = P::of(incident.x[other], incident.x[other_end], incident.x[other], incident.x[other_end]) - start.x;
    const P y = P::of(incident.y[other], incident.y[other_end], incident.y[other], incident.y[other_end]) - start.y;
    const FacingEdges<T> e{origin + start,
                           normal,
                           cross(normal, reference.point(own_end) - start),
                           y * normal.x - x * normal.y,
                           x * normal.x + y * normal.y,
                           {own, own_end},
                           {other, other_end},
                           reference.radius,
                           incident.radius,
                           swapped != 0};
    const auto at_corners = [&]() GRAZE_DETAIL_LAMBDA -> MaybeManifold<2, T> {
        const std::uint32_t nearest = nearest_ends(e);
        const std::uint32_t from = e.reference_vertex[nearest / 2];
        const std::uint32_t to = e.incident_vertex[nearest & 1];
        const Vec<2, T> gap = incident.point(to) - reference.point(from);
        const auto are_peaks = (reference.beyond(from, gap) <= T(0)) & (incident.beyond(to, gap) >= T(0));
        if (are_peaks.bits() != 15 || !(norm_squared(gap) > squared(least_length<T>))) return search();
        return corners_contact(e, nearest, origin + reference.point(from), gap, margin);
    };
    return edges_contact(e, greater(most_a, most_b).first(), margin, level + rounding, at_corners);
}

template <class F>
concept QuadForm = std::constructible_from<Quad<RealOf<F>>, const F&, Vec<2, RealOf<F>>>;

/// A triangle and a triangle, box or capsule; or a box and a capsule.
template <QuadForm A, QuadForm B>
    requires(kind_of<A> == Kind::triangle || (kind_of<A> < Kind::capsule && kind_of<B> == Kind::capsule))
[[nodiscard]] GRAZE_DETAIL_INLINE ContactOf<A, B> kernel(const A& a, const B& b, RealOf<A> margin) {
    const Vec<2, RealOf<A>> origin = [&]() GRAZE_DETAIL_LAMBDA {
        if constexpr (kind_of<A> == Kind::triangle) return a.a;
        else return as_obb(a).center;
    }();
    const Quad<RealOf<A>> both[2] = {{a, origin}, {b, origin}};
    const auto search = [&] { return contact_by_gjk(a, b, margin); };
    return quads_contact<RealOf<A>>(both, origin, margin, search);
}

#define GRAZE_DETAIL_QUADS_CODE(EMIT, D)                                                                               \
    EMIT MaybeManifold<2, float> quads_contact(const Quad<float>(&)[2], const Vec2&, float, PolygonSearch<float>);
GRAZE_DETAIL_EXTERN(GRAZE_DETAIL_QUADS_CODE)

GRAZE_DETAIL_END_PADDED
} // namespace graze::detail
