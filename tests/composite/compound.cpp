#include "check_error.hpp"
#include "support/expect.hpp"

#include <graze/composite/chain.hpp>
#include <graze/composite/compound.hpp>
#include <graze/query/collide.hpp>
#include <graze/query/mass.hpp>
#include <graze/query/raycast.hpp>
#include <graze/query/separation.hpp>
#include <graze/query/sweep.hpp>
#include <graze/query/time_of_impact.hpp>
#include <graze/shapes/at.hpp>
#include <graze/shapes/point.hpp>
#include <graze/shapes/scaled.hpp>

using namespace graze;
using namespace expect;

namespace {

/// A shape with parts, and the same parts one by one.
template <int D>
struct Subject {
    AnyShape<D> whole;
    std::vector<std::pair<PartId, AnyShape<D>>> pieces;

    [[nodiscard]] Subject placed(const Vec<D>& scale, const Pose<D>& pose) const {
        const auto place = [&](const AnyShape<D>& s) {
            return scale == Vec<D>(1) ? AnyShape<D>(at(s, pose)) : AnyShape<D>(at(scaled(s, scale), pose));
        };
        Subject moved{place(whole), pieces};
        for (auto& piece : moved.pieces) piece.second = place(piece.second);
        return moved;
    }

    /// The least `score` of any piece, or of those with one id.
    template <class Score>
    [[nodiscard]] float least(Score score, std::optional<PartId> id = {}) const {
        float best = inf;
        for (const auto& piece : pieces)
            if (!id || piece.first == *id) best = std::min(best, score(piece.second));
        return best;
    }
};

template <int D>
AnyShape<D> random_shape(Dice& dice, unsigned kind, float reach) {
    const Pose<D> pose = dice.pose<D>(reach);
    const Vec<D> size = glm::abs(dice.point<D>(0.6F)) + 0.1F;
    switch (kind % 6) {
    case 0: return Ball<D>{pose.position, size.x};
    case 1: return at(Capsule<D>{-size, size, 0.2F}, pose);
    case 2: return Aabb<D>{pose.position - size, pose.position + size};
    case 3: return at(box_hull<D>(size), pose);
    case 4: return Triangle<D>{pose.position, pose.position + size, pose.position + dice.point<D>(1)};
    default: return Obb<D>{pose.position, size, pose.rotation};
    }
}

template <int D>
Subject<D> random_compound(Dice& dice, std::uint32_t count) {
    Subject<D> subject;
    std::vector<AnyShape<D>> children;
    for (std::uint32_t i = 0; i < count; ++i) {
        children.push_back(random_shape<D>(dice, i, 4));
        subject.pieces.emplace_back(PartId{i, 0}, children.back());
    }
    subject.whole = *Compound<D>::from_shapes(children);
    return subject;
}

Subject<2> random_chain(Dice& dice, bool closed) {
    std::vector<Vec2> points{Vec2(0)};
    for (int i = 1; i < 25; ++i) points.push_back(points.back() + dice.point<2>(i % 5 == 0 ? 0 : 2.0F));
    Subject<2> subject{*Chain::from_points(points, {.closed = closed}), {}};
    for (std::uint32_t i = 0; i < (closed ? 25U : 24U); ++i) {
        const Segment2 edge{points[i], points[(i + 1) % 25]};
        if (edge.a != edge.b) subject.pieces.emplace_back(PartId{0, i}, edge);
    }
    return subject;
}

template <int D>
float time_of(const std::optional<Hit<D>>& hit) {
    return hit ? hit->t : inf;
}

template <int D>
void check_against_pieces(const Subject<D>& subject, Dice& dice) {
    constexpr double tolerance = 1e-3;
    const auto check_first = [&](auto cast) {
        const std::optional<Hit<D>> hit = cast(subject.whole);
        const auto time = [&](const AnyShape<D>& piece) { return time_of(cast(piece)); };
        REQUIRE(hit.has_value() == (subject.least(time) < inf));
        if (!hit) return;
        CHECK(about(hit->t, subject.least(time), tolerance));
        CHECK(about(hit->t, subject.least(time, hit->part), tolerance));
    };
    const Aabb<D> box = bounds(subject.whole);
    int touches = 0;
    for (unsigned i = 0; i < 40; ++i) {
        CAPTURE(i);
        const Vec<D> target = bounds(subject.pieces[i % subject.pieces.size()].second).center();
        CHECK(contains(box, target));
        const Pose<D> from{target + dice.point<D>(i % 2 == 0 ? 0.5F : 6), {}};
        const Vec<D> way = (target + dice.point<D>(1) - from.position) * dice.between(0.2F, 2);
        const AnyShape<D> model = random_shape<D>(dice, i / 2, 0);
        const AnyShape<D> probe = at(model, from);

        const auto gap = [&](const AnyShape<D>& piece) { return separation(piece, probe).distance; };
        const float nearest = subject.least(gap);
        CHECK(overlaps(subject.whole, probe) == (nearest <= 0));
        const auto contact = collide(probe, subject.whole);
        REQUIRE(contact.has_value() == (nearest <= 0));
        if (contact) {
            ++touches;
            CHECK(subject.least(gap, contact->part_b) <= 0);
        } else {
            const Separation<D> found = separation(subject.whole, probe);
            CHECK(about(found.distance, nearest, tolerance));
            CHECK(about(found.distance, subject.least(gap, found.part_a), tolerance));
        }
        check_first([&](const AnyShape<D>& s) { return raycast(Ray<D>{from.position, way, 1}, s); });
        if (contact) continue;
        check_first([&](const AnyShape<D>& s) { return sweep(probe, way, s); });
        const Pose<D> to{from.position + way, dice.rotation<D>(1)};
        check_first([&](const AnyShape<D>& s) { return time_of_impact(model, from, to, s, {}, {}); });
    }
    CHECK(touches > 0);
    CHECK(touches < 40);
}

template <int D>
void check_in_every_placing(const Subject<D>& subject, Dice& dice) {
    const Vec<D> mirror(glm::vec3(-1.5F, 0.7F, 1.2F));
    check_against_pieces(subject, dice);
    check_against_pieces(subject.placed(Vec<D>(1), {dice.point<D>(9), {}}), dice);
    check_against_pieces(subject.placed(Vec<D>(1), dice.pose<D>(9)), dice);
    check_against_pieces(subject.placed(mirror, dice.pose<D>(9)), dice);
}

/// Slides shapes sunk 0.01 along a floor at y = 0 that reaches from x = -5 to 5, in the frame of `pose`.
template <int D>
void check_no_ghosts(const AnyShape<D>& level, const Pose<D>& pose = {}) {
    const Vec<D> x = detail::axis_vector<D, float>(0);
    const Vec<D> y = detail::axis_vector<D, float>(1);
    const AnyShape<D> floor = at(level, pose);
    const Vec<D> up = pose.rotation * y;
    const AnyShape<D> sliders[] = {Aabb<D>{Vec<D>(-0.5F), Vec<D>(0.5F)}, Ball<D>{Vec<D>(0), 0.5F},
                                   Capsule<D>{-0.3F * y, 0.3F * y, 0.2F}, Capsule<D>{-0.4F * x, 0.4F * x, 0.5F}};
    for (int kind = 0; kind < 4; ++kind) {
        for (int step = -120; step <= 120; ++step) {
            CAPTURE(kind, step);
            // Every other place is just short of a seam, where the way out sideways is the shortest.
            const float along = static_cast<float>(step - step % 2) * 0.025F + (step % 2 == 0 ? 0 : 0.004F);
            const AnyShape<D> slider = at(sliders[kind], pose * Pose<D>{x * along + y * 0.49F, {}});
            float deepest = -1;
            for_each_contact(floor, slider, [&](const Manifold<D>& m) {
                CHECK(about(m.normal, up, 1e-3));
                deepest = std::max(deepest, m.depth);
            });
            CHECK(about(deepest, 0.01, 1e-4));

            const Vec<D> way = pose.rotation * (step % 4 < 2 ? x : -x);
            const auto stuck = sweep(slider, way, floor);
            REQUIRE(stuck.has_value());
            CHECK(about(stuck->normal, up, 1e-3));
            CHECK(!sweep(slider, way, floor, {.ignore_leaving = true}));
            const auto pressed = sweep(slider, way - up * 0.1F, floor, {.ignore_leaving = true});
            REQUIRE(pressed.has_value());
            CHECK(about(pressed->normal, up, 1e-3));
        }
    }
}

/// A floor with a jagged underside, so that its parts meet all along its top.
std::vector<Vec2> jagged_floor() {
    std::vector<Vec2> ring;
    for (int i = 5; i >= -5; --i) ring.emplace_back(i, 0);
    for (int i = -5; i <= 5; ++i) ring.emplace_back(i, i % 2 == 0 ? -0.5 : -3);
    return ring;
}

} // namespace

