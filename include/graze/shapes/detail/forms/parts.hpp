#pragma once

#include <graze/core/detail/call_ref.hpp>
#include <graze/core/manifold.hpp>
#include <graze/core/ray.hpp>
#include <graze/shapes/shape.hpp>

namespace graze::detail {

template <int D, class T>
struct Part;

template <int D, class T>
struct Slide;

/// Takes a part; false stops the listing.
template <int D, class T>
using PartVisitor = CallRef<bool(const Part<D, T>&)>;

/// A ray in the frame of a composite. No part that the ray hits is farther than `radius` from it along any axis.
template <int D>
struct ThickRay {
    Wide<D> origin;
    Wide<D> way;
    double radius;
};

/// A best-first search through the parts of a composite.
template <int D, class T>
struct PartSearch {
    /// No part within a box has a lower score than this. It is infinite for a box of no interest.
    CallRef<double(const Aabb<D, T>&)> rank;
    PartVisitor<D, T> visit;
    /// Boxes that rank above this are skipped. It is finite, and each visit may lower it.
    const double& limit;
    /// If not null, a box may be ranked by when this meets it, and a part may be left out that it never meets.
    const Slide<D, T>* slide = nullptr;
    /// The same for a ray. Only a composite that `follows_rays` is given one.
    const ThickRay<D>* ray = nullptr;
};

/// Where a ray meets a composite that casts rays by itself.
template <int D, class T>
struct SurfaceHit {
    T t;
    Vec<D, T> normal; ///< Facing the ray, at any length but zero.
    PartId part;
};

/// Names the class of a composite. The numbers are for saved data, so they never change, and none is used again.
enum class CompositeTag : std::uint8_t {
    triangle_mesh = 1,
    height_field = 2,
    compound = 3,
    chain = 4,
    tile_map = 5,
    pixel_mask = 6,
    voxel_grid = 7
};

struct PixelGrid;

/// The data of a shape that is made of parts, in the shape's own frame. It only lists parts; the queries test them.
/// The listings return false if they were stopped.
template <int D, class T>
class Composite {
public:
    explicit Composite(CompositeTag kind) : tag(kind) {}
    Composite(const Composite&) = default;
    Composite& operator=(const Composite&) = delete;
    virtual ~Composite() = default;

    /// Visits, once each, at least the parts that touch `box`, which is finite.
    virtual bool parts_in(const Aabb<D, T>& box, PartVisitor<D, T> visit) const = 0;

    /// Visits, once each, at least the parts whose bounds rank within the limit; the lower ranks first, roughly.
    virtual bool search(const PartSearch<D, T>& search) const = 0;

    /// Used only if `casts_rays`. The ray is valid. `leeway` is how far the rounding of a pose may have moved the
    /// shape.
    virtual bool first_hit(const Ray<D, T>& /*ray*/, double /*leeway*/, SurfaceHit<D, T>& /*hit*/) const {
        return false;
    }

    /// If its parts meet on the planes of a grid, from the origin, the size of a cell; else zero.
    [[nodiscard]] virtual Vec<D, T> seam_spacing() const { return Vec<D, T>(0); }

    /// The `element` that names one of its parts once it is the child of a compound.
    [[nodiscard]] virtual std::uint32_t element_when_nested(PartId part) const { return part.element; }

    /// The caller's number for one of its parts; 0 if it has none, or no such part.
    [[nodiscard]] virtual std::uint32_t material(PartId /*part*/) const { return 0; }

    /// How many shapes it stands for, through every use of a nested one.
    [[nodiscard]] virtual std::size_t shape_count() const { return 1; }

    /// Whether its mass is the sum of its parts'.
    [[nodiscard]] virtual bool has_mass() const { return false; }

    /// If its parts are unit squares that it lists merged into rectangles, those squares.
    [[nodiscard]] virtual const PixelGrid* pixels() const { return nullptr; }

    /// Holds every part. It is ordered, and finite.
    Aabb<D, T> bounds;
    bool casts_rays = false;
    /// Whether it has a quicker way than by ranks to list the parts along a ray.
    bool follows_rays = false;
    /// How many composites deep it goes, itself included.
    int depth = 1;
    CompositeTag tag;
};

/// The form of a composite: its data under an affine map.
template <int D, class T>
struct Parts {
    enum class Placing : std::uint8_t { none, shifted, rigid, affine };

