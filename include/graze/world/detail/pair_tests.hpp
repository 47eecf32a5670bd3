#pragma once

#include <graze/core/executor.hpp>
#include <graze/query/collide.hpp>
#include <graze/query/sweep.hpp>
#include <graze/world/detail/collider_store.hpp>

namespace graze::detail {

/// One contact of two colliders, from the lower index to the higher. A trigger's has no manifold.
template <int D, class T>
struct Finding {
    IdPair pair;
    T t;
    /// A trigger and a swept collider that touched only as the step began, which is news only if none knew.
    bool is_parting;
    Manifold<D, T> manifold;
};

/// Tests two colliders of which at least one is swept. The other stands where it is now.
template <int D, class T, class Store>
class SweptPair {
public:
    SweptPair(const Store& store, IdPair pair)
        : pair_(pair), is_trigger_(store.key(pair.low).is_trigger || store.key(pair.high).is_trigger),
          a_(form_of(store.shape(pair.low))), b_(form_of(store.shape(pair.high))), now_a_(store.form(pair.low)),
          now_b_(store.form(pair.high)), motion_a_(motion_of(store.state(pair.low))),
          motion_b_(motion_of(store.state(pair.high))),
          size_(lesser(store.state(pair.low).ball.radius, store.state(pair.high).ball.radius)) {}

    /// True if `keep(finding)` was told all there is; else the contacts where the two now stand are the answer.
    template <class Keep>
    [[nodiscard]] bool settle(const Keep& keep) const {
        MaybeHit<D, T> hit = any_impact(a_, motion_a_, b_, motion_b_);
        if (!hit) return false;
        if (is_trigger_) {
            if (hit->started_inside && any_overlap(now_a_, now_b_)) return false;
            keep(Finding<D, T>{pair_, hit->t, hit->started_inside, {}});
            return true;
        }
        if (hit->started_inside) {
            // A body that rests or slides has its contacts at the end, unless it has gone through something.
            const Vec<D, T> way(motion_a_.way() - motion_b_.way());
            hit = any_sweep(at(a_, motion_a_, 0), way, at(b_, motion_b_, 0), {0, true});
            if (!hit) return false;
            hit->point += Vec<D, T>(motion_b_.way()) * hit->t;
            const auto disagrees = [&](const Manifold<D, T>& m) { return inner(m.normal, hit->normal) > T(-0.5); };
            if (!any_contacts(now_a_, now_b_, T(0), disagrees)) return false;
        }

        bool found = false;
        const T nearness = is_finite(size_) ? size_ * T(1e-3) : 0;
        any_contacts(at(a_, motion_a_, hit->t), at(b_, motion_b_, hit->t), nearness, [&](Manifold<D, T> m) {
            m.depth = greater(m.depth, T(0));
            for (ContactPoint<D, T>& p : m.points) p.depth = greater(p.depth, T(0));
            // Thin shapes that have only just met have no side of their own to tell.
            found |= inner(m.normal, hit->normal) < T(-0.5);
            if (inner(m.normal, hit->normal) < T(0.5)) keep(Finding<D, T>{pair_, hit->t, false, m});
            return true;
        });
        if (!found) {
            Manifold<D, T> m = *single_contact<D, T>(Vec<D, T>(0) - hit->normal, 0, hit->point);
            m.part_b = hit->part;
            keep(Finding<D, T>{pair_, hit->t, false, m});
        }
        return true;
    }

private:
    [[nodiscard]] static Motion<D> motion_of(const ColliderState<D, T>& s) {
        return {s.is_swept ? s.start : s.pose, s.pose};
    }

    [[nodiscard]] static AnyForm<D, T> at(const AnyForm<D, T>& form, const Motion<D>& motion, T t) {
        return placed(form, motion.template pose<T>(t));
    }

    IdPair pair_;
    bool is_trigger_;
    const AnyForm<D, T>& a_;
    const AnyForm<D, T>& b_;
    const AnyForm<D, T>& now_a_;
    const AnyForm<D, T>& now_b_;
    Motion<D> motion_a_;
    Motion<D> motion_b_;
    T size_;
};

/// The narrow phase of a step.
template <int D, class T>
class PairTests {
public:
    explicit PairTests(std::pmr::memory_resource* memory) : findings_(memory), shelves_(memory), counts_(memory) {}

