#pragma once

#include <graze/composite/detail/part.hpp>
#include <graze/composite/detail/tree/sah_builder.hpp>
#include <graze/shapes/any_shape.hpp>

namespace graze::detail {

/// What the copies of a compound share.
template <int D, class T>
class CompoundData final : public Composite<D, T> {
public:
    explicit CompoundData(std::pmr::vector<AnyShape<D, T>>&& shapes)
        : Composite<D, T>(CompositeTag::compound), children(std::move(shapes)),
          tree_(children.get_allocator().resource()) {}

    /// Checks the children, and builds the tree over them.
    Result<void> index_children(int max_depth, std::size_t max_leaves) {
        if (children.empty()) return Error{ErrorCode::empty, "a compound needs at least one child"};
        SahBuilder<D, T> builder(children.size(), children.get_allocator().resource());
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
            builder.add(i, box);
        }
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

    std::pmr::vector<AnyShape<D, T>> children;

private:
    [[nodiscard]] Part<D, T> part(std::uint32_t i) const {
        const AnyForm<D, T>& form = form_of(children[i]);
        return {.form = form, .id = {i, 0}, .model = &form};
    }

    WideTree<D, T> tree_;
    std::size_t shape_count_ = 0;
};

} // namespace graze::detail
