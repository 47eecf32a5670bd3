#pragma once

#include <graze/core/ray.hpp>
#include <graze/shapes/triangle.hpp>

#include <optional>

// Corners are sheared into a frame where the ray is the z axis, as in Woop, Benthin and Wald's watertight test. That
// test needs neighbours to round their shared edge alike, which fused multiply-adds break. Here a sign counts only if
// it exceeds its error, and whatever is in doubt is settled by clipping the triangle to a beam as wide as the rounding.

namespace graze::detail {

/// Points to the side where the corners run counter-clockwise, with a greatest component of about 1 or -1; zero if the
/// area is lost in rounding.
template <class T>
[[nodiscard]] GRAZE_DETAIL_INLINE Wide<3> front_normal(const Triangle<3, T>& triangle) {
    const Wide<3> ab = Wide<3>(triangle.b) - Wide<3>(triangle.a);
    const Wide<3> ac = Wide<3>(triangle.c) - Wide<3>(triangle.a);
    const Wide<3> face = cross(ab, ac);
    const double noise = 16 * epsilon<double> * greatest_component(absolute(ab)) * greatest_component(absolute(ac));
    const double size = greatest_component(absolute(face));
    return size > noise + smallest<double> ? face * (1 / size) : Wide<3>(0);
}

/// A valid ray, in the frame where it is the z axis. It never passes between two that share an edge or a corner, and it
/// meets those that lie in its plane or have no area.
template <class T>
class TriangleRay {
public:
    /// Rounding, as a share of the greatest coordinate of a triangle relative to the origin.
    static constexpr double rounding = 16 * epsilon<double>;
    /// Seen along the ray, a triangle whose area is under this share of its width squared has unreliable weights.
    static constexpr double edge_on = 1e-5;

    GRAZE_DETAIL_INLINE explicit TriangleRay(const Ray<3, T>& ray) : origin_(ray.origin), direction_(ray.direction) {
        const int z = greatest_axis(absolute(ray.direction));
        axes_[0] = 1 << z & 3;
        axes_[1] = 1 << axes_[0] & 3;
        axes_[2] = z;
        const double along = component(direction_, z);
        speed_ = std::abs(along);
        forward_ = std::copysign(1.0, along);
        if (speed_ > 0) slope_ = Wide<2>(component(direction_, axes_[0]), component(direction_, axes_[1])) / along;
    }

    /// The first t in [0, max_t] at which the ray touches the triangle. If `front_only`, it must come from the side
    /// where the corners run counter-clockwise; a triangle with no area has no sides.
    [[nodiscard]] GRAZE_DETAIL_INLINE std::optional<T> hit(const Triangle<3, T>& triangle, T max_t,
                                                           bool front_only = false) const {
        const Wide<3> a = sheared(triangle.a);
        const Wide<3> b = sheared(triangle.b);
        const Wide<3> c = sheared(triangle.c);
        const Wide<3> extent = greater(greater(absolute(a), absolute(b)), absolute(c));
        const double width = greater(extent.x, extent.y);
        const double slack = rounding * (width + extent.z);
        const double error = 4 * slack * (width + slack);
        const Wide<3> weights{b.x * c.y - b.y * c.x, c.x * a.y - c.y * a.x, a.x * b.y - a.y * b.x};
        const double least = least_component(weights);
        const double most = greatest_component(weights);
        if (least < -error && most > error) return std::nullopt;
        if (front_only && !faces(triangle)) return std::nullopt;

        const double area = component_sum(weights);
        const bool is_clear = (least > error || most < -error) && std::abs(area) > edge_on * squared(width);
        double distance = is_clear ? dot(weights, Wide<3>(a.z, b.z, c.z)) / area : 0;
        if (!(std::abs(distance) > slack * (1 / edge_on))) distance = clipped_distance(a, b, c, slack);
        if (!(distance >= 0)) return std::nullopt;
        if (distance == 0) return T(0);
        if (!(speed_ > 0)) return std::nullopt;
        return within(distance / speed_, lesser(max_t, largest<T>), slack / speed_);
    }

    /// `t`, held to a finite `max_t`, unless it is beyond that by more than `slack` and the rounding of `T`.
    [[nodiscard]] GRAZE_DETAIL_INLINE static std::optional<T> within(double t, double max_t, double slack) {
        if (!(t <= max_t || t - max_t <= max_t * (double{epsilon<T>} / 2) + slack)) return std::nullopt;
        return static_cast<T>(lesser(t, max_t));
    }

