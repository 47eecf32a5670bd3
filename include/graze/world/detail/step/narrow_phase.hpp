#pragma once

#include <graze/core/executor.hpp>
#include <graze/world/detail/step/pair_list.hpp>
#include <graze/world/detail/step/pair_test.hpp>

#include <atomic>

namespace graze::detail {

/// A place in the contacts and events of a step, or a number of each.
struct ReportPlace {
    std::uint32_t event = 0;
    std::uint32_t contact = 0;

    friend ReportPlace operator+(ReportPlace a, ReportPlace b) { return {a.event + b.event, a.contact + b.contact}; }
};

/// What a step makes of a pair that is awake, or has news.
struct Outcome {
    enum class Source : std::uint8_t { kept, carried, tested };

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

/// Decides what becomes of each pair in a step, and finds the new contacts. It changes nothing that lasts, so it may
/// fail at any point.
template <int D, class T>
class NarrowPhase {
public:
    struct Result {
        Manifold<D, T> manifold;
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
    static constexpr std::uint32_t most_pairs = 512;
    class ChunkTask;
};

template <int D, class T>
class NarrowPhase<D, T>::ChunkTask {
public:
    ChunkTask(NarrowPhase& owner, const Input& in, std::size_t number, std::atomic<std::size_t>& taken, bool may_grow)
        : store_(in.store), marks_(in.store.marks()), list_(in.list), neighbours_(in.neighbours), clock_(in.clock),
          results_(owner.results), taken_(taken), may_grow_(may_grow), out_(owner.chunks[number]),
          begin_(static_cast<std::uint32_t>(number) * owner.chunk_size),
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
        const Pair* const last = pairs_ + end_ - 1;
        Outcome* next = outcomes_;
        ReportPlace place;
        for (const Pair* pair = pairs_ + begin_; pair <= last; ++pair) {
            const unsigned marked = marks[pair->low] | marks[pair->high];
            const unsigned flags = pair->flags;
            if (((marked & mark::changed) | (flags & (Pair::woken | Pair::has_news))) != 0) {
                prefetch(&store[(last - pair > 12 ? pair + 12 : last)->high], 128);
                const unsigned must_tell = Pair::touches | Pair::woken | Pair::has_news |
                                           ((marked & mark::altered) != 0 ? Pair::anchored : 0U);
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

    /// Whether the pair's contacts, or its lack of any, can stand for this step too.
    [[nodiscard]] GRAZE_DETAIL_INLINE bool is_reusable(const Pair& pair, const Collider<D, T>& a,
                                                       const Collider<D, T>& b) const {
        if ((pair.flags & (Pair::anchored | Pair::woken | Pair::refused)) != Pair::anchored ||
            ((marks_[pair.low] | marks_[pair.high]) & (mark::altered | mark::swept)) != 0 ||
            ((pair.low + pair.high + clock_) % reuse_steps == 0 && pair.has(Pair::touches)))
            return false;
        const T radius = lesser(a.ball.radius, b.ball.radius);
        return Anchor<D, T>(a, b).distance_to(list_.anchors[pair.slot], radius) < store_.reuse_distance();
    }

    /// Pairs of the same two kinds are tested together, so that the kernels' branches are predictable.
    void test_by_kind() {
        std::uint16_t listed[most_pairs];
        std::uint16_t kinds[most_pairs];
        std::uint16_t starts[kind_count * kind_count + 1] = {};
        const bool reuses = store_.reuse_distance() > 0;
        const std::uint32_t count = chunk_.outcomes;
        std::uint32_t tested = 0;
        for (std::uint32_t n = 0; n < count; ++n) {
            if (reuses) prefetch(&list_.anchors[pairs_[outcomes_[lesser(n + 12, count - 1)].pair].slot], 1);
            Outcome& outcome = outcomes_[n];
            const Pair pair = pairs_[outcome.pair];
            const Collider<D, T>& a = store_[pair.low];
            const Collider<D, T>& b = store_[pair.high];
            const bool is_awake = pair.is_awake(marks_);
            if (!is_awake || (reuses && is_reusable(pair, a, b))) {
                outcome.source = is_awake ? Source::carried : Source::kept;
                outcome.contacts = pair.contacts;
                outcome.flags = pair.flags & static_cast<std::uint8_t>(~(Pair::has_news | Pair::refused));
                continue;
            }
            outcome.source = Source::tested;
            outcome.contacts = 0;
            outcome.flags = pair.flags & Pair::gone;
            listed[tested] = static_cast<std::uint16_t>(n);
            kinds[tested] = static_cast<std::uint16_t>(static_cast<std::uint32_t>(a.kind) * kind_count +
                                                       static_cast<std::uint32_t>(b.kind));
            tested += static_cast<std::uint32_t>(!pair.has(Pair::gone | Pair::refused) && may_touch(a, b));
        }
        for (std::uint32_t n = 0; n < tested; ++n) ++starts[kinds[n] + 1];
        for (std::uint32_t k = 1; k < std::size(starts); ++k)
            starts[k] = static_cast<std::uint16_t>(starts[k] + starts[k - 1]);
        std::uint16_t order[most_pairs];
        for (std::uint32_t n = 0; n < tested; ++n) order[starts[kinds[n]]++] = listed[n];
        const auto fetch = [&](std::uint32_t n) GRAZE_DETAIL_LAMBDA {
            const Pair& pair = pairs_[outcomes_[order[n]].pair];
            prefetch(&store_.kept_form(pair.low), 128);
            prefetch(&store_.kept_form(pair.high), 128);
        };
        for (std::uint32_t n = 0; n < lesser(tested, 6U); ++n) fetch(n);
        for (std::uint32_t n = 0; n < tested; ++n) {
            if (n + 6 < tested) fetch(n + 6);
            test(outcomes_[order[n]], reuses);
        }
        chunk_.tested = tested;
    }

    GRAZE_DETAIL_INLINE void test(Outcome& outcome, bool reuses) {
        const Pair& pair = pairs_[outcome.pair];
        const Collider<D, T>& a = store_[pair.low];
        const Collider<D, T>& b = store_[pair.high];
        const bool senses = a.is_trigger | b.is_trigger;
        if (reuses && !(senses || a.is_swept || a.is_one_way || b.is_swept || b.is_one_way))
            outcome.flags |= Pair::anchored;
        if (!a.is_plain() || !b.is_plain()) return test_special(outcome);
        const AnyForm<D, T>& first = store_.form(pair.low, room_[0]);
        const AnyForm<D, T>& second = store_.form(pair.high, room_[1]);
        if (senses) {
            if (overlap(first, second)) touch(outcome, 1);
            return;
        }
        const T margin = a.margin + b.margin;
        const MaybeManifold<D, T> m = uses_gjk(first, second)
                                          ? contact_unless_parted(first, second, margin, list_.partings[pair.slot])
                                          : contact(first, second, margin);
        if (!m) return;
        touch(outcome, 1).manifold = *m;
        outcome.contacts = 1;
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

    GRAZE_DETAIL_OUTLINE void test_special(Outcome& outcome) {
        const Pair& pair = pairs_[outcome.pair];
        const Collider<D, T>& a = store_[pair.low];
        const Collider<D, T>& b = store_[pair.high];
        const bool did_touch = pair.has(Pair::touches) && ((marks_[pair.low] | marks_[pair.high]) & mark::reborn) == 0;
        const bool senses = a.is_trigger || b.is_trigger;
        const bool is_one_way = !senses && (a.is_one_way || b.is_one_way);
        Passage<D, T> last =
            is_one_way && pair.has(Pair::has_passage) && did_touch ? list_.passages[pair.slot].last : Passage<D, T>{};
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
            touch(outcome, found.t).manifold = m;
            outcome.contacts += static_cast<std::uint32_t>(!senses);
        };
        PairTest<D, T>(store_, neighbours_, {pair.low, pair.high}, keep).run();
        if (!is_one_way) return;
        list_.passages[pair.slot].next = now;
        outcome.flags |= Pair::has_passage;
        if (now.is_open && outcome.contacts == 0) outcome.flags |= Pair::touches | Pair::passes;
    }

    /// Gives the pair one more result.
    GRAZE_DETAIL_INLINE Result& touch(Outcome& outcome, T t) {
        if (next_ % results_a_time == 0) take_room();
        if (!chunk_.is_done) return spare_;
        ((outcome.flags & Pair::touches) == 0 ? outcome.result : results_[last_].next) = next_;
        outcome.flags |= t == 1 ? Pair::touches : Pair::touches | Pair::has_news;
        last_ = next_++;
        results_[last_].t = t;
        return results_[last_];
    }

    GRAZE_DETAIL_OUTLINE void take_room() {
        // A task that is out of room goes on, to count what it needs.
        const std::size_t wanted = chunk_.is_done ? results_a_time : 2;
        const std::size_t first = taken_.fetch_add(wanted, std::memory_order_relaxed);
        if (may_grow_ && first + wanted > results_.size()) results_.resize(first + wanted);
        chunk_.is_done = chunk_.is_done && first + wanted <= results_.size();
        if (chunk_.is_done) prefetch(&results_[first], wanted * sizeof(Result));
        next_ = chunk_.is_done ? static_cast<std::uint32_t>(first) : 0;
    }

    /// Works out the events, and drops the outcomes that change nothing.
    void conclude() {
        PairChunk chunk = chunk_;
        Outcome* next = outcomes_;
        for (Outcome outcome : std::span(outcomes_, chunk.outcomes)) {
            const Pair pair = pairs_[outcome.pair];
            outcome.ends = outcome.begins = false;
            if (outcome.source == Source::tested || pair.has(Pair::has_news)) {
                const bool is_open = (outcome.flags & (Pair::touches | Pair::passes)) == Pair::touches;
                const bool is_reborn = ((marks_[pair.low] | marks_[pair.high]) & mark::reborn) != 0;
                const bool goes_on = is_open & pair.is_open() & !is_reborn;
                outcome.ends = pair.is_open() & !goes_on;
                outcome.begins = is_open & !goes_on;
                outcome.flags |= static_cast<std::uint8_t>((outcome.ends | outcome.begins) * Pair::has_news);
                const std::uint32_t events = std::uint32_t{is_open} + outcome.ends;
                chunk.new_size = chunk.new_size + ReportPlace{events - pair.events, outcome.contacts - pair.contacts};
                chunk.moves_events |= events != pair.events;
                chunk.moves_contacts |= outcome.contacts != pair.contacts;
                chunk.has_news |= (outcome.flags & Pair::has_news) != 0;
                chunk.renewed += static_cast<std::uint32_t>(is_open & (outcome.source == Source::tested));
                chunk.begins += outcome.begins;
                chunk.ends += outcome.ends;
            }
            const unsigned idle_flags = outcome.source == Source::tested ? 0U : Pair::anchored;
            *next = outcome;
            next += ((pair.flags | outcome.flags) & ~idle_flags) != 0;
        }
        chunk.outcomes = static_cast<std::uint32_t>(next - outcomes_);
        chunk_ = chunk;
    }

    const ColliderStore<D, T>& store_;
    const std::uint8_t* marks_;
    PairList<D, T>& list_;
    std::span<const Neighbour> neighbours_;
    std::uint32_t clock_;
    RawBuffer<Result>& results_;
    std::atomic<std::size_t>& taken_;
    bool may_grow_;
    PairChunk& out_;
    std::uint32_t begin_;
    std::uint32_t end_;
    const Pair* pairs_;
    Outcome* outcomes_;
    PairChunk chunk_;
    std::uint32_t next_ = 0; ///< The next free result.
    std::uint32_t last_ = 0;
    Result spare_;
    AnyForm<D, T> room_[2];
};

} // namespace graze::detail
