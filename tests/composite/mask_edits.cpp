#include "catch.hpp"
#include "composite/check_error.hpp"
#include "composite/edited_world.hpp"
#include "support/counting_memory.hpp"

#include <graze/cook/trace.hpp>
#include <graze/graze.hpp>

using namespace graze;
using expect::check_error;

namespace {

using Pixels = std::vector<std::uint8_t>;
using Ring = std::pmr::vector<Vec2>;

Vec2 centre_of(std::size_t pixel, std::size_t columns) { return Vec2(pixel % columns, pixel / columns) + 0.5F; }

template <class IsSolid>
PixelMask mask_of(std::size_t columns, std::size_t rows, IsSolid is_solid,
                  std::pmr::memory_resource* memory = nullptr) {
    Pixels pixels(columns * rows);
    for (std::size_t i = 0; i < pixels.size(); ++i) pixels[i] = is_solid(centre_of(i, columns)) ? 255 : 0;
    return *PixelMask::from_alpha(pixels, columns, rows, {}, memory);
}

bool is_solid_at(const PixelMask& mask, const Vec2& p) {
    return p.x >= 0 && p.y >= 0 && mask.is_solid(static_cast<std::size_t>(p.x), static_cast<std::size_t>(p.y));
}

AnyShape2 brush(expect::Draw& draw, const Vec2& p) {
    const auto way = [&] { return draw.within<2>(20); };
    const float size = std::abs(way().x);
    const Pose2 pose{p, Rotation2::from_angle(way().x)};
    switch (draw.below(9)) {
    case 0: return Circle{p, size};
    case 1: return Aabb2::from_corner_size(p, glm::abs(way()));
    case 2: return Capsule2{p, p + way() * 3.0F, size / 4};
    case 3: return Triangle2{p, p + way(), p + way()};
    case 4: return at(rounded(*ConvexPolygon::from_points({way(), way(), way(), way(), way()}), 2), pose);
    case 5: return at(scaled(Circle{{0, 0}, 1}, way()), pose);
    case 6: return at(scaled(*Compound2::from_shapes({Capsule2{way(), way(), 3}, Circle{way(), 5}}), {-1, 0.5F}), pose);
    case 7: return at(mask_of(20, 20, [](const Vec2& q) { return q.x < 6 || q.y < q.x / 2; }), pose);
    default: return HalfSpace2::from_point_normal(p, way());
    }
}

/// All that queries can see of a mask's inner state: what it lists in a box, and in a search.
std::vector<Aabb2> parts_of(const PixelMask& mask) {
    std::vector<Aabb2> boxes{bounds(mask)};
    const auto add = [&](const detail::Part<2, float>& part) {
        boxes.push_back(part.form.aabb);
        return true;
    };
    const double limit = 1;
    detail::form_of(mask).data->parts_in(bounds(mask), add);
    detail::form_of(mask).data->search({[](const Aabb2&) { return 0.0; }, add, limit});
    return boxes;
}

float area_of(const Ring& ring) {
    float twice = 0;
    for (std::size_t i = 0; i < ring.size(); ++i) twice += detail::cross(ring[i], ring[(i + 1) % ring.size()]);
    return twice / 2;
}

std::vector<Ring> rings_of(const TracedOutline<>& piece) {
    std::vector<Ring> rings{piece.points};
    rings.insert(rings.end(), piece.holes.begin(), piece.holes.end());
    return rings;
}

/// How many pairs of edges share more than an end. The coordinates are small whole numbers, so it is exact.
int clashes_among(const std::vector<Segment2>& edges) {
    const auto side = [](const Segment2& e, const Vec2& p) { return detail::cross(e.b - e.a, p - e.a); };
    const auto holds = [&](const Segment2& e, const Vec2& p) {
        return side(e, p) == 0 && glm::dot(e.a - p, e.b - p) < 0;
    };
    int count = 0;
    for (const Segment2& e : edges)
        for (const Segment2& f : edges)
            count += &e != &f && ((side(e, f.a) * side(e, f.b) < 0 && side(f, e.a) * side(f, e.b) < 0) ||
                                  holds(e, f.a) || holds(e, (f.a + f.b) / 2.0F));
    return count;
}

} // namespace

