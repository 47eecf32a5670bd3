#pragma once

#include <filesystem>
#include <fstream>
#include <stdexcept>
#include <string>

namespace support {

/// A whole file. Throws std::runtime_error with the path and the cause.
[[nodiscard]] inline std::string read_bytes(const std::string& path) {
    std::error_code error;
    const auto size = std::filesystem::file_size(path, error);
    if (error) throw std::runtime_error(path + ": " + error.message());
    if (size == 0 || size >> 31 != 0)
        throw std::runtime_error(path + ": the file is " + (size ? "over 2 GB" : "empty"));
    std::string bytes(static_cast<std::size_t>(size), '\0');
    if (!std::ifstream(path, std::ios::binary).read(bytes.data(), static_cast<std::streamsize>(size)))
        throw std::runtime_error(path + ": the file cannot be read; check its permissions");
    return bytes;
}

} // namespace support
