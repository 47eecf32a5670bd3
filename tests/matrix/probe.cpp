// probe THREADS...
//
// Checks the known answers, runs the simulation once for each count of threads, and prints the hash that all share.

#include "engine.hpp"

#include <cstdio>
#include <cstdlib>

int main(int count, char** arguments) {
    const matrix::Engine& engine = matrix::first_engine;
    if (count < 2 || !engine.check_answers()) return EXIT_FAILURE;

    unsigned long long agreed = 0;
    for (int i = 1; i < count; ++i) {
        matrix::Run* const run = engine.start(std::strtoul(arguments[i], nullptr, 10));
        for (int step = 0; step < matrix::step_count; ++step) engine.step(*run);
        const unsigned long long hash = engine.finish(run);
        if (hash == 0 || (i > 1 && hash != agreed)) {
            std::printf("%s threads give the hash %016llx\n", arguments[i], hash);
            return EXIT_FAILURE;
        }
        agreed = hash;
    }
    std::printf("hash %016llx %s\n", agreed, engine.instruction_set);
}
