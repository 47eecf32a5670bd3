#pragma once

#include <graze/broad/bvh.hpp> // Programs may count on this header for it.
#include <graze/broad/default_broad_phase.hpp>
#include <graze/composite/detail/edit_watch.hpp>
#include <graze/core/detail/undo.hpp>
#include <graze/world/detail/scene/scene.hpp>
#include <graze/world/detail/step/step.hpp>

#include <functional>

namespace graze {

namespace detail {
struct WorldAccess;
} // namespace detail

/// Colliders that last from frame to frame. Move them, call `collide(world)`, and read the contacts and events.
///
/// Every broad phase gives the same results in the same order. A copy goes on exactly as the original would, so it
/// serves for rollback. A call that fails or throws changes nothing. Callbacks and predicates may query the world, but
/// not change it; `contacts()` and `events()` stay valid through any change until the next `collide`.
template <int D, Scalar T, class Broad>
class World {
    static_assert(BroadPhase<Broad, D, T>, "graze: a world needs a broad phase of its dimension and number type");

public:
    World() : World(nullptr) {}

    /// `memory` must outlive the world and its copies. Null means the default resource.
    explicit World(std::pmr::memory_resource* memory);

    /// With a broad phase that was given hints. It is cleared first.
    explicit World(Broad broad_phase, std::pmr::memory_resource* memory = nullptr);

    /// It shares the static colliders with `other`, until either changes them. With no move operations, a world is
    /// never left half empty.
    World(const World& other);
    /// Keeps its own memory resource. If `other` has the same, they share the static colliders.
    World& operator=(const World& other);
    /// Frees every collider.
    ~World();

    ///@{
    /// Each keeps its memory resource. If those are the same, it takes constant time; otherwise it copies.
    void swap(World& other);
    friend void swap(World& a, World& b) { a.swap(b); } // NOLINT(performance-noexcept-swap,bugprone-exception-escape)
    ///@}

    /// Makes room for `count` colliders in all, so that adding them allocates only what their shapes need.
    Result<void> reserve(std::size_t count);

    /// Removes every collider, as `remove` would. The memory, the predicate and the other settings stay.
    void clear() { store_.clear(dynamics_); }

    /// The world owns a copy of the shape. It refuses an invalid shape, pose, `one_way` or `margin`.
    /// It holds at most `broad_phase_id_limit` colliders.
    template <Shape S>
    Result<ColliderId> add(const S& shape, const ColliderOptions<D, T>& options = {}) {
        return add_owned(owned(shape), options);
    }

    /// Its pairs end in the next step.
    Result<void> remove(ColliderId id) {
        return change(id, [&] { store_.remove(id.index, dynamics_); });
    }

    /// Queries see the new pose at once. In the next step a fast collider is swept to it from where the last step left
    /// it.
    Result<void> set_pose(ColliderId id, const Pose<D, T>& pose);

    /// As `set_pose`, but a fast collider meets nothing on the way.
    Result<void> teleport(ColliderId id, const Pose<D, T>& pose) {
        if (const Result<void> valid = validate(pose); !valid) return valid;
        return change(id, [&] { store_.set_pose(id.index, pose, true, dynamics_); });
    }

    /// A disabled collider keeps its id and settings, but pairs with nothing and no query sees it.
    Result<void> set_enabled(ColliderId id, bool enabled) {
        if (!contains(id)) return stale;
        if (!store_.set_enabled(id.index, enabled, dynamics_)) return full;
        return {};
    }

    /// Changes any of what `add` took, and keeps the id. A new pose is a teleport. The pairs of a collider that becomes
    /// a trigger, or stops being one, end and begin anew.
    Result<void> set_options(ColliderId id, const ColliderOptions<D, T>& options);

    /// Makes `point` the origin: it is taken from every position, those of the last step's contacts too. No pair wakes,
    /// begins or ends, and nothing is swept.
    Result<void> shift_origin(const Vec<D, T>& point);
    /// The sum of all the points that `shift_origin` was given.
    [[nodiscard]] Vec<D, double> origin() const { return store_.origin(); }

