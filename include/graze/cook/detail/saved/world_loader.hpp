#pragma once

#include <graze/cook/detail/saved/world_saver.hpp>

namespace graze::detail {

/// Fills a new world. It believes nothing on which a step's indexing depends.
template <int D, class T>
class WorldLoader {
public:
    WorldLoader(ColliderStore<D, T>& store, DynamicIndex<D, T>& dynamics, Step<D, T>& step, ByteReader& in)
        : store_(store), dynamics_(dynamics), step_(step), in_(in), known_(store.memory()) {}

    Result<void> read() {
        ShapeReader<D, T> table(in_, store_.memory());
        store_.totals_.origin = in_.take_numbers<Wide<D>>();
        const T reuse = in_.take<T>();
        in_.require(is_finite(store_.origin()) && is_finite(reuse) && reuse >= 0);
        store_.set_reuse_distance(reuse);
        const std::uint32_t count = in_.take_count(4);
        in_.require(count <= broad_phase_id_limit);
        for (std::uint32_t i = 0; i < count && in_.is_sound(); ++i)
            if (!take_slot(i, table))
                return Error{ErrorCode::too_large, "the broad phase takes fewer colliders than were saved"};
        take_free_slots();
        take_events();
        take_passages();
        each_statistic(step_.statistics,
                       [&](std::size_t& n) { n = static_cast<std::size_t>(in_.take<std::uint64_t>()); });
        const ByteReader hint = in_.take_hint(world_layout);
        if (!in_.is_done()) return damaged_contents;

        if (take_step(hint, false)) static_cast<void>(take_step(hint, true));
        else list_known_pairs();
        return {};
    }

private:
    /// A pair that has events or a passage.
    struct Known {
        std::uint64_t key;
        std::uint32_t contacts = 0;
        std::uint8_t events = 0;
        unsigned flags = 0;
        Passage<D, T> passage{};
    };

    [[nodiscard]] static std::uint64_t key_of(std::uint32_t a, std::uint32_t b) {
        return std::uint64_t{lesser(a, b)} << 32 | greater(a, b);
    }

    [[nodiscard]] bool is_pair(std::uint32_t a, std::uint32_t b) const {
        return a != b && greater(a, b) < store_.index_end();
    }

    /// False if the broad phase is full.
    [[nodiscard]] bool take_slot(std::uint32_t i, ShapeReader<D, T>& table) {
        Collider<D, T> c;
        AnyShape<D, T> shape;
        ColliderOptions<D, T> options;
        c.generation = in_.take<std::uint32_t>();
        unsigned marks = mark::changed | mark::altered | mark::unpaired | mark::reborn;
        if (c.is_live()) {
            shape = table.take_shape();
            const auto flags = in_.take_flags<5>();
            options = {in_.take_numbers<Pose<D, T>>(),
                       in_.take<std::uint64_t>(),
                       in_.take<std::uint64_t>(),
                       in_.take<std::uint32_t>(),
                       flags[1],
                       flags[2],
                       flags[3],
                       in_.take_numbers<Vec<D, T>>(),
                       in_.take<std::uint64_t>(),
                       in_.take<T>(),
                       flags[4]};
            const auto [has_start, is_swept, is_reborn] = in_.take_flags<3>();
            const Pose<D, T> start = has_start ? in_.take_numbers<Pose<D, T>>() : options.pose;
            const bool has_front =
                options.one_way == Vec<D, T>(0) || std::abs(norm_squared(options.one_way) - 1) < T(1e-3);
            if (!in_.require(validate(options.pose) && validate(start) && is_finite(options.one_way) && has_front &&
                             is_finite(options.margin) && options.margin >= 0))
                return true;
            c.is_enabled = flags[0];
            c.measure(form_of(shape));
            c.set(options);
            c.start = start;
            c.has_moved = c.is_swept = is_swept && c.is_fast;
            marks ^= (is_reborn ? 0U : mark::reborn) | (has_start ? mark::posed : 0U) | (c.is_swept ? mark::swept : 0U);
        }
        store_.marks_.reserve(i + 1);
        if (!store_.rewrite(i, c, form_of(shape), marks, dynamics_)) return false;
        store_.marks_[i] = static_cast<std::uint8_t>(marks);
        auto& page = store_.pages_.of(i);
        page.shapes[i % store_.page_size] = shape;
        page.colliders[i % store_.page_size].one_way = options.one_way;
        if (c.has_moved) page.movers |= 1U << i % store_.page_size;
        store_.totals_.size += c.is_live();
        return true;
    }

