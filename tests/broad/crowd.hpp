#pragma once

#include "subject.hpp"

namespace broad_test {

/// Plays a fixed story on a subject: most boxes rest for spells, between which they wake, jump, leave and return.
template <class S>
class Crowd {
public:
    static constexpr int frames = 88;

    Crowd(S& subject, Scene scene, std::uint32_t count) : subject_(&subject), scene_(scene), velocities_(count) {
        subject.fill(scene, count);
        for (std::uint32_t id = 0; id < count; ++id) velocities_[id] = id % 25 == 0 ? some_velocity() : Point(0);
    }

    /// Goes on from where `other` is, on a copy of its subject.
    Crowd(S& subject, const Crowd& other) : Crowd(other) { subject_ = &subject; }

    /// Makes one frame's changes.
    void step() {
        stir();
        for (std::uint32_t id = 0; id < velocities_.size(); ++id) {
            const auto& box = subject_->oracle.boxes[id];
            if (!box) continue;
            if (velocities_[id] != Point(0))
                subject_->put(id, {box->min + velocities_[id], box->max + velocities_[id]});
            else if (id % 50 == 1) subject_->put(id, Box(*box)); // Games also report boxes that have not moved.
        }
        frame_ = (frame_ + 1) % frames;
    }

private:
    using Point = typename S::Point;
    using Box = typename S::Box;
    using T = typename S::Number;

    void stir() {
        S& s = *subject_;
        const auto jump = [&](std::uint32_t id) { s.put(id, random_box<S::dimension, T>(scene_, s.random)); };
        const auto wake = [&](std::uint32_t id) { velocities_[id] = some_velocity(); };
        const auto leave = [&](std::uint32_t id) { s.take(id); };
        const auto come_straight_back = [&](std::uint32_t id) {
            const auto box = s.oracle.boxes[id];
            s.take(id);
            if (box) s.put(id, *box);
        };
        const auto swell = [&](std::uint32_t id) {
            if (s.oracle.boxes[id]) s.put(id, expand(*s.oracle.boxes[id], T(0.4)));
        };
        const auto replace = [&](std::uint32_t id) { leave(id), jump(id); };
        const auto turn_back = [&](std::uint32_t id) { velocities_[id] = -velocities_[id]; };
        const auto settle = [&](std::uint32_t id) { velocities_[id] *= T(id % 25 == 3); };

        switch (frame_) {
        case 12: return for_one_in(100, wake);
        case 14: return for_one_in(100, jump);
        case 16: return for_one_in(30, leave);
        case 18: return for_one_in(2, turn_back);
        case 20: return for_one_in(30, come_straight_back);
        case 22: return for_one_in(30, replace);
        case 24: return for_one_in(50, swell);
        case 26: return s.phase.update(), for_one_in(200, jump);
        case 30: return for_one_in(1, wake);
        case 34: return for_one_in(1, settle);
        case 46: return for_one_in(5, jump); // Enough, once at rest again, to be worth setting apart anew.
        case 82: return for_one_in(2, leave);
        case 85: return for_one_in(1, jump);
        default: break;
        }
        if (frame_ >= 58 && frame_ < 78) s.churn(scene_, 8);
    }

    template <class F>
    void for_one_in(std::uint32_t odds, const F& change) {
        for (std::uint32_t id = 0; id < velocities_.size(); ++id)
            if (subject_->random.below(odds) == 0) change(id);
    }

    /// From a crawl to twice a box's length a frame.
    Point some_velocity() {
        constexpr double speeds[] = {0.002, 0.05, 0.1, 2};
        const double speed = speeds[subject_->random.below(4)];
        Point velocity(0);
        for (int k = 0; k < S::dimension; ++k) velocity[k] = static_cast<T>(subject_->random.between(-speed, speed));
        return velocity;
    }

    S* subject_;
    Scene scene_;
    std::vector<Point> velocities_; ///< By id.
    int frame_ = 0;
};

} // namespace broad_test