    /// For a solver. Two solids that have moved less than `distance` against each other since they were last tested
    /// keep their manifolds, carried along, with the depths brought up to date. By default it is 0, and all is exact.
    Result<void> set_contact_reuse(T distance);

    /// The collider keeps its id, pose and settings. An invalid shape is refused.
    template <Shape S>
    Result<void> set_shape(ColliderId id, const S& shape) {
        if (const Result<void> valid = validate(shape); !valid) return valid;
        return change(id, [&] { store_.set_shape(id.index, owned(shape), true, dynamics_); });
    }

    /// Calls `edit(shape)` on a shape of the caller's that can change, then makes that the collider's whole shape: any
    /// `at` or `scaled` around the old one is dropped. An edit followed by `set_shape` does the same, but first copies
    /// the data that the world shares, and wakes all the collider's pairs. If `edit` returns a `Result<void>`, that is
    /// passed on. If it throws, what it had done stands.
    template <Shape S, std::invocable<S&> Edit>
        requires(detail::Traits<S>::is_built && !std::same_as<S, AnyShape<D, T>>)
    Result<void> edit_shape(ColliderId id, S& shape, Edit&& edit) {
        if (!contains(id)) return stale;
        const detail::AnyForm<D, T>& own = detail::form_of(store_.shape(id.index));
        const bool is_bare = has_parts(own) && own.parts.placing == detail::Parts<D, T>::Placing::none;
        const auto note = [&](const Aabb<D, T>& box) { store_.note_edit(id.index, box); };
        detail::EditLog<D, T> log{is_bare ? own.parts.data : nullptr, note};
        const detail::AnyForm<D, T> given = checked_form(shape);
        log.has_all_changed = !has_parts(given) || given.parts.data != log.lent;

        store_.begin_edit(id.index);
        if (!detail::EditAccess::watch(shape, &log)) log.has_all_changed = true;
        const auto finish = [&] {
            detail::EditAccess::watch<S, D, T>(shape, nullptr);
            store_.end_edit(id.index);
            store_.set_shape(id.index, owned(shape), log.has_all_changed, dynamics_);
        };
        detail::Undo if_thrown(finish);
        Result<void> outcome;
        if constexpr (std::same_as<std::invoke_result_t<Edit&, S&>, Result<void>>) outcome = edit(shape);
        else edit(shape);
        if_thrown.dismiss();
        finish();
        return outcome;
    }

    /// Queries see the new layers and group at once; pairs begin and end in the next step.
    Result<void> set_filter(ColliderId id, const ColliderFilter& filter) {
        return change(id, [&] { store_.set_filter(id.index, filter, dynamics_); });
    }

    /// The results of the last step keep the old value.
    Result<void> set_user(ColliderId id, std::uint64_t user) {
        return change(id, [&] { store_.set_user(id.index, user); });
    }

    /// Two colliders pair only if `allows(pair)` too; an empty function allows all. It runs on the thread that calls
    /// `collide`, in no set order. Sleeping pairs are not asked again: call `wake` if its mind has changed.
    void set_pair_predicate(std::function<bool(const ColliderPair&)> allows) {
        step_.allows = std::move(allows);
        for (std::uint32_t i = 0; i < store_.index_end(); ++i)
            if (store_[i].is_live()) store_.wake(i);
    }

    /// Has the collider's pairs tested in the next step, though it has not changed.
    Result<void> wake(ColliderId id) {
        return change(id, [&] { store_.wake(id.index); });
    }

    /// False for the null id, and once the collider is removed. A disabled collider is still there.
    [[nodiscard]] bool contains(ColliderId id) const { return store_.contains(id); }
    /// False for a disabled collider, and for an id that names none.
    [[nodiscard]] bool is_enabled(ColliderId id) const { return contains(id) && store_[id.index].is_enabled; }
    /// Disabled colliders count.
    [[nodiscard]] std::size_t size() const { return store_.size(); }

