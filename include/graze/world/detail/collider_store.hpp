#pragma once

#include <graze/broad/bvh.hpp>
#include <graze/query/detail/parts/impact.hpp>
#include <graze/shapes/any_shape.hpp>
#include <graze/world/detail/dynamic_index.hpp>
#include <graze/world/results.hpp>

namespace graze::detail {

/// What deciding on a pair and naming it read, kept small because it is read at random.
template <int D, class T>
struct ColliderKey {
    std::uint64_t user;
    std::uint64_t layers;
    std::uint64_t mask;
    Vec<D, T> center; ///< Of a ball around the shape and its margin.
    T radius;         ///< It covers the whole way of a collider that is swept.
    std::uint32_t group;
    std::uint32_t generation; ///< Odd while the slot is in use.
    Kind kind;
    bool is_trigger;
    bool is_changed; ///< Since the last step. A free slot is changed until then too.
    bool is_plain;   ///< Whether it is solid from all sides, convex, not swept, has no margin, and does not merge.
};

template <int D, class T>
struct ColliderState {
    Pose<D, T> pose;
    bool is_enabled;
    bool is_static; ///< Static, and not a trigger.
    bool is_fast;
    bool merges;
    bool is_swept;    ///< Whether it is fast and has moved from `start`.
    Ball<D, T> ball;  ///< Around the shape, in its own frame.
    Aabb<D, T> box;   ///< As the broad phase has it.
    Pose<D, T> start; ///< Of a fast collider: where this step began.
    Vec<D, T> one_way;
    T margin;
};

/// The colliders of a world, by index, with their boxes in two broad phases: static ones never pair with each other.
template <int D, class T>
class ColliderStore {
public:
    explicit ColliderStore(std::pmr::memory_resource* memory)
        : statics(memory), keys_(memory), states_(memory), forms_(memory), shapes_(memory), free_(memory),
          changed_(memory) {}

    Bvh<D, T> statics;
    /// Whether any static collider has changed since the last step.
    bool statics_changed = false;
    /// Whether any collider that merges its contacts was ever added.
    bool has_merging = false;

    [[nodiscard]] std::size_t size() const { return size_; }
    [[nodiscard]] std::uint32_t index_end() const { return static_cast<std::uint32_t>(states_.size()); }
    [[nodiscard]] const Buffer<std::uint32_t>& changed() const { return changed_; }
    [[nodiscard]] GRAZE_DETAIL_INLINE const ColliderKey<D, T>& key(std::uint32_t i) const { return keys_[i]; }
    [[nodiscard]] GRAZE_DETAIL_INLINE const ColliderState<D, T>& state(std::uint32_t i) const { return states_[i]; }
    /// In the world.
    [[nodiscard]] GRAZE_DETAIL_INLINE const AnyForm<D, T>& form(std::uint32_t i) const { return forms_[i]; }
    [[nodiscard]] const AnyShape<D, T>& shape(std::uint32_t i) const { return shapes_.all[i]; }
    [[nodiscard]] ColliderId id_of(std::uint32_t i) const { return {i, keys_[i].generation}; }
    [[nodiscard]] bool is_live(std::uint32_t i) const { return keys_[i].generation % 2 == 1; }

    [[nodiscard]] GRAZE_DETAIL_INLINE bool contains(ColliderId id) const {
        return id.index < states_.size() && keys_[id.index].generation == id.generation && id.generation % 2 == 1;
    }

    /// In the world; zero if the collider is solid from all sides.
    [[nodiscard]] Vec<D, T> front(std::uint32_t i) const { return states_[i].pose.rotation * states_[i].one_way; }

    /// The shape and options must be valid.
    Result<ColliderId> add(const AnyShape<D, T>& shape, const ColliderOptions<D, T>& options,
                           DynamicIndex<D, T>& dynamics);

    void remove(std::uint32_t i, DynamicIndex<D, T>& dynamics) {
        GRAZE_ASSERT(is_live(i), "a free slot is removed");
        (void)set_enabled(i, false, dynamics);
        shapes_.all[i] = {};
        forms_[i] = {};
        --size_;
        // A slot whose generations have run out is retired, so that no stale id ever comes back to life.
        if (++keys_[i].generation != 0) free_.push_back(i);
    }

