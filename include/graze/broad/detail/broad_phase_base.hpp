#pragma once

#include <graze/broad/broad_phase.hpp>
#include <graze/broad/detail/backlog.hpp>
#include <graze/broad/detail/box_store.hpp>
#include <graze/broad/detail/pair_pages.hpp>
#include <graze/broad/detail/probes.hpp>
#include <graze/core/callback.hpp>
#include <graze/core/detail/undo.hpp>

namespace graze::detail {

/// Takes a cell and its level; false stops the listing.
template <int D, Scalar T>
using CellVisitor = CallRef<bool(const Aabb<D, T>&, int)>;

/// What sets one strategy apart: a snapshot of the ordered boxes, arranged for searching.
///
/// Pairs come in chunks that share no state, so they can run on any threads; in ascending order they give the one
/// order of pairs. The searches return false if they were stopped.
///
/// It is made by `build(boxes)`, or by `refresh(store, workers)` if it can use threads or a list of what has changed.
template <class I, int D, class T>
concept BoxIndex = requires(I& index, const I& built, std::uint32_t chunk, PairSink& sink, const Aabb<D, T>& box,
                            BoxVisitor on_box, RayProbe<D, T>& ray, RayVisitor<T> on_ray, CellVisitor<D, T> on_cell) {
    index.clear();
    { built.chunk_count() } -> std::same_as<std::uint32_t>;
    built.find_pairs(chunk, sink);
    { built.query(box, on_box) } -> std::same_as<bool>;
    { built.raycast(ray, on_ray) } -> std::same_as<bool>;
    { built.list_cells(on_cell) } -> std::same_as<bool>;
};

/// The operations of every built-in broad phase. Changes go to the store; a search reads the index for the ids that
/// have not changed since it was built, and the store for the rest.
///
/// A callback may search the broad phase that calls it, but not change it.
template <int D, Scalar T, BoxIndex<D, T> Index>
class BroadPhaseBase {
    static_assert(D == 2 || D == 3);

public:
    /// False if `id` is present, or not below `broad_phase_id_limit`. Memory grows with the greatest id.
    bool insert(std::uint32_t id, const Aabb<D, T>& box) {
        keep_up();
        return store_.insert(id, box);
    }

    /// False if `id` is absent.
    GRAZE_DETAIL_INLINE bool move(std::uint32_t id, const Aabb<D, T>& box) {
        keep_up();
        return store_.move(id, box);
    }

    /// False if `id` is absent.
    bool remove(std::uint32_t id) {
        keep_up();
        return store_.remove(id);
    }

    /// Makes room, so that `insert` does not allocate for ids below `count`.
    void reserve(std::size_t count) { store_.reserve(lesser<std::size_t>(count, broad_phase_id_limit)); }

    /// Keeps the memory and the hints.
    void clear() {
        store_.clear();
        index_.clear();
        backlog_.clear();
    }

    /// Inert boxes count.
    [[nodiscard]] std::size_t size() const { return store_.boxes().size(); }
    [[nodiscard]] bool contains(std::uint32_t id) const { return store_.contains(id); }

    /// Makes searches fast again after changes. Free while fewer than the square root of `size()` boxes have changed.
    void update() {
        // Checking that many boxes in each search costs about what their share of a rebuild would.
        if (squared(std::uint64_t{store_.change_count()}) >= size()) rebuild({});
    }

    /// Updates, then calls `fn(i, j)` once for each pair of overlapping boxes, with i < j.
    template <Callback<std::uint32_t, std::uint32_t> F>
    void for_each_pair(F&& fn) {
        report_pairs(fn, {});
    }

    /// The same pairs in the same order, found on the executor's threads. `fn` runs on the calling thread.
    template <Callback<std::uint32_t, std::uint32_t> F, Executor E>
    void for_each_pair(F&& fn, E&& executor) {
        report_pairs(fn, Workers(executor));
    }

    /// Calls `fn(id)` once for each box that overlaps `box`, whether or not `update()` has run.
    template <Callback<std::uint32_t> F>
    void query(const Aabb<D, T>& box, F&& fn) const {
        if constexpr (std::same_as<std::remove_cvref_t<F>, BoxVisitor>) search(box, fn);
        else search(box, [&](std::uint32_t id) { return notify(fn, std::uint32_t{id}); });
    }