TEST_CASE("an edit of a mask takes the pixels whose centres are in the shape, and leaves it as if built so") {
    expect::Draw draw;
    constexpr std::size_t rows = 37;
    for (const std::size_t columns : {64U, 131U}) {
        PixelMask mask = mask_of(columns, rows, [](const Vec2& p) { return p.y < 20; });
        for (int round = 0; round < 60; ++round) {
            const PixelMask before = mask;
            const AnyShape2 shape = brush(draw, centre_of(draw.below(columns * rows), columns) + draw.within<2>(9));
            const bool fills = draw.below(5) < 2;
            *(fills ? mask.fill(shape) : mask.erase(shape));
            const Aabb2 around = bounds(shape);
            int wrong = 0;
            for (std::size_t i = 0; i < columns * rows; ++i) {
                const Vec2 p = centre_of(i, columns);
                const bool wanted = contains(around, p) && overlaps(shape, p) ? fills : is_solid_at(before, p);
                wrong += is_solid_at(mask, p) != wanted && std::abs(separation(shape, p).distance) > 1e-4F;
            }
            CHECK(wrong == 0);
            const PixelMask fresh = mask_of(columns, rows, [&](const Vec2& p) { return is_solid_at(mask, p); });
            CHECK(parts_of(mask) == parts_of(fresh));
            CHECK(expect::lines_of(mask) == expect::lines_of(fresh));
        }
    }
}

TEST_CASE("a centre on a shape's outline counts, and a mask may be its own brush") {
    expect::CountingMemory memory;
    PixelMask mask = mask_of(40, 40, [](const Vec2&) { return false; }, &memory);
    const std::vector<Aabb2> none = parts_of(mask);
    const std::size_t allocations = memory.allocations;
    const auto fills = [&](const AnyShape2& shape, const auto& is_solid) {
        *mask.erase(Aabb2{Vec2(-1e30F), Vec2(1e30F)});
        CHECK(parts_of(mask) == none);
        *mask.fill(shape);
        CHECK(parts_of(mask) == parts_of(mask_of(40, 40, is_solid)));
    };
    const Vec2 c(20.5F);
    const Aabb2 box{{3.5F, 4.5F}, {9.5F, 7.5F}};
    fills(Circle{c, 13}, [&](const Vec2& p) { return glm::dot(p - c, p - c) <= 169; });
    fills(c, [&](const Vec2& p) { return p == c; });
    fills(box, [&](const Vec2& p) { return contains(box, p); });
    fills(*ConvexPolygon::from_points({c, c + Vec2(9, 0), c + Vec2(6, 3), c + Vec2(3, 3)}), [&](Vec2 p) {
        p -= c;
        return p.y >= 0 && p.y <= 3 && p.y <= p.x && p.x + p.y <= 9;
    });
    fills(*Chain::from_points({{-9, 0.5F}, {0.5F, 0.5F}, {99, 99}}), [](const Vec2& p) { return p.x == p.y; });
    fills(Segment2{{-9, 2.5F}, {99, 2.5F}}, [](const Vec2& p) { return p.y == 2.5F; });
    fills(HalfSpace2{{0, -3}, -7.5F}, [](const Vec2& p) { return p.y >= 2.5F; });
    fills(Aabb2{Vec2(-1e30F), {1e30F, 20}}, [](const Vec2& p) { return p.y < 20; });
    check_error(mask.erase(Circle{c, -1}), ErrorCode::negative_size, 0);
    CHECK(memory.allocations == allocations);

    *mask.erase(at(mask, {{0, 3}, {}}));
    CHECK(bounds(mask) == Aabb2{{0, 0}, {40, 3}});
}

TEST_CASE("a crater in a world wakes only what is near, and leaves no stale contact") {
    expect::Draw draw;
    PixelMask mask = mask_of(1024, 48, [](const Vec2& p) { return p.y < 30; });
    expect::EditedWorld<2> level(mask);
    for (int i = 0; i < 64; ++i) {
        const Vec2 p(16 * i + 8, 33.9F);
        level.add(i % 2 == 0 ? AnyShape2(Circle{p, 4}) : Aabb2::from_center_size(p, Vec2(8)));
    }
    for (int round = 0; round < 40; ++round) {
        const Circle crater{Vec2(draw.below(1024), 12 + draw.below(18)), 5};
        const bool fills = round % 3 == 0;
        CHECK(level.edit(mask, [&](PixelMask& own) {
            return fills ? own.fill(Circle{{crater.center.x, 24}, 6}) : own.erase(crater);
        }) <= 12);
    }
}

