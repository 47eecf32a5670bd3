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

    explicit NarrowPhase(std::pmr::memory_resource* memory) : chunks(memory), outcomes(memory), results(memory) {}

    static constexpr std::uint32_t most_pairs = 512; ///< In a chunk.
    std::uint32_t chunk_size = 0;
    Buffer<PairChunk> chunks;
    RawBuffer<Outcome> outcomes;
    RawBuffer<Result> results;

    void run(const Input& in, const Workers& workers) {
        const std::size_t count = in.list.pairs.size();
        // Large chunks have long runs of like pairs, and small ones share out well.
        chunk_size =
            static_cast<std::uint32_t>(clamped<std::size_t>(count / 32, workers.are_parallel() ? 8 : 256, most_pairs));
        chunks.reserve(count / most_pairs + 40);
        chunks.assign_zeros(chunks_for(count, chunk_size));
        outcomes.resize(count);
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
          reuse_distance_(in.store.reuse_distance()), results_(owner.results), taken_(taken), may_grow_(may_grow),
          out_(owner.chunks[number]), begin_(static_cast<std::uint32_t>(number) * owner.chunk_size),
          end_(lesser(begin_ + owner.chunk_size, static_cast<std::uint32_t>(in.list.pairs.size()))),
          pairs_(in.list.pairs.data()), outcomes_(owner.outcomes.data() + begin_) {}

    GRAZE_DETAIL_OUTLINE void run() {
        chunk_.is_done = true;
        list_outcomes();
        if (chunk_.outcomes != 0) test_by_kind();
        conclude();
        out_ = chunk_;
    }

private:
    using Source = Outcome::Source;
    static constexpr std::uint32_t kind_count = static_cast<std::uint32_t>(Kind::ball) + 1;
    static constexpr std::uint32_t results_a_time = 16;

    /// Most pairs sleep, or were apart and have boxes that still are. Those get no outcome.
    void list_outcomes() {
        const ColliderStore<D, T>& store = store_;
        const std::uint8_t* const marks = marks_;
        const ListedPair* const last = pairs_ + end_ - 1;
        Outcome* next = outcomes_;
        ReportPlace place;
        for (const ListedPair* pair = pairs_ + begin_; pair <= last; ++pair) {
            const unsigned marked = marks[pair->low] | marks[pair->high];
            const unsigned flags = pair->flags;
            if (((marked & mark::changed) | (flags & (ListedPair::woken | ListedPair::has_news))) != 0) {
                prefetch(&store[(last - pair > 16 ? pair + 16 : last)->high], 1);
                const unsigned must_tell = ListedPair::touches | ListedPair::woken | ListedPair::has_news |
                                           ((marked & mark::altered) != 0 ? ListedPair::anchored : 0U);
                next->pair = static_cast<std::uint32_t>(pair - pairs_);
                next->was = place;
                const bool is_near = boxes_meet(store[pair->low], store[pair->high]);
                next += is_near | ((flags & must_tell) != 0);
            }
            place = place + ReportPlace{pair->events, pair->contacts};
        }
        chunk_.outcomes = static_cast<std::uint32_t>(next - outcomes_);
        chunk_.old_size = chunk_.new_size = place;
    }

    /// A bit for each of eight outcomes whose pair's contacts, or lack of any, can stand for this step too. In a pile
    /// that is settling there is no telling which, so it has no branches.
    [[nodiscard]] unsigned are_reusable(std::uint32_t first) const {
        AnchorLanes<D, T> anchors;
        unsigned may_be = 0;
        const std::uint32_t last = chunk_.outcomes - 1;
        for (std::uint32_t lane = 0; lane < 8; ++lane) {
            const ListedPair& pair = pairs_[outcomes_[lesser(first + lane, last)].pair];
            anchors.set(lane, store_[pair.low], store_[pair.high], list_.anchors[pair.slot]);
            const unsigned if_due = (pair.low + pair.high + clock_) % reuse_steps == 0 ? ListedPair::touches : 0U;
            const unsigned against = ((pair.flags ^ ListedPair::anchored) &
                                      (ListedPair::anchored | ListedPair::woken | ListedPair::refused | if_due)) |
                                     ((marks_[pair.low] | marks_[pair.high]) & (mark::altered | mark::swept));
            may_be |= unsigned{against == 0} << lane;
        }
        return may_be & anchors.are_within(reuse_distance_);
    }

    /// Pairs of the same two kinds are tested together, so that the kernels' branches are predictable.
    void test_by_kind() {
        std::uint32_t listed[most_pairs]; // The two kinds, and under them the outcome.
        const std::uint32_t count = chunk_.outcomes;
        std::uint32_t fresh = 0;
        std::uint32_t tested = 0;
        std::uint32_t mixed = 0;
        std::uint8_t reusable[most_pairs / 8] = {};
        for (std::uint32_t n = 0; reuse_distance_ > 0 && n < count; ++n) {
            const ListedPair& pair = pairs_[outcomes_[n].pair];
            prefetch(&list_.anchors[pair.slot], 1);
            prefetch(&store_[pair.high].pose.rotation, 1);
        }
        for (std::uint32_t n = 0; reuse_distance_ > 0 && n < count; n += 8)
            reusable[n / 8] = static_cast<std::uint8_t>(are_reusable(n));
        for (std::uint32_t n = 0; n < count; ++n) {
            Outcome& outcome = outcomes_[n];
            const ListedPair& pair = pairs_[outcome.pair];
            const bool is_awake = pair.is_awake(marks_);
            const bool is_new = is_awake & ((reusable[n / 8] >> n % 8 & 1) == 0);
            const unsigned kept = std::uint32_t{is_new} - 1;
            const unsigned flags = pair.flags;
            listed[fresh] = n;
            fresh += static_cast<std::uint32_t>(is_new & ((flags & (ListedPair::gone | ListedPair::refused)) == 0));
            outcome.result = 0;
            outcome.contacts = pair.contacts & kept;
            outcome.source = static_cast<Source>(int{is_awake} + int{is_new});
            outcome.flags = static_cast<std::uint8_t>(
                flags & (ListedPair::gone | (kept & ~unsigned{ListedPair::has_news | ListedPair::refused})));
        }
        for (const std::uint32_t n : std::span(listed, fresh)) {
            const Collider<D, T>& a = store_[pairs_[outcomes_[n].pair].low];
            const Collider<D, T>& b = store_[pairs_[outcomes_[n].pair].high];
            listed[tested] = (static_cast<unsigned>(a.kind) * kind_count + static_cast<unsigned>(b.kind)) << 16 | n;
            mixed |= listed[tested] ^ listed[0];
            tested += static_cast<std::uint32_t>(may_touch(a, b));
        }
        std::uint32_t sorted[most_pairs];
        const std::uint32_t* order = listed;
        if (mixed >> 16 != 0) {
            std::uint32_t starts[kind_count * kind_count + 7] = {};
            for (std::uint32_t n = 0; n < tested; ++n) ++starts[listed[n] >> 16];
            counts_to_starts(starts, kind_count * kind_count, 0);
            for (std::uint32_t n = 0; n < tested; ++n) sorted[starts[listed[n] >> 16]++] = listed[n];
            order = sorted;
        }

        // A pair's forms are fetched, and then placed, while earlier pairs are tested.
        const auto pair_at = [&](std::uint32_t n) -> const ListedPair& {
            return pairs_[outcomes_[order[n] & 0xffff].pair];
        };
        const AnyForm<D, T>* forms[2][2] = {};
        constexpr std::uint32_t lead = 8;
        for (std::uint32_t n = 0; n < tested + lead; ++n) {
            if (n < tested) {
                const ListedPair& pair = pair_at(n);
                for (const std::uint32_t i : {pair.low, pair.high}) {
                    // The common forms end about where a box does.
                    const auto* const form = reinterpret_cast<const std::byte*>(&store_.kept_form(i));
                    prefetch(form, 1);
                    prefetch(form + sizeof(Obb<D, T>) + 7, 1);
                    prefetch(&store_[i].pose.rotation, 1);
                }
                if constexpr (D == 3) prefetch(&list_.partings[pair.slot], 1);
            }
            if (const std::uint32_t next = n + 1 - lead; next < tested) {
                forms[next % 2][0] = &store_.form(pair_at(next).low, room_[next % 2][0]);
                forms[next % 2][1] = &store_.form(pair_at(next).high, room_[next % 2][1]);
            }
            if (n >= lead) test(outcomes_[order[n - lead] & 0xffff], *forms[n % 2][0], *forms[n % 2][1]);
        }
        chunk_.tested = tested;
    }

    GRAZE_DETAIL_INLINE void test(Outcome& outcome, const AnyForm<D, T>& first, const AnyForm<D, T>& second) {
        const ListedPair& pair = pairs_[outcome.pair];
        const Collider<D, T>& a = store_[pair.low];
        const Collider<D, T>& b = store_[pair.high];
        const bool senses = a.is_trigger | b.is_trigger;
        if (reuse_distance_ > 0 && !(senses || a.is_swept || a.is_one_way || b.is_swept || b.is_one_way))
            outcome.flags |= ListedPair::anchored;
        if (!a.is_plain() || !b.is_plain()) return test_special(outcome, first, second);
        if (senses) {
            if (overlap(first, second)) touch(outcome, 1);
            return;
        }
        const T margin = a.margin + b.margin;
        // The manifold is built where it will stay, and a miss just leaves that place free.
        Result& result = next_result();
        ::new (&result.manifold) MaybeManifold<D, T>(
            uses_gjk(first, second) ? contact_unless_parted(first, second, margin, list_.partings[pair.slot])
                                    : contact(first, second, margin));
        result.t = 1;
        outcome.result = next_;
        outcome.contacts = result.manifold.has_value();
        outcome.flags |= static_cast<std::uint8_t>(outcome.contacts * ListedPair::touches);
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
        const ListedPair& pair = pairs_[outcome.pair];
        const Collider<D, T>& a = store_[pair.low];
        const Collider<D, T>& b = store_[pair.high];
        const bool did_touch =
            pair.has(ListedPair::touches) && ((marks_[pair.low] | marks_[pair.high]) & mark::reborn) == 0;
        const bool senses = a.is_trigger || b.is_trigger;
        const bool is_one_way = !senses && (a.is_one_way || b.is_one_way);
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

    /// Works out the events.
    void conclude() {
        ReportPlace growth;
        std::uint32_t moved_events = 0, moved_contacts = 0, all_flags = 0, renewed = 0, begins = 0, ends = 0;
        const ListedPair* const pairs = pairs_;
        const std::uint8_t* const marks = marks_;
        for (Outcome& outcome : std::span(outcomes_, chunk_.outcomes)) {
            const ListedPair& pair = pairs[outcome.pair];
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
            renewed += is_open & unsigned{outcome.source == Source::tested};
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
    RawBuffer<Result>& results_;
    std::atomic<std::size_t>& taken_;
    bool may_grow_;
    PairChunk& out_;
    std::uint32_t begin_;
    std::uint32_t end_;
    const ListedPair* pairs_;
    Outcome* outcomes_;
    PairChunk chunk_;
    std::uint32_t next_ = 0; ///< The next free result.
    std::uint32_t room_end_ = 0;
    std::uint32_t last_ = 0;
    Result spare_;
    AnyForm<D, T> room_[2][2];
};

} // namespace graze::detail
