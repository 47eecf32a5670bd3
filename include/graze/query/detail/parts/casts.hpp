#pragma once

#include <graze/query/detail/parts/nearest.hpp>
#include <graze/query/detail/parts/path.hpp>

// A shape that rests on a level is a little way into it, so it meets the side of each part that it slides onto. One
// rule tells those from walls and ramps: a part stops the shape only if it would also stop it once it was lifted out of
// each contact that it starts with. The time is that of the true touch, and a ghost's normal is the lifted shape's.

namespace graze::detail {

template <int D, class T>
struct CastRules {
    SweepOptions<T> options;
    /// Unless zero, the shape is a fast collider, and this is the smaller radius of the two. It may brush what it
    /// meets, and sink into the ground that it starts on, but never so far that it could come out on the other side.
    T leeway = 0;
    /// Of the coordinates in which the shape was placed, if they are larger than the level's own.
    T rounding = 0;
};

template <int D, class T>
struct LevelHit {
    MaybeHit<D, T> hit;
    PartId piece{}; ///< Of the shape.
    std::uint32_t owner = 0;
    /// Whether the shape had a contact before it moved.
    bool was_touching = false;

    /// Makes it the level's hit on the shape, which is `gap` away.
    void turn_round(T gap) {
        hit->point += hit->normal * gap;
        hit->normal = Vec<D, T>(0) - hit->normal;
        std::swap(hit->part, piece);
    }
};

/// Moves a shape of one or more convex pieces through a level.
template <int D, class T>
class LevelCast {
public:
    LevelCast(const Level<D, T>& level, const Path<D, T>& path, const CastRules<D, T>& rules)
        : level_(level), path_(path), rules_(rules), is_exact_(!path.turns && rules.leeway == 0) {}

    [[nodiscard]] LevelHit<D, T> run(const FormLevel<D, T>& shape, bool has_pieces);

private:
    /// A surface within 30 degrees of one that a fast collider rests on, and no higher, is more of the same ground.
    static constexpr T same_ground = T(0.866);
    /// A fast collider brushes past what cuts it by less than this share of half its least width.
    static constexpr double brush_share = 0.05;

    /// A normal within this angle of a side may be that of a piece that lies on it.
    static constexpr T flush_angle = T(1e-2);

    /// A contact at the start.
    struct Rest {
        Vec<D, T> normal;
        T depth;
        double top;        ///< How far its part reaches along the normal.
        double start = 0;  ///< How far the piece in hand reaches against the normal.
        double lowest = 0; ///< The most that it does so on its way.
    };

    [[nodiscard]] AnyForm<D, T> at(T t) const { return placed(piece_.form, path_.pose(t)); }

    [[nodiscard]] T closing(const Vec<D, T>& normal) const {
        return -dot(normal, path_.way) - static_cast<T>(sliding_angle<T>) * norm(path_.way);
    }

    /// The way in which the piece came to a hit's point, at any length. Zero if it started there.
    [[nodiscard]] Vec<D, T> approach(const Hit<D, T>& hit) const {
        if (hit.t == 0 || !path_.turns) return hit.t == 0 ? Vec<D, T>(0) : path_.way;
        return hit.point - path_.pose(hit.t - T(0.01)) * (path_.pose(hit.t).inverse() * hit.point);
    }

    void take(const Part<D, T>& piece) {
        piece_ = piece;
        start_ = path_.turns ? at(0) : piece.form;
        box_ = bounds_of(start_);
        const bool is_bounded = !is_half_space(start_);
        size_ = is_bounded ? greatest_component(box_.size()) : 0;
        core_ = proxy_of(start_);
        girth_ = is_bounded && rules_.options.ignore_leaving ? rough_half_width(core_) + rules_.options.skin
                                                             : infinity<double>;
        const T rounding = greater(is_bounded ? rounding_of(box_) : 0, rules_.rounding);
        near_ = (rules_.leeway > 0 ? T(1e-3) * rules_.leeway : nearness_for(size_)) + 4 * rounding;
        resting_ = 8 * rounding +
                   (rules_.leeway > 0 ? resting_depth_of_collider(rules_.leeway) : resting_depth_of_sweep(size_));
    }

