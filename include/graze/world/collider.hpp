#pragma once

#include <graze/core/callback.hpp>
#include <graze/core/manifold.hpp>
#include <graze/core/pose.hpp>

#include <cstdint>

namespace graze {

/// The mask that meets all 64 layers.
inline constexpr std::uint64_t all_layers = ~std::uint64_t{0};

/// Two colliders pair if each one's layers meet the other's mask, and they share no nonzero group.
struct ColliderFilter {
    std::uint64_t layers = 1;        ///< What it is.
    std::uint64_t mask = all_layers; ///< What it meets.
    std::uint32_t group = 0;         ///< The same for the parts of one body.

    friend bool operator==(const ColliderFilter&, const ColliderFilter&) = default;
};

/// What `World::add` and `World::set_options` take.
template <int D, class T>
struct ColliderOptions {
    Pose<D, T> pose{};               ///< Of the shape in the world.
    std::uint64_t layers = 1;        ///< See `ColliderFilter`.
    std::uint64_t mask = all_layers; ///< See `ColliderFilter`.
    std::uint32_t group = 0;         ///< See `ColliderFilter`.
    bool is_static = false;          ///< Scenery: it pairs with no other scenery. It may be moved, at some cost.
    bool is_trigger = false;         ///< It sees all that is not a trigger, and makes events but no contacts.
    bool is_fast = false;            ///< It is swept from its last pose, so that it passes through nothing.
    Vec<D, T> one_way{T(0)};         ///< Unless zero, it stops only what comes from this side, in its own frame.
    std::uint64_t user = 0;          ///< Handed back in results.
    T margin = 0;                    ///< Two solids count as touching across a gap of up to the sum of theirs.
    bool merge_contacts = false;     ///< As `CollideOptions::merge`; and it feels no seams between static colliders.

    friend bool operator==(const ColliderOptions&, const ColliderOptions&) = default;
};

/// Which colliders a scene query sees.
struct Filter {
    std::uint64_t mask = all_layers; ///< Only those with a layer in this.
    ColliderId ignore{};             ///< Not this one.
    std::uint32_t group = 0;         ///< Unless zero, none of this group.
    bool triggers = false;           ///< Whether triggers too.
};

/// A scene query's own test, as `fn(id, user)`; false skips the collider.
template <class F>
concept ColliderPredicate = std::predicate<F&, ColliderId, std::uint64_t>;

/// The same, or `fn(id, user, part)`, whose false skips just that triangle, tile or child. A convex collider or a
/// pixel mask is one part, `PartId{}`. It may be asked about a part many times, and must not change its mind.
template <class F>
concept QueryPredicate = ColliderPredicate<F> || std::predicate<F&, ColliderId, std::uint64_t, PartId>;

/// Is told of a collider, as `fn(id, user)` or just `fn(id)`.
template <class F>
concept ColliderCallback = Callback<F, ColliderId, std::uint64_t> || Callback<F, ColliderId>;

/// The predicate that skips nothing.
struct AnyCollider {
    /// Always true.
    constexpr bool operator()(ColliderId /*id*/, std::uint64_t /*user*/) const { return true; }
};

} // namespace graze