TEST_CASE("A compound answers as its children do, posed and scaled", "[compound]") {
    Dice dice(1);
    check_in_every_placing(random_compound<2>(dice, 14), dice);
    check_in_every_placing(random_compound<3>(dice, 30), dice);
    check_in_every_placing(random_compound<3>(dice, 1), dice);
}

TEST_CASE("A chain answers as its edges do, posed and scaled", "[chain]") {
    Dice dice(2);
    check_in_every_placing(random_chain(dice, false), dice);
    check_in_every_placing(random_chain(dice, true), dice);
}

TEST_CASE("A nested shape is named by its outer child and its inner place", "[compound]") {
    Dice dice(3);
    const Subject<2> inner = random_compound<2>(dice, 6).placed({1, -2}, dice.pose<2>(3));
    const Subject<2> chain = random_chain(dice, false).placed({1, 1}, dice.pose<2>(3));
    const Circle ball{{9, 9}, 1};
    Subject<2> outer{*Compound2::from_shapes({ball, inner.whole, chain.whole}), {{{0, 0}, ball}}};
    for (const auto& piece : inner.pieces) outer.pieces.emplace_back(PartId{1, piece.first.child}, piece.second);
    for (const auto& piece : chain.pieces) outer.pieces.emplace_back(PartId{2, piece.first.element}, piece.second);
    check_in_every_placing(outer, dice);
}

