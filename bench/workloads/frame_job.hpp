#pragma once

#include "job.hpp"

#include <functional>

namespace bench {

template <class Work>
double seconds_of(Work work) {
    const auto start = std::chrono::steady_clock::now();
    work();
    return std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
}

/// Reads 4 MB, as the rest of a game would between two frames.
void cool_caches();

/// In frames.
struct Schedule {
    int warm_up = 0;
    int pass = 1;
    bool rewinds = false; ///< Whether every pass starts again from frame 0. If not, it goes on from the last.
};

/// `play(frame, tally)` returns the seconds that count. Libraries get through different numbers of passes, so every
/// pass reports the tally of the first, and later frames are given none.
std::unique_ptr<Job> frame_job(Schedule schedule, std::function<double(int, Tally*)> play);

} // namespace bench