    void take_free_slots() {
        const auto free = in_.take_all<std::uint32_t>(in_.take<std::uint32_t>());
        std::pmr::vector<bool> is_listed(store_.index_end(), false, store_.memory());
        for (std::size_t n = free.size; n-- > 0;) {
            const std::uint32_t i = free[n];
            if (!in_.require(i < is_listed.size() && !is_listed[i] && !store_[i].is_live() &&
                             store_[i].generation != 0))
                return;
            is_listed[i] = true;
            store_.pages_.of(i).colliders[i % store_.page_size].user = std::exchange(store_.totals_.first_free, i);
        }
    }

    [[nodiscard]] Manifold<D, T> take_manifold() {
        const auto take_part = [&] { return PartId{in_.take<std::uint32_t>(), in_.take<std::uint32_t>()}; };
        Manifold<D, T> m{in_.take_numbers<Vec<D, T>>(), in_.take<T>(), take_part(), take_part()};
        const std::size_t count = in_.take<std::uint8_t>();
        for (std::size_t i = 0; i < count; ++i)
            m.points.push_back({in_.take_numbers<Vec<D, T>>(), in_.take<T>(), in_.take<std::uint32_t>()});
        in_.require(count != 0 && count == m.points.size());
        return m;
    }

    /// A pair has one event, or an end and then a beginning.
    void take_events() {
        Report<D, T>& report = step_.report;
        const auto take_id = [&] { return ColliderId{in_.take<std::uint32_t>(), in_.take<std::uint32_t>()}; };
        for (std::uint32_t left = in_.take_count(46); left > 0; --left) {
            Event event{{take_id(), take_id(), in_.take<std::uint64_t>(), in_.take<std::uint64_t>()},
                        static_cast<Phase>(in_.take<std::uint8_t>()),
                        in_.take_flags<1>()[0],
                        in_.take<double>(),
                        0,
                        in_.take_count(16)};
            const bool ends = event.phase == Phase::end;
            const std::uint64_t key = key_of(event.a.index, event.b.index);
            const bool is_second = !known_.empty() && known_.back().key == key;
            const bool is_in_order =
                is_second ? known_.back().events == 1 && known_.back().flags == 0 && event.phase == Phase::begin
                          : known_.empty() || known_.back().key < key;
            if (!in_.require(is_in_order && is_pair(event.a.index, event.b.index) && event.phase <= Phase::end &&
                             (event.contact_count == 0) == (ends || event.is_trigger)))
                return;
            if (!is_second) known_.push_back({key});
            known_.back().events += 1;
            known_.back().contacts = event.contact_count;
            known_.back().flags = ends ? 0 : ListedPair::touches;
            if (!ends) event.first_contact = static_cast<std::uint32_t>(report.contacts_.size());
            report.events_.push_back(event);
            for (std::uint32_t n = 0; n < event.contact_count; ++n) {
                const T t = in_.take<T>();
                report.contacts_.push_back({event, take_manifold(), t});
            }
        }
        report.reserve_links(report.events_.size(), store_.index_end());
        report.linking_.request();
    }

    void take_passages() {
        const auto by_key = [](const Known& a, const Known& b) { return a.key < b.key; };
        const auto with_events = static_cast<std::ptrdiff_t>(known_.size());
        std::uint64_t last = 0;
        for (std::uint32_t left = in_.take_count(9); left > 0; --left) {
            const auto low = in_.take<std::uint32_t>();
            const auto high = in_.take<std::uint32_t>();
            const auto [is_open, passes] = in_.take_flags<2>();
            const Passage<D, T> passage{in_.take_numbers<Vec<D, T>>(), in_.take<T>(), is_open};
            const Known wanted{key_of(low, high)};
            if (!in_.require(is_pair(low, high) && std::exchange(last, wanted.key) < wanted.key)) return;
            const auto found = std::lower_bound(known_.begin(), known_.begin() + with_events, wanted, by_key);
            if (found == known_.begin() + with_events || found->key != wanted.key) known_.push_back(wanted);
            Known& pair = known_.back().key == wanted.key ? known_.back() : *found;
            in_.require(!passes || pair.flags == 0);
            pair.flags |= ListedPair::has_passage | (passes ? ListedPair::touches | ListedPair::passes : 0U);
            pair.passage = passage;
            store_.totals_.has_one_way = true;
        }
        std::sort(known_.begin(), known_.end(), by_key);
    }

    /// `flags` are added to those that follow from what is known.
    ListedPair& list(const Known& known, unsigned flags) {
        ListedPair& pair =
            step_.list_.append(static_cast<std::uint32_t>(known.key >> 32), static_cast<std::uint32_t>(known.key));
        step_.list_.fit_caches(store_);
        pair.contacts = known.contacts;
        pair.events = known.events;
        pair.flags = static_cast<std::uint8_t>(known.flags | flags);
        if (pair.has(ListedPair::has_passage)) step_.list_.passages[pair.slot].last = known.passage;
        return pair;
    }

