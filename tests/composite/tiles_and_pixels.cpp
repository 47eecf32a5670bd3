#include "catch.hpp"
#include "support/expect.hpp"

#include <graze/graze.hpp>

#include <set>

using namespace graze;

namespace {

using Bytes = std::vector<std::uint8_t>;

struct Dice {
    std::mt19937 engine{5};

    int below(int count) { return static_cast<int>(engine() % static_cast<unsigned>(count)); }
    float between(float low, float high) { return low + (high - low) * static_cast<float>(below(1 << 20)) * 0x1p-20F; }
    Vec2 in(const Aabb2& box) { return {between(box.min.x, box.max.x), between(box.min.y, box.max.y)}; }
    Vec2 within(float reach) { return in({Vec2(-reach), Vec2(reach)}); }

    AnyShape2 shape(const Vec2& p, float size) {
        switch (below(8)) {
        case 0: return p;
        case 1: return Circle{p, between(0, size)};
        case 2: return Aabb2::from_corner_size(p, within(size));
        case 3: return Obb2{p, in({Vec2(0), Vec2(size)}), Rotation2::from_angle(between(0, 7))};
        case 4: return Segment2{p, p + within(size)};
        case 5: return Capsule2{p, p + within(size), between(0, size / 2)};
        case 6: return Triangle2{p, p + within(size), p + within(size)};
        default: return *ConvexPolygon::from_points({p, p + within(size), p + within(size), p + within(size)});
        }
    }
};

struct Placement {
    Vec2 scale{1};
    Pose2 pose{};

    template <class S>
    AnyShape2 operator()(const S& shape) const {
        if (scale == Vec2(1)) return at(shape, pose);
        return at(scaled(shape, scale), pose);
    }
};

const Placement placements[] = {{},
                                {Vec2(1), {{3.3F, -7}}},
                                {Vec2(1), {{3, 1}, Rotation2::from_angle(0.7F)}},
                                {{1, -1}, {{0, 2}}},
                                {{-1.5F, 0.75F}, {{1, 2}, Rotation2::from_angle(-2)}}};

struct Image {
    int columns, rows;
    Bytes alpha = Bytes(static_cast<std::size_t>(columns * rows));

