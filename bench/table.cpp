// The tables are Markdown, so that they can be pasted into a page.

#include "results.hpp"

#include <algorithm>
#include <cstdio>
#include <utility>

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
    const char* unit = league.times_searches() ? "microseconds a search" : "milliseconds a frame";
    const double units_a_second = league.times_searches() ? 1e6 : 1e3;
    std::printf("\n%s: %s\n\n| %-14s | %7s |", league.name.c_str(), unit, "Scene", "Boxes");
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
                    std::printf(" %*.3f |", column_width(strategy), seconds.at(strategy) * units_a_second);
                else std::printf(" %*s |", column_width(strategy), "");
            }
            std::printf(" %-28s |\n", verdict(seconds).c_str());
        }
    }
}

/// Speed is in boxes or triangles a second, against the first row whose name differs only in its last part.
void print_loads(const std::vector<Timing>& loads) {
    const auto group = [](const Timing& load) { return load.name.substr(0, load.name.rfind('/')); };
    std::printf("\n| %-28s | Milliseconds | Nanoseconds each  | Speed | Bytes each  |\n", "Benchmark");
    std::printf("| %s | -----------: | ----------------: | ----: | ----------: |\n", rule(28).c_str());
    for (const Timing& load : loads) {
        const Timing& first = *std::ranges::find(loads, group(load), group);
        const double a_box = load.seconds / load.boxes;
        std::printf("| %-28s | %12.3f | %17.1f | %4.2fx | %11.0f |\n", load.name.c_str(), load.seconds * 1e3,
                    a_box * 1e9, first.seconds / first.boxes / a_box, load.bytes / load.boxes);
    }
}

/// A row named BASE-statics-WHERE is also given as a multiple of the row BASE.
void print_worlds(const std::vector<Timing>& worlds) {
    std::printf("\n| %-34s | %20s | Against no statics |\n", "A frame, query or copy", "Microseconds");
    std::printf("| %s | %s: | %s: |\n", rule(34).c_str(), rule(19).c_str(), rule(17).c_str());
    for (const Timing& world : worlds) {
        std::printf("| %-34s | %20.2f |", world.name.c_str(), world.seconds * 1e6);
        const auto base = std::ranges::find(worlds, world.name.substr(0, world.name.find("-statics-")), &Timing::name);
        if (base == worlds.end() || base->name == world.name) std::printf(" %18s |\n", "");
        else std::printf(" %17.2fx |\n", world.seconds / base->seconds);
    }
}

/// Each row named BASE-two-threads, beside the row BASE.
void print_threads(const std::vector<Timing>& worlds) {
    bool has_head = false;
    for (const Timing& two : worlds) {
        const auto one = std::ranges::find(worlds, two.name.substr(0, two.name.find("-two-threads")), &Timing::name);
        if (one == worlds.end() || one->name == two.name) continue;
        if (!std::exchange(has_head, true))
            std::printf("\n| %-34s | One thread | Two threads | Speed-up | Outside the executor |\n"
                        "| %s | ---------: | ----------: | -------: | -------------------: |\n",
                        "Milliseconds a step", rule(34).c_str());
        std::printf("| %-34s | %10.3f | %11.3f | %7.2fx | %13.3f (%3.0f%%) |\n", one->name.c_str(), one->seconds * 1e3,
                    two.seconds * 1e3, one->seconds / two.seconds, two.serial * 1e3, 100 * two.serial / two.seconds);
    }
}

/// Pairs of rows that answer one question, the cheap way first.
void print_shortcuts(const std::vector<Timing>& singles) {
    constexpr const char* pairs[][2] = {{"level/ground/tyres-sample", "level/ground/tyres-mesh-ray"},
                                        {"level/ground/scattered-sample", "level/ground/scattered-mesh-ray"},
                                        {"level/cars/boxes", "level/cars/meshes"}};
    for (const auto& names : pairs) {
        const auto cheap = std::ranges::find(singles, names[0], &Timing::name);
        const auto costly = std::ranges::find(singles, names[1], &Timing::name);
        if (cheap != singles.end() && costly != singles.end())
            std::printf("\n%s is %.0f times as fast as %s.\n", names[0], costly->seconds / cheap->seconds, names[1]);
    }
}

} // namespace

void print_tables(const Results& results) {
    for (const League& league : results.leagues) print_league(league);
    if (!results.loads.empty()) print_loads(results.loads);
    if (!results.worlds.empty()) print_worlds(results.worlds);
    print_threads(results.worlds);
    if (results.singles.empty()) return;

    std::printf("\n| %-40s | %11s |\n| %s | %s: |\n", "Benchmark", "Nanoseconds", rule(40).c_str(), rule(10).c_str());
    for (const Timing& timing : results.singles)
        std::printf("| %-40s | %11.1f |\n", timing.name.c_str(), timing.seconds * 1e9);
    print_shortcuts(results.singles);
}

} // namespace bench
