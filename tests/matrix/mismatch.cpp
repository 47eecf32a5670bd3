// Every call that takes shapes, given one from another space. The matrix defines MATRIX_OTHER as 3, float or as
// 2, double, and expects one short error for each call and nothing else. Left undefined, the file must compile.

#include <graze/graze.hpp>

#include <vector>

#ifndef MATRIX_OTHER
#define MATRIX_OTHER 2, float
#endif

namespace {

template <int D, class T>
struct Space {
    /// A compiler reports a failed assertion once for each type, so each call has a type of its own.
    template <int Call>
    struct Shape {
        [[nodiscard]] graze::Vec<D, T> support(const graze::Vec<D, T>& direction) const { return direction; }
    };
};

template <int Call>
using Other = Space<MATRIX_OTHER>::Shape<Call>;

} // namespace

#define OTHER (Other<__LINE__>{})

void call_all(graze::World2& world, graze::ColliderId id, graze::PairCache2& cache, graze::Bvh<2>& broad) {
    const graze::Circle circle{{0, 0}, 1};
    const auto ignore = [](const auto&...) {};
    (void)graze::overlaps(circle, OTHER);
    (void)graze::collide(circle, OTHER);
    (void)graze::collide(circle, OTHER, cache);
    (void)graze::collide(OTHER, OTHER, cache);
    (void)graze::collide(std::vector{OTHER}, broad, ignore);
    graze::for_each_contact(circle, OTHER, ignore);
    (void)graze::separation(circle, OTHER);
    (void)graze::raycast(graze::Ray2{}, OTHER);
    (void)graze::sweep(circle, {1, 0}, OTHER);
    (void)graze::time_of_impact(circle, {}, {}, OTHER, {}, {});
    (void)world.add(OTHER);
    (void)world.set_shape(id, OTHER);
    (void)world.sweep(OTHER, {1, 0});
    world.for_each_overlap(OTHER, {}, ignore);
    world.for_each_contact(OTHER, {}, ignore);
    (void)world.closest(OTHER, 1);
    (void)graze::move_and_slide(world, OTHER, {}, {1, 0});
}