    const Composite<D, T>* data;
    Matrix<D, double> linear = Matrix<D, double>::identity();
    Wide<D> position{0.0};
    Rotation<D, T> rotation{}; ///< The same as `linear`, unless the placing is affine.
    Placing placing = Placing::none;

    [[nodiscard]] Parts transformed(const Matrix<D, double>& map, const Wide<D>& shift) const {
        return {data, map * linear, shift + map * position, {}, Placing::affine};
    }

    [[nodiscard]] Vec<D, T> to_world(const Vec<D, T>& point) const {
        return Vec<D, T>(position + linear * Wide<D>(point));
    }

    /// Keeps a normal pointing out, under a mirror too. Its length changes.
    [[nodiscard]] Wide<D> normal_to_world(const Vec<D, T>& normal) const {
        if (placing != Placing::affine) return linear * Wide<D>(normal);
        return linear.cofactors() * Wide<D>(normal) * std::copysign(1.0, linear.determinant());
    }

    [[nodiscard]] Matrix<D, double> inverse() const {
        const Matrix<D, double> cofactors = linear.cofactors();
        Matrix<D, double> back;
        for (int k = 0; k < D; ++k) back.column[k] = cofactors.row(k) / linear.determinant();
        return back;
    }

    [[nodiscard]] Aabb<D, T> to_world(const Aabb<D, T>& box) const {
        return placing == Placing::none ? box : around_image(box, linear, position);
    }

    /// Around the part of `box` that can hold any of the shape; inside out if there is none.
    [[nodiscard]] Aabb<D, T> to_local(const Aabb<D, T>& box) const {
        const Aabb<D, T> whole = to_world(data->bounds);
        const Aabb<D, T> common{greater(box.min, whole.min), lesser(box.max, whole.max)};
        if (placing == Placing::none || !is_ordered(common)) return common;
        const Matrix<D, double> back = inverse();
        return around_image(common, back, -(back * position));
    }

private:
    /// With room for the rounding of the parts' own coordinates.
    static Aabb<D, T> around_image(const Aabb<D, T>& box, const Matrix<D, double>& map, const Wide<D>& shift) {
        const Aabb<D, double> wide{Wide<D>(box.min), Wide<D>(box.max)};
        const Wide<D> center = shift + map * wide.center();
        const Wide<D> rounding = absolute(shift) + map.reach(greater(absolute(wide.min), absolute(wide.max)));
        const Wide<D> reach = map.reach(wide.half_extents()) + rounding * (4 * double{epsilon<T>});
        return {Vec<D, T>(center - reach), Vec<D, T>(center + reach)};
    }
};

template <int D, class T>
struct Traits<Parts<D, T>> : PlainTraits<D, T> {
    using S = Parts<D, T>;
    using Placing = typename S::Placing;

    static S placed(const S& s, const Pose<D, T>& pose) {
        if (pose == Pose<D, T>{}) return s;
        S moved = s.transformed(axes_of<double>(pose.rotation), Wide<D>(pose.position));
        moved.rotation = pose.rotation * s.rotation;
        const Placing own = pose.rotation == Rotation<D, T>{} ? Placing::shifted : Placing::rigid;
        moved.placing = own > s.placing ? own : s.placing;
        return moved;
    }
    static Aabb<D, T> bounds(const S& s) { return s.to_world(s.data->bounds); }
};

/// For a class that befriends this, and keeps a `std::shared_ptr` to its `Composite` in `data_`.
template <class S, int D, class T>
struct CompositeTraits : PlainTraits<D, T> {
    static constexpr Memory memory = Memory::shared;
    static constexpr bool is_built = true;

    static Result<void> validate(const S&) { return {}; }
    static bool is_valid(const S&) { return true; }
    static Parts<D, T> form(const S& s) { return {s.data_.get()}; }
    static std::shared_ptr<const void> owner(const S& s) { return s.data_; }
    /// Undoes `owner`.
    static S adopt(const std::shared_ptr<const void>& data) {
        return S(
            std::static_pointer_cast<typename decltype(S::data_)::element_type>(std::const_pointer_cast<void>(data)));
    }
    static const auto& data(const S& s) { return *s.data_; }
};

#define GRAZE_DETAIL_PARTS_CODE(EMIT, D)                                                                               \
    EMIT struct Parts<D, float>;                                                                                       \
    EMIT struct Traits<Parts<D, float>>;
GRAZE_DETAIL_EXTERN(GRAZE_DETAIL_PARTS_CODE)

} // namespace graze::detail