    /// Calls `fn(id, max_t)` once for each box that the ray touches, or misses only by rounding, in no set order.
    ///
    /// `fn` returns the new `max_t`: a smaller one skips the boxes beyond it, a negative one stops, and a greater one
    /// counts as unchanged. An invalid ray touches nothing.
    template <RayCallback<T> F>
    void raycast(const Ray<D, T>& ray, F&& fn) const {
        if constexpr (std::same_as<std::remove_cvref_t<F>, RayVisitor<T>>) search(ray, fn);
        else search(ray, [&](std::uint32_t id, T max_t) { return static_cast<T>(fn(id, max_t)); });
    }

    /// For drawing: calls `fn(cell, level)` for each occupied cell; level 0 is the top. Every cell is finite.
    ///
    /// A changed box that the structure has yet to absorb is a cell of its own, at level 0.
    template <Callback<const Aabb<D, T>&, int> F>
    void for_each_cell(F&& fn) const {
        const auto visit = [&](const Aabb<D, T>& cell, int level) {
            const bool drawable = is_finite(cell.min) && is_finite(cell.max) && is_ordered(cell);
            return !drawable || notify(fn, cell, int{level});
        };
        if (!index_.list_cells(visit)) return;
        for (std::uint32_t i = 0; i < size(); ++i)
            if (is_stale(store_.boxes().ids()[i]) && !visit(store_.boxes()[i], 0)) return;
    }

protected:
    template <class... Hints>
    explicit BroadPhaseBase(std::pmr::memory_resource* memory, const Hints&... hints)
        : store_(memory), index_(memory, hints...), pages_(memory) {}

    BroadPhaseBase(const BroadPhaseBase&) = default;
    BroadPhaseBase(BroadPhaseBase&& other) noexcept
        : store_(std::move(other.store_)), index_(std::move(other.index_)), pages_(other.pages_),
          backlog_(other.backlog_) {
        other.clear();
    }
    ~BroadPhaseBase() = default;

    BroadPhaseBase& operator=(const BroadPhaseBase&) = default;
    // NOLINTNEXTLINE(performance-noexcept-move-constructor): between two memory resources it allocates.
    BroadPhaseBase& operator=(BroadPhaseBase&& other) {
        if (this == &other) return *this;
        store_ = std::move(other.store_);
        index_ = std::move(other.index_);
        backlog_ = other.backlog_;
        other.clear();
        return *this;
    }

    /// For a world, whose results owe nothing to the index: an assignment that leaves that to be built again. If it
    /// throws, nothing has changed.
    void take_boxes(const BroadPhaseBase& other) {
        store_.copy(other.store_);
        index_.clear();
    }

private:
    /// A rebuild costs about as much as testing each box this many times.
    static constexpr std::uint64_t tests_per_rebuild = 8;

    GRAZE_DETAIL_INLINE void keep_up() {
        if (backlog_.tests() != 0 && backlog_.tests() > tests_per_rebuild * size()) [[unlikely]]
            rebuild({});
    }

    /// Whether the index cannot answer for the id.
    [[nodiscard]] bool is_stale(std::uint32_t id) const { return store_.is_flooded() || store_.has_changed(id); }

    void rebuild(const Workers& workers);

    template <class F>
    void report_pairs(F& fn, const Workers& workers) {
        const auto consume = [&](const IdPair* pairs, std::size_t count) {
            for (std::size_t i = 0; i < count; ++i)
                if (!notify(fn, std::uint32_t{pairs[i].low}, std::uint32_t{pairs[i].high})) return false;
            return true;
        };
        find_pairs(consume, workers);
    }

    void find_pairs(PairSink::Consumer consume, const Workers& workers);

    void search(const Aabb<D, T>& box, BoxVisitor visit) const;

    void search(const Ray<D, T>& ray, RayVisitor<T> visit) const;

