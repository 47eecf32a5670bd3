#pragma once

#include <graze/debug/detail/text.hpp>
#include <graze/graze.hpp>

#include <ostream>

namespace graze {
namespace detail {

template <class X>
concept Streamable = requires(std::ostream& out, const X& value) { out << value; };

template <class X>
void put(std::ostream& out, const X& value) {
    out.width(0);
    if constexpr (requires { detail::text_of(value); }) out << detail::text_of(value);
    else if constexpr (Streamable<X>) out << value;
    else out << (Shape<X> ? "SupportShape{}" : "{...}");
}

template <class S>
void put(std::ostream& out, const Borrowed<S>& lent) {
    detail::put(out, *lent.shape);
}

inline void put_fields(std::ostream& out) { out << '}'; }

template <class X, class... Rest>
void put_fields(std::ostream& out, const char* name, const X& value, const Rest&... rest) {
    out << name << '=';
    detail::put(out, value);
    if (sizeof...(rest) > 0) out << ", ";
    detail::put_fields(out, rest...);
}

/// `fields` are names and values by turns.
template <class... Fields>
std::ostream& put_record(std::ostream& out, const char* type, const Fields&... fields) {
    out.width(0);
    out << type << '{';
    detail::put_fields(out, fields...);
    return out;
}

/// Prints as `[a, b]`, cut short if it is long.
template <class X>
struct Listed {
    static constexpr std::size_t most = 16;
    const X* items;
    std::size_t count;

