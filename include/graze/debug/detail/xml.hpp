#pragma once

#include <cstdint>
#include <string>
#include <string_view>

namespace graze::detail {

/// How many bytes the first character of `text` has; 0 if it is not UTF-8, or XML forbids it.
[[nodiscard]] inline std::size_t xml_character_size(std::string_view text) {
    const auto byte = [&](std::size_t i) { return std::uint32_t{static_cast<unsigned char>(text[i])}; };
    const std::uint32_t lead = byte(0);
    if (lead < 0x80) return lead >= ' ' || lead == '\t' || lead == '\n' || lead == '\r' ? 1 : 0;
    const std::size_t size = lead >= 0xf0 ? 4 : lead >= 0xe0 ? 3 : 2;
    if (lead < 0xc0 || lead > 0xf4 || size > text.size()) return 0;
    std::uint32_t code = lead & (0x7fU >> size);
    for (std::size_t i = 1; i < size; ++i) {
        if ((byte(i) & 0xc0) != 0x80) return 0;
        code = code << 6 | (byte(i) & 0x3f);
    }
    constexpr std::uint32_t least[] = {0x80, 0x800, 0x10000};
    const bool is_forbidden = (code >= 0xd800 && code < 0xe000) || code == 0xfffe || code == 0xffff || code > 0x10ffff;
    return code < least[size - 2] || is_forbidden ? 0 : size;
}

/// Fit for an element's text or an attribute's value. A byte that XML cannot hold becomes U+FFFD.
[[nodiscard]] inline std::string xml_escaped(std::string_view text) {
    std::string safe;
    while (!text.empty()) {
        const std::size_t size = xml_character_size(text);
        if (size == 0) safe += "&#xfffd;";
        else if (text[0] == '&') safe += "&amp;";
        else if (text[0] == '<') safe += "&lt;";
        else if (text[0] == '>') safe += "&gt;";
        else if (text[0] == '"') safe += "&quot;";
        else if (text[0] == '\'') safe += "&apos;";
        else safe += text.substr(0, size);
        text.remove_prefix(size == 0 ? 1 : size);
    }
    return safe;
}

} // namespace graze::detail
