#pragma once

#include <graze/debug/print.hpp>

namespace graze {

/// Which lines an `EventLog` writes.
struct EventLogOptions {
    bool events = true;      ///< A line for each `begin` and `end`.
    bool stays = false;      ///< With `events`, one for each `stay` too.
    bool statistics = false; ///< A line of `StepStatistics` for each step.
    double period = 1;       ///< Seconds between lines of rates. Unless it is positive, there are none.
};

/// Counts per second, over one period.
struct EventRates {
    double steps = 0;    ///< Calls to `record`.
    double begins = 0;   ///< Events of that phase.
    double ends = 0;     ///< Events of that phase.
    double contacts = 0; ///< Each contact counts in every step that it lasts.

    friend bool operator==(const EventRates&, const EventRates&) = default;
};

/// Writes a world's events to a stream, a line each. It never flushes, and leaves a failure in the stream's state.
class EventLog {
public:
    /// `out` must outlive the log.
    explicit EventLog(std::ostream& out, const EventLogOptions& options = {}) : out_(&out), options_(options) {}

    /// Call it once after each `collide(world)`, with the game's time in seconds. If that goes back, as in a rollback,
    /// the period starts afresh. A step whose time is not finite is written, but not counted.
    template <int D, class T, class Broad>
    void record(const World<D, T, Broad>& world, double time) {
        count(world.statistics(), time);
        if (options_.events)
            for (const Event& event : world.events())
                if (event.phase != Phase::stay || options_.stays) write(time, event, world.contacts());
        if (options_.statistics) start_line(time) << world.statistics() << '\n';
    }

    /// Of the last whole period; zeros until there is one.
    [[nodiscard]] const EventRates& rates() const { return rates_; }

private:
    std::ostream& start_line(double time) {
        out_->width(0);
        return *out_ << detail::fixed_text(time, 3) << ' ';
    }

    /// Gives the deepest point of the pair's contacts.
    template <int D, class T>
    void write(double time, const Event& event, std::span<const Contact<D, T>> contacts) {
        using detail::text_of;
        std::ostream& out = start_line(time);
        out << event.phase << " a=" << event.a << " b=" << event.b << " user_a=" << text_of(event.user_a)
            << " user_b=" << text_of(event.user_b) << (event.is_trigger ? " trigger" : "");
        if (event.t < 1) out << " t=" << text_of(static_cast<T>(event.t));
        const ContactPoint<D, T>* deepest = nullptr;
        for (std::size_t i = 0; i < event.contact_count; ++i)
            for (const ContactPoint<D, T>& point : contacts[event.first_contact + i].manifold.points)
                if (!deepest || point.depth > deepest->depth) deepest = &point;
        if (deepest) out << " depth=" << text_of(deepest->depth) << " position=" << text_of(deepest->position);
        out << '\n';
    }

    /// A period runs from one step up to, but not including, the first step that is `period` later.
    void count(const StepStatistics& step, double time) {
        if (!detail::is_finite(time) || !(options_.period > 0)) return;
        // A time that is summed from steps falls short of a whole period by its rounding.
        constexpr double shortfall = 1e-6;
        const double elapsed = time - start_;
        if (counts_.steps == 0 || time < last_) {
            counts_ = {};
            start_ = time;
        } else if (elapsed >= options_.period * (1 - shortfall)) {
            rates_ = {counts_.steps / elapsed, counts_.begins / elapsed, counts_.ends / elapsed,
                      counts_.contacts / elapsed};
            start_line(time) << "per second: steps=" << detail::fixed_text(rates_.steps, 1)
                             << " begins=" << detail::fixed_text(rates_.begins, 1)
                             << " ends=" << detail::fixed_text(rates_.ends, 1)
                             << " contacts=" << detail::fixed_text(rates_.contacts, 1) << '\n';
            counts_ = {};
            start_ = time;
        }
        last_ = time;
        counts_.steps += 1;
        counts_.begins += static_cast<double>(step.begins);
        counts_.ends += static_cast<double>(step.ends);
        counts_.contacts += static_cast<double>(step.contacts);
    }

    std::ostream* out_;
    EventLogOptions options_;
    EventRates rates_;
    EventRates counts_; ///< Since `start_`, and not yet divided by a time.
    double start_ = 0;
    double last_ = 0;
};

} // namespace graze
