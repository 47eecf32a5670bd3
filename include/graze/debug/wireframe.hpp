#pragma once

#include <graze/debug/detail/forms.hpp>
#include <graze/motion/move.hpp>
#include <graze/world/world.hpp>

namespace graze {
namespace detail {

/// Gives `dim`, `Real` and `draw(pen, x)` for each type that has a wireframe.
template <class X>
struct Drawing {};

template <int D, class T>
struct DrawingIn {
    static constexpr int dim = D;
    using Real = T;

    static void draw_hit(Pen<D, T>& pen, const Vec<D, T>& point, const Vec<D, T>& normal) {
        pen.kind = LineKind::contact;
        pen.mark(Wide<D>(point));
        pen.kind = LineKind::normal;
        pen.arrow(Wide<D>(point), Wide<D>(normal), 4);
    }
};

template <Shape S>
struct Drawing<S> : DrawingIn<Traits<S>::dim, RealOf<S>> {
    static void draw(Pen<Traits<S>::dim, RealOf<S>>& pen, const S& shape) {
        if (is_valid_shape(shape)) draw_form(pen, AnyFormOf<S>(form_of(shape)));
    }
};

template <int D, class T>
struct Drawing<Manifold<D, T>> : DrawingIn<D, T> {
    static void draw(Pen<D, T>& pen, const Manifold<D, T>& m) {
        for (const ContactPoint<D, T>& point : m.points) Drawing::draw_hit(pen, point.position, m.normal);
    }
};

template <int D, class T>
struct Drawing<Contact<D, T>> : DrawingIn<D, T> {
    static void draw(Pen<D, T>& pen, const Contact<D, T>& c) { Drawing<Manifold<D, T>>::draw(pen, c.manifold); }
};

template <int D, class T>
struct Drawing<Hit<D, T>> : DrawingIn<D, T> {
    static void draw(Pen<D, T>& pen, const Hit<D, T>& hit) { Drawing::draw_hit(pen, hit.point, hit.normal); }
};

template <int D, class T>
struct Drawing<Separation<D, T>> : DrawingIn<D, T> {
    static void draw(Pen<D, T>& pen, const Separation<D, T>& gap) {
        if (!is_finite(gap.distance)) return;
        pen.kind = LineKind::contact;
        pen.line(Wide<D>(gap.point_a), Wide<D>(gap.point_b));
        pen.mark(Wide<D>(gap.point_b));
        Drawing::draw_hit(pen, gap.point_a, gap.normal);
    }
};

template <class Answer>
struct Drawing<WithCollider<Answer>> : Drawing<Answer> {};

template <int D, class T>
struct Drawing<MoveHit<D, T>> : Drawing<Hit<D, T>> {};

template <int D, class T>
struct Drawing<Ray<D, T>> : DrawingIn<D, T> {
    static void draw(Pen<D, T>& pen, const Ray<D, T>& ray) {
        if (!is_valid(ray)) return;
        const Wide<D> origin(ray.origin);
        const Wide<D> direction(ray.direction);
        double length = ray.max_t < largest<T> ? double{ray.max_t} * norm(direction) : endless_reach * pen.marker;
        if (pen.stage) {
            const double across = norm(pen.stage->center() - origin) + norm(pen.stage->half_extents());
            length = ray.max_t < largest<T> ? lesser(length, across) : across;
        }
        pen.kind = LineKind::ray;
        pen.line(origin, origin + unit_or(direction, Wide<D>(0)) * length);
    }
};

template <class B, int D, class T>
concept ListsCells =
    BroadPhase<B, D, T> && requires(const B& b, bool (*visit)(const Aabb<D, T>&, int)) { b.for_each_cell(visit); };

template <class B, int D>
concept ListsCellsIn = ListsCells<B, D, float> || ListsCells<B, D, double>;

template <class B, int D = ListsCellsIn<B, 3> ? 3 : 2,
          class T = std::conditional_t<ListsCells<B, D, float>, float, double>>
struct CellDrawing : DrawingIn<D, T> {
    static void draw(Pen<D, T>& pen, const B& broad_phase) {
        pen.kind = LineKind::cell;
        broad_phase.for_each_cell([&](const Aabb<D, T>& cell, int /*level*/) {
            draw_form(pen, AnyForm<D, T>(cell));
            return pen.is_going();
        });
    }
};

template <class B>
    requires ListsCellsIn<B, 2> || ListsCellsIn<B, 3>
struct Drawing<B> : CellDrawing<B> {};

template <int D, class T, class Broad>
struct Drawing<World<D, T, Broad>> : DrawingIn<D, T> {
    static void draw(Pen<D, T>& pen, const World<D, T, Broad>& world) {
        if (!pen.stage) pen.stage = stage_of(world, pen.marker);
        world.for_each_collider([&](ColliderId id) {
            const ColliderOptions<D, T> options = *world.options(id);
            if (!world.is_enabled(id)) pen.kind = LineKind::disabled;
            else if (options.is_trigger) pen.kind = LineKind::trigger;
            else pen.kind = options.is_static ? LineKind::scenery : LineKind::shape;
            const AnyForm<D, T> form = form_in(world, id);
            draw_form(pen, form);
            draw_front(pen, form, options.pose.rotation * options.one_way);
            return pen.is_going();
        });
        if (pen.contacts)
            for (const Contact<D, T>& contact : world.contacts()) Drawing<Contact<D, T>>::draw(pen, contact);
    }

private:
    /// It points into data that the world keeps alive.
    static AnyForm<D, T> form_in(const World<D, T, Broad>& world, ColliderId id) {
        return placed(form_of(*world.shape(id)), *world.pose(id));
    }

    /// Around the colliders that have an end.
    static std::optional<Aabb<D, double>> stage_of(const World<D, T, Broad>& world, double marker) {
        Aabb<D, T> box = Aabb<D, T>::empty();
        world.for_each_collider([&](ColliderId id) {
            const AnyForm<D, T> form = form_in(world, id);
            if (form.kind != Kind::half_space) box = merge(box, bounds_of(form));
        });
        if (!is_ordered(box)) return std::nullopt;
        return expand(Aabb<D, double>{Wide<D>(box.min), Wide<D>(box.max)}, 4 * marker);
    }
};

} // namespace detail

/// What has a wireframe in `D` dimensions: a shape, ray, `Manifold`, `Contact`, `Hit` or `Separation`, a broad phase
/// that has `for_each_cell`, or a world.
template <class X, int D, class T = float>
concept Drawable = detail::Drawing<X>::dim == D && std::same_as<typename detail::Drawing<X>::Real, T>;

/// Calls `fn(from, to, kind)`, or just `fn(from, to)`, for each line of a wireframe. Every line is finite and has a
/// length. An invalid shape or ray has none, and nothing has any in a NaN or inside-out view.
template <class X, LineCallback<detail::Drawing<X>::dim, typename detail::Drawing<X>::Real> F>
void for_each_line(const X& subject, F&& fn,
                   const WireframeOptions<detail::Drawing<X>::dim, typename detail::Drawing<X>::Real>& options = {}) {
    using Drawing = detail::Drawing<X>;
    using V = Vec<Drawing::dim, typename Drawing::Real>;
    const auto sink = [&](const V& from, const V& to, [[maybe_unused]] LineKind kind) {
        if constexpr (Callback<F, const V&, const V&, LineKind>) return detail::notify(fn, from, to, LineKind{kind});
        else return detail::notify(fn, from, to);
    };
    detail::Pen<Drawing::dim, typename Drawing::Real> pen(sink, options);
    Drawing::draw(pen, subject);
}

} // namespace graze