TEST_CASE("Deeply nested compounds keep their places and names", "[compound]") {
    const Pose2 step{{1, 0.5f}, Rotation2::from_angle(0.3f)};
    AnyShape2 nest =
        *Compound2::from_shapes({Circle{{0, 0}, 0.25f}, *Chain::from_points({{-1, 40}, {0, 40}, {1, 40}})});
    Vec2 bead(0, 0);
    Vec2 wire(0.5f, 40);
    for (int depth = 3; depth <= Compound2::max_depth; ++depth) {
        const Vec2 stretch(depth % 5 == 0 ? -1.25f : 1, 1);
        nest = *Compound2::from_shapes({Circle{{0, -500}, 1}, Circle{{0, 500}, 1}, at(scaled(nest, stretch), step)});
        bead = step * (bead * stretch);
        wire = step * (wire * stretch);
        CAPTURE(depth);
        for (const bool is_wire : {false, true}) {
            const PartId name{2, depth > 3 ? 2U : is_wire ? 1U : 0U};
            const Vec2 place = is_wire ? wire : bead;
            CHECK(collide(nest, Circle{place, 0.01f})->part_a == name);
            CHECK(raycast(Ray2{place + Vec2(0.7f, 0.6f), {-0.7f, -0.6f}, 1.01f}, nest)->part == name);
        }
    }
}

TEST_CASE("A compound meets a chain where any two of their parts meet", "[compound][chain]") {
    Dice dice(4);
    const Subject<2> chain = random_chain(dice, true);
    const Subject<2> model = random_compound<2>(dice, 4);
    for (int i = 0; i < 40; ++i) {
        const Subject<2> body = model.placed({1, 1}, dice.pose<2>(8));
        const float nearest = body.least([&](const AnyShape2& a) {
            return chain.least([&](const AnyShape2& b) { return separation(a, b).distance; });
        });
        CHECK(overlaps(body.whole, chain.whole) == (nearest <= 0));
        CHECK(collide(body.whole, chain.whole).has_value() == (nearest <= 0));
        if (nearest > 0) CHECK(about(separation(body.whole, chain.whole).distance, nearest, 1e-4));
    }
}

