#pragma once

#include <graze/broad/detail/bvh/bvh_index.hpp>
#include <graze/broad/detail/neighbour_list.hpp>
#include <graze/broad/detail/sweep/sweep_index.hpp>

namespace graze::detail {

/// A `BoxIndex` that sweeps all boxes while many move. While few do, it is split: those that rest wait in a tree with
/// their pairs kept, and only the awake ones are swept and tested against the tree.
///
/// A resting box that changes wakes at once. Awake ones that have come to rest go back in batches, when they have
/// cost about as much as a new tree would.
template <int D, Scalar T>
class AdaptiveIndex {
public:
    explicit AdaptiveIndex(std::pmr::memory_resource* memory)
        : sweep_(memory), tree_(memory), resting_(memory), resting_pairs_(memory), roles_(memory), awake_(memory),
          states_(memory) {}

    void clear() {
        sweep_.clear();
        is_split_ = false;
        calm_ = 0;
        patience_ = least_patience;
    }

    void refresh(const BoxStore<D, T>& store, const Workers& workers) {
        ++clock_;
        const std::size_t count = store.boxes().size();
        bool stale = store.change_count() != 0;
        if (is_split_) {
            is_split_ = store.change_count() <= count / 3;
            if (is_split_) absorb(store);
            is_split_ = is_split_ && awake_.size() <= count / 3;
            if (is_split_ && idle_cost_ > 3 * count) {
                split(store);
                stale = true;
            }
            // A split that did not last was wasted, so the next one waits longer.
            if (!is_split_) patience_ = clock_ - split_at_ < 32 ? lesser(patience_ * 4, 1024U) : least_patience;
            stale |= !is_split_;
        } else {
            calm_ = store.change_count() <= count / 5 && count >= 64 ? calm_ + 1 : 0;
            if (calm_ >= patience_) {
                calm_ = 0;
                awake_.clear();
                states_.clear();
                split_at_ = clock_;
                split(store);
                if (!is_split_) patience_ = lesser(patience_ * 4, 1024U);
                stale = true;
            }
        }
        if (stale) sweep_.build(is_split_ ? awake_ : store.boxes(), workers);
    }

    [[nodiscard]] std::uint32_t chunk_count() const {
        return sweep_.chunk_count() + (is_split_ ? 1 + chunks_for(awake_.size(), awake_a_chunk) : 0);
    }

    void find_pairs(std::uint32_t chunk, PairSink& sink) const {
        if (chunk < sweep_.chunk_count()) return sweep_.find_pairs(chunk, sink);
        chunk -= sweep_.chunk_count();
        if (chunk == 0) return sink.add_all(resting_pairs_.data(), resting_pairs_.size());
        pair_with_resting((chunk - 1) * awake_a_chunk, lesser(chunk * awake_a_chunk, awake_.size()), sink);
    }

    bool query(const Aabb<D, T>& box, BoxVisitor visit) const {
        return (!is_split_ || tree_.query(box, [&](std::uint32_t id) { return !rests(id) || visit(id); })) &&
               sweep_.query(box, visit);
    }

    bool raycast(RayProbe<D, T>& probe, RayVisitor<T> visit) const {
        return (!is_split_ ||
                tree_.raycast(probe, [&](std::uint32_t id, T t) { return rests(id) ? visit(id, t) : t; })) &&
               sweep_.raycast(probe, visit);
    }

    bool list_cells(CellVisitor<D, T> visit) const {
        return (!is_split_ || tree_.list_cells(visit)) && sweep_.list_cells(visit);
    }

private:
    /// An id's role is one of these, or its place among the awake boxes.
    static constexpr std::uint32_t absent = ~0U;
    static constexpr std::uint32_t resting = ~1U;

    static constexpr std::uint32_t least_patience = 2;
    static constexpr std::uint32_t idle_after = 8;
    static constexpr std::uint32_t awake_a_chunk = 256;
    /// A heap of boxes can have quadratically many pairs, and those are not kept.
    static constexpr std::size_t most_pairs_a_box = 16;

    struct AwakeState {
        NeighbourList<D, T> neighbours;
        std::uint32_t moved_at;
    };

    [[nodiscard]] GRAZE_DETAIL_INLINE bool rests(std::uint32_t id) const { return roles_[id] == resting; }
    [[nodiscard]] bool is_idle(std::uint32_t place) const { return clock_ - states_[place].moved_at > idle_after; }

    GRAZE_DETAIL_INLINE void follow(const BoxStore<D, T>& store, std::uint32_t place, const Aabb<D, T>& now) {
        states_[place].neighbours.follow(awake_[place], now, [&](const Aabb<D, T>& reach, const auto& visit) {
            tree_.query(reach, [&](std::uint32_t id) {
                return !rests(id) || store.has_changed(id) || visit(id, [&] { return store.box_of(id); });
            });
        });
        awake_.set(place, now);
    }