    ///@{
    /// As last set, whether or not a step has run since. The shape is in its own frame.
    Result<Pose<D, T>> pose(ColliderId id) const {
        return read(id, [&] { return store_[id.index].pose; });
    }
    Result<AnyShape<D, T>> shape(ColliderId id) const {
        return read(id, [&] { return store_.shape(id.index); });
    }
    Result<std::uint64_t> user(ColliderId id) const {
        return read(id, [&] { return store_[id.index].user; });
    }
    ///@}

    /// The collider's settings as they are now. A trigger reads as not static, which makes no difference to it.
    Result<ColliderOptions<D, T>> options(ColliderId id) const {
        return read(id, [&] { return store_.options(id.index); });
    }

    /// The material of a mesh's triangle or a field's cell, or the number of a tile or voxel, as it is now. The shape
    /// may be posed, scaled, or a child of the collider's compound. It is 0 for any other part, and for a stale id.
    [[nodiscard]] std::uint32_t material(ColliderId id, PartId part) const {
        if (!contains(id)) return 0;
        const detail::AnyForm<D, T>& form = detail::form_of(store_.shape(id.index));
        return has_parts(form) ? form.parts.data->material(part) : 0;
    }

    /// The same for the part that a scene query found: a hit, crossing, manifold or separation.
    template <class Answer>
    [[nodiscard]] std::uint32_t material(const WithCollider<Answer>& found) const {
        if constexpr (std::derived_from<Answer, Hit<D, T>>) return material(found.collider, found.part);
        else return material(found.collider, found.part_b);
    }

    /// Calls `fn(id)` for each collider, by ascending index.
    template <Callback<ColliderId> F>
    void for_each_collider(F&& fn) const {
        for (std::uint32_t i = 0; i < store_.index_end(); ++i)
            if (store_[i].is_live() && !detail::notify(fn, store_.id_of(i))) return;
    }

    /// It holds the colliders that are not static, by index. One that moves is in a box with some room to spare.
    [[nodiscard]] const Broad& broad_phase() const {
        dynamics_.is_watched.store(true, std::memory_order_relaxed);
        return dynamics_.broad_phase;
    }

    /// Of the last step: one for each pair of parts that touch, in order of the colliders' indices.
    [[nodiscard]] std::span<const Contact<D, T>> contacts() const { return step_.report.contacts(); }
    /// Of the last step: one for each pair of colliders that touch or have just parted, in order of their indices.
    [[nodiscard]] std::span<const Event> events() const { return step_.report.events(); }
    /// Of the last step; zeros before the first.
    [[nodiscard]] const StepStatistics& statistics() const { return step_.statistics; }

    /// Calls `fn(contact)` for each contact of one collider in the last step, turned so that it is `a`.
    template <Callback<const Contact<D, T>&> F>
    void for_each_contact_of(ColliderId id, F&& fn) const {
        step_.report.for_each_contact_of(id, [&](Contact<D, T> contact) {
            if (contact.a != id) {
                std::swap(contact.a, contact.b);
                std::swap(contact.user_a, contact.user_b);
                detail::flip(contact.manifold);
            }
            return detail::notify(fn, std::as_const(contact));
        });
    }

    /// The first hit along a ray.
    template <QueryPredicate P = AnyCollider>
    [[nodiscard]] std::optional<WorldHit<D, T>> raycast(const Ray<D, T>& ray, const Filter& filter = {},
                                                        P&& predicate = {}) const {
        if (!detail::is_valid(ray)) return std::nullopt;
        return scene(filter, detail::Asker(predicate)).first_hit(ray);
    }