TEST_CASE("Shapes slide over the seams of chains, outlines and compounds", "[compound][chain]") {
    Dice dice(5);
    std::vector<Vec2> line;
    std::vector<Aabb3> blocks;
    for (int i = 5; i >= -5; --i) {
        line.insert(line.end(), i % 3 == 0 ? 2 : 1, Vec2(i, 0));
        for (const int z : {-1, 0}) blocks.push_back({Vec3(i, -1, z), Vec3(i + 1, 0, z + 1)});
    }
    AnyShape2 level;
    SECTION("two-sided chain") { level = *Chain::from_points(line); }
    SECTION("one-sided chain") { level = *Chain::from_points(line, {.one_sided = true}); }
    SECTION("outline") { level = *Compound2::from_outline(jagged_floor()); }
    SECTION("blocks") {
        check_no_ghosts<3>(*Compound3::from_shapes(blocks));
        check_no_ghosts<3>(*Compound3::from_shapes(blocks), dice.pose<3>(3));
        return;
    }
    check_no_ghosts<2>(level);
    check_no_ghosts<2>(scaled(level, Vec2(-1.25F, 2)), dice.pose<2>(3));
}

TEST_CASE("True corners and walls of chains and outlines keep their normals", "[compound][chain]") {
    const std::vector<Vec2> step{{4, -1}, {4, 2}, {2, 2}, {2, 0}, {0, 0}, {-4, 0}, {-4, -1}};
    const AnyShape2 levels[] = {*Compound2::from_outline(step), *Chain::from_points(step, {.closed = true}),
                                *Chain::from_points(step, {.one_sided = true})};
    for (const AnyShape2& level : levels) {
        const auto corner = collide(level, Circle{{1.7F, 2.4F}, 0.51F});
        REQUIRE(corner.has_value());
        CHECK(about(corner->normal, {-0.6F, 0.8F}, 1e-4));
        CHECK(about(corner->depth, 0.01));

        const auto wall = sweep(Aabb2{{-3, -0.01F}, {-2, 1}}, Vec2(8, 0), level, {.ignore_leaving = true});
        REQUIRE(wall.has_value());
        CHECK(about(wall->t, 0.5, 1e-4));
        CHECK(about(wall->normal, {-1, 0}, 1e-4));
    }
}

TEST_CASE("A one-sided chain stops only what comes from its right, with y up", "[chain]") {
    const Chain ground = *Chain::from_points({{2, 0}, {0, 0}, {-2, 0}}, {.one_sided = true});
    for (const float flip : {1.0F, -1.0F}) {
        const AnyShape2 level = flip > 0 ? AnyShape2(ground) : AnyShape2(scaled(ground, Vec2(1, -1)));
        const Vec2 front(0, flip);
        const auto hit = raycast(Ray2{front + Vec2(-1, 0), -front}, level);
        REQUIRE(hit.has_value());
        CHECK(about(hit->normal, front));
        CHECK(hit->part == PartId{0, 1});
        CHECK(!raycast(Ray2{-front, front}, level));
        CHECK(collide(level, Circle{front * 0.4F, 0.5F}));
        CHECK(!collide(level, Circle{front * -0.4F, 0.5F}));
        CHECK(sweep(Circle{front, 0.5F}, front * -2.0F, level));
        CHECK(!sweep(Circle{-front, 0.5F}, front * 2.0F, level));
    }
}

TEST_CASE("No ray slips out between the edges of a closed chain", "[chain]") {
    Dice dice(6);
    for (const float offset : {0.0F, 5000.0F}) {
        std::vector<Vec2> ring;
        for (int i = 0; i < 100; ++i)
            ring.push_back(offset +
                           Rotation2::from_angle(static_cast<float>(i) * pi / 50) * Vec2(dice.between(3, 9), 0));
        const Chain chain = *Chain::from_points(ring, {.closed = true});
        CHECK(!overlaps(chain, Vec2(offset)));
        for (int i = 0; i < 20; ++i) {
            const Vec2 origin = offset + dice.point<2>(1);
            for (const Vec2& vertex : ring) REQUIRE(raycast(Ray2{origin, vertex - origin}, chain));
        }
    }
}

