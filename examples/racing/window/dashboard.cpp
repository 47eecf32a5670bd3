#include "dashboard.hpp"

#include "painter.hpp"

#include <imgui.h>

#include <algorithm>
#include <cmath>
#include <string>

namespace racing {
namespace {

void draw_map(const Game& game) {
    constexpr float size = 170;
    const ImVec2 corner = ImGui::GetCursorScreenPos();
    const auto on_map = [&](glm::vec2 point) {
        // The circuit takes the middle half of the land.
        const glm::vec2 place = glm::clamp(point / land_size * 2.0f - 0.5f, 0.0f, 1.0f) * size;
        return ImVec2(corner.x + place.x, corner.y + place.y);
    };
    ImDrawList& list = *ImGui::GetWindowDrawList();
    const Track& track = game.track();
    for (const Station& station : track.line.stations) list.PathLineTo(on_map(station.position));
    list.PathStroke(IM_COL32(150, 154, 162, 255), ImDrawFlags_Closed, 4);

    const Station next = track.line.at(track.checkpoint_along(game.cars()[0].next_checkpoint()));
    list.AddLine(on_map(next.beside(-20)), on_map(next.beside(20)), IM_COL32(255, 212, 40, 255), 2);
    for (std::size_t i = game.cars().size(); i-- > 0;) {
        const viewer::Color paint = paint_of(i);
        list.AddCircleFilled(on_map(from_above(game.cars()[i].body.pose.position)), i == 0 ? 5 : 3,
                             ImColor(paint.r, paint.g, paint.b));
    }
    ImGui::Dummy({size, size});
}

std::string message_for(const Game& game) {
    const Car& car = game.cars()[0];
    const Track& track = game.track();
    if (game.time() < 0) return std::to_string(std::lround(std::ceil(-game.time())));
    if (game.time() < 1) return "GO";
    if (car.finish_time) return "Finished in position " + std::to_string(game.position_of(0)) + ": N races again";
    if ((car.body.pose.rotation * glm::vec3(0, 1, 0)).y < 0.3f) return "R resets the car";
    if (std::abs(car.place.offset) > barrier_offset) return "Off the circuit: R returns";
    if (track.line.lead(track.checkpoint_along(car.next_checkpoint()), car.place.along) > 20)
        return "Missed a checkpoint: R returns";
    if (car.speed() > 3 && glm::dot(from_above(car.body.velocity), track.line.at(car.place.along).forward) < -3)
        return "Wrong way";
    return "";
}

void draw_message(const std::string& text) {
    constexpr float scale = 3;
    const ImVec2 screen = ImGui::GetIO().DisplaySize;
    const ImVec2 at((screen.x - ImGui::CalcTextSize(text.c_str()).x * scale) / 2, screen.y * 0.2f);
    ImDrawList& list = *ImGui::GetForegroundDrawList();
    list.AddText(nullptr, ImGui::GetFontSize() * scale, {at.x + 2, at.y + 2}, IM_COL32_BLACK, text.c_str());
    list.AddText(nullptr, ImGui::GetFontSize() * scale, at, IM_COL32_WHITE, text.c_str());
}

} // namespace

void draw_dashboard(const viewer::Window& window, const Game& game) {
    constexpr double to_km_per_hour = 3.6;
    const Car& car = game.cars()[0];
    window.begin_panel("Racing");
    ImGui::SetWindowFontScale(2);
    ImGui::Text("Lap      %zu/%zu", std::min(car.laps() + 1, game.rules().laps), game.rules().laps);
    ImGui::Text("Position %zu/%zu", game.position_of(0), game.cars().size());
    ImGui::Text("%7.0f km/h", std::abs(double{car.speed()}) * to_km_per_hour);
    ImGui::SetWindowFontScale(1);
    if (car.finish_time) ImGui::Text("Race     %6.2f s", *car.finish_time);
    else ImGui::Text("This lap %6.2f s", std::max(game.time() - car.lap_start, 0.0));
    if (car.best_lap) ImGui::Text("Best lap %6.2f s", *car.best_lap);
    draw_map(game);
    ImGui::End();
    draw_message(message_for(game));
}

} // namespace racing
