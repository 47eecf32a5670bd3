#pragma once

#include <graze/broad/detail/bvh/bvh_order.hpp>
#include <graze/world/detail/deferred.hpp>
#include <graze/world/detail/tree/r_tree.hpp>

namespace graze::detail {

/// Colliders' boxes and layers, for searching. A change is only noted, so it costs next to nothing if no search
/// follows. The first search takes a few changes into the tree one by one, and builds it anew after many.
/// Only `reserve` allocates.
template <int D, class T>
class ColliderTree {
public:
    explicit ColliderTree(std::pmr::memory_resource* memory)
        : members_(memory), bits_(memory), positions_(memory), tree_(memory), pending_(memory), order_(memory),
          sorted_(memory) {}

    [[nodiscard]] std::uint32_t size() const { return members_.size(); }
    [[nodiscard]] std::uint32_t any_member() const { return members_.ids()[0]; }
    /// Of all the members, and perhaps of earlier ones.
    [[nodiscard]] LayerBits all_bits() const { return all_bits_; }
    /// How many members would not pair with their like.
    [[nodiscard]] std::uint32_t shy_count() const { return shy_count_; }

    /// For `count` members, with indices below `index_end`.
    GRAZE_DETAIL_INLINE void reserve(std::size_t count, std::size_t index_end) {
        if (count > room_ || index_end > positions_.size()) [[unlikely]]
            grow(count, index_end);
    }

    void reserve_for(const ColliderTree& other) { reserve(other.size(), other.positions_.size()); }

    /// After `reserve_for`. Other threads may be searching `other`.
    void copy(const ColliderTree& other);

    void insert(std::uint32_t index, const Aabb<D, T>& box, LayerBits bits) {
        positions_[index] = size();
        members_.push_back(index, box);
        bits_.push_back(bits);
        count_in(bits);
        note(index);
    }

    GRAZE_DETAIL_INLINE void move(std::uint32_t index, const Aabb<D, T>& box) {
        members_.set(positions_[index], box);
        note(index);
    }

    void move(std::uint32_t index, const Aabb<D, T>& box, LayerBits bits) {
        count_out(std::exchange(bits_[positions_[index]], bits));
        count_in(bits);
        move(index, box);
    }

    void remove(std::uint32_t index) {
        const std::uint32_t gap = positions_[index];
        const std::uint32_t last = size() - 1;
        count_out(std::exchange(bits_[gap], bits_[last]));
        bits_.resize(last);
        positions_[members_.ids()[last]] = gap;
        members_.erase(gap);
        if (last == 0) all_bits_ = {};
        note(index);
    }

    /// Up to date. Any number of threads may ask at once.
    [[nodiscard]] GRAZE_DETAIL_INLINE const RTree<D, T>& current() const {
        update_.finish([this] { catch_up(); });
        return tree_;
    }

private:
    /// Building anew costs about as much as placing this many of `count` members.
    [[nodiscard]] static std::size_t pending_limit(std::size_t count) { return count / 6 + 4; }

    void count_in(LayerBits bits) {
        all_bits_ = all_bits_ | bits;
        shy_count_ += static_cast<std::uint32_t>(!bits.meets(bits));
    }
    void count_out(LayerBits bits) { shy_count_ -= static_cast<std::uint32_t>(!bits.meets(bits)); }

    GRAZE_DETAIL_INLINE void note(std::uint32_t index) {
        // Replacing a collider is a removal and an insertion.
        if (is_flooded_ || (pending_.size() != 0 && pending_[pending_.size() - 1] == index)) return;
        update_.request();
        is_flooded_ = pending_.size() >= pending_limit(size());
        if (!is_flooded_) pending_.push_back(index);
    }

    void grow(std::size_t count, std::size_t index_end);
    void catch_up() const;

    BoxList<D, T> members_;
    Buffer<LayerBits> bits_;
    Buffer<std::uint32_t> positions_; ///< By index: its place in `members_`. Those of other colliders are junk.
    std::size_t room_ = 0;
    LayerBits all_bits_;
    std::uint32_t shy_count_ = 0;

    Deferred update_; ///< Guards all below.
    mutable RTree<D, T> tree_;
    mutable Buffer<std::uint32_t> pending_;
    mutable bool is_flooded_ = false;
    mutable CurveOrder<D, T> order_;
    mutable BoxArrays<D, T> sorted_;
};

template <int D, class T>
GRAZE_DETAIL_OUTLINE void ColliderTree<D, T>::grow(std::size_t count, std::size_t index_end) {
    const std::size_t room = count > room_ ? greater(count, room_ + room_ / 2 + 8) : room_;
    const std::size_t known = positions_.size();
    const std::size_t end = index_end > known ? greater(index_end, known + known / 8 + 8) : known;
    members_.reserve(room);
    bits_.reserve(room);
    tree_.reserve(room, end);
    pending_.reserve(pending_limit(room));
    order_.reserve(room);
    sorted_.reserve(room);
    positions_.resize(end);
    room_ = room;
}

template <int D, class T>
void ColliderTree<D, T>::copy(const ColliderTree& other) {
    members_.copy(other.members_);
    for (std::uint32_t n = 0; n < size(); ++n) positions_[members_.ids()[n]] = n;
    bits_ = other.bits_;
    all_bits_ = other.all_bits_;
    shy_count_ = other.shy_count_;

    const auto held = other.update_.hold();
    update_.request();
    is_flooded_ = other.is_flooded_ || other.pending_.size() > pending_limit(size());
    if (is_flooded_) return;
    pending_ = other.pending_;
    // A tree that was once much larger has more nodes, most of them free, than there is room for.
    is_flooded_ = !tree_.copy(other.tree_);
}

template <int D, class T>
GRAZE_DETAIL_OUTLINE void ColliderTree<D, T>::catch_up() const {
    if (std::exchange(is_flooded_, false)) {
        order_.sort(members_, sorted_);
        tree_.pack(sorted_.size(), [&](std::uint32_t n) {
            const std::uint32_t index = sorted_.ids()[n];
            return RTreeEntry<D, T>{sorted_[n], bits_[positions_[index]], {index}};
        });
    } else {
        const auto is_member = [&](std::uint32_t i) {
            return positions_[i] < size() && members_.ids()[positions_[i]] == i;
        };
        // Those that have left go first, as there may be no room for all.
        for (const std::uint32_t index : pending_)
            if (!is_member(index)) tree_.remove(index);
        RTreeEntry<D, T> batch[RTree<D, T>::batch];
        for (std::size_t next = 0; next < pending_.size();) {
            std::size_t count = 0;
            for (; next < pending_.size() && count < std::size(batch); ++next)
                if (const std::uint32_t index = pending_[next]; is_member(index))
                    batch[count++] = {members_[positions_[index]], bits_[positions_[index]], {index}};
            tree_.fetch_for({batch, count});
            for (std::size_t n = 0; n < count; ++n) tree_.place(batch[n]);
        }
    }
    pending_.clear();
}

#define GRAZE_DETAIL_COLLIDER_TREE_CODE(EMIT, D) EMIT class ColliderTree<D, float>;
GRAZE_DETAIL_EXTERN(GRAZE_DETAIL_COLLIDER_TREE_CODE)

} // namespace graze::detail
