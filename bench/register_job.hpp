#pragma once

#include "workloads/job.hpp"

#include <benchmark/benchmark.h>

#include <string>

namespace bench {

/// A benchmark whose iteration is one query or frame of the job that `make()` gives, which is made only if it is run.
template <class Make>
auto* register_job(const std::string& name, Make make) {
    const auto time = [make, job = std::make_shared<std::unique_ptr<Job>>()](benchmark::State& state) {
        if (!*job) {
            *job = make();
            (*job)->time_pass(); // Warms the caches, graze's among them.
        }
        const std::size_t size = (*job)->size();
        Pass pass;
        while (state.KeepRunningBatch(static_cast<benchmark::IterationCount>(size))) {
            pass = (*job)->time_pass();
            state.SetIterationTime(pass.seconds);
        }
        state.counters["hit"] = static_cast<double>(pass.tally.hits) / static_cast<double>(size);
    };
    return benchmark::RegisterBenchmark(name.c_str(), time)->UseManualTime();
}

} // namespace bench
