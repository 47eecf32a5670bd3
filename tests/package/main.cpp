#include <graze/graze.hpp>
#include <graze/version.hpp>

#include <cmath>
#include <cstdio>

int main() {
    const auto hit = graze::collide(graze::Circle{{0, 0}, 1}, graze::Aabb2{{0.75f, -1}, {3, 1}});
    if (!hit || std::abs(hit->depth - 0.25f) > 1e-5f) {
        std::puts("the circle should reach 0.25 into the box");
        return 1;
    }
    if (!graze::overlaps(*graze::ConvexPolygon::from_points({{0, 0}, {1, 0}, {0, 1}}), graze::Vec2(0.25f))) {
        std::puts("the triangle should hold the point");
        return 1;
    }
    std::printf("graze %d.%d.%d works\n", GRAZE_VERSION_MAJOR, GRAZE_VERSION_MINOR, GRAZE_VERSION_PATCH);
}
