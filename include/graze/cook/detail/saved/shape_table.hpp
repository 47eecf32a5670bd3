#pragma once

#include <graze/composite/chain.hpp>
#include <graze/composite/compound.hpp>
#include <graze/cook/detail/saved/grids.hpp>
#include <graze/cook/detail/saved/hull.hpp>
#include <graze/cook/detail/saved/mesh.hpp>
#include <graze/cook/detail/saved/placing.hpp>

#include <unordered_map>

// Shapes are saved as a table of records. Each may name those before it, so a shared shape is stored once.

namespace graze::detail {

/// A nest of compounds takes memory for up to 2,048 of its leaves.
template <int D, class T>
[[nodiscard]] std::size_t padding_of(const Compound<D, T>& compound) {
    const Composite<D, T>& data = Traits<Compound<D, T>>::data(compound);
    return data.depth > 2 ? lesser(data.shape_count(), std::size_t{2048}) : 0;
}

template <int D, class T>
class ShapeWriter {
public:
    explicit ShapeWriter(ByteWriter& out) : out_(out) {}

    /// Writes a valid shape, after all that it is made of, and returns the number of its record.
    std::uint32_t add(const AnyShape<D, T>& shape) {
        const Recipe<D, T>& recipe = Access::recipe(shape);
        if (recipe.is_posed || recipe.is_rounded) return add_wrapped(shape);
        if (is_primitive(recipe.base)) {
            begin(recipe.base);
            with_primitive<D, T>(recipe.base, [&](auto primitive) {
                recipe.get_primitive(primitive);
                out_.put_numbers(primitive);
            });
            return count_++;
        }
        const void* const data = Access::owner(shape).get();
        if (const auto known = records_.find(data); known != records_.end()) return known->second;
        if (recipe.base == ShapeTag::custom) refusal = static_cast<const KeptShape<D, T>*>(data)->refusal;
        else add_built(shape);
        return records_[data] = count_++;
    }

    void finish() { begin(ShapeTag::none); }

    const char* refusal = nullptr; ///< Set once it has met a shape that cannot be saved.

private:
    using Access = Traits<AnyShape<D, T>>;

    void begin(ShapeTag tag) { out_.put(static_cast<std::uint8_t>(tag)); }

    std::uint32_t add_wrapped(const AnyShape<D, T>& shape) {
        const Recipe<D, T>& recipe = Access::recipe(shape);
        const ShapeTag tag = recipe.is_posed ? ShapeTag::posed : ShapeTag::rounded;
        const AnyShape<D, T> inner = Access::without(shape, tag);
        const std::uint32_t record = add(inner);
        begin(tag);
        out_.put(record);
        if (recipe.is_posed) out_.put_numbers(recipe.pose);
        else out_.put(recipe.radius);
        const std::vector<std::byte> exact = placing_of(shape);
        const bool differs = exact != placing_of(recipe.is_posed ? AnyShape<D, T>(at(inner, recipe.pose))
                                                                 : AnyShape<D, T>(rounded(inner, recipe.radius)));
        out_.put_flags({differs});
        if (differs)
            out_.put_hint(placing_layout, [&] { out_.bytes.insert(out_.bytes.end(), exact.begin(), exact.end()); });
        return count_++;
    }

    void add_built(const AnyShape<D, T>& shape) {
        const auto plainly = [&]<class S>(void (*put)(ByteWriter&, const S&)) {
            if (const auto known = shape.template get<S>()) {
                begin(tag_of<S>);
                put(out_, *known);
            }
        };
        const auto add_one = [&](const AnyShape<D, T>& part) { return add(part); };
        plainly(put_hull<D, T>);
        if (const auto stretched = shape.template get<Scaled<AnyShape<D, T>>>()) {
            const std::uint32_t record = add(stretched->shape);
            begin(ShapeTag::scaled);
            out_.put(record);
            out_.put_numbers(stretched->scale);
        }
        if (const auto compound = shape.template get<Compound<D, T>>()) {
            std::vector<std::uint32_t> children(compound->child_count());
            for (std::size_t i = 0; i < children.size(); ++i) children[i] = add(compound->child(i));
            begin(ShapeTag::compound);
            out_.put_count(children.size());
            out_.put_all<std::uint32_t>(children);
            out_.put_padding(padding_of(*compound));
        }
        if (const auto cells = shape.template get<CellMap<D, T>>()) put_cells<D, T>(out_, *cells, add_one);
        if constexpr (D == 2) {
            plainly(put_chain);
            plainly(put_mask<T>);
        } else {
            plainly(put_mesh<T>);
            plainly(put_field<T>);
        }
    }

