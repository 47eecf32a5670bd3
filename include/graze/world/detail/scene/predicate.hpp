#pragma once

#include <graze/query/detail/parts/walk.hpp>
#include <graze/world/collider.hpp>

#include <functional>

// A scene query's own predicate, and a composite as that sees it.

namespace graze::detail {

/// Calls a predicate of either kind in one way.
template <QueryPredicate P>
class Asker {
public:
    explicit Asker(P& predicate) : predicate_(predicate) {}

    bool operator()(ColliderId id, std::uint64_t user, [[maybe_unused]] PartId part) const {
        if constexpr (ColliderPredicate<P>) return std::ref(predicate_)(id, user);
        else return std::ref(predicate_)(id, user, part);
    }

private:
    P& predicate_;
};

/// Refers to an `Asker` that outlives it.
struct ScenePredicate {
    template <class P>
    ScenePredicate(const Asker<P>& asker) : allows(asker), takes_parts(!ColliderPredicate<P>) {}

    CallRef<bool(ColliderId, std::uint64_t, PartId)> allows;
    bool takes_parts;
};

/// The convex parts of a collider that a predicate allows, in the world's frame.
template <int D, class T>
class AllowedParts final : public Composite<D, T> {
public:
    AllowedParts(const Parts<D, T>& whole, ScenePredicate predicate, ColliderId id, std::uint64_t user)
        : Composite<D, T>(CompositeTag::compound), whole_(whole), predicate_(predicate), id_(id), user_(user) {
        this->bounds = bounds_of(whole);
    }

    bool parts_in(const Aabb<D, T>& box, PartVisitor<D, T> visit) const override {
        return walk_box<D, T>(whole_, box, [&](const Part<D, T>& part) { return !allows(part) || visit(part); });
    }

    bool search(const PartSearch<D, T>& search) const override {
        const auto visit = [&](const Part<D, T>& part) { return !allows(part) || search.visit(part); };
        return walk_ranked<D, T>(whole_, {search.rank, visit, search.limit, search.slide});
    }

private:
    [[nodiscard]] bool allows(const Part<D, T>& part) const { return predicate_.allows(id_, user_, part.id); }

    Parts<D, T> whole_;
    ScenePredicate predicate_;
    ColliderId id_;
    std::uint64_t user_;
};

} // namespace graze::detail
