#pragma once

#include <graze/world/detail/store/collider_pages.hpp>

// What the narrow phase hands to the report.

namespace graze::detail {

/// A place in the contacts and events of a step, or a number of each.
struct ReportPlace {
    std::uint32_t event = 0;
    std::uint32_t contact = 0;

    friend ReportPlace operator+(ReportPlace a, ReportPlace b) { return {a.event + b.event, a.contact + b.contact}; }
};

struct ListedPair;

/// Where the contacts of a pair come from in a step.
enum class ContactSource : std::uint8_t { tested, carried, kept, none };

/// What a step makes of a pair.
template <int D, class T>
struct Outcome {
    ListedPair* pair;
    const ColliderRecord<D, T>* low;
    const ColliderRecord<D, T>* high;
    ReportPlace was; ///< From the start of its chunk, in the last step.
    std::uint32_t
        result; ///< The first, if it was tested. If it was carried, how many of its chunk's changes come first.
    std::uint32_t contacts; ///< How many it now has.
    std::uint8_t flags;     ///< The pair's, from now on.
    ContactSource source;
    bool ends;
    bool begins;
};

/// A run of pairs that one task works on. Its outcomes are as far into their array as its pairs are in theirs.
struct PairChunk {
    std::uint32_t changes = 0; ///< Outcomes that alter their pair, or its events.
    std::uint32_t carried = 0; ///< Outcomes whose contacts ride along.
    ReportPlace old_size, new_size;
    ReportPlace old_start, new_start; ///< Set once all sizes are known.
    std::uint32_t tested = 0, begins = 0, ends = 0;
    std::uint32_t renewed = 0;                         ///< Pairs that were tested, and touch.
    bool moves_events = false, moves_contacts = false; ///< Whether any pair now has more or fewer.
    bool has_news = false;
    bool is_done = false; ///< It is not, if it ran out of room for results.
};

} // namespace graze::detail
