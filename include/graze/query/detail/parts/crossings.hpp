#pragma once

#include <graze/composite/detail/mesh/ray_triangle.hpp>
#include <graze/query/detail/parts/rays.hpp>

namespace graze::detail {

/// Takes a crossing; false stops.
template <int D, class T>
using CrossingVisitor = CallRef<bool(const Crossing<D, T>&)>;

/// Finds, in order, where a valid ray goes into and out of a form. Solid parts that touch are one solid. It keeps no
/// list: each crossing is a search for the nearest one after the last.
template <int D, class T>
class Crossings {
public:
    /// `front` is that of the form's collider.
    Crossings(const Ray<D, T>& ray, const AnyForm<D, T>& form, const Front<D, T>& front)
        : ray_{ray.origin, ray.direction}, max_t_(lesser(ray.max_t, largest<T>)), speed_(norm(Wide<D>(ray.direction))),
          form_(form), level_(form), front_(front) {}

    void list(CrossingVisitor<D, T> visit) {
        Found solid = next_entry();
        Found surface = next_surface();
        while (solid || surface) {
            const bool is_solid = solid && !(surface && surface->t < solid->t);
            const Crossing<D, T> now = is_solid ? *solid : *surface;
            if (now.t > max_t_ || !visit(now)) return;
            if (!is_solid) surface = next_surface();
            else solid = now.is_exit ? next_entry() : next_exit();
        }
    }

private:
    using Found = std::optional<Crossing<D, T>>;

    /// Times closer than this to `t` are the same.
    [[nodiscard]] double blur(double t) const {
        const double place = greatest_component(absolute(Wide<D>(ray_.origin)));
        return speed_ > 0 ? 16 * double{epsilon<T>} * (place / speed_ + t) : 0;
    }

    [[nodiscard]] Wide<D> point_at(double t) const { return Wide<D>(ray_.origin) + Wide<D>(ray_.direction) * t; }

    /// Holds the point at `t`, for all its rounding.
    [[nodiscard]] Aabb<D, T> box_at(double t) const {
        const Vec<D, T> point(point_at(t));
        return padded(Aabb<D, T>{point, point}, static_cast<T>(2 * blur(t) * speed_));
    }

    /// The nearest that `cross(part)` gives, among the parts that the ray meets from `start` on.
    [[nodiscard]] Found nearest(double start, CallRef<Found(const Part<D, T>&)> cross) const {
        Found best;
        double limit = max_t_;
        const Aabb<D, T> from = box_at(start);
        const auto rank = [&](const Aabb<D, T>& box) {
            return start + entry_time(from, Wide<D>(ray_.direction), padded(box, T(0)));
        };
        const auto visit = [&](const Part<D, T>& part) {
            const Found found = cross(part);
            if (!found || (best && !(found->t < best->t || (found->t == best->t && best->is_exit)))) return true;
            best = found;
            best->part = part.id;
            limit = lesser(best->t, max_t_);
            return true;
        };
        (void)level_.ranked({rank, visit, limit});
        return best;
    }

    [[nodiscard]] MaybeHit<D, T> entry_of(const Part<D, T>& part) const {
        if (part.is_surface) return std::nullopt;
        const MaybeHit<D, T> hit = convex_raycast(ray_, part.form);
        return hit && !lets_ray_through(part.front, *hit) && !lets_ray_through(front_, *hit) ? hit : std::nullopt;
    }

    /// Where the ray leaves a convex part that it enters: the first hit of a ray that comes back from beyond.
    [[nodiscard]] Found exit_of(const Part<D, T>& part, const Hit<D, T>& entry) const {
        const Wide<D> way(ray_.direction);
        Crossing<D, T> exit{{entry.t, entry.point, entry.normal, false, part.id}, true};
        double t = entry.t;
        if (is_half_space(part.form)) {
            const HalfSpace<D, double> plane = normalized(part.form.half_space);
            if (!(dot(plane.normal, way) > 0)) return std::nullopt;
            t = (plane.offset - dot(plane.normal, Wide<D>(ray_.origin))) / dot(plane.normal, way);
            exit.point = Vec<D, T>(point_at(t));
            exit.normal = Vec<D, T>(plane.normal);
        } else {
            if (speed_ == 0) return std::nullopt;
            const double beyond = t + 2 * norm(Wide<D>(bounds_of(part.form).size())) / speed_ + 2 * blur(t);
            const Ray<D, T> back{Vec<D, T>(point_at(beyond)), -ray_.direction};
            if (const MaybeHit<D, T> hit = is_valid(back) ? convex_raycast(back, part.form) : std::nullopt) {
                t = beyond - double{hit->t};
                exit.point = hit->point;
                exit.normal = hit->normal;
            }
        }
        exit.t = greater(static_cast<T>(lesser(t, double{largest<T>})), entry.t);
        return exit;
    }

