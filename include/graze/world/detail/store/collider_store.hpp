#pragma once

#include <graze/world/detail/store/collider_pages.hpp>
#include <graze/world/detail/store/dynamic_index.hpp>
#include <graze/world/detail/tree/collider_tree.hpp>

namespace graze::detail {

/// What has happened to a collider since the last step, a bit each.
namespace mark {
inline constexpr std::uint8_t changed = 1;  ///< Its pairs are awake.
inline constexpr std::uint8_t posed = 2;    ///< Its `start` and `turn` are of this step.
inline constexpr std::uint8_t altered = 4;  ///< It did more than move, so none of its contacts is reused.
inline constexpr std::uint8_t unpaired = 8; ///< Its envelope or filter is new, so its pairs must be sought.
inline constexpr std::uint8_t reborn = 16;  ///< Its pairs end, even if the index goes on touching the same others.
inline constexpr std::uint8_t edited = 32;  ///< It is among the `edits()`.
inline constexpr std::uint8_t swept = 64;
inline constexpr std::uint8_t was_static = 128;
} // namespace mark

template <int D, class T>
class WorldSaver;
template <int D, class T>
class WorldLoader;

/// The colliders of a world, by index, with their envelopes in two trees: static ones never pair with each other.
/// Every change allocates what it needs before it alters anything.
template <int D, class T>
class ColliderStore {
public:
    using Dynamics = DynamicIndex<D, T>;
    using Tree = ColliderTree<D, T>;

    /// A place, in a collider's own frame, where its shape was edited.
    struct Edit {
        std::uint32_t collider;
        Aabb<D, T> box;
    };

    explicit ColliderStore(std::pmr::memory_resource* memory);

    /// Allocates what `copy` needs. It returns the tree of the static colliders, which is shared if it can be.
    [[nodiscard]] std::shared_ptr<Tree> reserve_for(const ColliderStore& other);
    void copy(const ColliderStore& other, std::shared_ptr<Tree> statics);
    void reserve(std::uint32_t count);

    [[nodiscard]] std::pmr::memory_resource* memory() const { return pages_.memory(); }
    [[nodiscard]] std::size_t size() const { return totals_.size; }
    [[nodiscard]] std::uint32_t index_end() const { return static_cast<std::uint32_t>(marks_.size()); }
    [[nodiscard]] const Wide<D>& origin() const { return totals_.origin; }
    [[nodiscard]] T reuse_distance() const { return totals_.reuse_distance; }
    void set_reuse_distance(T distance) { totals_.reuse_distance = distance; }
    ///@{
    /// Whether such a collider was ever in the world.
    [[nodiscard]] bool has_merging() const { return totals_.has_merging; }
    [[nodiscard]] bool has_one_way() const { return totals_.has_one_way; }
    ///@}

    [[nodiscard]] const Tree& statics() const { return *statics_; }
    [[nodiscard]] const Tree& movers() const { return movers_; }
    [[nodiscard]] GRAZE_DETAIL_INLINE const std::uint8_t* marks() const { return marks_.data(); }
    /// Those that have any marks.
    [[nodiscard]] const Buffer<std::uint32_t>& marked() const { return marked_; }
    /// Those that are marked `unpaired`.
    [[nodiscard]] const Buffer<std::uint32_t>& unpaired() const { return unpaired_; }
    [[nodiscard]] std::span<const Edit> edits() const { return {totals_.edits, totals_.edit_count}; }

    [[nodiscard]] GRAZE_DETAIL_INLINE const ColliderRecord<D, T>& operator[](std::uint32_t i) const {
        return pages_.of(i).colliders[i % page_size];
    }
    [[nodiscard]] GRAZE_DETAIL_INLINE typename ColliderPages<D, T>::View view() const { return pages_.view(); }
    /// In the world's frame if the collider `is_placed`, as one that is static or has parts is. Else in its own.
    [[nodiscard]] GRAZE_DETAIL_INLINE const AnyForm<D, T>& kept_form(std::uint32_t i) const { return (*this)[i].form; }
    /// In the world. It is made in `room`, if need be.
    [[nodiscard]] GRAZE_DETAIL_INLINE static const AnyForm<D, T>& form(const ColliderRecord<D, T>& c,
                                                                       AnyForm<D, T>& room) {
        if (c.is_placed) return c.form;
        place(c.form, c.pose, room);
        return room;
    }
    [[nodiscard]] GRAZE_DETAIL_INLINE const AnyForm<D, T>& form(std::uint32_t i, AnyForm<D, T>& room) const {
        return form((*this)[i], room);
    }
    [[nodiscard]] const Vec<D, T>& one_way(std::uint32_t i) const { return (*this)[i].one_way; }
    /// In the world; zero if the collider is solid from all sides.
    [[nodiscard]] GRAZE_DETAIL_INLINE Vec<D, T> front(std::uint32_t i) const {
        return (*this)[i].is_one_way ? (*this)[i].pose.rotation * one_way(i) : Vec<D, T>(0);
    }
    [[nodiscard]] ColliderOptions<D, T> options(std::uint32_t i) const {
        const Collider<D, T>& c = (*this)[i];
        return {c.pose,    c.bits.layers, c.bits.mask, c.group,  c.is_static, c.is_trigger,
                c.is_fast, one_way(i),    c.user,      c.margin, c.merges};
    }
    [[nodiscard]] const AnyShape<D, T>& shape(std::uint32_t i) const { return pages_.of(i).shapes[i % page_size]; }
    [[nodiscard]] GRAZE_DETAIL_INLINE ColliderId id_of(std::uint32_t i) const { return {i, (*this)[i].generation}; }

