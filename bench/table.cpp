// The tables are Markdown, so that they can be pasted into a page.

#include "results.hpp"

#include <algorithm>
#include <cstdio>

namespace bench {
namespace {

int column_width(const std::string& strategy) { return std::max(static_cast<int>(strategy.size()), 9); }

std::string rule(int width) { return std::string(static_cast<std::size_t>(width), '-'); }

std::string verdict(const std::map<std::string, double>& seconds) {
    if (seconds.size() < 2) return "";
    std::vector<std::pair<double, std::string>> ranking;
    for (const auto& [strategy, time] : seconds) ranking.emplace_back(time, strategy);
    std::sort(ranking.begin(), ranking.end());
    char lead[32];
    std::snprintf(lead, sizeof lead, ", by %.2fx", ranking[1].first / ranking[0].first);
    return ranking[0].second + lead;
}

void print_league(const League& league) {
    std::printf("\n%s: milliseconds\n\n| %-14s | %7s |", league.name.c_str(), "Scene", "Boxes");
    for (const std::string& strategy : league.strategies)
        std::printf(" %*s |", column_width(strategy), strategy.c_str());
    std::printf(" %-28s |\n| %s | %s: |", "Fastest", rule(14).c_str(), rule(6).c_str());
    for (const std::string& strategy : league.strategies)
        std::printf(" %s: |", rule(column_width(strategy) - 1).c_str());
    std::printf(" %s |\n", rule(28).c_str());

    for (const Contest& contest : league.contests) {
        for (const auto& [size, seconds] : contest.seconds) {
            std::printf("| %-14s | %7d |", contest.scene.c_str(), size);
            for (const std::string& strategy : league.strategies) {
                if (seconds.contains(strategy))
                    std::printf(" %*.3f |", column_width(strategy), seconds.at(strategy) * 1e3);
                else std::printf(" %*s |", column_width(strategy), "");
            }
            std::printf(" %-28s |\n", verdict(seconds).c_str());
        }
    }
}

} // namespace

void print_tables(const Results& results) {
    for (const League& league : results.leagues) print_league(league);
    if (results.singles.empty()) return;

    std::printf("\n| %-40s | %11s |\n| %s | %s: |\n", "Benchmark", "Nanoseconds", rule(40).c_str(), rule(10).c_str());
    for (const Timing& timing : results.singles)
        std::printf("| %-40s | %11.1f |\n", timing.name.c_str(), timing.seconds * 1e9);
}

} // namespace bench
