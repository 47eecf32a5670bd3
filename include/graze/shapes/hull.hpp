#pragma once

#include <graze/core/detail/any_range.hpp>
#include <graze/shapes/detail/hull/build.hpp>
#include <graze/shapes/shape.hpp>

#include <initializer_list>
#include <span>

namespace graze {

/// The convex hull of a cloud of points: a convex polygon or polyhedron. Copies are cheap and share their data.
template <int D, Scalar T>
class Hull {
public:
    /// The most points that a cloud may have.
    static constexpr std::size_t max_points = std::size_t{1} << 22;

    /// The points may come in any order, repeat, and lie inside, in a plane or in a line. It is an error if there are
    /// none or too many, or if one is not finite. Takes O(n log n) time for all but contrived clouds.
    template <RangeOf<Vec<D, T>> Points>
    static Result<Hull> from_points(Points&& points, std::pmr::memory_resource* memory = nullptr) {
        return build(detail::AnyRange<Vec<D, T>>(points), memory);
    }

    /// The same from a braced list.
    static Result<Hull> from_points(std::initializer_list<Vec<D, T>> points,
                                    std::pmr::memory_resource* memory = nullptr) {
        return from_points(std::span(points.begin(), points.size()), memory);
    }

    // With no move operations a hull is never left empty.
    Hull(const Hull&) = default;
    Hull& operator=(const Hull&) = default;
    ~Hull() = default;

    /// Those of the given points that are corners; in 2D, counter-clockwise. In 3D, a corner that stands out of a
    /// merged face or its edge by no more than rounding is here but in no face.
    [[nodiscard]] std::span<const Vec<D, T>> vertices() const { return data_->vertices; }

    /// A flat hull has two faces, back to back; a line or a point has none.
    [[nodiscard]] std::size_t face_count() const
        requires(D == 3)
    {
        return data_->face_count;
    }

    /// Indices into `vertices()`, counter-clockwise from outside. Faces are convex, flat but for rounding, and meet
    /// edge to edge: each edge is in two, once each way.
    [[nodiscard]] std::span<const std::uint32_t> face(std::size_t i) const
        requires(D == 3)
    {
        GRAZE_ASSERT(i < face_count(), "the hull has no such face");
        return {data_->face_vertices.data() + data_->face_starts[i], data_->face_starts[i + 1] - data_->face_starts[i]};
    }

    /// Unit and outward.
    [[nodiscard]] Vec<D, T> face_normal(std::size_t i) const
        requires(D == 3)
    {
        return data_->normal(static_cast<std::uint32_t>(i));
    }

private:
    friend struct detail::Traits<Hull>;

    explicit Hull(std::shared_ptr<const detail::HullData<D, T>> data) : data_(std::move(data)) {}

    static Result<Hull> build(const detail::AnyRange<Vec<D, T>>& points, std::pmr::memory_resource* memory);

    std::shared_ptr<const detail::HullData<D, T>> data_;
};

template <int D, Scalar T>
Result<Hull<D, T>> Hull<D, T>::build(const detail::AnyRange<Vec<D, T>>& points, std::pmr::memory_resource* memory) {
    memory = detail::resource_or_default(memory);
    const std::span<const Vec<D, T>> array = points.array;
    const auto is_finite = [](const Vec<D, T>& p) { return detail::is_finite(p); };
    if (!array.empty() && array.size() <= max_points && std::all_of(array.begin(), array.end(), is_finite))
        return Hull(detail::build_hull<T>(array, memory));

    const Error too_many{ErrorCode::too_large, "a hull takes at most 4,194,304 points", max_points};
    std::pmr::vector<Vec<D, T>> cloud(memory);
    if (const Result<void> read =
            detail::append_points(points, cloud, too_many, "a point of the hull is NaN or infinite");
        !read)
        return read.error();
    if (cloud.empty()) return Error{ErrorCode::empty, "a hull needs at least one point"};
    return Hull(detail::build_hull<T>(std::span<const Vec<D, T>>(cloud), memory));
}

namespace detail {

/// The form of a hull.
template <int D, class T>
struct PlacedHull {
    const HullData<D, T>* data;
    Pose<D, T> pose; ///< Of the hull's centre.

    friend bool operator==(const PlacedHull&, const PlacedHull&) = default;
};

template <int D, class T>
struct Traits<Hull<D, T>> : PlainTraits<D, T> {
    using S = Hull<D, T>;
    static constexpr Memory memory = Memory::shared;
    static constexpr bool is_built = true;

    static Result<void> validate(const S&) { return {}; }
    GRAZE_DETAIL_INLINE static bool is_valid(const S&) { return true; }
    GRAZE_DETAIL_INLINE static PlacedHull<D, T> form(const S& s) { return {s.data_.get(), {s.data_->center, {}}}; }
    static std::shared_ptr<const void> owner(const S& s) { return s.data_; }
    /// Undoes `owner`.
    static S adopt(const std::shared_ptr<const void>& data) {
        return S(std::static_pointer_cast<const HullData<D, T>>(data));
    }

    /// As `placed(form(s), pose)`, without multiplying by a rotation of nothing.
    GRAZE_DETAIL_INLINE static PlacedHull<D, T> form_at(const S& s, const Pose<D, T>& pose) {
        return {s.data_.get(), {pose * s.data_->center, pose.rotation}};
    }
};

template <int D, class T>
struct Traits<PlacedHull<D, T>> : PlainTraits<D, T> {
    using S = PlacedHull<D, T>;

    GRAZE_DETAIL_INLINE static S placed(const S& s, const Pose<D, T>& pose) { return {s.data, pose * s.pose}; }

    static Aabb<D, T> bounds(const S& s) {
        const Matrix<D, T> axes = axes_of<T>(s.pose.rotation);
        Aabb<D, T> box;
        for (int k = 0; k < D; ++k) {
            Lanes<T, 8> low(largest<T>);
            Lanes<T, 8> high(-largest<T>);
            for (const VecBlock<D, T>& block : s.data->points) {
                const Lanes<T, 8> heights = block.along(axes.row(k));
                low = lesser(low, heights);
                high = greater(high, heights);
            }
            // The vertices were rounded when they were centred; none may be left outside.
            const T slack = 2 * epsilon<T> * component_sum(s.data->half_extents);
            box.min[k] = s.pose.position[k] + (low.least().first() - slack);
            box.max[k] = s.pose.position[k] + (high.greatest().first() + slack);
        }
        return box;
    }

    GRAZE_DETAIL_INLINE static ConvexProxy<D, T> proxy_of(const S& s) {
        return {axes_of<double>(s.pose.rotation), Wide<D>(s.pose.position), 0, Source::hull, s.data};
    }
};

} // namespace detail
#define GRAZE_DETAIL_HULL_CODE(EMIT, D)                                                                                \
    EMIT Result<Hull<D>> Hull<D>::build(const detail::AnyRange<Vec<D>>&, std::pmr::memory_resource*);                  \
    EMIT struct detail::Traits<detail::PlacedHull<D, float>>;
GRAZE_DETAIL_EXTERN(GRAZE_DETAIL_HULL_CODE)

} // namespace graze
