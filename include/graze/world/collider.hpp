#pragma once

#include <graze/core/pose.hpp>

#include <compare>
#include <cstddef>
#include <cstdint>
#include <typeindex> // The lightest header that declares std::hash.

namespace graze {

/// Names a collider of one world, and of its copies. Once that collider is removed the id is refused for good. The
/// default is the null id, which names nothing.
struct ColliderId {
    std::uint32_t index = 0;      ///< Small, and reused after a removal: fit to index the caller's own arrays.
    std::uint32_t generation = 0; ///< Tells the users of an index apart; 0 in the null id.

    /// False for the null id. To learn whether the collider still exists, ask `World::contains`.
    explicit operator bool() const { return generation != 0; }
    /// By index, then by generation. There is a `std::hash` too.
    friend auto operator<=>(const ColliderId&, const ColliderId&) = default;
};

/// The mask that meets all 64 layers.
inline constexpr std::uint64_t all_layers = ~std::uint64_t{0};

/// Two colliders pair if each one's layers meet the other's mask, and they share no nonzero group.
struct ColliderFilter {
    std::uint64_t layers = 1;        ///< What it is.
    std::uint64_t mask = all_layers; ///< What it meets.
    std::uint32_t group = 0;         ///< The same for the parts of one body.

    friend bool operator==(const ColliderFilter&, const ColliderFilter&) = default;
};

/// What `World::add` takes. The pose, filter and user data can be changed later; the rest cannot.
template <int D, class T = float>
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
};

using ColliderOptions2 = ColliderOptions<2>;
using ColliderOptions3 = ColliderOptions<3>;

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

/// The predicate that skips nothing.
struct AnyCollider {
    /// Always true.
    constexpr bool operator()(ColliderId /*id*/, std::uint64_t /*user*/) const { return true; }
};

} // namespace graze

template <>
struct std::hash<graze::ColliderId> {
    std::size_t operator()(const graze::ColliderId& id) const noexcept {
        return static_cast<std::size_t>((std::uint64_t{id.generation} << 32 | id.index) * 0x9e3779b97f4a7c15U >> 16);
    }
};
