#pragma once

#include <graze/query/detail/parts/masks.hpp>
#include <graze/query/detail/parts/one_way.hpp>
#include <graze/query/detail/parts/walk.hpp>

namespace graze::detail {

/// Convex parts that are felt as one solid: those of a shape, or of several colliders.
template <int D, class T>
class Level {
public:
    /// Visits at least the parts that touch `box`.
    virtual bool parts_in(const Aabb<D, T>& box, PartVisitor<D, T> visit) const = 0;

    /// As `walk_ranked`. A visit that stops it leaves the colliders of a lower index to be searched.
    virtual void search(const PartSearch<D, T>& search) const = 0;

    /// The form that lists a part. If that is convex, it may be in any frame.
    [[nodiscard]] virtual const AnyForm<D, T>& whole_of(const Part<D, T>& part) const = 0;

protected:
    ~Level() = default;
};

/// The parts of one form. A convex form is one part.
template <int D, class T>
class FormLevel final : public Level<D, T> {
public:
    /// `front` and `owner` are those of its collider. A front overrules the parts' own.
    explicit FormLevel(const AnyForm<D, T>& form, const Front<D, T>& front = {}, std::uint32_t owner = 0)
        : form_(form), front_(front), owner_(owner) {}

    bool parts_in(const Aabb<D, T>& box, PartVisitor<D, T> visit) const override {
        const auto marked = [&](const Part<D, T>& part) { return visit(mark(part)); };
        if (!has_parts(form_)) return marked({form_});
        return walk_box<D, T>(form_.parts, box, is_plain() ? visit : marked);
    }

    void search(const PartSearch<D, T>& search) const override { (void)ranked(search); }

    [[nodiscard]] const AnyForm<D, T>& whole_of(const Part<D, T>&) const override { return form_; }

    /// False if it was stopped.
    [[nodiscard]] bool ranked(const PartSearch<D, T>& search) const {
        const auto marked = [&](const Part<D, T>& part) { return search.visit(mark(part)); };
        if (!has_parts(form_)) return marked({form_});
        return walk_ranked<D, T>(form_.parts,
                                 {search.rank, is_plain() ? search.visit : marked, search.limit, search.slide});
    }

private:
    [[nodiscard]] bool is_plain() const { return !front_.exists() && owner_ == 0; }

    [[nodiscard]] Part<D, T> mark(Part<D, T> part) const {
        part.owner = owner_;
        if (front_.exists()) part.front = front_;
        return part;
    }

    const AnyForm<D, T>& form_;
    Front<D, T> front_;
    std::uint32_t owner_;
};

#define GRAZE_DETAIL_LEVEL_CODE(EMIT, D) EMIT class FormLevel<D, float>;
GRAZE_DETAIL_EXTERN(GRAZE_DETAIL_LEVEL_CODE)

} // namespace graze::detail