    void set(int x, int y, bool solid) { alpha[static_cast<unsigned>(y * columns + x)] = solid ? 255 : 0; }
    [[nodiscard]] bool has(int x, int y) const {
        return x >= 0 && y >= 0 && x < columns && y < rows && alpha[static_cast<unsigned>(y * columns + x)] != 0;
    }
    [[nodiscard]] Vec2 corner(std::uint32_t element) const {
        return {static_cast<int>(element) % columns, static_cast<int>(element) / columns};
    }
    [[nodiscard]] PixelMask mask() const {
        return *PixelMask::from_alpha(alpha, static_cast<std::size_t>(columns), static_cast<std::size_t>(rows));
    }
};

/// Discs that are added and cut away, and specks.
Image blobs(Dice& dice, int columns, int rows) {
    Image image{columns, rows};
    for (int i = 0; i < 8; ++i) {
        const Vec2 center = dice.in({Vec2(0), Vec2(columns, rows)});
        const float radius = dice.between(1, i % 3 == 2 ? 4.0F : 10.0F);
        for (int y = 0; y < rows; ++y)
            for (int x = 0; x < columns; ++x)
                if (glm::distance(Vec2(x, y), center) < radius) image.set(x, y, i % 3 != 2);
        image.set(dice.below(columns), dice.below(rows), true);
    }
    return image;
}

/// The parts of a shape, each as a shape of its own.
using Pieces = std::vector<std::pair<std::uint32_t, AnyShape2>>;

Pieces pieces_of(const Image& image, const Placement& place) {
    Pieces pieces;
    for (std::uint32_t i = 0; i < image.alpha.size(); ++i)
        if (image.alpha[i] != 0) pieces.emplace_back(i, place(Aabb2{image.corner(i), image.corner(i) + 1.0F}));
    return pieces;
}

const AnyShape2& piece(const Pieces& pieces, const PartId& id) {
    const auto found = std::find_if(pieces.begin(), pieces.end(), [&](const auto& p) { return p.first == id.element; });
    REQUIRE(found != pieces.end());
    return found->second;
}

void check_against_pieces(const AnyShape2& whole, const Pieces& pieces, Dice& dice, float size, int count) {
    constexpr float tolerance = 1e-3F;
    const Aabb2 region = expand(bounds(whole), size);
    for (int i = 0; i < count; ++i) {
        const AnyShape2 shape = dice.shape(dice.in(region), size);
        const Ray2 ray{dice.in(region), dice.within(1)};
        const Vec2 way = dice.within(4 * size);
        float nearest = expect::inf;
        float ray_t = expect::inf;
        float sweep_t = expect::inf;
        for (const auto& each : pieces) {
            nearest = std::min(nearest, separation(each.second, shape).distance);
            if (const auto hit = raycast(ray, each.second)) ray_t = std::min(ray_t, hit->t);
            if (const auto hit = sweep(shape, way, each.second)) sweep_t = std::min(sweep_t, hit->t);
        }
        CAPTURE(i, nearest, ray_t, sweep_t);
        REQUIRE(overlaps(whole, shape) == (nearest <= 0));
        REQUIRE(collide(shape, whole).has_value() == (nearest <= 0));
        for (const float margin : {0.0F, size / 2}) {
            int contacts = 0;
            for_each_contact(shape, whole,
                             [&](const Manifold2& m) {
                                 ++contacts;
                                 CHECK(separation(piece(pieces, m.part_b), shape).distance <= margin + tolerance);
                             },
                             {.margin = margin});
            if (std::abs(nearest - margin) > tolerance) CHECK((contacts > 0) == (nearest < margin));
        }
        if (nearest > 0) {
            const Separation2 apart = separation(whole, shape);
            CHECK(std::abs(apart.distance - nearest) < tolerance);
            CHECK(std::abs(separation(piece(pieces, apart.part_a), shape).distance - nearest) < tolerance);
        }
        const auto seen = raycast(ray, whole);
        REQUIRE(seen.has_value() == (ray_t < expect::inf));
        if (seen) {
            CHECK(std::abs(seen->t - ray_t) * glm::length(ray.direction) < tolerance);
            CHECK(separation(piece(pieces, seen->part), seen->point).distance < tolerance);
        }
        const auto swept = sweep(shape, way, whole);
        REQUIRE(swept.has_value() == (sweep_t < expect::inf));
        if (swept) CHECK(std::abs(swept->t - sweep_t) < tolerance);
        if (swept && swept->t == 0) CHECK(separation(piece(pieces, swept->part), shape).distance < tolerance);
        if (swept && swept->t > 0) CHECK(separation(piece(pieces, swept->part), swept->point).distance < tolerance);
    }
}

/// `ground` has a level top at y = 0 from x = 0 to `length`, before it is placed.
void check_slides(const AnyShape2& ground, float length, const Pose2& pose) {
    const AnyShape2 floor = at(ground, pose);
    const Vec2 up = pose.rotation * Vec2(0, 1);
    const Vec2 along = pose.rotation * Vec2(1, 0);
    const AnyShape2 sliders[] = {Aabb2{{-0.7F, 0}, {0.7F, 1}}, Circle{{0, 0.6F}, 0.6F},
                                 Capsule2{{-0.5F, 0.4F}, {0.5F, 0.4F}, 0.4F}, Capsule2{{0, 0.4F}, {0, 1.4F}, 0.4F}};
    for (const AnyShape2& slider : sliders)
        for (int seam = 2; static_cast<float>(seam) < length - 4; seam += length > 64 ? 31 : 1)
            for (const float past : {-0.7F, -0.695F, -0.55F, -0.05F, 0.0F, 0.004F, 0.3F, 0.699F}) {
                CAPTURE(&slider - sliders, seam, past);
                const AnyShape2 body = at(slider, pose * Pose2{{static_cast<float>(seam) + past, -0.01F}});
                int count = 0;
                for_each_contact(floor, body, [&](const Manifold2& m) {
                    ++count;
                    CHECK(glm::distance(m.normal, up) < 1e-3F);
                });
                REQUIRE(count > 0);
                CHECK(std::abs(collide(floor, body)->depth - 0.01F) < 1e-4F);
                const auto stuck = sweep(body, along * 2.0F, floor);
                REQUIRE(stuck);
                CHECK(glm::distance(stuck->normal, up) < 1e-3F);
                CHECK(!sweep(body, along * 2.0F, floor, {.ignore_leaving = true}));
            }
}

template <class X>
bool fails(const Result<X>& result, ErrorCode code, std::size_t index = 0) {
    return !result && result.error().code == code && result.error().index == index;
}

template <class S>
std::vector<detail::Part<2, double>> listed(const S& shape, const Aabb<2, double>& box) {
    std::vector<detail::Part<2, double>> parts;
    detail::form_of(shape).data->parts_in(box, [&](const detail::Part<2, double>& part) {
        parts.push_back(part);
        return true;
    });
    return parts;
}

} // namespace

