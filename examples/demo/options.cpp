#include "options.hpp"

#include <charconv>
#include <stdexcept>

namespace demo {
namespace {

std::size_t parse_count(const std::string& flag, const std::string& text) {
    constexpr std::size_t limit = 1'000'000;
    std::size_t count = 0;
    const char* const last = text.data() + text.size();
    const auto [end, error] = std::from_chars(text.data(), last, count);
    if (error != std::errc{} || end != last || count < 1 || count > limit)
        throw std::runtime_error(flag + " takes a whole number from 1 to " + std::to_string(limit) + ", not '" + text +
                                 "'");
    return count;
}

} // namespace

Options parse_options(std::span<char* const> arguments) {
    Options options;
    for (std::size_t i = 0; i < arguments.size(); ++i) {
        const std::string word = arguments[i];
        const auto value = [&]() -> std::string {
            if (++i == arguments.size()) throw std::runtime_error(word + " needs a value");
            return arguments[i];
        };
        if (word == "--help" || word == "-h") options.help = true;
        else if (word == "--shapes") options.shapes = parse_count(word, value());
        else if (word == "--frames") options.frames = parse_count(word, value());
        else if (word == "--svg") options.svg = value();
        else if (word.starts_with('-')) throw std::runtime_error("unknown option '" + word + "'; see --help");
        else if (word.empty()) throw std::runtime_error("the model's path is empty");
        else if (options.model)
            throw std::runtime_error("give one model, not '" + *options.model + "' and '" + word + "'");
        else options.model = word;
    }
    return options;
}

} // namespace demo
