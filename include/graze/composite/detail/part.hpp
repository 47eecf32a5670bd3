#pragma once

#include <graze/composite/detail/slide.hpp>
#include <graze/shapes/detail/forms/any_form.hpp>

namespace graze::detail {

/// The side from which a one-way part stops things.
template <int D, class T>
struct Front {
    /// At any length. It is zero if the part is solid from all sides.
    Vec<D, T> direction{T(0)};
    /// The part stops what it would push along a normal with at least this cosine to `direction`.
    T least_facing = T(1e-3);

    [[nodiscard]] bool exists() const { return direction != Vec<D, T>(0); }
};

/// One piece of a composite.
template <int D, class T>
struct Part {
    /// A compound's child may have parts of its own.
    AnyForm<D, T> form;
    PartId id{};
    Front<D, T> front{};
    /// A triangle in 3D or a segment in 2D, with no inside.
    bool is_surface = false;
    /// Whether its corners run the other way round than they did in its composite.
    bool is_mirrored = false;
    /// Whether `id` names all of its own parts too.
    bool is_named = false;
    /// Needed if `form` has a radius: `form` is this, moved by `shift`. It lives as long as the composite.
    const AnyForm<D, T>* model = nullptr;
    Vec<D, T> shift{T(0)};
    /// In a world, the index of the collider.
    std::uint32_t owner = 0;

    /// The name, in the outer shape, of one of its own parts.
    [[nodiscard]] PartId id_of_inner(PartId inner) const {
        return is_named ? id : PartId{id.child, form.parts.data->element_when_nested(inner)};
    }
};

/// As `search.rank`, with no call for a slide.
template <int D, class T>
[[nodiscard]] GRAZE_DETAIL_INLINE double rank_of(const PartSearch<D, T>& search, const Aabb<D, T>& box) {
    return search.slide ? search.slide->entry(box) : search.rank(box);
}

} // namespace graze::detail
