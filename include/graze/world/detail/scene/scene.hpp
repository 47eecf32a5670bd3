#pragma once

#include <graze/query/collide.hpp>
#include <graze/query/crossings.hpp>
#include <graze/query/raycast.hpp>
#include <graze/query/separation.hpp>
#include <graze/query/sweep.hpp>
#include <graze/world/detail/scene/index_order.hpp>
#include <graze/world/detail/scene/predicate.hpp>
#include <graze/world/detail/scene/shortlist.hpp>
#include <graze/world/detail/store/collider_changes.hpp>
#include <graze/world/detail/tree/walks.hpp>

namespace graze::detail {

/// Takes a collider and its user data; false stops.
using ColliderVisitor = CallRef<bool(ColliderId, std::uint64_t)>;

/// The colliders that one scene query sees. Shapes and rays must be valid. Lists are in order of index and ties go to
/// the lower one, so no answer depends on the shape of a tree, or on the queries that came before.
template <int D, class T>
class Scene final : public Level<D, T> {
public:
    Scene(const ColliderStore<D, T>& store, const Filter& filter, ScenePredicate predicate)
        : store_(store), filter_(filter), predicate_(predicate) {}

    [[nodiscard]] const ColliderStore<D, T>& store() const { return store_; }

    bool parts_in(const Aabb<D, T>& box, PartVisitor<D, T> visit) const override;
    void search(const PartSearch<D, T>& search) const override;
    [[nodiscard]] const AnyForm<D, T>& whole_of(const Part<D, T>& part) const override {
        return store_.kept_form(part.owner);
    }

    /// If `any_will_do`, it need not be the first.
    [[nodiscard]] std::optional<WorldHit<D, T>> first_hit(const Ray<D, T>& ray, bool any_will_do = false) const;
    void hits(const Ray<D, T>& ray, CallRef<bool(const WorldHit<D, T>&)> fn) const;
    [[nodiscard]] std::size_t crossings(const Ray<D, T>& ray, std::span<WorldCrossing<D, T>> out) const;

    void overlaps(const AnyForm<D, T>& shape, ColliderVisitor fn) const;
    /// Those whose boxes meet `box`, and are not wholly outside any of `planes`.
    void in_bounds(const Aabb<D, T>& box, std::span<const HalfSpace<D, T>> planes, ColliderVisitor fn) const;

    /// Seams between colliders are filtered as those within one are.
    void contacts(const AnyForm<D, T>& shape, const CollideOptions<T>& options,
                  CallRef<bool(const WorldManifold<D, T>&)> fn) const;

    [[nodiscard]] std::optional<WorldHit<D, T>> sweep(const AnyForm<D, T>& shape, const Vec<D, T>& translation,
                                                      const SweepOptions<T>& options) const;
    [[nodiscard]] std::size_t sweep_all(const AnyForm<D, T>& shape, const Vec<D, T>& translation,
                                        const SweepOptions<T>& options, std::span<WorldHit<D, T>> out) const;

    [[nodiscard]] std::size_t nearest(const AnyForm<D, T>& shape, T max_distance,
                                      std::span<WorldSeparation<D, T>> out) const;

private:
    using Node = RTreeNode<D, T>;
    using L = Lanes<T, 8>;

    /// A search looks this share of a length farther than it must, since the narrow phase may err early by that much.
    static constexpr T leeway = T(2e-3);

    template <class Answer>
    [[nodiscard]] GRAZE_DETAIL_INLINE WithCollider<Answer> named(const Answer& answer, std::uint32_t i) const {
        return {answer, store_.id_of(i), store_[i].user};
    }

    [[nodiscard]] GRAZE_DETAIL_INLINE bool sees(std::uint32_t i) const {
        const Collider<D, T>& c = store_[i];
        const ColliderId id{i, c.generation};
        return (c.bits.layers & filter_.mask) != 0 && (filter_.triggers || !c.is_trigger) &&
               (filter_.group == 0 || filter_.group != c.group) && id != filter_.ignore &&
               (is_asked_by_part(i) || predicate_.allows(id, c.user, {}));
    }

