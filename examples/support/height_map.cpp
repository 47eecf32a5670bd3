#include "height_map.hpp"

#include "read_bytes.hpp"

#define STB_IMAGE_IMPLEMENTATION
#define STBI_ONLY_PNG
#define STBI_ONLY_JPEG
#define STBI_NO_STDIO
#define STBI_FAILURE_USERMSG
#include <stb_image.h>

#include <algorithm>
#include <charconv>
#include <memory>
#include <stdexcept>
#include <string_view>

namespace support {
namespace {

[[noreturn]] void refuse(const std::string& cause) { throw std::runtime_error(cause); }

constexpr std::string_view spaces = " \t\r\n\v\f";

void skip_spaces_and_comments(std::string_view& text) {
    for (;;) {
        text.remove_prefix(std::min(text.find_first_not_of(spaces), text.size()));
        if (!text.starts_with('#')) return;
        text.remove_prefix(std::min(text.find_first_of("\r\n"), text.size()));
    }
}

/// `what()` names the number, if it is at fault.
template <class Name>
unsigned take_number(std::string_view& text, unsigned most, Name what) {
    skip_spaces_and_comments(text);
    if (text.empty()) refuse("the file ends before " + what());
    unsigned number = 0;
    const char* const last = text.data() + std::min(text.find_first_of(" \t\r\n\v\f#"), text.size());
    const auto [end, error] = std::from_chars(text.data(), last, number);
    if (error != std::errc{} || end != last || number > most)
        refuse(what() + " is not a whole number from 0 to " + std::to_string(most));
    text.remove_prefix(static_cast<std::size_t>(end - text.data()));
    return number;
}

// stb_image 2.27 swaps the bytes of a 16-bit PGM, which later versions do not, and accepts one that is cut short.
HeightMap decode_pgm(std::string_view bytes) {
    const bool is_text = bytes[1] == '2';
    bytes.remove_prefix(2);
    HeightMap map;
    map.columns = take_number(bytes, 1U << 24, [] { return std::string("the width"); });
    map.rows = take_number(bytes, 1U << 24, [] { return std::string("the height"); });
    const unsigned most = take_number(bytes, 65535, [] { return std::string("the greatest value"); });
    const std::size_t count = map.columns * map.rows;
    const std::string size = std::to_string(map.columns) + " x " + std::to_string(map.rows);

    if (is_text) {
        for (std::size_t i = 0; i < count; ++i) {
            const auto name = [&] { return "sample " + std::to_string(i + 1) + " of " + size; };
            map.samples.push_back(static_cast<std::uint16_t>(take_number(bytes, most, name)));
        }
        skip_spaces_and_comments(bytes);
        if (!bytes.empty()) refuse("there are more than " + size + " samples");
        return map;
    }
    // One white-space byte ends the header, and a line end may follow the samples. Line ends that were converted would
    // shift the samples, and show here.
    const bool may_be_converted = bytes.starts_with("\r\n");
    bytes.remove_prefix(std::min<std::size_t>(1, bytes.size()));
    const std::size_t width = most > 255 ? 2 : 1;
    const std::string_view surplus = bytes.substr(std::min(count * width, bytes.size()));
    if (bytes.size() != count * width && (may_be_converted || (surplus != "\n" && surplus != "\r\n")))
        refuse(size + " samples take " + std::to_string(count * width) + " bytes, but " + std::to_string(bytes.size()) +
               " follow the header");
    for (std::size_t i = 0; i < count; ++i) {
        unsigned value = 0;
        for (const char byte : bytes.substr(i * width, width)) value = value << 8 | static_cast<unsigned char>(byte);
        if (value > most) refuse("sample " + std::to_string(i + 1) + " is above the header's greatest value");
        map.samples.push_back(static_cast<std::uint16_t>(value));
    }
    return map;
}

HeightMap decode_with_stb(std::string_view bytes) {
    const auto* data = reinterpret_cast<const stbi_uc*>(bytes.data());
    const auto size = static_cast<int>(bytes.size());
    int columns = 0, rows = 0, channels = 0;
    const std::unique_ptr<stbi_us, void (*)(void*)> pixels(
        stbi_load_16_from_memory(data, size, &columns, &rows, &channels, 0), stbi_image_free);
    if (!pixels) {
        const char* const reason = stbi_failure_reason();
        refuse(std::string("this is not a whole PGM, PNG or JPEG image (") + (reason ? reason : "unknown") + ")");
    }
    // Loading as 16 bits multiplies 8-bit values by 257.
    const int divisor = stbi_is_16_bit_from_memory(data, size) != 0 ? 1 : 257;
    HeightMap map{static_cast<std::size_t>(columns), static_cast<std::size_t>(rows), {}};
    const stbi_us* pixel = pixels.get();
    for (std::size_t i = 0; i < map.columns * map.rows; ++i, pixel += channels) {
        if (channels >= 3 && (pixel[0] != pixel[1] || pixel[0] != pixel[2]))
            refuse("pixel (" + std::to_string(i % map.columns) + ", " + std::to_string(i / map.columns) +
                   ") has colour, which could mean many heights; save the image in grey");
        map.samples.push_back(static_cast<std::uint16_t>(pixel[0] / divisor));
    }
    return map;
}

} // namespace

HeightMap read_height_map(const std::string& path) {
    std::string bytes = read_bytes(path);
    try {
        if (bytes.starts_with("\xEF\xBB\xBFP2")) bytes.erase(0, 3);
        return bytes.starts_with("P2") || bytes.starts_with("P5") ? decode_pgm(bytes) : decode_with_stb(bytes);
    } catch (const std::runtime_error& error) {
        throw std::runtime_error(path + ": " + error.what());
    }
}

} // namespace support
