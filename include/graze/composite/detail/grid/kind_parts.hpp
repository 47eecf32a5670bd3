#pragma once

#include <graze/composite/detail/placed_part.hpp>
#include <graze/composite/tile_flip.hpp>
#include <graze/composite/tile_kind.hpp>

#include <algorithm>
#include <span>
#include <tuple>

namespace graze::detail {

/// A `TileFlip` as a number under 8.
[[nodiscard]] constexpr std::uint8_t flip_bits(TileFlip flip) {
    return static_cast<std::uint8_t>((flip.x ? 1 : 0) | (flip.y ? 2 : 0) | (flip.diagonal ? 4 : 0));
}
[[nodiscard]] constexpr TileFlip flip_of(unsigned bits) { return {(bits & 1) != 0, (bits & 2) != 0, (bits & 4) != 0}; }

/// A part of a cell of this size, flipped. Points on the cell's sides land on its sides, bit for bit.
template <class T>
[[nodiscard]] Part<2, T> flipped_part(const Part<2, T>& part, TileFlip flip, const Vec<2, T>& size) {
    const bool is_stretched = flip.diagonal && size.x != size.y;
    const auto point = [&](Vec<2, T> p) {
        if (is_stretched) p = Vec<2, T>(p.y / size.y, p.x / size.x) * size;
        else if (flip.diagonal) p = {p.y, p.x};
        return Vec<2, T>(flip.x ? size.x - p.x : p.x, flip.y ? size.y - p.y : p.y);
    };
    const Wide<2> sign(flip.x ? -1 : 1, flip.y ? -1 : 1);
    const double ratio = double{size.x} / double{size.y};
    const Matrix<2, double> linear = flip.diagonal
                                         ? Matrix<2, double>{{Wide<2>(0, sign.y / ratio), Wide<2>(sign.x * ratio, 0)}}
                                         : Matrix<2, double>::diagonal(sign);
    Part<2, T> image = to_world(Parts<2, T>{nullptr}.transformed(linear, Wide<2>(point(Vec<2, T>(0)))), part);

    // The forms that have kernels of their own stay what they are.
    const AnyForm<2, T>& f = part.form;
    if (f.kind == Kind::aabb) image.form = merge(Aabb<2, T>{point(f.aabb.min), point(f.aabb.min)}, point(f.aabb.max));
    else if (f.kind == Kind::triangle)
        image.form = Triangle<2, T>{point(f.triangle.a), point(f.triangle.b), point(f.triangle.c)};
    else if (f.kind == Kind::capsule && (f.capsule.radius == 0 || !is_stretched))
        image.form = Capsule<2, T>{point(f.capsule.a), point(f.capsule.b), f.capsule.radius};
    else if (f.kind == Kind::ball && !is_stretched) image.form = Ball<2, T>{point(f.ball.center), f.ball.radius};
    return image;
}

/// The convex parts of a kind of cell, in the cell's frame: in 2D, under each flip. They are worked out once, so a
/// query meets no nesting, and never change, so copies of a grid share them.
template <int D, class T>
class KindParts {
public:
    struct Piece {
        Part<D, T> part;
        Aabb<D, T> box;        ///< Holds it in any cell of the grid, less that cell's least corner.
        bool is_edge = false;  ///< Of a chain, which may go on in the next cell.
        bool is_whole = false; ///< Just the cell.
    };

    explicit KindParts(std::pmr::memory_resource* memory) : pieces_(memory) {}
    KindParts(const KindParts&) = delete;
    KindParts& operator=(const KindParts&) = delete;
    ~KindParts() = default;

    /// Checks a kind that is not empty, and takes it apart. The grid reaches from the origin to `extent`.
    Result<void> build(const CellKind<D, T>& kind, const Vec<D, T>& cell_size, const Vec<D, T>& extent) {
        const std::optional<Vec<D, T>> front = kind.front();
        if (front && !is_finite(*front)) return Error{ErrorCode::not_finite, "a one-way direction is NaN or infinite"};
        if (front == Vec<D, T>(0)) return Error{ErrorCode::zero_direction, "a one-way kind needs a direction"};
        if (kind.body() != CellKind<D, T>::Body::shape) add({Aabb<D, T>{Vec<D, T>(0), cell_size}});
        else if (const Result<void> added = add_shape(kind.shape()); !added) return added;

        count_ = pieces_.size();
        // A flipped part may refer to the one that it was made from, so none may move from here on.
        pieces_.reserve(count_ * flip_count);
        for (Piece& piece : pieces_) {
            if (front) piece.part.front.direction = *front;
            piece.part.model = &piece.part.form;
            piece.part.shift = Vec<D, T>(0);
        }
        if constexpr (D == 2) {
            for (unsigned bits = 1; bits < flip_count; ++bits)
                for (std::size_t i = 0; i < count_; ++i) add(flipped_part(pieces_[i].part, flip_of(bits), cell_size));
        }
        for (std::size_t i = 0; i < pieces_.size(); ++i) {
            // A one-way kind is a platform, which can be dropped through, and not a surface with one side.
            if (front) pieces_[i].part.is_surface = false;
            if (!measure(pieces_[i], cell_size, extent, i < count_ ? overhang : flipped_overhang))
                return Error{ErrorCode::too_large, "the shape of a kind reaches beyond the range of its numbers"};
        }
        return {};
    }