TEST_CASE("A tile map answers as its tiles do, posed and scaled") {
    Dice dice;
    const Vec2 cell(0.7F, 1.1F);
    const AnyShape2 kinds[] = {
        Aabb2{Vec2(0), cell},           Triangle2{{0, 0}, {cell.x, 0}, cell},
        Aabb2{Vec2(0), {cell.x, 0.4F}}, Capsule2{{0.2F, 0.2F}, {0.4F, 0.8F}, 0.15F},
        Circle{{-0.5F, 1.5F}, 0.6F},    *ConvexPolygon::from_points({{0, 0}, {cell.x, 0}, {cell.x, 0.5F}, {0, 0.9F}})};
    std::vector<int> tiles(23 * 14);
    for (int& tile : tiles) tile = dice.below(4) == 0 ? 1 + dice.below(6) : 0;
    TileMap map = *TileMap::from_tiles(tiles, 23, 14, cell);
    for (int kind = 2; kind <= 6; ++kind) REQUIRE(map.set_kind(kind, TileKind::solid(kinds[kind - 1])));

    for (const Placement& place : placements) {
        Pieces pieces;
        for (std::uint32_t i = 0; i < tiles.size(); ++i) {
            if (dice.below(8) == 0) REQUIRE(map.set_tile(i % 23, i / 23, tiles[i] = dice.below(2) * dice.below(7)));
            if (tiles[i] != 0)
                pieces.emplace_back(i, place(at(kinds[tiles[i] - 1], Pose2{Vec2(i % 23, i / 23) * cell})));
        }
        check_against_pieces(place(map), pieces, dice, 1.5F, 60);
    }
}

TEST_CASE("A pixel mask answers as its pixels do, posed, scaled and flipped") {
    Dice dice;
    for (const Placement& place : placements) {
        const Image image = blobs(dice, 70, 12);
        check_against_pieces(place(image.mask()), pieces_of(image, place), dice, 4, 40);
    }
}

TEST_CASE("Shapes slide over tiles and pixels with upright normals") {
    const TileMap map = *TileMap::from_tiles(std::vector<int>(20, 1), 10, 2, {1, 1});
    TileMap planks = map;
    REQUIRE(planks.set_kind(1, TileKind::one_way({0, 1}, Aabb2{{0, 0.8F}, {1, 1}})));
    Dice dice;
    Image ragged{80, 4, Bytes(320, 255)};
    for (int x = 0; x < 80; ++x) ragged.set(x, 0, dice.below(2) == 0);
    for (const Pose2& pose : {Pose2{}, Pose2{{2, 1}, Rotation2::from_angle(0.4F)}}) {
        check_slides(at(map, Pose2{{0, -2}}), 10, pose);
        check_slides(scaled(map, {1, -1}), 10, pose);
        check_slides(at(planks, Pose2{{0, -2}}), 10, pose);
        check_slides(at(ragged.mask(), Pose2{{0, -4}}), 80, pose);
    }
}

TEST_CASE("True corners and walls of tiles and pixels keep their normals") {
    const AnyShape2 steps[] = {*TileMap::from_tiles({1, 1, 1, 1, 0, 0, 0, 1}, 4, 2, {1, 1}),
                               *PixelMask::from_alpha({255, 255, 255, 255, 0, 0, 0, 255}, 4, 2)};
    for (const AnyShape2& step : steps) {
        const auto corner = collide(step, Circle{{2.7F, 2.4F}, 0.51F});
        REQUIRE(corner);
        CHECK(glm::distance(corner->normal, Vec2(-0.6F, 0.8F)) < 1e-4F);
        const auto wall = sweep(Aabb2{{0.2F, 0.99F}, {1, 1.8F}}, {4, 0}, step, {.ignore_leaving = true});
        REQUIRE(wall);
        CHECK(std::abs(wall->t - 0.5F) < 1e-4F);
        CHECK(glm::distance(wall->normal, Vec2(-1, 0)) < 1e-4F);
        CHECK(wall->part.element == 7);
    }
}

