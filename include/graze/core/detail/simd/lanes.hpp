#pragma once

#include <graze/core/detail/simd/avx2.hpp>
#include <graze/core/detail/simd/neon.hpp>
#include <graze/core/detail/simd/portable.hpp>
#include <graze/core/detail/simd/simd128.hpp>
#include <graze/core/detail/simd/sse2.hpp>

#include <cstddef>

namespace graze::detail {
GRAZE_DETAIL_BEGIN_ISA

/// One truth value a lane.
template <class T, int N>
struct Mask {
    using R = Registers<T, N>;
    typename R::M raw;

    /// Bit i is lane i.
    [[nodiscard]] GRAZE_DETAIL_INLINE unsigned bits() const { return R::bits(raw); }

    GRAZE_DETAIL_INLINE friend Mask operator&(Mask a, Mask b) { return {R::both(a.raw, b.raw)}; }
    GRAZE_DETAIL_INLINE friend Mask operator|(Mask a, Mask b) { return {R::either(a.raw, b.raw)}; }
    /// `a` and not `b`.
    GRAZE_DETAIL_INLINE friend Mask unless(Mask a, Mask b) { return {R::unless(a.raw, b.raw)}; }
};

/// `N` values of float, double or std::int32_t, worked on at once. `N` is the algorithm's choice, not the
/// processor's, so results are the same on every instruction set.
///
/// Lanes are for locals. Stored data is plain arrays of `T`, whose layout no compiler flag changes.
template <class T, int N>
struct Lanes {
    using R = Registers<T, N>;
    typename R::V raw;

    Lanes() = default;
    GRAZE_DETAIL_INLINE Lanes(T x) : raw(R::splat(x)) {}

    /// `from` needs no alignment.
    [[nodiscard]] GRAZE_DETAIL_INLINE static Lanes load(const T* from) { return wrap(R::load(from)); }

    template <std::same_as<T>... Values>
        requires(sizeof...(Values) == N)
    [[nodiscard]] GRAZE_DETAIL_INLINE static Lanes of(Values... values) {
        if constexpr (requires { R::of(values...); }) {
            return wrap(R::of(values...));
        } else {
            const T all[] = {values...};
            return load(all);
        }
    }

    GRAZE_DETAIL_INLINE void store(T* to) const { R::store(to, raw); }
    [[nodiscard]] GRAZE_DETAIL_INLINE T first() const { return R::first(raw); }

    /// Rounds towards zero. Every lane must fit an int32.
    [[nodiscard]] GRAZE_DETAIL_INLINE Lanes<std::int32_t, N> truncated() const {
        std::int32_t whole[static_cast<unsigned>(N)];
        R::truncate(whole, raw);
        return Lanes<std::int32_t, N>::load(whole);
    }

    /// Lane i takes the value of lane i ^ Step, a power of two.
    template <int Step>
    [[nodiscard]] GRAZE_DETAIL_INLINE Lanes flipped() const {
        return wrap(R::template flip<Step>(raw));
    }

    /// Four lanes, in the order given.
    template <int A, int B, int C, int D>
        requires(N == 4)
    [[nodiscard]] GRAZE_DETAIL_INLINE Lanes shuffled() const {
        if constexpr (requires { R::template shuffle<0>(raw); }) {
            return wrap(R::template shuffle < A | B << 2 | C << 4 | D << 6 > (raw));
        } else {
            T all[4];
            store(all);
            return of(all[A], all[B], all[C], all[D]);
        }
    }

    /// The greatest lane, in every lane.
    template <int Step = N / 2>
    [[nodiscard]] GRAZE_DETAIL_INLINE Lanes greatest() const {
        if constexpr (Step == 0) return *this;
        else return greater(*this, flipped<Step>()).template greatest<Step / 2>();
    }

    /// The least lane, in every lane.
    template <int Step = N / 2>
    [[nodiscard]] GRAZE_DETAIL_INLINE Lanes least() const {
        if constexpr (Step == 0) return *this;
        else return lesser(*this, flipped<Step>()).template least<Step / 2>();
    }

    GRAZE_DETAIL_INLINE friend Lanes operator+(Lanes a, Lanes b) { return wrap(R::add(a.raw, b.raw)); }
    GRAZE_DETAIL_INLINE friend Lanes operator-(Lanes a, Lanes b) { return wrap(R::subtract(a.raw, b.raw)); }
    GRAZE_DETAIL_INLINE friend Lanes operator*(Lanes a, Lanes b) { return wrap(R::multiply(a.raw, b.raw)); }
    GRAZE_DETAIL_INLINE friend Lanes operator/(Lanes a, Lanes b) { return wrap(R::divide(a.raw, b.raw)); }
    GRAZE_DETAIL_INLINE friend Lanes operator&(Lanes a, Lanes b) { return wrap(R::bit_and(a.raw, b.raw)); }
    GRAZE_DETAIL_INLINE friend Lanes operator|(Lanes a, Lanes b) { return wrap(R::bit_or(a.raw, b.raw)); }
    GRAZE_DETAIL_INLINE friend Lanes operator^(Lanes a, Lanes b) { return wrap(R::bit_xor(a.raw, b.raw)); }
    GRAZE_DETAIL_INLINE friend Lanes operator-(Lanes a)
        requires Scalar<T>
    {
        return a ^ Lanes(sign_mask<T>);
    }
    GRAZE_DETAIL_INLINE friend Lanes operator<<(Lanes a, int n) { return wrap(R::shift_left(a.raw, n)); }
    GRAZE_DETAIL_INLINE friend Lanes operator>>(Lanes a, int n) { return wrap(R::shift_right(a.raw, n)); }

