#pragma once

#include <graze/broad/broad_phase.hpp>
#include <graze/broad/detail/probes.hpp>

namespace graze::detail {

struct IdPair {
    std::uint32_t low, high;
};

/// Collects pairs and hands them on in batches, which keeps the caller's code out of the kernels. It lives on the
/// stack, one for each thread that looks for pairs.
class PairSink {
public:
    /// Takes a batch and its length; false stops the search.
    using Consumer = CallRef<bool(const IdPair*, std::size_t)>;

    explicit PairSink(Consumer consume) : consume_(consume) {}

    [[nodiscard]] bool stopped() const { return stopped_; }

    void add(std::uint32_t a, std::uint32_t b) {
        const std::uint32_t low = lesser(a, b);
        pairs_[count_++] = {low, a ^ b ^ low};
        if (count_ == batch_size) flush();
    }

    /// Hands on ready pairs with no copy.
    void add_all(const IdPair* pairs, std::size_t count) {
        flush();
        if (count != 0 && !stopped_) stopped_ = !consume_(pairs, count);
    }

    void flush() {
        if (count_ != 0 && !stopped_) stopped_ = !consume_(pairs_, count_);
        count_ = 0;
    }

private:
    friend class HitQueue;

    static constexpr std::size_t batch_size = 512;

    /// Each round takes one pair from every hit and keeps the hits that have more, so no branch depends on a mask.
    GRAZE_DETAIL_OUTLINE void expand(std::size_t hit_count, const std::uint32_t* ids) {
        while (hit_count != 0) {
            if (count_ + hit_count >= batch_size) flush();
            IdPair* const pairs = pairs_ + count_;
            count_ += hit_count;
            std::size_t kept = 0;
            for (std::size_t i = 0; i < hit_count; ++i) {
                const std::uint64_t hit = hits_[i];
                const auto a = static_cast<std::uint32_t>(hit >> 40);
                const std::uint32_t b =
                    ids[static_cast<std::uint32_t>(hit >> 8) + lowest_lane(static_cast<unsigned>(hit))];
                const std::uint32_t low = lesser(a, b);
                pairs[i] = {low, a ^ b ^ low};
                const std::uint64_t rest = hit & (hit - 1);
                hits_[kept] = rest;
                kept += (rest & 0xff) != 0;
            }
            hit_count = kept;
        }
        if (count_ == batch_size) flush();
    }

    Consumer consume_;
    std::size_t count_ = 0;
    bool stopped_ = false;
    IdPair pairs_[batch_size];
    std::uint64_t hits_[batch_size]; ///< From the top: 24 bits of id, 32 of position, 8 of mask.
    static_assert(broad_phase_id_limit <= 1U << 24 && box_lanes == 8);
};

/// Notes the results of box tests without branching on them. Apart from the sink so that it stays in registers.
class HitQueue {
public:
    /// `ids` names the boxes that are tested against. A sink serves one queue at a time.
    HitQueue(PairSink& sink, const std::uint32_t* ids) : sink_(sink), ids_(ids) {}

    /// Pairs `id` with the box at `first + i` for each bit i of `mask`.
    GRAZE_DETAIL_INLINE void add(std::uint32_t id, std::uint32_t first, unsigned mask) {
        sink_.hits_[count_] = std::uint64_t{id} << 40 | std::uint64_t{first} << 8 | mask;
        count_ += mask != 0;
        if (count_ == PairSink::batch_size) [[unlikely]]
            finish();
    }

    /// Pairs `id` with each box in [begin, end) that the probe meets. Fastest on at most `box_lanes` boxes.
    template <int D, Scalar T>
    GRAZE_DETAIL_INLINE void add_range(std::uint32_t id, const BoxProbe<D, T>& probe, BoxSides<D, T> sides,
                                       std::uint32_t begin, std::uint32_t end) {
        for (; end - begin > box_lanes; begin += box_lanes) add(id, begin, probe.test(sides, begin));
        add(id, begin, probe.test(sides, begin) & ((1U << (end - begin)) - 1));
    }

    /// Passes everything noted to the sink.
    GRAZE_DETAIL_INLINE void finish() {
        sink_.expand(count_, ids_);
        count_ = 0;
    }

private:
    PairSink& sink_;
    const std::uint32_t* ids_;
    std::size_t count_ = 0;
};

/// How many chunks of `chunk_size` items hold `count` of them.
[[nodiscard]] constexpr std::uint32_t chunks_for(std::size_t count, std::uint32_t chunk_size) {
    return static_cast<std::uint32_t>((count + chunk_size - 1) / chunk_size);
}

} // namespace graze::detail