TEST_CASE("Rays along a chain, or from a point of it, hit it", "[chain]") {
    const Chain chain = *Chain::from_points({{1, 1}, {3, 3}, {5, 3}});
    const auto end_on = raycast(Ray2{{-1, -1}, {1, 1}}, chain);
    REQUIRE(end_on.has_value());
    CHECK(end_on->t == 2);
    CHECK(about(end_on->normal, Vec2(-std::sqrt(0.5F))));
    CHECK(!raycast(Ray2{{-1, -1}, {1, 1}, 1.9F}, chain));
    CHECK(!raycast(Ray2{{4, 4}, {1, 1}}, chain));
    CHECK(!raycast(Ray2{{2, 2.5F}, {0, 0}}, chain));
    for (const Vec2 way : {Vec2(0), Vec2(1, 1), Vec2(1, -3)}) {
        const auto hit = raycast(Ray2{{2, 2}, way}, chain);
        REQUIRE(hit.has_value());
        CHECK(hit->started_inside);
    }
}

TEST_CASE("A compound has the mass of its children", "[compound]") {
    const Aabb3 left{{-1, -2, -3}, {0.5F, 2, 3}};
    const Compound3 right = *Compound3::from_shapes({Aabb3{{0.5F, -2, -3}, {1, 2, 3}}});
    const Compound3 both = *Compound3::from_shapes({left, right, Vec3(9)});
    const Pose3 pose{{40, 5, 6}, turn({1, 2, 3}, 1)};
    const Vec3 scale(-1, 0.5F, 0.25F);
    const auto found = *mass_properties(at(scaled(both, scale), pose));
    const auto wanted = *mass_properties(Obb3{pose.position, {1, 1, 0.75F}, pose.rotation});
    CHECK(about(found.volume, 6, 1e-4));
    CHECK(about(found.centroid, pose.position));
    for (int k = 0; k < 3; ++k) CHECK(about(found.inertia[k], wanted.inertia[k], 1e-4));

    const auto dumbbell = *mass_properties(*Compound2::from_shapes({Circle{{-2, 0}, 1}, Circle{{2, 0}, 1}}));
    CHECK(about(dumbbell.inertia, 2 * (pi / 2 + 4 * pi), 1e-4));
    const Chain chain = *Chain::from_points({{0, 0}, {1, 0}});
    check_error(mass_properties(*Compound2::from_shapes({Circle{}, chain})), ErrorCode::unsupported, 0);
}

TEMPLATE_TEST_CASE("Bad children and bad chains are refused with their cause and place", "[compound][chain]", float,
                   double) {
    using T = TestType;
    using C = Compound<3, T>;
    const Ball<3, T> ball{{}, 1};
    check_error(C::from_shapes(std::vector<Ball<3, T>>{}), ErrorCode::empty, 0);
    check_error(C::from_shapes({ball, Ball<3, T>{{}, -1}}), ErrorCode::negative_size, 1);
    check_error(C::from_shapes({ball, ball, AnyShape<3, T>{}}), ErrorCode::empty, 2);
    check_error(C::from_shapes({ball, HalfSpace<3, T>{{0, 1, 0}, 0}}), ErrorCode::unsupported, 1);
    C nested = *C::from_shapes({ball});
    for (int depth = 1; depth < C::max_depth; ++depth) nested = *C::from_shapes({nested});
    check_error(C::from_shapes({ball, nested}), ErrorCode::too_large, 1);

    check_error(BasicChain<T>::from_points(std::vector<Vec<2, T>>{}), ErrorCode::empty, 0);
    check_error(BasicChain<T>::from_points({{1, 1}, {1, 1}}, {.closed = true}), ErrorCode::empty, 0);
    check_error(BasicChain<T>::from_points({{1, 1}, {inf, 1}}), ErrorCode::not_finite, 1);
}

TEST_CASE("Compounds and chains take memory only from the resource that they are given", "[compound][chain]") {
    struct NoDefault {
        std::pmr::memory_resource* before = std::pmr::set_default_resource(std::pmr::null_memory_resource());
        ~NoDefault() { std::pmr::set_default_resource(before); }
    };
    std::pmr::monotonic_buffer_resource memory(std::pmr::new_delete_resource());
    const NoDefault guard;
    const std::array eggs{scaled(Circle{{0, 0}, 1}, Vec2(1, 2)), scaled(Circle{{3, 0}, 1}, Vec2(1, 2))};
    CHECK(Compound2::from_shapes(eggs, &memory)->child_count() == 2);
    CHECK(Compound2::from_outline(jagged_floor(), &memory)->child_count() > 1);
    CHECK(Chain::from_points(jagged_floor(), {}, &memory)->edge_count() == 21);
}
