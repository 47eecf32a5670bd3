#pragma once

#include <graze/core/executor.hpp>
#include <graze/world/detail/step/outcome.hpp>
#include <graze/world/detail/step/pair_list.hpp>
#include <graze/world/detail/step/pair_test.hpp>

#include <atomic>

namespace graze::detail {

/// Decides what becomes of each pair in a step, and finds the new contacts. It changes nothing that lasts, so it may
/// fail at any point.
template <int D, class T>
class NarrowPhase {
public:
    struct Result {
        MaybeManifold<D, T> manifold;
        T t;
        std::uint32_t next; ///< Of the same pair.
    };

    /// All that a step reads.
    struct Input {
        const ColliderStore<D, T>& store;
        PairList<D, T>& list;
        std::span<const Neighbour> neighbours;
        std::uint32_t clock;
    };

    explicit NarrowPhase(std::pmr::memory_resource* memory)
        : chunks(memory), outcomes(memory), changes(memory), carried(memory), results(memory) {}

    static constexpr std::uint32_t most_pairs = 512; ///< In a chunk.
    std::uint32_t chunk_size = 0;
    Buffer<PairChunk> chunks;
    RawBuffer<Outcome<D, T>> outcomes;
    RawBuffer<std::uint16_t> changes; ///< Numbers of outcomes within a chunk, laid out as those are.
    RawBuffer<std::uint16_t> carried; ///< The same.
    RawBuffer<Result> results;

    void run(const Input& in, const Workers& workers) {
        const std::size_t count = in.list.pairs.size();
        // Large chunks have long runs of like pairs, and small ones share out well.
        chunk_size =
            static_cast<std::uint32_t>(clamped<std::size_t>(count / 32, workers.are_parallel() ? 8 : 256, most_pairs));
        chunks.reserve(count / most_pairs + 40);
        chunks.assign_zeros(chunks_for(count, chunk_size));
        outcomes.resize(count);
        changes.resize(count);
        carried.resize(count);
        // Tasks must not allocate. Those that run out of room are run again with more.
        for (std::size_t used = 0;;) {
            results.resize(results.capacity());
            std::atomic<std::size_t> taken = used;
            workers.run(chunks.size(), [&](std::size_t n) {
                if (!chunks[n].is_done) ChunkTask(*this, in, n, taken, !workers.are_parallel()).run();
            });
            if (taken <= results.size()) break;
            used = results.size();
            results.reserve(used + taken);
        }
    }

private:
    class ChunkTask;
};

template <int D, class T>
class NarrowPhase<D, T>::ChunkTask {
public:
    ChunkTask(NarrowPhase& owner, const Input& in, std::size_t number, std::atomic<std::size_t>& taken, bool may_grow)
        : store_(in.store), marks_(in.store.marks()), list_(in.list), neighbours_(in.neighbours), clock_(in.clock),
          reuse_distance_(in.store.reuse_distance()), anchoring_(reuse_distance_ > 0 ? ListedPair::anchored : 0),
          results_(owner.results), taken_(taken), may_grow_(may_grow), out_(owner.chunks[number]),
          begin_(static_cast<std::uint32_t>(number) * owner.chunk_size),
          end_(lesser(begin_ + owner.chunk_size, static_cast<std::uint32_t>(in.list.pairs.size()))),
          pairs_(in.list.pairs.data()), outcomes_(owner.outcomes.data() + begin_),
          changes_(owner.changes.data() + begin_), carried_(owner.carried.data() + begin_) {}

    GRAZE_DETAIL_OUTLINE void run() {
        chunk_.is_done = true;
        list_outcomes();
        std::uint16_t* const listed = changes_; // Until they are known, it has the outcomes of the pairs to test.
        std::uint32_t count = list_near(listed);
        if (reuse_distance_ > 0) count = reuse(listed, count);
        if (count != 0) test_by_kind(listed, count);
        conclude();
        out_ = chunk_;
    }

private:
    using Outcome = detail::Outcome<D, T>;
    static constexpr std::uint32_t kind_count = static_cast<std::uint32_t>(Kind::ball) + 1;
    static constexpr std::uint32_t results_a_time = 16;

