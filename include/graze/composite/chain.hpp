#pragma once

#include <graze/composite/detail/part.hpp>
#include <graze/composite/detail/tree/box_tree.hpp>
#include <graze/core/detail/any_range.hpp>
#include <graze/shapes/segment.hpp>

#include <initializer_list>

namespace graze {

/// Choices for `BasicChain::from_points`.
struct ChainOptions {
    /// Adds an edge from the last point back to the first. The inside stays hollow.
    bool closed = false;
    /// Stops only what comes from the front. An edge along `e` faces `(e.y, -e.x)`: to the right of the way that it
    /// runs if y is up, and to the left if y is down.
    bool one_sided = false;
};

namespace detail {

/// As `cross`, but zero wherever rounding leaves the sign in doubt. So no two evaluations get opposite signs, however
/// the compiler fuses them.
[[nodiscard]] inline double sure_cross(const Wide<2>& a, const Wide<2>& b) {
    const double area = cross(a, b);
    return std::abs(area) > 4 * epsilon<double> * std::abs(a.x * b.y) ? area : 0;
}

/// When a ray from the origin first touches the edge from `a` to `b`; infinite if it never does.
///
/// The side on which the ray passes a vertex depends on that vertex alone, so it cannot slip between two edges.
[[nodiscard]] inline double edge_entry(const Wide<2>& way, const Wide<2>& a, const Wide<2>& b) {
    const double side_a = sure_cross(way, a);
    const double side_b = sure_cross(way, b);
    if (lesser(side_a, side_b) > 0 || greater(side_a, side_b) < 0) return infinity<double>;
    const double area = sure_cross(a, b);
    if (area == 0 && dot(a, b) <= 0) return 0;

    const double speed_squared = norm_squared(way);
    if (!(speed_squared > 0)) return infinity<double>;
    const double nearer = lesser(dot(a, way), dot(b, way)) / speed_squared;
    const double farther = greater(dot(a, way), dot(b, way)) / speed_squared;
    const double t = side_a == side_b ? nearer : clamped(area / (side_b - side_a), nearer, farther);
    return t >= 0 ? t : infinity<double>;
}

template <class T>
class ChainData final : public Composite<2, T> {
public:
    ChainData(std::pmr::vector<Vec<2, T>>&& line, const ChainOptions& given)
        : points(std::move(line)), options(given), tree_(points.get_allocator().resource()) {
        this->casts_rays = true;
    }

    [[nodiscard]] std::size_t edge_count() const { return points.size() - (options.closed ? 0 : 1); }

    [[nodiscard]] Segment<2, T> edge(std::size_t i) const {
        return {points[i], points[i + 1 == points.size() ? 0 : i + 1]};
    }

    /// Leaves out the edges of no length. False if there are no others.
    [[nodiscard]] bool index_edges() {
        std::pmr::vector<typename BoxTree<2, T>::Item> items(points.get_allocator());
        items.reserve(edge_count());
        for (std::uint32_t i = 0; i < edge_count(); ++i)
            if (const Segment<2, T> e = edge(i); e.a != e.b) items.push_back({merge(Aabb<2, T>{e.a, e.a}, e.b), i});
        if (items.empty()) return false;
        tree_.build(items);
        this->bounds = tree_.bounds();
        return true;
    }

    bool parts_in(const Aabb<2, T>& box, PartVisitor<2, T> visit) const override {
        return tree_.for_each_in(box, [&](std::uint32_t i) { return visit(part(i)); });
    }

    bool search(const PartSearch<2, T>& search) const override {
        return tree_.search(search.rank, search.limit, [&](std::uint32_t i) { return search.visit(part(i)); });
    }

    bool first_hit(const Ray<2, T>& ray, SurfaceHit<2, T>& hit) const override {
        const Wide<2> origin(ray.origin);
        const Wide<2> way(ray.direction);
        const Wide<2> slowness(inverse_of(way.x), inverse_of(way.y));
        const auto rank = [&](const Aabb<2, T>& box) {
            return box_entry(Wide<2>(box.min) - origin, Wide<2>(box.max) - origin, slowness);
        };
        double limit = lesser(ray.max_t, largest<T>);
        bool found = false;
        tree_.search(rank, limit, [&](std::uint32_t i) {
            const Segment<2, T> e = edge(i);
            const double t = edge_entry(way, Wide<2>(e.a) - origin, Wide<2>(e.b) - origin);
            if (!(t <= limit) || (found && t == limit)) return true;
            const Wide<2> along = Wide<2>(e.b) - Wide<2>(e.a);
            const double leaving = sure_cross(way, along);
            if (options.one_sided && !(leaving < 0)) return true;
            // A ray along an edge's line meets its end.
            const Wide<2> normal = leaving == 0 && t > 0 ? -way : perpendicular(leaving > 0 ? along : -along);
            hit = {static_cast<T>(t), Vec<2, T>(normal / greatest_component(absolute(normal))), {0, i}};
            found = true;
            limit = t;
            return t > 0;
        });
        return found;
    }

