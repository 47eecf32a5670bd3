#pragma once

#include <graze/query/collide.hpp>
#include <graze/query/raycast.hpp>
#include <graze/query/separation.hpp>
#include <graze/query/sweep.hpp>
#include <graze/world/detail/collider_store.hpp>

#include <algorithm>

namespace graze::detail {

using ScenePredicate = CallRef<bool(ColliderId, std::uint64_t)>;

/// The colliders that one scene query sees. Shapes and rays must be valid. Ties go to the lower index, so every broad
/// phase gives the same answer.
template <int D, class T>
class Scene final : Level<D, T> {
public:
    Scene(const ColliderStore<D, T>& store, const DynamicIndex<D, T>& dynamics, const Filter& filter,
          ScenePredicate predicate)
        : store_(store), dynamics_(dynamics), filter_(filter), predicate_(predicate) {}

    [[nodiscard]] const ColliderStore<D, T>& store() const { return store_; }

    /// The same colliders, as another predicate sees them.
    [[nodiscard]] Scene with(ScenePredicate predicate) const { return {store_, dynamics_, filter_, predicate}; }
    [[nodiscard]] ScenePredicate predicate() const { return predicate_; }

    /// `fn(hit)` returns the new `max_t`; a negative one stops.
    void hits(const Ray<D, T>& ray, CallRef<T(const WorldHit<D, T>&)> fn) const;

    [[nodiscard]] std::optional<WorldHit<D, T>> first_hit(const Ray<D, T>& ray) const;

    void overlaps(const AnyForm<D, T>& shape, CallRef<bool(ColliderId, std::uint64_t)> fn) const;

    /// Seams between colliders are filtered as those within one are.
    void contacts(const AnyForm<D, T>& shape, const CollideOptions<T>& options,
                  CallRef<bool(const WorldManifold<D, T>&)> fn) const;

    [[nodiscard]] std::optional<WorldHit<D, T>> sweep(const AnyForm<D, T>& shape, const Vec<D, T>& translation,
                                                      const SweepOptions<T>& options) const;

    [[nodiscard]] std::optional<WorldSeparation<D, T>> closest(const AnyForm<D, T>& shape, T max_distance) const;

private:
    template <class Answer>
    [[nodiscard]] WithCollider<Answer> named(const Answer& answer, std::uint32_t i) const {
        return {answer, store_.id_of(i), store_.key(i).user};
    }

    [[nodiscard]] bool sees(std::uint32_t i) const {
        const ColliderKey<D, T>& key = store_.key(i);
        return (key.layers & filter_.mask) != 0 && (filter_.triggers || !key.is_trigger) &&
               (filter_.group == 0 || filter_.group != key.group) && store_.id_of(i) != filter_.ignore &&
               predicate_(store_.id_of(i), store_.key(i).user);
    }

    bool in_box(const Aabb<D, T>& box, CallRef<bool(std::uint32_t)> visit) const {
        bool go_on = true;
        const auto if_seen = [&](std::uint32_t i) { return go_on = go_on && (!sees(i) || visit(i)); };
        store_.statics.query(box, BoxVisitor(if_seen));
        if (go_on) dynamics_.query(box, if_seen);
        return go_on;
    }

    /// As `in_box`, by ascending index and with no allocation: each pass keeps the lowest few that are left.
    bool in_order(const Aabb<D, T>& box, CallRef<bool(std::uint32_t)> is_wanted,
                  CallRef<bool(std::uint32_t)> visit) const {
        constexpr std::size_t batch = 256;
        std::uint32_t found[2 * batch];
        for (std::uint32_t begin = 0, end = 0; end != broad_phase_id_limit; begin = end) {
            std::size_t count = 0;
            end = broad_phase_id_limit;
            in_box(box, [&](std::uint32_t i) {
                if (i >= begin && i < end && is_wanted(i)) found[count++] = i;
                if (count == 2 * batch) {
                    std::sort(found, found + count);
                    count = batch;
                    end = found[batch];
                }
                return true;
            });
            std::sort(found, found + count);
            for (std::size_t n = 0; n < count; ++n)
                if (!visit(found[n])) return false;
        }
        return true;
    }

    [[nodiscard]] FormLevel<D, T> level_of(std::uint32_t i) const {
        return FormLevel<D, T>(store_.form(i), {store_.front(i)}, i);
    }