    /// Most pairs sleep, or were apart and have bounds that still are. Those get no outcome.
    GRAZE_DETAIL_OUTLINE void list_outcomes() {
        const auto colliders = store_.view();
        const std::uint8_t* const marks = marks_;
        const ListedPair* const end = pairs_ + end_;
        Outcome* next = outcomes_;
        ReportPlace place;
        for (ListedPair* pair = pairs_ + begin_; pair != end; place = place + pair++->size()) {
            const unsigned flags = pair->flags;
            const unsigned waking =
                ((marks[pair->low] | marks[pair->high]) & mark::changed) | (flags & ListedPair::woken);
            if ((waking | (flags & ListedPair::has_news)) == 0) continue;
            const bool is_near =
                may_touch(*(next->low = &colliders[pair->low]), *(next->high = &colliders[pair->high]));
            next->pair = pair;
            next->was = place;
            next->source = ContactSource::tested;
            const unsigned unusual = (unsigned{is_near} - 1) | ListedPair::gone | ListedPair::refused;
            if ((flags & unusual) != 0 || waking == 0) [[unlikely]]
                next++->source = waking == 0 ? ContactSource::kept : ContactSource::none;
            else next += is_near;
        }
        outcome_count_ = static_cast<std::uint32_t>(next - outcomes_);
        chunk_.old_size = place;
    }

    /// Lists the outcomes that may need a test, and completes the others.
    [[nodiscard]] std::uint32_t list_near(std::uint16_t* listed) const {
        Outcome* const own = outcomes_;
        std::uint32_t count = 0;
        for (std::uint32_t n = 0, end = outcome_count_; n < end; ++n) {
            Outcome& outcome = own[n];
            outcome.result = outcome.contacts = 0;
            outcome.flags = 0;
            if (outcome.source == ContactSource::tested) [[likely]] {
                listed[count++] = static_cast<std::uint16_t>(n);
            } else if (outcome.source == ContactSource::none) {
                outcome.flags = outcome.pair->flags & ListedPair::gone;
            } else {
                outcome.contacts = outcome.pair->contacts;
                outcome.flags =
                    static_cast<std::uint8_t>(outcome.pair->flags & ~(ListedPair::has_news | ListedPair::refused));
            }
        }
        return count;
    }

    /// Takes out of `listed` the pairs whose contacts, or lack of any, can stand for this step too. In a pile that is
    /// settling there is no telling which, so it has no branches.
    [[nodiscard]] GRAZE_DETAIL_OUTLINE std::uint32_t reuse(std::uint16_t* listed, std::uint32_t count) const {
        const std::uint8_t* const marks = marks_;
        Outcome* const own = outcomes_;
        Anchor<D, T>* const kept = list_.anchors.data();
        const std::uint32_t clock = clock_;
        for (const std::uint32_t n : std::span(listed, count)) {
            prefetch(kept + own[n].pair->slot, 1);
            prefetch(&own[n].high->pose.rotation, 1);
        }
        std::uint32_t left = 0;
        for (std::uint32_t first = 0; first < count; first += 8) {
            AnchorLanes<D, T> anchors;
            for (std::uint32_t lane = 0; lane < 8; ++lane) {
                const Outcome& outcome = own[listed[lesser(first + lane, count - 1)]];
                anchors.set(lane, *outcome.low, *outcome.high, kept[outcome.pair->slot]);
            }
            unsigned within = anchors.are_within(reuse_distance_);
            for (std::uint32_t n = first; n < lesser(first + 8, count); ++n, within >>= 1) {
                Outcome& outcome = own[listed[left] = listed[n]];
                const ListedPair& pair = *outcome.pair;
                const unsigned flags = pair.flags;
                const unsigned if_due = (pair.low + pair.high + clock) % reuse_steps == 0 ? ListedPair::touches : 0U;
                const unsigned against =
                    ((flags ^ ListedPair::anchored) & (ListedPair::anchored | ListedPair::woken | if_due)) |
                    ((marks[pair.low] | marks[pair.high]) & (mark::altered | mark::swept));
                const unsigned is_carried = within & unsigned{against == 0};
                outcome.contacts = pair.contacts & -is_carried;
                outcome.flags = static_cast<std::uint8_t>(flags & ~unsigned{ListedPair::has_news} & -is_carried);
                outcome.source = static_cast<ContactSource>(is_carried);
                left += 1 - is_carried;
            }
        }
        return left;
    }

