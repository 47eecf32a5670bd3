#include "race.hpp"

#include <cstdio>
#include <set>

namespace bench::peers {
namespace {

/// Of the rows that time whole frames, or of the others.
void print_times(std::vector<Row> rows, bool of_frames) {
    std::erase_if(rows, [&](const Row& row) { return row.times_frames != of_frames; });
    if (rows.empty()) return;
    const double unit = of_frames ? 1000 : 1;
    std::set<std::string> peers;
    for (const Row& row : rows)
        for (const Score& score : row.theirs) peers.insert(score.contender);

    std::printf("\n%s, and in brackets the peer's time over graze's\n\n| %-29s | %8s |",
                of_frames ? "Microseconds a frame" : "Nanoseconds a query, or a box and frame", "Row", home);
    for (const std::string& peer : peers) std::printf(" %18s |", peer.c_str());
    std::printf("\n| ----------------------------- | -------: |");
    for (std::size_t i = 0; i < peers.size(); ++i) std::printf(" -----------------: |");

    for (const Row& row : rows) {
        std::printf("\n| %-29s | %8.1f |", row.name.c_str(), row.ours.nanoseconds / unit);
        for (const std::string& peer : peers) {
            char cell[64] = "";
            if (const auto score = std::ranges::find(row.theirs, peer, &Score::contender); score != row.theirs.end()) {
                if (is_same_work(row.name, row.ours.tally, score->tally))
                    std::snprintf(cell, sizeof cell, "%.1f (%.2fx)", score->nanoseconds / unit,
                                  score->nanoseconds / row.ours.nanoseconds);
                else std::snprintf(cell, sizeof cell, "%.1f (differs)", score->nanoseconds / unit);
            }
            std::printf(" %18s |", cell);
        }
    }
    std::printf("\n");
}

void print_work(const std::vector<Row>& rows) {
    std::printf(
        "| %-29s | Library |   Hits | Points |        Sum | %-27s |\n"
        "| ----------------------------- | ------- | -----: | -----: | ---------: | --------------------------- |\n",
        "Row", "Fastest setting");
    const auto print = [](const char* row, const Score& score) {
        std::printf("| %-29s | %-7s | %6ld | %6ld | %10.3f | %-27s |\n", row, score.contender.c_str(), score.tally.hits,
                    score.tally.points, score.tally.sum, score.variant.c_str());
    };
    for (const Row& row : rows) {
        print(row.name.c_str(), row.ours);
        for (const Score& score : row.theirs) print("", score);
    }
}

} // namespace

void print_tables(const std::vector<Row>& rows) {
    print_work(rows);
    print_times(rows, false);
    print_times(rows, true);
}

} // namespace bench::peers
