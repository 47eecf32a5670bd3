#pragma once

#include <graze/core/executor.hpp>
#include <graze/world/detail/pair_test.hpp>

namespace graze::detail {

/// The narrow phase of a step.
template <int D, class T>
class NarrowPhase {
public:
    explicit NarrowPhase(std::pmr::memory_resource* memory)
        : results_(memory), chunk_results_(memory), counts_(memory), neighbours_(memory) {}

    /// Those of one pair are together, and in an order that depends on that pair alone.
    [[nodiscard]] const Buffer<PairResult<D, T>>& results() const { return results_; }

    void run(const ColliderStore<D, T>& store, const Buffer<IdPair>& pairs, const Workers& workers) {
        results_.clear();
        list_neighbours(store, pairs);
        const std::uint32_t chunks = chunks_for(pairs.size(), chunk_size);
        const auto test_chunk = [&](std::size_t chunk, Place place) {
            for (std::size_t n = chunk * chunk_size; n < lesser((chunk + 1) * chunk_size, pairs.size()); ++n) {
                if (n + 6 < pairs.size()) {
                    for (const std::uint32_t i : {pairs[n + 6].low, pairs[n + 6].high}) {
                        prefetch(&store.form(i), 128);
                        prefetch(&store.key(i).is_plain, 1);
                    }
                }
                test(store, pairs[n], place);
            }
        };
        const auto append = [&] { return &results_.append(); };
        if (!workers.are_parallel()) {
            for (std::size_t chunk = 0; chunk < chunks; ++chunk) test_chunk(chunk, append);
            return;
        }

        // Tasks must not allocate, so each has room of its own. One that overflows is done again here, and gets more
        // next time.
        const std::size_t room = chunk_room_;
        chunk_results_.resize(chunks * room);
        counts_.resize(chunks);
        workers.run(chunks, [&](std::size_t chunk) {
            std::size_t count = 0;
            PairResult<D, T> spare;
            test_chunk(chunk, [&] { return count++ < room ? &chunk_results_[chunk * room + count - 1] : &spare; });
            counts_[chunk] = count;
        });
        for (std::size_t chunk = 0; chunk < chunks; ++chunk) {
            if (counts_[chunk] > room) {
                test_chunk(chunk, append);
                chunk_room_ = greater(chunk_room_, lesser<std::size_t>(2 * counts_[chunk], 16 * chunk_size));
            } else {
                for (std::size_t n = 0; n < counts_[chunk]; ++n) *append() = chunk_results_[chunk * room + n];
            }
        }
    }

private:
    /// Gives the place for one more result.
    using Place = CallRef<PairResult<D, T>*()>;
    static constexpr std::uint32_t chunk_size = 64;

    void list_neighbours(const ColliderStore<D, T>& store, const Buffer<IdPair>& pairs) {
        neighbours_.clear();
        if (!store.has_merging) return;
        for (const auto [low, high] : pairs) {
            if (feels_as_scenery(store, low, high)) neighbours_.push_back({low, high});
            if (feels_as_scenery(store, high, low)) neighbours_.push_back({high, low});
        }
        std::sort(neighbours_.data(), neighbours_.data() + neighbours_.size());
    }

    GRAZE_DETAIL_INLINE void test(const ColliderStore<D, T>& store, IdPair pair, Place place) const {
        const ColliderKey<D, T>& a = store.key(pair.low);
        const ColliderKey<D, T>& b = store.key(pair.high);
        if (a.is_plain && b.is_plain && !a.is_trigger && !b.is_trigger) [[likely]] {
            if (const MaybeManifold<D, T> m = contact(store.form(pair.low), store.form(pair.high), T(0))) {
                PairResult<D, T>& result = *place();
                result.pair = pair;
                result.t = 1;
                result.is_parting = false;
                result.manifold = *m;
            }
        } else {
            test_special(store, pair, place);
        }
    }

    GRAZE_DETAIL_OUTLINE void test_special(const ColliderStore<D, T>& store, IdPair pair, Place place) const {
        const auto keep = [&](const PairResult<D, T>& result) { *place() = result; };
        PairTest<D, T>(store, {neighbours_.data(), neighbours_.size()}, pair, keep).run();
    }

    Buffer<PairResult<D, T>> results_;
    Buffer<PairResult<D, T>> chunk_results_;
    Buffer<std::size_t> counts_;
    Buffer<Neighbour> neighbours_;
    std::size_t chunk_room_ = chunk_size;
};

} // namespace graze::detail