    /// Those of one pair are together, and in an order that depends on that pair alone.
    [[nodiscard]] const Buffer<Finding<D, T>>& findings() const { return findings_; }

    template <class Store>
    void run(const Store& store, const Buffer<IdPair>& pairs, const Workers& workers) {
        findings_.clear();
        const std::uint32_t chunks = chunks_for(pairs.size(), chunk_size);
        const auto test_chunk = [&](std::size_t chunk, Keep keep) {
            for (std::size_t n = chunk * chunk_size; n < lesser((chunk + 1) * chunk_size, pairs.size()); ++n) {
                if (n + 4 < pairs.size()) {
                    for (const std::uint32_t i : {pairs[n + 4].low, pairs[n + 4].high}) {
                        prefetch(&store.form(i), 128);
                        prefetch(&store.key(i), 1);
                    }
                }
                test(store, pairs[n], keep);
            }
        };
        const auto append = [&](const Finding<D, T>& finding) { findings_.push_back(finding); };
        if (!workers.are_parallel()) {
            for (std::size_t chunk = 0; chunk < chunks; ++chunk) test_chunk(chunk, append);
            return;
        }

        // Tasks must not allocate, so each has a shelf. One that overflows is done again here, and gets more next time.
        const std::size_t room = shelf_size_;
        shelves_.resize(chunks * room);
        counts_.resize(chunks);
        workers.run(chunks, [&](std::size_t chunk) {
            std::size_t count = 0;
            test_chunk(chunk, [&](const Finding<D, T>& finding) {
                if (count++ < room) shelves_[chunk * room + count - 1] = finding;
            });
            counts_[chunk] = count;
        });
        for (std::size_t chunk = 0; chunk < chunks; ++chunk) {
            if (counts_[chunk] > room) {
                test_chunk(chunk, append);
                shelf_size_ = greater(shelf_size_, lesser<std::size_t>(2 * counts_[chunk], 16 * chunk_size));
            } else {
                for (std::size_t n = 0; n < counts_[chunk]; ++n) append(shelves_[chunk * room + n]);
            }
        }
    }

private:
    using Keep = CallRef<void(const Finding<D, T>&)>;
    static constexpr std::uint32_t chunk_size = 64;

    template <class Store>
    GRAZE_DETAIL_INLINE static void test(const Store& store, IdPair pair, Keep keep) {
        const ColliderKey<D, T>& a = store.key(pair.low);
        const ColliderKey<D, T>& b = store.key(pair.high);
        if (a.is_plain && b.is_plain && !a.is_trigger && !b.is_trigger) [[likely]] {
            if (const MaybeManifold<D, T> m = contact(store.form(pair.low), store.form(pair.high), T(0)))
                keep({pair, 1, false, *m});
        } else {
            test_special(store, pair, keep);
        }
    }

    template <class Store>
    GRAZE_DETAIL_OUTLINE static void test_special(const Store& store, IdPair pair, Keep keep) {
        const bool is_swept = store.state(pair.low).is_swept || store.state(pair.high).is_swept;
        if (is_swept && SweptPair<D, T, Store>(store, pair).settle(keep)) return;
        const AnyForm<D, T>& a = store.form(pair.low);
        const AnyForm<D, T>& b = store.form(pair.high);
        if (store.key(pair.low).is_trigger || store.key(pair.high).is_trigger) {
            if (any_overlap(a, b)) keep({pair, 1, false, {}});
            return;
        }
        any_contacts(a, b, T(0), [&](const Manifold<D, T>& m) {
            keep({pair, 1, false, m});
            return true;
        });
    }

    Buffer<Finding<D, T>> findings_;
    Buffer<Finding<D, T>> shelves_;
    Buffer<std::size_t> counts_;
    std::size_t shelf_size_ = chunk_size;
};

} // namespace graze::detail