    /// The normal, facing the ray, of a triangle that it hits at `t`; 1 to 2 long. In its plane it is an edge's.
    [[nodiscard]] GRAZE_DETAIL_INLINE Vec<3, T> normal(const Triangle<3, T>& triangle, T t) const {
        const Wide<3> face = front_normal(triangle);
        const double closing = dot(face, direction_);
        if (face != Wide<3>(0) && (t == 0 || std::abs(closing) > rounding * speed_))
            return Vec<3, T>(face * std::copysign(1.0, 0 - closing) + 0.0);
        return Vec<3, T>(rim_normal(triangle, face));
    }

private:
    [[nodiscard]] GRAZE_DETAIL_INLINE Wide<3> sheared(const Vec<3, T>& corner) const {
        const Wide<3> p = Wide<3>(corner) - origin_;
        const double z = component(p, axes_[2]);
        return {component(p, axes_[0]) - slope_.x * z, component(p, axes_[1]) - slope_.y * z, z * forward_};
    }

    [[nodiscard]] GRAZE_DETAIL_OUTLINE bool faces(const Triangle<3, T>& triangle) const {
        const Wide<3> face = front_normal(triangle);
        return face == Wide<3>(0) || dot(face, direction_) < -rounding * speed_;
    }

    /// For a ray in the plane with the normal `face`, which is zero if there is no area.
    [[nodiscard]] GRAZE_DETAIL_OUTLINE Wide<3> rim_normal(const Triangle<3, T>& triangle, const Wide<3>& face) const {
        const Wide<3> corners[3] = {Wide<3>(triangle.a), Wide<3>(triangle.b), Wide<3>(triangle.c)};
        const Wide<3> back = unit_or(Wide<3>(0) - direction_, Wide<3>(0, 1, 0));
        Wide<3> best = back;
        double best_score = -largest<double>;
        for (int i = 0; i < 3; ++i) {
            const Wide<3> edge = corners[(i + 1) % 3] - corners[i];
            const Wide<3> along = unit_or(edge, Wide<3>(0));
            const bool is_line = face == Wide<3>(0);
            const Wide<3> out = cross(along, is_line ? cross(back, along) : face);
            const double facing = dot(out, back);
            if (!(facing > rounding)) continue;
            // A line goes by its longest edge, and a triangle by the edge that the ray crosses last on its way in.
            const double score = is_line ? norm_squared(edge) : dot(out, origin_ - corners[i]) / facing;
            if (score > best_score) {
                best_score = score;
                best = unit_or(out, back);
            }
        }
        return best;
    }

    /// The least z of a sheared triangle within `slack` of the ray; negative if there is none.
    [[nodiscard]] GRAZE_DETAIL_OUTLINE static double clipped_distance(const Wide<3>& a, const Wide<3>& b,
                                                                      const Wide<3>& c, double slack) {
        // Rounding may dent the polygon, and then each of the five cuts can add half as many corners again.
        Wide<3> rings[2][19];
        rings[0][0] = a;
        rings[0][1] = b;
        rings[0][2] = c;
        int count = 3;
        for (int cut = 0; cut < 5; ++cut) {
            const Wide<3>* from = rings[cut % 2];
            Wide<3>* to = rings[1 - cut % 2];
            const double sign = cut % 2 == 0 ? 1 : -1;
            int kept = 0;
            for (int i = 0; i < count && kept < 18; ++i) {
                const Wide<3>& p = from[i];
                const Wide<3>& q = from[i + 1 == count ? 0 : i + 1];
                const double room_p = slack + sign * component(p, cut / 2);
                const double room_q = slack + sign * component(q, cut / 2);
                if (room_p >= 0) to[kept++] = p;
                if ((room_p >= 0) != (room_q >= 0)) to[kept++] = p + (q - p) * (room_p / (room_p - room_q));
            }
            count = kept;
        }
        if (count == 0) return -1;
        double first = largest<double>;
        for (int i = 0; i < count; ++i) first = lesser(rings[1][i].z, first);
        return first > slack ? first : 0;
    }

    Wide<3> origin_;
    Wide<3> direction_;
    Wide<2> slope_{0.0};
    double speed_ = 0;
    double forward_ = 1;
    int axes_[3]{};
};

} // namespace graze::detail
