#include "catch.hpp"

#include <graze/core/rotation.hpp>

#include <cmath>
#include <limits>

namespace {

using Turn = graze::Rotation<2, double>;

long double error_at(double angle) {
    const Turn turn = Turn::from_angle(angle);
    const long double exact = angle;
    return std::fmax(std::abs(turn.cos - std::cos(exact)), std::abs(turn.sin - std::sin(exact)));
}

} // namespace

TEST_CASE("A rotation's cosine and sine are right to the last places at any angle") {
    long double worst = 0;
    for (int i = -4000; i <= 4000; ++i)
        for (const double unit : {1e-9, 1.7e-3, 0.7853981633974483}) worst = std::fmax(worst, error_at(i * unit));
    CHECK(worst < 3e-16L);
    // Given outright, since MinGW's long double sine is off by 1e-15 this far out.
    CHECK(std::abs(Turn::from_angle(998800.25).cos - 0.9998162516732011) < 3e-16);
    CHECK(std::abs(Turn::from_angle(998800.25).sin + 0.019169321588158938) < 3e-16);
    for (const double angle : {1.1e6, -3e9, 7e12}) CHECK(error_at(angle) < std::abs(angle) * 0x1p-54);
    CHECK(graze::detail::is_unit(Turn::from_angle(1e300)));
    CHECK(Turn::from_angle(0) == Turn{});
    CHECK(Turn::from_angle(1e-200).sin == 1e-200);
}

TEST_CASE("A rotation's angle is right to the last places all around the circle") {
    long double worst = 0;
    for (int i = -4000; i <= 4000; ++i) {
        for (const double unit : {1e-12, 7.85e-4}) {
            const Turn turn{std::cos(i * unit), std::sin(i * unit)};
            const long double exact = std::atan2(static_cast<long double>(turn.sin), turn.cos);
            if (i != 0) worst = std::fmax(worst, std::abs(turn.angle() / exact - 1));
        }
    }
    CHECK(worst < 6e-16L);
    CHECK(Turn{}.angle() == 0);
    CHECK(Turn{0, -1}.angle() == -graze::detail::pi<double> / 2);
    CHECK(Turn{-1, 0}.angle() == graze::detail::pi<double>);
}

TEST_CASE("An angle that is not finite makes an invalid rotation") {
    for (const double angle : {std::numeric_limits<double>::infinity(), std::numeric_limits<double>::quiet_NaN()}) {
        CHECK_FALSE(graze::detail::is_unit(Turn::from_angle(angle)));
        CHECK_FALSE(graze::detail::is_unit(graze::Rotation<3, double>::from_axis_angle({0, 1, 0}, angle)));
        CHECK(std::isnan(Turn{1, angle}.angle()));
    }
}
