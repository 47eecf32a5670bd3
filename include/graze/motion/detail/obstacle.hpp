#pragma once

#include <graze/composite/detail/part.hpp>
#include <graze/motion/detail/settings.hpp>
#include <graze/narrow/detail/gjk/gjk_cast.hpp>
#include <graze/query/detail/parts/sides.hpp>

// One convex piece of a character against one convex part of the world.
//
// The gap between them is a convex function of the character's position, so every plane that parts them bounds it from
// below everywhere. A part keeps the plane of its face and the last one that was measured, which settle most questions.

namespace graze::detail {

/// How far a character is from a part.
template <int D>
struct Gap {
    double distance; ///< Negative in overlap.
    Wide<D> normal;  ///< The part's, unit and outward.
    Wide<D> point;   ///< On the part.
    bool is_face;    ///< Whether it is known to be straight over a flat side.
};

/// Between a convex shape in the world and a convex part.
template <int D, class T>
[[nodiscard]] GRAZE_DETAIL_OUTLINE Gap<D> gap_between(const ConvexProxy<D, T>& shape, const AnyForm<D, T>& part) {
    if (part.kind == Kind::half_space) {
        const HalfSpace<D, double> plane = normalized(part.half_space);
        const Wide<D> lowest = shape.support(-plane.normal).point;
        const double height = dot(plane.normal, lowest) - plane.offset;
        return {height - shape.radius, plane.normal, lowest - plane.normal * height, true};
    }
    const ClosestPoints<D> closest = gjk_distance(MinkowskiDifference<D, T>(shape, part));
    return {closest.distance, Wide<D>(0) - closest.normal, closest.on_b, false};
}

/// A convex piece of a character, turned as that is, and measured from its position.
template <int D, class T>
struct BodyPiece {
    ConvexProxy<D, T> proxy;
    Aabb<D, double> box;

    explicit BodyPiece(const AnyForm<D, T>& form) : proxy(proxy_of(form)) {
        const Aabb<D, T> bounds = bounds_of(form);
        box = {Wide<D>(bounds.min), Wide<D>(bounds.max)};
    }

    [[nodiscard]] ConvexProxy<D, T> at(const Wide<D>& position) const {
        ConvexProxy<D, T> moved = proxy;
        moved.position += position;
        return moved;
    }

    /// The same, with about `depth` taken off all round. `width` is the character's.
    [[nodiscard]] ConvexProxy<D, T> shrunk(const Wide<D>& position, double depth, double width) const {
        ConvexProxy<D, T> moved = at(position);
        if (proxy.radius >= depth) {
            moved.radius -= depth;
        } else if (proxy.source == Source::box) {
            for (Wide<D>& half : moved.linear.column)
                if (norm_squared(half) > squared(2 * depth)) half *= 1 - depth / norm(half);
        } else if (width > 4 * depth) {
            const double scale = 1 - 2 * depth / width;
            for (Wide<D>& column : moved.linear.column) column *= scale;
            moved.position += (box.center() - proxy.position) * (1 - scale);
            moved.rim *= scale;
        }
        return moved;
    }

    /// Its farthest point along a unit direction. Of a flat side of a box, cylinder or capsule it is the middle.
    [[nodiscard]] GRAZE_DETAIL_INLINE Wide<D> tip(const Wide<D>& direction) const {
        constexpr double flat_squared = 1e-13;
        const auto end = [&](const Wide<D>& half) GRAZE_DETAIL_LAMBDA {
            const double along = dot(half, direction);
            return half * (squared(along) > flat_squared * norm_squared(half) ? std::copysign(1.0, along) : 0.0);
        };
        const Wide<D>* const axes = proxy.linear.column;
        const Wide<D> start = proxy.position + direction * proxy.radius;
        if (proxy.source == Source::segment) return start + end(axes[0]);
        if (proxy.source == Source::box) {
            const Wide<D> of_two = start + end(axes[0]) + end(axes[1]);
            return D == 2 ? of_two : of_two + end(axes[D - 1]);
        }
        if (proxy.source == Source::cylinder) {
            const Wide<2> across(dot(axes[0], direction), dot(axes[1], direction));
            const Wide<D> cap = start + end(axes[D - 1]);
            if (norm_squared(across) <= flat_squared * norm_squared(axes[0])) return cap;
            return cap + (axes[0] * across.x + axes[1] * across.y) / norm(across);
        }
        return proxy.support(direction).point + direction * proxy.radius;
    }
};

/// The gap of a character at `position` is at least `dot(normal, position) - offset`.
template <int D>
struct GapBound {
    Wide<D> normal;
    double offset;

