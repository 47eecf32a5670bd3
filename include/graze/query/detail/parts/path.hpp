#pragma once

#include <graze/query/detail/convex_impact.hpp>
#include <graze/query/detail/parts/sides.hpp>
#include <graze/query/detail/parts/walk.hpp>

namespace graze::detail {

/// How a shape moves, as seen from the level that it moves through. Its pieces are given in its own frame.
template <int D, class T>
class Path {
public:
    bool turns;
    /// Of a path that does not turn.
    Vec<D, T> way;

    [[nodiscard]] virtual Pose<D, T> pose(T t) const = 0;

    /// When a piece first comes within the skin of a part, if by `max_t`.
    [[nodiscard]] virtual MaybeHit<D, T> cast(const AnyForm<D, T>& piece, const AnyForm<D, T>& part,
                                              const SweepOptions<T>& options, T max_t) const = 0;

    /// Around a box of the shape, all the way through its turn.
    [[nodiscard]] virtual Aabb<D, T> turned(const Aabb<D, T>& box) const = 0;

    /// No later than when a box from `turned` first meets one of the level.
    [[nodiscard]] virtual double entry(const Aabb<D, T>& moving, const Aabb<D, T>& box) const = 0;

    /// The most that a piece may sag along a unit direction, below the chord from its start to its end.
    [[nodiscard]] virtual double sag(const AnyForm<D, T>& piece, const Wide<D>& direction) const = 0;

protected:
    Path(bool is_turning, const Vec<D, T>& translation) : turns(is_turning), way(translation) {}
    ~Path() = default;
};

template <int D, class T>
class SlidingPath final : public Path<D, T> {
public:
    explicit SlidingPath(const Vec<D, T>& translation) : Path<D, T>(false, translation) {}

    [[nodiscard]] Pose<D, T> pose(T t) const override { return {this->way * t}; }
    [[nodiscard]] MaybeHit<D, T> cast(const AnyForm<D, T>& piece, const AnyForm<D, T>& part,
                                      const SweepOptions<T>& options, T max_t) const override {
        return convex_sweep(piece, this->way, part, options, max_t);
    }
    [[nodiscard]] Aabb<D, T> turned(const Aabb<D, T>& box) const override { return box; }
    [[nodiscard]] double entry(const Aabb<D, T>& moving, const Aabb<D, T>& box) const override {
        return entry_time(moving, Wide<D>(this->way), padded(box, T(0)));
    }
    [[nodiscard]] double sag(const AnyForm<D, T>&, const Wide<D>&) const override { return 0; }
};

/// Around a box of a moving frame all the way through its turn, with the frame's origin held where it starts.
template <int D, class T>
[[nodiscard]] GRAZE_DETAIL_OUTLINE Aabb<D, T> turned_bounds(const Aabb<D, T>& box, const RigidMotion<D>& motion) {
    if (!is_finite(box.min) || !is_finite(box.max)) return {Vec<D, T>(-infinity<T>), Vec<D, T>(infinity<T>)};
    const Wide<D> center(box.center());
    const Wide<D> half(box.half_extents());
    auto all = Aabb<D, double>::empty();
    for (const double t : {0.0, 1.0}) {
        const Matrix<D, double> axes = motion.axes(t);
        all = merge(all, Aabb<D, double>{axes * center - axes.reach(half), axes * center + axes.reach(half)});
    }
    all = expand(all, norm(absolute(center) + half) * squared(motion.angle()) / 8);
    return padded(Aabb<D, T>{Vec<D, T>(all.min + motion.position(0)), Vec<D, T>(all.max + motion.position(0))}, T(0));
}

/// The shape has one motion and the level another. Both are taken about the level's start, which keeps their precision.
template <int D, class T>
class TurningPath final : public Path<D, T> {
public:
    TurningPath(const RigidMotion<D>& shape, const RigidMotion<D>& level)
        : Path<D, T>(true, Vec<D, T>(0)), shape_(shape.about(level.position(0))),
          level_(level.about(level.position(0))) {}

    [[nodiscard]] Pose<D, T> pose(T t) const override { return shape_.template pose_in<T>(level_, t); }

    [[nodiscard]] MaybeHit<D, T> cast(const AnyForm<D, T>& piece, const AnyForm<D, T>& part,
                                      const SweepOptions<T>& options, T max_t) const override {
        MaybeHit<D, T> hit = convex_impact(grown(piece, options.skin), shape_, part, level_, lesser(max_t, T(1)));
        if (!hit) return hit;
        if (hit->started_inside && options.skin > 0) hit->started_inside = overlap(placed(piece, pose(0)), part);
        const Matrix<D, double> axes = level_.axes(hit->t);
        hit->point = Vec<D, T>(axes.transposed_times(Wide<D>(hit->point) - level_.position(hit->t)));
        hit->normal = Vec<D, T>(axes.transposed_times(Wide<D>(hit->normal)));
        return hit;
    }

    [[nodiscard]] Aabb<D, T> turned(const Aabb<D, T>& box) const override { return turned_bounds(box, shape_); }

    [[nodiscard]] double entry(const Aabb<D, T>& moving, const Aabb<D, T>& box) const override {
        return entry_time(moving, shape_.way() - level_.way(), turned_bounds(box, level_));
    }

    [[nodiscard]] double sag(const AnyForm<D, T>& piece, const Wide<D>& direction) const override {
        if (level_.angle() != 0) return infinity<double>;
        return shape_.acceleration(MovingShape<D, T>(piece, shape_).radius, level_.axes(0) * direction) / 8;
    }

private:
    [[nodiscard]] static AnyForm<D, T> grown(const AnyForm<D, T>& form, T skin) {
        if (skin == 0) return form;
        if (form.kind == Kind::half_space)
            return HalfSpace<D, T>{form.half_space.normal,
                                   form.half_space.offset + skin * norm(form.half_space.normal)};
        ConvexProxy<D, T> core = proxy_of(form);
        core.radius += double{skin};
        return core;
    }

    RigidMotion<D> shape_;
    RigidMotion<D> level_;
};

} // namespace graze::detail
