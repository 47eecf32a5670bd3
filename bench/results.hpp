#pragma once

#include <map>
#include <string>
#include <vector>

namespace bench {

struct Timing {
    std::string name;
    double seconds = 0;          ///< Of one iteration.
    double boxes = 0, bytes = 0; ///< The counters of those names, if it has them.
    double serial = 0;           ///< Its counter of the seconds that were spent outside an executor.
};

/// One scene, timed with several strategies at several sizes.
struct Contest {
    std::string scene;
    std::map<int, std::map<std::string, double>> seconds; ///< By size, then by strategy.
};

/// The contests of one family and dimension, such as "broad/2d".
struct League {
    std::string name;
    std::vector<std::string> strategies;
    std::vector<Contest> contests;

    /// Whether an iteration is one search, and not a frame of all the boxes.
    [[nodiscard]] bool times_searches() const { return name.starts_with("search/"); }
};

/// A benchmark named FAMILY/DIMENSION/SCENE/STRATEGY/SIZE joins a league, and any other stands alone.
/// All are in the order of their first run.
struct Results {
    std::vector<League> leagues;
    std::vector<Timing> loads;  ///< Those that stand alone and count their boxes.
    std::vector<Timing> worlds; ///< Those under "world/".
    std::vector<Timing> singles;

    /// Of repeated runs, keeps the fastest.
    void add(const Timing& timing);
};

/// A table for each league, with the winner of each row; then the other timings.
void print_tables(const Results& results);

/// An SVG with a panel for each contest. Throws std::runtime_error if the file cannot be written.
void write_plot(const Results& results, const std::string& path);

} // namespace bench