    template <class Probe, std::predicate<std::uint32_t> F>
    void scan_changed(const Probe& probe, const F& visit) const {
        const BoxList<D, T>& boxes = store_.boxes();
        const std::span<const std::uint32_t> changed = store_.changed();
        backlog_.add(lesser<std::size_t>(store_.change_count(), boxes.size() / box_lanes));
        T sides[std::size_t{2 * D * box_lanes}]{};
        if (store_.change_count() > boxes.size() / box_lanes) {
            for (std::uint32_t first = 0; first < boxes.size(); first += box_lanes) {
                boxes.lanes(first).store(sides, box_lanes);
                const auto if_changed = [&](std::uint32_t lane) {
                    const std::uint32_t id = boxes.ids()[first + lane];
                    return !is_stale(id) || !is_ordered(boxes[first + lane]) || visit(id);
                };
                const std::uint32_t count = lesser(boxes.size() - first, std::uint32_t{box_lanes});
                if (!scan(probe, BoxSides<D, T>{sides, box_lanes}, 0, count, if_changed)) return;
            }
            return;
        }
        std::uint32_t ids[box_lanes]{};
        for (std::size_t next = 0; next < changed.size();) {
            std::uint32_t count = 0;
            for (; count < box_lanes && next < changed.size(); ++next) {
                if (!store_.contains(changed[next])) continue;
                const Aabb<D, T> box = store_.box_of(changed[next]);
                store_sides(box, sides + count, box_lanes);
                ids[count] = changed[next];
                count += is_ordered(box);
            }
            if (!scan(probe, BoxSides<D, T>{sides, box_lanes}, 0, count,
                      [&](std::uint32_t i) { return visit(ids[i]); }))
                return;
        }
    }

    BoxStore<D, T> store_;
    Index index_;
    PairPages pages_;
    Backlog backlog_;
};

template <int D, Scalar T, BoxIndex<D, T> Index>
GRAZE_DETAIL_OUTLINE void BroadPhaseBase<D, T, Index>::rebuild(const Workers& workers) {
    backlog_.clear();
    Undo half_built([this] {
        index_.clear();
        store_.flood();
    });
    if constexpr (requires { index_.refresh(store_, workers); }) index_.refresh(store_, workers);
    else if (store_.change_count() != 0) index_.build(store_.boxes());
    half_built.dismiss();
    store_.settle();
}

template <int D, Scalar T, BoxIndex<D, T> Index>
GRAZE_DETAIL_OUTLINE void BroadPhaseBase<D, T, Index>::find_pairs(PairSink::Consumer consume, const Workers& workers) {
    rebuild(workers);
    PairSink sink(consume);
    const std::uint32_t chunks = index_.chunk_count();
    const auto find = [&](std::uint32_t chunk, PairSink& to) { index_.find_pairs(chunk, to); };
    if (workers.are_parallel()) pages_.run(chunks, size(), workers, find, sink);
    else
        for (std::uint32_t chunk = 0; chunk < chunks && !sink.stopped(); ++chunk) find(chunk, sink);
    sink.flush();
}

template <int D, Scalar T, BoxIndex<D, T> Index>
GRAZE_DETAIL_OUTLINE void BroadPhaseBase<D, T, Index>::search(const Aabb<D, T>& box, BoxVisitor visit) const {
    if (!is_ordered(box)) return;
    const auto if_current = [&](std::uint32_t id) { return store_.has_changed(id) || visit(id); };
    if (store_.change_count() == 0) index_.query(box, visit);
    else if (store_.is_flooded() || index_.query(box, if_current)) scan_changed(BoxProbe<D, T>(box), visit);
}

template <int D, Scalar T, BoxIndex<D, T> Index>
GRAZE_DETAIL_OUTLINE void BroadPhaseBase<D, T, Index>::search(const Ray<D, T>& ray, RayVisitor<T> visit) const {
    if (!is_valid(ray)) return;
    RayProbe<D, T> probe(ray);
    const auto if_current = [&](std::uint32_t id, T t) { return store_.has_changed(id) ? t : visit(id, t); };
    if (store_.change_count() == 0) index_.raycast(probe, visit);
    else if (store_.is_flooded() || index_.raycast(probe, if_current))
        scan_changed(probe, [&](std::uint32_t id) { return probe.report(id, visit); });
}

} // namespace graze::detail
