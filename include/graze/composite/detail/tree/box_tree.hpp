#pragma once

#include <graze/core/aabb.hpp>
#include <graze/core/detail/memory/resource.hpp>

#include <algorithm>
#include <cstdint>
#include <span>

namespace graze::detail {

/// A balanced binary tree over numbered boxes that never move. Its walks return false if a visit did.
template <int D, class T>
class BoxTree {
public:
    struct Item {
        Aabb<D, T> box;
        std::uint32_t id;
    };

    explicit BoxTree(std::pmr::memory_resource* memory) : nodes_(memory) {}

    /// Takes 1 to 2^30 finite boxes with distinct ids, and reorders them.
    void build(std::span<Item> items) {
        nodes_.reserve(2 * items.size() - 1);
        add_subtree(items);
    }

    [[nodiscard]] const Aabb<D, T>& bounds() const { return nodes_[0].box; }

    /// Calls `visit(id)` for each box that touches `box`.
    template <class Visit>
    bool for_each_in(const Aabb<D, T>& box, Visit visit) const {
        for (const Node *node = nodes_.data(), *end = node + nodes_.size(); node != end;) {
            if (!boxes_meet(node->box, box)) {
                node += node->size;
                continue;
            }
            if (node->size == 1 && !visit(node->id)) return false;
            ++node;
        }
        return true;
    }

    /// Calls `visit(id)` for each box whose `rank(box)` is within `limit`, which a visit may lower. Of two branches,
    /// the one that ranks lower comes first.
    template <class Rank, class Visit>
    bool search(Rank rank, const double& limit, Visit visit) const {
        struct Pending {
            const Node* node;
            double rank;
        };
        Pending stack[32];
        std::size_t count = 0;
        stack[count++] = {nodes_.data(), rank(bounds())};
        while (count > 0) {
            Pending at = stack[--count];
            while (at.rank <= limit && at.node->size > 1) {
                const Node* first = at.node + 1;
                const Node* second = first + first->size;
                Pending later{second, rank(second->box)};
                at = {first, rank(first->box)};
                if (later.rank < at.rank) std::swap(at, later);
                if (later.rank <= limit) stack[count++] = later;
            }
            if (at.rank <= limit && !visit(at.node->id)) return false;
        }
        return true;
    }

private:
    /// A node's two subtrees follow it.
    struct Node {
        Aabb<D, T> box;
        std::uint32_t size; ///< Of its subtree, in nodes: 1 for a leaf.
        std::uint32_t id;   ///< Of a leaf's box.
    };

    void add_subtree(std::span<Item> items) {
        auto box = Aabb<D, T>::empty();
        auto centers = box;
        for (const Item& item : items) {
            box = merge(box, item.box);
            centers = merge(centers, item.box.center());
        }
        const bool is_leaf = items.size() == 1;
        nodes_.push_back({box, static_cast<std::uint32_t>(2 * items.size() - 1), is_leaf ? items[0].id : 0});
        if (is_leaf) return;

        // Ties go by id, so that every standard library builds the same tree.
        const int axis = greatest_axis(centers.half_extents());
        const auto is_before = [axis](const Item& a, const Item& b) {
            const T first = component(a.box.min, axis) + component(a.box.max, axis);
            const T second = component(b.box.min, axis) + component(b.box.max, axis);
            return first != second ? first < second : a.id < b.id;
        };
        const std::size_t half = items.size() / 2;
        std::nth_element(items.begin(), items.begin() + static_cast<std::ptrdiff_t>(half), items.end(), is_before);
        add_subtree(items.first(half));
        add_subtree(items.subspan(half));
    }

    std::pmr::vector<Node> nodes_;
};

} // namespace graze::detail
