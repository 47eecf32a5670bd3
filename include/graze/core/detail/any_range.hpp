#pragma once

#include <graze/core/detail/call_ref.hpp>
#include <graze/core/detail/math/vector.hpp>
#include <graze/core/detail/memory/resource.hpp>
#include <graze/core/points.hpp>
#include <graze/core/result.hpp>

#include <span>

namespace graze::detail {

template <class X>
inline constexpr bool takes_memory = false;
template <int D, class T>
inline constexpr bool takes_memory<AnyShape<D, T>> = true;

/// Refers to a range of the caller's, as one of `X`. A factory that takes this is compiled once, not once a range.
template <class X>
class AnyRange {
public:
    /// `range` must outlive this. A shape that becomes an `AnyShape` is given `memory`.
    template <class R>
    explicit AnyRange(R& range, std::pmr::memory_resource* memory = nullptr)
        : range_(&range), memory_(memory), walk_(&walk<R>) {
        if constexpr (requires { std::size(range); }) size = static_cast<std::size_t>(std::size(range));
        using Iterator = decltype(std::begin(range));
        if constexpr (std::contiguous_iterator<Iterator> && std::same_as<Iterator, decltype(std::end(range))>) {
            if constexpr (std::same_as<std::iter_value_t<Iterator>, X>) array = {std::begin(range), std::end(range)};
        }
    }

    /// Calls `take(element)`, which returns a `Result<void>`, for each in turn until one fails.
    template <class Take>
    Result<void> read(Take take) const {
        Result<void> outcome;
        walk_(range_, memory_, [&](const X& element) { return (outcome = take(element)).has_value(); });
        return outcome;
    }

    /// Nothing for a range that must be walked to tell.
    std::optional<std::size_t> size;
    /// The elements, if they are of type `X` and lie side by side. Otherwise it is empty.
    std::span<const X> array;

private:
    using Sink = CallRef<bool(const X&)>;

    template <class R>
    static void walk(const void* range, [[maybe_unused]] std::pmr::memory_resource* memory, Sink sink) {
        for (auto&& element : *static_cast<R*>(const_cast<void*>(range))) {
            if constexpr (takes_memory<X> && requires { X(element, memory); }) {
                if (!sink(X(element, memory))) return;
            } else if constexpr (std::is_arithmetic_v<X> || std::convertible_to<decltype(element), X>) {
                if (!sink(static_cast<X>(element))) return;
            } else if (!sink(to_vec<X::length(), typename X::value_type>(element))) {
                return;
            }
        }
    }

    const void* range_;
    std::pmr::memory_resource* memory_;
    void (*walk_)(const void*, std::pmr::memory_resource*, Sink);
};

/// Appends points to `to`, which may hold `too_many.index` in all. `bad_point` is the message for one that is not
/// finite.
template <class V>
Result<void> append_points(const AnyRange<V>& points, std::pmr::vector<V>& to, const Error& too_many,
                           const char* bad_point) {
    if (points.size.value_or(0) > too_many.index - to.size()) return too_many;
    if (to.empty()) to.reserve(points.size.value_or(0));
    return points.read([&](const V& point) -> Result<void> {
        if (to.size() == too_many.index) return too_many;
        if (!is_finite(point)) return Error{ErrorCode::not_finite, bad_point, to.size()};
        to.push_back(point);
        return {};
    });
}

} // namespace graze::detail
