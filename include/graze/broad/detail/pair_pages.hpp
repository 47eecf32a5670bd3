#pragma once

#include <graze/broad/detail/pair_sink.hpp>
#include <graze/core/executor.hpp>

#include <atomic>

namespace graze::detail {

/// Finds the chunks of an index on many threads, and hands their pairs on in the order of one.
///
/// A memory resource need not be thread safe, so tasks only claim pages that were set aside for them. If those run
/// out, the chunks that were cut short are found again on the calling thread, and the next frame has more.
class PairPages {
public:
    explicit PairPages(std::pmr::memory_resource* memory) : pages_(memory), chunks_(memory) {}

    /// Holds nothing between frames, so a copy starts empty.
    PairPages(const PairPages& other) : PairPages(other.pages_.memory()) {}
    PairPages& operator=(const PairPages&) { return *this; } // NOLINT(bugprone-unhandled-self-assignment)
    ~PairPages() = default;

    void run(std::uint32_t chunk_count, std::size_t box_count, const Workers& workers,
             CallRef<void(std::uint32_t, PairSink&)> find, PairSink& out) {
        chunks_.resize(chunk_count);
        pages_.resize(greater(pages_.size(), 2 * box_count / page_size + 2 * std::size_t{chunk_count}));
        std::atomic<std::size_t> claimed = 0;
        workers.run(chunk_count, [&](std::size_t i) {
            Chunk chunk;
            const auto keep = [&](const IdPair* pairs, std::size_t count) {
                return append(chunk, pairs, count, claimed);
            };
            PairSink sink(keep);
            find(static_cast<std::uint32_t>(i), sink);
            sink.flush();
            chunks_[i] = chunk;
        });

        for (std::uint32_t i = 0; i < chunk_count && !out.stopped(); ++i) {
            if (chunks_[i].cut_short) find(i, out);
            for (std::size_t page = chunks_[i].first; page != none && !chunks_[i].cut_short; page = pages_[page].next)
                out.add_all(pages_[page].pairs, pages_[page].count);
        }
        if (claimed + claimed / 8 > pages_.size()) pages_.resize(claimed + claimed / 2);
    }

private:
    static constexpr std::size_t page_size = 510;
    static constexpr std::size_t none = largest<std::size_t>;

    struct Page {
        std::size_t next;
        std::size_t count;
        IdPair pairs[page_size];
    };

    struct Chunk {
        std::size_t first = none;
        std::size_t last = none;
        bool cut_short = false;
    };

    bool append(Chunk& chunk, const IdPair* pairs, std::size_t count, std::atomic<std::size_t>& claimed) {
        while (count != 0) {
            if (chunk.cut_short || chunk.last == none || pages_[chunk.last].count == page_size) {
                const std::size_t page = claimed.fetch_add(1, std::memory_order_relaxed);
                chunk.cut_short = page >= pages_.size();
                if (chunk.cut_short) {
                    // Going on tells how many pages the next frame needs.
                    count -= lesser(count, page_size);
                    continue;
                }
                (chunk.last == none ? chunk.first : pages_[chunk.last].next) = page;
                chunk.last = page;
                pages_[page].next = none;
                pages_[page].count = 0;
            }
            Page& page = pages_[chunk.last];
            const std::size_t taken = lesser(count, page_size - page.count);
            std::memcpy(page.pairs + page.count, pairs, taken * sizeof(IdPair));
            page.count += taken;
            pairs += taken;
            count -= taken;
        }
        return true;
    }

    Buffer<Page> pages_;
    Buffer<Chunk> chunks_;
};

} // namespace graze::detail
