#pragma once

#include <graze/world/detail/step/report.hpp>
#include <graze/world/detail/store/collider_changes.hpp>

#include <functional>

namespace graze::detail {

using PairPredicate = std::function<bool(const ColliderPair&)>;

/// The stages of `collide(world)`, and what they keep from one step to the next.
template <int D, class T>
class Step {
public:
    explicit Step(std::pmr::memory_resource* memory)
        : report(memory), finder_(memory), list_(memory), narrow_phase_(memory), neighbours_(memory) {}

    Report<D, T> report;
    PairPredicate allows;
    StepStatistics statistics;

    /// If it throws, no more has changed than what it would work out again.
    void run(ColliderStore<D, T>& store, DynamicIndex<D, T>& dynamics, const Workers& workers);

    void reserve_for(const Step& other);
    /// All but `allows`.
    void copy(const Step& other);

    /// Has every pair that may have been carried along tested in the next step.
    void drop_anchors() {
        for (ListedPair& pair : pairs())
            if (pair.has(ListedPair::anchored)) pair.flags |= ListedPair::woken;
        has_news_ = true;
    }

private:
    friend class WorldSaver<D, T>;
    friend class WorldLoader<D, T>;

    [[nodiscard]] std::span<ListedPair> pairs() { return {list_.pairs.data(), list_.pairs.size()}; }

    [[nodiscard]] static bool is_candidate(const ColliderStore<D, T>& store, const ListedPair& pair) {
        return pair.is_awake(store.marks()) && !pair.has(ListedPair::gone) &&
               may_touch(store[pair.low], store[pair.high]);
    }

    /// A contact depends on the parts that its body would meet on its way out. For one that rests, those are within its
    /// own size; for one that is sunk, they may be anywhere.
    void wake_near_edits(const ColliderStore<D, T>& store) {
        std::size_t end = 0;
        for (ListedPair& pair : pairs()) {
            end += pair.contacts;
            if (((store.marks()[pair.low] | store.marks()[pair.high]) & mark::edited) == 0) continue;
            const auto contacts = report.contacts().subspan(end - pair.contacts, pair.contacts);
            for (const auto& [edited, place] : store.edits()) {
                if ((edited != pair.low && edited != pair.high) || !has_parts(store.kept_form(edited))) continue;
                const Collider<D, T>& body = store[pair.low ^ pair.high ^ edited];
                const auto is_sunk = [&](const Contact<D, T>& c) {
                    return c.manifold.depth >= least_component(body.half) / 4;
                };
                const Aabb<D, T> reach = expand(body.box, greatest_component(body.box.size()));
                if (boxes_meet(store.kept_form(edited).parts.to_world(place), reach) ||
                    std::any_of(contacts.begin(), contacts.end(), is_sunk))
                    pair.flags |= ListedPair::woken;
            }
        }
    }

    /// A collider that merges feels its static neighbours as one, so all its pairs are tested when any of them changes.
    void wake_merging(ColliderStore<D, T>& store) {
        for (const ListedPair& pair : pairs()) {
            for (const std::uint32_t body : {pair.low, pair.high}) {
                const std::uint32_t other = pair.low ^ pair.high ^ body;
                const std::uint8_t marks = store.marks()[other];
                if (((marks & mark::changed) == 0 && !pair.has(ListedPair::woken)) || !store[body].merges ||
                    store[body].is_static)
                    continue;
                if (store[other].is_static || (marks & mark::was_static) != 0) store.wake(body);
            }
        }
    }

    void ask(const ColliderStore<D, T>& store) {
        for (ListedPair& pair : pairs()) {
            pair.flags &= static_cast<std::uint8_t>(~ListedPair::refused);
            if (!allows || !is_candidate(store, pair)) continue;
            const std::uint32_t a = store[pair.high].is_trigger ? pair.high : pair.low;
            const std::uint32_t b = pair.low ^ pair.high ^ a;
            if (!allows({store.id_of(a), store.id_of(b), store[a].user, store[b].user}))
                pair.flags |= ListedPair::refused;
        }
    }

    void list_neighbours(const ColliderStore<D, T>& store) {
        for (const ListedPair& pair : pairs()) {
            if (!is_candidate(store, pair) || pair.has(ListedPair::refused)) continue;
            if (feels_as_scenery(store, pair.low, pair.high)) neighbours_.push_back({pair.low, pair.high});
            if (feels_as_scenery(store, pair.high, pair.low)) neighbours_.push_back({pair.high, pair.low});
        }
        std::sort(neighbours_.data(), neighbours_.data() + neighbours_.size());
    }

    PairFinder<D, T> finder_;
    PairList<D, T> list_;
    NarrowPhase<D, T> narrow_phase_;
    Buffer<Neighbour> neighbours_;
    std::uint32_t clock_ = 0; ///< Counts the steps in which anything had changed.
    bool has_news_ = false;
    bool has_asked_ = false; ///< Whether a step that failed may have left pairs refused.
};

template <int D, class T>
void Step<D, T>::run(ColliderStore<D, T>& store, DynamicIndex<D, T>& dynamics, const Workers& workers) {
    report.grow_spares();
    if (store.marked().size() == 0 && !has_news_) {
        const std::size_t touching = statistics.touching_pairs;
        statistics = {store.size(), 0, 0, touching, touching, statistics.contacts};
        return;
    }
    if (store.unpaired().size() != 0) {
        finder_.find(store, dynamics, workers);
        list_.merge(finder_, store);
        store.note_paired();
    }
    list_.fit_caches(store);

    if (!store.edits().empty()) wake_near_edits(store);
    if (store.has_merging()) wake_merging(store);
    has_asked_ |= static_cast<bool>(allows);
    if (has_asked_) ask(store);
    neighbours_.clear();
    if (store.has_merging()) list_neighbours(store);
    narrow_phase_.run({store, list_, {neighbours_.data(), neighbours_.size()}, clock_}, workers);
    report.write(store, list_, narrow_phase_, workers);

    statistics = {store.size()};
    has_news_ = has_asked_ = false;
    for (const PairChunk& chunk : narrow_phase_.chunks) {
        statistics.tested_pairs += chunk.tested;
        statistics.sleeping_pairs -= chunk.renewed;
        statistics.begins += chunk.begins;
        statistics.ends += chunk.ends;
        has_news_ |= chunk.has_news;
    }
    statistics.touching_pairs = report.events().size() - statistics.ends;
    statistics.sleeping_pairs += statistics.touching_pairs;
    statistics.contacts = report.contacts().size();
    ++clock_;
    statistics.changed = store.settle();
}

template <int D, class T>
void Step<D, T>::reserve_for(const Step& other) {
    report.reserve_for(other.report);
    list_.reserve_for(other.list_);
}

template <int D, class T>
void Step<D, T>::copy(const Step& other) {
    report.copy(other.report);
    list_.copy(other.list_);
    statistics = other.statistics;
    clock_ = other.clock_;
    has_news_ = other.has_news_;
    has_asked_ = other.has_asked_;
}

#define GRAZE_DETAIL_STEP_CODE(EMIT, D) EMIT class Step<D, float>;
GRAZE_DETAIL_EXTERN(GRAZE_DETAIL_STEP_CODE)

} // namespace graze::detail
