// Runs the benchmarks that the other files register, then prints tables and writes a plot. With --matrix, it
// runs the matrix of queries instead.

#include "query_matrix.hpp"
#include "results.hpp"

#include <benchmark/benchmark.h>

#include <cstdio>
#include <cstdlib>
#include <optional>
#include <stdexcept>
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
                             counter(run, "bytes"), counter(run, "serial")});
    }

    bench::Results results;

private:
    static double counter(const Run& run, const char* name) {
        const auto found = run.counters.find(name);
        return found == run.counters.end() ? 0 : found->second.value;
    }
};

/// What follows `flag`, if `argument` starts with it.
std::optional<std::string> value_of(std::string_view argument, std::string_view flag) {
    if (!argument.starts_with(flag)) return std::nullopt;
    return std::string(argument.substr(flag.size()));
}

std::size_t case_count(const std::string& text) {
    char* end = nullptr;
    const long count = std::strtol(text.c_str(), &end, 10);
    if (*end != '\0' || count < 1 || count > 100'000) throw std::invalid_argument("--matrix_cases takes 1 to 100000");
    return static_cast<std::size_t>(count);
}

int run(int argc, char** argv) {
    // The last flag wins, so the caller can override this one.
    std::string min_time = "--benchmark_min_time=0.2" GRAZE_BENCH_SECONDS;
    std::vector<char*> arguments{argv[0], min_time.data()};
    std::string plot = "bench.svg";
    bench::MatrixOptions matrix;
    bool wants_matrix = false;
    for (int i = 1; i < argc; ++i) {
        const std::string_view argument = argv[i];
        wants_matrix |= argument.starts_with("--matrix");
        if (const auto path = value_of(argument, "--plot=")) plot = *path;
        else if (const auto words = value_of(argument, "--matrix=")) matrix.words = *words;
        else if (const auto cases = value_of(argument, "--matrix_cases=")) matrix.cases = case_count(*cases);
        else if (argument != "--matrix") arguments.push_back(argv[i]);
    }
    int count = static_cast<int>(arguments.size());
    arguments.push_back(nullptr);
    benchmark::Initialize(&count, arguments.data());
    if (benchmark::ReportUnrecognizedArguments(count, arguments.data())) return 2;
    if (wants_matrix) {
        bench::print_query_matrix(matrix);
        return 0;
    }

    Recorder recorder;
    if (benchmark::RunSpecifiedBenchmarks(&recorder) == 0) return 2;
    benchmark::Shutdown();

    bench::print_tables(recorder.results);
    if (recorder.results.leagues.empty()) return 0;
    bench::write_plot(recorder.results, plot);
    std::printf("\nPlot: %s\n", plot.c_str());
    return 0;
}

} // namespace

int main(int argc, char** argv) {
    try {
        return run(argc, argv);
    } catch (const std::exception& error) {
        std::fprintf(stderr, "bench: %s\n", error.what());
        return 2;
    }
}