    static void put_chain(ByteWriter& out, const BasicChain<T>& chain) {
        out.put_flags({chain.options().closed, chain.options().one_sided});
        put_points<2, T>(out, chain.points());
    }

    ByteWriter& out_;
    std::unordered_map<const void*, std::uint32_t> records_;
    std::uint32_t count_ = 0;
};

template <int D, class T>
class ShapeReader {
public:
    /// Reads the whole table.
    ShapeReader(ByteReader& in, std::pmr::memory_resource* memory) : in_(in), memory_(memory), table_(memory) {
        for (auto tag = take_tag(); tag != ShapeTag::none; tag = take_tag()) {
            table_.push_back(take_record(tag));
            in_.require(is_valid_shape(table_.back()));
        }
    }

    /// The shape that the next number names.
    [[nodiscard]] AnyShape<D, T> take_shape() {
        const auto record = in_.take<std::uint32_t>();
        return in_.require(record < table_.size()) ? table_[record] : AnyShape<D, T>();
    }

private:
    using Any = AnyShape<D, T>;

    [[nodiscard]] ShapeTag take_tag() { return static_cast<ShapeTag>(in_.take<std::uint8_t>()); }

    template <class S>
    [[nodiscard]] static Any held(const Result<S>& built) {
        return built ? Any(*built) : Any();
    }

    [[nodiscard]] Any take_record(ShapeTag tag) {
        Any shape;
        if (with_primitive<D, T>(tag, [&]<class S>(const S&) { shape = in_.take_numbers<S>(); })) return shape;
        if (tag == ShapeTag::posed || tag == ShapeTag::rounded || tag == ShapeTag::scaled) {
            const Any inner = take_shape();
            if (tag == ShapeTag::scaled) return {scaled(inner, in_.take_numbers<Vec<D, T>>()), memory_};
            shape = tag == ShapeTag::posed ? Any(at(inner, in_.take_numbers<Pose<D, T>>()))
                                           : Any(rounded(inner, in_.take<T>()));
            if (in_.take_flags<1>()[0]) take_placing(in_.take_hint(placing_layout), shape);
            return shape;
        }
        if (tag == ShapeTag::hull) return held(take_hull<D, T>(in_, memory_));
        if (tag == ShapeTag::compound) return held(take_compound());
        if (tag == tag_of<CellMap<D, T>>) return held(take_cells<D, T>(in_, [&] { return take_shape(); }, memory_));
        if constexpr (D == 2) {
            if (tag == ShapeTag::pixel_mask) return held(take_mask<T>(in_, memory_));
            if (tag == ShapeTag::chain) {
                const auto [is_closed, is_one_sided] = in_.take_flags<2>();
                return held(
                    BasicChain<T>::from_points(take_points<2, T>(in_, memory_), {is_closed, is_one_sided}, memory_));
            }
        } else {
            if (tag == ShapeTag::triangle_mesh) return held(take_mesh<T>(in_, memory_));
            if (tag == ShapeTag::height_field) return held(take_field<T>(in_, memory_));
        }
        return shape;
    }

    [[nodiscard]] Result<Compound<D, T>> take_compound() {
        const std::uint32_t count = in_.take_count(4);
        if (count > Compound<D, T>::max_children) return damaged_contents;
        std::pmr::vector<Any> children(count, memory_);
        for (Any& child : children) child = take_shape();
        auto compound = Compound<D, T>::from_shapes(children, memory_);
        if (compound) in_.take_padding(padding_of(*compound));
        return compound;
    }

    ByteReader& in_;
    std::pmr::memory_resource* memory_;
    std::pmr::vector<Any> table_;
};

} // namespace graze::detail
