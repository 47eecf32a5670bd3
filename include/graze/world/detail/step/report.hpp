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
            work += chunk.outcomes;
        }
        GRAZE_ASSERT(old_end.event == events_.size() && old_end.contact == contacts_.size(), "a pair was lost");
        if (moves_events) spare_events_.resize(end.event);
        if (moves_contacts) spare_contacts_.resize(end.contact);
        reserve_links(end.event, store.index_end());

        const Writer writer{store,
                            list,
                            narrow,
                            events_.data(),
                            contacts_.data(),
                            (moves_events ? spare_events_ : events_).data(),
                            (moves_contacts ? spare_contacts_ : contacts_).data(),
                            old_end,
                            end};
        const bool is_long = work + (moves_contacts ? end.contact : 0) > 1024;
        (is_long ? workers : Workers()).run(narrow.chunks.size(), [&](std::size_t n) { writer.write(n); });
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
    const ColliderStore<D, T>& store;
    PairList<D, T>& list;
    const NarrowPhase<D, T>& narrow;
    const Event* old_events;
    const Contact<D, T>* old_contacts;
    Event* events;
    Contact<D, T>* contacts;
    ReportPlace old_end;
    ReportPlace end;

    GRAZE_DETAIL_OUTLINE void write(std::size_t number) const {
        const PairChunk& chunk = narrow.chunks[number];
        const Outcome* const outcomes = narrow.outcomes.data() + number * narrow.chunk_size;
        ReportPlace from = chunk.old_start;
        ReportPlace to = chunk.new_start;
        for (std::uint32_t n = 0; n < chunk.outcomes; ++n) {
            const Outcome& outcome = outcomes[n];
            fetch_ahead(list.pairs[outcomes[lesser(n + 8, chunk.outcomes - 1)].pair], from, to);
            const ReportPlace was = chunk.old_start + outcome.was;
            if (was.event != from.event) to = pass_on(from, was, to);
            Pair& pair = list.pairs[outcome.pair];
            from = was + ReportPlace{pair.events, pair.contacts};
            if (outcome.source == Outcome::Source::carried && outcome.flags == pair.flags) {
                // It is open, since else it would have no outcome.
                if (events != old_events) events[to.event] = old_events[was.event];
                if (to.contact != was.contact) events[to.event].first_contact = to.contact;
                carry_on(pair, was, to, true);
                to = to + ReportPlace{1, pair.contacts};
                continue;
            }
            pair.events = write(outcome, pair, was, to);
            pair.contacts = outcome.contacts;
            pair.flags = outcome.flags;
            to = to + ReportPlace{pair.events, pair.contacts};
        }
        (void)pass_on(from, chunk.old_start + chunk.old_size, to);
    }

private:
    GRAZE_DETAIL_INLINE void fetch_ahead(const Pair& pair, ReportPlace from, ReportPlace to) const {
        prefetch(&store[pair.high], sizeof(Collider<D, T>));
        prefetch(old_contacts + lesser(from.contact + 8, old_end.contact), sizeof(Contact<D, T>));
        prefetch(contacts + lesser(to.contact + 8, end.contact), sizeof(Contact<D, T>));
        prefetch(events + lesser(to.event + 12, end.event), 1);
    }

    /// For a run of pairs that sleep. It returns the end of their new place.
    [[nodiscard]] ReportPlace pass_on(ReportPlace from, ReportPlace until, ReportPlace to) const {
        const ReportPlace size{until.event - from.event, until.contact - from.contact};
        if (contacts != old_contacts) std::copy_n(old_contacts + from.contact, size.contact, contacts + to.contact);
        if (events != old_events) std::copy_n(old_events + from.event, size.event, events + to.event);
        if (to.contact != from.contact)
            for (Event& event : std::span(events + to.event, size.event))
                event.first_contact += to.contact - from.contact;
        return to + size;
    }

    GRAZE_DETAIL_INLINE void carry_on(const Pair& pair, ReportPlace was, ReportPlace to, bool has_moved) const {
        const StepMotion<D, T> a(store[pair.low], (store.marks()[pair.low] & mark::posed) != 0);
        const StepMotion<D, T> b(store[pair.high], (store.marks()[pair.high] & mark::posed) != 0);
        for (std::uint32_t n = 0; n < pair.contacts; ++n) {
            Contact<D, T>& contact = contacts[to.contact + n];
            const Contact<D, T>& old = old_contacts[was.contact + n];
            if (contacts != old_contacts) contact = old;
            if (has_moved) carry(old.manifold, a, b, contact.manifold);
        }
    }

    /// Returns how many events it wrote.
    GRAZE_DETAIL_INLINE std::uint8_t write(const Outcome& outcome, const Pair& pair, ReportPlace was,
                                           ReportPlace to) const {
        if (outcome.ends) {
            const Event last = old_events[was.event + pair.events - 1];
            events[to.event++] = {last, Phase::end, last.is_trigger};
        }
        const Collider<D, T>& low = store[pair.low];
        const Collider<D, T>& high = store[pair.high];
        const bool is_tested = outcome.source == Outcome::Source::tested;
        if (is_tested && (outcome.flags & Pair::anchored) != 0) list.anchors[pair.slot] = {low, high};
        if (is_tested && (outcome.flags & Pair::has_passage) != 0)
            list.passages[pair.slot].last = list.passages[pair.slot].next;
        if ((outcome.flags & (Pair::touches | Pair::passes)) != Pair::touches) return outcome.ends;

        ColliderPair who{{pair.low, low.generation}, {pair.high, high.generation}, low.user, high.user};
        if (high.is_trigger) who = {who.b, who.a, who.user_b, who.user_a};
        const T t = is_tested ? narrow.results[outcome.result].t : 1;
        events[to.event] = {who,
                            outcome.begins ? Phase::begin : Phase::stay,
                            low.is_trigger || high.is_trigger,
                            t,
                            to.contact,
                            outcome.contacts};
        Contact<D, T>* const own = contacts + to.contact;
        if (is_tested) {
            for (std::uint32_t n = 0, at = outcome.result; n < outcome.contacts; ++n) {
                if (n != 0) at = narrow.results[at].next;
                static_cast<ColliderPair&>(own[n]) = who;
                own[n].manifold = narrow.results[at].manifold;
                own[n].t = narrow.results[at].t;
            }
        } else {
            carry_on(pair, was, to, outcome.source == Outcome::Source::carried);
        }
        return static_cast<std::uint8_t>(outcome.ends + 1);
    }
};

} // namespace graze::detail