    [[nodiscard]] std::span<const Piece> pieces(std::uint8_t flip) const {
        return {pieces_.data() + flip * count_, count_};
    }

    Aabb<D, T> overhang;         ///< How far it reaches past the least and the greatest corner of its cell.
    Aabb<D, T> flipped_overhang; ///< The same under any flip.
    int depth = 0;               ///< As `Composite::depth`, of its shape.

private:
    static constexpr unsigned flip_count = D == 2 ? 8 : 1;
    static constexpr std::size_t max_parts = CellKind<D, T>::max_parts;
    static constexpr int max_depth = 16;

    /// A mirrored surface has its corners put back in order, so it keeps its outside whatever is done to the grid.
    void add(Part<D, T> part) {
        if (std::exchange(part.is_mirrored, false) && part.is_surface) {
            if constexpr (D == 2) std::swap(part.form.capsule.a, part.form.capsule.b);
            else std::swap(part.form.triangle.b, part.form.triangle.c);
        }
        pieces_.push_back({part, {}, D == 2 && part.is_surface});
    }

    Result<void> add_shape(const AnyShape<D, T>& shape) {
        if (const Result<void> valid = validate(shape); !valid) return valid;
        const AnyForm<D, T>& form = form_of(shape);
        if (form.kind == Kind::half_space) return Error{ErrorCode::unsupported, "the shape of a kind must be bounded"};
        if (!has_parts(form)) {
            add({form});
            return {};
        }
        depth = form.parts.data->depth;
        if (depth >= max_depth) return Error{ErrorCode::too_large, "shapes with parts nest at most 16 deep"};
        const auto take = [&](Part<D, T> part) {
            part.owner = static_cast<std::uint32_t>(pieces_.size());
            add(part);
            return pieces_.size() <= max_parts;
        };
        if (form.parts.data->shape_count() > max_parts || !list(form.parts, take))
            return Error{ErrorCode::too_large, "the shape of a kind has at most 1,024 convex parts"};

        const auto key = [](const Piece& p) { return std::tuple(p.part.id.child, p.part.id.element, p.part.owner); };
        std::sort(pieces_.begin(), pieces_.end(), [&](const Piece& a, const Piece& b) { return key(a) < key(b); });
        for (std::uint32_t i = 0; i < pieces_.size(); ++i) {
            pieces_[i].part.id = {i, 0};
            pieces_[i].part.owner = 0;
        }
        return {};
    }

    static bool list(const Parts<D, T>& whole, PartVisitor<D, T> visit) {
        return whole.data->parts_in(whole.data->bounds, [&](const Part<D, T>& local) {
            const Part<D, T> part = whole.placing == Parts<D, T>::Placing::none ? local : to_world(whole, local);
            if (!has_parts(part.form)) return visit(part);
            return list(part.form.parts, [&](Part<D, T> inside) {
                inside.id = part.id_of_inner(inside.id);
                return visit(inside);
            });
        });
    }

    /// False if the piece is too large.
    static bool measure(Piece& piece, const Vec<D, T>& cell_size, const Vec<D, T>& extent, Aabb<D, T>& reach) {
        const AnyForm<D, T>& form = piece.part.form;
        const Aabb<D, T> box = bounds_of(form);
        const Vec<D, T> range = extent + absolute(box.min) + absolute(box.max);
        if (!is_finite(T(4) * range)) return false;
        const Vec<D, T> rounding = range * (4 * epsilon<T>);
        piece.is_whole = form.kind == Kind::aabb && box == Aabb<D, T>{Vec<D, T>(0), cell_size};
        piece.box = {box.min - rounding, box.max + rounding};
        // Boxes and triangles are placed corner by corner, which keeps a point of the cell within it.
        const bool is_exact = (form.kind == Kind::aabb || form.kind == Kind::triangle) &&
                              contains(Aabb<D, T>{Vec<D, T>(0), cell_size}, box);
        if (!is_exact) reach = merge(reach, Aabb<D, T>{box.min - rounding, box.max - cell_size + rounding});
        return true;
    }

    std::size_t count_ = 0;
    std::pmr::vector<Piece> pieces_;
};

} // namespace graze::detail
