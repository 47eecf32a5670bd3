#include "engine.hpp"
#include "answers.hpp"
#include "simulation.hpp"

#include <graze/core/thread_pool.hpp>

#ifndef MATRIX_ENGINE
#define MATRIX_ENGINE first_engine
#endif

#define MATRIX_QUOTE(word) #word
#define MATRIX_NAME_OF(macro) MATRIX_QUOTE(macro)

namespace matrix {

struct Run {
    Simulation<2> flat;
    Simulation<3> solid;
    std::optional<graze::ThreadPool> pool;
};

namespace {

Run* start(std::size_t threads) {
    Run* const run = new Run;
    if (threads > 0) run->pool.emplace(threads);
    populate(run->flat);
    populate(run->solid);
    return run;
}

void step(Run& run) {
    graze::ThreadPool* const pool = run.pool ? &*run.pool : nullptr;
    advance(run.flat, pool);
    advance(run.solid, pool);
}

std::uint64_t finish(Run* run) {
    const bool is_saved = hash_saved(run->flat) && hash_saved(run->solid);
    Hash both;
    both.add(run->flat.hash.value, run->solid.hash.value);
    const bool is_complete = is_saved && has_seen_all(run->flat) && has_seen_all(run->solid);
    delete run;
    return is_complete ? both.value : 0;
}

} // namespace

constinit const Engine MATRIX_ENGINE{MATRIX_NAME_OF(GRAZE_DETAIL_ISA), check_answers, start, step, finish};

} // namespace matrix
