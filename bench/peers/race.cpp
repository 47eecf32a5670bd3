#include "race.hpp"

#include <cmath>
#include <limits>
#include <map>

namespace bench::peers {

std::vector<Entry>& entries() {
    static std::vector<Entry> all;
    return all;
}

namespace {

/// Each peer's fastest variant in one trial pass. One that does other work than graze is kept, so that it is reported.
std::vector<const Entry*> pick_rivals(const Entry& ours) {
    std::map<std::string, std::vector<const Entry*>> variants;
    for (const Entry& entry : entries())
        if (entry.row == ours.row && entry.contender != home) variants[entry.contender].push_back(&entry);

    const Tally expected = ours.make()->time_pass().tally;
    std::vector<const Entry*> rivals;
    for (const auto& peer : variants) {
        const std::vector<double> trials = converted(peer.second, [&](const Entry* entry) {
            const Pass pass = peer.second.size() > 1 ? entry->make()->time_pass() : Pass{};
            return is_same_work(ours.row, expected, pass.tally) ? pass.seconds : 0;
        });
        rivals.push_back(peer.second[static_cast<std::size_t>(std::ranges::min_element(trials) - trials.begin())]);
    }
    return rivals;
}

} // namespace

Row race(const Entry& ours, double seconds) {
    std::vector<Score> scores;
    std::vector<std::unique_ptr<Job>> jobs;
    const auto enter = [&](const Entry& entry) {
        scores.push_back({entry.contender, std::numeric_limits<double>::infinity(), {}, entry.variant});
        jobs.push_back(entry.make());
    };
    enter(ours);
    for (const Entry* rival : pick_rivals(ours)) enter(*rival);

    // The contenders take turns, so that a busy spell of the machine falls on all alike.
    using Clock = std::chrono::steady_clock;
    constexpr int turns = 5;
    for (int turn = 0; turn < turns; ++turn) {
        for (std::size_t i = 0; i < jobs.size(); ++i) {
            const auto stop = Clock::now() + std::chrono::duration<double>(seconds / turns);
            do {
                const Pass pass = jobs[i]->time_pass();
                const double nanoseconds = pass.seconds * 1e9 / static_cast<double>(jobs[i]->size());
                scores[i].nanoseconds = std::min(scores[i].nanoseconds, nanoseconds);
                scores[i].tally = pass.tally;
            } while (Clock::now() < stop);
        }
    }
    return {ours.row, scores.front(), {scores.begin() + 1, scores.end()}, jobs.front()->times_frames()};
}

bool is_same_work(const std::string& row, const Tally& ours, const Tally& theirs) {
    // There Box3D reports 3 to 4% fewer contacts than graze and Jolt, which agree.
    const double hit_share = row == "world/3d/pile-tumbling" ? 0.05 : 0.02;
    constexpr double sum_share = 0.08;
    return ours.digest == theirs.digest &&
           std::abs(static_cast<double>(ours.hits - theirs.hits)) <= hit_share * static_cast<double>(theirs.hits) &&
           std::abs(ours.sum - theirs.sum) <= sum_share * std::abs(theirs.sum);
}

} // namespace bench::peers