    /// Every collider is marked, so the next step finds all other pairs.
    void list_known_pairs() {
        for (const Known& known : known_) list(known, ListedPair::has_news | ListedPair::woken);
        mark_anew([&](std::uint32_t i) { return store_.marks_[i]; });
    }

    template <std::invocable<std::uint32_t> MarksOf>
    void mark_anew(const MarksOf& marks_of) {
        store_.marked_.clear();
        store_.unpaired_.clear();
        store_.marked_.reserve(store_.index_end());
        store_.unpaired_.reserve(store_.index_end());
        for (std::uint32_t i = 0; i < store_.index_end(); ++i) {
            const unsigned marks = marks_of(i);
            store_.marks_[i] = 0;
            if (marks != 0) store_.add_marks(i, marks);
        }
    }

    /// Whether the hint is sound. Nothing changes unless it `applies` it.
    [[nodiscard]] bool take_step(ByteReader hint, bool applies) {
        const auto clock = hint.take<std::uint32_t>();
        const auto [has_news, has_merging] = hint.take_flags<2>();
        const auto take_marks = [&](std::uint32_t i) {
            const auto marks = hint.take<std::uint8_t>();
            if (store_[i].is_enabled) take_envelope(hint, i, applies);
            return marks;
        };
        if (applies) {
            step_.clock_ = clock;
            step_.has_news_ = has_news;
            store_.totals_.has_merging |= has_merging;
            mark_anew(take_marks);
        } else {
            for (std::uint32_t i = 0; i < store_.index_end(); ++i) static_cast<void>(take_marks(i));
        }
        const std::uint32_t edit_count = hint.take_count(4);
        if (!hint.require(edit_count <= std::size(store_.totals_.edits))) return false;
        for (std::uint32_t n = 0; n < edit_count; ++n)
            store_.totals_.edits[n] = {hint.take<std::uint32_t>(), hint.take_numbers<Aabb<D, T>>()};
        if (applies) store_.totals_.edit_count = edit_count;

        auto next = known_.begin();
        std::uint64_t last = 0;
        for (std::uint32_t left = hint.take_count(9); left > 0; --left) {
            const auto low = hint.take<std::uint32_t>();
            const auto high = hint.take<std::uint32_t>();
            const auto flags = hint.take_flags<4>();
            const auto anchor = hint.take_all<T>(flags[3] ? Anchor<D, T>::size : 0);
            const std::uint64_t key = key_of(low, high);
            if (!hint.require(is_pair(low, high) && std::exchange(last, key) < key)) return false;
            const Known known = next != known_.end() && next->key == key ? *next++ : Known{key};
            // Two events, or an end, last for one step only.
            const bool must_have_news =
                known.events > ((known.flags & ListedPair::passes) == 0 ? known.flags & ListedPair::touches : 0);
            const bool is_alive = store_[low].is_enabled && store_[high].is_enabled;
            if (!applies) continue;
            const bool is_anchored = flags[3] && store_.reuse_distance() > 0;
            const ListedPair& pair = list(
                known,
                (flags[0] || must_have_news ? ListedPair::has_news : 0U) | (flags[1] ? ListedPair::woken : 0U) |
                    (flags[2] || (!is_alive && ((store_.marks()[low] | store_.marks()[high]) & mark::unpaired) == 0)
                         ? ListedPair::gone
                         : 0U) |
                    (is_anchored ? ListedPair::anchored : 0U));
            for (std::size_t k = 0; is_anchored && k < anchor.size; ++k)
                step_.list_.anchors[pair.slot].numbers[k] = anchor[k];
        }
        return hint.is_done() && next == known_.end();
    }

    void take_envelope(ByteReader& hint, std::uint32_t i, bool applies) {
        Collider<D, T>& c = store_.pages_.of(i).colliders[i % store_.page_size];
        const bool is_streak = hint.take_flags<1>()[0];
        const auto envelope = hint.take_numbers<Aabb<D, T>>();
        // The bounds that it has been given are as near to its own as any can be, but for rounding.
        hint.require(is_ordered(envelope) && boxes_meet(envelope, c.envelope));
        if (!applies) return;
        c.is_streak = is_streak;
        if (envelope == c.envelope) return;
        c.envelope = envelope;
        if (!c.is_static) dynamics_.move(i, envelope);
        (c.is_static ? store_.own_statics() : store_.movers_).move(i, envelope);
    }

    ColliderStore<D, T>& store_;
    DynamicIndex<D, T>& dynamics_;
    Step<D, T>& step_;
    ByteReader& in_;
    std::pmr::vector<Known> known_; ///< In order.
};

} // namespace graze::detail