    /// Whether the piece is so thin that a cut of half its width into the part may pass for a graze.
    [[nodiscard]] bool is_thin_for(const Part<D, T>& part) const {
        if (girth_ > graze_share_of_size * size_) return false;
        const T of_part = is_half_space(part.form) ? 0 : rounding_of(bounds_of_part(part.form));
        return girth_ <= nearness_for(size_) + 16 * (rounding_of(box_) + of_part);
    }

    /// Whether the piece slides along a side of the part, no deeper behind it than it already rests in the same ground.
    /// A piece that is all but flush touches the part's rim with its own normal, which leans too little to be a ghost.
    [[nodiscard]] bool skims(const Part<D, T>& part, const Vec<D, T>& normal) const {
        if (count_ == 0 || closing(normal) > flush_angle * norm(path_.way) || is_half_space(part.form)) return false;
        for (const Wide<D>& side : Sides<D>(proxy_of(part.form))) {
            const Vec<D, T> up(side);
            if (norm(up - normal) > flush_angle || closing(up) > 0) continue;
            const double depth = top_along(part.form, side) + top_along(start_, -side);
            for (const Rest& rest : std::span(rests_, count_))
                if (norm(up - rest.normal) <= flush_angle && depth <= rest.depth + near_) return true;
        }
        return false;
    }

    /// The rest that the piece presses on, if a part that it meets at `t` is more of that ground.
    [[nodiscard]] const Rest* pressed_ground(const Part<D, T>& part, T t) const {
        const Rest* hardest = nullptr;
        for (const Rest& rest : std::span(rests_, count_)) {
            if (closing(rest.normal) > (hardest ? closing(hardest->normal) : 0) &&
                top_along(part.form, Wide<D>(rest.normal)) <= rest.top + near_ &&
                (t == 0 || is_side_normal(part, rest.normal)))
                hardest = &rest;
        }
        return hardest;
    }

    /// Whether a one-way part or piece lets the other through at `t`.
    [[nodiscard]] bool passes(const Part<D, T>& part, const Vec<D, T>& normal, T t) const {
        if (!part.front.exists() && !piece_.front.exists()) return false;
        if (lets_through(part.front, normal) || lets_through(piece_.front, path_.pose(t).rotation.inverse() * -normal))
            return true;
        const double sunk = top_along(part.form, Wide<D>(normal)) + top_along(start_, -Wide<D>(normal));
        return !(part.front.exists() ? part : piece_).is_surface && is_finite(sunk) && sunk > resting_ &&
               (t == 0 || !path_.turns);
    }

    void keep(const Hit<D, T>& hit, const Part<D, T>& part) {
        best_.piece = piece_.id;
        best_.hit = hit;
        best_.owner = part.owner;
        limit_ = hit.t;
    }

    void begin_with(const Manifold<D, T>& m, const Part<D, T>& part) {
        if (passes(part, m.normal, 0)) return;
        best_.was_touching = true;
        const SweepOptions<T>& options = rules_.options;
        // Unless it is plainly sunk and sinking, the cast says if it leaves: the normal of touching corners is one of
        // many.
        const bool stops = options.ignore_leaving
                               ? is_exact_ && m.depth + options.skin > T(1e-3) * size_ &&
                                     closing(m.normal) > T(1e-2) * norm(path_.way) && is_side_normal(part, m.normal)
                               : !(dot(part.front.direction, path_.way) >
                                   T(sliding_angle<T>) * norm(part.front.direction) * norm(path_.way));
        if (stops && m.depth >= -options.skin && (!best_.hit || m.depth > stopped_at_)) {
            stopped_at_ = m.depth;
            keep({0, m.points[0].position + m.normal * (m.depth / 2), m.normal, m.depth >= 0, m.part_a}, part);
        }
        if (!options.ignore_leaving) return;
        const double top = top_along(part.form, Wide<D>(m.normal));
        Rest* place =
            std::find_if(rests_, rests_ + count_, [&](const Rest& r) { return norm(r.normal - m.normal) < T(1e-3); });
        if (place == std::end(rests_))
            place = std::min_element(rests_, place, [](const Rest& a, const Rest& b) { return a.depth < b.depth; });
        if (place == rests_ + count_) rests_[count_++] = {m.normal, m.depth, top};
        else if (m.depth > place->depth) *place = {m.normal, m.depth, top};
    }

