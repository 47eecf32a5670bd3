#pragma once

#include <cstdint>

// What the narrow phase hands to the report.

namespace graze::detail {

/// A place in the contacts and events of a step, or a number of each.
struct ReportPlace {
    std::uint32_t event = 0;
    std::uint32_t contact = 0;

    friend ReportPlace operator+(ReportPlace a, ReportPlace b) { return {a.event + b.event, a.contact + b.contact}; }
};

/// What a step makes of a pair that is awake, or has news.
struct Outcome {
    enum class Source : std::uint8_t { kept, carried, tested }; ///< In this order, which the narrow phase counts on.

    std::uint32_t pair;
    ReportPlace was;        ///< From the start of its chunk, in the last step.
    std::uint32_t result;   ///< The first, if it was tested.
    std::uint32_t contacts; ///< How many it now has.
    std::uint8_t flags;     ///< The pair's, from now on.
    Source source;          ///< Of its contacts.
    bool ends;
    bool begins;
};

/// A run of pairs that one task works on. Its outcomes are as far into their array as its pairs are in theirs.
struct PairChunk {
    std::uint32_t outcomes = 0;
    ReportPlace old_size, new_size;
    ReportPlace old_start, new_start; ///< Set once all sizes are known.
    std::uint32_t tested = 0, begins = 0, ends = 0;
    std::uint32_t renewed = 0;                         ///< Pairs that were tested, and touch.
    bool moves_events = false, moves_contacts = false; ///< Whether any pair now has more or fewer.
    bool has_news = false;
    bool is_done = false; ///< It is not, if it ran out of room for results.
};

} // namespace graze::detail
