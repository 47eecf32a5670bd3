// Runs the benchmarks that the other files register, then prints tables and writes a plot.

#include "results.hpp"

#include <benchmark/benchmark.h>

#include <cstdio>
#include <exception>
#include <string_view>

namespace {

class Recorder : public benchmark::ConsoleReporter {
public:
    Recorder() : ConsoleReporter(OO_None) {}

    void ReportRuns(const std::vector<Run>& runs) override {
        ConsoleReporter::ReportRuns(runs);
        for (const Run& run : runs)
            if (run.run_type == Run::RT_Iteration && run.iterations > 0 && run.real_accumulated_time > 0)
                results.add({run.run_name.function_name,
                             run.real_accumulated_time / static_cast<double>(run.iterations), counter(run, "boxes"),
                             counter(run, "bytes")});
    }

    bench::Results results;

private:
    static double counter(const Run& run, const char* name) {
        const auto found = run.counters.find(name);
        return found == run.counters.end() ? 0 : found->second.value;
    }
};

} // namespace

int main(int argc, char** argv) {
    // The last flag wins, so the caller can override this one.
    std::string min_time = "--benchmark_min_time=0.2" GRAZE_BENCH_SECONDS;
    std::vector<char*> arguments{argv[0], min_time.data()};
    std::string plot = "bench.svg";
    for (int i = 1; i < argc; ++i) {
        constexpr std::string_view flag = "--plot=";
        if (std::string_view(argv[i]).starts_with(flag)) plot = argv[i] + flag.size();
        else arguments.push_back(argv[i]);
    }
    int count = static_cast<int>(arguments.size());
    arguments.push_back(nullptr);
    benchmark::Initialize(&count, arguments.data());
    if (benchmark::ReportUnrecognizedArguments(count, arguments.data())) return 2;

    Recorder recorder;
    if (benchmark::RunSpecifiedBenchmarks(&recorder) == 0) return 2;
    benchmark::Shutdown();

    bench::print_tables(recorder.results);
    if (recorder.results.leagues.empty()) return 0;
    try {
        bench::write_plot(recorder.results, plot);
        std::printf("\nPlot: %s\n", plot.c_str());
    } catch (const std::exception& error) {
        std::fprintf(stderr, "bench: %s\n", error.what());
        return 2;
    }
}
