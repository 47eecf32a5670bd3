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

} // namespace graze
