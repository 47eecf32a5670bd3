#pragma once

#include "support/counting_memory.hpp"

#include <graze/core/pose.hpp>

#include <cstdint>
#include <initializer_list>
#include <limits>
#include <span>
#include <vector>

namespace fuzz {

#ifdef GRAZE_FUZZ_DOUBLE
using Real = double;
#else
using Real = float;
#endif

template <int D>
using Vec = graze::Vec<D, Real>;
template <int D>
using Pose = graze::Pose<D, Real>;

inline constexpr double epsilon = std::numeric_limits<Real>::epsilon();
inline constexpr Real infinity = std::numeric_limits<Real>::infinity();

/// Turns a fuzzer's bytes into numbers, and zeros once they run out. It keeps a story of the case, to tell on failure.
///
/// Half of all cases draw only from a small lattice, from numbers near it and from numbers drawn before, so that shapes
/// are degenerate and touch exactly. The others mix in NaN, infinities, denormals and raw bits.
class Input {
public:
    Input(const std::uint8_t* data, std::size_t size);
    Input(const Input&) = delete;
    Input& operator=(const Input&) = delete;
    /// Fails unless `memory` has everything back.
    ~Input();

    [[nodiscard]] bool is_spent() const { return next_ == bytes_.size(); }
    /// Whether every size so far is within the range for which accuracy is promised.
    [[nodiscard]] bool is_ordinary() const { return is_ordinary_; }
    /// How many numbers so far were NaN or infinite.
    [[nodiscard]] std::size_t not_finite() const { return not_finite_; }

    std::uint8_t byte();
    /// `count` is at most 65,536.
    std::uint32_t below(std::size_t count);
    /// False when the bytes are spent.
    bool one_in(std::size_t count) { return below(count) == count - 1; }
    /// Mostly below `count`; now and then a number near some power of two, or near the largest.
    std::size_t whole(std::size_t count);

    Real coordinate();
    /// A coordinate that is seldom negative.
    Real length();
    /// A number with no unit.
    Real factor();

    template <int D>
    Vec<D> point();
    template <int D>
    Vec<D> factors();
    template <int D>
    graze::Rotation<D, Real> rotation();
    template <int D>
    Pose<D> pose();

    /// Takes in a size that the drawn numbers have led to.
    void note_size(double size);
    /// Starts a line of the story. `words` is a literal.
    void say(const char* words, std::initializer_list<double> numbers = {});

    /// `contract` is a literal, and `numbers` are the evidence.
    void require(bool holds, const char* contract, std::initializer_list<double> numbers = {}) {
        if (holds) return;
        say(contract, numbers);
        fail(contract);
    }

    /// For all that the case builds.
    expect::CountingMemory memory;

private:
    /// Words, or else a number.
    struct Entry {
        const char* words;
        double number;
    };

    Real draw(Real unit);
    Real told(Real number);
    /// Prints the story and aborts.
    void fail(const char* contract) const;

    std::span<const std::uint8_t> bytes_;
    std::size_t next_ = 0;
    Real unit_ = 1;
    bool is_wild_ = false;
    bool is_ordinary_ = true;
    std::size_t not_finite_ = 0;
    std::vector<Real> drawn_;
    std::vector<Entry> story_;
};

} // namespace fuzz
