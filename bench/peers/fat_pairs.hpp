#pragma once

#include "broad.hpp"

namespace bench::peers {

struct FatOptions {
    float margin = 0;       ///< Added on every side, as a share of the box's size.
    float lookahead = 0;    ///< Frames of the last step, added in the direction of travel.
    int rebuild_period = 1; ///< In frames; for the tree.
};

/// What an engine builds on a tree that answers box queries. Only a box that has left its fat box updates the tree and
/// queries it. The pairs of fat boxes are kept from frame to frame, and filtered by the tight boxes.
template <int D, class Tree>
class FatPairs {
public:
    FatPairs(const Scene<D>& scene, FatOptions options)
        : options_(options), fat_(scene.boxes()), last_(fat_.size()), escaped_(fat_.size()),
          tree_(scene, options.rebuild_period) {
        for (const std::uint32_t id : scene.moving()) last_[id] = fat_[id].min;
    }

    void frame(const Scene<D>& scene, IdPairs& out) {
        const auto& boxes = scene.boxes();
        for (const std::uint32_t id : scene.moving()) {
            if (is_first_ || !holds(fat_[id], boxes[id])) {
                fat_[id] = fattened(boxes[id], last_[id]);
                tree_.move(id, fat_[id]);
                escaped_[id] = 1;
                escapees_.push_back(id);
            }
            last_[id] = boxes[id].min;
        }
        is_first_ = false;
        tree_.commit();
        renew_candidates();

        std::size_t kept = out.size();
        out.resize(kept + candidates_.size());
        for (const IdPair pair : candidates_) {
            out[kept] = pair;
            kept += meet(boxes[pair.a], boxes[pair.b]);
        }
        out.resize(kept);
    }

private:
    using Box = graze::Aabb<D>;

    static bool holds(const Box& outer, const Box& inner) {
        bool all = true;
        for (int k = 0; k < D; ++k) {
            all &= outer.min[k] <= inner.min[k];
            all &= inner.max[k] <= outer.max[k];
        }
        return all;
    }

    [[nodiscard]] Box fattened(Box box, const graze::Vec<D>& last_min) const {
        for (int k = 0; k < D; ++k) {
            const float size = box.max[k] - box.min[k], margin = size * options_.margin;
            const float ahead = std::clamp((box.min[k] - last_min[k]) * options_.lookahead, -4 * size, 4 * size);
            box.min[k] += std::min(ahead, 0.0f) - margin;
            box.max[k] += std::max(ahead, 0.0f) + margin;
        }
        return box;
    }

    void renew_candidates() {
        std::size_t kept = 0;
        for (const IdPair pair : candidates_) {
            candidates_[kept] = pair;
            kept += (escaped_[pair.a] | escaped_[pair.b]) == 0;
        }
        candidates_.resize(kept);
        for (const std::uint32_t id : escapees_)
            tree_.query(fat_[id], [&](std::uint32_t other) {
                if (escaped_[other] == 0 || id < other) candidates_.push_back({id, other});
            });
        for (const std::uint32_t id : escapees_) escaped_[id] = 0;
        escapees_.clear();
    }

    FatOptions options_;
    std::vector<Box> fat_;
    std::vector<graze::Vec<D>> last_;
    std::vector<std::uint8_t> escaped_;
    std::vector<std::uint32_t> escapees_;
    IdPairs candidates_;
    bool is_first_ = true;
    Tree tree_;
};

} // namespace bench::peers