TEST_CASE("A one-way tile stops only what comes from its front, with y up or down") {
    for (const float up : {1.0F, -1.0F}) {
        TileMap map = *TileMap::from_tiles({0, 7, 0}, 3, 1, {2, 2});
        REQUIRE(map.set_kind(7, TileKind::one_way({0, up})));
        const Vec2 center(3, 1);
        const auto landing = sweep(Circle{center + Vec2(0, 3 * up), 1}, {0, -2 * up}, map);
        REQUIRE(landing);
        CHECK(glm::distance(landing->normal, Vec2(0, up)) < 1e-5F);
        CHECK(landing->part.element == 1);
        CHECK(!sweep(Circle{center - Vec2(0, 3 * up), 1}, {0, 6 * up}, map));
        CHECK(!sweep(Circle{{0, 1}, 0.5F}, {6, 0}, map));
        CHECK(raycast(Ray2{center + Vec2(0, 3 * up), {0, -up}}, map));
        CHECK(!raycast(Ray2{center - Vec2(0, 3 * up), {0, up}}, map));
        CHECK(collide(map, Circle{center + Vec2(0, 1.9F * up), 1}));
        CHECK(!collide(map, Circle{center - Vec2(0, 1.9F * up), 1}));
    }
}

TEST_CASE("An edit of a tile map reaches no copy, and stays in its memory resource") {
    std::pmr::monotonic_buffer_resource memory(std::pmr::new_delete_resource());
    std::pmr::memory_resource* const usual = std::pmr::set_default_resource(std::pmr::null_memory_resource());
    TileMap map = *TileMap::from_tiles({0, 0, 0, 3}, 2, 2, {1, 1}, &memory);
    const AnyShape2 before = map;
    const bool edited = map.set_tile(0, 0, 1) && map.set_kind(3, TileKind::empty());
    const bool built = PixelMask::from_alpha({255, 0}, 2, 1, {}, &memory).has_value();
    std::pmr::set_default_resource(usual);
    REQUIRE((edited && built));
    const Ray2 ray{{3, 3}, {-1, -1}};
    CHECK(raycast(ray, before)->part.element == 3);
    CHECK(raycast(ray, map)->part.element == 0);
    CHECK(!overlaps(before, Vec2(0.5F)));
    CHECK(map.tile(1, 1) == 3);
    CHECK(map.tile(2, 0) == 0);
}

TEST_CASE("Tiles share their sides bit for bit, and a search skips empty space") {
    auto map = *BasicTileMap<double>::from_tiles(Bytes(90000), 300, 300, {0.1, 0.3});
    REQUIRE(map.set_kind(2, BasicTileKind<double>::solid(Aabb<2, double>{{0, 0}, {0.1, 0.2}})));
    for (std::size_t x = 0; x < 300; ++x) REQUIRE(map.set_tile(x, 299, x % 3 == 0 ? 1 : 2));
    auto row = listed(map, bounds(map));
    REQUIRE(row.size() == 300);
    std::sort(row.begin(), row.end(), [](const auto& a, const auto& b) { return a.id.element < b.id.element; });
    for (std::size_t x = 1; x < 300; ++x) CHECK(row[x - 1].form.aabb.max.x == row[x].form.aabb.min.x);

    int ranked = 0;
    int visited = 0;
    const auto rank = [&](const Aabb<2, double>& box) {
        ++ranked;
        return box.min.x <= 15.05 && 15.05 <= box.max.x ? 0.0 : 1.0;
    };
    detail::form_of(map).data->search({rank, [&](const detail::Part<2, double>&) { return ++visited > 0; }, 0.0});
    CHECK(visited == 1);
    CHECK(ranked < 30);
}

TEST_CASE("A mask lists each solid pixel once, in few rectangles") {
    Dice dice;
    const Image image = blobs(dice, 140, 70);
    const auto mask = *BasicPixelMask<double>::from_alpha(image.alpha, 140, 70);
    Bytes cover(image.alpha.size());
    for (const auto& part : listed(mask, bounds(mask))) {
        const glm::ivec2 low(part.form.aabb.min);
        const glm::ivec2 high(part.form.aabb.max);
        for (int y = low.y; y < high.y; ++y)
            for (int x = low.x; x < high.x; ++x) --cover[static_cast<unsigned>(y * 140 + x)];
    }
    CHECK(cover == image.alpha);
    const auto full = *BasicPixelMask<double>::from_alpha(Bytes(65536, 255), 256, 256);
    CHECK(listed(full, {{10, 10}, {250, 250}}).size() == 16);
}

