#pragma once

#include <graze/broad/default_broad_phase.hpp>
#include <graze/world/detail/scene.hpp>
#include <graze/world/detail/step.hpp>

#include <functional>

namespace graze {

namespace detail {
struct WorldAccess;
} // namespace detail

/// Colliders that last from frame to frame. Move them, call `collide(world)`, and read the contacts and events.
///
/// Every broad phase gives the same results in the same order. A copy goes on exactly as the original would, so it
/// serves for rollback. A call that fails changes nothing. Callbacks and predicates may query the world, but not change
/// it; `contacts()` and `events()` stay valid through any change until the next `collide`.
template <int D, Scalar T, class Broad>
class World {
    static_assert(BroadPhase<Broad, D, T>, "graze: a world needs a broad phase of its dimension and number type");

public:
    World() : World(nullptr) {}

    /// `memory` must outlive the world and its copies. Null means the default resource.
    explicit World(std::pmr::memory_resource* memory);

    /// With a broad phase that was given hints. It is cleared first.
    explicit World(Broad broad_phase, std::pmr::memory_resource* memory = nullptr);

    // With no move operations, a world is never left half empty.
    World(const World&) = default;
    World& operator=(const World&) = default;
    /// Frees every collider.
    ~World();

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
        return change(id, [&] { store_.teleport(id.index, pose, dynamics_); });
    }

    /// A disabled collider keeps its id and settings, but pairs with nothing and no query sees it.
    Result<void> set_enabled(ColliderId id, bool enabled) {
        if (!contains(id)) return stale;
        if (!store_.set_enabled(id.index, enabled, dynamics_))
            return Error{ErrorCode::too_large, "the broad phase takes no more colliders"};
        return {};
    }

    /// The collider keeps its id, pose and settings. An invalid shape is refused.
    template <Shape S>
    Result<void> set_shape(ColliderId id, const S& shape) {
        if (const Result<void> valid = validate(shape); !valid) return valid;
        return change(id, [&] { store_.set_shape(id.index, owned(shape), dynamics_); });
    }

    /// Calls `edit(shape)` on the caller's tile map or height field, then makes that the collider's shape. An edit
    /// followed by `set_shape` does the same, but first copies the data that the world shares. If `edit` returns a
    /// `Result<void>`, that is passed on.
    template <Shape S, std::invocable<S&> Edit>
        requires(detail::Traits<S>::is_built && !std::same_as<S, AnyShape<D, T>>)
    Result<void> edit_shape(ColliderId id, S& shape, Edit&& edit) {
        if (!contains(id)) return stale;
        Result<void> outcome;
        store_.release_shape(id.index);
        if constexpr (std::same_as<std::invoke_result_t<Edit&, S&>, Result<void>>) outcome = edit(shape);
        else edit(shape);
        store_.set_shape(id.index, owned(shape), dynamics_);
        return outcome;
    }

    /// Queries see the new layers and group at once; pairs begin and end in the next step.
    Result<void> set_filter(ColliderId id, const ColliderFilter& filter) {
        return change(id, [&] { store_.set_filter(id.index, filter); });
    }

    /// The results of the last step keep the old value.
    Result<void> set_user(ColliderId id, std::uint64_t user) {
        return change(id, [&] { store_.set_user(id.index, user); });
    }

    /// Two colliders pair only if `allows(pair)` too; an empty function allows all. It runs on the thread that calls
    /// `collide`, in no set order. Sleeping pairs are not asked again: call `wake` if its mind has changed.
    void set_pair_predicate(std::function<bool(const ColliderPair&)> allows) {
        step_.allows = std::move(allows);
        for (std::uint32_t i = 0; i < store_.index_end(); ++i) store_.touch(i);
    }

    /// Has the collider's pairs tested in the next step, though it has not changed.
    Result<void> wake(ColliderId id) {
        return change(id, [&] { store_.touch(id.index); });
    }

    /// False for the null id, and once the collider is removed. A disabled collider is still there.
    [[nodiscard]] bool contains(ColliderId id) const { return store_.contains(id); }
    /// False for a disabled collider, and for an id that names none.
    [[nodiscard]] bool is_enabled(ColliderId id) const { return contains(id) && store_.state(id.index).is_enabled; }
    /// Disabled colliders count.
    [[nodiscard]] std::size_t size() const { return store_.size(); }

    ///@{
    /// As last set, whether or not a step has run since. The shape is in its own frame.
    Result<Pose<D, T>> pose(ColliderId id) const {
        return read(id, [&] { return store_.state(id.index).pose; });
    }
    Result<AnyShape<D, T>> shape(ColliderId id) const {
        return read(id, [&] { return store_.shape(id.index); });
    }
    Result<std::uint64_t> user(ColliderId id) const {
        return read(id, [&] { return store_.key(id.index).user; });
    }
    ///@}

