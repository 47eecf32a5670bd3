#pragma once

#include <graze/composite/detail/placed_part.hpp>
#include <graze/composite/detail/tree/sah_builder.hpp>
#include <graze/shapes/any_shape.hpp>

namespace graze::detail {

/// What the copies of a compound share.
///
/// Each level of nesting costs a query stack. So a child that is itself a compound of composites is opened: its leaves
/// go into this tree, and walks stay two deep.
template <int D, class T>
class CompoundData final : public Composite<D, T> {
public:
    explicit CompoundData(std::pmr::vector<AnyShape<D, T>>&& shapes)
        : Composite<D, T>(CompositeTag::compound), children(std::move(shapes)),
          tree_(children.get_allocator().resource()), inner_(children.get_allocator()) {}

    /// Checks the children, and builds the tree over them.
    Result<void> index_children(int max_depth, std::size_t max_leaves) {
        if (children.empty()) return Error{ErrorCode::empty, "a compound needs at least one child"};
        for (std::uint32_t i = 0; i < children.size(); ++i) {
            if (const Result<void> valid = validate(children[i]); !valid)
                return Error{valid.error().code, valid.error().message, i};
            const AnyForm<D, T>& form = form_of(children[i]);
            if (form.kind == Kind::half_space)
                return Error{ErrorCode::unsupported, "a half-space cannot be the child of a compound", i};
            if (form.kind == Kind::parts) this->depth = greater(form.parts.data->depth + 1, this->depth);
            if (this->depth > max_depth)
                return Error{ErrorCode::too_large, "shapes with parts nest at most 16 deep", i};
            shape_count_ += has_parts(form) ? form.parts.data->shape_count() : 1;
            if (shape_count_ > max_leaves)
                return Error{ErrorCode::too_large, "nested compounds hold at most 16,777,216 shapes in all", i};
            const Aabb<D, T> box = bounds_of(form);
            if (!is_finite(box.min) || !is_finite(box.max))
                return Error{ErrorCode::not_finite, "the bounds of a child are NaN or infinite", i};
        }
        for (std::uint32_t i = 0; i < children.size(); ++i) open(i);
        SahBuilder<D, T> builder(children.size() + inner_.size(), children.get_allocator().resource());
        for_each_leaf([&](std::uint32_t leaf) { builder.add(leaf, bounds_of(part(leaf).form)); });
        this->bounds = builder.build_singles(tree_);
        return {};
    }

    bool parts_in(const Aabb<D, T>& box, PartVisitor<D, T> visit) const override {
        return tree_.leaves_in(box, [](TreeLink) {}, [&](TreeLink leaf) { return visit(part(leaf.first())); });
    }

    bool search(const PartSearch<D, T>& search) const override {
        return tree_.search(search, [&](TreeLink leaf) { return search.visit(part(leaf.first())); });
    }

    [[nodiscard]] std::uint32_t element_when_nested(PartId part) const override { return part.child; }
    [[nodiscard]] std::size_t shape_count() const override { return shape_count_; }
    [[nodiscard]] bool has_mass() const override { return true; }

    /// Within a child that is a compound, `part` names only a child of that, which has no one material.
    [[nodiscard]] std::uint32_t material(PartId part) const override {
        if (part.child >= children.size()) return 0;
        const AnyForm<D, T>& form = form_of(children[part.child]);
        if (!has_parts(form) || form.parts.data->tag == CompositeTag::compound) return 0;
        return form.parts.data->material({0, part.element});
    }

    std::pmr::vector<AnyShape<D, T>> children;

private:
    /// A few bytes of nested compounds can stand for millions of leaves. Past this many, children stay closed.
    static constexpr std::size_t most_inner = 2048;

    /// A leaf of a child that was opened.
    struct Inner {
        AnyForm<D, T> form;
        PartId id;
    };

    /// The children come first, and then `inner_`.
    [[nodiscard]] Part<D, T> part(std::uint32_t leaf) const {
        const bool is_inner = leaf >= children.size();
        const AnyForm<D, T>& form = is_inner ? inner_[leaf - children.size()].form : form_of(children[leaf]);
        return {.form = form,
                .id = is_inner ? inner_[leaf - children.size()].id : PartId{leaf, 0},
                .is_named = is_inner,
                .model = &form};
    }

    template <std::invocable<std::uint32_t> Use>
    void for_each_leaf(const Use& use) const {
        std::size_t next = 0;
        for (std::uint32_t i = 0; i < children.size(); ++i) {
            if (next == inner_.size() || inner_[next].id.child != i) use(i);
            for (; next < inner_.size() && inner_[next].id.child == i; ++next)
                use(static_cast<std::uint32_t>(children.size() + next));
        }
    }

    void open(std::uint32_t i) {
        const AnyForm<D, T>& form = form_of(children[i]);
        if (!has_parts(form) || form.parts.data->tag != CompositeTag::compound || form.parts.data->depth == 1) return;
        const auto& nested = static_cast<const CompoundData&>(*form.parts.data);
        if (inner_.size() + nested.children.size() + nested.inner_.size() > most_inner) return;
        nested.for_each_leaf([&](std::uint32_t leaf) {
            const Part<D, T> local = nested.part(leaf);
            const bool in_place = form.parts.placing == Parts<D, T>::Placing::none;
            inner_.push_back({in_place ? local.form : to_world(form.parts, local).form, {i, local.id.child}});
        });
    }

    WideTree<D, T> tree_;
    std::pmr::vector<Inner> inner_;
    std::size_t shape_count_ = 0;
};

} // namespace graze::detail