    [[nodiscard]] Found next_entry() {
        const double after = left_at_ < 0 ? -1 : left_at_ + blur(left_at_);
        Found entry = nearest(greater(left_at_, 0.0), [&](const Part<D, T>& part) -> Found {
            const MaybeHit<D, T> hit = entry_of(part);
            if (!hit || !(hit->t > after)) return std::nullopt;
            if (!exit_ || hit->t < entered_at_) {
                entered_at_ = hit->t;
                exit_ = exit_of(part, *hit);
            }
            return Crossing<D, T>{*hit};
        });
        if (entry && entry->started_inside && has_parts(form_)) {
            if (const MaybeHit<D, T> whole = parts_raycast(ray_, form_.parts, front_)) entry = {*whole};
        }
        return entry;
    }

    /// From the exit of the part that was entered, on through every part that holds it.
    [[nodiscard]] Found next_exit() {
        Found exit = std::exchange(exit_, std::nullopt);
        if (!exit) return exit;
        do {
            left_at_ = exit->t;
            if (exit->t > max_t_) break;
            level_.parts_in(box_at(left_at_), [&](const Part<D, T>& part) {
                const MaybeHit<D, T> entry = entry_of(part);
                const Found next = entry && entry->t <= left_at_ + blur(left_at_) ? exit_of(part, *entry) : Found{};
                if (next && next->t > exit->t) exit = next;
                return true;
            });
        } while (exit->t > left_at_);
        return exit;
    }

    [[nodiscard]] std::optional<T> time_to_surface(const AnyForm<D, T>& surface) const {
        if constexpr (D == 3) {
            return TriangleRay<T>(ray_).hit(surface.triangle, max_t_);
        } else {
            const Wide<2> a = Wide<2>(surface.capsule.a) - Wide<2>(ray_.origin);
            const Wide<2> b = Wide<2>(surface.capsule.b) - Wide<2>(ray_.origin);
            const double side_a = cross(Wide<2>(ray_.direction), a);
            const double side_b = cross(Wide<2>(ray_.direction), b);
            const double t = cross(a, b) / (side_b - side_a);
            if (lesser(side_a, side_b) > 0 || greater(side_a, side_b) < 0 || !(t >= 0)) return std::nullopt;
            return static_cast<T>(lesser(t, double{largest<T>}));
        }
    }

    /// A ray through an edge meets the surfaces on both sides, and that is one crossing.
    [[nodiscard]] Found next_surface() {
        if (!has_parts(form_)) return std::nullopt;
        const double start = greater(greater(crossed_at_[0], crossed_at_[1]), 0.0);
        const Found found = nearest(start, [&](const Part<D, T>& part) -> Found {
            if (!part.is_surface) return std::nullopt;
            const Wide<D> normal =
                unit_or(surface_normal(part.form) * (part.is_mirrored == (D == 3) ? -1.0 : 1.0), Wide<D>(0));
            const double leaving = dot(normal, Wide<D>(ray_.direction));
            const std::optional<T> t =
                std::abs(leaving) <= 16 * double{epsilon<T>} * speed_ ? std::nullopt : time_to_surface(part.form);
            const double last = crossed_at_[leaving > 0];
            if (!t || *t < start || (last >= 0 && *t <= last + blur(last)) ||
                lets_through(front_, Vec<D, T>(leaving > 0 ? -normal : normal)))
                return std::nullopt;
            return Crossing<D, T>{{*t, ray_.point_at(*t), Vec<D, T>(normal + 0.0), *t == 0}, leaving > 0};
        });
        if (found) crossed_at_[found->is_exit] = found->t;
        return found;
    }

    Ray<D, T> ray_; ///< With no end.
    T max_t_;
    double speed_;
    const AnyForm<D, T>& form_;
    FormLevel<D, T> level_;
    Front<D, T> front_;
    T entered_at_ = 0;
    Found exit_; ///< Of the solid part that was entered last.
    double left_at_ = -1;
    double crossed_at_[2] = {-1, -1}; ///< When the front of a surface was last hit, and the back.
};

template <int D, class T>
GRAZE_DETAIL_OUTLINE void list_crossings(const Ray<D, T>& ray, const AnyForm<D, T>& form, const Front<D, T>& front,
                                         CrossingVisitor<D, T> visit) {
    Crossings<D, T>(ray, form, front).list(visit);
}

#define GRAZE_DETAIL_CROSSINGS_CODE(EMIT, D)                                                                           \
    EMIT void list_crossings(const Ray<D, float>&, const AnyForm<D, float>&, const Front<D, float>&,                   \
                             CrossingVisitor<D, float>);
GRAZE_DETAIL_EXTERN(GRAZE_DETAIL_CROSSINGS_CODE)

} // namespace graze::detail