    /// The collider's settings as they are now. A trigger reads as not static, which makes no difference to it.
    Result<ColliderOptions<D, T>> options(ColliderId id) const {
        return read(id, [&] {
            const auto& key = store_.key(id.index);
            const auto& s = store_.state(id.index);
            return ColliderOptions<D, T>{s.pose,    key.layers, key.mask, key.group, s.is_static, key.is_trigger,
                                         s.is_fast, s.one_way,  key.user, s.margin,  s.merges};
        });
    }

    /// Calls `fn(id)` for each collider, by ascending index.
    template <Callback<ColliderId> F>
    void for_each_collider(F&& fn) const {
        for (std::uint32_t i = 0; i < store_.index_end(); ++i)
            if (store_.is_live(i) && !detail::notify(fn, store_.id_of(i))) return;
    }

    /// It holds the colliders that are not static, by index.
    [[nodiscard]] const Broad& broad_phase() const { return dynamics_.broad_phase; }

    /// Of the last step: one for each pair of parts that touch, in order of the colliders' indices.
    [[nodiscard]] std::span<const Contact<D, T>> contacts() const {
        return {step_.pair_table.contacts().data(), step_.pair_table.contacts().size()};
    }
    /// Of the last step: one for each pair of colliders that touch or have just parted, in order of their indices.
    [[nodiscard]] std::span<const Event> events() const {
        return {step_.pair_table.events().data(), step_.pair_table.events().size()};
    }
    /// Of the last step; zeros before the first.
    [[nodiscard]] const StepStatistics& statistics() const { return step_.statistics; }

    /// Calls `fn(contact)` for each contact of one collider in the last step, turned so that it is `a`.
    template <Callback<const Contact<D, T>&> F>
    void for_each_contact_of(ColliderId id, F&& fn) const {
        step_.pair_table.for_each_contact_of(id, [&](Contact<D, T> contact) {
            if (contact.a != id) {
                std::swap(contact.a, contact.b);
                std::swap(contact.user_a, contact.user_b);
                detail::flip(contact.manifold);
            }
            return detail::notify(fn, std::as_const(contact));
        });
    }

    /// The first hit along a ray.
    template <ColliderPredicate P = AnyCollider>
    [[nodiscard]] std::optional<WorldHit<D, T>> raycast(const Ray<D, T>& ray, const Filter& filter = {},
                                                        P&& predicate = {}) const {
        if (!detail::is_valid(ray)) return std::nullopt;
        return scene(filter, std::ref(predicate)).first_hit(ray);
    }

    /// Whether the ray hits anything: a line of sight.
    template <ColliderPredicate P = AnyCollider>
    [[nodiscard]] bool any_hit(const Ray<D, T>& ray, const Filter& filter = {}, P&& predicate = {}) const {
        bool found = false;
        for_each_hit(ray, filter, [&](const WorldHit<D, T>&) { return !(found = true); }, predicate);
        return found;
    }

    /// Calls `fn(hit)` with the first hit on each collider along a ray, in no set order.
    template <Callback<const WorldHit<D, T>&> F, ColliderPredicate P = AnyCollider>
    void for_each_hit(const Ray<D, T>& ray, const Filter& filter, F&& fn, P&& predicate = {}) const {
        if (!detail::is_valid(ray)) return;
        scene(filter, std::ref(predicate)).hits(ray, [&](const WorldHit<D, T>& hit) {
            return detail::notify(fn, hit) ? ray.max_t : T(-1);
        });
    }

    /// The first hit of a moving shape. It does not catch on the seams between colliders.
    template <Shape S, ColliderPredicate P = AnyCollider>
    [[nodiscard]] std::optional<WorldHit<D, T>> sweep(const S& shape, const Vec<D, T>& translation,
                                                      const Filter& filter = {}, const SweepOptions<T>& options = {},
                                                      P&& predicate = {}) const {
        if (!detail::is_valid_shape(shape) || !detail::is_valid_sweep<D>(translation, options)) return std::nullopt;
        return scene(filter, std::ref(predicate)).sweep(checked_form(shape), translation, options);
    }

    /// Calls `fn(id, user)`, or just `fn(id)`, for each collider that a shape overlaps, in no set order.
    template <Shape S, class F, ColliderPredicate P = AnyCollider>
        requires Callback<F, ColliderId, std::uint64_t> || Callback<F, ColliderId>
    void for_each_overlap(const S& shape, const Filter& filter, F&& fn, P&& predicate = {}) const {
        if (!detail::is_valid_shape(shape)) return;
        scene(filter, std::ref(predicate)).overlaps(checked_form(shape), [&](ColliderId id, std::uint64_t user) {
            if constexpr (Callback<F, ColliderId, std::uint64_t>) return detail::notify(fn, id, user);
            else return detail::notify(fn, id);
        });
    }