    [[nodiscard]] bool set_enabled(std::uint32_t i, bool enabled, DynamicIndex<D, T>& dynamics) {
        ColliderState<D, T>& s = states_[i];
        if (s.is_enabled == enabled) return true;
        if (enabled && !enter(i, s.is_static, dynamics)) return false;
        if (!enabled && s.is_static) statics.remove(i);
        else if (!enabled) dynamics.remove(i);
        s.is_enabled = enabled;
        teleport(i, s.pose, dynamics);
        return true;
    }

    GRAZE_DETAIL_INLINE void set_pose(std::uint32_t i, const Pose<D, T>& pose, DynamicIndex<D, T>& dynamics) {
        ColliderState<D, T>& s = states_[i];
        if (s.pose == pose) return;
        s.pose = pose;
        s.is_swept = s.is_fast;
        place(i, dynamics);
    }

    void teleport(std::uint32_t i, const Pose<D, T>& pose, DynamicIndex<D, T>& dynamics) {
        ColliderState<D, T>& s = states_[i];
        s.start = s.pose = pose;
        s.is_swept = false;
        place(i, dynamics);
    }

    void set_shape(std::uint32_t i, const AnyShape<D, T>& shape, DynamicIndex<D, T>& dynamics);

    /// Lets go of the shape's data, so that its owner can edit it in place. `set_shape` must follow.
    void release_shape(std::uint32_t i) {
        shapes_.all[i] = {};
        forms_[i] = {};
    }

    void set_filter(std::uint32_t i, const ColliderFilter& filter) {
        keys_[i].layers = filter.layers;
        keys_[i].mask = filter.mask;
        keys_[i].group = filter.group;
        touch(i);
    }

    void set_user(std::uint32_t i, std::uint64_t user) {
        keys_[i].user = user;
        touch(i);
    }

    /// Has the collider's pairs tested in the next step.
    GRAZE_DETAIL_INLINE void touch(std::uint32_t i) {
        if (keys_[i].is_changed) return;
        keys_[i].is_changed = true;
        changed_.push_back(i);
    }

    /// Ends a step. A collider that was swept stays changed: what it passed through must be let go in the next.
    void settle(DynamicIndex<D, T>& dynamics) {
        const std::size_t count = changed_.size();
        changed_.clear();
        for (std::size_t n = 0; n < count; ++n) {
            const std::uint32_t i = changed_.data()[n];
            keys_[i].is_changed = false;
            if (!keys_[i].is_plain && states_[i].is_swept) teleport(i, states_[i].pose, dynamics);
        }
        statics_changed = false;
    }

private:
    /// A copy keeps the memory resource, as a `Buffer` does.
    struct Shapes {
        std::pmr::vector<AnyShape<D, T>> all;

        explicit Shapes(std::pmr::memory_resource* memory) : all(resource_or_default(memory)) {}
        Shapes(const Shapes& other) : all(other.all, other.all.get_allocator()) {}
        Shapes& operator=(const Shapes&) = default;
        ~Shapes() = default;
    };

    [[nodiscard]] bool enter(std::uint32_t i, bool is_static, DynamicIndex<D, T>& dynamics) {
        return is_static ? statics.insert(i, Aabb<D, T>::empty()) : dynamics.insert(i);
    }

    [[nodiscard]] static Ball<D, T> ball_around(const AnyForm<D, T>& form) {
        if (form.kind == Kind::half_space) return {Vec<D, T>(0), infinity<T>};
        const Aabb<D, T> box = bounds_of(form);
        double radius = norm(Wide<D>(box.half_extents()));
        if (form.kind != Kind::parts) {
            if (const ConvexProxy<D, T> m = proxy_of(form); m.has_vertices()) {
                radius = 0;
                for (std::uint32_t v = 0; v < m.vertex_count(); ++v)
                    radius = greater(norm(m.vertex(v) - Wide<D>(box.center())) + m.radius, radius);
            }
        }
        return {box.center(), static_cast<T>(radius * 1.001)};
    }

    void place(std::uint32_t i, DynamicIndex<D, T>& dynamics);

