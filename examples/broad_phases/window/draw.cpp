#include "broad_phases/window/draw.hpp"

#include <graze/debug/wireframe.hpp>

namespace broad_phases {
namespace {

using graze::Vec2;

void draw_body(const viewer::Canvas& canvas, const Body& body, const viewer::Color& color) {
    const auto fill = [&]<std::size_t N>(std::array<Vec2, N> corners) {
        for (Vec2& corner : corners) corner = body.pose * (corner * body.radius);
        canvas.polygon(corners, color);
    };
    switch (body.figure) {
    case Figure::circle: return canvas.circle(body.pose.position, body.radius, color);
    case Figure::box:
        return fill(std::array{box_corner, box_corner * Vec2(-1, 1), -box_corner, box_corner * Vec2(1, -1)});
    case Figure::triangle: return fill(triangle_corners);
    case Figure::capsule:
        std::array<Vec2, 14> outline{};
        for (std::size_t i = 0; i < 7; ++i) {
            const float angle = support::tau * static_cast<float>(i) / 12;
            outline[i] = capsule_end + Vec2(std::sin(angle), std::cos(angle)) * (1 - capsule_end.x);
            outline[i + 7] = -outline[i];
        }
        return fill(outline);
    }
}

} // namespace

void draw_cells(const viewer::Canvas& canvas, const Collisions& collisions) {
    constexpr std::array<std::uint32_t, 5> by_level{0x6f8fc0, 0x58b0a0, 0x9a80d0, 0x80a860, 0xb87898};
    for (const auto& [box, level] : collisions.cells()) {
        if (!graze::overlaps(box, canvas.view())) continue;
        const viewer::Color color = viewer::rgb(by_level[static_cast<std::size_t>(level) % by_level.size()], 0.55f);
        const Vec2 other{box.min.x, box.max.y}, opposite{box.max.x, box.min.y};
        for (const Vec2 corner : {box.min, box.max})
            for (const Vec2 neighbour : {other, opposite}) canvas.line(corner, neighbour, color);
    }
}

void draw_bodies(const viewer::Canvas& canvas, const Crowd& crowd, const Collisions& collisions) {
    std::vector<bool> touches(crowd.bodies().size());
    for (const auto& contact : collisions.contacts) touches[contact.a] = touches[contact.b] = true;
    for (std::size_t i = 0; i < touches.size(); ++i)
        if (graze::overlaps(collisions.boxes[i], canvas.view()))
            draw_body(canvas, crowd.bodies()[i], viewer::rgb(touches[i] ? 0xf08a4b : 0x4f86c6, 0.8f));
}

void draw_pairs(const viewer::Canvas& canvas, const Crowd& crowd, const Collisions& collisions) {
    for (const auto& [a, b] : collisions.pairs)
        canvas.line(crowd.bodies()[a].pose.position, crowd.bodies()[b].pose.position, viewer::rgb(0xffffff, 0.65f));
}

void draw_wireframes(const viewer::Canvas& canvas, const Collisions& collisions) {
    const graze::WireframeOptions<2> options{.view = canvas.view(), .segments = 12, .marker_size = 0.12f};
    for (const graze::AnyShape2& shape : collisions.shapes) graze::for_each_line(shape, canvas, options);
    for (const auto& contact : collisions.contacts) graze::for_each_line(contact.manifold, canvas, options);
}

} // namespace broad_phases
