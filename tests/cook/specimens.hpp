#pragma once

#include <graze/cook/save.hpp>

#include <string>
#include <utility>
#include <vector>

// One shape of every type, and a world in mid-play. The files in saved/ were made from these and must never change, so
// neither may these: add new ones.

namespace graze::test {

template <int D, class T>
using NamedShapes = std::vector<std::pair<std::string, AnyShape<D, T>>>;

/// From -1 to 1, with the same bits everywhere.
template <class T>
T wave(std::size_t i) {
    return static_cast<T>(static_cast<int>(i * i * 37 % 101) - 50) / 50;
}

template <int D, class T>
Vec<D, T> wave_vector(std::size_t i) {
    return Vec<D, T>(Vec<3, T>(wave<T>(3 * i + 1), wave<T>(5 * i + 2), wave<T>(7 * i + 3)));
}

template <int D, class T>
Pose<D, T> wave_pose(std::size_t i) {
    if constexpr (D == 2) return {wave_vector<2, T>(i), Rotation<2, T>::from_angle(3 * wave<T>(i))};
    else return {wave_vector<3, T>(i), Rotation<3, T>::from_axis_angle({1, 2, 2}, 3 * wave<T>(i))};
}

template <int D, class T>
NamedShapes<D, T> convex_specimens() {
    using Any = AnyShape<D, T>;
    const auto v = wave_vector<D, T>;
    const auto pose = wave_pose<D, T>;
    std::vector<Vec<D, T>> cloud;
    for (std::size_t i = 0; i < 20; ++i) cloud.push_back(v(i));
    const Any hull = *Hull<D, T>::from_points(cloud);
    const Aabb<D, T> box{Vec<D, T>(-1), Vec<D, T>(T(0.5))};
    NamedShapes<D, T> all{{"point", v(1)},
                          {"ball", Ball<D, T>{v(2), 1}},
                          {"aabb", box},
                          {"obb", Obb<D, T>{v(3), Vec<D, T>(T(0.7)), pose(3).rotation}},
                          {"segment", Segment<D, T>{v(4), v(5)}},
                          {"capsule", Capsule<D, T>{v(6), v(7), T(0.3)}},
                          {"triangle", Triangle<D, T>{v(8), v(9), v(10)}},
                          {"hull", hull},
                          {"posed", at(hull, pose(11))},
                          {"rounded", rounded(box, T(0.25))},
                          {"scaled", scaled(Capsule<D, T>{v(6), v(7), T(0.3)}, v(12))},
                          {"nest", at(rounded(at(Any(rounded(hull, T(0.1))), pose(13)), T(0.2)), pose(14))}};
    if constexpr (D == 3) {
        all.emplace_back("cylinder", BasicCylinder<T>{v(15), v(16), T(0.6)});
        all.emplace_back("cone", BasicCone<T>{v(17), v(18), T(0.6)});
    }
    return all;
}

template <class T>
BasicTriangleMesh<T> bumpy_mesh(std::uint32_t side, bool is_deformable) {
    std::vector<Vec<3, T>> vertices;
    std::vector<std::uint32_t> indices;
    for (std::uint32_t i = 0; i < side * side; ++i) {
        vertices.push_back(Vec<3, T>(i % side, wave<T>(i), i / side) * T(0.5) - Vec<3, T>(1, 0, 1));
        if (i % side != 0 && i >= side)
            indices.insert(indices.end(), {i, i - side, i - 1, i - 1, i - side, i - side - 1});
    }
    std::vector<std::uint32_t> materials(indices.begin(), indices.begin() + std::ssize(indices) / 3);
    return *BasicTriangleMesh<T>::from_triangles(vertices, indices, {0, is_deformable, materials, is_deformable});
}

template <int D, class T>
NamedShapes<D, T> specimens() {
    using Any = AnyShape<D, T>;
    NamedShapes<D, T> all = convex_specimens<D, T>();
    std::vector<Any> children;
    for (const auto& [name, shape] : all) children.push_back(shape);
    const Any compound = *Compound<D, T>::from_shapes(children);
    const Any twice = *Compound<D, T>::from_shapes({at(compound, wave_pose<D, T>(20)), scaled(compound, T(-0.5))});
    all.emplace_back("half-space", HalfSpace<D, T>{wave_vector<D, T>(19), T(0.25)});
    all.emplace_back("compound",
                     *Compound<D, T>::from_shapes({at(Any(at(twice, wave_pose<D, T>(21))), wave_pose<D, T>(22))}));

    std::vector<std::uint8_t> cells(90);
    for (std::size_t i = 0; i < cells.size(); ++i) cells[i] = static_cast<std::uint8_t>(i * i % 7 % 5);
    const Vec<D, T> cell(T(0.5));
    const std::vector<NumberedKind<D, T>> kinds{{4, CellKind<D, T>::solid(scaled(compound, T(0.1)))},
                                                {2, CellKind<D, T>::one_way(cell, Ball<D, T>{cell / T(2), T(0.2)})},
                                                {300, CellKind<D, T>::one_way(-cell)},
                                                {3, CellKind<D, T>::empty()}};
    if constexpr (D == 2) {
        auto map = *BasicTileMap<T>::from_tiles(cells, 9, 10, cell);
        *map.set_kinds(kinds);
        *map.set_tile(1, 1, 4, {.x = true, .diagonal = true});
        all.emplace_back("tile-map", map);
        all.emplace_back("pixel-mask", *BasicPixelMask<T>::from_alpha(cells, 10, 9, {.threshold = 2}));
        all.emplace_back("chain", *BasicChain<T>::from_points({{-1, 0}, {1, -1}, {2, 2}}, {true, true}));
    } else {
        auto grid = *BasicVoxelGrid<T>::from_voxels(cells, 3, 5, 6, cell);
        *grid.set_kinds(kinds);
        all.emplace_back("voxel-grid", grid);
        auto field = *BasicHeightField<T>::from_samples(cells, 9, 10, {T(0.5), T(0.25)}, {T(0.125), T(-0.5)});
        *field.set_hole(1, 2);
        *field.set_material(2, 1, 77);
        all.emplace_back("height-field", field);
        all.emplace_back("mesh", bumpy_mesh<T>(6, false));
        all.emplace_back("deformable-mesh", bumpy_mesh<T>(4, true));
    }
    return all;
}

/// Changes a world in all ways, as a function of `frame` and of what is in it.
template <int D, class T, class Broad>
void stir(World<D, T, Broad>& world, std::size_t frame, const NamedShapes<D, T>& shapes) {
    std::vector<ColliderId> ids;
    world.for_each_collider([&](ColliderId id) { ids.push_back(id); });
    for (const ColliderId id : ids) {
        const std::size_t n = frame * 31 + std::size_t{id.index} * 7;
        Pose<D, T> pose = *world.pose(id);
        pose.position += wave_vector<D, T>(n) * (id.index % 3 == 0 ? T(0.6) : T(0.002));
        if (n % 23 == 0) *world.remove(id);
        else if (n % 29 == 0) *world.set_enabled(id, !world.is_enabled(id));
        else if (n % 11 == 0 || (!world.options(id)->is_static && id.index % 5 != 4)) *world.set_pose(id, pose);
    }
    for (std::size_t n = frame * 13; world.size() < 14 + frame % 3; ++n) {
        *world.add(shapes[n % shapes.size()].second, {.pose = wave_pose<D, T>(n),
                                                      .layers = 1 + n % 2,
                                                      .group = n % 9 == 0 ? 5U : 0U,
                                                      .is_static = n % 4 == 1,
                                                      .is_trigger = n % 5 == 2,
                                                      .is_fast = n % 7 == 3,
                                                      .one_way = n % 6 == 4 ? wave_vector<D, T>(n) : Vec<D, T>(0),
                                                      .user = n,
                                                      .margin = n % 3 == 0 ? T(0.02) : 0,
                                                      .merge_contacts = n % 8 == 6});
    }
    if (frame % 10 == 6) *world.shift_origin(wave_vector<D, T>(frame));
}

/// Just after a step, with pairs that begin, stay and end.
template <int D, class T>
World<D, T> specimen_world() {
    World<D, T> world;
    *world.set_contact_reuse(T(0.01));
    for (std::size_t frame = 0; frame < 9; ++frame) {
        stir(world, frame, convex_specimens<D, T>());
        collide(world);
    }
    return world;
}

} // namespace graze::test
