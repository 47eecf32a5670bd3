#pragma once

#include <cstddef>
#include <map>
#include <optional>
#include <string>
#include <vector>

namespace viewer {

/// A command-line flag that takes a value, as in {"--log", "FILE", "record events"}.
struct Flag {
    std::string name, value, help;
};

/// A line of the list on screen, as in {"W, S", "drive"}.
struct KeyHelp {
    std::string keys, action;
};

struct Program {
    std::string name;
    std::string summary;
    std::vector<Flag> flags; ///< Beside those that every program has.
    std::vector<KeyHelp> keys;
};

struct Flags {
    bool autoplay = false;
    std::map<std::string, std::string> values; ///< By name, with the dashes.

    [[nodiscard]] std::optional<std::string> text(const std::string& name) const;
    /// Throws std::runtime_error unless it is absent, or a whole number from 1 to `limit`.
    [[nodiscard]] std::optional<std::size_t> count(const std::string& name, std::size_t limit) const;
};

/// The body of `main`: reads the flags and calls `play`. A bad flag, or an exception from `play`, is printed and gives
/// the exit status 2. Read the user's files before opening the window, so that their faults show without a display.
[[nodiscard]] int run(int argc, char** argv, const Program& program, void (*play)(const Program&, const Flags&));

} // namespace viewer