    /// Pairs of the same two kinds are tested together, so that the kernels' branches are predictable.
    GRAZE_DETAIL_OUTLINE void test_by_kind(const std::uint16_t* listed, std::uint32_t count) {
        Outcome* const own = outcomes_;
        constexpr std::uint32_t lead = 8;
        std::uint8_t kinds[most_pairs];
        std::uint16_t order[most_pairs + lead];
        std::uint32_t starts[kind_count * kind_count + 7] = {};
        for (std::uint32_t n = 0; n < count; ++n) {
            const Outcome& outcome = own[listed[n]];
            const unsigned both =
                static_cast<unsigned>(outcome.low->kind) * kind_count + static_cast<unsigned>(outcome.high->kind);
            kinds[n] = static_cast<std::uint8_t>(both);
            ++starts[both];
        }
        counts_to_starts(starts, kind_count * kind_count, 0);
        for (std::uint32_t n = 0; n < count; ++n) order[starts[kinds[n]]++] = listed[n];
        std::fill_n(order + count, lead, order[0]);

        // A pair's forms are fetched, and then placed, while earlier pairs are tested.
        const auto fetch = [&](const Outcome& outcome) GRAZE_DETAIL_LAMBDA {
            // From the pose to the end of the common forms.
            prefetch(&outcome.low->pose.rotation, D * 64);
            prefetch(&outcome.high->pose.rotation, D * 64);
            if constexpr (D == 3) prefetch(&list_.partings[outcome.pair->slot], 1);
        };
        for (std::uint32_t n = 0; n < lead; ++n) fetch(own[order[n]]);
        AnyForm<D, T>* room = room_[0];
        AnyForm<D, T>* other_room = room_[1];
        const AnyForm<D, T>* first = &store_.form(*own[order[0]].low, room[0]);
        const AnyForm<D, T>* second = &store_.form(*own[order[0]].high, room[1]);
        for (std::uint32_t n = 0; n < count; ++n) {
            fetch(own[order[n + lead]]);
            std::swap(room, other_room);
            const Outcome& next = own[order[n + 1]];
            const AnyForm<D, T>& a = *std::exchange(first, &ColliderStore<D, T>::form(*next.low, room[0]));
            const AnyForm<D, T>& b = *std::exchange(second, &ColliderStore<D, T>::form(*next.high, room[1]));
            test(own[order[n]], a, b);
        }
        chunk_.tested = count;
    }

    GRAZE_DETAIL_INLINE void test(Outcome& outcome, const AnyForm<D, T>& first, const AnyForm<D, T>& second) {
        const Collider<D, T>& a = *outcome.low;
        const Collider<D, T>& b = *outcome.high;
        if (!a.is_plain() || !b.is_plain()) return test_special(outcome, first, second);
        if (a.is_trigger || b.is_trigger) {
            if (overlap(first, second)) touch(outcome, 1);
            return;
        }
        const T margin = a.margin + b.margin;
        // The manifold is built where it will stay, and a miss just leaves that place free.
        Result& result = next_result();
        ::new (&result.manifold) MaybeManifold<D, T>(
            uses_gjk(first, second) ? contact_unless_parted(first, second, margin, list_.partings[outcome.pair->slot])
                                    : contact(first, second, margin));
        result.t = 1;
        outcome.result = next_;
        outcome.contacts = result.manifold.has_value();
        outcome.flags = static_cast<std::uint8_t>(anchoring_ | outcome.contacts * ListedPair::touches);
        next_ += outcome.contacts;
    }

