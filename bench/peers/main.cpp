// Races graze against the peers that were found when this was built.

#include "race.hpp"

#include <cstdio>
#include <cstdlib>
#include <optional>
#include <string_view>

namespace bench::peers {
namespace {

constexpr const char* usage = "usage: peers [--rows TEXT] [--seconds S]\n"
                              "  --rows TEXT   only the rows whose name contains TEXT\n"
                              "  --seconds S   the time for each library on each row, from 0 to 3600; 0.3 by default\n";

struct Options {
    std::string rows;
    double seconds = 0.3;
};

std::optional<Options> parse(int argc, char** argv) {
    Options options;
    for (int i = 1; i < argc; i += 2) {
        const std::string_view flag = i + 1 < argc ? argv[i] : "";
        if (flag == "--rows") {
            options.rows = argv[i + 1];
        } else if (flag == "--seconds") {
            char* end = nullptr;
            options.seconds = std::strtod(argv[i + 1], &end);
            if (end == argv[i + 1] || *end != '\0' || !(options.seconds >= 0 && options.seconds <= 3600)) return {};
        } else {
            return {};
        }
    }
    return options;
}

bool is_peer(const Entry& entry) { return entry.contender != home; }

bool has_rival(const Entry& ours) {
    return std::ranges::any_of(entries(), [&](const Entry& entry) {
        return is_peer(entry) && entry.row == ours.row && (ours.needs.empty() || entry.contender == ours.needs);
    });
}

int run(const Options& options) {
    if (std::ranges::none_of(entries(), is_peer)) {
        std::puts("peers: skipped, because CMake found none of Jolt, Bullet, Box2D v3, Box3D and Embree 3.\n"
                  "Install one, and name its prefix in CMAKE_PREFIX_PATH; see docs/performance.md.");
        return 0;
    }
    std::vector<Row> rows;
    for (const Entry& entry : entries())
        if (!is_peer(entry) && entry.row.find(options.rows) != std::string::npos && has_rival(entry))
            rows.push_back(race(entry, options.seconds));
    if (rows.empty()) {
        std::fprintf(stderr, "peers: no installed peer runs a row whose name contains '%s'\n", options.rows.c_str());
        return 2;
    }
    print_tables(rows);

    int status = 0;
    for (const Row& row : rows) {
        for (const Score& score : row.theirs) {
            if (is_same_work(row.name, row.ours.tally, score.tally)) continue;
            std::printf("\n%s: %s and graze found different things\n", row.name.c_str(), score.contender.c_str());
            status = 1;
        }
    }
    if (status == 0) std::puts("\nAll did the same work.");
    return status;
}

} // namespace
} // namespace bench::peers

int main(int argc, char** argv) {
    using namespace bench::peers;
    if (const auto options = parse(argc, argv)) return run(*options);
    const bool asked = std::string_view(argv[1]) == "--help";
    std::fputs(usage, asked ? stdout : stderr);
    return asked ? 0 : 2;
}
