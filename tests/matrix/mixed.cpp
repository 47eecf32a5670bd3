// mixed [second]
//
// Two builds of the engine, for different instruction sets, take turns at stepping the same worlds. With `second`, that
// one makes a short run alone, as on a processor that lacks the instructions of the first.

#include "engine.hpp"

#include <cstdio>
#include <cstdlib>
#include <cstring>

int main(int count, char** /*arguments*/) {
    const bool is_alone = count > 1;
    const matrix::Engine& first = is_alone ? matrix::second_engine : matrix::first_engine;
    const matrix::Engine& second = matrix::second_engine;
    if (std::strcmp(matrix::first_engine.instruction_set, second.instruction_set) == 0) {
        std::printf("both engines are built for %s\n", second.instruction_set);
        return EXIT_FAILURE;
    }
    if (!first.check_answers() || !second.check_answers()) return EXIT_FAILURE;

    matrix::Run* const run = second.start(2);
    const int steps = is_alone ? matrix::step_count / 10 : matrix::step_count;
    for (int step = 0; step < steps; ++step) (step % 2 == 0 ? first : second).step(*run);
    const unsigned long long hash = first.finish(run);
    if (!is_alone) std::printf("hash %016llx %s+%s\n", hash, first.instruction_set, second.instruction_set);
    return hash != 0 ? EXIT_SUCCESS : EXIT_FAILURE;
}
