#pragma once

#include <graze/shapes/detail/forms/recipe.hpp>

#include <algorithm>
#include <cstring>
#include <span>
#include <vector>

// Little-endian numbers, and the frame around all saved bytes. docs/saved-format.md defines both.

namespace graze::detail {

static_assert(std::endian::native == std::endian::little, "graze: saving needs a little-endian processor");

template <class X>
concept SavedNumber = std::is_arithmetic_v<X> && !std::same_as<X, bool>;

class ByteWriter {
public:
    template <SavedNumber X>
    void put(X number) {
        put_all(std::span<const X>(&number, 1));
    }

    /// Inlined where the vector is known to be empty, this draws a false warning from g++ 12 at -O3.
    template <SavedNumber X>
    GRAZE_DETAIL_OUTLINE void put_all(std::span<const X> numbers) {
        const std::span<const std::byte> raw = std::as_bytes(numbers);
        bytes.insert(bytes.end(), raw.begin(), raw.end());
    }

    void put_count(std::size_t count) { put(static_cast<std::uint32_t>(count)); }

    /// Up to eight flags in a byte, the first in the lowest bit.
    void put_flags(std::initializer_list<bool> flags) {
        unsigned all = 0;
        unsigned bit = 0;
        for (const bool flag : flags) all |= unsigned{flag} << bit++;
        put(static_cast<std::uint8_t>(all));
    }

    /// `count` bits, eight to a byte.
    template <std::predicate<std::size_t> Bit>
    void put_bits(std::size_t count, const Bit& bit) {
        const std::size_t start = bytes.size();
        bytes.resize(start + (count + 7) / 8);
        for (std::size_t i = 0; i < count; ++i)
            bytes[start + i / 8] |= static_cast<std::byte>(unsigned{bit(i)} << i % 8);
    }

    /// A vector, a pose, a box or a primitive shape.
    template <class X>
    void put_numbers(const X& x) {
        each_number(x, [&](auto number) { put(number); });
    }

    /// Zeros after a few bytes that stand for much memory, so that no file stands for far more than its own size.
    void put_padding(std::size_t count) {
        put_count(count);
        bytes.resize(bytes.size() + count);
    }

    /// A hint is what a later release may ignore, and work out again. `write` fills it.
    template <std::invocable Write>
    void put_hint(std::uint32_t layout, const Write& write) {
        put(layout);
        const std::size_t start = bytes.size();
        put(std::uint64_t{0});
        write();
        patch(start, bytes.size() - start - 8);
    }

    void patch(std::size_t at, std::uint64_t number) { std::memcpy(&bytes[at], &number, 8); }

    std::vector<std::byte> bytes;
};

/// Numbers in saved bytes, which need not be aligned.
template <SavedNumber X>
struct SavedArray {
    const std::byte* first = nullptr;
    std::size_t size = 0;

    [[nodiscard]] GRAZE_DETAIL_INLINE X operator[](std::size_t i) const {
        GRAZE_ASSERT(i < size, "an index is past the end of saved numbers");
        X number;
        std::memcpy(&number, first + i * sizeof(X), sizeof(X));
        return number;
    }

    [[nodiscard]] std::pmr::vector<X> copy(std::pmr::memory_resource* memory) const {
        std::pmr::vector<X> all(size, memory);
        if (size != 0) std::memcpy(all.data(), first, size * sizeof(X));
        return all;
    }
};

/// Once anything is amiss, all that it reads is zero or empty.
class ByteReader {
public:
    explicit ByteReader(std::span<const std::byte> bytes, bool is_sound = true) : left_(bytes), is_sound_(is_sound) {}

    [[nodiscard]] bool is_sound() const { return is_sound_; }
    [[nodiscard]] bool is_done() const { return is_sound_ && left_.empty(); }

    /// Returns whether it is still sound.
    bool require(bool holds) {
        if (!holds) left_ = {};
        return is_sound_ = is_sound_ && holds;
    }

    template <SavedNumber X>
    [[nodiscard]] SavedArray<X> take_all(std::uint64_t count) {
        if (!require(count <= left_.size() / sizeof(X))) return {};
        const SavedArray<X> all{left_.data(), static_cast<std::size_t>(count)};
        left_ = left_.subspan(all.size * sizeof(X));
        return all;
    }

    template <SavedNumber X>
    [[nodiscard]] X take() {
        const SavedArray<X> one = take_all<X>(1);
        return one.size == 1 ? one[0] : X{};
    }

    /// Of things that take at least `bytes_each`. So no count is believed that the bytes could not hold.
    [[nodiscard]] std::uint32_t take_count(std::size_t bytes_each) {
        const auto count = take<std::uint32_t>();
        return require(count <= left_.size() / bytes_each) ? count : 0;
    }

    /// Any other bit must be clear.
    template <std::size_t N>
    [[nodiscard]] std::array<bool, N> take_flags() {
        const unsigned all = take<std::uint8_t>();
        require(all >> N == 0);
        std::array<bool, N> flags{};
        for (std::size_t i = 0; i < N; ++i) flags[i] = (all >> i & 1) != 0;
        return flags;
    }

    template <class X>
    [[nodiscard]] X take_numbers() {
        X x{};
        each_number(x, [&]<class Number>(Number& number) { number = take<Number>(); });
        return x;
    }

    void take_padding(std::size_t least) { require(take_all<std::uint8_t>(take<std::uint32_t>()).size >= least); }

