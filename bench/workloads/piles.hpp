#pragma once

#include "frame_job.hpp"
#include "worlds.hpp"

#include <deque>

// Piles of 5,000 bodies, and recordings of how they move.

namespace bench {

/// Contacts reach across this, as those of the peers do.
inline constexpr float pile_gap = 0.02f;

/// The peers are slow to notice a pair at the edge of the gap, so only those within half of it are hits.
inline float pile_value(float depth) { return std::max(depth + pile_gap / 2, 0.0f); }

struct Pile {
    std::vector<Body> walls; ///< The first is the floor.
    std::vector<Body> bodies;
};

/// Mixed shapes above a bin, made row by row, as a game would make them. A pile that is to tumble is narrow.
Pile loose_pile(int dimension, bool tumbles);

/// A simulation, recorded as far as anyone has asked for, so that all libraries are timed on the same frames.
class Tape {
public:
    struct Frame {
        std::vector<Pose> poses;
        double seconds = 0; ///< That the simulator took to find the contacts at those poses.
        Tally tally{};      ///< Of those contacts, if this is the `tallied_frame`.
    };

    static constexpr int warm_up = 10, pass = 8, tallied_frame = warm_up + pass - 1;

    /// `simulate(frame)` is called once for each frame, in order.
    Tape(Pile start, std::function<Frame(int)> simulate) : start_(std::move(start)), simulate_(std::move(simulate)) {}

    [[nodiscard]] const Pile& start() const { return start_; }
    const Frame& operator[](int frame);

private:
    Pile start_;
    std::function<Frame(int)> simulate_;
    std::deque<Frame> recorded_;
};

/// Crates laid like bricks, each shaken by up to 1e-4 in place and angle. It needs no simulator.
std::shared_ptr<Tape> trembling_stack(int dimension);

/// `show(frame, tally)` is as in `frame_job`, but is given a tally only in the `tallied_frame`.
template <class Show>
std::unique_ptr<Job> pile_job(bool rewinds, Show show) {
    return frame_job({Tape::warm_up, Tape::pass, rewinds}, [show](int frame, Tally* tally) mutable {
        return show(frame, frame == Tape::tallied_frame ? tally : nullptr);
    });
}

} // namespace bench