    Buffer<ColliderKey<D, T>> keys_;
    Buffer<ColliderState<D, T>> states_;
    Buffer<AnyForm<D, T>> forms_;
    Shapes shapes_;
    Buffer<std::uint32_t> free_;
    Buffer<std::uint32_t> changed_;
    std::size_t size_ = 0;
};

template <int D, class T>
Result<ColliderId> ColliderStore<D, T>::add(const AnyShape<D, T>& shape, const ColliderOptions<D, T>& options,
                                            DynamicIndex<D, T>& dynamics) {
    const bool reuses = free_.size() != 0;
    const std::uint32_t i = reuses ? free_[free_.size() - 1] : index_end();
    const bool is_static = options.is_static && !options.is_trigger;
    if (i >= broad_phase_id_limit || !enter(i, is_static, dynamics))
        return Error{ErrorCode::too_large, "the world is full: its broad phase takes no more colliders"};
    if (reuses) {
        free_.resize(free_.size() - 1);
    } else {
        keys_.push_back({});
        states_.push_back({});
        forms_.push_back({});
        shapes_.all.emplace_back();
        free_.reserve(states_.size());
        changed_.reserve(states_.size());
    }
    ++size_;
    has_merging |= options.merge_contacts;
    states_[i] = {
        options.pose, true, is_static,    options.is_fast && !is_static,          options.merge_contacts, false,
        {},           {},   options.pose, unit_or(options.one_way, Vec<D, T>(0)), options.margin};
    ++keys_[i].generation;
    keys_[i].user = options.user;
    keys_[i].is_trigger = options.is_trigger;
    set_filter(i, {options.layers, options.mask, options.group});
    set_shape(i, shape, dynamics);
    return id_of(i);
}

template <int D, class T>
void ColliderStore<D, T>::set_shape(std::uint32_t i, const AnyShape<D, T>& shape, DynamicIndex<D, T>& dynamics) {
    shapes_.all[i] = shape;
    states_[i].ball = ball_around(form_of(shapes_.all[i]));
    place(i, dynamics);
}

template <int D, class T>
void ColliderStore<D, T>::place(std::uint32_t i, DynamicIndex<D, T>& dynamics) {
    GRAZE_ASSERT(is_live(i), "a free slot is placed");
    ColliderState<D, T>& s = states_[i];
    ColliderKey<D, T>& key = keys_[i];
    const AnyForm<D, T>& local = form_of(shapes_.all[i]);
    // Games mostly move their colliders in order.
    const std::uint32_t ahead = lesser(i + 6, index_end() - 1);
    prefetch(&forms_[ahead], 128);
    prefetch(&form_of(shapes_.all[ahead]), 128);
    prefetch(&states_[ahead], 128);
    prefetch(&keys_[ahead], 1);
    touch(i);
    statics_changed |= s.is_static;
    Aabb<D, T> box = local.visit_any([&](const auto& form) GRAZE_DETAIL_LAMBDA {
        const auto in_world = placed(form, s.pose);
        std::construct_at(&forms_[i], in_world);
        return bounds_of(in_world);
    });
    key.kind = forms_[i].kind;
    key.center = s.pose * s.ball.center;
    key.radius = s.ball.radius + s.margin + 8 * epsilon<T> * greatest_component(absolute(key.center));
    key.is_plain = !s.is_swept && key.kind != Kind::parts && s.one_way == Vec<D, T>(0) && s.margin == 0 && !s.merges;
    if (s.is_swept) {
        const RigidMotion<D> motion(s.start, s.pose);
        const Aabb<D, T> turned = turned_bounds(bounds_of(local), motion);
        const Vec<D, T> way(motion.way());
        box = merge(merge(box, turned), Aabb<D, T>{turned.min + way, turned.max + way});
        key.radius += static_cast<T>(1.001 * (norm(motion.way()) + motion.angle() * norm(Wide<D>(s.ball.center))));
    }
    s.box = padded(box, s.margin);
    if (s.is_enabled && s.is_static) statics.move(i, s.box);
    else if (s.is_enabled) dynamics.move(i, s.box);
}

#define GRAZE_DETAIL_COLLIDER_STORE_CODE(EMIT, D) EMIT class ColliderStore<D, float>;
GRAZE_DETAIL_EXTERN(GRAZE_DETAIL_COLLIDER_STORE_CODE)

} // namespace graze::detail