    void pair_with_resting(std::uint32_t begin, std::uint32_t end, PairSink& sink) const {
        std::uint32_t hits[(awake_a_chunk + 1) * box_lanes];
        std::size_t hit_count = 0;
        for (std::uint32_t i = begin; i < end; ++i) {
            hit_count += list_lanes(states_[i].neighbours.met_by(awake_[i]), i * box_lanes, hits + hit_count);
            if (!states_[i].neighbours.has_overflowed()) [[likely]]
                continue;
            tree_.query(awake_[i], [&](std::uint32_t id) {
                if (rests(id)) sink.add(awake_.ids()[i], id);
                return true;
            });
        }
        for (std::size_t n = 0; n < hit_count; ++n) {
            const std::uint32_t id = states_[hits[n] / box_lanes].neighbours.candidate(hits[n] % box_lanes);
            if (rests(id)) sink.add(awake_.ids()[hits[n] / box_lanes], id);
        }
    }

    void add_awake(std::uint32_t id, const Aabb<D, T>& box) {
        roles_[id] = awake_.size();
        awake_.push_back(id, box);
        states_.push_back({{}, clock_});
    }

    void remove_awake(std::uint32_t place) {
        const std::uint32_t id = awake_.ids()[place];
        roles_[awake_.ids()[awake_.size() - 1]] = place;
        roles_[id] = absent;
        awake_.erase(place);
        states_[place] = states_[states_.size() - 1];
        states_.resize(states_.size() - 1);
    }

    void absorb(const BoxStore<D, T>& store) {
        while (roles_.size() < store.id_end()) roles_.push_back(absent);
        bool woke = false;
        for (const std::uint32_t id : store.changed()) {
            if (roles_[id] >= resting || !store.contains(id)) [[unlikely]] {
                woke |= rests(id);
                if (roles_[id] < resting) remove_awake(roles_[id]);
                roles_[id] = absent;
                if (!store.contains(id)) continue;
                add_awake(id, store.box_of(id));
            }
            states_[roles_[id]].moved_at = clock_;
            follow(store, roles_[id], store.box_of(id));
        }
        if (woke) {
            std::size_t kept = 0;
            for (const IdPair pair : resting_pairs_) {
                resting_pairs_[kept] = pair;
                kept += static_cast<std::size_t>(rests(pair.low) && rests(pair.high));
            }
            resting_pairs_.resize(kept);
        }
        if (clock_ % idle_after == 0) {
            for (std::uint32_t i = 0; i < awake_.size(); ++i) idle_cost_ += is_idle(i) ? idle_after : 0;
        }
    }

    /// Puts every box to rest, except those that have just changed and the awake ones that are not idle.
    void split(const BoxStore<D, T>& store) {
        const BoxList<D, T>& boxes = store.boxes();
        for (std::uint32_t i = awake_.size(); i-- > 0;)
            if (is_idle(i)) remove_awake(i);
        roles_.clear();
        while (roles_.size() < store.id_end()) roles_.push_back(absent);
        for (std::uint32_t i = 0; i < awake_.size(); ++i) roles_[awake_.ids()[i]] = i;
        const std::size_t room = 2 * greater<std::size_t>(awake_.size(), store.change_count()) + 16;
        awake_.reserve(room);
        states_.reserve(room);
        resting_.clear();
        resting_.reserve(boxes.size());
        for (std::uint32_t i = 0; i < boxes.size(); ++i) {
            const std::uint32_t id = boxes.ids()[i];
            if (roles_[id] != absent) continue;
            if (store.has_changed(id)) {
                add_awake(id, boxes[i]);
            } else {
                roles_[id] = resting;
                resting_.push_back(id, boxes[i]);
            }
        }
        tree_.build(resting_);

        resting_pairs_.clear();
        const auto keep = [&](const IdPair* pairs, std::size_t count) {
            for (std::size_t i = 0; i < count; ++i) resting_pairs_.push_back(pairs[i]);
            return resting_pairs_.size() <= most_pairs_a_box * boxes.size();
        };
        PairSink sink(keep);
        for (std::uint32_t chunk = 0; chunk < tree_.chunk_count() && !sink.stopped(); ++chunk)
            tree_.find_pairs(chunk, sink);
        sink.flush();
        is_split_ = !sink.stopped();
        idle_cost_ = 0;
        for (std::uint32_t i = 0; is_split_ && i < awake_.size(); ++i) {
            states_[i].neighbours.forget();
            follow(store, i, awake_[i]);
        }
    }

    SweepIndex<D, T> sweep_; ///< Of the awake boxes if split, and else of all.
    BvhIndex<D, T> tree_;    ///< Of the boxes that rested at the last split; `roles_` says which still do.
    BoxList<D, T> resting_;
    Buffer<IdPair> resting_pairs_;
    Buffer<std::uint32_t> roles_; ///< By id.
    BoxList<D, T> awake_;
    Buffer<AwakeState> states_;
    bool is_split_ = false;
    std::uint32_t clock_ = 0; ///< Counts refreshes.
    std::uint32_t split_at_ = 0;
    std::uint32_t calm_ = 0;                  ///< Refreshes in a row in which few boxes changed.
    std::uint32_t patience_ = least_patience; ///< How many of those call for a split.
    std::size_t idle_cost_ = 0;               ///< Summed over refreshes: the awake boxes that had come to rest.
};

} // namespace graze::detail