    [[nodiscard]] GRAZE_DETAIL_INLINE double at(const Wide<D>& position) const {
        return dot(normal, position) - offset;
    }
};

/// A convex part near a character, with what has been learnt of it in this move. Every call takes the same piece.
template <int D, class T>
class Obstacle {
public:
    GRAZE_DETAIL_INLINE explicit Obstacle(const Part<D, T>& part)
        : front(part.front), id(part.id), owner(part.owner), is_surface(part.is_surface), form(part.form) {
        const Aabb<D, T> bounds = form.kind == Kind::triangle  ? bounds_of(form.triangle)
                                  : form.kind == Kind::aabb    ? form.aabb
                                  : form.kind == Kind::capsule ? bounds_of(form.capsule)
                                                               : bounds_of(form);
        box = {Wide<D>(bounds.min), Wide<D>(bounds.max)};
    }

    /// The plane of the flat side that the character is over, if it has such sides; null if not. It is chosen once.
    [[nodiscard]] GRAZE_DETAIL_INLINE const GapBound<D>* face(const BodyPiece<D, T>& piece, const Wide<D>& position) {
        if (!has_tried_face_) choose_face(piece, position);
        return has_face_ ? &face_ : nullptr;
    }

    /// The plane of the last gap that took a search, or until then a guess at one; null if there is neither.
    [[nodiscard]] GRAZE_DETAIL_INLINE const GapBound<D>* last_plane(const BodyPiece<D, T>& piece,
                                                                    const Wide<D>& position) {
        if constexpr (D == 3) {
            if (!has_plane_ && form.kind == Kind::triangle) guess_plane(piece, position);
        }
        return has_plane_ ? &last_plane_ : nullptr;
    }

    /// The gap, if the character is straight over `face`, and `inset` within its rim.
    [[nodiscard]] GRAZE_DETAIL_INLINE bool over_face(const Wide<D>& position, double inset, Gap<D>& out) const {
        const double distance = face_.at(position);
        const Wide<D> point = position + tip_ - face_.normal * distance;
        if (!(distance >= -inset) || !covers(point, inset)) return false;
        out = {distance, face_.normal, point, true};
        return true;
    }

    [[nodiscard]] GRAZE_DETAIL_OUTLINE Gap<D> measure(const BodyPiece<D, T>& piece, const Wide<D>& position,
                                                      double inset) {
        if (has_measured_ && position == measured_at_)
            return {last_distance_, last_plane_.normal, last_point_, form.kind == Kind::half_space};
        if (Gap<D> flat; face(piece, position) && over_face(position, inset, flat)) return flat;
        const Gap<D> gap = gap_between(piece.at(position), form);
        last_plane_ = {gap.normal, dot(gap.normal, position) - gap.distance};
        last_distance_ = gap.distance;
        last_point_ = gap.point;
        measured_at_ = position;
        has_measured_ = has_plane_ = true;
        return gap;
    }

    Aabb<D, double> box;
    Front<D, T> front;
    PartId id;
    std::uint32_t owner;
    bool is_surface;
    AnyForm<D, T> form;

private:
    GRAZE_DETAIL_OUTLINE void choose_face(const BodyPiece<D, T>& piece, const Wide<D>& position) {
        has_tried_face_ = true;
        const Wide<D> middle = position + piece.box.center();
        const auto offer = [&](Wide<D> normal, const Wide<D>& center, double half) GRAZE_DETAIL_LAMBDA {
            if (dot(normal, middle - center) < 0) normal = Wide<D>(0) - normal;
            const Wide<D> tip = piece.tip(-normal);
            const GapBound<D> plane{normal, dot(normal, center - tip) + half};
            if (has_face_ && plane.at(position) <= face_.at(position)) return false;
            face_ = plane;
            tip_ = tip;
            return has_face_ = true;
        };
        if (is_surface && form.kind == (D == 2 ? Kind::capsule : Kind::triangle)) {
            const Wide<D> area = surface_normal(form);
            const double size = norm(area);
            if (size > 1e-100 && size < 1e100) offer(area * (1 / size), corner(0), 0);
        } else if (form.kind == Kind::aabb || form.kind == Kind::obb) {
            const auto axes =
                form.kind == Kind::obb ? axes_of<double>(form.obb.rotation) : Matrix<D, double>::identity();
            for (int k = 0; k < D; ++k)
                if (offer(axes.column[k], center(), component(half_extents(), k))) axis_ = k;
        }
    }