TEST_CASE("Masks that differ by a translation meet as closed squares and part by the shortest move") {
    Dice dice;
    for (int round = 0; round < 12; ++round) {
        const Image a = blobs(dice, round % 2 == 0 ? 130 : 20, 9);
        const Image b = blobs(dice, round % 3 == 0 ? 66 : 7, 6);
        const Vec2 scale = round < 8 ? Vec2(1) : Vec2(-3, 2);
        const AnyShape2 first = Placement{scale, {{5, -2}}}(a.mask());
        const PixelMask mask_b = b.mask();

        std::set<std::pair<int, int>> shifts;
        for (std::uint32_t i = 0; i < a.alpha.size(); ++i)
            for (std::uint32_t j = 0; a.alpha[i] != 0 && j < b.alpha.size(); ++j)
                if (b.alpha[j] != 0) shifts.emplace(a.corner(i).x - b.corner(j).x, a.corner(i).y - b.corner(j).y);
        const auto is_within = [&](const Vec2& offset, float reach) {
            const glm::ivec2 low(glm::ceil(offset - reach));
            const glm::ivec2 high(glm::floor(offset + reach));
            for (int y = low.y; y <= high.y; ++y)
                for (int x = low.x; x <= high.x; ++x)
                    if (shifts.contains({x, y})) return true;
            return false;
        };

        for (int i = 0; i < 60; ++i) {
            Vec2 offset = glm::floor(dice.in({Vec2(-b.columns - 1, -b.rows - 1), Vec2(a.columns + 2, a.rows + 2)}));
            offset += Vec2(dice.below(2) * dice.below(8), dice.below(2) * dice.below(8)) / 8.0F;
            CAPTURE(round, offset.x, offset.y);
            const AnyShape2 second = Placement{scale, {Vec2(5, -2) + offset * scale}}(mask_b);
            const auto m = collide(first, second);
            REQUIRE(overlaps(first, second) == is_within(offset, 1));
            REQUIRE(m.has_value() == is_within(offset, 1));
            if (!m) continue;
            CHECK((a.alpha[m->part_a.element] & b.alpha[m->part_b.element]) != 0);
            const Vec2 apart = glm::abs(a.corner(m->part_a.element) - b.corner(m->part_b.element) - offset);
            CHECK(std::max(apart.x, apart.y) <= 1);

            float shortest = expect::inf;
            for (int y = -17; y <= 17; ++y)
                for (int x = -17; x <= 17; ++x) {
                    const Vec2 whole = glm::floor(offset) + Vec2(x, y);
                    for (const Vec2& to : {whole, Vec2(offset.x, whole.y), Vec2(whole.x, offset.y)}) {
                        const float length = glm::length((to - offset) * scale);
                        if (length < shortest && !is_within(to, 0.999F)) shortest = length;
                    }
                }
            CHECK(std::abs(m->depth - shortest) < 1e-4F);
            CHECK(!is_within(offset + m->normal * m->depth / scale, 0.999F));
            const Vec2 surface = m->points[0].position + m->normal * (m->depth / 2);
            CHECK(overlaps(first, Circle{surface, 1e-3F}));
            CHECK(overlaps(second, Circle{surface - m->normal * m->depth, 1e-3F}));
        }
    }
}

TEST_CASE("A sprite is pushed up from level ground and out of a corner") {
    Image room{200, 20};
    for (int y = 0; y < 20; ++y)
        for (int x = 0; x < 200; ++x) room.set(x, y, y < 5 || x < 5);
    const PixelMask ground = room.mask();
    const PixelMask sprite = Image{4, 4, Bytes(16, 255)}.mask();
    for (const float x : {30.0F, 60.005F, 62.0F, 127.995F})
        for (const float depth : {0.0F, 0.01F, 2.5F}) {
            const auto m = collide(ground, at(sprite, Pose2{{x, 5 - depth}}));
            REQUIRE(m);
            CHECK(m->normal == Vec2(0, 1));
            CHECK(std::abs(m->depth - depth) < 1e-5F);
        }
    const auto cornered = collide(ground, at(sprite, Pose2{{4.7F, 4.6F}}));
    CHECK(glm::distance(cornered->normal * cornered->depth, Vec2(0.3F, 0.4F)) < 1e-5F);
    CHECK(collide(ground, at(sprite, Pose2{{5, 9}}))->normal == Vec2(1, 0));
    CHECK(collide(ground, at(sprite, Pose2{{30, 5.5F}}), {.margin = 1})->depth == -0.5F);
    CHECK(!overlaps(ground, at(sprite, Pose2{{1e30F, 0}})));
}

