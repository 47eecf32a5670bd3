// mixed [first]
//
// Two builds of the engine, for different instruction sets, take turns at stepping the same worlds. With `first`, the
// second is linked but never called.

#include "engine.hpp"

#include <cstdio>
#include <cstdlib>
#include <cstring>

int main(int count, char** /*arguments*/) {
    const matrix::Engine& first = matrix::first_engine;
    const matrix::Engine& second = count > 1 ? first : matrix::second_engine;
    if (std::strcmp(first.instruction_set, matrix::second_engine.instruction_set) == 0) {
        std::printf("both engines are built for %s\n", first.instruction_set);
        return EXIT_FAILURE;
    }
    if (!first.check_answers() || !second.check_answers()) return EXIT_FAILURE;

    matrix::Run* const run = second.start(2);
    for (int step = 0; step < matrix::step_count; ++step) (step % 2 == 0 ? first : second).step(*run);
    const unsigned long long hash = first.finish(run);
    std::printf("hash %016llx %s+%s\n", hash, first.instruction_set, second.instruction_set);
    return hash != 0 ? EXIT_SUCCESS : EXIT_FAILURE;
}