    /// Of a small triangle, it takes the plane that faces a round piece. Of another, the best that holds an edge and is
    /// parallel to the piece's axis.
    GRAZE_DETAIL_OUTLINE void guess_plane(const BodyPiece<D, T>& piece, const Wide<D>& position)
        requires(D == 3)
    {
        const ConvexProxy<D, T>& core = piece.proxy;
        const Wide<3> corners[5] = {corner(0), corner(1), corner(2), corner(0), corner(1)};
        Wide<3> normal(0);
        if (greatest_component(box.size()) < core.radius) {
            normal = -beyond_core(core, box.center() - position - core.position);
        } else {
            const Wide<3> axis = core.linear.column[core.source == Source::segment    ? 0
                                                    : core.source == Source::cylinder ? 2
                                                                                      : 1];
            const Wide<3> middle = position + piece.box.center();
            double best = 0;
            for (int i = 0; i < 3; ++i) {
                Wide<3> across = cross(corners[i + 1] - corners[i], axis);
                if (dot(across, corners[i + 2] - corners[i]) > 0) across = -across;
                const double outside = dot(across, middle - corners[i]);
                if (!(outside > 0 && squared(outside) > best * norm_squared(across))) continue;
                best = squared(outside) / norm_squared(across);
                normal = across;
            }
        }
        if (!(norm_squared(normal) > 1e-200)) return;
        normal /= norm(normal);
        const double reach =
            greater(greater(dot(normal, corners[0]), dot(normal, corners[1])), dot(normal, corners[2]));
        last_plane_ = {normal, reach - dot(normal, piece.tip(-normal))};
        has_plane_ = true;
    }

    [[nodiscard]] Wide<D> center() const { return form.kind == Kind::obb ? Wide<D>(form.obb.center) : box.center(); }
    [[nodiscard]] Wide<D> half_extents() const {
        return form.kind == Kind::obb ? Wide<D>(form.obb.half_extents) : box.half_extents();
    }

    /// Of a surface.
    [[nodiscard]] GRAZE_DETAIL_INLINE Wide<D> corner(int i) const {
        if constexpr (D == 2) return Wide<2>(i == 0 ? form.capsule.a : form.capsule.b);
        else return Wide<3>(i == 0 ? form.triangle.a : i == 1 ? form.triangle.b : form.triangle.c);
    }

    /// Whether a point in the plane of `face_` is on that face, and `inset` from its rim.
    [[nodiscard]] GRAZE_DETAIL_INLINE bool covers(const Wide<D>& point, double inset) const {
        if (form.kind == Kind::aabb || form.kind == Kind::obb) {
            Wide<D> local = point - center();
            if (form.kind == Kind::obb) local = axes_of<double>(form.obb.rotation).transposed_times(local);
            const Wide<D> outside = absolute(local) - half_extents() - axis_vector<D, double>(axis_, largest<float>);
            return greatest_component(outside) <= -inset;
        }
        if constexpr (D == 2) {
            const Wide<2> along = perpendicular(face_.normal);
            const double from_a = dot(point - corner(0), along);
            const double from_b = dot(point - corner(1), along);
            return lesser(from_a, from_b) <= -inset && greater(from_a, from_b) >= inset;
        } else {
            // The sum of the sizes of an edge's components stands in for its length.
            double least = largest<double>;
            double most = -largest<double>;
            for (int i = 0; i < 3; ++i) {
                const Wide<3> edge = corner(i == 2 ? 0 : i + 1) - corner(i);
                const double side = dot(cross(edge, point - corner(i)), face_.normal);
                const double room = inset * component_sum(absolute(edge));
                least = lesser(side - room, least);
                most = greater(side + room, most);
            }
            return least >= 0 || most <= 0;
        }
    }

    bool has_tried_face_ = false;
    bool has_face_ = false;
    bool has_plane_ = false;
    bool has_measured_ = false;
    int axis_ = 0; ///< Of a box, along which `face_` looks.
    GapBound<D> face_;
    Wide<D> tip_; ///< The piece's nearest point to `face_`.
    GapBound<D> last_plane_;
    Wide<D> measured_at_;
    double last_distance_;
    Wide<D> last_point_;
};

} // namespace graze::detail
