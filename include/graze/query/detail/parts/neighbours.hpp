#pragma once

#include <graze/shapes/triangle.hpp>

namespace graze::detail {
GRAZE_DETAIL_BEGIN_PADDED

/// The first eight triangles that a shape touches. What hides a contact is nearly always one of them, and then the
/// level need not be searched.
template <class T>
class Neighbours {
public:
    GRAZE_DETAIL_INLINE void add(const Triangle<3, T>& triangle) {
        if (count_ == 8) return;
        if (count_ == 0) {
            for (VecBlock<3, T>& block : corners_)
                for (T* row : block.coordinate) Lanes<T, 8>(0).store(row);
        }
        for (int k = 0; k < 3; ++k) {
            corners_[0].coordinate[k][count_] = triangle.a[k];
            corners_[1].coordinate[k][count_] = triangle.b[k];
            corners_[2].coordinate[k][count_] = triangle.c[k];
        }
        ++count_;
    }

    /// Whether `test(triangle)` holds for one that, roughly, has bounds within `reach` of a point and rises over `rise`
    /// above it along `normal`.
    template <class Test>
    [[nodiscard]] GRAZE_DETAIL_INLINE bool any_rising(const Vec<3, T>& point, T reach, const Vec<3, T>& normal, T rise,
                                                      Test test) const {
        using L = Lanes<T, 8>;
        if (count_ == 0) return false;
        L heights[3] = {L(0), L(0), L(0)};
        L outside(0);
        for (int k = 0; k < 3; ++k) {
            const L to[3] = {corners_[0].lanes(k) - point[k], corners_[1].lanes(k) - point[k],
                             corners_[2].lanes(k) - point[k]};
            outside =
                greater(outside, greater(lesser(lesser(to[0], to[1]), to[2]), -greater(greater(to[0], to[1]), to[2])));
            for (int i = 0; i < 3; ++i) heights[i] = heights[i] + to[i] * normal[k];
        }
        const auto is_likely = (outside <= reach) & (greater(greater(heights[0], heights[1]), heights[2]) > rise);
        for (unsigned rest = is_likely.bits() & ((1U << count_) - 1); rest != 0; rest &= rest - 1) {
            const auto i = static_cast<std::uint32_t>(std::countr_zero(rest));
            if (test(Triangle<3, T>{corners_[0].get(i), corners_[1].get(i), corners_[2].get(i)})) return true;
        }
        return false;
    }

private:
    VecBlock<3, T> corners_[3]; ///< Not initialised until there is a triangle.
    unsigned count_ = 0;
};

GRAZE_DETAIL_END_PADDED
} // namespace graze::detail
