#pragma once

#include <graze/core/detail/assert.hpp>
#include <graze/core/range.hpp>
#include <graze/core/vec.hpp>

#include <cstring>

// Points as a game has them: in its own vector type, or interleaved in a vertex buffer.

namespace graze {
namespace detail {

template <class P, int D>
concept HasLowerAxes =
    requires(const P& p) { double(p.x), double(p.y); } && (D == 3) == requires(const P& p) { double(p.z); };

template <class P, int D>
concept HasUpperAxes =
    requires(const P& p) { double(p.X), double(p.Y); } && (D == 3) == requires(const P& p) { double(p.Z); };

/// An array of just so many numbers.
template <class P, int D>
concept HasIndexedAxes = requires(const P& p) {
    requires std::floating_point<std::remove_cvref_t<decltype(p[0])>>;
    requires sizeof(P) == D * sizeof(p[0]) && std::is_trivially_copyable_v<P>;
};

template <class P, int D>
concept OwnPoint = HasLowerAxes<P, D> || HasUpperAxes<P, D> || HasIndexedAxes<P, D>;

template <int D, class T, OwnPoint<D> P>
[[nodiscard]] Vec<D, T> to_vec(const P& p) {
    if constexpr (HasLowerAxes<P, D> && D == 2) return Vec<D, T>(p.x, p.y);
    else if constexpr (HasLowerAxes<P, D>) return Vec<D, T>(p.x, p.y, p.z);
    else if constexpr (HasUpperAxes<P, D> && D == 2) return Vec<D, T>(p.X, p.Y);
    else if constexpr (HasUpperAxes<P, D>) return Vec<D, T>(p.X, p.Y, p.Z);
    else if constexpr (D == 2) return Vec<D, T>(p[0], p[1]);
    else return Vec<D, T>(p[0], p[1], p[2]);
}

} // namespace detail

/// A range of points. They convert to `Vec<D, T>`, or have just the members `x`, `y` and in 3D `z`, in either case, or
/// are arrays of `D` floating-point numbers.
template <class R, int D, class T = float>
concept RangeOfPoints = RangeOf<R, Vec<D, T>> || requires(R& range) {
    requires detail::OwnPoint<std::remove_cvref_t<decltype(*std::begin(range))>, D>;
    std::end(range);
};

/// Points that lie evenly spaced in the caller's memory; `strided_points` makes it. It is a range of `Vec<D, T>`.
template <int D, Scalar T = float>
class StridedPoints {
public:
    /// An input iterator, which gives each point by value.
    struct Iterator {
        ///@{
        /// As the standard library asks.
        using value_type = Vec<D, T>;
        using difference_type = std::ptrdiff_t;
        using iterator_category = std::input_iterator_tag;
        using pointer = void;
        using reference = value_type;
        [[nodiscard]] value_type operator*() const { return (*points)[index]; }
        Iterator& operator++() { return ++index, *this; }
        Iterator operator++(int) { return {points, index++}; }
        friend bool operator==(const Iterator&, const Iterator&) = default;
        ///@}

        const StridedPoints* points = nullptr; ///< Whose it is.
        std::size_t index = 0;                 ///< Of the point.
    };

    /// As `strided_points`, from memory of any type.
    StridedPoints(const void* first, std::size_t count, std::size_t stride)
        : first_(static_cast<const std::byte*>(first)), count_(count), stride_(stride != 0 ? stride : D * sizeof(T)) {
        GRAZE_ASSERT(stride_ >= D * sizeof(T), "the stride is shorter than a point: it is counted in bytes");
    }

    ///@{
    /// As for a `std::span`.
    [[nodiscard]] std::size_t size() const { return count_; }
    [[nodiscard]] Iterator begin() const { return {this, 0}; }
    [[nodiscard]] Iterator end() const { return {this, count_}; }
    [[nodiscard]] Vec<D, T> operator[](std::size_t i) const {
        T numbers[static_cast<unsigned>(D)];
        std::memcpy(numbers, first_ + i * stride_, sizeof numbers);
        return detail::to_vec<D, T>(numbers);
    }
    ///@}

private:
    const std::byte* first_;
    std::size_t count_;
    std::size_t stride_;
};

/// `count` points of `D` numbers each, of which the first starts at `first`, and each `stride` bytes after the one
/// before. A stride of 0 means that they are packed. Nothing is copied, so the memory must outlive the result.
template <int D, Scalar T>
[[nodiscard]] StridedPoints<D, T> strided_points(const T* first, std::size_t count, std::size_t stride = 0) {
    return {first, count, stride};
}

/// The same from the first of GLM's vectors.
template <int D, glm::length_t N, Scalar T, glm::qualifier Q>
    requires(static_cast<int>(N) >= D)
[[nodiscard]] StridedPoints<D, T> strided_points(const glm::vec<N, T, Q>* first, std::size_t count,
                                                 std::size_t stride = 0) {
    return {first, count, stride != 0 ? stride : sizeof *first};
}

} // namespace graze
