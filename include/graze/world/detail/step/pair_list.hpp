#pragma once

#include <graze/world/detail/step/outcome.hpp>
#include <graze/world/detail/step/pair_finder.hpp>
#include <graze/world/detail/step/reuse.hpp>

namespace graze::detail {

/// Two colliders whose envelopes meet, whether or not they touch.
struct ListedPair {
    ///@{
    /// The flags.
    static constexpr std::uint8_t touches = 1;
    static constexpr std::uint8_t passes = 2;   ///< A one-way collider lets the other through: no contacts or events.
    static constexpr std::uint8_t has_news = 4; ///< Its events will differ in the next step, even if it sleeps.
    static constexpr std::uint8_t woken = 8;    ///< To be tested, though neither collider has changed.
    static constexpr std::uint8_t gone = 16;    ///< No pair any more, and listed only until its last event is over.
    static constexpr std::uint8_t refused = 32; ///< By the caller's predicate, in this step.
    static constexpr std::uint8_t anchored = 64;
    static constexpr std::uint8_t has_passage = 128;
    ///@}

    std::uint32_t low;
    std::uint32_t high;
    std::uint32_t slot;     ///< Of its caches. It stays the same as the pair moves about in the list.
    std::uint32_t contacts; ///< How many of the last step's are its own.
    std::uint8_t events;    ///< The same.
    std::uint8_t flags;

    [[nodiscard]] GRAZE_DETAIL_INLINE bool has(unsigned flag) const { return (flags & flag) != 0; }
    [[nodiscard]] GRAZE_DETAIL_INLINE ReportPlace size() const { return {events, contacts}; }
    /// Whether it has begun, and not ended.
    [[nodiscard]] GRAZE_DETAIL_INLINE bool is_open() const { return (flags & (touches | passes)) == touches; }
    [[nodiscard]] GRAZE_DETAIL_INLINE bool is_awake(const std::uint8_t* marks) const {
        return (((marks[low] | marks[high]) & mark::changed) | (flags & woken)) != 0;
    }
};

/// The pairs of a world in order of their indices, which is the order of its contacts and events. So those owe nothing
/// to the broad phase or the threads, and need no sorting.
template <int D, class T>
class PairList {
public:
    /// What a pair with a one-way collider remembers, and what it will once the step is sure to succeed.
    struct Passages {
        Passage<D, T> last, next;
    };

    explicit PairList(std::pmr::memory_resource* memory)
        : pairs(memory), anchors(memory), passages(memory), partings(memory), spare_(memory), free_slots_(memory) {}

    Buffer<ListedPair> pairs;
    Buffer<Anchor<D, T>> anchors; ///< By slot, if contacts are reused.
    Buffer<Passages> passages;    ///< By slot, if any collider is one-way.
    /// By slot: the direction that last parted a pair in GJK, or zero. Any value gives the same answers.
    Buffer<Vec<D, T>> partings;

    void reserve_for(const PairList& other) {
        pairs.reserve(other.pairs.size());
        anchors.reserve(other.anchors.size());
        passages.reserve(other.passages.size());
        free_slots_.reserve(other.free_slots_.size());
    }

    void copy(const PairList& other) {
        pairs = other.pairs;
        anchors = other.anchors;
        passages = other.passages;
        free_slots_ = other.free_slots_;
        slot_end_ = other.slot_end_;
    }

    /// Gives every pair the caches that the world's settings call for.
    void fit_caches(const ColliderStore<D, T>& store) {
        anchors.resize(store.reuse_distance() > 0 ? slot_end_ : 0);
        passages.resize(store.has_one_way() ? slot_end_ : 0);
        partings.resize(slot_end_);
    }

    /// Takes the finder's pairs in place of those that its seekers had. Nothing that a caller can see changes.
    void merge(const PairFinder<D, T>& finder, const ColliderStore<D, T>& store) {
        const std::uint8_t* const marks = store.marks();
        // A body that merges must hear of a neighbour that leaves, even one that it did not touch.
        const bool keeps_all = store.has_merging();
        const std::size_t most = pairs.size() + finder.keys().size();
        pairs.reserve(most);
        spare_.resize(most);
        free_slots_.reserve(slot_end_);
        ListedPair* out = spare_.data();
        const std::uint64_t* found = finder.keys().begin();
        std::uint64_t next = *found;
        const PairKeys keys = finder.coding();
        const auto add_before = [&](std::uint64_t key) GRAZE_DETAIL_LAMBDA {
            for (; next < key; next = *++found)
                *out++ = {keys.pair_of(next).low, keys.pair_of(next).high, take_slot(), 0, 0, 0};
        };
        for (const ListedPair& pair : pairs) {
            const std::uint64_t key = keys.key_of(pair.low, pair.high);
            add_before(key);
            const bool is_found = next == key;
            const unsigned is_sought = (marks[pair.low] | marks[pair.high]) & mark::unpaired;
            next = *(found += is_found);
            *out = pair;
            if (pair.has(ListedPair::gone) & is_found) [[unlikely]]
                out->flags ^= ListedPair::gone;
            if (((is_sought | (pair.flags & ListedPair::gone)) != 0) & !is_found) {
                if (!pair.has(ListedPair::touches | ListedPair::has_news | ListedPair::woken) &&
                    (!keeps_all || pair.has(ListedPair::gone))) {
                    free_slots_.push_back(pair.slot);
                    continue;
                }
                out->flags |= ListedPair::gone | ListedPair::woken;
            }
            ++out;
        }
        add_before(PairKeys::end);
        spare_.resize(static_cast<std::size_t>(out - spare_.data()));
        std::swap(pairs, spare_);
        if (pairs.size() < slot_end_ / 4 && anchors.size() + passages.size() == 0) renumber();
    }

    /// For a list that is being loaded.
    ListedPair& append(std::uint32_t low, std::uint32_t high) {
        pairs.push_back({low, high, slot_end_++, 0, 0, 0});
        return pairs[pairs.size() - 1];
    }

private:
    [[nodiscard]] GRAZE_DETAIL_INLINE std::uint32_t take_slot() {
        if (free_slots_.size() == 0) return slot_end_++;
        free_slots_.resize(free_slots_.size() - 1);
        return free_slots_.data()[free_slots_.size()];
    }

    /// So that a world that was once large is cheap to copy again.
    void renumber() {
        free_slots_.clear();
        for (slot_end_ = 0; slot_end_ < pairs.size(); ++slot_end_) pairs[slot_end_].slot = slot_end_;
    }

    Buffer<ListedPair> spare_;
    Buffer<std::uint32_t> free_slots_;
    std::uint32_t slot_end_ = 0;
};

} // namespace graze::detail
