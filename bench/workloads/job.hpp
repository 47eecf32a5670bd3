#pragma once

#include <support/random.hpp>

#include <algorithm>
#include <chrono>
#include <memory>
#include <utility>
#include <vector>

namespace bench {

/// Makes the compiler produce all of a result, though only part of it is read.
template <class X>
void keep(const X& value) {
#ifdef __GNUC__
    asm volatile("" : : "m"(value));
#else
    static const void* volatile escape;
    escape = &value;
#endif
}

/// What one query found.
struct Found {
    int points = 0;  ///< Of contact.
    float value = 0; ///< The greatest depth, the distance, or t. Zero is a miss, as is a contact that is only near.

    void add_contact(float depth) {
        ++points;
        value = std::max(value, depth);
    }

    void add(Found part) {
        points += part.points;
        value = std::max(value, part.value);
    }
};

/// What many queries found. Libraries that did the same work agree on `hits`, `sum` and `digest`.
struct Tally {
    long hits = 0;
    long points = 0;          ///< In the hits.
    double sum = 0;           ///< Of the values.
    std::uint64_t digest = 0; ///< Of the pairs of ids, in any order.

    void add_pair(int frame, std::uint32_t a, std::uint32_t b) {
        ++hits;
        const std::uint64_t pair = std::uint64_t{std::min(a, b)} << 32 | std::max(a, b);
        digest += support::scramble(support::scramble(pair) + static_cast<std::uint64_t>(frame));
    }

    /// Each has a value of 1.
    void add_hits(long count) {
        hits += count;
        points += count;
        sum += static_cast<double>(count);
    }

    void add(Found found) {
        const int hit = found.value > 0;
        hits += hit;
        points += long{found.points} * hit;
        sum += double{found.value};
    }
};

struct Pass {
    double seconds = 0;
    Tally tally;
};

/// One library's work on one row, already converted to that library's types.
class Job {
public:
    Job() = default;
    Job(const Job&) = delete;
    Job& operator=(const Job&) = delete;
    virtual ~Job() = default;

    /// The number of queries in a pass, of boxes times frames, or of whole frames.
    [[nodiscard]] virtual std::size_t size() const = 0;

    /// Whether `size` counts whole frames.
    [[nodiscard]] virtual bool times_frames() const { return false; }

    /// Does the work once. Preparation is off the clock.
    virtual Pass time_pass() = 0;
};

template <class X>
void shuffle(std::vector<X>& items, support::Random& random) {
    for (std::size_t i = items.size(); i > 1; --i) std::swap(items[i - 1], items[random.below(i)]);
}

/// Calls `query(Case&) -> Found` on each case. Every pass has a new order, or the branch predictor would learn it.
template <class Case, class Query, class Change>
class CaseJob final : public Job {
public:
    CaseJob(std::vector<Case> cases, Query query, Change change)
        : cases_(std::move(cases)), query_(std::move(query)), change_(std::move(change)) {}

    [[nodiscard]] std::size_t size() const override { return cases_.size(); }

    Pass time_pass() override {
        using Clock = std::chrono::steady_clock;
        shuffle(cases_, random_);
        for (Case& one : cases_) change_(one, random_);

        Tally tally;
        const auto start = Clock::now();
        for (Case& one : cases_) tally.add(query_(one));
        return {std::chrono::duration<double>(Clock::now() - start).count(), tally};
    }

private:
    std::vector<Case> cases_;
    Query query_;
    Change change_;
    support::Random random_{0};
};

struct NoChange {
    void operator()(const auto&, support::Random&) const {}
};

/// `change(Case&, Random&)` may alter each case between passes.
template <class Case, class Query, class Change = NoChange>
std::unique_ptr<Job> case_job(std::vector<Case> cases, Query query, Change change = {}) {
    return std::make_unique<CaseJob<Case, Query, Change>>(std::move(cases), std::move(query), std::move(change));
}

template <class X, class Convert>
auto converted(const std::vector<X>& from, Convert convert) {
    std::vector<decltype(convert(from[0]))> to;
    to.reserve(from.size());
    for (const X& item : from) to.push_back(convert(item));
    return to;
}

/// Calls `visit.operator()<Index>()` for each place in the array `Rows`, so that it can choose its types by the row.
template <const auto& Rows, class Visit>
void for_each_row(Visit visit) {
    [&]<std::size_t... Indices>(std::index_sequence<Indices...>) {
        (visit.template operator()<Indices>(), ...);
    }(std::make_index_sequence<std::size(Rows)>());
}

} // namespace bench