    std::pmr::vector<Vec<2, T>> points;
    ChainOptions options;

private:
    /// Zero stands for no motion.
    [[nodiscard]] static double inverse_of(double speed) { return std::abs(speed) >= smallest<double> ? 1 / speed : 0; }

    /// No later than a ray from the origin enters the box from `low` to `high`; infinite if it surely misses.
    [[nodiscard]] static double box_entry(const Wide<2>& low, const Wide<2>& high, const Wide<2>& slowness) {
        double enter = 0;
        double leave = largest<double>;
        for (int k = 0; k < 2; ++k) {
            if (slowness[k] != 0) {
                enter = greater(lesser(low[k] * slowness[k], high[k] * slowness[k]), enter);
                leave = lesser(greater(low[k] * slowness[k], high[k] * slowness[k]), leave);
            } else if (low[k] > 0 || high[k] < 0) {
                return infinity<double>;
            }
        }
        enter *= 1 - 16 * epsilon<double>;
        return enter <= leave ? enter : infinity<double>;
    }

    [[nodiscard]] Part<2, T> part(std::uint32_t i) const {
        const Segment<2, T> e = edge(i);
        return {Capsule<2, T>{e.a, e.b, 0}, {0, i}, options.one_sided ? perpendicular(e.a - e.b) : Vec<2, T>(0), true};
    }

    BoxTree<2, T> tree_;
};

} // namespace detail

/// A 2D polyline, open or closed, with no thickness and no inside. Copies are cheap and share their data.
///
/// Edge i runs from point i to the next, and `PartId::element` is i.
template <Scalar T>
class BasicChain {
public:
    /// The most points that a chain may have.
    static constexpr std::size_t max_points = std::size_t{1} << 24;

    /// The line may cross itself, and points may repeat: an edge of no length keeps its index but is never hit. It is
    /// an error if no two points differ, if there are too many, or if one is not finite. Takes O(n log n) time.
    template <RangeOf<Vec<2, T>> Points>
    static Result<BasicChain> from_points(Points&& points, const ChainOptions& options = {},
                                          std::pmr::memory_resource* memory = nullptr) {
        return build(detail::AnyRange<Vec<2, T>>(points), options, memory);
    }

    /// The same from a braced list.
    static Result<BasicChain> from_points(std::initializer_list<Vec<2, T>> points, const ChainOptions& options = {},
                                          std::pmr::memory_resource* memory = nullptr) {
        return from_points(std::span(points.begin(), points.size()), options, memory);
    }

    // With no move operations a chain is never left empty.
    BasicChain(const BasicChain&) = default;
    BasicChain& operator=(const BasicChain&) = default;
    ~BasicChain() = default;

    ///@{
    /// As they were given.
    [[nodiscard]] std::span<const Vec<2, T>> points() const { return data_->points; }
    [[nodiscard]] ChainOptions options() const { return data_->options; }
    ///@}

    /// As many as the points if the chain is closed, and else one fewer.
    [[nodiscard]] std::size_t edge_count() const { return data_->edge_count(); }

    /// `i` must be below `edge_count()`.
    [[nodiscard]] Segment<2, T> edge(std::size_t i) const {
        GRAZE_ASSERT(i < edge_count(), "the chain has no such edge");
        return data_->edge(i);
    }

private:
    friend struct detail::CompositeTraits<BasicChain, 2, T>;

    explicit BasicChain(std::shared_ptr<const detail::ChainData<T>> data) : data_(std::move(data)) {}

    static Result<BasicChain> build(const detail::AnyRange<Vec<2, T>>& points, const ChainOptions& options,
                                    std::pmr::memory_resource* memory);

    std::shared_ptr<const detail::ChainData<T>> data_;
};

template <class T>
struct detail::Traits<BasicChain<T>> : CompositeTraits<BasicChain<T>, 2, T> {};

template <Scalar T>
Result<BasicChain<T>> BasicChain<T>::build(const detail::AnyRange<Vec<2, T>>& points, const ChainOptions& options,
                                           std::pmr::memory_resource* memory) {
    const Error too_many{ErrorCode::too_large, "a chain takes at most 16,777,216 points", max_points};
    std::pmr::vector<Vec<2, T>> line(detail::resource_or_default(memory));
    if (const Result<void> read =
            detail::append_points(points, line, too_many, "a point of the chain is NaN or infinite");
        !read)
        return read.error();
    auto data = detail::make_shared_in<detail::ChainData<T>>(memory, std::move(line), options);
    if (data->points.empty() || !data->index_edges())
        return Error{ErrorCode::empty, "a chain needs at least two points that differ"};
    return BasicChain(std::move(data));
}

#define GRAZE_DETAIL_CHAIN_CODE(EMIT, D) EMIT class BasicChain<float>;
GRAZE_DETAIL_EXTERN(GRAZE_DETAIL_CHAIN_CODE)

} // namespace graze
