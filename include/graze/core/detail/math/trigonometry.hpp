#pragma once

#include <graze/core/detail/math/scalar.hpp>

#include <cmath>

// The sine, cosine and arc tangent of C libraries differ in their last bits. These use only operations that IEEE 754
// defines exactly, so they give the same bits everywhere.

namespace graze::detail {

struct CosineAndSine {
    double cos;
    double sin;
};

/// Each within 3e-16. Beyond a million radians the angle may also be off by half of its own last place.
[[nodiscard]] inline CosineAndSine cosine_and_sine(double radians) {
    if (!is_finite(radians)) return {radians - radians, radians - radians};
    if (std::abs(radians) > 1e6) radians = std::fmod(radians, 2 * pi<double>);

    // A quarter turn in two parts, of which the first is short enough to multiply exactly (Cody and Waite, 1980).
    constexpr double quarter_head = 0x1.921fb544p0;
    constexpr double quarter_tail = 0x1.0b4611a626331p-34;
    const int quarters = static_cast<int>(radians * (2 / pi<double>)+std::copysign(0.5, radians));
    const double x = (radians - quarters * quarter_head) - quarters * quarter_tail;

    // Taylor's series, from their third terms on.
    const double s = x * x;
    const double fourth = s * s;
    const double cosine_rest =
        (1. / 24 - s * (1. / 720)) +
        fourth * ((1. / 40320 - s * (1. / 3628800)) +
                  fourth * ((1. / 479001600 - s * (1. / 87178291200)) + fourth * (1. / 20922789888000)));
    const double sine_rest =
        (1. / 120 - s * (1. / 5040)) +
        fourth * ((1. / 362880 - s * (1. / 39916800)) +
                  fourth * ((1. / 6227020800 - s * (1. / 1307674368000)) + fourth * (1. / 355687428096000)));
    const double cosine = 1 - (s / 2 - fourth * cosine_rest);
    const double sine = x - x * (s * (1. / 6) - fourth * sine_rest);

    const double around[4] = {cosine, sine, -cosine, -sine};
    return {around[-quarters & 3], around[(1 - quarters) & 3]};
}

/// As `std::atan2(y, x)` for finite numbers, to a few units in the last place.
[[nodiscard]] inline double angle_of(double x, double y) {
    if (!is_finite(x) || !is_finite(y)) return (x - x) + (y - y);
    const bool is_steep = std::abs(y) > std::abs(x);
    const double slope = y == 0 ? 0 : is_steep ? std::abs(x / y) : std::abs(y / x);

    // The angles of the slopes 0, 1/8 and so on to 1. The nearest leaves a rest for which Taylor's series is short.
    constexpr double known[9] = {0.0,
                                 0.12435499454676144,
                                 0.24497866312686414,
                                 0.35877067027057225,
                                 0.4636476090008061,
                                 0.5585993153435624,
                                 0.6435011087932844,
                                 0.7188299996216245,
                                 0.7853981633974483};
    const int eighths = static_cast<int>(slope * 16 + 1) / 2;
    const double u = (slope - eighths / 8.) / (1 + slope * (eighths / 8.));
    const double s = u * u;
    const double rest = u - u * s * (1. / 3 - s * (1. / 5 - s * (1. / 7 - s * (1. / 9 - s * (1. / 11 - s / 13)))));

    double angle = known[eighths] + rest;
    if (is_steep) angle = pi<double> / 2 - angle;
    if (std::signbit(x)) angle = pi<double> - angle;
    return std::copysign(angle, y);
}

} // namespace graze::detail
