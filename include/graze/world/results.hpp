#pragma once

#include <graze/core/hit.hpp>
#include <graze/world/collider.hpp>

namespace graze {

/// Two colliders and their user data. `a` is the trigger if there is one, and else has the lower index.
struct ColliderPair {
    ColliderId a{};           ///< The first.
    ColliderId b{};           ///< The second.
    std::uint64_t user_a = 0; ///< Of `a`.
    std::uint64_t user_b = 0; ///< Of `b`.

    friend bool operator==(const ColliderPair&, const ColliderPair&) = default;
};

/// Where one part of a collider touches one part of another.
template <int D, class T>
struct Contact : ColliderPair {
    Manifold<D, T> manifold{}; ///< As things stood at `t`. The normal runs from `a` to `b`.
    T t = 1;                   ///< When in the step a fast collider hit, from 0 to 1. Any other contact has 1.

    friend bool operator==(const Contact&, const Contact&) = default;
};

/// Where an `Event` stands in the life of a pair.
enum class Phase {
    begin, ///< They touch, and did not in the step before.
    stay,  ///< They still touch.
    end,   ///< They no longer touch, or no longer pair. The ids may be stale.
};

/// What became of two colliders in a step.
struct Event : ColliderPair {
    Phase phase{};                   ///< Every `begin` gets exactly one `end`.
    bool is_trigger = false;         ///< Whether `a` is a trigger.
    double t = 1;                    ///< As `Contact::t`.
    std::uint32_t first_contact = 0; ///< Where the pair's contacts start among the world's.
    std::uint32_t contact_count = 0; ///< None for a trigger, or at the end.

    friend bool operator==(const Event&, const Event&) = default;
};

/// What the last step did.
struct StepStatistics {
    std::size_t colliders = 0;      ///< In the world, disabled ones too.
    std::size_t changed = 0;        ///< Colliders that were added, moved or altered since the step before.
    std::size_t tested_pairs = 0;   ///< Pairs that were given to the narrow phase.
    std::size_t sleeping_pairs = 0; ///< Pairs that touch and were kept or carried along with no test.
    std::size_t touching_pairs = 0; ///< Pairs that began or stayed.
    std::size_t contacts = 0;       ///< As many as `contacts()` has.
    std::size_t begins = 0;         ///< Events of that phase.
    std::size_t ends = 0;           ///< Events of that phase.

    friend bool operator==(const StepStatistics&, const StepStatistics&) = default;
};

/// A result of a scene query, and the collider that it is about. In a `Manifold` or `Separation` the collider is `b`.
template <class Answer>
struct WithCollider : Answer {
    ColliderId collider{};  ///< What was found.
    std::uint64_t user = 0; ///< Its user data.

    friend bool operator==(const WithCollider&, const WithCollider&) = default;
};

} // namespace graze
