#pragma once

#include <graze/world/detail/step/narrow_phase.hpp>

namespace graze::detail {

/// The contacts and events of the last step. While every pair keeps its number of each, a step rewrites only those of
/// the pairs that are awake, in place. Otherwise the array is laid out anew in a second one.
template <int D, class T>
class Report {
public:
    explicit Report(std::pmr::memory_resource* memory)
        : contacts_(memory), spare_contacts_(memory), events_(memory), spare_events_(memory), heads_(memory),
          links_(memory) {}

    [[nodiscard]] std::span<const Contact<D, T>> contacts() const { return {contacts_.data(), contacts_.size()}; }
    [[nodiscard]] std::span<const Event> events() const { return {events_.data(), events_.size()}; }

    void reserve_for(const Report& other) {
        if (other.contacts_.size() > contacts_.capacity()) spare_contacts_.reserve(other.contacts_.size());
        if (other.events_.size() > events_.capacity()) spare_events_.reserve(other.events_.size());
        reserve_links(other.events_.size(), other.events_.size() == 0 ? 0 : other.heads_.size());
    }

    void copy(const Report& other) {
        if (other.contacts_.size() > contacts_.capacity()) std::swap(contacts_, spare_contacts_);
        if (other.events_.size() > events_.capacity()) std::swap(events_, spare_events_);
        contacts_ = other.contacts_;
        events_ = other.events_;
        linking_.request();
    }

    void shift_origin(const Vec<D, T>& point) {
        for (Contact<D, T>& contact : std::span(contacts_.data(), contacts_.size()))
            for (ContactPoint<D, T>& p : contact.manifold.points) p.position -= point;
    }

    /// Calls `fn(contact)` for those of one collider, until it returns false.
    template <class F>
    void for_each_contact_of(ColliderId id, F fn) const {
        linking_.finish([this] { link(); });
        for (std::uint32_t n = id.index < heads_.size() ? heads_[id.index] : none; n < events_.size();) {
            const Event& event = events_[n];
            // The head of a collider that touches nothing is junk, and fails here.
            if (event.contact_count == 0 || (event.a != id && event.b != id)) return;
            for (const Contact<D, T>& contact : contacts().subspan(event.first_contact, event.contact_count))
                if (!fn(contact)) return;
            n = links_[2 * n + (event.a == id ? 0 : 1)];
        }
    }

    /// Commits a step: it makes the narrow phase's outcomes those of the pairs. It allocates before it changes any.
    void write(const ColliderStore<D, T>& store, PairList<D, T>& list, NarrowPhase<D, T>& narrow,
               const Workers& workers) {
        ReportPlace old_end;
        ReportPlace end;
        bool moves_events = false;
        bool moves_contacts = false;
        bool has_news = false;
        std::size_t work = 0;
        for (PairChunk& chunk : std::span(narrow.chunks.data(), narrow.chunks.size())) {
            chunk.old_start = std::exchange(old_end, old_end + chunk.old_size);
            chunk.new_start = std::exchange(end, end + chunk.new_size);
            moves_events |= chunk.moves_events;
            moves_contacts |= chunk.moves_contacts;
            has_news |= chunk.has_news;
            work += chunk.changes + chunk.carried;
        }
        GRAZE_ASSERT(old_end.event == events_.size() && old_end.contact == contacts_.size(), "a pair was lost");
        if (moves_events) spare_events_.resize(end.event);
        if (moves_contacts) spare_contacts_.resize(end.contact);
        reserve_links(end.event, store.index_end());

        const Writer writer{store.marks(),
                            narrow.results.data(),
                            list,
                            narrow,
                            events_.data(),
                            contacts_.data(),
                            (moves_events ? spare_events_ : events_).data(),
                            (moves_contacts ? spare_contacts_ : contacts_).data(),
                            end};
        const bool is_long = work + (moves_contacts ? end.contact : 0) > 1024;
        // The last chunks are still in the cache.
        (is_long ? workers : Workers()).run(narrow.chunks.size(), [&](std::size_t n) {
            Writer::write(writer, narrow.chunks.size() - 1 - n);
        });
        if (moves_events) std::swap(events_, spare_events_);
        if (moves_contacts) std::swap(contacts_, spare_contacts_);
        if (moves_events || has_news) linking_.request();
    }

    /// The two arrays take turns, and both should have grown by the time that the scene is steady.
    void grow_spares() {
        spare_events_.clear();
        spare_events_.reserve(events_.size());
        spare_contacts_.clear();
        spare_contacts_.reserve(contacts_.size());
    }

private:
    friend class WorldLoader<D, T>;
    static constexpr std::uint32_t none = ~0U;
    struct Writer;