    friend std::ostream& operator<<(std::ostream& out, const Listed& list) {
        out << '[';
        for (std::size_t i = 0; i < lesser(list.count, most); ++i)
            detail::put(out << (i > 0 ? ", " : ""), list.items[i]);
        if (list.count > most) out << ", and " << text_of(list.count - most) << " more";
        return out << ']';
    }
};

template <class R>
[[nodiscard]] auto listed(const R& range) {
    return Listed<typename R::value_type>{std::to_address(range.begin()), range.size()};
}

/// A number as it is, and a tensor as its columns.
template <class Inertia>
[[nodiscard]] auto shown_inertia(const Inertia& inertia) {
    if constexpr (Scalar<Inertia>) return inertia;
    else return Listed<typename Inertia::col_type>{&inertia[0], 3};
}

} // namespace detail

///@{
/// Prints `Name{field=value, ...}` on one line. Numbers have the shortest digits that read back exactly, whatever the
/// stream's locale and flags. The text is for people, and may change between releases.
template <class T>
std::ostream& operator<<(std::ostream& out, const Rotation<2, T>& r) {
    return detail::put_record(out, "Rotation", "cos", r.cos, "sin", r.sin);
}

template <class T>
std::ostream& operator<<(std::ostream& out, const Rotation<3, T>& r) {
    return detail::put_record(out, "Rotation", "x", r.x, "y", r.y, "z", r.z, "w", r.w);
}

template <int D, class T>
std::ostream& operator<<(std::ostream& out, const Pose<D, T>& pose) {
    return detail::put_record(out, "Pose", "position", pose.position, "rotation", pose.rotation);
}

template <int D, class T>
std::ostream& operator<<(std::ostream& out, const Ray<D, T>& ray) {
    return detail::put_record(out, "Ray", "origin", ray.origin, "direction", ray.direction, "max_t", ray.max_t);
}

template <int D, class T>
std::ostream& operator<<(std::ostream& out, const Aabb<D, T>& s) {
    return detail::put_record(out, "Aabb", "min", s.min, "max", s.max);
}

template <int D, class T>
std::ostream& operator<<(std::ostream& out, const Ball<D, T>& s) {
    return detail::put_record(out, "Ball", "center", s.center, "radius", s.radius);
}

template <int D, class T>
std::ostream& operator<<(std::ostream& out, const Obb<D, T>& s) {
    return detail::put_record(out, "Obb", "center", s.center, "half_extents", s.half_extents, "rotation", s.rotation);
}

template <int D, class T>
std::ostream& operator<<(std::ostream& out, const Segment<D, T>& s) {
    return detail::put_record(out, "Segment", "a", s.a, "b", s.b);
}

template <int D, class T>
std::ostream& operator<<(std::ostream& out, const Capsule<D, T>& s) {
    return detail::put_record(out, "Capsule", "a", s.a, "b", s.b, "radius", s.radius);
}

template <int D, class T>
std::ostream& operator<<(std::ostream& out, const Triangle<D, T>& s) {
    return detail::put_record(out, "Triangle", "a", s.a, "b", s.b, "c", s.c);
}

template <int D, class T>
std::ostream& operator<<(std::ostream& out, const HalfSpace<D, T>& s) {
    return detail::put_record(out, "HalfSpace", "normal", s.normal, "offset", s.offset);
}

template <int D, class T>
std::ostream& operator<<(std::ostream& out, const Hull<D, T>& s) {
    return detail::put_record(out, "Hull", "vertices", detail::listed(s.vertices()));
}

template <int D, class T>
std::ostream& operator<<(std::ostream& out, const Compound<D, T>& s) {
    return detail::put_record(out, "Compound", "child_count", s.child_count(), "bounds", bounds(s));
}

template <class T>
std::ostream& operator<<(std::ostream& out, const BasicCylinder<T>& s) {
    return detail::put_record(out, "Cylinder", "a", s.a, "b", s.b, "radius", s.radius);
}

template <class T>
std::ostream& operator<<(std::ostream& out, const BasicCone<T>& s) {
    return detail::put_record(out, "Cone", "base", s.base, "apex", s.apex, "radius", s.radius);
}

template <class T>
std::ostream& operator<<(std::ostream& out, const BasicChain<T>& s) {
    return detail::put_record(out, "Chain", "points", detail::listed(s.points()), "closed", s.options().closed,
                              "one_sided", s.options().one_sided);
}

template <class T>
std::ostream& operator<<(std::ostream& out, const BasicTriangleMesh<T>& s) {
    return detail::put_record(out, "TriangleMesh", "triangle_count", s.triangle_count(), "bounds", bounds(s));
}

template <class T>
std::ostream& operator<<(std::ostream& out, const BasicHeightField<T>& s) {
    return detail::put_record(out, "HeightField", "columns", s.columns(), "rows", s.rows(), "cell_size", s.cell_size());
}

template <class T>
std::ostream& operator<<(std::ostream& out, const BasicTileMap<T>& s) {
    return detail::put_record(out, "TileMap", "columns", s.columns(), "rows", s.rows(), "cell_size", s.cell_size());
}

inline std::ostream& operator<<(std::ostream& out, const TileFlip& f) {
    return detail::put_record(out, "TileFlip", "x", f.x, "y", f.y, "diagonal", f.diagonal);
}

template <class T>
std::ostream& operator<<(std::ostream& out, const BasicVoxelGrid<T>& s) {
    return detail::put_record(out, "VoxelGrid", "columns", s.columns(), "rows", s.rows(), "layers", s.layers(),
                              "cell_size", s.cell_size());
}

template <class T>
std::ostream& operator<<(std::ostream& out, const BasicPixelMask<T>& s) {
    return detail::put_record(out, "PixelMask", "columns", s.columns(), "rows", s.rows());
}

template <class S>
std::ostream& operator<<(std::ostream& out, const Posed<S>& s) {
    return detail::put_record(out, "Posed", "shape", s.shape, "pose", s.pose);
}

template <class S>
std::ostream& operator<<(std::ostream& out, const Scaled<S>& s) {
    return detail::put_record(out, "Scaled", "shape", s.shape, "scale", s.scale);
}

template <class S>
std::ostream& operator<<(std::ostream& out, const Rounded<S>& s) {
    return detail::put_record(out, "Rounded", "shape", s.shape, "radius", s.radius);
}

inline std::ostream& operator<<(std::ostream& out, const Error& error) {
    return detail::put_record(out, "Error", "message", error.message, "index", error.index);
}

inline std::ostream& operator<<(std::ostream& out, const PartId& part) {
    return detail::put_record(out, "PartId", "child", part.child, "element", part.element);
}

template <int D, class T>
std::ostream& operator<<(std::ostream& out, const ContactPoint<D, T>& p) {
    return detail::put_record(out, "ContactPoint", "position", p.position, "depth", p.depth, "id", p.id);
}

template <int D, class T>
std::ostream& operator<<(std::ostream& out, const Manifold<D, T>& m) {
    return detail::put_record(out, "Manifold", "normal", m.normal, "depth", m.depth, "part_a", m.part_a, "part_b",
                              m.part_b, "points", detail::listed(m.points));
}

template <int D, class T>
std::ostream& operator<<(std::ostream& out, const Hit<D, T>& hit) {
    return detail::put_record(out, "Hit", "t", hit.t, "point", hit.point, "normal", hit.normal, "started_inside",
                              hit.started_inside, "part", hit.part);
}

template <int D, class T>
std::ostream& operator<<(std::ostream& out, const Separation<D, T>& s) {
    return detail::put_record(out, "Separation", "distance", s.distance, "normal", s.normal, "point_a", s.point_a,
                              "point_b", s.point_b, "part_a", s.part_a, "part_b", s.part_b);
}

template <int D, class T>
std::ostream& operator<<(std::ostream& out, const MassProperties<D, T>& m) {
    return detail::put_record(out, "MassProperties", "volume", m.volume, "centroid", m.centroid, "inertia",
                              detail::shown_inertia(m.inertia));
}

inline std::ostream& operator<<(std::ostream& out, const ColliderPair& pair) {
    return detail::put_record(out, "ColliderPair", "a", pair.a, "b", pair.b, "user_a", pair.user_a, "user_b",
                              pair.user_b);
}

template <int D, class T>
std::ostream& operator<<(std::ostream& out, const Contact<D, T>& c) {
    return detail::put_record(out, "Contact", "a", c.a, "b", c.b, "user_a", c.user_a, "user_b", c.user_b, "t", c.t,
                              "manifold", c.manifold);
}

inline std::ostream& operator<<(std::ostream& out, const Event& e) {
    return detail::put_record(out, "Event", "phase", e.phase, "a", e.a, "b", e.b, "user_a", e.user_a, "user_b",
                              e.user_b, "is_trigger", e.is_trigger, "t", e.t, "contact_count", e.contact_count);
}

template <class Answer>
std::ostream& operator<<(std::ostream& out, const WithCollider<Answer>& found) {
    return detail::put_record(out, "WithCollider", "collider", found.collider, "user", found.user, "answer",
                              static_cast<const Answer&>(found));
}

inline std::ostream& operator<<(std::ostream& out, const StepStatistics& s) {
    return detail::put_record(out, "StepStatistics", "colliders", s.colliders, "changed", s.changed, "tested_pairs",
                              s.tested_pairs, "sleeping_pairs", s.sleeping_pairs, "touching_pairs", s.touching_pairs,
                              "contacts", s.contacts, "begins", s.begins, "ends", s.ends);
}

template <int D, class T>
std::ostream& operator<<(std::ostream& out, const Footing<D, T>& footing) {
    return detail::put_record(out, "Footing", "collider", footing.collider, "pose", footing.pose);
}

template <int D, class T>
std::ostream& operator<<(std::ostream& out, const MoveHit<D, T>& hit) {
    return detail::put_record(out, "MoveHit", "position", hit.position, "collider", hit.collider, "user", hit.user,
                              "hit", static_cast<const Hit<D, T>&>(hit));
}

template <int D, class T>
std::ostream& operator<<(std::ostream& out, const MoveResult<D, T>& m) {
    return detail::put_record(
        out, "MoveResult", "position", m.position, "grounded", m.grounded, "ground_normal", m.ground_normal,
        "ground_collider", m.ground_collider, "hits", detail::listed(m.hits), "footing", m.footing, "carried",
        m.carried, "turned", m.turned, "stuck", m.stuck, "ground_part", m.ground_part, "ground_point", m.ground_point,
        "ground_user", m.ground_user, "on_wall", m.on_wall, "on_ceiling", m.on_ceiling, "wall_normal", m.wall_normal);
}

template <int D, class T>
std::ostream& operator<<(std::ostream& out, const BodyState<D, T>& body) {
    return detail::put_record(out, "BodyState", "center", body.center, "velocity", body.velocity, "angular_velocity",
                              body.angular_velocity, "inverse_mass", body.inverse_mass, "inverse_inertia",
                              detail::shown_inertia(body.inverse_inertia));
}
///@}

/// Prints the value, the error, or `ok`.
template <class X>
std::ostream& operator<<(std::ostream& out, const Result<X>& result) {
    if (!result) return out << result.error();
    if constexpr (std::is_void_v<X>) detail::put(out, "ok");
    else detail::put(out, *result);
    return out;
}

/// A primitive prints as itself, with any pose applied. Other shapes print their bounds.
template <int D, class T>
std::ostream& operator<<(std::ostream& out, const AnyShape<D, T>& s) {
    if (const Result<void> valid = validate(s); !valid) return detail::put_record(out, "AnyShape", "error", valid);
    return detail::form_of(s).visit_any([&]<class F>(const F& form) -> std::ostream& {
        constexpr detail::Kind kind = detail::kind_of<F>;
        if constexpr (kind == detail::Kind::half_space || kind > detail::Kind::hull) {
            return detail::put_record(out, "AnyShape", "shape", form);
        } else {
            const char* name = kind == detail::Kind::parts  ? "composite"
                               : kind == detail::Kind::hull ? "hull"
                                                            : "convex";
            return detail::put_record(out, "AnyShape", "shape", name, "bounds", bounds(s));
        }
    });
}

/// As `index:generation`, or `null`.
inline std::ostream& operator<<(std::ostream& out, const ColliderId& id) {
    return out << (id ? detail::text_of(id.index) + ':' + detail::text_of(id.generation) : "null");
}

/// As `begin`, `stay` or `end`.
inline std::ostream& operator<<(std::ostream& out, Phase phase) {
    return out << (phase == Phase::begin ? "begin" : phase == Phase::stay ? "stay" : "end");
}

} // namespace graze
