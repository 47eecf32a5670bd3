#pragma once

#include <cstddef>
#include <cstdint>

// The programs of the matrix call graze only through this table, so they can link engine.cpp more than once, built
// with different flags each time.

namespace matrix {

/// A 2D and a 3D world, and all that has happened in them.
struct Run;

struct Engine {
    /// The instruction set that graze chose.
    const char* instruction_set;
    /// Prints each known answer that comes out wrong, and says whether none did.
    bool (*check_answers)();
    /// With no threads, the worlds step with no executor.
    Run* (*start)(std::size_t threads);
    void (*step)(Run& run);
    /// Frees the run, and gives the hash of every result in it; 0 if a kind of result never came up.
    std::uint64_t (*finish)(Run* run);
};

extern const Engine first_engine;
extern const Engine second_engine;

inline constexpr int step_count = 1000;

} // namespace matrix