    /// A reader for a hint. It is not sound if that has another layout.
    [[nodiscard]] ByteReader take_hint(std::uint32_t layout) {
        const bool is_known = take<std::uint32_t>() == layout;
        const auto all = take_all<std::uint8_t>(take<std::uint64_t>());
        return is_known && is_sound_ ? ByteReader({all.first, all.size}) : ByteReader({}, false);
    }

private:
    std::span<const std::byte> left_;
    bool is_sound_;
};

/// Four sums that take the words in turn, so that they are worked out side by side. Each step can be undone, so no
/// change to one word goes unseen.
[[nodiscard]] inline std::uint64_t checksum_of(std::span<const std::byte> bytes) {
    const auto mixed = [](std::uint64_t sum, std::uint64_t word) {
        return std::rotl((sum ^ word) * std::uint64_t{0x9e3779b97f4a7c15}, 29);
    };
    std::uint64_t sums[4] = {1, 2, 3, 4};
    const auto add = [&](const std::byte* block) GRAZE_DETAIL_LAMBDA {
        const SavedArray<std::uint64_t> words{block, 4};
        for (std::size_t k = 0; k < 4; ++k) sums[k] = mixed(sums[k], words[k]);
    };
    const std::size_t whole = bytes.size() / 32 * 32;
    for (std::size_t i = 0; i < whole; i += 32) add(&bytes[i]);
    std::byte last[32] = {};
    std::copy(bytes.begin() + static_cast<std::ptrdiff_t>(whole), bytes.end(), last);
    add(last);
    return mixed(mixed(mixed(mixed(bytes.size(), sums[0]), sums[1]), sums[2]), sums[3]);
}

enum class SavedContent : std::uint8_t { shape = 1, world = 2 };

inline constexpr std::uint8_t saved_magic[8] = {0x89, 'G', 'R', 'Z', '\r', '\n', 0x1a, '\n'};
inline constexpr std::uint32_t saved_version = 1;
inline constexpr std::size_t saved_header_size = 24;
inline constexpr Error damaged_contents{ErrorCode::damaged,
                                        "the saved bytes have a right checksum, but what they hold is not valid"};

template <int D, class T>
void begin_frame(ByteWriter& out, SavedContent content) {
    out.put_all<std::uint8_t>(saved_magic);
    out.put(saved_version);
    const std::uint8_t kind[4] = {static_cast<std::uint8_t>(content), D, sizeof(T), 0};
    out.put_all<std::uint8_t>(kind);
    out.put(std::uint64_t{0});
}

inline void end_frame(ByteWriter& out) {
    out.patch(saved_header_size - 8, out.bytes.size() + 8);
    out.put(checksum_of(out.bytes));
}

/// A reader for what is in the frame.
[[nodiscard]] inline Result<ByteReader> open_frame(std::span<const std::byte> bytes, SavedContent content,
                                                   unsigned dimension, std::size_t number_size) {
    const auto starts_right = [&](std::size_t count) {
        return bytes.empty() || std::memcmp(bytes.data(), saved_magic, lesser(count, bytes.size())) == 0;
    };
    if (!starts_right(4)) return Error{ErrorCode::foreign_data, "the bytes were not saved by graze"};
    if (!starts_right(8))
        return Error{ErrorCode::damaged, "the saved bytes were handled as text: read and write them in binary mode"};
    const Error cut{ErrorCode::cut_short, "the saved bytes end early", bytes.size()};
    if (bytes.size() < saved_header_size + 8) return cut;

    ByteReader header(bytes.subspan(8));
    const auto version = header.take<std::uint32_t>();
    const auto kind = header.take_all<std::uint8_t>(4);
    const auto size = header.take<std::uint64_t>();
    if (size > bytes.size()) return cut;
    if (size < bytes.size())
        return Error{ErrorCode::damaged, "there are more bytes than were saved", static_cast<std::size_t>(size)};
    if (checksum_of(bytes.first(bytes.size() - 8)) != ByteReader(bytes.last(8)).take<std::uint64_t>())
        return Error{ErrorCode::damaged, "the saved bytes have been changed: their checksum is wrong"};
    if (version > saved_version)
        return Error{ErrorCode::newer_version, "the bytes were saved by a later release of graze", version};
    if (version == 0 || kind[3] != 0) return damaged_contents;
    if (kind[0] != static_cast<std::uint8_t>(content))
        return Error{ErrorCode::wrong_type, content == SavedContent::world
                                                ? "the saved bytes hold a shape, not a world"
                                                : "the saved bytes hold a world, not a shape"};
    if (kind[1] != dimension)
        return Error{ErrorCode::wrong_type, dimension == 2 ? "the saved bytes are in 3D" : "the saved bytes are in 2D"};
    if (kind[2] != number_size)
        return Error{ErrorCode::wrong_type,
                     number_size == 4 ? "the saved bytes are in double" : "the saved bytes are in float"};
    return ByteReader(bytes.subspan(saved_header_size, bytes.size() - saved_header_size - 8));
}

/// A count, and so many points, which must be finite.
template <int D, class T>
[[nodiscard]] std::pmr::vector<Vec<D, T>> take_points(ByteReader& in, std::pmr::memory_resource* memory) {
    const SavedArray<T> numbers = in.take_all<T>(std::uint64_t{D} * in.take<std::uint32_t>());
    std::pmr::vector<Vec<D, T>> points(numbers.size / D, memory);
    bool are_finite = true;
    for (std::size_t i = 0; i < points.size(); ++i) {
        for (std::size_t k = 0; k < D; ++k) points[i][static_cast<int>(k)] = numbers[D * i + k];
        are_finite &= is_finite(points[i]);
    }
    if (!in.require(are_finite)) points.clear();
    return points;
}

template <int D, class T>
void put_points(ByteWriter& out, std::span<const Vec<D, T>> points) {
    out.put_count(points.size());
    for (const Vec<D, T>& p : points) out.put_all(std::span<const T>(&p.x, D));
}

} // namespace graze::detail