    void reserve_links(std::size_t events, std::size_t index_end) {
        if (links_.size() < 2 * events) links_.resize(2 * events);
        if (heads_.size() < index_end) heads_.resize(index_end);
    }

    GRAZE_DETAIL_OUTLINE void link() const {
        for (const Event& event : events_) heads_[event.a.index] = heads_[event.b.index] = none;
        for (std::uint32_t n = 0; n < events_.size(); ++n) {
            if (events_[n].contact_count == 0) continue;
            links_[2 * n] = std::exchange(heads_[events_[n].a.index], n);
            links_[2 * n + 1] = std::exchange(heads_[events_[n].b.index], n);
        }
    }

    RawBuffer<Contact<D, T>> contacts_;
    RawBuffer<Contact<D, T>> spare_contacts_;
    RawBuffer<Event> events_;
    RawBuffer<Event> spare_events_;
    Deferred linking_;                       ///< Guards the two below.
    mutable Buffer<std::uint32_t> heads_;    ///< By collider: its last event that has contacts.
    mutable RawBuffer<std::uint32_t> links_; ///< By event: the one before it, for `a` and for `b`.
};

/// An old array may be the new one too.
template <int D, class T>
struct Report<D, T>::Writer {
    using Outcome = detail::Outcome<D, T>;

    const std::uint8_t* marks;
    const typename NarrowPhase<D, T>::Result* results;
    PairList<D, T>& list;
    const NarrowPhase<D, T>& narrow;
    const Event* old_events;
    const Contact<D, T>* old_contacts;
    Event* events;
    Contact<D, T>* contacts;
    ReportPlace end;

    /// The outcomes are first dealt into lists, so that the work on each list has no branches to mispredict.
    /// It takes a copy, which no store can alias.
    GRAZE_DETAIL_OUTLINE static void write(Writer writer, std::size_t number) { writer.write(number); }

private:
    GRAZE_DETAIL_INLINE void write(std::size_t number) const {
        const PairChunk chunk = narrow.chunks[number];
        const Outcome* const outcomes = narrow.outcomes.data() + number * narrow.chunk_size;
        const std::uint16_t* const changes = narrow.changes.data() + number * narrow.chunk_size;
        ReportPlace places[most_pairs];       // By outcome: of its last event, and of its contacts.
        std::uint32_t shifts[most_pairs + 1]; // Of the contacts that follow so many changes.
        List anchored, fresh, going_on;
        ReportPlace from = chunk.old_start;
        ReportPlace to = chunk.new_start;
        for (std::uint32_t k = 0; k < chunk.changes; ++k) {
            const std::uint32_t n = changes[k];
            shifts[k] = to.contact - from.contact;
            const Outcome& outcome = outcomes[n];
            const ReportPlace was = chunk.old_start + outcome.was;
            if (was.event != from.event) to = pass_on(from, was, to);
            ListedPair& pair = *outcome.pair;
            from = was + pair.size();
            if (outcome.ends) {
                const Event& last = old_events[from.event - 1];
                events[to.event++] = {last, Phase::end, last.is_trigger};
            }
            const unsigned flags = outcome.flags;
            const bool is_tested = outcome.source == ContactSource::tested;
            const bool is_open = (flags & (ListedPair::touches | ListedPair::passes)) == ListedPair::touches;
            if ((flags & ListedPair::has_passage) != 0 && is_tested)
                list.passages[pair.slot].last = list.passages[pair.slot].next;
            anchored.add_if(is_tested & ((flags & ListedPair::anchored) != 0), n);
            fresh.add_if(is_open & is_tested, n);
            going_on.add_if(is_open & !is_tested, n);
            places[n] = to;
            to = to + ReportPlace{is_open, outcome.contacts};
            pair.contacts = outcome.contacts;
            pair.events = static_cast<std::uint8_t>(int{is_open} + int{outcome.ends});
            pair.flags = outcome.flags;
        }
        shifts[chunk.changes] = to.contact - from.contact;
        (void)pass_on(from, chunk.old_start + chunk.old_size, to);

        // Asked for all at once, what these lists will read comes in side by side.
        for (const std::uint32_t n : fresh.all()) {
            prefetch(outcomes[n].high, 1);
            prefetch(results + outcomes[n].result, sizeof(Contact<D, T>));
        }
        for (const std::uint32_t n : anchored.all()) prefetch(outcomes[n].high, 128);
        const std::span carried(narrow.carried.data() + number * narrow.chunk_size, chunk.carried);
        const auto place_of = [&](const Outcome& outcome) GRAZE_DETAIL_LAMBDA {
            return contacts + (chunk.old_start.contact + outcome.was.contact + shifts[outcome.result]);
        };
        for (const std::uint32_t n : carried) {
            prefetch(&outcomes[n].high->pose.rotation, (D - 1) * 64);
            prefetch(&place_of(outcomes[n])->manifold, 128);
        }
        for (std::size_t first = 0; first < anchored.size; first += 8) {
            AnchorLanes<D, T> anchors;
            for (std::size_t lane = 0; lane < 8; ++lane) {
                const Outcome& outcome = outcomes[anchored.numbers[lesser(first + lane, anchored.size - 1)]];
                anchors.set(lane, *outcome.low, *outcome.high, list.anchors[outcome.pair->slot]);
            }
            anchors.keep();
        }
        for (const std::uint32_t n : fresh.all()) write_tested(outcomes[n], places[n]);
        for (const std::uint32_t n : going_on.all())
            write_kept(outcomes[n], chunk.old_start.contact + outcomes[n].was.contact, places[n]);
        for (const std::uint32_t n : carried) {
            const Outcome& outcome = outcomes[n];
            const PairMotion<D, T> motion(*outcome.low, (marks[outcome.pair->low] & mark::posed) != 0, *outcome.high,
                                          (marks[outcome.pair->high] & mark::posed) != 0);
            for (Contact<D, T>& contact : std::span(place_of(outcome), outcome.contacts))
                motion.carry(contact.manifold);
        }
    }

