// A game's file that makes every kind of call. leaks.cmake looks at what is left in its object.

#include <graze/graze.hpp>

#include <cstdint>
#include <vector>

namespace {

using namespace graze;

template <class A, class B>
float ask(const A& a, const B& b, const PoseOf<A>& pose) {
    PairCache<dimension_of<A>> cache;
    float sum = separation(at(a, pose), b).distance + bounds(at(a, pose)).max.x + mass_properties(a)->volume;
    if (overlaps(at(a, pose), b)) sum += collide(at(a, pose), b)->depth + collide(a, b, cache)->depth;
    for_each_contact(a, b, [&](const ManifoldOf<A>& m) { sum += m.depth; });
    if (const auto hit = raycast(Ray<dimension_of<A>>{pose.position, pose.position}, b)) sum += hit->t;
    if (const auto hit = sweep(a, pose.position, b)) sum += hit->t;
    if (const auto hit = time_of_impact(a, {}, pose, b, {}, {})) sum += hit->t;
    return sum;
}

template <int D, class Broad, class S>
float play(World<D, float, Broad>& world, const AnyShape<D>& level, const S& hero, const Pose<D>& pose) {
    *world.add(level, {.is_static = true});
    const ColliderId id = *world.add(hero, {.is_fast = true});
    *world.set_pose(id, pose);
    collide(world);
    float sum = static_cast<float>(world.events().size());
    world.for_each_contact_of(id, [&](const Contact<D>& contact) { sum += contact.t; });
    world.for_each_overlap(hero, {}, [&](ColliderId) { sum += 1; });
    world.for_each_contact(hero, {}, [&](const WorldManifold<D>& m) { sum += m.depth; });
    if (world.any_hit({pose.position, pose.position})) sum += world.raycast({pose.position, pose.position})->t;
    if (const auto hit = world.sweep(hero, pose.position)) sum += hit->t;
    if (const auto gap = world.closest(hero, 1)) sum += gap->distance;
    WorldCrossing<D> places[2];
    WorldHit<D> hits[2];
    sum += static_cast<float>(world.crossings({pose.position, pose.position}, places) +
                              world.sweep_all(hero, pose.position, hits));
    world.for_each_in_box({}, {}, [&](ColliderId) { sum += 1; });
    *world.set_options(id, {});
    *world.shift_origin(pose.position);
    sum += move_and_slide(world, hero, pose, pose.position).position.x;
    *world.teleport(id, {});
    *world.remove(id);
    return sum;
}

} // namespace

float play_3d(World3& world, const std::vector<Vec3>& points, const std::vector<int>& numbers, const Pose3& pose) {
    const auto hull = *ConvexHull::from_points(points);
    const auto mesh = *TriangleMesh::from_triangles(points, numbers);
    auto field = *HeightField::from_samples(numbers, 2, 2, {1, 1});
    *field.set_height(0, 0, 1);
    const Cylinder pillar{{0, 0, 0}, {0, 1, 0}, 1};
    auto voxels = *VoxelGrid::from_voxels({1, 0}, 2, 1, 1, {1, 1, 1});
    *voxels.set_voxel(1, 0, 0, 2);
    *voxels.set_kind(2, VoxelKind::solid(hull));
    const auto level =
        *Compound3::from_shapes({hull, voxels, at(mesh, pose), scaled(field, 2.0f), rounded(pillar, 1.0f)});
    const Capsule3 hero{{0, 0, 0}, {0, 1, 0}, 1};
    world = World3(world);
    return ask(hero, hull, pose) + ask(hull, level, pose) + ask(Sphere{}, Obb3{}, pose) +
           ask(pillar, HalfSpace3{{0, 1, 0}, 0}, pose) + play(world, AnyShape3(level), hero, pose);
}

float play_2d(const std::vector<Vec2>& points, const std::vector<std::uint8_t>& bytes, const Pose2& pose) {
    auto map = *TileMap::from_tiles(bytes, 2, 2, {1, 1});
    *map.set_tile(0, 0, 2);
    *map.set_kind(2, TileKind::one_way({0, 1}));
    const auto level = *Compound2::from_shapes(
        {map, *Chain::from_points(points), *Compound2::from_outline(points), *PixelMask::from_alpha(bytes, 2, 2)});
    const Aabb2 hero{{0, 0}, {1, 2}};
    World<2, float, UniformGrid<2>> world;
    Bvh<2> broad;
    float sum = 0;
    collide(std::vector{hero}, broad, [&](std::uint32_t, std::uint32_t, const Manifold2& m) { sum += m.depth; });
    return sum + ask(hero, level, pose) + ask(*ConvexPolygon::from_points(points), Circle{}, pose) +
           play(world, AnyShape2(level), hero, pose);
}