    [[nodiscard]] GRAZE_DETAIL_INLINE bool contains(ColliderId id) const {
        return id.index < marks_.size() && (*this)[id.index].generation == id.generation && id.generation % 2 == 1;
    }

    ///@{
    /// Shapes, poses and options must be valid. These fail, with nothing changed, if the broad phase is full.
    [[nodiscard]] std::optional<ColliderId> add(const AnyShape<D, T>& shape, const ColliderOptions<D, T>& options,
                                                Dynamics& dynamics);
    [[nodiscard]] bool set_enabled(std::uint32_t i, bool enabled, Dynamics& dynamics);
    [[nodiscard]] bool set_options(std::uint32_t i, const ColliderOptions<D, T>& options, Dynamics& dynamics);
    ///@}

    void remove(std::uint32_t i, Dynamics& dynamics);
    void clear(Dynamics& dynamics);
    void set_pose(std::uint32_t i, const Pose<D, T>& pose, bool teleports, Dynamics& dynamics);
    /// As `set_pose` with no teleport. It is quick for the colliders that a game moves in every frame.
    GRAZE_DETAIL_INLINE void move(std::uint32_t i, const Pose<D, T>& pose, Dynamics& dynamics) {
        Collider<D, T>& c = pages_.of(i).colliders[i % page_size];
        // A game mostly keeps to one order, and past its end `marked_` still has the last frame's.
        const std::uint32_t later = marked_.data()[lesser(marked_.size() + 32, marked_.capacity() - 1)];
        prefetch(&(*this)[lesser(later, index_end() - 1)], sizeof(Collider<D, T>));
        if (!c.glides) return set_pose(i, pose, false, dynamics);
        if (c.pose == pose) return;
        const Bounds bounds = c.bounds_at(pose);
        if (!suits(c.envelope, bounds.box)) renew_envelope(i, bounds.box, false, dynamics);
        if ((marks_[i] & mark::posed) == 0) c.start = c.pose;
        c.pose = pose;
        c.enclose(bounds);
        add_marks(i, mark::changed | mark::posed);
    }
    void set_filter(std::uint32_t i, const ColliderFilter& filter, Dynamics& dynamics);
    void set_user(std::uint32_t i, std::uint64_t user);
    /// Unless `is_new`, it differs from the old shape only where `note_edit` was told.
    void set_shape(std::uint32_t i, const AnyShape<D, T>& shape, bool is_new, Dynamics& dynamics);
    /// False if a position would overflow.
    [[nodiscard]] bool shift_origin(const Vec<D, T>& point, Dynamics& dynamics);

    /// Until `end_edit`, no copy of the world shares this hold on the collider's shape.
    void begin_edit(std::uint32_t i);
    void note_edit(std::uint32_t i, const Aabb<D, T>& box);
    void end_edit(std::uint32_t i) { pages_.of(i).is_being_edited = false; }

    /// Has the collider's pairs tested in the next step.
    void wake(std::uint32_t i) { add_marks(i, mark::changed | mark::altered); }

    /// The pairs of all colliders have been sought.
    void note_paired();

    /// Ends a step, and returns how many colliders had changed. One that was swept stays changed: what it passed
    /// through must be let go in the next.
    std::size_t settle();

private:
    friend class WorldSaver<D, T>;
    friend class WorldLoader<D, T>;
    using Bounds = typename Collider<D, T>::Bounds;
    using Page = typename ColliderPages<D, T>::Page;
    static constexpr std::uint32_t page_size = ColliderPages<D, T>::page_size;
    static constexpr std::uint32_t none = ~0U;

    /// What a copy takes as it is.
    struct Totals {
        std::size_t size = 0;
        std::uint32_t first_free = none;
        Wide<D> origin{0.0};
        T reuse_distance = 0;
        bool has_merging = false;
        bool has_one_way = false;
        std::size_t edit_count = 0;
        Edit edits[32]{};
    };

    GRAZE_DETAIL_INLINE void add_marks(std::uint32_t i, unsigned marks) {
        const unsigned had = marks_[i];
        if (had == 0) marked_.push_back(i);
        if ((marks & ~had & mark::unpaired) != 0) unpaired_.push_back(i);
        marks_[i] = static_cast<std::uint8_t>(had | marks);
    }

    static void place(const AnyForm<D, T>& local, const Pose<D, T>& pose, AnyForm<D, T>& form);

    /// What `Collider::box` is to be at `pose`. `start` is null unless it is swept from there.
    [[nodiscard]] GRAZE_DETAIL_INLINE static Bounds box_of(const Collider<D, T>& c, const AnyForm<D, T>& local,
                                                           const Pose<D, T>& pose, const Pose<D, T>* start) {
        return start == nullptr && c.kind != Kind::half_space ? c.bounds_at(pose) : long_box_of(c, local, pose, start);
    }
    [[nodiscard]] static Bounds long_box_of(const Collider<D, T>& c, const AnyForm<D, T>& local, const Pose<D, T>& pose,
                                            const Pose<D, T>* start);

    [[nodiscard]] std::shared_ptr<Tree> copy_of(const Tree& tree) const;
    Tree& own_statics();
    void own_all();
    void renew_envelope(std::uint32_t i, const Aabb<D, T>& box, bool teleports, Dynamics& dynamics);

    /// Makes `next` the collider, with `local` as its form, whatever differs. False if the broad phase is full.
    bool rewrite(std::uint32_t i, Collider<D, T>& next, const AnyForm<D, T>& local, unsigned marks, Dynamics& dynamics);

    ColliderPages<D, T> pages_;
    std::shared_ptr<Tree> statics_;
    Tree movers_;
    Buffer<std::uint8_t> marks_;
    Buffer<std::uint32_t> marked_;
    Buffer<std::uint32_t> unpaired_;
    Totals totals_;
};

} // namespace graze::detail