    /// As `contact`, bit for bit. A pair that was apart mostly still is, along the same direction.
    [[nodiscard]] GRAZE_DETAIL_OUTLINE static MaybeManifold<D, T>
    contact_unless_parted(const AnyForm<D, T>& a, const AnyForm<D, T>& b, T margin, Vec<D, T>& parting) {
        const bool flips = a.kind > b.kind;
        const MinkowskiDifference<D, T> shapes(flips ? b : a, flips ? a : b);
        Simplex<D> simplex;
        const double clear = shapes.radius + double{margin} + 2 * shapes.slack + 2e-3 * shapes.size;
        const bool is_parted = parting != Vec<D, T>(0) && !start_gjk(shapes, Wide<D>(parting), clear, simplex);
        ClosestPoints<D> closest;
        closest.normal = Wide<D>(0);
        MaybeManifold<D, T> found = is_parted ? std::nullopt : gjk_contact(shapes, margin, closest);
        if (!is_parted) parting = !found && is_finite(closest.normal) ? Vec<D, T>(closest.normal) : Vec<D, T>(0);
        if (found && flips) flip(*found);
        return found;
    }

    GRAZE_DETAIL_OUTLINE void test_special(Outcome& outcome, const AnyForm<D, T>& first, const AnyForm<D, T>& second) {
        const ListedPair& pair = *outcome.pair;
        const Collider<D, T>& a = *outcome.low;
        const Collider<D, T>& b = *outcome.high;
        const bool did_touch =
            pair.has(ListedPair::touches) && ((marks_[pair.low] | marks_[pair.high]) & mark::reborn) == 0;
        const bool senses = a.is_trigger || b.is_trigger;
        const bool is_one_way = !senses && (a.is_one_way || b.is_one_way);
        if (!(senses || is_one_way || a.is_swept || b.is_swept)) outcome.flags = anchoring_;
        Passage<D, T> last = is_one_way && pair.has(ListedPair::has_passage) && did_touch
                                 ? list_.passages[pair.slot].last
                                 : Passage<D, T>{};
        const auto start_of = [](const Collider<D, T>& c) { return (c.is_swept ? c.start : c.pose).position; };
        if (a.is_swept || b.is_swept) last = {start_of(b) - start_of(a), last.held, true};
        Passage<D, T> now{b.pose.position - a.pose.position};
        const auto keep = [&](const PairResult<D, T>& found) {
            if (found.is_parting && did_touch) return;
            const Manifold<D, T>& m = found.manifold;
            if (is_one_way) {
                const T depth = lesser(m.depth, m.depth + found.t * dot(now.offset - last.offset, m.normal));
                const bool stops = last.stops(store_.front(pair.low), m.normal, depth, b.ball.radius) &&
                                   last.stops(store_.front(pair.high), -m.normal, depth, a.ball.radius);
                now.is_open |= !stops;
                if (!stops) return;
                now.held = greater(m.depth, now.held);
            }
            std::construct_at(&touch(outcome, found.t).manifold, m);
            outcome.contacts += static_cast<std::uint32_t>(!senses);
        };
        PairTest<D, T>(store_, neighbours_, {pair.low, pair.high}, first, second, keep).run();
        if (!is_one_way) return;
        list_.passages[pair.slot].next = now;
        outcome.flags |= ListedPair::has_passage;
        if (now.is_open && outcome.contacts == 0) outcome.flags |= ListedPair::touches | ListedPair::passes;
    }

    [[nodiscard]] GRAZE_DETAIL_INLINE Result& next_result() {
        if (next_ >= room_end_) take_room();
        return chunk_.is_done ? results_[next_] : spare_;
    }

    /// Gives the pair one more result.
    GRAZE_DETAIL_INLINE Result& touch(Outcome& outcome, T t) {
        Result& result = next_result();
        if (chunk_.is_done)
            ((outcome.flags & ListedPair::touches) == 0 ? outcome.result : results_[last_].next) = next_;
        outcome.flags |= t == 1 ? ListedPair::touches : ListedPair::touches | ListedPair::has_news;
        last_ = next_++;
        result.t = t;
        return result;
    }

