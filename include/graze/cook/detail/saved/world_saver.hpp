#pragma once

#include <graze/cook/detail/saved/shape_table.hpp>
#include <graze/world/world.hpp>

// A world is its colliders and the results of its last step, which say what pairs are open. A hint has the rest of what
// a step keeps. Without that, the next step tests every pair afresh: no event is lost or repeated, but contacts that
// were being reused come out new.

namespace graze::detail {

inline constexpr std::uint32_t world_layout = 1;

/// Calls `use(count)` for each of a step's statistics.
template <class Statistics, class Use>
void each_statistic(Statistics& s, const Use& use) {
    for (auto* const count : {&s.colliders, &s.changed, &s.tested_pairs, &s.sleeping_pairs, &s.touching_pairs,
                              &s.contacts, &s.begins, &s.ends})
        use(*count);
}

template <int D, class T>
class WorldSaver {
public:
    WorldSaver(const ColliderStore<D, T>& store, const Step<D, T>& step, ByteWriter& out)
        : store_(store), step_(step), out_(out) {}

    Result<void> write() {
        ShapeWriter<D, T> table(out_);
        std::vector<std::uint32_t> shapes(store_.index_end());
        for (std::uint32_t i = 0; i < shapes.size(); ++i) {
            if (store_[i].is_live()) shapes[i] = table.add(store_.shape(i));
            if (table.refusal != nullptr) return Error{ErrorCode::unsupported, table.refusal, i};
        }
        table.finish();

        out_.put_numbers(store_.origin());
        out_.put(store_.reuse_distance());
        out_.put_count(shapes.size());
        for (std::uint32_t i = 0; i < shapes.size(); ++i) {
            out_.put(store_[i].generation);
            if (store_[i].is_live()) put_collider(i, shapes[i]);
        }
        std::vector<std::uint32_t> free;
        for (std::uint32_t i = store_.totals_.first_free; i != store_.none;
             i = static_cast<std::uint32_t>(store_[i].user))
            free.push_back(i);
        out_.put_count(free.size());
        out_.put_all<std::uint32_t>(free);

        put_events();
        put_passages();
        each_statistic(step_.statistics, [&](std::size_t count) { out_.put(std::uint64_t{count}); });
        out_.put_hint(world_layout, [&] { put_step(); });
        return {};
    }

private:
    void put_collider(std::uint32_t i, std::uint32_t shape) {
        const ColliderOptions<D, T> options = store_.options(i);
        const Collider<D, T>& c = store_[i];
        const bool has_start = c.is_swept || (store_.marks()[i] & mark::posed) != 0;
        out_.put(shape);
        out_.put_flags({c.is_enabled, options.is_static, options.is_trigger, options.is_fast, options.merge_contacts});
        out_.put_numbers(options.pose);
        out_.put(options.layers);
        out_.put(options.mask);
        out_.put(options.group);
        out_.put_numbers(options.one_way);
        out_.put(options.user);
        out_.put(options.margin);
        out_.put_flags({has_start, c.is_swept, (store_.marks()[i] & mark::reborn) != 0});
        if (has_start) out_.put_numbers(c.start);
    }

    void put_events() {
        out_.put_count(step_.report.events().size());
        for (const Event& event : step_.report.events()) {
            for (const std::uint32_t number : {event.a.index, event.a.generation, event.b.index, event.b.generation})
                out_.put(number);
            out_.put(event.user_a);
            out_.put(event.user_b);
            out_.put(static_cast<std::uint8_t>(event.phase));
            out_.put_flags({event.is_trigger});
            out_.put(event.t);
            out_.put(event.contact_count);
            for (const Contact<D, T>& contact :
                 step_.report.contacts().subspan(event.first_contact, event.contact_count)) {
                const Manifold<D, T>& m = contact.manifold;
                out_.put(contact.t);
                out_.put_numbers(m.normal);
                out_.put(m.depth);
                for (const std::uint32_t number : {m.part_a.child, m.part_a.element, m.part_b.child, m.part_b.element})
                    out_.put(number);
                out_.put(static_cast<std::uint8_t>(m.points.size()));
                for (const ContactPoint<D, T>& point : m.points) {
                    out_.put_numbers(point.position);
                    out_.put(point.depth);
                    out_.put(point.id);
                }
            }
        }
    }

    void put_passages() {
        const auto has_one = [](const ListedPair& pair) { return pair.has(ListedPair::has_passage); };
        const auto& pairs = step_.list_.pairs;
        out_.put_count(static_cast<std::size_t>(std::count_if(pairs.begin(), pairs.end(), has_one)));
        for (const ListedPair& pair : pairs) {
            if (!has_one(pair)) continue;
            const Passage<D, T>& passage = step_.list_.passages[pair.slot].last;
            out_.put(pair.low);
            out_.put(pair.high);
            out_.put_flags({passage.is_open, pair.has(ListedPair::passes)});
            out_.put_numbers(passage.offset);
            out_.put(passage.held);
        }
    }

    void put_step() {
        out_.put(step_.clock_);
        out_.put_flags({step_.has_news_, store_.has_merging()});
        for (std::uint32_t i = 0; i < store_.index_end(); ++i) {
            out_.put(store_.marks()[i]);
            if (!store_[i].is_enabled) continue;
            out_.put_flags({store_[i].is_streak});
            out_.put_numbers(store_[i].envelope);
        }
        out_.put_count(store_.edits().size());
        for (const auto& edit : store_.edits()) {
            out_.put(edit.collider);
            out_.put_numbers(edit.box);
        }
        out_.put_count(step_.list_.pairs.size());
        for (const ListedPair& pair : step_.list_.pairs) {
            const bool is_anchored = pair.has(ListedPair::anchored) && pair.slot < step_.list_.anchors.size();
            out_.put(pair.low);
            out_.put(pair.high);
            out_.put_flags(
                {pair.has(ListedPair::has_news), pair.has(ListedPair::woken), pair.has(ListedPair::gone), is_anchored});
            if (is_anchored) out_.put_all<T>(step_.list_.anchors[pair.slot].numbers);
        }
    }

    const ColliderStore<D, T>& store_;
    const Step<D, T>& step_;
    ByteWriter& out_;
};

} // namespace graze::detail