    bool parts_in(const Aabb<D, T>& box, PartVisitor<D, T> visit) const override {
        return in_order(
            box, [](std::uint32_t) { return true; }, [&](std::uint32_t i) { return level_of(i).parts_in(box, visit); });
    }

    [[nodiscard]] const AnyForm<D, T>& whole_of(const Part<D, T>& part) const override {
        return store_.form(part.owner);
    }

    void search(const Aabb<D, T>& within, const PartSearch<D, T>& search) const override {
        const auto is_on_path = [&](std::uint32_t i) { return search.rank(store_.state(i).box) <= search.limit; };
        in_order(within, is_on_path, [&](std::uint32_t i) { return !is_on_path(i) || level_of(i).ranked(search); });
    }

    const ColliderStore<D, T>& store_;
    const DynamicIndex<D, T>& dynamics_;
    Filter filter_;
    ScenePredicate predicate_;
};

template <int D, class T>
void Scene<D, T>::hits(const Ray<D, T>& ray, CallRef<T(const WorldHit<D, T>&)> fn) const {
    T limit = ray.max_t;
    const auto cast_at = [&](std::uint32_t i, T) {
        if (limit < 0 || !sees(i)) return limit;
        // The whole ray is cast, since where it is cut short depends on the order of the visits.
        const AnyForm<D, T>& form = store_.form(i);
        const Front<D, T> front{store_.front(i)};
        const MaybeHit<D, T> hit = has_parts(form) ? parts_raycast(ray, form.parts, front) : convex_raycast(ray, form);
        if (!hit || hit->t > limit || lets_ray_through(front, *hit)) return limit;
        return limit = lesser(fn(named(*hit, i)), limit);
    };
    const RayVisitor<T> visit(cast_at);
    store_.statics.raycast(ray, visit);
    if (limit >= 0) dynamics_.raycast(Ray<D, T>{ray.origin, ray.direction, limit}, visit);
}

template <int D, class T>
std::optional<WorldHit<D, T>> Scene<D, T>::first_hit(const Ray<D, T>& ray) const {
    std::optional<WorldHit<D, T>> best;
    hits(ray, [&](const WorldHit<D, T>& hit) {
        if (!best || hit.t < best->t || hit.collider < best->collider) best = hit;
        return hit.t;
    });
    return best;
}

template <int D, class T>
void Scene<D, T>::overlaps(const AnyForm<D, T>& shape, CallRef<bool(ColliderId, std::uint64_t)> fn) const {
    in_box(padded(bounds_of(shape), T(0)), [&](std::uint32_t i) {
        return !any_overlap(shape, store_.form(i)) || fn(store_.id_of(i), store_.key(i).user);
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
std::optional<WorldHit<D, T>> Scene<D, T>::sweep(const AnyForm<D, T>& shape, const Vec<D, T>& translation,
                                                 const SweepOptions<T>& options) const {
    const LevelHit<D, T> found = level_cast<D, T>(shape, {}, SlidingPath<D, T>(translation), *this, {options});
    if (!found.hit) return std::nullopt;
    return named(*found.hit, found.owner);
}

template <int D, class T>
std::optional<WorldSeparation<D, T>> Scene<D, T>::closest(const AnyForm<D, T>& shape, T max_distance) const {
    std::optional<WorldSeparation<D, T>> best;
    const Aabb<D, T> box = bounds_of(shape);
    const T size = greatest_component(box.size());
    // The box grows until it holds the answer, so a far limit costs nothing when something is near.
    T reach = lesser(greater(max_distance, T(0)), greater(is_finite(size) ? size : 0, T(1e-3)));
    for (T searched = -1; searched < reach;) {
        in_box(padded(box, reach), [&](std::uint32_t i) {
            const double apart = distance_between(box, store_.state(i).box);
            if (apart <= double{searched} || apart > double{greater(best ? best->distance : max_distance, T(0))})
                return true;
            const Separation<D, T> found = any_separation(shape, store_.form(i));
            const bool is_better = !best || found.distance < best->distance ||
                                   (found.distance == best->distance && i < best->collider.index);
            if (is_better && is_finite(found.distance) && found.distance <= max_distance) best = named(found, i);
            return true;
        });
        searched = reach;
        reach = lesser(reach * 4, lesser(best ? best->distance : max_distance, largest<T> / 8));
    }
    return best;
}

#define GRAZE_DETAIL_SCENE_CODE(EMIT, D) EMIT class Scene<D, float>;
GRAZE_DETAIL_EXTERN(GRAZE_DETAIL_SCENE_CODE)

} // namespace graze::detail
