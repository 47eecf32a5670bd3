#include "catch.hpp"

#include <graze/core/detail/simd/lanes.hpp>

#include <algorithm>
#include <array>
#include <cmath>
#include <cstddef>

using graze::detail::Lanes;

namespace {

template <class T, int N>
struct Sample {
    using L = Lanes<T, N>;
    static constexpr std::size_t count = N;
    static constexpr std::array<T, 8> a{3, -7, 12, 5, -1, 40, 9, -22};
    static constexpr std::array<T, 8> b{8, -7, -2, 6, -9, 11, 9, 1};
    L x = L::load(a.data());
    L y = L::load(b.data());

    template <class Rule>
    static bool follows(const L& lanes, Rule rule) {
        std::array<T, count> got{};
        lanes.store(got.data());
        for (std::size_t i = 0; i < count; ++i)
            if (got[i] != rule(a[i], b[i])) return false;
        return true;
    }

    template <class Rule>
    static unsigned bits_of(Rule rule) {
        unsigned bits = 0;
        for (std::size_t i = 0; i < count; ++i) bits |= (rule(a[i], b[i]) ? 1U : 0U) << i;
        return bits;
    }
};

} // namespace

TEMPLATE_TEST_CASE("Lanes compute what single numbers do", "[core]", (Sample<float, 4>), (Sample<float, 8>),
                   (Sample<double, 4>), (Sample<double, 8>), (Sample<std::int32_t, 4>), (Sample<std::int32_t, 8>)) {
    using T = typename decltype(TestType::a)::value_type;
    const TestType s;
    CHECK(s.follows(s.x + s.y, [](T a, T b) { return a + b; }));
    CHECK(s.follows(s.x - s.y, [](T a, T b) { return a - b; }));
    CHECK(s.follows(s.x * s.y, [](T a, T b) { return a * b; }));
    CHECK(s.follows(lesser(s.x, s.y), [](T a, T b) { return std::min(a, b); }));
    CHECK(s.follows(greater(s.x, s.y), [](T a, T b) { return std::max(a, b); }));
    CHECK(s.follows(select(s.x < T(4), s.x, s.y), [](T a, T b) { return a < 4 ? a : b; }));
    CHECK(s.follows(s.x.greatest(), [&](T, T) { return *std::max_element(s.a.begin(), s.a.begin() + s.count); }));
    CHECK(s.follows(s.y.least(), [&](T, T) { return *std::min_element(s.b.begin(), s.b.begin() + s.count); }));
    CHECK((s.x <= s.y).bits() == s.bits_of([](T a, T b) { return a <= b; }));
    CHECK(((s.x > s.y) | (s.x == T(3))).bits() == s.bits_of([](T a, T b) { return a > b || a == 3; }));
    CHECK(unless(s.x >= s.y, s.x == s.y).bits() == s.bits_of([](T a, T b) { return a > b; }));
    CHECK(s.x.template flipped<2>().first() == s.a[2]);

    if constexpr (graze::Scalar<T>) {
        CHECK(s.follows(-s.x / s.y, [](T a, T b) { return -a / b; }));
        CHECK(s.follows(root(absolute(s.x)), [](T a, T) { return std::sqrt(std::abs(a)); }));
        CHECK((s.x * T(-0.9)).truncated().first() == -2);
    } else {
        CHECK(s.follows((s.x << 3) ^ (s.y >> 1), [](T a, T b) { return (a * 8) ^ (b >> 1); }));
    }
}

TEMPLATE_TEST_CASE("A NaN lane fails every comparison and loses to the second operand", "[core]", float, double) {
    using L = Lanes<TestType, 8>;
    const L nan(std::numeric_limits<TestType>::quiet_NaN());
    const L one(1);
    CHECK(((nan < one) | (nan >= one) | (nan == nan)).bits() == 0);
    CHECK(lesser(nan, one).first() == 1);
    CHECK(greater(nan, one).first() == 1);
}

TEMPLATE_TEST_CASE("Four lanes can be listed, reordered and transposed", "[core]", float, double) {
    using T = TestType;
    std::array<T, 4> got{};
    Lanes<T, 4>::of(T(1), T(2), T(3), T(4)).template shuffled<2, 0, 3, 3>().store(got.data());
    CHECK(got == std::array<T, 4>{3, 1, 4, 4});

    T numbers[8][6] = {};
    const T* rows[8] = {};
    for (int j = 0; j < 8; ++j) {
        for (int k = 0; k < 6; ++k) numbers[j][k] = static_cast<T>(10 * j + k);
        rows[j] = numbers[j];
    }
    graze::detail::Lanes<T, 8> columns[4];
    graze::detail::load_transposed(rows, 2, columns);
    for (int k = 0; k < 4; ++k) {
        T column[8] = {};
        columns[k].store(column);
        for (int j = 0; j < 8; ++j) CHECK(column[j] == numbers[j][2 + k]);
    }
}
