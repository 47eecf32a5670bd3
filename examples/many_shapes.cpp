// Spreads out a heap of circles by pushing apart, frame after frame, every two that overlap.

#include <graze/graze.hpp>

#include <algorithm>
#include <cstdint>
#include <cstdio>
#include <random>
#include <vector>

int main() {
    std::mt19937 random(1);
    std::uniform_real_distribution<float> place(-35, 35);
    std::vector<graze::Circle> circles(2000);
    for (auto& circle : circles) circle = {{place(random), place(random)}, 0.5f};

    graze::UniformGrid<2> grid; // Keep it from frame to frame. graze::Orthtree<2> would give the same contacts.

    for (int frame = 0; frame <= 20; ++frame) {
        std::vector<graze::Vec2> pushes(circles.size(), graze::Vec2(0));
        float deepest = 0;

        graze::collide(circles, grid, [&](std::uint32_t i, std::uint32_t j, const graze::Manifold<2>& contact) {
            pushes[i] -= contact.normal * (contact.depth / 2);
            pushes[j] += contact.normal * (contact.depth / 2);
            deepest = std::max(deepest, contact.depth);
        });
        for (std::size_t i = 0; i < circles.size(); ++i) circles[i].center += pushes[i];

        if (frame % 5 == 0) std::printf("frame %2d: the deepest overlap is %.3f\n", frame, deepest);
    }
}
