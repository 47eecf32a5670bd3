#pragma once

#include <graze/world/detail/key_sort.hpp>
#include <graze/world/detail/narrow_phase.hpp>

namespace graze::detail {

/// The pairs that touch, in order of their indices, with their contacts. Merging a step's results into those of the
/// step before gives the events, in an order that owes nothing to the broad phase or the threads.
template <int D, class T>
class PairTable {
public:
    explicit PairTable(std::pmr::memory_resource* memory)
        : sort_(memory), touches_{Buffer<Touch>(memory), Buffer<Touch>(memory)},
          contacts_{Buffer<Contact<D, T>>(memory), Buffer<Contact<D, T>>(memory)},
          passages_{Buffer<Passage<D, T>>(memory), Buffer<Passage<D, T>>(memory)}, events_(memory), heads_(memory) {}

    [[nodiscard]] const Buffer<Contact<D, T>>& contacts() const { return contacts_[side_]; }
    [[nodiscard]] const Buffer<Event>& events() const { return events_; }

    /// Calls `fn(contact)` for those of one collider, until it returns false.
    template <class F>
    void for_each_contact_of(ColliderId id, F fn) const {
        for (std::uint32_t link = id.index < heads_.size() ? heads_[id.index] : 0; link != 0;) {
            const Touch& touch = touches_[side_][link - 1];
            const bool is_a = touch.who.a.index == id.index;
            if ((is_a ? touch.who.a : touch.who.b) != id) return;
            for (std::uint32_t n = 0; n < touch.contact_count; ++n)
                if (!fn(contacts()[touch.first_contact + n])) return;
            link = touch.next[is_a ? 0 : 1];
        }
    }

    void merge(const ColliderStore<D, T>& store, const Buffer<PairResult<D, T>>& results, StepStatistics& statistics) {
        const Buffer<Touch>& old = touches_[side_];
        if (old.size() > heads_.size() / 16) heads_.assign_zeros(heads_.size());
        else
            for (const Touch& touch : old) heads_[touch.who.a.index] = heads_[touch.who.b.index] = 0;
        while (heads_.size() < store.index_end()) heads_.push_back(0);
        side_ ^= 1;
        touches_[side_].clear();
        contacts_[side_].clear();
        passages_[side_].clear();
        events_.clear();
        // The two sides take turns, and both must have grown by the time the scene is steady.
        touches_[side_].reserve(old.size());
        contacts_[side_].reserve(contacts_[side_ ^ 1].size());

        const int bits = static_cast<int>(std::bit_width(store.index_end()));
        const auto key_of = [&](IdPair pair) { return std::uint64_t{pair.low} << bits | pair.high; };
        const auto& order =
            sort_.sort(results.size(), 2 * bits, [&](std::uint32_t n) { return key_of(results[n].pair); });
        const Touch* before = old.begin();
        for (const KeySort::Item* item = order.begin(); item != order.end();) {
            // Results are in the order of the narrow phase, so each is a cache miss.
            if (order.end() - item > 8) {
                prefetch(&results[item[8].number], sizeof(PairResult<D, T>) + 63);
                const auto& key = store.key(static_cast<std::uint32_t>(item[8].key & ((std::uint64_t{1} << bits) - 1)));
                prefetch(&key, 1);
                prefetch(&key.is_plain, 1);
            }
            const KeySort::Item* end = item + 1;
            while (end != order.end() && end->key == item->key) ++end;
            for (; before != old.end() && key_of(before->pair()) < item->key; ++before)
                carry(store, *before, statistics);
            const bool was_known = before != old.end() && key_of(before->pair()) == item->key;
            record(store, results, {item, end}, was_known ? before++ : nullptr, statistics);
            item = end;
        }
        for (; before != old.end(); ++before) carry(store, *before, statistics);
        touches_[side_ ^ 1].reserve(touches_[side_].size());
        contacts_[side_ ^ 1].reserve(contacts().size());
        passages_[side_ ^ 1].reserve(passages_[side_].size());
        statistics.contacts = contacts().size();
        statistics.touching_pairs = events_.size() - statistics.ends;
    }

private:
    struct Touch {
        ColliderPair who;
        std::uint32_t first_contact;
        std::uint32_t contact_count;
        std::uint32_t next[2]; ///< For `a` and `b`: one more than the place of its next touch, or 0.
        std::uint32_t passage; ///< If either is one-way: one more than the place of their `Passage`.
        bool is_trigger;
        bool is_passing; ///< A one-way collider is letting the other through: no contacts, and no events.

        [[nodiscard]] IdPair pair() const {
            return {lesser(who.a.index, who.b.index), greater(who.a.index, who.b.index)};
        }
    };

    GRAZE_DETAIL_INLINE void announce(const Touch& touch, Phase phase, double t, StepStatistics& statistics) {
        if (touch.is_passing) return;
        const bool ends = phase == Phase::end;
        events_.append() = {
            touch.who, phase, touch.is_trigger, t, ends ? 0 : touch.first_contact, ends ? 0 : touch.contact_count};
        statistics.begins += static_cast<std::size_t>(phase == Phase::begin);
        statistics.ends += static_cast<std::size_t>(ends);
    }

