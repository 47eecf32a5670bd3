#pragma once

#include <graze/broad/detail/probes.hpp>

namespace graze::detail {

/// The few resting boxes that a moving one may meet while it stays within a box stretched along its motion. Until it
/// leaves, one test of eight lanes stands in for a search of the tree.
template <int D, Scalar T>
class NeighbourList {
public:
    /// `before` is where the box was; `search(box, visit)` calls `visit(id, box)` for the resting boxes in a box.
    template <class Search>
    GRAZE_DETAIL_INLINE void follow(const Aabb<D, T>& before, const Aabb<D, T>& now, const Search& search) {
        if (!(contains(reach_, now) && is_ordered(now))) renew(before, now, search);
    }

    /// A bit for each candidate that `box` meets. It must be the box last followed.
    [[nodiscard]] GRAZE_DETAIL_INLINE unsigned met_by(const Aabb<D, T>& box) const {
        return BoxProbe<D, T>(box).test({sides_, box_lanes}, 0) & lanes_;
    }
    [[nodiscard]] GRAZE_DETAIL_INLINE std::uint32_t candidate(std::uint32_t lane) const { return ids_[lane]; }

    /// Whether there were too many candidates to keep, so that the tree must be searched.
    [[nodiscard]] GRAZE_DETAIL_INLINE bool has_overflowed() const { return has_overflowed_; }

    /// Makes the next `follow` look again.
    void forget() { reach_ = Aabb<D, T>::empty(); }

private:
    static constexpr std::uint8_t farthest_ahead = 32;

    template <class Search>
    GRAZE_DETAIL_OUTLINE void renew(const Aabb<D, T>& before, const Aabb<D, T>& now, const Search& search) {
        forget();
        lanes_ = 0;
        has_overflowed_ = is_ordered(now);
        if (!has_overflowed_) return;
        if (rest_ != 0) {
            --rest_;
            return;
        }

        const Vec<D, T> ahead = (now.min - before.min) * static_cast<T>(frames_ahead_);
        const Vec<D, T> margin = now.size() * T(0.03);
        Aabb<D, T> reach{now.min + lesser(ahead, Vec<D, T>(0)) - margin,
                         now.max + greater(ahead, Vec<D, T>(0)) + margin};
        if (!contains(reach, now)) reach = now;
        std::uint32_t count = 0;
        search(reach, [&](std::uint32_t id, const auto& box_of) {
            if (count < box_lanes) {
                store_sides(box_of(), sides_ + count, box_lanes);
                ids_[count] = id;
            }
            return ++count <= box_lanes;
        });
        if (count > box_lanes) {
            // Too many: look less far ahead next time, or for a while not at all.
            rest_ = frames_ahead_ == 1 ? 15 : 0;
            frames_ahead_ = greater<std::uint8_t>(frames_ahead_ / 2, 1);
            return;
        }
        if (count <= 3 && frames_ahead_ < farthest_ahead) frames_ahead_ = static_cast<std::uint8_t>(frames_ahead_ * 2);
        reach_ = reach;
        lanes_ = static_cast<std::uint8_t>(first_lanes(count));
        has_overflowed_ = false;
    }

    Aabb<D, T> reach_ = Aabb<D, T>::empty();
    std::uint8_t lanes_ = 0;
    std::uint8_t frames_ahead_ = 16;
    std::uint8_t rest_ = 0; ///< Moves to let pass before looking again.
    bool has_overflowed_ = false;
    T sides_[std::size_t{2 * D * box_lanes}] = {};
    std::uint32_t ids_[box_lanes] = {};
};

} // namespace graze::detail