    void move_piece() {
        half_width_ =
            rules_.leeway > 0 && count_ > 0 ? lesser(least_half_width(piece_.form), double{rules_.leeway}) : 0;
        clearance_ = rules_.options.skin + near_ + static_cast<T>(brush_share * half_width_);
        for (Rest& rest : std::span(rests_, count_)) {
            const Wide<D> down(-rest.normal);
            rest.start = top_along(start_, down);
            // Between two poses on a pivot, a body dips below it. A fast collider that comes up again is not through.
            const double sag = path_.sag(piece_.form, down);
            rest.lowest = greater(rest.start, top_along(at(1), down)) + (sag < rules_.leeway / 16 ? 0 : sag);
        }
        const auto visit = [&](const Part<D, T>& part) {
            if (const MaybeHit<D, T> hit = against(part); hit && is_sooner(*hit, part)) keep(*hit, part);
            return !is_over() || part.owner < best_.owner;
        };
        if (!path_.turns && !is_half_space(start_)) {
            const Slide<D, T> slide(core_, box_, rules_.options.skin, path_.way);
            const auto rank = [&](const Aabb<D, T>& other) { return slide.entry(other); };
            return level_.search({rank, visit, limit_, &slide});
        }
        const Aabb<D, T> box = padded(path_.turned(bounds_of(piece_.form)), rules_.options.skin);
        level_.search({[&](const Aabb<D, T>& other) { return path_.entry(box, other); }, visit, limit_});
    }

    /// Ties go to the collider of lower index, so the order in which a world lists them changes nothing.
    [[nodiscard]] bool is_sooner(const Hit<D, T>& hit, const Part<D, T>& part) const {
        return hit.t < limit_ || (hit.t == limit_ && (!best_.hit || part.owner < best_.owner));
    }

    [[nodiscard]] bool is_over() const { return best_.hit && limit_ == 0; }

    /// The cast of the piece when it is lifted along a rest's normal. That of a sweep goes on past its end, or a sweep
    /// could end a little way into a ramp.
    [[nodiscard]] MaybeHit<D, T> lifted(const Part<D, T>& part, const Rest& rest, T lift, T growth = 0) const {
        return path_.cast(piece_.form, placed(part.form, {rest.normal * -lift}), {rules_.options.skin + growth},
                          is_exact_ ? largest<T> : 1);
    }

    [[nodiscard]] MaybeHit<D, T> against(const Part<D, T>& part);

    const Level<D, T>& level_;
    const Path<D, T>& path_;
    const CastRules<D, T>& rules_;
    bool is_exact_;           ///< The piece's own cast then tells whether it cuts deeper into one part.
    bool is_hopeful_ = false; ///< The start is taken to be clear, until a part shows that it is not.
    bool may_sink_ = false;
    bool has_sunk_ = false;
    double limit_ = 0;
    LevelHit<D, T> best_;
    T stopped_at_ = 0;
    std::size_t count_ = 0;
    Rest rests_[8];

