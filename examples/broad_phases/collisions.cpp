#include "broad_phases/collisions.hpp"

namespace broad_phases {
namespace {

graze::AnyShape2 shape_of(const Body& body) {
    const auto placed = [&](graze::Vec2 point) { return body.pose * (point * body.radius); };
    switch (body.figure) {
    case Figure::circle: return graze::Circle{body.pose.position, body.radius};
    case Figure::box: return graze::Obb2{body.pose.position, box_corner * body.radius, body.pose.rotation};
    case Figure::capsule:
        return graze::Capsule2{placed(-capsule_end), placed(capsule_end), (1 - capsule_end.x) * body.radius};
    default:
        return graze::Triangle2{placed(triangle_corners[0]), placed(triangle_corners[1]), placed(triangle_corners[2])};
    }
}

} // namespace

Collisions::Collisions(std::size_t strategy) {
    if (strategy == 1) broad_.emplace<1>();
    if (strategy == 2) broad_.emplace<2>();
    if (strategy == 3) broad_.emplace<3>();
    if (strategy == 4) broad_.emplace<4>();
    if (strategy == 5) broad_.emplace<5>();
}

void Collisions::place(std::span<const Body> bodies) {
    shapes.clear();
    boxes.clear();
    for (const Body& body : bodies) boxes.push_back(graze::bounds(shapes.emplace_back(shape_of(body))));
}

// Every strategy has the same calls, and finds the same pairs. `graze::collide(shapes, broad, fn)` does this stage and
// the next in one call.
void Collisions::find_pairs() {
    const auto find = [&](auto& broad) {
        std::uint32_t id = 0;
        for (; id < boxes.size(); ++id)
            if (!broad.move(id, boxes[id])) broad.insert(id, boxes[id]);
        while (broad.remove(id)) ++id; // The crowd has shrunk.

        pairs.clear();
        broad.for_each_pair([&](std::uint32_t a, std::uint32_t b) { pairs.emplace_back(a, b); });
    };
    std::visit(find, broad_);
}

void Collisions::find_contacts() {
    contacts.clear();
    for (const auto& [a, b] : pairs)
        if (const auto manifold = graze::collide(shapes[a], shapes[b])) contacts.push_back({a, b, *manifold});
}

std::vector<Collisions::Cell> Collisions::cells() const {
    std::vector<Cell> cells;
    const auto keep = [&](const graze::Aabb2& box, int level) { cells.push_back({box, level}); };
    std::visit([&](const auto& broad) { broad.for_each_cell(keep); }, broad_);
    return cells;
}

} // namespace broad_phases