    [[nodiscard]] GRAZE_DETAIL_INLINE bool is_asked_by_part(std::uint32_t i) const {
        return predicate_.takes_parts && store_[i].kind == Kind::parts && !is_mask(store_.kept_form(i));
    }

    /// Where `seen` makes what it must.
    struct Room {
        AnyForm<D, T> form;
        std::optional<AllowedParts<D, T>> allowed;
        Room() {} // NOLINT(modernize-use-equals-default): that would let a compiler clear it all
    };

    /// A collider in the world, as the predicate sees it.
    [[nodiscard]] GRAZE_DETAIL_INLINE const AnyForm<D, T>& seen(std::uint32_t i, Room& room) const {
        const AnyForm<D, T>& form = store_.form(i, room.form);
        if (!is_asked_by_part(i)) [[likely]]
            return form;
        return room.form = Parts<D, T>{&room.allowed.emplace(form.parts, predicate_, store_.id_of(i), store_[i].user)};
    }

    GRAZE_DETAIL_INLINE void fetch(std::uint32_t i) const {
        prefetch(&store_[i], 128);
        prefetch(&store_.kept_form(i), 128);
    }

    /// Calls `use(tree)` for each tree that has anything in the filter's layers, until it returns false.
    template <std::predicate<const RTree<D, T>&> Use>
    GRAZE_DETAIL_INLINE void in_trees(const Use& use) const {
        for (const ColliderTree<D, T>* const tree : {&store_.statics(), &store_.movers()})
            if ((tree->all_bits().layers & filter_.mask) != 0 && !use(tree->current())) return;
    }

    /// Visits, by ascending index, the colliders in the lanes that `test(node)` gives. It does not ask `sees`.
    template <std::invocable<const Node&> Test>
    GRAZE_DETAIL_INLINE bool in_order(const Test& test, BoxVisitor visit) const {
        const auto search = [&](IndexOrder& order) {
            const auto lanes_of = [&](const Node& node)
                                      GRAZE_DETAIL_LAMBDA { return test(node) & node.in_layers(filter_.mask); };
            const auto add = [&](const Node& node, unsigned lanes) GRAZE_DETAIL_LAMBDA {
                for (; lanes != 0; lanes &= lanes - 1) {
                    const std::uint32_t i = node.children[lowest_lane(lanes)].bits;
                    if (order.is_short()) fetch(i);
                    if (!order.add(i)) return false;
                }
                return true;
            };
            in_trees([&](const RTree<D, T>& tree) GRAZE_DETAIL_LAMBDA { return walk_lanes(tree, lanes_of, add); });
        };
        return IndexOrder::run(search, visit);
    }

    GRAZE_DETAIL_OUTLINE bool in_box(const Aabb<D, T>& box, BoxVisitor visit) const {
        return in_order([&](const Node& node) GRAZE_DETAIL_LAMBDA { return node.meeting(box); }, visit);
    }

    /// As `walk_nearest`, in both trees. It does not ask `sees`.
    template <std::invocable<const Node&> Rank, std::predicate<std::uint32_t> Visit>
    GRAZE_DETAIL_INLINE void nearest_first(const T& limit, const Rank& rank, const Visit& visit) const {
        const auto fetch_leaf = [&](std::uint32_t i) GRAZE_DETAIL_LAMBDA { fetch(i); };
        in_trees([&](const RTree<D, T>& tree)
                     GRAZE_DETAIL_LAMBDA { return walk_nearest(tree, filter_.mask, limit, rank, fetch_leaf, visit); });
    }

    /// Visits the colliders that a box may meet on its way by `max_t`. `visit(i)` returns that anew, or -1 to stop.
    GRAZE_DETAIL_OUTLINE void along(const Aabb<D, T>& box, const Vec<D, T>& way, T max_t,
                                    CallRef<T(std::uint32_t)> visit) const {
        const PathProbe<D, T> probe(box, way);
        T limit = probe.rank_at(max_t * (1 + leeway));
        nearest_first(
            limit, [&](const Node& node) GRAZE_DETAIL_LAMBDA { return probe.ranks(node, limit); },
            [&](std::uint32_t i) GRAZE_DETAIL_LAMBDA {
                const T t = visit(i);
                limit = probe.rank_at(t * (1 + leeway));
                return t >= 0;
            });
    }

