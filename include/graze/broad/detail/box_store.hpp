#pragma once

#include <graze/broad/broad_phase.hpp>
#include <graze/broad/detail/box_list.hpp>

#include <span>

namespace graze::detail {

/// The current box of every id, packed without gaps, and which ids have changed since `settle()`.
///
/// Once too many have changed for that to help, it is flooded: all count as changed, and a move is a bare store.
template <int D, Scalar T>
class BoxStore {
public:
    explicit BoxStore(std::pmr::memory_resource* memory) : boxes_(memory), places_(memory), changed_(memory) {}

    [[nodiscard]] const BoxList<D, T>& boxes() const { return boxes_; }

    [[nodiscard]] bool is_flooded() const { return is_flooded_; }

    /// Unless flooded: each id that was inserted, moved or removed, once. A move to the same box does not count.
    [[nodiscard]] std::span<const std::uint32_t> changed() const { return {changed_.data(), listed_}; }

    /// If flooded, more than there are boxes.
    [[nodiscard]] std::size_t change_count() const { return is_flooded_ ? std::size_t{boxes_.size()} + 1 : listed_; }

    [[nodiscard]] GRAZE_DETAIL_INLINE bool contains(std::uint32_t id) const {
        return id < places_.size() && position(id) != absent;
    }

    /// Above every id that was inserted since the last `clear()`.
    [[nodiscard]] std::size_t id_end() const { return places_.size(); }

    /// Unless flooded. `id` must have been inserted since the last `clear()`.
    [[nodiscard]] bool has_changed(std::uint32_t id) const { return (places_[id] & changed_flag) != 0; }

    /// `id` must be present.
    [[nodiscard]] Aabb<D, T> box_of(std::uint32_t id) const {
        GRAZE_ASSERT(contains(id), "the box of an absent id is read");
        return boxes_[position(id)];
    }

    void reserve(std::size_t count) {
        boxes_.reserve(count);
        places_.reserve(count);
    }

    bool insert(std::uint32_t id, const Aabb<D, T>& box) {
        if (id >= broad_phase_id_limit || contains(id)) return false;
        places_.reserve(std::size_t{id} + 1);
        while (places_.size() <= id) places_.push_back(absent);
        boxes_.push_back(id, box);
        note_change(id);
        place(id, boxes_.size() - 1);
        return true;
    }

    GRAZE_DETAIL_INLINE bool move(std::uint32_t id, const Aabb<D, T>& box) {
        if (id < direct_end_) {
            boxes_.set(id, box);
            return true;
        }
        if (!contains(id)) return false;
        const std::uint32_t where = position(id);
        if (!is_flooded_) {
            if (boxes_.holds(where, box)) return true;
            note_change(id);
        }
        boxes_.set(where, box);
        return true;
    }

    bool remove(std::uint32_t id) {
        if (!contains(id)) return false;
        note_change(id);
        const std::uint32_t gap = position(id);
        place(boxes_.ids()[boxes_.size() - 1], gap);
        boxes_.erase(gap);
        place(id, absent);
        direct_end_ = 0;
        return true;
    }

    void clear() {
        boxes_.clear();
        places_.clear();
        changed_.clear();
        listed_ = 0;
        floods_ = 0;
        direct_end_ = 0;
        is_flooded_ = false;
    }

    /// Takes the boxes of `other`, all as changed. It allocates before it changes anything.
    void copy(const BoxStore& other) {
        boxes_.reserve(other.boxes_.size());
        places_.reserve(other.places_.size());
        changed_ = other.changed_;
        places_ = other.places_;
        boxes_.copy(other.boxes_);
        listed_ = other.listed_;
        direct_end_ = 0;
        flood();
    }

    void flood() { is_flooded_ = true; }

    void settle() {
        for (const std::uint32_t id : changed()) places_[id] &= ~changed_flag;
        listed_ = 0;
        floods_ = is_flooded_ ? floods_ + 1 : 0;
        direct_end_ = 0;
        is_flooded_ = false;
        // After a run of floods the list is kept short, but for a full one now and then to see whether they are over.
        changed_.resize(boxes_.size() / 3 + 16);
        if (floods_ >= 2 && floods_ % 8 != 0) changed_.resize(boxes_.size() / 32 + 16);
    }

private:
    static constexpr std::uint32_t changed_flag = std::uint32_t{1} << 31;
    static constexpr std::uint32_t absent = changed_flag - 1;

    [[nodiscard]] GRAZE_DETAIL_INLINE std::uint32_t position(std::uint32_t id) const {
        return places_[id] & ~changed_flag;
    }

    void place(std::uint32_t id, std::uint32_t where) { places_[id] = (places_[id] & changed_flag) | where; }

    GRAZE_DETAIL_INLINE void note_change(std::uint32_t id) {
        GRAZE_ASSERT(listed_ <= changed_.size(), "more changes are listed than there is room for");
        if (places_[id] & changed_flag) return;
        if (listed_ == changed_.size()) [[unlikely]] {
            is_flooded_ = true;
            direct_end_ = boxes_.are_ids_positions() ? boxes_.size() : 0;
            return;
        }
        places_[id] |= changed_flag;
        changed_[listed_++] = id;
    }

    BoxList<D, T> boxes_;
    Buffer<std::uint32_t> places_;  ///< By id: its position in `boxes_` or `absent`, and `changed_flag`.
    Buffer<std::uint32_t> changed_; ///< As long as the list may get.
    std::size_t listed_ = 0;
    std::uint32_t floods_ = 0;     ///< Settles in a row that found it flooded.
    std::uint32_t direct_end_ = 0; ///< While flooded, ids below it are present, each at the position of its own number.
    bool is_flooded_ = false;
};

} // namespace graze::detail
