// A program of its own, since every file of a program must mean the same by GRAZE_ASSERT.

#include <cstdio>
#include <cstdlib>

#undef GRAZE_ALLOW_INVALID_SHAPES
#define GRAZE_ASSERT(condition, message) ((condition) ? void() : (std::printf("caught: %s\n", message), std::exit(0)))

#include <graze/query/collide.hpp>
#include <graze/shapes/at.hpp>
#include <graze/shapes/point.hpp>

int main(int count, char** /*arguments*/) {
    if (count > 1)
        return graze::overlaps(graze::at(graze::Circle{{0, 0}, 1}, {{1, 0}, {0.5f}}), graze::Vec2(9)) ? 1 : 2;
    const auto contact = graze::collide(graze::Circle{{0, 0}, 1}, graze::Circle{{1, 0}, 1});
    std::printf("one point, %g deep\n", double{contact->points[0].depth});
    std::printf("a second, %g deep\n", double{contact->points[1].depth});
    return EXIT_FAILURE;
}
