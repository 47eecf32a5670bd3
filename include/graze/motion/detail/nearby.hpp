#pragma once

#include <graze/motion/detail/obstacle.hpp>
#include <graze/query/detail/parts/level.hpp>

#include <memory>
#include <span>

namespace graze::detail {

/// Room for a part, which is not initialised until it is needed.
template <int D, class T>
union ObstacleSlot {
    Obstacle<D, T> part;
    ObstacleSlot() {}
};

/// The parts around a character, gathered once for all the questions of a move.
///
/// Where they are too many, or the character is not convex, each question goes to the level instead.
template <int D, class T>
class Nearby {
public:
    /// `shape` is turned as the character is, at the origin.
    Nearby(const Level<D, T>& level, const AnyForm<D, T>& shape, const Aabb<D, T>& bounds,
           std::span<ObstacleSlot<D, T>> room)
        : level_(level), shape_(shape), room_(room), whole_(has_parts(shape) ? AnyForm<D, T>(bounds) : shape),
          can_gather_(!has_parts(shape)) {}

    [[nodiscard]] const BodyPiece<D, T>& whole() const { return whole_; }

    /// Around the character on a straight path.
    [[nodiscard]] Aabb<D, double> around(const Wide<D>& from, const Wide<D>& way, double margin) const {
        return {whole_.box.min + from + lesser(way, Wide<D>(0)) - margin,
                whole_.box.max + from + greater(way, Wide<D>(0)) + margin};
    }

    /// Gathers the parts in a box, and in `spare` more around it, unless it has them. False if it cannot.
    GRAZE_DETAIL_INLINE bool cover(const Aabb<D, double>& box, double spare) {
        return holds(box) || (can_gather_ && gather(expand(box, spare)));
    }

    /// Calls `visit(part, piece)` for the parts whose bounds meet `box`, with each piece of the character.
    template <std::invocable<Obstacle<D, T>&, const BodyPiece<D, T>&> Visit>
    GRAZE_DETAIL_INLINE void each(const Aabb<D, double>& box, const Visit& visit) {
        if (!holds(box)) return stream(box, visit);
        for (ObstacleSlot<D, T>& slot : room_.first(static_cast<std::size_t>(count_)))
            if (boxes_meet(slot.part.box, box)) visit(slot.part, whole_);
    }

    /// The same for the parts near a path, nearest first, as far as the share `limit` of it, which a visit may lower.
    GRAZE_DETAIL_OUTLINE void along(const Wide<D>& from, const Wide<D>& way, double margin, const double& limit,
                                    CallRef<void(Obstacle<D, T>&, const BodyPiece<D, T>&)> visit) {
        const Slide<D, T> slide(whole_.at(from), narrowed(around(from, Wide<D>(0), margin)), static_cast<T>(margin),
                                Vec<D, T>(way));
        const auto rank = [&](const Aabb<D, T>& box) { return slide.entry(box); };
        const auto pass_on = [&](const Part<D, T>& part) { return with_pieces(part, visit); };
        level_.search({rank, pass_on, limit, &slide});
    }

    /// Whether any part that it has listed is one-way.
    [[nodiscard]] bool has_met_one_way() const { return has_met_one_way_; }

private:
    using Visitor = CallRef<void(Obstacle<D, T>&, const BodyPiece<D, T>&)>;

    [[nodiscard]] GRAZE_DETAIL_INLINE bool holds(const Aabb<D, double>& box) const {
        return count_ >= 0 && contains(region_, box);
    }

    [[nodiscard]] static Aabb<D, T> narrowed(const Aabb<D, double>& box) {
        const Wide<D> most(largest<T> / 2);
        return padded(Aabb<D, T>{Vec<D, T>(clamped(box.min, -most, most)), Vec<D, T>(clamped(box.max, -most, most))},
                      T(0));
    }

    GRAZE_DETAIL_OUTLINE bool gather(const Aabb<D, double>& box) {
        // A long path has more in its box than near itself.
        constexpr double longest = 4;
        if (!(greatest_component(box.size()) <= longest * greatest_component(whole_.box.size()))) return false;
        region_ = box;
        count_ = 0;
        can_gather_ = level_.parts_in(narrowed(box), [&](const Part<D, T>& part) {
            if (count_ == std::ssize(room_)) return false;
            has_met_one_way_ |= part.front.exists();
            count_ += boxes_meet(std::construct_at(&room_[static_cast<std::size_t>(count_)].part, part)->box, box);
            return true;
        });
        if (!can_gather_) count_ = -1;
        return can_gather_;
    }

    GRAZE_DETAIL_OUTLINE void stream(const Aabb<D, double>& box, Visitor visit) {
        const auto if_met = [&](Obstacle<D, T>& part, const BodyPiece<D, T>& piece) {
            if (boxes_meet(part.box, box)) visit(part, piece);
        };
        level_.parts_in(narrowed(box), [&](const Part<D, T>& part) { return with_pieces(part, if_met); });
    }

    bool with_pieces(const Part<D, T>& part, Visitor visit) {
        has_met_one_way_ |= part.front.exists();
        const auto with = [&](const BodyPiece<D, T>& piece) {
            Obstacle<D, T> obstacle(part);
            visit(obstacle, piece);
            return true;
        };
        if (!has_parts(shape_)) return with(whole_);
        return walk_box<D, T>(shape_.parts, narrowed(whole_.box),
                              [&](const Part<D, T>& piece) { return with(BodyPiece<D, T>(piece.form)); });
    }

    const Level<D, T>& level_;
    const AnyForm<D, T>& shape_;
    std::span<ObstacleSlot<D, T>> room_;
    BodyPiece<D, T> whole_; ///< The shape, or its bounds if it has parts.
    bool can_gather_;
    bool has_met_one_way_ = false;
    Aabb<D, double> region_;
    int count_ = -1; ///< Negative while nothing is gathered.
};

} // namespace graze::detail