    /// Whether the ray hits anything: a line of sight.
    template <QueryPredicate P = AnyCollider>
    [[nodiscard]] bool any_hit(const Ray<D, T>& ray, const Filter& filter = {}, P&& predicate = {}) const {
        return detail::is_valid(ray) && scene(filter, detail::Asker(predicate)).first_hit(ray, true);
    }

    /// Calls `fn(hit)` with the first hit on each collider along a ray, by ascending index.
    template <Callback<const WorldHit<D, T>&> F, QueryPredicate P = AnyCollider>
    void for_each_hit(const Ray<D, T>& ray, const Filter& filter, F&& fn, P&& predicate = {}) const {
        if (!detail::is_valid(ray)) return;
        scene(filter, detail::Asker(predicate)).hits(ray, [&](const WorldHit<D, T>& hit) {
            return detail::notify(fn, hit);
        });
    }

    /// Writes where a ray goes into and out of each collider, nearest first, and returns how many. If `out` is too
    /// short, the farthest are left out. See the free function `crossings`.
    template <QueryPredicate P = AnyCollider>
    [[nodiscard]] std::size_t crossings(const Ray<D, T>& ray, std::span<WorldCrossing<D, T>> out,
                                        const Filter& filter = {}, P&& predicate = {}) const {
        if (out.empty() || !detail::is_valid(ray)) return 0;
        return scene(filter, detail::Asker(predicate)).crossings(ray, out);
    }

    /// The first hit of a moving shape. It does not catch on the seams between colliders.
    template <Shape S, QueryPredicate P = AnyCollider>
    [[nodiscard]] std::optional<WorldHit<D, T>> sweep(const S& shape, const Vec<D, T>& translation,
                                                      const Filter& filter = {}, const SweepOptions<T>& options = {},
                                                      P&& predicate = {}) const {
        if (!detail::admits(shape) || !detail::is_valid_sweep<D>(translation, options)) return std::nullopt;
        return scene(filter, detail::Asker(predicate)).sweep(checked_form(shape), translation, options);
    }

    /// Writes the first hit of a moving shape on each collider, soonest first, and returns how many. If `out` is too
    /// short, the latest are left out. Each collider is judged alone.
    template <Shape S, QueryPredicate P = AnyCollider>
    [[nodiscard]] std::size_t sweep_all(const S& shape, const Vec<D, T>& translation, std::span<WorldHit<D, T>> out,
                                        const Filter& filter = {}, const SweepOptions<T>& options = {},
                                        P&& predicate = {}) const {
        if (out.empty() || !detail::admits(shape) || !detail::is_valid_sweep<D>(translation, options)) return 0;
        return scene(filter, detail::Asker(predicate)).sweep_all(checked_form(shape), translation, options, out);
    }

    /// Calls `fn(id, user)`, or just `fn(id)`, for each collider that a shape overlaps, by ascending index.
    template <Shape S, ColliderCallback F, QueryPredicate P = AnyCollider>
    void for_each_overlap(const S& shape, const Filter& filter, F&& fn, P&& predicate = {}) const {
        if (!detail::admits(shape)) return;
        scene(filter, detail::Asker(predicate)).overlaps(checked_form(shape), visitor(fn));
    }

    /// The same for each collider whose bounds meet a box, which may be infinite. No shape is tested.
    template <ColliderCallback F, ColliderPredicate P = AnyCollider>
    void for_each_in_box(const Aabb<D, T>& box, const Filter& filter, F&& fn, P&& predicate = {}) const {
        if (detail::is_ordered(box)) scene(filter, detail::Asker(predicate)).in_bounds(box, {}, visitor(fn));
    }

    /// The same for each collider whose bounds reach into every one of some half-spaces, whose normals point out of
    /// the frustum. If one is invalid, there are none.
    template <ColliderCallback F, ColliderPredicate P = AnyCollider>
    void for_each_in_frustum(std::span<const HalfSpace<D, T>> sides, const Filter& filter, F&& fn,
                             P&& predicate = {}) const {
        for (const HalfSpace<D, T>& side : sides)
            if (!detail::admits(side)) return;
        const Aabb<D, T> all{Vec<D, T>(-detail::largest<T>), Vec<D, T>(detail::largest<T>)};
        scene(filter, detail::Asker(predicate)).in_bounds(all, sides, visitor(fn));
    }

