#include "input.hpp"

#include <algorithm>
#include <cmath>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <numbers>

namespace fuzz {

namespace {

using Limits = std::numeric_limits<Real>;

/// The range of sizes that the documentation gives.
constexpr double least_size = 1e-8;
constexpr double greatest_size = 1e8;

} // namespace

Input::Input(const std::uint8_t* data, std::size_t size) : bytes_(data, size) {
    constexpr int exponents[] = {0, 0, 0, 0, -22, -10, 10, 22};
    const std::uint8_t first = byte();
    is_wild_ = first % 2 == 1;
    unit_ = std::ldexp(Real(1), exponents[first / 2 % 8]);
    // A whole case may also lie where products overflow or vanish.
    if (is_wild_ && first >= 192) unit_ = std::ldexp(Real(1), (int{byte()} - 128) * Limits::max_exponent / 128);
    story_.reserve(256);
}

Input::~Input() { require(memory.bytes == 0, "all memory is given back", {static_cast<double>(memory.bytes)}); }

std::uint8_t Input::byte() { return is_spent() ? 0 : bytes_[next_++]; }

std::uint32_t Input::below(std::size_t count) {
    std::uint32_t bits = byte();
    if (count > 256) bits |= std::uint32_t{byte()} << 8;
    return static_cast<std::uint32_t>(bits % count);
}

std::size_t Input::whole(std::size_t count) {
    std::size_t number = below(count);
    if (is_wild_ && one_in(16)) {
        const std::uint32_t power = below(65);
        number = (power < 8 * sizeof number ? std::size_t{1} << power : 0) + number - count / 2;
    }
    story_.push_back({nullptr, static_cast<double>(number)});
    return number;
}

Real Input::draw(Real unit) {
    const int kind = byte();
    if (kind < 170) {
        const int step = kind % 17;
        return static_cast<Real>(step <= 8 ? step : 8 - step) / 2 * unit;
    }
    if (kind < 208) return (static_cast<Real>(below(65536)) / 8191 - 4) * unit;
    if (kind < 224 && !drawn_.empty()) {
        const Real before = drawn_[below(drawn_.size())];
        const Real nudge = std::ldexp(Real(kind % 2 == 0 ? 1 : -1), -static_cast<int>(below(Limits::digits + 4)));
        return before + before * nudge;
    }
    if (kind < 232 || !is_wild_) {
        const Real digits = static_cast<Real>(byte()) / 127 - 1;
        return std::ldexp(digits, static_cast<int>(below(33)) - 20) * unit;
    }
    if (kind < 248) {
        const Real specials[] = {Limits::quiet_NaN(),
                                 infinity,
                                 Limits::max(),
                                 Limits::max() / 4,
                                 std::sqrt(Limits::max()),
                                 Limits::min(),
                                 std::sqrt(Limits::min()),
                                 Limits::denorm_min()};
        return kind % 2 == 0 ? specials[kind / 2 % 8] : -specials[kind / 2 % 8];
    }
    std::uint8_t bits[sizeof(Real)];
    for (std::uint8_t& part : bits) part = byte();
    Real raw = 0;
    std::memcpy(&raw, bits, sizeof raw);
    return raw;
}

Real Input::told(Real number) {
    if (!std::isfinite(number)) ++not_finite_;
    note_size(std::abs(number));
    story_.push_back({nullptr, number});
    return number;
}

Real Input::coordinate() { return drawn_.emplace_back(told(draw(unit_))); }

Real Input::length() {
    const Real number = draw(unit_);
    return drawn_.emplace_back(told(is_wild_ && one_in(8) ? number : std::abs(number)));
}

Real Input::factor() { return told(draw(1)); }

template <int D>
Vec<D> Input::point() {
    Vec<D> p(0);
    for (int k = 0; k < D; ++k) p[k] = coordinate();
    return p;
}

template <int D>
Vec<D> Input::factors() {
    Vec<D> p(0);
    for (int k = 0; k < D; ++k) p[k] = factor();
    return p;
}

template <int D>
graze::Rotation<D, Real> Input::rotation() {
    constexpr Real pi = std::numbers::pi_v<Real>;
    const std::uint32_t kind = below(8);
    Real angle = 0;
    if (kind == 3 || kind == 4) angle = static_cast<Real>(below(8)) * pi / 4;
    if (kind == 5) angle = std::ldexp(Real(1), -static_cast<int>(below(40)));
    if (kind > 5) angle = static_cast<Real>(below(65536)) * pi / 32768;

    graze::Rotation<D, Real> turn;
    const auto settle = [&](auto&... parts) {
        if (is_wild_ && kind == 7) {
            // Either some drift in length, or any numbers at all.
            const Real drift = 1 + (static_cast<Real>(byte()) - 128) / 131072;
            if (one_in(2)) ((parts = draw(1)), ...);
            else ((parts *= drift), ...);
            is_ordinary_ = false;
        }
        ((not_finite_ += std::isfinite(parts) ? 0U : 1U), ...);
        (story_.push_back({nullptr, parts}), ...);
    };
    if constexpr (D == 2) {
        turn = turn.from_angle(angle);
        settle(turn.cos, turn.sin);
    } else {
        const int axis = angle == 0 ? 0 : byte();
        turn = turn.from_axis_angle(Vec<3>(axis % 5, axis / 5 % 5, axis / 25 % 5) - Real(2), angle);
        settle(turn.x, turn.y, turn.z, turn.w);
    }
    return turn;
}

template <int D>
Pose<D> Input::pose() {
    return {point<D>(), rotation<D>()};
}

void Input::note_size(double size) {
    if (size != 0 && !(size >= least_size && size <= greatest_size)) is_ordinary_ = false;
}

void Input::say(const char* words, std::initializer_list<double> numbers) {
    story_.push_back({words, 0});
    for (const double number : numbers) story_.push_back({nullptr, number});
}

void Input::fail(const char* contract) const {
    for (const Entry& entry : story_) {
        if (entry.words != nullptr) std::fprintf(stderr, "\n%s", entry.words);
        else std::fprintf(stderr, " %.*g", Limits::max_digits10, entry.number);
    }
    std::fprintf(stderr, "\nBroken: %s\n", contract);
    std::abort();
}

template Vec<2> Input::point<2>();
template Vec<3> Input::point<3>();
template Vec<2> Input::factors<2>();
template Vec<3> Input::factors<3>();
template graze::Rotation<2, Real> Input::rotation<2>();
template graze::Rotation<3, Real> Input::rotation<3>();
template Pose<2> Input::pose<2>();
template Pose<3> Input::pose<3>();

} // namespace fuzz
