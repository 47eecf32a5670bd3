#pragma once

#include <string>

namespace support {

/// The `v`, `f`, `o` and `g` lines of an OBJ file, checked, one statement a line.
///
/// tinyobjloader reads a bad number as 0 and passes over lines that it does not know, which shifts every later index,
/// so it is given only text that has been through here. Throws std::runtime_error with the file, line and cause.
[[nodiscard]] std::string read_checked_obj(const std::string& path);

} // namespace support
