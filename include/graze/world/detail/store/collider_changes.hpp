#pragma once

#include <graze/world/detail/store/collider_store.hpp>

// The members of `ColliderStore` that change it.

namespace graze::detail {

template <int D, class T>
ColliderStore<D, T>::ColliderStore(std::pmr::memory_resource* memory)
    : pages_(memory), statics_(make_shared_in<Tree>(memory, memory)), movers_(memory), marks_(memory), marked_(memory),
      unpaired_(memory) {}

template <int D, class T>
std::shared_ptr<ColliderTree<D, T>> ColliderStore<D, T>::copy_of(const Tree& tree) const {
    auto made = make_shared_in<Tree>(memory(), memory());
    made->reserve_for(tree);
    made->copy(tree);
    return made;
}

template <int D, class T>
ColliderTree<D, T>& ColliderStore<D, T>::own_statics() {
    if (holder_count(statics_) > 1) statics_ = copy_of(*statics_);
    return *statics_;
}

template <int D, class T>
void ColliderStore<D, T>::own_all() {
    for (std::uint32_t i = 0; i < index_end(); i += page_size) pages_.own(i);
    own_statics();
}

template <int D, class T>
std::shared_ptr<ColliderTree<D, T>> ColliderStore<D, T>::reserve_for(const ColliderStore& other) {
    pages_.reserve_for(other.pages_, other.index_end());
    movers_.reserve_for(other.movers_);
    marks_.reserve(other.index_end());
    marked_.reserve(other.index_end());
    unpaired_.reserve(other.index_end());
    return memory() == other.memory() ? other.statics_ : copy_of(*other.statics_);
}

template <int D, class T>
void ColliderStore<D, T>::copy(const ColliderStore& other, std::shared_ptr<Tree> statics) {
    pages_.copy(other.pages_, other.index_end(), index_end());
    statics_ = std::move(statics);
    movers_.copy(other.movers_);
    marks_ = other.marks_;
    marked_ = other.marked_;
    unpaired_ = other.unpaired_;
    totals_ = other.totals_;
}

template <int D, class T>
void ColliderStore<D, T>::reserve(std::uint32_t count) {
    for (std::uint32_t i = index_end() / page_size * page_size; i < count; i += page_size) pages_.own(i);
    own_statics().reserve(count, count);
    movers_.reserve(count, count);
    marks_.reserve(count);
    marked_.reserve(count);
    unpaired_.reserve(count);
}

template <int D, class T>
GRAZE_DETAIL_OUTLINE void ColliderStore<D, T>::place(const AnyForm<D, T>& local, const Pose<D, T>& pose,
                                                     AnyForm<D, T>& form) {
    local.visit_any([&](const auto& known) GRAZE_DETAIL_LAMBDA {
        form.emplace([&]() GRAZE_DETAIL_LAMBDA { return placed(known, pose); });
    });
}

template <int D, class T>
GRAZE_DETAIL_OUTLINE typename Collider<D, T>::Bounds
ColliderStore<D, T>::long_box_of(const Collider<D, T>& c, const AnyForm<D, T>& local, const Pose<D, T>& pose,
                                 const Pose<D, T>* start) {
    if (c.kind == Kind::half_space && start == nullptr)
        return {padded(bounds_of(placed(local, pose)), c.margin), infinity<T>};
    if (c.kind != Kind::half_space && start->rotation == pose.rotation) {
        const Bounds from = c.bounds_at(*start);
        const Bounds to = c.bounds_at(pose);
        return {merge(from.box, to.box),
                greater(from.radius, to.radius) + T(0.501) * norm(pose.position - start->position)};
    }
    const RigidMotion<D> motion(*start, pose);
    const Aabb<D, T> turned = turned_bounds(bounds_of(local), motion);
    const Vec<D, T> way(motion.way());
    const Aabb<D, T> box = padded(merge(turned, Aabb<D, T>{turned.min + way, turned.max + way}), c.margin);
    return {c.kind == Kind::half_space ? box : merge(box, c.bounds_at(pose).box), infinity<T>};
}

template <int D, class T>
GRAZE_DETAIL_OUTLINE bool ColliderStore<D, T>::rewrite(std::uint32_t i, Collider<D, T>& next,
                                                       const AnyForm<D, T>& local, unsigned marks, Dynamics& dynamics) {
    Page& page = pages_.own(i);
    Collider<D, T>& c = page.colliders[i % page_size];
    next.is_placed = next.is_static || next.kind == Kind::parts;
    next.enclose(box_of(next, local, next.pose, next.is_swept ? &next.start : nullptr));
    AnyForm<D, T> form;
    if (next.is_placed) place(local, next.pose, form);
    // What will stand still is worth its exact bounds.
    const Aabb<D, T> least = next.is_static ? padded(bounds_of(form), next.margin) : next.box;

    const bool stays = c.is_enabled && next.is_enabled && c.is_static == next.is_static;
    const bool moves = !stays || c.is_streak || !suits(c.envelope, least);
    next.is_streak = next.glides = false;
    if (moves) next.envelope = least;
    if (moves || c.bits != next.bits || c.group != next.group || c.is_trigger != next.is_trigger) {
        const auto tree_of = [&](const Collider<D, T>& of) -> Tree* {
            return !of.is_enabled ? nullptr : of.is_static ? &own_statics() : &movers_;
        };
        Tree* const from = tree_of(c);
        Tree* const to = tree_of(next);
        if (to && !stays) to->reserve(to->size() + 1, i + 1);
        if (to == &movers_ && !stays && !dynamics.insert(i, next.envelope)) return false;
        if (to == &movers_ && stays) dynamics.move(i, next.envelope);
        if (from == &movers_ && !stays) dynamics.remove(i);

        if (from && !stays) from->remove(i);
        if (to && !stays) to->insert(i, next.envelope, next.bits);
        if (to && stays) to->move(i, next.envelope, next.bits);
        marks |= mark::unpaired;
    }
    if (c.is_trigger != next.is_trigger || c.generation != next.generation) marks |= mark::reborn;
    if (c.is_static && (marks & mark::changed) != 0) marks |= mark::was_static;
    if (!next.is_live()) page.movers &= ~(1U << i % page_size);
    totals_.has_merging |= next.merges;
    totals_.has_one_way |= next.is_one_way;
    c = next;
    page.colliders[i % page_size].form = next.is_placed ? form : local;
    if (i == index_end()) marks_.push_back(0);
    if (marks != 0) add_marks(i, marks);
    return true;
}

template <int D, class T>
std::optional<ColliderId> ColliderStore<D, T>::add(const AnyShape<D, T>& shape, const ColliderOptions<D, T>& options,
                                                   Dynamics& dynamics) {
    const bool reuses = totals_.first_free != none;
    const std::uint32_t i = reuses ? totals_.first_free : index_end();
    if (i >= broad_phase_id_limit) return std::nullopt;
    marks_.reserve(i + 1);
    marked_.reserve(i + 1);
    unpaired_.reserve(i + 1);
    const std::uint32_t next_free = reuses ? static_cast<std::uint32_t>((*this)[i].user) : none;
    Collider<D, T> next;
    next.generation = reuses ? (*this)[i].generation + 1 : 1;
    next.is_enabled = true;
    next.measure(form_of(shape));
    next.set(options);
    if (!rewrite(i, next, form_of(shape), mark::changed | mark::altered, dynamics)) return std::nullopt;
    pages_.of(i).shapes[i % page_size] = shape;
    pages_.of(i).colliders[i % page_size].one_way = unit_or(options.one_way, Vec<D, T>(0));
    totals_.first_free = next_free;
    ++totals_.size;
    return ColliderId{i, next.generation};
}

template <int D, class T>
void ColliderStore<D, T>::remove(std::uint32_t i, Dynamics& dynamics) {
    GRAZE_ASSERT((*this)[i].is_live(), "a free slot is removed");
    Collider<D, T> next;
    next.user = totals_.first_free;
    next.generation = (*this)[i].generation + 1;
    rewrite(i, next, {}, mark::changed | mark::altered, dynamics);
    pages_.of(i).shapes[i % page_size] = {};
    --totals_.size;
    // A slot whose generations have run out is retired, so that no stale id ever comes back to life.
    if (next.generation != 0) totals_.first_free = i;
}

template <int D, class T>
void ColliderStore<D, T>::clear(Dynamics& dynamics) {
    own_all();
    for (std::uint32_t i = index_end(); i-- > 0;)
        if ((*this)[i].is_live()) remove(i, dynamics);
}

template <int D, class T>
bool ColliderStore<D, T>::set_enabled(std::uint32_t i, bool enabled, Dynamics& dynamics) {
    Collider<D, T> next = (*this)[i];
    if (next.is_enabled == enabled) return true;
    next.is_enabled = enabled;
    next.start = next.pose;
    next.is_swept = false;
    return rewrite(i, next, form_of(shape(i)), mark::changed | mark::altered, dynamics);
}

template <int D, class T>
bool ColliderStore<D, T>::set_options(std::uint32_t i, const ColliderOptions<D, T>& options, Dynamics& dynamics) {
    Collider<D, T> next = (*this)[i];
    if (this->options(i) == options) return true;
    next.set(options);
    if (!rewrite(i, next, form_of(shape(i)), mark::changed | mark::altered, dynamics)) return false;
    if (one_way(i) != options.one_way)
        pages_.of(i).colliders[i % page_size].one_way = unit_or(options.one_way, Vec<D, T>(0));
    return true;
}

template <int D, class T>
void ColliderStore<D, T>::set_filter(std::uint32_t i, const ColliderFilter& filter, Dynamics& dynamics) {
    Collider<D, T> next = (*this)[i];
    next.bits = {filter.layers, filter.mask};
    next.group = filter.group;
    rewrite(i, next, form_of(shape(i)), mark::changed | mark::altered, dynamics);
}

template <int D, class T>
void ColliderStore<D, T>::set_user(std::uint32_t i, std::uint64_t user) {
    pages_.own(i).colliders[i % page_size].user = user;
    wake(i);
}

template <int D, class T>
void ColliderStore<D, T>::set_shape(std::uint32_t i, const AnyShape<D, T>& shape, bool is_new, Dynamics& dynamics) {
    Collider<D, T> next = (*this)[i];
    next.measure(form_of(shape));
    rewrite(i, next, form_of(shape), is_new ? mark::changed | mark::altered : 0, dynamics);
    pages_.of(i).shapes[i % page_size] = shape;
}

template <int D, class T>
void ColliderStore<D, T>::begin_edit(std::uint32_t i) {
    if ((*this)[i].is_static) own_statics();
    pages_.own(i).is_being_edited = true;
}

template <int D, class T>
void ColliderStore<D, T>::note_edit(std::uint32_t i, const Aabb<D, T>& box) {
    const bool is_full = totals_.edit_count == std::size(totals_.edits);
    add_marks(i, mark::edited);
    for (Edit& edit : std::span(totals_.edits, totals_.edit_count)) {
        if (edit.collider != i || !(is_full || boxes_meet(edit.box, box))) continue;
        edit.box = merge(edit.box, box);
        return;
    }
    if (is_full) wake(i);
    else totals_.edits[totals_.edit_count++] = {i, box};
}

template <int D, class T>
bool ColliderStore<D, T>::shift_origin(const Vec<D, T>& point, Dynamics& dynamics) {
    for (std::uint32_t i = 0; i < index_end(); ++i) {
        const Collider<D, T>& c = (*this)[i];
        if (c.is_live() && !all_finite(c.pose.position - point, c.start.position - point)) return false;
    }
    own_all();
    // A built-in broad phase that has fallen behind allocates at its next move, and at no other.
    if (movers_.size() != 0) dynamics.move(movers_.any_member(), (*this)[movers_.any_member()].envelope);
    for (std::uint32_t i = 0; i < index_end(); ++i) {
        Collider<D, T> next = (*this)[i];
        if (!next.is_live()) continue;
        next.pose.position -= point;
        next.start.position -= point;
        rewrite(i, next, form_of(shape(i)), 0, dynamics);
    }
    totals_.origin += Wide<D>(point);
    return true;
}

template <int D, class T>
GRAZE_DETAIL_OUTLINE void ColliderStore<D, T>::renew_envelope(std::uint32_t i, const Aabb<D, T>& box, bool teleports,
                                                              Dynamics& dynamics) {
    Collider<D, T>& c = pages_.of(i).colliders[i % page_size];
    const Aabb<D, T> envelope = teleports ? box : envelope_for(c.box, box);
    Tree& tree = c.is_static ? own_statics() : movers_;
    if (!c.is_static) dynamics.move(i, envelope);
    tree.move(i, envelope);
    c.envelope = envelope;
    add_marks(i, mark::unpaired);
}

template <int D, class T>
void ColliderStore<D, T>::set_pose(std::uint32_t i, const Pose<D, T>& pose, bool teleports, Dynamics& dynamics) {
    if (!teleports && (*this)[i].pose == pose) return;
    if (!(*this)[i].has_moved) [[unlikely]]
        pages_.own(i).movers |= 1U << i % page_size;
    Page& page = pages_.of(i);
    Collider<D, T>& c = page.colliders[i % page_size];
    const AnyForm<D, T>& local = form_of(page.shapes[i % page_size]);
    const Pose<D, T>& start = teleports ? pose : (marks_[i] & mark::posed) != 0 ? c.start : c.pose;
    const bool is_swept = c.is_fast && !teleports;
    const Bounds bounds = box_of(c, local, pose, is_swept ? &start : nullptr);
    const bool is_streak =
        is_swept && start.rotation == pose.rotation &&
        greatest_component(absolute(pose.position - start.position)) > 4 * (c.ball.radius + c.margin);
    if ((is_streak || c.is_streak || !suits(c.envelope, bounds.box)) && c.is_enabled)
        renew_envelope(i, bounds.box, teleports, dynamics);

    if (c.is_placed) place(local, pose, page.colliders[i % page_size].form);
    c.start = start;
    c.pose = pose;
    c.is_swept = is_swept;
    c.is_streak = is_streak;
    c.has_moved = true;
    c.glides = c.is_enabled && !c.is_fast && !c.is_placed && c.kind != Kind::half_space;
    c.enclose(bounds);
    add_marks(i, mark::changed | mark::posed | (teleports ? mark::altered : 0U) | (is_swept ? mark::swept : 0U));
}

template <int D, class T>
void ColliderStore<D, T>::note_paired() {
    std::uint8_t* const marks = marks_.data();
    bool is_any_unmarked = false;
    for (const std::uint32_t i : unpaired_) is_any_unmarked |= (marks[i] ^= mark::unpaired) == 0;
    unpaired_.clear();
    if (!is_any_unmarked) return;
    const auto is_unmarked = [&](std::uint32_t i) { return marks[i] == 0; };
    std::uint32_t* const first = marked_.data();
    marked_.resize(static_cast<std::size_t>(std::remove_if(first, first + marked_.size(), is_unmarked) - first));
}

template <int D, class T>
std::size_t ColliderStore<D, T>::settle() {
    std::uint8_t* const marks = marks_.data();
    std::size_t changed = 0;
    std::size_t left = 0;
    for (const std::uint32_t i : marked_) {
        const unsigned had = std::exchange(marks[i], std::uint8_t{0});
        changed += static_cast<std::size_t>((had & (mark::changed | mark::edited)) != 0);
        if ((had & mark::swept) == 0 || !(*this)[i].is_swept) continue;
        Collider<D, T>& c = pages_.of(i).colliders[i % page_size];
        c.is_swept = false;
        c.enclose(box_of(c, form_of(shape(i)), c.pose, nullptr));
        marks[i] = mark::changed | mark::altered;
        marked_[left++] = i;
    }
    marked_.resize(left);
    totals_.edit_count = 0;
    return changed;
}

#define GRAZE_DETAIL_COLLIDER_STORE_CODE(EMIT, D)                                                                      \
    EMIT class ColliderPages<D, float>;                                                                                \
    EMIT class ColliderStore<D, float>;
GRAZE_DETAIL_EXTERN(GRAZE_DETAIL_COLLIDER_STORE_CODE)

} // namespace graze::detail