    static constexpr std::uint32_t most_pairs = NarrowPhase<D, T>::most_pairs;

    struct List {
        std::uint16_t numbers[most_pairs];
        std::size_t size = 0;

        GRAZE_DETAIL_INLINE void add_if(bool is_wanted, std::uint32_t n) {
            numbers[size] = static_cast<std::uint16_t>(n);
            size += is_wanted;
        }
        [[nodiscard]] std::span<const std::uint16_t> all() const { return {numbers, size}; }
    };

    /// For a run of pairs whose events stay as they are. It returns the end of their new place.
    [[nodiscard]] GRAZE_DETAIL_INLINE ReportPlace pass_on(ReportPlace from, ReportPlace until, ReportPlace to) const {
        const ReportPlace size{until.event - from.event, until.contact - from.contact};
        if (contacts != old_contacts) std::copy_n(old_contacts + from.contact, size.contact, contacts + to.contact);
        if (events != old_events) std::copy_n(old_events + from.event, size.event, events + to.event);
        if (to.contact != from.contact)
            for (Event& event : std::span(events + to.event, size.event))
                event.first_contact += to.contact - from.contact;
        return to + size;
    }

    [[nodiscard]] GRAZE_DETAIL_INLINE ColliderPair names_of(const Outcome& outcome) const {
        const ListedPair& pair = *outcome.pair;
        return {{pair.low, outcome.low->generation},
                {pair.high, outcome.high->generation},
                outcome.low->user,
                outcome.high->user};
    }

    GRAZE_DETAIL_INLINE void write_event(const Outcome& outcome, const ColliderPair& names, ReportPlace to, T t) const {
        const Collider<D, T>& low = *outcome.low;
        const Collider<D, T>& high = *outcome.high;
        prefetch(events + lesser(to.event + 16, end.event), 1);
        prefetch(contacts + lesser(to.contact + 12, end.contact), sizeof(Contact<D, T>));
        Event& event = events[to.event];
        static_cast<ColliderPair&>(event) = names;
        if (high.is_trigger) {
            std::swap(event.a, event.b);
            std::swap(event.user_a, event.user_b);
        }
        event.phase = outcome.begins ? Phase::begin : Phase::stay;
        event.is_trigger = low.is_trigger | high.is_trigger;
        event.t = t;
        event.first_contact = to.contact;
        event.contact_count = outcome.contacts;
    }

    GRAZE_DETAIL_INLINE void write_tested(const Outcome& outcome, ReportPlace to) const {
        const ColliderPair names = names_of(outcome);
        const auto* result = results + outcome.result;
        write_event(outcome, names, to, result->t);
        for (std::uint32_t n = 0; n < outcome.contacts; ++n) {
            if (n != 0) result = results + result->next;
            Contact<D, T>& contact = contacts[to.contact + n];
            static_cast<ColliderPair&>(contact) = names;
            contact.manifold = *result->manifold; // NOLINT(bugprone-unchecked-optional-access)
            contact.t = result->t;
        }
    }

    GRAZE_DETAIL_INLINE void write_kept(const Outcome& outcome, std::uint32_t first, ReportPlace to) const {
        write_event(outcome, names_of(outcome), to, 1);
        if (contacts != old_contacts) std::copy_n(old_contacts + first, outcome.contacts, contacts + to.contact);
    }
};

} // namespace graze::detail