    Part<D, T> piece_;
    AnyForm<D, T> start_;
    ConvexProxy<D, T> core_;
    Aabb<D, T> box_;
    double girth_ = 0; ///< About half its least width, with the skin. Infinite unless grazes are ignored.
    T size_ = 0;
    T near_ = 0;      ///< A gap that counts as touching.
    T resting_ = 0;   ///< A depth that counts as resting.
    T clearance_ = 0; ///< How far clear of a rest the piece is lifted.
    double half_width_ = 0;
};

template <int D, class T>
MaybeHit<D, T> LevelCast<D, T>::against(const Part<D, T>& part) {
    const std::span rests(rests_, count_);
    const T skin = rules_.options.skin;
    const auto is_cleared = [&](const Rest& rest, double lift) {
        return top_along(part.form, Wide<D>(rest.normal)) + rest.lowest + skin < lift;
    };
    for (const Rest& rest : rests) {
        const bool is_resting = rest.depth <= resting_ && !(is_exact_ && closing(rest.normal) > 0);
        if (is_resting && is_cleared(rest, rest.depth + clearance_)) return std::nullopt;
    }
    // A point, needle or card that goes through a seam only grazes the parts on both sides, so its grazes count.
    const bool is_thin = is_thin_for(part);
    const bool ignores_grazes = rules_.options.ignore_leaving && !is_thin;
    // A cast that ends just at its limit takes another route, so one that ties is given room.
    const auto max_t = static_cast<T>(lesser(limit_ * 1.001, 1.0));
    MaybeHit<D, T> hit = path_.cast(piece_.form, part.form, {skin, ignores_grazes}, max_t);
    if (!hit || !is_sooner(*hit, part)) return std::nullopt;
    if (is_hopeful_ && hit->t == 0) return hit;
    // A one-way part that touches at the start, and gave no contact that stops or holds, is being passed.
    const bool is_one_way = part.front.exists() || piece_.front.exists();
    if (hit->t == 0 && is_one_way && (!rules_.options.ignore_leaving || count_ == 0)) return std::nullopt;
    if (is_exact_ && skims(part, hit->normal)) return std::nullopt;

    // A wall is real if any of the points where the piece meets it is.
    const AnyForm<D, T> arrived = at(hit->t);
    const Ghosts<D, T> ghosts(level_, arrived, bounds_of(arrived));
    const T nearby = near_ + ghosts.nearness(part) + 2 * epsilon<T> * norm(path_.way) * hit->t;
    const bool is_face = is_face_on(part, hit->normal);
    MaybeManifold<D, T> touch;
    if (!is_face && !is_half_space(arrived))
        touch = contact_along(MinkowskiDifference<D, T>(part.form, arrived), Wide<D>(hit->normal), skin + nearby);
    if (!touch || touch->points.size() == 1) touch = single_contact<D, T>(hit->normal, 0, hit->point);
    bool is_ghost = !is_face && ghosts.is_ghost(part, *touch);

    // What is really there can be passed only by a shape that is still just resting, or that starts on it. Nor can a
    // ghost that it cuts at once, by sinking into the part's own side.
    const Rest* const ground = is_ghost || is_thin ? pressed_ground(part, hit->t) : nullptr;
    const bool sinks = ground && hit->t == 0 && closing(ground->normal) > flush_angle * norm(path_.way) &&
                       is_side_normal(part, ground->normal);
    const bool is_sure = is_exact_ && !is_thin && (is_ghost ? sinks : is_face || hit->t == 0);
    MaybeHit<D, T> gentlest;
    for (const Rest& rest : is_sure ? rests.first(0) : rests) {
        const T lift = rest.depth + (is_thin ? greater(nearby, clearance_) : clearance_);
        const bool has_left = rest.start - top_along(arrived, -Wide<D>(rest.normal)) > lift;
        if (!is_ghost && hit->t > 0 && (has_left || rest.depth > resting_)) continue;
        // The rounding of the lift must not take a thin piece to the other side of a seam.
        const MaybeHit<D, T> again = lifted(part, rest, lift, is_thin ? nearby / 4 : 0);
        if (!again) return std::nullopt;
        if (again->t > 0 && (!gentlest || again->t > gentlest->t)) gentlest = again;
    }
    if (gentlest && path_.turns && hit->t == 0 && dot(gentlest->normal, hit->normal) < same_ground && !is_ghost) {
        // It turns on a part that it rests on, and meets another side of it.
        hit = gentlest;
    } else if (ground) {
        // Lifted, it would land on that ground first, and what it then met of this part might be another ghost.
        hit->normal = ground->normal;
    } else if (gentlest && (is_ghost || is_thin)) {
        hit->normal = gentlest->normal;
    } else if (is_ghost) {
        is_ghost = !ghosts.take_exposed_side(part, *hit, nearby - skin, approach(*hit));
        if (is_ghost ? is_one_way : rules_.options.ignore_leaving && !path_.turns && !(closing(hit->normal) > 0))
            return std::nullopt;
    }
    if (passes(part, hit->normal, hit->t)) return std::nullopt;

    // To come out on the other side, it must first be as deep as both their half widths.
    for (const Rest& rest : may_sink_ ? rests : rests.first(0)) {
        if (dot(rest.normal, hit->normal) < same_ground ||
            top_along(part.form, Wide<D>(rest.normal)) > rest.top + clearance_)
            continue;
        const double through = lesser(double{rest.depth + rules_.leeway}, half_width_ + least_half_width(part.form));
        if (through > rest.depth + clearance_ &&
            (is_cleared(rest, through) || !lifted(part, rest, static_cast<T>(through))))
            return std::nullopt;
        has_sunk_ = true;
    }
    hit->part = part.id;
    return hit;
}

template <int D, class T>
GRAZE_DETAIL_OUTLINE LevelHit<D, T> LevelCast<D, T>::run(const FormLevel<D, T>& shape, bool has_pieces) {
    // A box of pieces ranks by the first bounds of any part that it meets.
    const auto rank = [&](const Aabb<D, T>& own) {
        const Aabb<D, T> box = padded(path_.turned(own), rules_.options.skin);
        double first = infinity<double>;
        double within = limit_;
        const auto time = [&](const Aabb<D, T>& other) { return path_.entry(box, other); };
        const auto note = [&](const Part<D, T>& part) {
            within = lesser(first = lesser(time(bounds_of(part.form)), first), within);
            return first > 0;
        };
        level_.search({time, note, within});
        return first;
    };
    const auto if_touching = [&](const Aabb<D, T>& own) {
        const T nearby = nearness_for(greatest_component(own.size())) + T(1e-3) * rules_.leeway + 4 * rules_.rounding;
        const Aabb<D, T> box = padded(bounds_of(placed(own, path_.pose(0))), rules_.options.skin + nearby);
        const auto misses = [&](const Part<D, T>& part) { return !boxes_meet(bounds_of(part.form), box); };
        return level_.parts_in(box, misses) ? infinity<double> : 0;
    };
    const auto begin = [&](const Part<D, T>& piece) {
        take(piece);
        const T margin = rules_.options.skin + (rules_.options.ignore_leaving ? near_ : 0);
        return level_contacts<D, T>(level_, start_, margin, [&](Manifold<D, T>& m, const Part<D, T>& part) {
            begin_with(m, part);
            return true;
        });
    };
    const auto move = [&](const Part<D, T>& piece) {
        if (has_pieces || is_hopeful_) take(piece);
        move_piece();
        return !is_over();
    };
    if (!has_pieces && !rules_.options.ignore_leaving) {
        is_hopeful_ = true;
        limit_ = 1;
        (void)shape.ranked({rank, move, limit_});
        if (limit_ > 0) return best_;
        is_hopeful_ = false;
        best_ = {};
    }
    (void)shape.ranked({if_touching, begin, limit_});
    if (best_.hit) return best_;
    limit_ = 1;
    may_sink_ = rules_.leeway > 0;
    (void)shape.ranked({rank, move, limit_});
    if (best_.hit && has_sunk_ && limit_ > 0) {
        // It goes too deep into the ground, so it is stopped where it began to sink.
        may_sink_ = false;
        (void)shape.ranked({rank, move, limit_});
    }
    return best_;
}

/// Moves a form along a path. `front` is that of its collider.
template <int D, class T>
[[nodiscard]] LevelHit<D, T> level_cast(const AnyForm<D, T>& shape, const Front<D, T>& front, const Path<D, T>& path,
                                        const Level<D, T>& level, const CastRules<D, T>& rules) {
    return LevelCast<D, T>(level, path, rules).run(FormLevel<D, T>(shape, front), has_parts(shape));
}

/// Of two valid forms, of which at least one has parts.
template <int D, class T>
[[nodiscard]] GRAZE_DETAIL_OUTLINE MaybeHit<D, T> parts_sweep(const AnyForm<D, T>& a, const Vec<D, T>& translation,
                                                              const AnyForm<D, T>& b, const SweepOptions<T>& options) {
    const bool swapped = !has_parts(b);
    const SlidingPath<D, T> path(swapped ? -translation : translation);
    LevelHit<D, T> found = level_cast<D, T>(swapped ? b : a, {}, path, FormLevel<D, T>(swapped ? a : b), {options});
    if (found.hit && swapped) {
        found.turn_round(found.hit->t > 0 ? options.skin : parts_separation(a, b).distance);
        found.hit->point += translation * found.hit->t;
    }
    return found.hit;
}

#define GRAZE_DETAIL_PARTS_CASTS_CODE(EMIT, D)                                                                         \
    EMIT MaybeHit<D, float> parts_sweep<D, float>(const AnyForm<D, float>&, const Vec<D, float>&,                      \
                                                  const AnyForm<D, float>&, const SweepOptions<float>&);
GRAZE_DETAIL_EXTERN(GRAZE_DETAIL_PARTS_CASTS_CODE)

} // namespace graze::detail
