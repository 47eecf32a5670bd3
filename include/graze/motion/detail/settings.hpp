#pragma once

#include <graze/core/detail/math/matrix.hpp>
#include <graze/motion/move.hpp>

namespace graze::detail {

/// A motion at less than this angle to a surface is along it: the normals of curved shapes are no more exact.
inline constexpr double still_angle = 1e-3;

/// A wall that leans less than this angle is upright.
inline constexpr double least_lean = 0.01;

/// A move's options with the defaults filled in, and the measures of its shape.
template <int D>
struct MoveSettings {
    Wide<D> up;      ///< Unit, or zero.
    double level;    ///< The least `dot(normal, up)` of ground; above 0.
    double steepest; ///< The sine of that slope.
    double step_height;
    double snap;
    double skin;
    double one_way_lift;
    double max_overhang;
    double corner_correction;
    bool constant_speed;
    bool ceilings_deflect;

    Wide<D> middle; ///< Of the shape, from its position.
    double width;
    double height;
    double tie;       ///< Stops that are this near each other are one.
    double noise;     ///< The same, with the rounding of positions.
    double tolerance; ///< A shape that cuts no deeper than this only brushes past.

    /// `own` bounds the shape in its own frame, and `turned` after the pose's rotation.
    template <class T>
    MoveSettings(const MoveOptions<D, T>& options, const Aabb<D, T>& own, const Aabb<D, T>& turned,
                 const Vec<D, T>& position)
        : up(unit_or(Wide<D>(options.up), Wide<D>(0))), corner_correction(options.corner_correction),
          constant_speed(options.constant_speed), ceilings_deflect(options.ceilings_deflect), middle(turned.center()),
          // A flat shape has no width, but must still keep clear.
          width(greater(least_component(own.size()), greatest_component(own.size()) / 10)),
          height(dot(Wide<D>(turned.size()), absolute(up))) {
        // A slope of exactly `max_slope` is ground, whatever the rounding of its normal; a wall never is.
        const auto slope =
            cosine_and_sine(lesser(double{options.max_slope} + still_angle, pi<double> / 2 - least_lean));
        level = slope.cos;
        steepest = slope.sin;
        const auto given_or = [](const std::optional<T>& given, double usual) {
            return given ? double{*given} : usual;
        };
        step_height = given_or(options.step_height, height / 4);
        snap = given_or(options.snap, height / 4);
        one_way_lift = given_or(options.one_way_lift, height / 4);
        max_overhang = given_or(options.max_overhang, largest<double>);
        const double rounding =
            double{epsilon<T>} * greatest_component(absolute(Wide<D>(position) + middle) + Wide<D>(turned.size()));
        tolerance = greater(width / 8000, 4 * rounding);
        skin = greater(given_or(options.skin, width / 100), 4 * tolerance);
        tie = lesser(skin, greater(width / 100, 4 * tolerance)) / 1024;
        noise = tie + rounding;
    }

    [[nodiscard]] double height_of(const Wide<D>& v) const { return dot(v, up); }
    [[nodiscard]] Wide<D> flat(const Wide<D>& v) const { return v - up * height_of(v); }
    [[nodiscard]] Wide<D> upright(const Wide<D>& normal) const { return unit_or(flat(normal), Wide<D>(0)); }
    [[nodiscard]] bool is_level(const Wide<D>& normal) const { return height_of(normal) >= level; }
    [[nodiscard]] bool is_ceiling(const Wide<D>& normal) const { return -height_of(normal) >= level; }
    /// The middle of the sole of a character at `position`.
    [[nodiscard]] Wide<D> sole(const Wide<D>& position) const { return position + middle - up * (height / 2); }
    /// A gap this much short of the skin is let be, so that rounding never stirs a character at rest.
    [[nodiscard]] double slop() const { return skin / 4; }
};

template <int D, class T>
[[nodiscard]] bool is_valid_move(const Vec<D, T>& delta, const MoveOptions<D, T>& options) {
    for (const T number :
         {options.max_slope, options.step_height.value_or(0), options.snap.value_or(0), options.skin.value_or(0),
          options.one_way_lift.value_or(0), options.max_overhang.value_or(0), options.corner_correction})
        if (!is_finite(number) || number < 0) return false;
    return is_finite(delta) && is_finite(options.up) && validate(options.footing.pose).has_value() &&
           is_finite(options.footing.origin.value_or(Wide<D>(0)));
}

} // namespace graze::detail