    /// Calls `fn(manifold)` for each contact of a shape, as `a`, with the world. Seams between colliders give none.
    template <Shape S, Callback<const WorldManifold<D, T>&> F, ColliderPredicate P = AnyCollider>
    void for_each_contact(const S& shape, const Filter& filter, F&& fn, const CollideOptions<T>& options = {},
                          P&& predicate = {}) const {
        if (!detail::is_valid_shape(shape)) return;
        scene(filter, std::ref(predicate))
            .contacts(checked_form(shape), {detail::greater(options.margin, T(0)), options.merge},
                      [&](const WorldManifold<D, T>& m) {
                          return !detail::is_deep_enough<D, T>(m, options.margin) || detail::notify(fn, m);
                      });
    }

    /// The collider with the least signed distance from a shape, if that is within `max_distance`, which may be
    /// infinite.
    template <Shape S, ColliderPredicate P = AnyCollider>
    [[nodiscard]] std::optional<WorldSeparation<D, T>> closest(const S& shape, T max_distance,
                                                               const Filter& filter = {}, P&& predicate = {}) const {
        if (!detail::is_valid_shape(shape)) return std::nullopt;
        return scene(filter, std::ref(predicate)).closest(checked_form(shape), max_distance);
    }

private:
    friend struct detail::WorldAccess;
    static constexpr Error stale{ErrorCode::stale_id,
                                 "the id names no collider: it is null, or its collider was removed"};

    static Broad make_broad_phase(std::pmr::memory_resource* memory) {
        if constexpr (std::constructible_from<Broad, std::pmr::memory_resource*>) return Broad(memory);
        else return Broad();
    }

    template <class S>
    [[nodiscard]] AnyShape<D, T> owned(const S& shape) const {
        if constexpr (std::same_as<S, AnyShape<D, T>>) return shape;
        else if constexpr (detail::check_same_space<Ball<D, T>, S>()) return {shape, memory_};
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
        return {store_, dynamics_, filter, predicate};
    }

    Result<ColliderId> add_owned(const AnyShape<D, T>& shape, const ColliderOptions<D, T>& options);
    void step(const detail::Workers& workers);

    detail::DynamicIndexIn<D, T, Broad> dynamics_;
    detail::ColliderStore<D, T> store_;
    detail::Step<D, T> step_;
    std::pmr::memory_resource* memory_;
};

template <int D, Scalar T, class Broad>
World<D, T, Broad>::World(std::pmr::memory_resource* memory) : World(make_broad_phase(memory), memory) {}

template <int D, Scalar T, class Broad>
World<D, T, Broad>::World(Broad broad_phase, std::pmr::memory_resource* memory)
    : dynamics_(std::move(broad_phase)), store_(memory), step_(memory), memory_(memory) {}

template <int D, Scalar T, class Broad>
World<D, T, Broad>::~World() = default;

template <int D, Scalar T, class Broad>
void World<D, T, Broad>::step(const detail::Workers& workers) {
    const auto offer = [&](std::uint32_t i, std::uint32_t j) GRAZE_DETAIL_LAMBDA { step_.candidates.offer(i, j); };
    const auto executor = [&](std::size_t count, const Task& task) { workers.run(count, task); };
    Broad& broad = dynamics_.broad_phase;
    step_.candidates.clear();
    if constexpr (!requires { broad.for_each_pair(offer, executor); }) broad.for_each_pair(offer);
    else if (workers.are_parallel()) broad.for_each_pair(offer, executor);
    else broad.for_each_pair(offer);
    step_.finish(store_, dynamics_, workers);
}

template <int D, Scalar T, class Broad>
Result<ColliderId> World<D, T, Broad>::add_owned(const AnyShape<D, T>& shape, const ColliderOptions<D, T>& options) {
    if (const Result<void> valid = validate(shape); !valid) return valid.error();
    if (const Result<void> valid = validate(options.pose); !valid) return valid.error();
    if (!detail::is_finite(options.one_way))
        return Error{ErrorCode::not_finite, "the one-way direction is NaN or infinite"};
    if (!detail::is_finite(options.margin)) return Error{ErrorCode::not_finite, "the margin is NaN or infinite"};
    if (options.margin < 0) return Error{ErrorCode::negative_size, "the margin is negative"};
    return store_.add(shape, options, dynamics_);
}

template <int D, Scalar T, class Broad>
Result<void> World<D, T, Broad>::set_pose(ColliderId id, const Pose<D, T>& pose) {
    if (!detail::all_finite(pose.position) || !detail::is_unit(pose.rotation)) [[unlikely]]
        return validate(pose);
    return change(id, [&] { store_.set_pose(id.index, pose, dynamics_); });
}

struct detail::WorldAccess {
    template <class W>
    static void step(W& world, const Workers& workers) {
        world.step(workers);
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