    GRAZE_DETAIL_INLINE void enter(const Touch& touch, Phase phase, double t, StepStatistics& statistics) {
        const auto link = static_cast<std::uint32_t>(touches_[side_].size() + 1);
        Touch& entered = touches_[side_].append() = touch;
        entered.next[0] = std::exchange(heads_[touch.who.a.index], link);
        entered.next[1] = std::exchange(heads_[touch.who.b.index], link);
        announce(touch, phase, t, statistics);
    }

    /// An old pair with no new result has slept or ended.
    void carry(const ColliderStore<D, T>& store, Touch touch, StepStatistics& statistics) {
        if (store.key(touch.who.a.index).is_changed || store.key(touch.who.b.index).is_changed)
            return announce(touch, Phase::end, 1, statistics);
        const std::uint32_t from = std::exchange(touch.first_contact, static_cast<std::uint32_t>(contacts().size()));
        for (std::uint32_t n = 0; n < touch.contact_count; ++n)
            contacts_[side_].push_back(contacts_[side_ ^ 1][from + n]);
        if (touch.passage != 0) {
            passages_[side_].push_back(passages_[side_ ^ 1][touch.passage - 1]);
            touch.passage = static_cast<std::uint32_t>(passages_[side_].size());
        }
        statistics.sleeping_pairs += static_cast<std::size_t>(!touch.is_passing);
        enter(touch, Phase::stay, 1, statistics);
    }

    /// Keeps the contacts that the pair's one-way colliders stop.
    GRAZE_DETAIL_SMALL void record_one_way(const ColliderStore<D, T>& store, const Buffer<PairResult<D, T>>& results,
                                           std::span<const KeySort::Item> items, const Touch* before, Touch& touch) {
        const auto [low, high] = touch.pair();
        const ColliderState<D, T>& a = store.state(low);
        const ColliderState<D, T>& b = store.state(high);
        const auto start_of = [](const ColliderState<D, T>& s) { return (s.is_swept ? s.start : s.pose).position; };
        Passage<D, T> last = before ? passages_[side_ ^ 1][before->passage - 1] : Passage<D, T>{};
        if (a.is_swept || b.is_swept) last = {start_of(b) - start_of(a), last.held, true};
        Passage<D, T> now{b.pose.position - a.pose.position};
        for (const KeySort::Item& item : items) {
            const PairResult<D, T>& found = results[item.number];
            const Manifold<D, T>& m = found.manifold;
            const T depth = lesser(m.depth, m.depth + found.t * dot(now.offset - last.offset, m.normal));
            if (last.stops(store.front(low), m.normal, depth, b.ball.radius) &&
                last.stops(store.front(high), -m.normal, depth, a.ball.radius)) {
                keep(found, touch);
                now.held = greater(m.depth, now.held);
            } else {
                now.is_open = true;
            }
        }
        passages_[side_].push_back(now);
        touch.passage = static_cast<std::uint32_t>(passages_[side_].size());
        touch.is_passing = touch.contact_count == 0;
    }

    GRAZE_DETAIL_INLINE void keep(const PairResult<D, T>& found, Touch& touch) {
        Contact<D, T>& contact = contacts_[side_].append();
        static_cast<ColliderPair&>(contact) = touch.who;
        contact.manifold = found.manifold;
        contact.t = found.t;
        ++touch.contact_count;
    }

    GRAZE_DETAIL_INLINE void record(const ColliderStore<D, T>& store, const Buffer<PairResult<D, T>>& results,
                                    std::span<const KeySort::Item> items, const Touch* before,
                                    StepStatistics& statistics) {
        const PairResult<D, T>& first = results[items[0].number];
        auto [a, b] = first.pair;
        GRAZE_ASSERT(a < b && store.is_live(a) && store.is_live(b), "a pair is out of order, or names a free slot");
        const bool is_plain = store.key(a).is_plain && store.key(b).is_plain;
        if (store.key(b).is_trigger) std::swap(a, b);
        Touch touch{{store.id_of(a), store.id_of(b), store.key(a).user, store.key(b).user},
                    static_cast<std::uint32_t>(contacts().size()),
                    0,
                    {},
                    0,
                    store.key(a).is_trigger,
                    false};
        const bool is_same = before != nullptr && before->who.a == touch.who.a && before->who.b == touch.who.b;
        if (is_same && first.is_parting) return announce(*before, Phase::end, 1, statistics);

        if (!touch.is_trigger) {
            if (!is_plain && (store.state(a).one_way != Vec<D, T>(0) || store.state(b).one_way != Vec<D, T>(0)))
                record_one_way(store, results, items, is_same ? before : nullptr, touch);
            else
                for (const KeySort::Item& item : items) keep(results[item.number], touch);
        }
        const bool goes_on = is_same && before->is_passing == touch.is_passing;
        if (before != nullptr && !goes_on) announce(*before, Phase::end, 1, statistics);
        enter(touch, goes_on ? Phase::stay : Phase::begin, first.t, statistics);
    }

    KeySort sort_;
    Buffer<Touch> touches_[2]; ///< Of this step and the one before.
    Buffer<Contact<D, T>> contacts_[2];
    Buffer<Passage<D, T>> passages_[2];
    unsigned side_ = 0;
    Buffer<Event> events_;
    Buffer<std::uint32_t> heads_; ///< By collider: one more than the place of its last touch, or 0.
};

} // namespace graze::detail
