#pragma once

#include <graze/broad/broad_phase.hpp>
#include <graze/broad/detail/box_arrays.hpp>

namespace graze::detail {

/// The current box of every id, packed without gaps, and which ids have changed since `settle()`.
template <int D, Scalar T>
class BoxStore {
public:
    explicit BoxStore(std::pmr::memory_resource* memory) : boxes_(memory), places_(memory), changed_(memory) {}

    [[nodiscard]] const BoxArrays<D, T>& boxes() const { return boxes_; }

    /// Each id that was inserted, moved or removed, once. A move to the same box does not count.
    [[nodiscard]] const Buffer<std::uint32_t>& changed() const { return changed_; }

    [[nodiscard]] GRAZE_DETAIL_INLINE bool contains(std::uint32_t id) const {
        return id < places_.size() && position(id) != absent;
    }

    /// Above every id that was inserted since the last `clear()`.
    [[nodiscard]] std::size_t id_end() const { return places_.size(); }

    /// `id` must have been inserted since the last `clear()`.
    [[nodiscard]] bool has_changed(std::uint32_t id) const { return (places_[id] & changed_flag) != 0; }

    /// `id` must be present.
    [[nodiscard]] Aabb<D, T> box_of(std::uint32_t id) const { return boxes_[position(id)]; }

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
        if (!contains(id)) return false;
        if (boxes_.holds(position(id), box)) return true;
        boxes_.set(position(id), box);
        note_change(id);
        return true;
    }

    bool remove(std::uint32_t id) {
        if (!contains(id)) return false;
        note_change(id);
        const std::uint32_t gap = position(id);
        place(boxes_.ids()[boxes_.size() - 1], gap);
        boxes_.erase(gap);
        place(id, absent);
        return true;
    }

    void clear() {
        boxes_.clear();
        places_.clear();
        changed_.clear();
    }

    void settle() {
        if (changed_.size() > places_.size() / 4) {
            for (std::size_t id = 0; id < places_.size(); ++id) places_[id] &= ~changed_flag;
        } else {
            for (const std::uint32_t id : changed_) places_[id] &= ~changed_flag;
        }
        changed_.clear();
    }

private:
    static constexpr std::uint32_t changed_flag = std::uint32_t{1} << 31;
    static constexpr std::uint32_t absent = changed_flag - 1;

    [[nodiscard]] GRAZE_DETAIL_INLINE std::uint32_t position(std::uint32_t id) const {
        return places_[id] & ~changed_flag;
    }

    void place(std::uint32_t id, std::uint32_t where) { places_[id] = (places_[id] & changed_flag) | where; }

    GRAZE_DETAIL_INLINE void note_change(std::uint32_t id) {
        if (places_[id] & changed_flag) return;
        changed_.push_back(id);
        places_[id] |= changed_flag;
    }

    BoxArrays<D, T> boxes_;
    Buffer<std::uint32_t> places_; ///< By id: its position in `boxes_` or `absent`, and `changed_flag`.
    Buffer<std::uint32_t> changed_;
};

} // namespace graze::detail
