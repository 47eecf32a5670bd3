#include "viewer/program.hpp"

#include <algorithm>
#include <charconv>
#include <cstdio>
#include <stdexcept>

namespace viewer {
namespace {

void print_help(const Program& program, const std::vector<Flag>& flags) {
    std::printf("usage: %s [FLAGS]\n%s\n\n", program.name.c_str(), program.summary.c_str());
    std::printf("  %-22s %s\n", "--autoplay", "play with no one at the keys");
    for (const Flag& flag : flags)
        std::printf("  %-22s %s\n", (flag.name + " " + flag.value).c_str(), flag.help.c_str());
}

} // namespace

std::optional<std::string> Flags::text(const std::string& name) const {
    const auto found = values.find(name);
    if (found == values.end()) return std::nullopt;
    return found->second;
}

std::optional<std::size_t> Flags::count(const std::string& name, std::size_t limit) const {
    const auto word = text(name);
    if (!word) return std::nullopt;
    std::size_t number = 0;
    const char* const last = word->data() + word->size();
    const auto [end, error] = std::from_chars(word->data(), last, number);
    if (error != std::errc{} || end != last || number < 1 || number > limit)
        throw std::runtime_error(name + " takes a whole number from 1 to " + std::to_string(limit) + ", not '" + *word +
                                 "'");
    return number;
}

int run(int argc, char** argv, const Program& program, void (*play)(const Program&, const Flags&)) {
    std::vector<Flag> known{{"--frames", "N", "stop after N frames, each 1/60 s of play"},
                            {"--screenshot", "FILE.png", "save the last frame; with --frames, draw no other"}};
    known.insert(known.end(), program.flags.begin(), program.flags.end());
    try {
        Flags flags;
        for (int i = 1; i < argc; ++i) {
            const std::string word = argv[i];
            if (word == "--help" || word == "-h") return print_help(program, known), 0;
            if (word == "--autoplay") {
                flags.autoplay = true;
                continue;
            }
            const auto flag = std::find_if(known.begin(), known.end(), [&](const Flag& f) { return f.name == word; });
            if (flag == known.end()) throw std::runtime_error("unknown flag '" + word + "'; see --help");
            const std::string value = ++i < argc ? argv[i] : "";
            if (value.empty() || value.starts_with("--")) throw std::runtime_error(word + " needs " + flag->value);
            flags.values[word] = value;
        }
        play(program, flags);
        return 0;
    } catch (const std::exception& error) {
        std::fprintf(stderr, "%s: %s\n", program.name.c_str(), error.what());
        return 2;
    }
}

} // namespace viewer
