#include "painter.hpp"

#include "facets.hpp"

#include <graze/debug/wireframe.hpp>
#include <graze/shapes/at.hpp>

#include <algorithm>

namespace racing {
namespace {

using viewer::rgb;

constexpr float wheel_radius = 0.37f;

/// It fills the default chassis' box. The white parts take the car's paint.
viewer::Mesh sports_car() {
    const auto level = [](float half_width, float rear_z, float rear_y, float front_z, float front_y) {
        return Facets::Quad{glm::vec3(-half_width, rear_y, rear_z), glm::vec3(-half_width, front_y, front_z),
                            glm::vec3(half_width, front_y, front_z), glm::vec3(half_width, rear_y, rear_z)};
    };
    const viewer::Color paint(1), dark = rgb(0x26262a), glass = rgb(0x38404c);
    const Facets::Quad floor = level(0.66f, -1.8f, 0.3f, 2.05f, 0.3f), sill = level(0.88f, -2.1f, 0.58f, 2.1f, 0.42f);
    const Facets::Quad roof = level(0.6f, -0.85f, 1.3f, 0.2f, 1.3f);
    Facets facets;
    facets.quad(floor, dark);
    facets.prism(floor, sill, dark);
    facets.prism(sill, level(0.82f, -2.05f, 0.92f, 1.98f, 0.7f), paint);
    facets.prism(level(0.74f, -1.5f, 0.88f, 0.95f, 0.75f), roof, glass);
    facets.prism(roof, level(0.54f, -0.75f, 1.35f, 0.1f, 1.35f), paint);
    facets.prism(level(0.92f, -2.1f, 1.22f, -1.72f, 1.16f), level(0.92f, -2.1f, 1.27f, -1.72f, 1.19f), paint);
    for (const float x : {-0.55f, 0.55f}) facets.block({{x, 0, -1.9f}, {}}, {0.03f, 0.1f}, 0.9f, 1.2f, dark);
    return facets.mesh();
}

} // namespace

viewer::Color paint_of(std::size_t car) {
    constexpr std::uint32_t paints[] = {0xf03a30, 0x3884f0, 0xf8cc30, 0x38c070, 0xf0f0f0, 0xb060e8, 0xff8c28, 0x38d0dc};
    return rgb(paints[car % std::size(paints)]);
}

Painter::Painter(const Track& track, const std::optional<Model>& model)
    : scenery_(track), body_(model ? viewer::Mesh::faceted(model->mesh.vertices, model->mesh.indices) : sports_car()),
      has_model_(model.has_value()) {}

void Painter::draw(const Game& game, const viewer::Camera& camera, bool shows_wireframes) {
    for (std::size_t i = 0; i < game.cars().size(); ++i) {
        stage_.mesh(body_, game.cars()[i].body.pose, paint_of(i));
        if (!has_model_) draw_fittings(game.cars()[i]);
    }
    draw_checkpoints(game);
    scenery_.draw(stage_);
    if (shows_wireframes) draw_wireframes(game);
    stage_.draw(camera);
}

void Painter::draw_fittings(const Car& car) {
    for (const float x : {-0.55f, 0.55f}) {
        stage_.box(car.body.pose * graze::Pose3{{x, 0.77f, -2.06f}, {}}, {0.22f, 0.06f, 0.04f}, {1.8f, 0.4f, 0.2f, 1});
        stage_.box(car.body.pose * graze::Pose3{{x, 0.58f, 2.02f}, {}}, {0.2f, 0.06f, 0.05f}, {1.8f, 1.8f, 1.6f, 1});
    }
    for (std::size_t i = 0; i < car.tyres.size(); ++i) {
        const float rise = wheel_radius + std::clamp(car.tyres[i].depth, 0.0f, 1.5f * Chassis::travel);
        const auto steered = graze::Rotation3::from_axis_angle({0, 1, 0}, i < 2 ? car.wheel_angle() : 0);
        const auto rolled = graze::Rotation3::from_axis_angle({1, 0, 0}, car.odometer / wheel_radius);
        const graze::Pose3 hub =
            car.body.pose * graze::Pose3{car.chassis.tyre(i) + glm::vec3(0, rise, 0), steered * rolled};
        stage_.cylinder(hub * glm::vec3(-0.19f, 0, 0), hub * glm::vec3(0.19f, 0, 0), wheel_radius, rgb(0x242426));
        stage_.box(hub, {0.2f, 0.24f, 0.05f}, rgb(0xc8ccd0));
        stage_.box(hub, {0.2f, 0.05f, 0.24f}, rgb(0xc8ccd0));
    }
}

void Painter::draw_checkpoints(const Game& game) {
    const Track& track = game.track();
    for (std::size_t i = 0; i < checkpoint_count; ++i) {
        const Station station = track.line.at(track.checkpoint_along(i));
        const glm::vec3 up(0, 7.5f, 0), middle = track.on_ground(station.position) + up;
        constexpr float half_span = barrier_offset + 0.7f;
        for (const float offset : {-half_span, half_span}) {
            const glm::vec3 foot = track.on_ground(station.beside(offset));
            stage_.cylinder(foot, {foot.x, middle.y, foot.z}, 0.25f, rgb(0xb8bcc4));
        }
        const bool is_next = i == game.cars()[0].next_checkpoint();
        const graze::Pose3 beam{middle, facing(station.forward)};
        stage_.box(beam, {half_span + 0.4f, 0.6f, 0.3f}, is_next ? rgb(0xffd428) : rgb(0xe0e4ea));
        for (int square = -10; i == 0 && square <= 10; ++square) {
            const glm::vec3 center(static_cast<float>(square), square % 2 == 0 ? 0.29f : -0.29f, 0);
            stage_.box(beam * graze::Pose3{center, {}}, {0.5f, 0.29f, 0.32f}, rgb(0x18181a));
        }
    }
}

void Painter::draw_wireframes(const Game& game) {
    // The whole height field is two million triangles, so the track is traced only near the player.
    constexpr float marker_size = 0.2f;
    const glm::vec3 center = game.cars()[0].body.pose * glm::vec3(0, 0, 6), reach(14);
    graze::for_each_line(game.world(), stage_,
                         {.view = graze::Aabb3{center - reach, center + reach}, .marker_size = marker_size});

    for (const graze::Obb3& checkpoint : game.track().checkpoints)
        graze::for_each_line(checkpoint, [&](glm::vec3 a, glm::vec3 b) { stage_(a, b, graze::LineKind::trigger); });
    for (const graze::Contact3& contact : game.world().contacts())
        graze::for_each_line(contact, stage_, {.marker_size = marker_size});
    for (const Car& car : game.cars()) {
        graze::for_each_line(graze::at(car.chassis.box(), car.body.pose), stage_);
        for (const Tyre& tyre : car.tyres)
            if (tyre.touches())
                graze::for_each_line(graze::Hit<3>{.point = tyre.point, .normal = tyre.normal}, stage_,
                                     {.marker_size = marker_size});
    }
}

} // namespace racing