TEST_CASE("a mask's smooth normal follows the slope") {
    const Vec2 c(64, 20);
    float sum = 0;
    for (int degrees = 0; degrees < 360; degrees += 3) {
        const Vec2 up = Rotation2::from_angle(glm::radians(float(degrees))) * Vec2(0, 1);
        const PixelMask mask = mask_of(80, 40, [&](const Vec2& p) { return glm::dot(p - c, up) < 0.3F; });
        const Vec2 normal = mask.smooth_normal(raycast(Ray2{c + up * 9.0F, -up}, mask).value().point).value();
        const float error = glm::degrees(std::atan2(std::abs(detail::cross(normal, up)), glm::dot(normal, up)));
        CHECK(error < 9);
        sum += error;
    }
    CHECK(sum / 120 < 2);

    const PixelMask block = mask_of(64, 30, [](const Vec2&) { return true; });
    CHECK(block.smooth_normal({64, 15}) == Vec2(1, 0));
    CHECK(block.smooth_normal({64, 15}, 2) == Vec2(1, 0));
    CHECK(block.smooth_normal({30.3F, -1}) == Vec2(0, -1));
    CHECK(!block.smooth_normal({32, 15}));
    CHECK(!block.smooth_normal({32, 15}, 1e30F));
    CHECK(!block.smooth_normal({1e30F, 15}));
    CHECK(!block.smooth_normal({64, 15}, 0));
}

TEST_CASE("traced outlines keep within the tolerance, and never cross or collapse") {
    expect::Draw draw;
    for (int round = 0; round < 24; ++round) {
        const bool is_noise = round % 2 == 0;
        const std::size_t columns = is_noise ? 16 : 64;
        PixelMask mask =
            mask_of(columns, 16, [&](const Vec2&) { return !is_noise || draw.below(20) < std::size_t(8 + round % 9); });
        for (int i = 0; i < 10 && !is_noise; ++i) {
            const Vec2 p = centre_of(draw.below(columns * 16), columns);
            const Capsule2 stroke{p, p + draw.within<2>(12), 0.5F + float(draw.below(6)) / 2};
            *(i % 3 == 2 ? mask.fill(stroke) : mask.erase(stroke));
        }
        const auto exact = *trace_outlines(mask, {0});
        std::vector<Compound2> solids;
        for (const auto& piece : exact) solids.push_back(*Compound2::from_outline(piece.points, piece.holes));
        PixelMask redrawn = mask_of(columns, 16, [](const Vec2&) { return false; });
        for (const Compound2& solid : solids) *redrawn.fill(solid);
        CHECK(parts_of(redrawn) == parts_of(mask));

        for (const float tolerance : {0.8F, 1.5F, 40.0F}) {
            const auto pieces = *trace_outlines(mask, {tolerance});
            REQUIRE(pieces.size() == exact.size());
            std::vector<Segment2> edges;
            int wrong = 0;
            for (std::size_t i = 0; i < pieces.size(); ++i) {
                wrong += !Compound2::from_outline(pieces[i].points, pieces[i].holes);
                const std::vector<Ring> rings = rings_of(pieces[i]);
                const std::vector<Ring> steps = rings_of(exact[i]);
                REQUIRE(rings.size() == steps.size());
                for (std::size_t k = 0; k < rings.size(); ++k) {
                    wrong += !(area_of(rings[k]) * (k == 0 ? 1.0F : -1.0F) > 0);
                    const auto chain = *Chain::from_points(rings[k], {.closed = true});
                    for (const Vec2& p : steps[k]) wrong += !overlaps(chain, Circle{p, tolerance + 1e-4F});
                    for (std::size_t e = 0; e < chain.edge_count(); ++e) edges.push_back(chain.edge(e));
                }
            }
            CHECK(wrong == 0);
            CHECK(clashes_among(edges) == 0);
        }
    }
}

TEST_CASE("tracing straightens slopes, gives an island its own piece, and refuses what it cannot do") {
    const auto mask = mask_of(90, 90, [](const Vec2& p) {
        const float from_middle = std::abs(p.x - 45) + std::abs(p.y - 45);
        return from_middle < 10.5F || (from_middle > 25.5F && from_middle < 40.5F);
    });
    expect::CountingMemory memory;
    const auto pieces = *trace_outlines(mask, {}, &memory);
    REQUIRE(pieces.size() == 2);
    REQUIRE(pieces[0].holes.size() == 1);
    CHECK(pieces[1].holes.empty());
    for (const Ring* ring : {&pieces[0].points, pieces[0].holes.data(), &pieces[1].points}) {
        CHECK(ring->size() <= 8);
        CHECK(ring->get_allocator().resource() == &memory);
    }
    for (int i = 1; i < 20; ++i) {
        const float slope = float(i) * 0.047F;
        const auto hill = *trace_outlines(mask_of(60, 70, [&](const Vec2& p) { return p.y < 9 + slope * p.x; }));
        CHECK(hill.at(0).points.size() == 4);
    }
    CHECK(trace_outlines(*PixelMask::from_alpha({0}, 1, 1))->empty());
    check_error(trace_outlines(mask, {-1}), ErrorCode::negative_size, 0);
    check_error(trace_outlines(mask, {std::numeric_limits<float>::quiet_NaN()}), ErrorCode::not_finite, 0);
}