    [[nodiscard]] static Aabb<D, T> loose(const Aabb<D, T>& box) {
        const T size = greatest_component(box.size());
        return expand(box, is_finite(size) ? leeway * size : 0);
    }

    /// The whole ray is cast, since where it is cut short depends on the order of the visits.
    [[nodiscard]] GRAZE_DETAIL_INLINE MaybeHit<D, T> cast_at(const Ray<D, T>& ray, std::uint32_t i) const {
        Room room;
        const AnyForm<D, T>& form = store_.form(i, room.form);
        const Front<D, T> front{store_.front(i)};
        MaybeHit<D, T> hit = has_parts(form) ? parts_raycast(ray, form.parts, front) : convex_raycast(ray, form);
        // A shape's own ray cast is the quicker, and its first hit is mostly allowed.
        if (hit && is_asked_by_part(i) &&
            (hit->started_inside || !predicate_.allows(store_.id_of(i), store_[i].user, hit->part)))
            hit = parts_raycast(ray, seen(i, room).parts, front);
        if (hit && lets_ray_through(front, *hit)) hit.reset();
        return hit;
    }

    [[nodiscard]] FormLevel<D, T> level_of(std::uint32_t i, Room& room) const {
        return FormLevel<D, T>(seen(i, room), {store_.front(i)}, i);
    }

    /// A hit on a convex collider that has no other beside it can be on no seam, so plain casts find it. False if the
    /// sweep is not of that kind.
    [[nodiscard]] bool sweep_among_loners(const AnyForm<D, T>& shape, const Vec<D, T>& way,
                                          const SweepOptions<T>& options, std::optional<WorldHit<D, T>>& best) const;

