#pragma once

#include <concepts>
#include <cstddef>
#include <span> // The lightest header that declares std::begin.

namespace graze {

/// A range whose elements convert to `X`.
template <class R, class X>
concept RangeOf = requires(R& range) {
    { *std::begin(range) } -> std::convertible_to<X>;
    std::end(range);
};

namespace detail {

template <class R>
concept SizedRange = requires(R& range) { std::size(range); };

/// 0 for a range that must be walked to tell.
template <class R>
[[nodiscard]] std::size_t known_size([[maybe_unused]] R& range) {
    if constexpr (SizedRange<R>) return static_cast<std::size_t>(std::size(range));
    else return 0;
}

} // namespace detail
} // namespace graze