    GRAZE_DETAIL_INLINE friend Mask<T, N> operator<(Lanes a, Lanes b) { return {R::less(a.raw, b.raw)}; }
    GRAZE_DETAIL_INLINE friend Mask<T, N> operator<=(Lanes a, Lanes b) { return {R::less_equal(a.raw, b.raw)}; }
    GRAZE_DETAIL_INLINE friend Mask<T, N> operator>(Lanes a, Lanes b) { return {R::less(b.raw, a.raw)}; }
    GRAZE_DETAIL_INLINE friend Mask<T, N> operator>=(Lanes a, Lanes b) { return {R::less_equal(b.raw, a.raw)}; }
    GRAZE_DETAIL_INLINE friend Mask<T, N> operator==(Lanes a, Lanes b) { return {R::equal(a.raw, b.raw)}; }

    /// `b` where either is NaN, as for single numbers.
    GRAZE_DETAIL_INLINE friend Lanes lesser(Lanes a, Lanes b) { return wrap(R::lesser(a.raw, b.raw)); }
    GRAZE_DETAIL_INLINE friend Lanes greater(Lanes a, Lanes b) { return wrap(R::greater(a.raw, b.raw)); }
    GRAZE_DETAIL_INLINE friend Lanes select(Mask<T, N> m, Lanes a, Lanes b) {
        return wrap(R::select(m.raw, a.raw, b.raw));
    }
    GRAZE_DETAIL_INLINE friend Lanes root(Lanes a) { return wrap(R::sqrt(a.raw)); }
    GRAZE_DETAIL_INLINE friend Lanes sign_bit(Lanes a) { return a & Lanes(sign_mask<T>); }
    GRAZE_DETAIL_INLINE friend Lanes absolute(Lanes a) { return a & Lanes(std::bit_cast<T>(~Bits<T>{} >> 1)); }

private:
    GRAZE_DETAIL_INLINE static Lanes wrap(typename R::V value) {
        Lanes lanes;
        lanes.raw = value;
        return lanes;
    }
};

/// Within each four lanes, lane j of `rows[k]` trades places with lane k of `rows[j]`.
template <class T, int N>
GRAZE_DETAIL_INLINE void transpose(Lanes<T, N> (&rows)[4]) {
    using R = Registers<T, N>;
    using V = typename R::V;
    if constexpr (requires(V v) { R::zip_low(v, v); }) {
        const V low[2] = {R::zip_low(rows[0].raw, rows[2].raw), R::zip_low(rows[1].raw, rows[3].raw)};
        const V high[2] = {R::zip_high(rows[0].raw, rows[2].raw), R::zip_high(rows[1].raw, rows[3].raw)};
        rows[0].raw = R::zip_low(low[0], low[1]);
        rows[1].raw = R::zip_high(low[0], low[1]);
        rows[2].raw = R::zip_low(high[0], high[1]);
        rows[3].raw = R::zip_high(high[0], high[1]);
    } else {
        static_assert(N == 4);
        T all[4][4];
        for (std::size_t j = 0; j < 4; ++j) rows[j].store(all[j]);
        for (std::size_t k = 0; k < 4; ++k) rows[k] = Lanes<T, N>::of(all[0][k], all[1][k], all[2][k], all[3][k]);
    }
}

/// Lane j of `columns[k]` becomes `rows[j][offset + k]`, for k below 4.
template <class T, int N>
GRAZE_DETAIL_INLINE void load_transposed(const T* const* rows, std::size_t offset, Lanes<T, N>* columns) {
    using R = Registers<T, N>;
    if constexpr (N == 4 || requires { R::load_halves(*rows, *rows); }) {
        const auto row = [&](int j) GRAZE_DETAIL_LAMBDA {
            Lanes<T, N> lanes;
            if constexpr (N == 4) lanes.raw = R::load(rows[j] + offset);
            else lanes.raw = R::load_halves(rows[j] + offset, rows[j + 4] + offset);
            return lanes;
        };
        Lanes<T, N> four[4] = {row(0), row(1), row(2), row(3)};
        transpose(four);
        for (std::size_t k = 0; k < 4; ++k) columns[k] = four[k];
    } else {
        Lanes<T, N / 2> halves[2][4];
        load_transposed(rows, offset, halves[0]);
        load_transposed(rows + N / 2, offset, halves[1]);
        for (std::size_t k = 0; k < 4; ++k) columns[k].raw = {halves[0][k].raw, halves[1][k].raw};
    }
}

/// Asks for memory that will soon be read, so that its cache lines come in side by side. Any address will do.
GRAZE_DETAIL_INLINE void prefetch([[maybe_unused]] const void* first, [[maybe_unused]] std::size_t bytes) {
#if defined(__GNUC__)
    for (std::size_t offset = 0; offset < bytes; offset += 64)
        // NOLINTNEXTLINE(performance-no-int-to-ptr)
        __builtin_prefetch(reinterpret_cast<const void*>(reinterpret_cast<std::uintptr_t>(first) + offset));
#endif
}

GRAZE_DETAIL_END_ISA
} // namespace graze::detail