    /// A task that is out of room goes on, to count what it needs.
    GRAZE_DETAIL_OUTLINE void take_room() {
        const std::size_t first = taken_.fetch_add(results_a_time, std::memory_order_relaxed);
        if (may_grow_ && first + results_a_time > results_.size()) results_.resize(first + results_a_time);
        chunk_.is_done = chunk_.is_done && first + results_a_time <= results_.size();
        if (chunk_.is_done) prefetch(&results_[first], (2 * results_a_time) * sizeof(Result));
        next_ = static_cast<std::uint32_t>(first);
        room_end_ = next_ + results_a_time;
    }

    /// Picks out the outcomes that leave anything to be written, and works out their events.
    GRAZE_DETAIL_OUTLINE void conclude() {
        const std::uint8_t* const marks = marks_;
        Outcome* const own = outcomes_;
        std::uint16_t* const changed = changes_;
        std::uint16_t* const moved = carried_;
        std::uint32_t count = 0;
        std::uint32_t carried_count = 0;
        for (std::uint32_t n = 0, end = outcome_count_; n < end; ++n) {
            Outcome& outcome = own[n];
            const unsigned if_carried = -unsigned{outcome.source == ContactSource::carried};
            changed[count] = moved[carried_count] = static_cast<std::uint16_t>(n);
            outcome.result |= count & if_carried;
            carried_count += outcome.flags & ListedPair::touches & if_carried;
            count += static_cast<std::uint32_t>((outcome.flags | outcome.pair->flags) != (outcome.flags & if_carried));
        }
        chunk_.changes = count;
        chunk_.carried = carried_count;

        ReportPlace growth;
        std::uint32_t moved_events = 0, moved_contacts = 0, all_flags = 0, renewed = 0, begins = 0, ends = 0;
        for (const std::uint32_t n : std::span(changed, count)) {
            Outcome& outcome = own[n];
            const ListedPair& pair = *outcome.pair;
            const unsigned was_open = pair.is_open();
            const unsigned is_open =
                (outcome.flags & (ListedPair::touches | ListedPair::passes)) == ListedPair::touches;
            const unsigned goes_on =
                is_open & was_open & unsigned{((marks[pair.low] | marks[pair.high]) & mark::reborn) == 0};
            const ReportPlace change{is_open + was_open - goes_on - pair.events, outcome.contacts - pair.contacts};
            const unsigned flags = outcome.flags | ((is_open | was_open) - goes_on) * ListedPair::has_news;
            growth = growth + change;
            moved_events |= change.event;
            moved_contacts |= change.contact;
            all_flags |= flags;
            renewed += is_open & unsigned{outcome.source == ContactSource::tested};
            begins += is_open - goes_on;
            ends += was_open - goes_on;
            outcome.flags = static_cast<std::uint8_t>(flags);
            outcome.begins = is_open != goes_on;
            outcome.ends = was_open != goes_on;
        }
        chunk_.new_size = chunk_.old_size + growth;
        chunk_.moves_events = moved_events != 0;
        chunk_.moves_contacts = moved_contacts != 0;
        chunk_.has_news = (all_flags & ListedPair::has_news) != 0;
        chunk_.renewed = renewed;
        chunk_.begins = begins;
        chunk_.ends = ends;
    }

    const ColliderStore<D, T>& store_;
    const std::uint8_t* marks_;
    PairList<D, T>& list_;
    std::span<const Neighbour> neighbours_;
    std::uint32_t clock_;
    T reuse_distance_;
    std::uint8_t anchoring_; ///< The flag that a pair gets from a test whose result may be reused.
    RawBuffer<Result>& results_;
    std::atomic<std::size_t>& taken_;
    bool may_grow_;
    PairChunk& out_;
    std::uint32_t begin_;
    std::uint32_t end_;
    ListedPair* pairs_;
    Outcome* outcomes_;
    std::uint16_t* changes_;
    std::uint16_t* carried_;
    std::uint32_t outcome_count_ = 0;
    PairChunk chunk_;
    std::uint32_t next_ = 0; ///< The next free result.
    std::uint32_t room_end_ = 0;
    std::uint32_t last_ = 0;
    Result spare_;
    AnyForm<D, T> room_[2][2];
};

} // namespace graze::detail
