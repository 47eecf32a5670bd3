#pragma once

#include <graze/composite/detail/chain_data.hpp>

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
    template <RangeOfPoints<2, T> Points>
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
    [[nodiscard]] ChainOptions options() const { return {data_->is_closed, data_->is_one_sided}; }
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
    auto data =
        detail::make_shared_in<detail::ChainData<T>>(memory, std::move(line), options.closed, options.one_sided);
    if (data->points.empty() || !data->index_edges())
        return Error{ErrorCode::empty, "a chain needs at least two points that differ"};
    return BasicChain(std::move(data));
}

#define GRAZE_DETAIL_CHAIN_CODE(EMIT, D) EMIT class BasicChain<float>;
GRAZE_DETAIL_EXTERN(GRAZE_DETAIL_CHAIN_CODE)

} // namespace graze
