#include "picture.hpp"

#include "painter.hpp"

#include <glm/common.hpp>

#include <algorithm>

namespace demo {
namespace {

constexpr float panel_width = 580, panel_height = 400, gap = 12, caption_height = 30;

/// The part of the world that a panel shows.
template <int D>
graze::Aabb<D> window() {
    if constexpr (D == 2) return graze::Aabb2::from_center_size({0, 0}, glm::vec2(panel_width, panel_height) / 16.0f);
    else return graze::Aabb3::from_center_size({0, 0, 0}, {19, 10, 9});
}

void draw_cell(support::Svg& svg, const Camera<2>& camera, const graze::Aabb2& cell) {
    svg.rectangle(camera.pixel(cell.min), camera.pixel(cell.max));
}

/// Whole cells would bury the shapes in lines, so this draws where they cut the window's floor and far walls.
void draw_cell(support::Svg& svg, const Camera<3>& camera, const graze::Aabb3& cell) {
    for (int axis = 0; axis < 3; ++axis) {
        if (cell.min[axis] > window<3>().min[axis]) continue;
        glm::vec3 u(0), v(0);
        u[(axis + 1) % 3] = v[(axis + 2) % 3] = 1;
        u *= cell.size();
        v *= cell.size();
        const glm::vec2 corners[] = {camera.pixel(cell.min), camera.pixel(cell.min + u), camera.pixel(cell.min + u + v),
                                     camera.pixel(cell.min + v)};
        svg.polygon(corners);
    }
}

template <int D>
void draw_cells(support::Svg& svg, const Camera<D>& camera, const std::vector<Cell<D>>& cells) {
    svg.begin_group("fill='none' stroke='#56709c' stroke-width='0.9'");
    for (const Cell<D>& cell : cells) {
        const graze::Aabb<D> part{glm::max(cell.box.min, window<D>().min), glm::min(cell.box.max, window<D>().max)};
        if (graze::validate(part)) draw_cell(svg, camera, part);
    }
    svg.end_group();
}

template <int D>
bool is_shown(const Swarm<D>& swarm, std::size_t body) {
    if constexpr (D == 2) return graze::overlaps(window<2>(), graze::bounds(swarm.shapes()[body]));
    else return graze::contains(window<3>(), swarm.bodies()[body].pose.position);
}

template <int D>
void draw_shapes(support::Svg& svg, const Camera<D>& camera, const Swarm<D>& swarm) {
    std::vector<std::pair<float, std::size_t>> back_to_front;
    for (std::size_t i = 0; i < swarm.bodies().size(); ++i)
        if (is_shown(swarm, i)) back_to_front.emplace_back(camera.turned(swarm.bodies()[i].pose.position).z, i);
    std::sort(back_to_front.begin(), back_to_front.end());

    svg.begin_group(D == 2 ? "stroke-width='1'" : "stroke-width='0.5'");
    for (const auto& entry : back_to_front) {
        const auto& body = swarm.bodies()[entry.second];
        paint(svg, camera, swarm.figures()[body.figure], body.pose);
    }
    svg.end_group();
}

template <int D>
void draw_contacts(support::Svg& svg, const Camera<D>& camera, const Race<D>& race) {
    svg.begin_group("fill='#ff3d5e' stroke='#ff3d5e' stroke-width='1.2'");
    for (const Contact<D>& contact : race.contacts) {
        if (!is_shown(race.last_frame, contact.a) || !is_shown(race.last_frame, contact.b)) continue;
        for (const auto& point : contact.manifold.points) {
            const glm::vec2 at = camera.pixel(point.position);
            svg.line(at, camera.pixel(point.position + contact.manifold.normal * (7 / camera.scale)));
            svg.circle(at, 2, "stroke='#fff' stroke-width='0.6'");
        }
    }
    svg.end_group();
}

/// The runs that get a panel. With very few shapes no strategy may have cells, and then the first stands for all.
template <int D>
std::vector<const Run<D>*> drawn_runs(const Race<D>& race) {
    std::vector<const Run<D>*> runs;
    for (const Run<D>& run : race.runs)
        if (run.cells.size() > 1) runs.push_back(&run);
    if (runs.empty()) runs.push_back(&race.runs.front());
    return runs;
}

template <int D>
void draw_row(support::Svg& svg, const Race<D>& race, float top) {
    const glm::vec2 size(panel_width, panel_height);
    const Camera<D> camera{size / 2.0f, D == 2 ? panel_width / window<D>().size().x : 23};
    glm::vec2 corner(gap, top + caption_height);
    for (const Run<D>* run : drawn_runs(race)) {
        svg.text(corner + glm::vec2(2, -9), run->strategy + (D == 2 ? ", 2D" : ", 3D"),
                 "fill='#dfe6f2' font-size='15'");
        svg.begin_panel(corner, size);
        svg.rectangle({0, 0}, size, "fill='#161d2b'");
        draw_cells(svg, camera, run->cells);
        draw_shapes(svg, camera, race.last_frame);
        draw_contacts(svg, camera, race);
        svg.end_panel();
        corner.x += panel_width + gap;
    }
}

} // namespace

void write_picture(const std::string& path, const Race<2>& flat, const Race<3>& solid) {
    const auto columns = static_cast<float>(std::max(drawn_runs(flat).size(), drawn_runs(solid).size()));
    const float row_height = caption_height + panel_height + 4;
    const glm::vec2 size(gap + columns * (panel_width + gap), 2 * row_height + caption_height);

    support::Svg svg(size, "#0d111a");
    draw_row(svg, flat, 0);
    draw_row(svg, solid, row_height);
    svg.text({gap + 2, size.y - 12},
             "The middle of " + std::to_string(flat.last_frame.bodies().size()) +
                 " shapes. Red: contact points and normals. Lines: cells (in 3D, where they cut the walls).",
             "fill='#93a1b8' font-size='12'");
    svg.save(path);
}

} // namespace demo