    const ColliderStore<D, T>& store_;
    Filter filter_;
    ScenePredicate predicate_;
};

template <int D, class T>
bool Scene<D, T>::parts_in(const Aabb<D, T>& box, PartVisitor<D, T> visit) const {
    return in_box(box, [&](std::uint32_t i) {
        Room room;
        return !boxes_meet(store_[i].box, box) || !sees(i) || level_of(i, room).parts_in(box, visit);
    });
}

template <int D, class T>
void Scene<D, T>::search(const PartSearch<D, T>& search) const {
    std::uint32_t stopped_at = broad_phase_id_limit;
    const auto visit = [&](std::uint32_t i) {
        Room room;
        if (i < stopped_at && sees(i) && !level_of(i, room).ranked(search)) stopped_at = i;
        return static_cast<T>(search.limit);
    };
    auto limit = static_cast<T>(search.limit);
    if (search.slide) return along(loose(search.slide->box), search.slide->way, limit, visit);
    const auto rank = [&](const Node& node) {
        T ranks[8];
        for (std::uint32_t lane = 0; lane < 8; ++lane)
            ranks[lane] =
                static_cast<T>(lane < node.count ? lesser(search.rank(node.box(static_cast<int>(lane))), 2.0) : 2.0) *
                (1 - leeway);
        return RankedLanes<T>{L::load(ranks), L::load(ranks) <= limit};
    };
    nearest_first(limit, rank, [&](std::uint32_t i) {
        if (search.rank(store_[i].box) <= search.limit) limit = visit(i);
        return true;
    });
}

template <int D, class T>
std::optional<WorldHit<D, T>> Scene<D, T>::first_hit(const Ray<D, T>& ray, bool any_will_do) const {
    std::optional<WorldHit<D, T>> best;
    const PathProbe<D, T> probe({ray.origin, ray.origin}, ray.direction);
    T limit = probe.rank_at(ray.max_t * (1 + leeway));
    nearest_first(
        limit, [&](const Node& node) GRAZE_DETAIL_LAMBDA { return probe.ranks(node, limit); },
        [&](std::uint32_t i) GRAZE_DETAIL_LAMBDA {
            if (!sees(i)) return true;
            const MaybeHit<D, T> hit = cast_at(ray, i);
            if (!hit || (best && !(hit->t < best->t || (hit->t == best->t && i < best->collider.index)))) return true;
            best = named(*hit, i);
            limit = probe.rank_at(hit->t * (1 + leeway));
            return !any_will_do;
        });
    return best;
}

template <int D, class T>
void Scene<D, T>::hits(const Ray<D, T>& ray, CallRef<bool(const WorldHit<D, T>&)> fn) const {
    const PathProbe<D, T> probe({ray.origin, ray.origin}, ray.direction);
    const T limit = probe.rank_at(ray.max_t * (1 + leeway));
    in_order([&](const Node& node) { return probe.ranks(node, limit).within.bits(); },
             [&](std::uint32_t i) {
                 const MaybeHit<D, T> hit = sees(i) ? cast_at(ray, i) : std::nullopt;
                 return !hit || fn(named(*hit, i));
             });
}

template <int D, class T>
std::size_t Scene<D, T>::crossings(const Ray<D, T>& ray, std::span<WorldCrossing<D, T>> out) const {
    Shortlist<WorldCrossing<D, T>, &Hit<D, T>::t> list(out);
    along({ray.origin, ray.origin}, ray.direction, ray.max_t, [&](std::uint32_t i) {
        const auto add = [&](const Crossing<D, T>& crossing) { return list.add(named(crossing, i)); };
        Room room;
        if (sees(i)) list_crossings<D, T>(ray, seen(i, room), {store_.front(i)}, add);
        return list.limit(ray.max_t);
    });
    return list.finish();
}

template <int D, class T>
void Scene<D, T>::overlaps(const AnyForm<D, T>& shape, ColliderVisitor fn) const {
    in_box(padded(bounds_of(shape), T(0)), [&](std::uint32_t i) {
        Room room;
        return !sees(i) || !any_overlap(shape, seen(i, room)) || fn(store_.id_of(i), store_[i].user);
    });
}

template <int D, class T>
void Scene<D, T>::in_bounds(const Aabb<D, T>& box, std::span<const HalfSpace<D, T>> planes, ColliderVisitor fn) const {
    // The corner that is deepest in a half-space decides.
    const auto is_outside = [](const HalfSpace<D, T>& plane, const auto& side) {
        decltype(side(0)) height(0);
        for (int k = 0; k < D; ++k)
            if (plane.normal[k] != 0) height = height + side(plane.normal[k] > 0 ? k : D + k) * plane.normal[k];
        return height > plane.offset;
    };
    const auto test = [&](const Node& node) {
        unsigned lanes = node.meeting(box);
        for (const HalfSpace<D, T>& plane : planes)
            lanes &= ~is_outside(plane, [&](int k) { return node.side(k); }).bits();
        return lanes;
    };
    in_order(test, [&](std::uint32_t i) {
        Room room;
        const Aabb<D, T> own = bounds_of(seen(i, room));
        const auto side = [&](int k) { return k < D ? own.min[k] : own.max[k - D]; };
        const auto culls = [&](const HalfSpace<D, T>& plane) { return is_outside(plane, side); };
        return !boxes_meet(own, box) || std::any_of(planes.begin(), planes.end(), culls) || !sees(i) ||
               fn(store_.id_of(i), store_[i].user);
    });
}

template <int D, class T>
void Scene<D, T>::contacts(const AnyForm<D, T>& shape, const CollideOptions<T>& options,
                           CallRef<bool(const WorldManifold<D, T>&)> fn) const {
    colliders_contacts<D, T>(*this, shape, options, std::nullopt, [&](Manifold<D, T>& m, std::uint32_t owner) {
        flip(m);
        return fn(named(m, owner));
    });
}

template <int D, class T>
bool Scene<D, T>::sweep_among_loners(const AnyForm<D, T>& shape, const Vec<D, T>& way, const SweepOptions<T>& options,
                                     std::optional<WorldHit<D, T>>& best) const {
    if (options.ignore_leaving || has_parts(shape) || is_half_space(shape)) return false;
    const Aabb<D, T> bounds = bounds_of(shape);
    const T size = greatest_component(bounds.size());
    const T beside =
        options.skin + T(0.01) * size + 32 * (rounding_of(bounds) + epsilon<T> * greatest_component(absolute(way)));
    const Aabb<D, T> box = expand(bounds, beside);
    std::uint32_t passed[32];
    std::size_t count = 0;
    bool is_simple = size > 0;
    Room room;
    T limit = 1;
    along(box, way, limit, [&](std::uint32_t i) -> T {
        if (!sees(i)) return limit;
        is_simple = is_simple && count < std::size(passed) && store_[i].kind != Kind::parts && !store_[i].is_one_way;
        if (!is_simple) return -1;
        passed[count++] = i;
        const MaybeHit<D, T> hit = convex_sweep(shape, way, seen(i, room), options, lesser(limit * T(1.001), T(1)));
        if (!hit || hit->t > limit || (hit->t == limit && best && best->collider.index < i)) return limit;
        best = named(*hit, i);
        is_simple = hit->t > 0;
        return is_simple ? limit = hit->t : -1;
    });
    if (!is_simple || !best) return is_simple;
    const Aabb<D, T> arrived{box.min + way * limit, box.max + way * limit};
    return std::none_of(passed, passed + count, [&](std::uint32_t i) {
        const Aabb<D, T>& other = store_[i].box;
        return i != best->collider.index && boxes_meet(other, arrived) &&
               boxes_meet(expand(other, beside), store_[best->collider.index].box) &&
               contact(placed(shape, {way * limit}), seen(i, room), beside);
    });
}

template <int D, class T>
std::optional<WorldHit<D, T>> Scene<D, T>::sweep(const AnyForm<D, T>& shape, const Vec<D, T>& translation,
                                                 const SweepOptions<T>& options) const {
    if (std::optional<WorldHit<D, T>> hit; sweep_among_loners(shape, translation, options, hit)) return hit;
    const LevelHit<D, T> found = level_cast<D, T>(shape, {}, SlidingPath<D, T>(translation), *this, {options});
    if (!found.hit) return std::nullopt;
    return named(*found.hit, found.owner);
}

template <int D, class T>
std::size_t Scene<D, T>::sweep_all(const AnyForm<D, T>& shape, const Vec<D, T>& translation,
                                   const SweepOptions<T>& options, std::span<WorldHit<D, T>> out) const {
    Shortlist<WorldHit<D, T>, &Hit<D, T>::t> list(out);
    const SlidingPath<D, T> path(translation);
    along(loose(padded(bounds_of(shape), options.skin)), translation, 1, [&](std::uint32_t i) {
        Room room;
        const MaybeHit<D, T> hit =
            sees(i) ? level_cast<D, T>(shape, {}, path, level_of(i, room), {options}).hit : std::nullopt;
        if (hit) list.add(named(*hit, i));
        return list.limit(T(1));
    });
    return list.finish();
}

template <int D, class T>
std::size_t Scene<D, T>::nearest(const AnyForm<D, T>& shape, T max_distance,
                                 std::span<WorldSeparation<D, T>> out) const {
    Shortlist<WorldSeparation<D, T>, &Separation<D, T>::distance> list(out);
    const Aabb<D, T> box = loose(padded(bounds_of(shape), T(0)));
    const auto reach = [&] { return clamped(list.limit(max_distance), T(0), largest<T>); };
    T limit = reach();
    const auto rank = [&](const Node& node) GRAZE_DETAIL_LAMBDA {
        L sum(0);
        for (int k = 0; k < D; ++k) {
            const L gap = greater(greater(node.side(k) - box.max[k], L(box.min[k]) - node.side(D + k)), L(0));
            sum = sum + gap * gap;
        }
        const L distance = root(lesser(sum, L(largest<T>))) * (1 - leeway);
        return RankedLanes<T>{distance, distance <= limit};
    };
    nearest_first(limit, rank, [&](std::uint32_t i) {
        if (!sees(i)) return true;
        Room room;
        const Separation<D, T> found = any_separation(shape, seen(i, room));
        if (is_finite(found.distance) && found.distance <= max_distance && list.add(named(found, i))) limit = reach();
        return true;
    });
    return list.finish();
}

#define GRAZE_DETAIL_SCENE_CODE(EMIT, D) EMIT class Scene<D, float>;
GRAZE_DETAIL_EXTERN(GRAZE_DETAIL_SCENE_CODE)

} // namespace graze::detail
