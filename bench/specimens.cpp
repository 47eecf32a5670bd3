#include "specimens.hpp"

#include "workloads/levels.hpp"
#include "workloads/with_graze.hpp"

namespace bench {
namespace {

using with_graze::to_shape;

/// A type whose shapes are `make(shape)`, for each shape in the pool of `kind`.
template <int D, class Make>
Specimens<D> from_pool(const char* name, Family family, Kind kind, Make make) {
    Specimens<D> type{name, family};
    for (const Shape& shape : shape_pool(D, kind)) type.shapes.emplace_back(make(shape));
    return type;
}

template <int D>
Specimens<D> with_parts(const char* name, const graze::AnyShape<D>& shape) {
    return {name, Family::parts, {shape}};
}

/// A grid starts at its corner, so it is moved.
template <int D>
Specimens<D> centred_grid(const char* name, const graze::AnyShape<D>& shape) {
    return with_parts<D>(name, graze::at(shape, {-graze::bounds(shape).center(), {}}));
}

void add_own_types(std::vector<Specimens<2>>& types) {
    const auto ring = converted(shape_pool(2, Kind::hull)[0].points, [](const glm::vec3& p) { return graze::Vec2(p); });
    std::vector<std::uint8_t> disc;
    for (int y = -7; y < 8; y += 2)
        for (int x = -7; x < 8; x += 2) disc.push_back(x * x + y * y < 64 ? 255 : 0);
    const auto tiles = converted(disc, [](std::uint8_t alpha) { return alpha / 255; });
    const graze::AnyShape2 mask = *graze::PixelMask::from_alpha(disc, 8, 8);

    types.push_back(with_parts<2>("chain", *graze::Chain::from_points(ring)));
    types.push_back(centred_grid<2>("tiles", *graze::TileMap::from_tiles(tiles, 8, 8, graze::Vec2(0.125f))));
    types.push_back(centred_grid<2>("mask", graze::scaled(mask, 0.125f)));
}

void add_own_types(std::vector<Specimens<3>>& types) {
    types.push_back(from_pool<3>("cylinder", Family::curved, Kind::cylinder, to_shape<3, Kind::cylinder>));
    types.push_back(from_pool<3>("cone", Family::curved, Kind::cylinder,
                                 [](const Shape& s) { return graze::Cone{-s.half, s.half, 1.5f * s.radius}; }));

    Soup ring = torus(6);
    for (glm::vec3& vertex : ring.vertices) vertex /= 80;
    std::vector<float> heights;
    support::Random random(8);
    for (int i = 0; i < 9 * 9; ++i) heights.push_back(random.between(-0.05f, 0.05f));
    types.push_back(with_parts<3>("mesh", *graze::TriangleMesh::from_triangles(ring.vertices, ring.indices)));
    types.push_back(centred_grid<3>("field", *graze::HeightField::from_samples(heights, 9, 9, graze::Vec2(0.125f))));

    std::vector<int> ball;
    for (int z = -7; z < 8; z += 2)
        for (int y = -7; y < 8; y += 2)
            for (int x = -7; x < 8; x += 2) ball.push_back(x * x + y * y + z * z < 64);
    types.push_back(centred_grid<3>("voxels", *graze::VoxelGrid::from_voxels(ball, 8, 8, 8, graze::Vec3(0.125f))));
}

} // namespace

template <int D>
std::vector<Specimens<D>> all_specimens() {
    using Vec = graze::Vec<D>;
    using Any = graze::AnyShape<D>;
    const auto plain = [](const char* name, Kind kind, auto make) {
        return from_pool<D>(name, Family::plain, kind, make);
    };
    const Vec x = Vec(glm::vec3(1, 0, 0)), y = Vec(glm::vec3(0, 1, 0));
    const Any ball = graze::Ball<D>{Vec(0), 0.25f}, box = graze::Obb<D>{Vec(0), Vec(0.25f), {}};
    const std::vector<Any> cluster{box, graze::at(box, {0.3f * y, {}}), graze::at(ball, {0.3f * x, {}}),
                                   graze::at(ball, {-0.3f * x, {}})};

    std::vector<Specimens<D>> types{
        {"point", Family::plain, {Vec(0)}},
        plain("ball", Kind::ball, to_shape<D, Kind::ball>),
        plain("aabb", Kind::box, [](const Shape& s) { return graze::Aabb<D>{Vec(-s.half), Vec(s.half)}; }),
        plain("obb", Kind::box, to_shape<D, Kind::box>),
        plain("segment", Kind::capsule, [](const Shape& s) { return graze::Segment<D>{Vec(-s.half), Vec(s.half)}; }),
        plain("capsule", Kind::capsule, to_shape<D, Kind::capsule>),
        plain("triangle", Kind::box,
              [&](const Shape& s) {
                  return graze::Triangle<D>{-s.half.x * x - 0.3f * y, s.half.x * x - 0.3f * y, s.half.y * y};
              }),
        {"half", Family::plain, {graze::HalfSpace<D>{y, 0}}},
        from_pool<D>("hull", Family::yardstick, Kind::hull, to_shape<D, Kind::hull>),
        from_pool<D>("rounded", Family::wrapped, Kind::hull,
                     [](const Shape& s) { return graze::rounded(to_shape<D, Kind::hull>(s), 0.1f); }),
        from_pool<D>("ellipse", Family::wrapped, Kind::box,
                     [&](const Shape& s) { return graze::scaled(ball, 4.0f * Vec(s.half)); }),
        with_parts<D>("compound", *graze::Compound<D>::from_shapes(cluster))};
    add_own_types(types);

    std::vector<Specimens<D>> in_order;
    for (const Family family : {Family::plain, Family::curved, Family::yardstick, Family::wrapped, Family::parts})
        for (const Specimens<D>& type : types)
            if (type.family == family) in_order.push_back(type);
    return in_order;
}

template std::vector<Specimens<2>> all_specimens();
template std::vector<Specimens<3>> all_specimens();

} // namespace bench
