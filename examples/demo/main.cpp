// Moves many shapes through every broad phase, in 2D and in 3D, and draws the last frame. It needs no display.

#include "options.hpp"
#include "picture.hpp"

#include <algorithm>
#include <cstdio>
#include <exception>

namespace demo {
namespace {

void print_model(const std::vector<ModelObject>& objects, const std::vector<Figure<3>>& figures) {
    std::printf("%-24s %8s %14s %11s\n", "object", "points", "hull vertices", "hull faces");
    auto figure = figures.begin();
    for (const ModelObject& object : objects) {
        if (object.points.empty()) {
            std::printf("%-24s has no faces, and is left out\n", object.name.c_str());
            continue;
        }
        const auto& hull = std::get<graze::ConvexHull>(figure++->shape);
        std::printf("%-24s %8zu %14zu %11zu\n", object.name.c_str(), object.points.size(), hull.vertices().size(),
                    hull.face_count());
    }
    std::puts("");
}

/// Says whether all runs agree.
template <int D>
bool print_rows(const Race<D>& race) {
    for (const Run<D>& run : race.runs)
        std::printf("%dD  %-18s %10.2f %9zu %9zu  %s\n", D, run.strategy.c_str(), run.milliseconds, run.pairs,
                    run.contacts, run.agrees ? "yes" : "NO");
    std::fflush(stdout);
    return std::ranges::all_of(race.runs, &Run<D>::agrees);
}

bool run_demo(const Options& options) {
    const auto objects = options.model ? read_model(*options.model) : std::vector<ModelObject>{};
    const Swarm<2> flat(options.model ? model_figures<2>(objects) : mixed_figures<2>(), options.shapes);
    const Swarm<3> solid(options.model ? model_figures<3>(objects) : mixed_figures<3>(), options.shapes);
    if (options.model) print_model(objects, solid.figures());

    std::printf("Shapes: %zu. Frames: %zu. The time is the median frame's, and the counts are the last's.\n\n",
                options.shapes, options.frames);
    std::printf("    %-18s %10s %9s %9s  %s\n", "broad phase", "ms a frame", "pairs", "contacts", "agrees");
    const Race<2> flat_race = run_race(flat, options.frames);
    const bool flat_agree = print_rows(flat_race);
    const Race<3> solid_race = run_race(solid, options.frames);
    const bool agree = print_rows(solid_race) && flat_agree;
    std::puts(agree ? "\nAll agree on every pair and contact of every frame." : "\nThe broad phases DISAGREE.");

    write_picture(options.svg, flat_race, solid_race);
    std::printf("Picture: %s\n", options.svg.c_str());
    return agree;
}

} // namespace
} // namespace demo

int main(int argc, char** argv) {
    try {
        const demo::Options options = demo::parse_options({argv + 1, argv + argc});
        if (!options.help) return demo::run_demo(options) ? 0 : 1;
        std::fputs(demo::usage, stdout);
        return 0;
    } catch (const std::exception& error) {
        std::fflush(stdout);
        std::fprintf(stderr, "demo: %s\n", error.what());
        return 2;
    }
}
