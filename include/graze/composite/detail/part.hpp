#pragma once

#include <graze/shapes/detail/forms/any_form.hpp>

namespace graze::detail {

/// One piece of a composite.
template <int D, class T>
struct Part {
    /// A compound's child may have parts of its own.
    AnyForm<D, T> form;
    PartId id{};
    /// Unless zero, the part stops only what comes from the side that this points to. Any length will do.
    Vec<D, T> front{T(0)};
    /// A triangle in 3D or a segment in 2D, with no inside.
    bool is_surface = false;
    /// Needed if `form` has a radius: `form` is this, moved by `shift`. It lives as long as the composite.
    const AnyForm<D, T>* model = nullptr;
    Vec<D, T> shift{T(0)};
    /// In a world, the index of the collider.
    std::uint32_t owner = 0;

    [[nodiscard]] bool is_one_sided() const { return front != Vec<D, T>(0); }
};

} // namespace graze::detail
