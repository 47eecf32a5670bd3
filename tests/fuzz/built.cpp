// Feeds each factory, and holds what it builds or refuses against what went in.

#include "edits.hpp"
#include "specimen.hpp"

#include <graze/composite/chain.hpp>
#include <graze/composite/compound.hpp>
#include <graze/composite/height_field.hpp>
#include <graze/composite/pixel_mask.hpp>
#include <graze/composite/tile_map.hpp>
#include <graze/composite/triangle_mesh.hpp>
#include <graze/composite/voxel_grid.hpp>
#include <graze/query/contains.hpp>
#include <graze/query/detail/parts/level.hpp>

#include <algorithm>

namespace fuzz {

namespace {

template <int D>
using Points = std::vector<Vec<D>>;

/// Seldom under `least`, since a refusal ends a case.
std::size_t draw_size(Input& in, std::size_t least, std::size_t most) {
    return in.one_in(32) ? in.below(least) : least + in.below(most - least + 1);
}

/// The columns or rows of a grid, which may also be absurd.
std::size_t draw_side(Input& in, std::size_t least, std::size_t most) {
    const std::size_t side = in.one_in(16) ? in.whole(least) : draw_size(in, least, most);
    in.say("  by", {static_cast<double>(side)});
    return side;
}

template <int D>
Points<D> draw_points(Input& in, std::size_t least, std::size_t most) {
    Points<D> points(draw_size(in, least, most), Vec<D>(0));
    for (Vec<D>& p : points) p = in.point<D>();
    return points;
}

template <int D>
bool are_finite(const Points<D>& points) {
    return std::all_of(points.begin(), points.end(), [](const Vec<D>& p) { return is_finite(p); });
}

/// The length of a list for a grid: the right one, unless the grid is absurd or the input says otherwise.
std::size_t draw_count(Input& in, std::size_t columns, std::size_t rows, std::size_t longest = 4096) {
    const bool is_sane = columns <= longest && rows <= longest && columns * rows <= longest;
    return is_sane && !in.one_in(32) ? columns * rows : in.below(8);
}

/// Takes a factory's result, and says whether there was one.
template <int D, class Built>
bool adopt(Input& in, Specimen<D>& s, const graze::Result<Built>& built) {
    if (built) s.shape = *built;
    else in.require(*built.error().message != '\0', "a refusal has a message");
    return built.has_value();
}

template <int D>
Specimen<D> draw_hull(Input& in, std::size_t most) {
    in.say("hull");
    const Points<D> points = draw_points<D>(in, 1, most);
    const auto hull = graze::Hull<D, Real>::from_points(points, &in.memory);
    in.require(hull.has_value() == (!points.empty() && are_finite<D>(points)), "a hull takes any finite points");
    Specimen<D> s;
    if (!adopt(in, s, hull)) return s;
    measure(in, s);

    const auto vertices = hull->vertices();
    for (const Vec<D>& v : vertices)
        in.require(std::find(points.begin(), points.end(), v) != points.end(),
                   "a hull's vertices are among its points");
    const auto top = [](std::span<const Vec<D>> some, const Vec<D>& direction) {
        double highest = -infinity;
        for (const Vec<D>& p : some)
            highest = std::max(highest, glm::dot(glm::vec<D, double>(p), glm::vec<D, double>(direction)));
        return highest;
    };
    const double rounding = 32 * epsilon * s.reach;
    for (std::size_t i = 1; in.is_ordinary() && i < points.size(); ++i) {
        const Vec<D> direction = points[i] - points[i - 1];
        in.require(top(points, direction) - top(vertices, direction) <= rounding * length_of(direction),
                   "a hull holds its points");
    }
    if constexpr (D == 3) {
        for (std::size_t i = 0; i < hull->face_count(); ++i) {
            const Vec<3> normal = hull->face_normal(i);
            in.require(is_unit(normal) && hull->face(i).size() >= 3, "a face has a unit normal and three corners");
            for (const std::uint32_t corner : hull->face(i)) {
                in.require(corner < vertices.size(), "a face names vertices");
                const double below = top(points, normal) - top(vertices.subspan(corner, 1), normal);
                in.require(!in.is_ordinary() || below <= rounding, "no point is above a face", {below, rounding});
            }
        }
    }
    return s;
}

template <int D>
Specimen<D> draw_compound(Input& in, std::size_t most, int depth) {
    Specimen<D> s{.has_parts = true};
    std::vector<graze::AnyShape<D, Real>> children(draw_size(in, 1, most / 8 + 3));
    in.say("compound of", {static_cast<double>(children.size())});
    bool are_fit = !children.empty();
    for (auto& shape : children) {
        const Specimen<D> child = draw_shape<D>(in, depth - 1);
        shape = child.shape;
        are_fit &= validate(shape) && !child.is_endless;
        s.reach = std::max(s.reach, child.reach);
        s.stretch = std::max(s.stretch, child.stretch);
        s.is_curved |= child.is_curved;
        s.is_smooth |= child.is_smooth;
        s.is_one_sided |= child.is_one_sided;
        s.may_be_empty |= child.may_be_empty;
    }
    in.say("end of compound");
    const bool is_built = adopt(in, s, graze::Compound<D, Real>::from_shapes(children, &in.memory));
    in.require(is_built == are_fit || (are_fit && !in.is_ordinary()), "a compound takes valid, bounded children");
    return s;
}

double area_of(std::span<const Vec<2>> ring) {
    double twice = 0;
    for (std::size_t i = 2; i < ring.size(); ++i) {
        const glm::dvec2 u = glm::dvec2(ring[i - 1]) - glm::dvec2(ring[0]);
        const glm::dvec2 v = glm::dvec2(ring[i]) - glm::dvec2(ring[0]);
        twice += u.x * v.y - u.y * v.x;
    }
    return std::abs(twice) / 2;
}

Specimen<2> draw_outline(Input& in, std::size_t most) {
    // Points in their order of drawing nearly always cross; in their order about a centre they seldom do.
    const auto draw_ring = [&](std::size_t count) {
        Points<2> ring = draw_points<2>(in, 3, count);
        if (in.one_in(4) || !are_finite<2>(ring)) return ring;
        glm::dvec2 center(0);
        for (const Vec<2>& p : ring) center += glm::dvec2(p) / static_cast<double>(ring.size());
        const auto angle = [&](const Vec<2>& p) { return std::atan2(p.y - center.y, p.x - center.x); };
        std::sort(ring.begin(), ring.end(), [&](const Vec<2>& p, const Vec<2>& q) { return angle(p) < angle(q); });
        in.say("  in order");
        for (const Vec<2>& p : ring) in.say("   ", {p.x, p.y});
        return ring;
    };
    in.say("outline");
    const Points<2> ring = draw_ring(most);
    std::vector<Points<2>> holes(in.one_in(2) ? in.below(4) : 0);
    double area = area_of(ring);
    std::size_t count = ring.size();
    for (Points<2>& hole : holes) {
        in.say("  hole");
        hole = draw_ring(most / 2);
        area -= area_of(hole);
        count += hole.size();
    }

    const auto outline = graze::Compound<2, Real>::from_outline(ring, holes, &in.memory);
    Specimen<2> s{.has_parts = true};
    if (!adopt(in, s, outline)) {
        in.require(outline.error().index <= count && outline.error().other_index <= count, "an error names a point");
        return s;
    }
    measure(in, s);
    for (std::size_t i = 0; i < outline->child_count(); ++i)
        area -= area_of(graze::detail::form_of(outline->child(i)).hull.data->vertices);
    in.require(!in.is_ordinary() || std::abs(area) <= 1e-12 * s.reach * s.reach, "the parts cover an outline", {area});
    return s;
}

Specimen<2> draw_chain(Input& in, std::size_t most) {
    const graze::ChainOptions options{in.one_in(2), in.one_in(4)};
    in.say(options.closed ? "closed chain" : "chain");
    const Points<2> points = draw_points<2>(in, 2, most);
    if (options.one_sided) in.say("  one-sided");
    const auto chain = graze::BasicChain<Real>::from_points(points, options, &in.memory);
    const bool has_length = std::adjacent_find(points.begin(), points.end(), std::not_equal_to()) != points.end();
    Specimen<2> s{.has_parts = true, .is_one_sided = options.one_sided};
    in.require(adopt(in, s, chain) == (has_length && are_finite<2>(points)), "a chain takes finite points that differ");
    in.require(!chain || std::equal(points.begin(), points.end(), chain->points().begin(), chain->points().end()),
               "a chain keeps its points");
    return s;
}

/// Nesting multiplies: a few bytes can ask for a grid of grids of grids, with a million parts that all touch. Honest
/// work on two of those would pass for a hang.
template <int D>
bool fits_in_cells(const Specimen<D>& body, std::size_t cells) {
    if (!validate(body.shape) || !body.has_parts) return true;
    std::size_t parts = 0;
    return graze::detail::FormLevel<D, Real>(graze::detail::form_of(body.shape))
        .parts_in(bounds(body.shape), [&](const graze::detail::Part<D, Real>&) { return (parts += cells) <= 200; });
}

template <int D, class Grid>
void set_some_kind(Input& in, Specimen<D>& s, Grid& grid, std::size_t cells, int depth) {
    using Kind = graze::CellKind<D, Real>;
    in.say("  set kind");
    const auto number = static_cast<std::int64_t>(in.one_in(64) ? in.whole(4) : in.below(4));
    const Specimen<D> body = depth > 0 && !in.one_in(4) ? draw_shape<D>(in, depth - 1) : Specimen<D>{};
    if (!fits_in_cells(body, cells)) return in.say("  which is left out");
    Kind kind = validate(body.shape) ? Kind::solid(body.shape) : in.one_in(2) ? Kind::empty() : Kind::solid();
    const bool is_one_way = in.one_in(4);
    in.say(is_one_way ? "  as one-way kind" : "  as kind", {static_cast<double>(number)});
    if (is_one_way) kind = in.one_in(2) ? Kind::one_way(in.factors<D>()) : Kind::one_way(in.factors<D>(), body.shape);
    if (!grid.set_kind(number, kind)) return;
    s.reach = std::max(s.reach, body.reach);
    s.is_curved |= body.is_curved;
    s.is_smooth |= body.is_smooth;
    s.is_one_sided |= is_one_way || body.is_one_sided;
}

Specimen<3> draw_voxel_grid(Input& in, std::size_t most, int depth) {
    in.say("voxel grid");
    const std::size_t columns = draw_side(in, 1, most);
    const std::size_t rows = draw_side(in, 1, most / 2);
    const std::size_t layers = 1 + in.below(5);
    const Vec<3> cell_size{in.length(), in.length(), in.length()};
    in.say("  layers", {static_cast<double>(layers)});
    std::vector<std::int64_t> voxels(draw_count(in, columns, rows, most * most / 2) * layers);
    const auto draw_voxel = [&] { return static_cast<std::int64_t>(in.whole(4)); };
    for (std::size_t i = 0; i < voxels.size(); ++i) voxels[i] = i < most ? draw_voxel() : voxels[i % most];
    auto grid = graze::BasicVoxelGrid<Real>::from_voxels(voxels, columns, rows, layers, cell_size, &in.memory);
    Specimen<3> s{.has_parts = true, .may_be_empty = true};
    if (!adopt(in, s, grid)) return s;
    in.require(voxels.size() == columns * rows * layers, "a voxel grid has a voxel for each cell");

    const auto original = *grid;
    std::vector<std::int64_t> edited = voxels;
    for (std::uint32_t edits = in.below(4); edits > 0; --edits) {
        if (in.one_in(2)) {
            set_some_kind(in, s, *grid, voxels.size(), depth);
            continue;
        }
        in.say("  set voxel");
        const std::size_t x = in.whole(columns + 1);
        const std::size_t y = in.whole(rows + 1);
        const std::size_t z = in.whole(layers + 1);
        const std::int64_t voxel = draw_voxel();
        const bool fits = x < columns && y < rows && z < layers && voxel >= 0 && voxel <= grid->max_kind;
        in.require(grid->set_voxel(x, y, z, voxel).has_value() == fits, "a voxel is set if it fits");
        if (fits) edited[(z * rows + y) * columns + x] = voxel;
    }
    for (std::size_t i = 0; i < voxels.size(); ++i)
        in.require(grid->voxel(i % columns, i / columns % rows, i / columns / rows) == edited[i] &&
                       original.voxel(i % columns, i / columns % rows, i / columns / rows) == voxels[i],
                   "only an edit that succeeds changes a voxel, and not in a copy");
    s.shape = *grid;
    return s;
}

Specimen<2> draw_tile_map(Input& in, std::size_t most, int depth) {
    in.say("tile map");
    const std::size_t columns = draw_side(in, 1, most);
    const std::size_t rows = draw_side(in, 1, most / 2);
    const Vec<2> cell_size{in.length(), in.length()};
    in.say("  tiles");
    std::vector<std::int64_t> tiles(draw_count(in, columns, rows));
    const auto draw_tile = [&] { return static_cast<std::int64_t>(in.whole(4)); };
    for (std::size_t i = 0; i < tiles.size(); ++i) tiles[i] = i < most ? draw_tile() : tiles[i % most];
    auto map = graze::BasicTileMap<Real>::from_tiles(tiles, columns, rows, cell_size, &in.memory);
    Specimen<2> s{.has_parts = true, .may_be_empty = true};
    if (!adopt(in, s, map)) return s;
    in.require(tiles.size() == columns * rows, "a tile map has a tile for each cell");

    const auto original = *map;
    std::vector<std::int64_t> edited = tiles;
    for (std::uint32_t edits = in.below(4); edits > 0; --edits) {
        if (in.one_in(2)) {
            in.say("  set tile");
            const std::size_t column = in.whole(columns + 1);
            const std::size_t row = in.whole(rows + 1);
            const std::int64_t tile = draw_tile();
            const bool fits = column < columns && row < rows && tile >= 0 && tile <= map->max_kind;
            const graze::TileFlip flip{in.one_in(4), in.one_in(4), in.one_in(4)};
            in.say("  flip", {flip.x ? 1.0 : 0.0, flip.y ? 1.0 : 0.0, flip.diagonal ? 1.0 : 0.0});
            // The diagonal flip of an oblong cell makes a circle an ellipse.
            if (flip.diagonal && cell_size.x != cell_size.y) s.is_curved = s.is_smooth = true;
            in.require(map->set_tile(column, row, tile, flip).has_value() == fits, "a tile is set if it fits");
            if (fits) edited[row * columns + column] = tile;
            continue;
        }
        set_some_kind(in, s, *map, tiles.size(), depth);
    }
    for (std::size_t i = 0; i < tiles.size(); ++i)
        in.require(map->tile(i % columns, i / columns) == edited[i] &&
                       original.tile(i % columns, i / columns) == tiles[i],
                   "only an edit that succeeds changes a tile, and not in a copy");
    s.shape = *map;
    return s;
}

Specimen<2> draw_mask(Input& in, std::size_t most, int depth) {
    in.say("mask");
    const std::size_t columns = draw_side(in, 1, in.one_in(4) ? 140 : most);
    const std::size_t rows = draw_side(in, 1, most);
    graze::AlphaOptions options;
    std::size_t count = draw_count(in, columns, rows);
    if (in.one_in(4)) {
        options = {in.whole(5), in.whole(4), in.whole(4 * most), in.byte()};
        count *= 1 + in.below(4);
    }
    in.say("  runs");
    std::vector<std::uint8_t> bytes;
    for (std::uint8_t alpha = 255; bytes.size() < count; alpha = static_cast<std::uint8_t>(255 - alpha))
        bytes.resize(in.is_spent() ? count : std::min(count, bytes.size() + in.whole(count / most + 4) % 256), alpha);
    auto mask = graze::BasicPixelMask<Real>::from_alpha(bytes, columns, rows, options, &in.memory);
    Specimen<2> s{.has_parts = true, .may_be_empty = true};
    if (!adopt(in, s, mask)) return s;

    const std::size_t row_stride = options.row_stride != 0 ? options.row_stride : columns * options.pixel_stride;
    for (std::size_t i = 0; i < columns * rows; ++i) {
        const std::size_t at = options.offset + i % columns * options.pixel_stride + i / columns * row_stride;
        const bool is_solid = mask->is_solid(i % columns, i / columns);
        in.require(at < bytes.size() && is_solid == (bytes[at] >= options.threshold), "a mask has its image's pixels");
    }
    for (std::uint32_t edits = depth > 0 ? in.below(3) : 0; edits > 0; --edits) edit_mask(in, *mask);
    if (in.one_in(4)) trace_mask(in, *mask);
    in.say("  normal at");
    const Vec<2> place = in.point<2>();
    const auto normal = mask->smooth_normal(place, in.length());
    in.require(!normal || is_unit(*normal), "a smooth normal is unit");
    s.may_be_empty = bounds(*mask).size().x == 0;
    s.shape = *mask;
    return s;
}

Specimen<3> draw_mesh(Input& in, std::size_t most) {
    in.say("mesh");
    const Points<3> vertices = draw_points<3>(in, 3, most);
    in.say("  indices");
    std::vector<std::size_t> indices(std::size_t{3} * draw_size(in, 1, most > 8 ? 3 * most : most) +
                                     (in.one_in(64) ? 1 : 0));
    for (std::size_t i = 0; i < indices.size(); ++i) {
        const std::size_t count = std::max<std::size_t>(vertices.size(), 1);
        indices[i] = i < 12 ? in.whole(count) : (in.byte() + i / 3 + i % 3) % count;
        if (i >= 12) in.say("   ", {static_cast<double>(indices[i])});
    }
    const std::vector<std::uint32_t> materials(in.one_in(4) ? indices.size() / 3 + in.below(8) / 7 : 0, 7);
    in.say("  welded by");
    const graze::MeshOptions<Real> options{in.one_in(4) ? in.length() : 0, in.one_in(4), materials, in.one_in(2)};
    if (options.cull_back_faces) in.say("  one-sided");
    auto mesh = graze::BasicTriangleMesh<Real>::from_triangles(vertices, indices, options, &in.memory);
    const bool is_fit = are_finite<3>(vertices) && !indices.empty() && indices.size() % 3 == 0 &&
                        *std::max_element(indices.begin(), indices.end()) < vertices.size() &&
                        options.weld_distance >= 0 && options.weld_distance < infinity &&
                        (materials.empty() || materials.size() == indices.size() / 3);
    Specimen<3> s{.has_parts = true, .is_one_sided = options.cull_back_faces};
    in.require(adopt(in, s, mesh) == is_fit, "a mesh takes finite vertices and indices that name them");
    if (!mesh) return s;

    for (std::size_t i = 0; i < indices.size() / 3; ++i) {
        const graze::Triangle<3, Real> t = mesh->triangle(i);
        const Vec<3> corners[] = {t.a, t.b, t.c};
        for (std::size_t k = 0; k < 3; ++k) {
            const double moved = glm::distance(glm::dvec3(corners[k]), glm::dvec3(vertices[indices[3 * i + k]]));
            in.require(!in.is_ordinary() || moved <= options.weld_distance * (1 + 4 * epsilon),
                       "a mesh keeps its triangles, to the weld distance");
        }
        in.require(is_finite(mesh->barycentrics(i, t.b)) || !in.is_ordinary(), "barycentrics are finite");
        in.require(mesh->material(i) == (materials.empty() ? 0 : 7), "a mesh keeps its materials");
    }
    if (options.deformable) deform_mesh(in, *mesh, vertices);
    in.require(contains(*mesh, mesh->triangle(0).b), "a mesh holds its corners");
    in.say("  holds");
    const Vec<3> place = in.point<3>();
    in.require(!contains(*mesh, place) || contains(bounds(*mesh), place), "a mesh holds nothing outside its bounds");
    s.shape = *mesh;
    return s;
}

void edit_field(Input& in, graze::BasicHeightField<Real>& field, Specimen<3>& s) {
    const graze::BasicHeightField<Real> before = field;
    const bool opens = in.one_in(2);
    in.say(opens ? "  holes" : "  heights");
    const graze::GridRegion region{in.whole(field.columns()), in.whole(field.rows()), in.whole(4), in.whole(4)};
    std::vector<Real> heights(opens ? 0 : draw_count(in, region.columns, region.rows) % 16);
    for (Real& height : heights) height = in.coordinate();
    const bool is_done =
        (opens ? field.set_holes(region, !in.one_in(4)) : field.set_heights(region, heights)).has_value();
    s.may_be_empty |= opens && is_done;

    for (std::size_t row = 0; row < field.rows(); ++row) {
        for (std::size_t column = 0; column < field.columns(); ++column) {
            const std::size_t x = column - region.column;
            const std::size_t z = row - region.row;
            const bool is_edited = is_done && x < region.columns && z < region.rows;
            const Real wanted = is_edited && !opens ? heights[z * region.columns + x] : before.height(column, row);
            const bool is_cell = column + 1 < field.columns() && row + 1 < field.rows();
            in.require(field.height(column, row) == wanted &&
                           (is_edited || !is_cell || field.is_hole(column, row) == before.is_hole(column, row)),
                       "an edit changes its region if it succeeds, and nothing else");
        }
    }
}

Specimen<3> draw_field(Input& in, std::size_t most) {
    in.say("height field");
    const std::size_t columns = draw_side(in, 2, most);
    const std::size_t rows = draw_side(in, 2, most / 2);
    const Vec<2> cell_size{in.length(), in.length()};
    in.say("  samples");
    std::vector<Real> samples(draw_count(in, columns, rows));
    for (std::size_t i = 0; i < samples.size(); ++i) samples[i] = i <= most ? in.coordinate() : samples[i % (most + 1)];
    in.say("  scale");
    using Scale = graze::HeightScale<Real>;
    const Scale scale = in.one_in(4) ? Scale{in.factor(), in.coordinate()} : Scale{};
    auto field = graze::BasicHeightField<Real>::from_samples(samples, columns, rows, cell_size, scale, &in.memory);
    Specimen<3> s{.has_parts = true};
    if (!adopt(in, s, field)) return s;
    in.require(samples.size() == columns * rows, "a height field has a sample for each place");

    for (std::uint32_t edits = in.below(3); edits > 0; --edits) edit_field(in, *field, s);
    in.say("  material of");
    const std::size_t column = in.whole(columns);
    const std::size_t row = in.whole(rows);
    const bool is_cell = column < columns - 1 && row < rows - 1;
    in.require(field->set_material(column, row, 7).has_value() == is_cell &&
                   (!is_cell || field->material(column, row) == 7),
               "a cell takes a material");
    in.say("  sampled at");
    const Vec<2> place = in.point<2>();
    for (const auto& ground : {field->sample(place), field->sample_smooth(place)})
        in.require(!ground || (is_finite(place) && std::isfinite(ground->height) && is_unit(ground->normal)),
                   "a sample has a finite height and a unit normal");
    s.shape = *field;
    return s;
}

template <int D>
Specimen<D> draw_some(Input& in, std::size_t most, int depth) {
    const std::uint32_t kind = in.below(D == 2 ? 7 : 6);
    if (kind == 2 && depth > 0) return draw_compound<D>(in, most, depth);
    if (kind <= 2) return draw_hull<D>(in, most);
    if constexpr (D == 3) {
        if (kind == 5) return draw_voxel_grid(in, most, depth);
        return kind == 3 ? draw_mesh(in, most) : draw_field(in, most);
    } else {
        if (kind == 3) return draw_outline(in, most);
        if (kind == 4) return draw_chain(in, most);
        return kind == 5 ? draw_tile_map(in, most, depth) : draw_mask(in, most, depth);
    }
}

} // namespace

template <int D>
Specimen<D> draw_built(Input& in, std::size_t most, int depth) {
    Specimen<D> s = draw_some<D>(in, most, depth);
    measure(in, s);
    return s;
}

template Specimen<2> draw_built(Input&, std::size_t, int);
template Specimen<3> draw_built(Input&, std::size_t, int);

} // namespace fuzz
