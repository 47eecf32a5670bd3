#pragma once

#include <graze/shapes/any_shape.hpp>
#include <graze/world/detail/store/collider.hpp>

#include <atomic>

namespace graze::detail {
GRAZE_DETAIL_BEGIN_PADDED

/// A collider, with what the narrow phase needs of its shape close behind it.
template <int D, class T>
struct ColliderRecord : Collider<D, T> {
    alignas(64) AnyForm<D, T> form; ///< In the world's frame if the collider `is_placed`, and else in its own.
    Vec<D, T> one_way{T(0)};        ///< Unit or zero, in the collider's own frame.
};

/// Colliders and their shapes, by index. Copies of a world share the pages in which nothing has moved, until one is
/// changed. Of the other pages, an assignment copies only the colliders that move, unless more has changed.
template <int D, class T>
class ColliderPages {
public:
    static constexpr std::uint32_t page_size = 32;

    struct Page {
        /// A bit for each collider that may be moved with no call to `own`. While there are any, it is not shared.
        std::uint32_t movers = 0;
        bool is_being_edited = false; ///< That keeps it from being shared too.
        /// Two pages of one `family_` that have the same differ only in their movers' poses and what follows from
        /// those.
        std::uint64_t stamp = 0;
        ColliderRecord<D, T> colliders[page_size];
        AnyShape<D, T> shapes[page_size];
    };

    /// For a tight loop, which can keep it in a register. It lasts until a page is added.
    struct View {
        const std::shared_ptr<Page>* pages;

        [[nodiscard]] GRAZE_DETAIL_INLINE const ColliderRecord<D, T>& operator[](std::uint32_t i) const {
            return pages[i / page_size]->colliders[i % page_size];
        }
    };

    explicit ColliderPages(std::pmr::memory_resource* memory)
        : pages_(resource_or_default(memory)), family_(make_shared_in<std::atomic<std::uint64_t>>(memory, 0U)) {}

    [[nodiscard]] std::pmr::memory_resource* memory() const { return pages_.get_allocator().resource(); }
    [[nodiscard]] GRAZE_DETAIL_INLINE Page& of(std::uint32_t i) const { return *pages_[i / page_size]; }
    [[nodiscard]] GRAZE_DETAIL_INLINE View view() const { return {pages_.data()}; }

    /// Makes the page of a collider fit to be changed. Nothing that can be seen changes.
    GRAZE_DETAIL_INLINE Page& own(std::uint32_t i) {
        const std::size_t p = i / page_size;
        Page& page = p < pages_.size() && pages_[p] && pages_[p]->movers != 0 ? *pages_[p] : own_page(p);
        page.stamp = family_->fetch_add(1, std::memory_order_relaxed) + 1;
        return page;
    }

    /// Allocates what `copy` needs for the first `count` colliders of `other`.
    void reserve_for(const ColliderPages& other, std::uint32_t count);

    /// `own_count` is how many colliders this had.
    void copy(const ColliderPages& other, std::uint32_t count, std::uint32_t own_count);

private:
    [[nodiscard]] static std::size_t pages_for(std::uint32_t count) { return (count + page_size - 1) / page_size; }

    [[nodiscard]] bool may_share(const ColliderPages& other, std::size_t p) const {
        return pages_[p] == other.pages_[p] ||
               (other.pages_[p]->movers == 0 && !other.pages_[p]->is_being_edited && memory() == other.memory());
    }

    Page& own_page(std::size_t p);

    std::pmr::vector<std::shared_ptr<Page>> pages_;      ///< Past the last collider, each is null or blank.
    std::shared_ptr<std::atomic<std::uint64_t>> family_; ///< The last stamp that this or a copy gave out.
};

template <int D, class T>
GRAZE_DETAIL_OUTLINE typename ColliderPages<D, T>::Page& ColliderPages<D, T>::own_page(std::size_t p) {
    if (p >= pages_.size()) pages_.resize(p + 1);
    std::shared_ptr<Page>& page = pages_[p];
    if (!page) page = make_shared_in<Page>(memory());
    else if (holder_count(page) > 1) page = make_shared_in<Page>(memory(), *page);
    return *page;
}

template <int D, class T>
void ColliderPages<D, T>::reserve_for(const ColliderPages& other, std::uint32_t count) {
    if (pages_.size() < pages_for(count)) pages_.resize(pages_for(count));
    for (std::size_t p = 0; p < pages_for(count); ++p)
        if (!may_share(other, p)) own_page(p);
}

template <int D, class T>
void ColliderPages<D, T>::copy(const ColliderPages& other, std::uint32_t count, std::uint32_t own_count) {
    for (std::size_t p = 0; p < pages_for(count); ++p) {
        if (may_share(other, p)) {
            pages_[p] = other.pages_[p];
            continue;
        }
        Page& to = *pages_[p];
        const Page& from = *other.pages_[p];
        if (family_ == other.family_ && to.stamp == from.stamp) {
            for (std::uint32_t left = from.movers; left != 0; left &= left - 1) {
                const std::uint32_t n = lowest_lane(left);
                static_cast<Collider<D, T>&>(to.colliders[n]) = from.colliders[n];
                if (from.colliders[n].is_placed) to.colliders[n].form = from.colliders[n].form;
            }
        } else {
            to = from;
            to.is_being_edited = false;
            if (memory() != other.memory()) own(static_cast<std::uint32_t>(p) * page_size);
        }
    }
    for (std::size_t p = pages_for(count); p < pages_for(own_count); ++p) {
        if (holder_count(pages_[p]) > 1) {
            pages_[p].reset();
        } else {
            std::destroy_at(pages_[p].get());
            std::construct_at(pages_[p].get());
        }
    }
    if (family_ == other.family_ || memory() != other.memory()) return;
    family_ = other.family_;
    for (std::size_t p = pages_for(count); p < pages_.size(); ++p)
        if (pages_[p]) pages_[p]->stamp = 0;
}

GRAZE_DETAIL_END_PADDED
} // namespace graze::detail
