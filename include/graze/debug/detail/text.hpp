#pragma once

#include <graze/core/detail/math/vector.hpp>

#include <charconv>
#include <string>

// Numbers as text. No locale or stream flag has a say.

namespace graze::detail {

/// The shortest digits that read back as the same number.
template <class N>
    requires std::is_arithmetic_v<N>
[[nodiscard]] std::string text_of(N number) {
    if constexpr (std::same_as<N, bool>) {
        return number ? "true" : "false";
    } else {
        char digits[32];
        return {digits, std::to_chars(digits, digits + sizeof digits, number).ptr};
    }
}

template <glm::length_t L, class T>
[[nodiscard]] std::string text_of(const glm::vec<L, T>& v) {
    std::string text;
    for (glm::length_t k = 0; k < L; ++k) text.append(k == 0 ? "(" : ", ").append(text_of(v[k]));
    return text + ')';
}

/// With up to 3 digits after the point.
[[nodiscard]] inline std::string fixed_text(double number, int decimals) {
    char digits[320]; // The largest double has 309 before the point.
    return {digits,
            std::to_chars(digits, digits + sizeof digits, number, std::chars_format::fixed, lesser(decimals, 3)).ptr};
}

} // namespace graze::detail