TEST_CASE("Masks that are turned or flipped against each other meet as their pixels do") {
    Dice dice;
    const Image a = blobs(dice, 30, 12);
    const Image b = blobs(dice, 4, 3);
    const PixelMask first = a.mask();
    const Pieces of_a = pieces_of(a, {});
    for (int i = 0; i < 60; ++i) {
        Placement place = placements[i % 5];
        place.pose.position = dice.in({Vec2(-5), {35, 17}});
        bool expected = false;
        for (const auto& of_b : pieces_of(b, place))
            for (const auto& each : of_a) expected = expected || overlaps(each.second, of_b.second);
        CHECK(overlaps(first, place(b.mask())) == expected);
        CHECK(collide(place(b.mask()), first).has_value() == expected);
    }
}

TEST_CASE("A mask reads alpha by its strides and threshold") {
    const Bytes rgba{9, 9, 9, 10, 99, 99, 99, 9, 77, 0, 0, 0, 0, 0, 0, 0, 200};
    const auto mask =
        PixelMask::from_alpha(rgba, 2, 2, {.pixel_stride = 4, .offset = 3, .row_stride = 9, .threshold = 10});
    REQUIRE(mask);
    CHECK((mask->is_solid(0, 0) && !mask->is_solid(1, 0) && !mask->is_solid(0, 1) && mask->is_solid(1, 1)));
    CHECK(!mask->is_solid(2, 0));

    const PixelMask clear = *PixelMask::from_alpha({0, 127}, 2, 1);
    CHECK(!overlaps(clear, Circle{{0, 0}, 5}));
    CHECK(!collide(clear, *mask));
    CHECK(!raycast(Ray2{{-1, 0}, {1, 0}}, clear));
}

TEST_CASE("Bad tile maps and masks are refused with their cause") {
    constexpr std::size_t huge = ~std::size_t{0};
    CHECK(fails(TileMap::from_tiles({}, 0, 0, {1, 1}), ErrorCode::empty));
    CHECK(fails(TileMap::from_tiles({1, 1, 1}, 2, 2, {1, 1}), ErrorCode::wrong_count, 3));
    CHECK(fails(TileMap::from_tiles({1, 1, 1}, 2, 1, {1, 1}), ErrorCode::wrong_count, 2));
    CHECK(fails(TileMap::from_tiles({1, -1}, 2, 1, {1, 1}), ErrorCode::out_of_range, 1));
    CHECK(fails(TileMap::from_tiles({65536}, 1, 1, {1, 1}), ErrorCode::out_of_range));
    CHECK(fails(TileMap::from_tiles({1}, huge, huge, {1, 1}), ErrorCode::too_large));
    CHECK(fails(TileMap::from_tiles({1}, 1, 1, {1, expect::not_a_number}), ErrorCode::not_finite));
    CHECK(fails(TileMap::from_tiles({1}, 1, 1, {0, 1}), ErrorCode::negative_size));

    TileMap map = *TileMap::from_tiles({1}, 1, 1, {1, 1});
    CHECK(fails(map.set_tile(0, 4, 0), ErrorCode::out_of_range, 4));
    CHECK(fails(map.set_tile(0, 0, 65536), ErrorCode::out_of_range));
    CHECK(fails(map.set_kind(-1, TileKind::empty()), ErrorCode::out_of_range));
    CHECK(fails(map.set_kind(1, TileKind::one_way({0, 0})), ErrorCode::zero_direction, 1));
    CHECK(fails(map.set_kind(1, TileKind::solid(Circle{{0, 0}, -1})), ErrorCode::negative_size, 1));
    CHECK(fails(map.set_kind(1, TileKind::solid(HalfSpace2{{0, 1}, 0})), ErrorCode::unsupported, 1));
    CHECK(overlaps(map, Vec2(1, 1)));

    const Bytes four(4);
    CHECK(fails(PixelMask::from_alpha(four, 4, 0), ErrorCode::empty));
    CHECK(fails(PixelMask::from_alpha(four, 65536, 65536), ErrorCode::too_large));
    CHECK(fails(PixelMask::from_alpha(four, 5, 1), ErrorCode::wrong_count, 4));
    CHECK(fails(PixelMask::from_alpha(four, 2, 2, {.row_stride = huge}), ErrorCode::wrong_count, 4));
    CHECK(fails(PixelMask::from_alpha(four, 2, 2, {.pixel_stride = huge}), ErrorCode::wrong_count, 4));
    CHECK(fails(PixelMask::from_alpha(four, 2, 2, {.row_stride = 1}), ErrorCode::out_of_range));
    CHECK(fails(PixelMask::from_alpha(four, 1, 1, {.offset = 1}), ErrorCode::out_of_range));
}