    /// Calls `fn(manifold)` for each contact of a shape, as `a`, with the world. Seams between colliders give none.
    template <Shape S, Callback<const WorldManifold<D, T>&> F, QueryPredicate P = AnyCollider>
    void for_each_contact(const S& shape, const Filter& filter, F&& fn, const CollideOptions<T>& options = {},
                          P&& predicate = {}) const {
        if (!detail::admits(shape)) return;
        scene(filter, detail::Asker(predicate))
            .contacts(checked_form(shape), {detail::greater(options.margin, T(0)), options.merge},
                      [&](const WorldManifold<D, T>& m) {
                          return !detail::is_deep_enough<D, T>(m, options.margin) || detail::notify(fn, m);
                      });
    }

    /// The collider with the least signed distance from a shape, if that is within `max_distance`, which may be
    /// infinite.
    template <Shape S, QueryPredicate P = AnyCollider>
    [[nodiscard]] std::optional<WorldSeparation<D, T>> closest(const S& shape, T max_distance,
                                                               const Filter& filter = {}, P&& predicate = {}) const {
        WorldSeparation<D, T> found;
        if (nearest(shape, max_distance, {&found, 1}, filter, predicate) == 0) return std::nullopt;
        return found;
    }

    /// As `closest`, for as many colliders as `out` holds, nearest first. It returns how many it wrote.
    template <Shape S, QueryPredicate P = AnyCollider>
    [[nodiscard]] std::size_t nearest(const S& shape, T max_distance, std::span<WorldSeparation<D, T>> out,
                                      const Filter& filter = {}, P&& predicate = {}) const {
        if (out.empty() || !detail::admits(shape)) return 0;
        return scene(filter, detail::Asker(predicate)).nearest(checked_form(shape), max_distance, out);
    }

private:
    friend struct detail::WorldAccess;
    static constexpr Error stale{ErrorCode::stale_id,
                                 "the id names no collider: it is null, or its collider was removed"};
    static constexpr Error full{ErrorCode::too_large, "the world is full: its broad phase takes no more colliders"};

    static Broad make_broad_phase(std::pmr::memory_resource* memory) {
        if constexpr (std::constructible_from<Broad, std::pmr::memory_resource*>) return Broad(memory);
        else return Broad();
    }

    template <class S>
    [[nodiscard]] AnyShape<D, T> owned(const S& shape) const {
        if constexpr (std::same_as<S, AnyShape<D, T>>) return shape;
        else if constexpr (detail::check_same_space<Ball<D, T>, S>()) return {shape, store_.memory()};
        else return {};
    }

    template <class S>
    [[nodiscard]] GRAZE_DETAIL_INLINE static decltype(auto) checked_form(const S& shape) {
        if constexpr (detail::check_same_space<Ball<D, T>, S>()) return detail::form_of(shape);
        else return Ball<D, T>{};
    }

    template <class F>
    GRAZE_DETAIL_INLINE Result<void> change(ColliderId id, F apply) {
        if (!contains(id)) [[unlikely]]
            return stale;
        apply();
        return {};
    }

    template <class F>
    Result<std::invoke_result_t<F>> read(ColliderId id, F get) const {
        if (!contains(id)) return stale;
        return get();
    }

    [[nodiscard]] detail::Scene<D, T> scene(const Filter& filter, detail::ScenePredicate predicate) const {
        return {store_, filter, predicate};
    }

    template <ColliderCallback F>
    [[nodiscard]] static auto visitor(F& fn) {
        return [&fn](ColliderId id, [[maybe_unused]] std::uint64_t user) {
            if constexpr (Callback<F, ColliderId, std::uint64_t>) return detail::notify(fn, id, user);
            else return detail::notify(fn, id);
        };
    }

