#pragma once

#include <workloads/job.hpp>

#include <functional>
#include <string>
#include <vector>

namespace bench::peers {

/// The contender that the others are measured against.
inline constexpr const char* home = "graze";

/// One library's part in one row.
struct Entry {
    std::string row;
    std::string contender;
    std::function<std::unique_ptr<Job>()> make; ///< Called only if the row is run.
    std::string variant{}; ///< Of a peer that enters a row with several settings, the fastest races.
    std::string needs{};   ///< A peer without which graze cannot run the row.
};

/// Each source file adds its entries before `main` starts. Rows run in the order of graze's entries.
std::vector<Entry>& entries();

/// Enters each of `rows` that `runs(row)`, with the job `make(row)`.
template <class Rows, class Runs, class Make>
void enter(const char* contender, const Rows& rows, Runs runs, Make make) {
    for (const auto& row : rows)
        if (runs(row)) entries().push_back({row.name, contender, [&row, make] { return make(row); }});
}

inline constexpr auto every_row = [](const auto&) { return true; };
inline constexpr auto in_2d = [](const auto& row) { return row.dimension == 2; };
inline constexpr auto in_3d = [](const auto& row) { return row.dimension == 3; };

struct Score {
    std::string contender;
    double nanoseconds = 0; ///< Of one query or frame in the fastest pass.
    Tally tally;
    std::string variant;
};

struct Row {
    std::string name;
    Score ours;
    std::vector<Score> theirs; ///< Of the peers that entered.
    bool times_frames = false;
};

/// Times graze's entry and all others of its row, for about `seconds` each.
Row race(const Entry& ours, double seconds);

/// Whether two tallies differ by no more than the libraries' own tolerances explain. Pairs of ids have none.
bool is_same_work(const std::string& row, const Tally& ours, const Tally& theirs);

/// In Markdown: what each contender found, then the times and speed-ups.
void print_tables(const std::vector<Row>& rows);

} // namespace bench::peers
