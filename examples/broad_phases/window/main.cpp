// Thousands of moving shapes. Switch the broad phase, the scene and the count, and watch what each costs.

#include "broad_phases/window/draw.hpp"
#include "viewer/window.hpp"

#include <imgui.h>

#include <algorithm>
#include <chrono>

namespace broad_phases {
namespace {

using viewer::Key;

constexpr int least_count = 100, greatest_count = 50'000;
constexpr int strategy_count = strategy_names.size(), scene_count = scene_names.size();

struct Settings {
    int strategy = 0;
    int scene = 0;
    int count = 2000;
    float zoom = 1;
    bool shows_cells = true, shows_pairs = true, is_paused = false;
};

/// The milliseconds that one stage took in the last few seconds' frames.
class Graph {
public:
    template <std::invocable Stage>
    void time(Stage stage) {
        const auto start = std::chrono::steady_clock::now();
        stage();
        if (times_.size() == length) times_.erase(times_.begin());
        times_.push_back(std::chrono::duration<float, std::milli>(std::chrono::steady_clock::now() - start).count());
    }

    void show(const char* name) const {
        std::vector<float> sorted = times_;
        std::sort(sorted.begin(), sorted.end());
        const float median = sorted[sorted.size() / 2];
        ImGui::Text("%s: %.3f ms", name, static_cast<double>(median));
        ImGui::PushID(name);
        ImGui::PlotLines("", times_.data(), static_cast<int>(times_.size()), 0, nullptr, 0, 3 * median, {260, 40});
        ImGui::PopID();
    }

private:
    static constexpr std::size_t length = 180;
    std::vector<float> times_;
};

void read_keys(viewer::Window& window, Settings& settings) {
    for (int i = 0; i < strategy_count; ++i)
        if (window.take_press(Key('1' + i))) settings.strategy = i;
    if (window.take_press(Key::tab)) settings.scene = (settings.scene + 1) % scene_count;
    if (window.take_press(Key::up)) settings.count = std::min(settings.count * 2, greatest_count);
    if (window.take_press(Key::down)) settings.count = std::max(settings.count / 2, least_count);
    if (window.take_press(Key('Z'))) settings.zoom = settings.zoom < 8 ? settings.zoom * 2 : 1;
    settings.shows_cells ^= window.take_press(Key('C'));
    settings.shows_pairs ^= window.take_press(Key('P'));
    settings.is_paused ^= window.take_press(Key::space);
}

/// Two seconds of each strategy, then the next scene.
void tour(int step, Settings& settings) {
    settings.strategy = step / 120 % strategy_count;
    settings.scene = (step / 120 / strategy_count + 1) % scene_count;
}

void show_controls(Settings& settings) {
    ImGui::PushItemWidth(190);
    ImGui::Combo("strategy", &settings.strategy, strategy_names.data(), strategy_count);
    ImGui::Combo("scene", &settings.scene, scene_names.data(), scene_count);
    ImGui::SliderInt("shapes", &settings.count, least_count, greatest_count, "%d",
                     ImGuiSliderFlags_Logarithmic | ImGuiSliderFlags_NoInput);
    ImGui::PopItemWidth();
    ImGui::Checkbox("cells", &settings.shows_cells);
    ImGui::SameLine();
    ImGui::Checkbox("pairs", &settings.shows_pairs);
}

void play(const viewer::Program& program, const viewer::Flags& flags) {
    constexpr float time_step = 1.0f / 60;
    Settings settings;
    if (const auto count = flags.count("--shapes", greatest_count)) settings.count = static_cast<int>(*count);
    Settings built = settings;
    Crowd crowd(Scene::uniform, static_cast<std::size_t>(settings.count));
    Collisions collisions(0);
    Graph broad, narrow, frame;

    viewer::Window window(program, flags);
    for (int step = 0; window.next_frame();) {
        read_keys(window, settings);
        float seconds = 0;
        for (; window.next_step(time_step); ++step) seconds += settings.is_paused ? 0 : time_step;
        if (flags.autoplay) tour(step, settings);

        const bool is_new_crowd = settings.scene != built.scene || settings.count != built.count;
        if (is_new_crowd) crowd = Crowd(static_cast<Scene>(settings.scene), static_cast<std::size_t>(settings.count));
        if (settings.strategy != built.strategy) collisions = Collisions(static_cast<std::size_t>(settings.strategy));
        if (is_new_crowd || settings.strategy != built.strategy) broad = narrow = frame = {};
        built = settings;

        frame.time([&] {
            if (seconds > 0) crowd.step(seconds);
            collisions.place(crowd.bodies());
            broad.time([&] { collisions.find_pairs(); });
            narrow.time([&] { collisions.find_contacts(); });
        });
        if (!window.is_drawn()) continue;

        const viewer::Canvas canvas({0, 0}, 2.1f * crowd.field().max.y / settings.zoom, false, viewer::rgb(0x12161f));
        if (settings.shows_cells) draw_cells(canvas, collisions);
        draw_bodies(canvas, crowd, collisions);
        if (settings.shows_pairs) draw_pairs(canvas, crowd, collisions);
        if (window.shows_wireframes()) draw_wireframes(canvas, collisions);

        window.begin_panel("Broad phases");
        show_controls(settings);
        ImGui::Text("%zu pairs, %zu contacts", collisions.pairs.size(), collisions.contacts.size());
        broad.show("broad phase");
        narrow.show("narrow phase");
        frame.show("frame, without drawing");
        ImGui::End();
    }
}

} // namespace
} // namespace broad_phases

int main(int argc, char** argv) {
    const viewer::Program program{"broad_phases",
                                  "Thousands of moving shapes through each of graze's broad phases.",
                                  {{"--shapes", "N", "begin with N shapes, up to 50000"}},
                                  {{"1 to 6", "strategy"},
                                   {"Tab", "next scene"},
                                   {"Up, Down", "more or fewer shapes"},
                                   {"C, P", "cells, pairs"},
                                   {"Z", "zoom"},
                                   {"Space", "pause"}}};
    return viewer::run(argc, argv, program, broad_phases::play);
}