    static Result<void> check_options(const ColliderOptions<D, T>& options);
    Result<ColliderId> add_owned(const AnyShape<D, T>& shape, const ColliderOptions<D, T>& options);
    /// Copies all but the broad phase. `last_to_fail()` is called once nothing else can, and before anything changes.
    void copy(const World& other, detail::CallRef<void()> last_to_fail);

    detail::DynamicIndexIn<D, T, Broad> dynamics_;
    /// An assignment copies a broad phase with hints here first, since one that fails may be left in any state.
    std::optional<Broad> spare_;
    detail::ColliderStore<D, T> store_;
    detail::Step<D, T> step_;
};

template <int D, Scalar T, class Broad>
World<D, T, Broad>::World(std::pmr::memory_resource* memory) : World(make_broad_phase(memory), memory) {}

template <int D, Scalar T, class Broad>
World<D, T, Broad>::World(Broad broad_phase, std::pmr::memory_resource* memory)
    : dynamics_(std::move(broad_phase)), store_(memory), step_(memory) {
    dynamics_.broad_phase.clear();
}

template <int D, Scalar T, class Broad>
World<D, T, Broad>::World(const World& other)
    : dynamics_(other.dynamics_.broad_phase), store_(other.store_.memory()), step_(other.store_.memory()) {
    copy(other, [] {});
}

template <int D, Scalar T, class Broad>
World<D, T, Broad>& World<D, T, Broad>::operator=(const World& other) {
    if (this == &other) return *this;
    copy(other, [&] {
        if constexpr (std::same_as<Broad, DefaultBroadPhase<D, T>>) {
            dynamics_.broad_phase.take_boxes(other.dynamics_.broad_phase);
        } else {
            detail::Undo spoilt([&] { spare_.reset(); });
            if (!spare_) spare_.emplace(dynamics_.broad_phase);
            *spare_ = other.dynamics_.broad_phase;
            spoilt.dismiss();
            std::swap(*spare_, dynamics_.broad_phase);
        }
    });
    return *this;
}

template <int D, Scalar T, class Broad>
World<D, T, Broad>::~World() = default;

template <int D, Scalar T, class Broad>
void World<D, T, Broad>::copy(const World& other, detail::CallRef<void()> last_to_fail) {
    detail::PairPredicate allows = other.step_.allows;
    auto statics = store_.reserve_for(other.store_);
    step_.reserve_for(other.step_);
    last_to_fail();
    store_.copy(other.store_, std::move(statics));
    step_.copy(other.step_);
    step_.allows.swap(allows);
}

template <int D, Scalar T, class Broad>
void World<D, T, Broad>::swap(World& other) {
    if (store_.memory() != other.store_.memory()) {
        World theirs(*this);
        World ours(other);
        theirs = other;
        ours = *this;
        swap(theirs);
        other.swap(ours);
    } else if (this != &other) {
        std::swap(dynamics_.broad_phase, other.dynamics_.broad_phase);
        std::swap(store_, other.store_);
        std::swap(step_, other.step_);
    }
}

template <int D, Scalar T, class Broad>
Result<void> World<D, T, Broad>::reserve(std::size_t count) {
    if (count > broad_phase_id_limit) return Error{ErrorCode::too_large, "a world holds at most 16,777,216 colliders"};
    store_.reserve(static_cast<std::uint32_t>(count));
    if constexpr (requires(Broad& broad) { broad.reserve(count); })
        static_cast<void>(dynamics_.broad_phase.reserve(count));
    return {};
}

template <int D, Scalar T, class Broad>
Result<void> World<D, T, Broad>::check_options(const ColliderOptions<D, T>& options) {
    if (const Result<void> valid = validate(options.pose); !valid) return valid;
    if (!detail::is_finite(options.one_way))
        return Error{ErrorCode::not_finite, "the one-way direction is NaN or infinite"};
    if (!detail::is_finite(options.margin)) return Error{ErrorCode::not_finite, "the margin is NaN or infinite"};
    if (options.margin < 0) return Error{ErrorCode::negative_size, "the margin is negative"};
    return {};
}

template <int D, Scalar T, class Broad>
Result<ColliderId> World<D, T, Broad>::add_owned(const AnyShape<D, T>& shape, const ColliderOptions<D, T>& options) {
    if (const Result<void> valid = validate(shape); !valid) return valid.error();
    if (const Result<void> valid = check_options(options); !valid) return valid.error();
    if (const std::optional<ColliderId> id = store_.add(shape, options, dynamics_)) return *id;
    return full;
}

template <int D, Scalar T, class Broad>
Result<void> World<D, T, Broad>::set_options(ColliderId id, const ColliderOptions<D, T>& options) {
    if (const Result<void> valid = check_options(options); !valid) return valid;
    if (!contains(id)) return stale;
    if (!store_.set_options(id.index, options, dynamics_)) return full;
    return {};
}

template <int D, Scalar T, class Broad>
Result<void> World<D, T, Broad>::shift_origin(const Vec<D, T>& point) {
    if (!detail::is_finite(point)) return Error{ErrorCode::not_finite, "the new origin is NaN or infinite"};
    if (!store_.shift_origin(point, dynamics_))
        return Error{ErrorCode::too_large, "a collider is too far from the new origin for the range of its numbers"};
    step_.report.shift_origin(point);
    return {};
}

template <int D, Scalar T, class Broad>
Result<void> World<D, T, Broad>::set_contact_reuse(T distance) {
    if (!detail::is_finite(distance)) return Error{ErrorCode::not_finite, "the distance is NaN or infinite"};
    if (distance < 0) return Error{ErrorCode::negative_size, "the distance is negative"};
    if (distance == store_.reuse_distance()) return {};
    step_.drop_anchors();
    store_.set_reuse_distance(distance);
    return {};
}

template <int D, Scalar T, class Broad>
Result<void> World<D, T, Broad>::set_pose(ColliderId id, const Pose<D, T>& pose) {
    if (!detail::all_finite(pose.position) || !detail::is_unit(pose.rotation)) [[unlikely]]
        return validate(pose);
    return change(id, [&]() GRAZE_DETAIL_LAMBDA { store_.move(id.index, pose, dynamics_); });
}

struct detail::WorldAccess {
    /// Calls `use(store, dynamics, step)`.
    template <class W, class Use>
    static auto with_insides(W& world, const Use& use) {
        return use(world.store_, world.dynamics_, world.step_);
    }

    template <class W>
    static void step(W& world, const Workers& workers) {
        world.step_.run(world.store_, world.dynamics_, workers);
    }

    template <int D, class T, class Broad>
    [[nodiscard]] static Scene<D, T> scene(const World<D, T, Broad>& world, const Filter& filter,
                                           ScenePredicate predicate) {
        return world.scene(filter, predicate);
    }
};

/// One step: finds the world's contacts and events. Call it once a frame, after moving the colliders.
template <int D, class T, class Broad>
void collide(World<D, T, Broad>& world) {
    detail::WorldAccess::step(world, {});
}

/// The same results, bit for bit, with the broad and narrow phases on the executor's threads.
template <int D, class T, class Broad, Executor E>
void collide(World<D, T, Broad>& world, E&& executor) {
    detail::WorldAccess::step(world, detail::Workers(executor));
}

#define GRAZE_DETAIL_WORLD_CODE(EMIT, D)                                                                               \
    EMIT class detail::DynamicIndexIn<D, float, DefaultBroadPhase<D>>;                                                 \
    EMIT class World<D>;
GRAZE_DETAIL_EXTERN(GRAZE_DETAIL_WORLD_CODE)

} // namespace graze
