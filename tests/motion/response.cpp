#include "catch.hpp"

#include <graze/motion/impulse.hpp>
#include <graze/motion/response.hpp>

#include <glm/geometric.hpp>
#include <glm/matrix.hpp>

#include <limits>
#include <random>

namespace {

using namespace graze;
using Vector = Vec<3, double>;
using Body = BodyState<3, double>;

constexpr float not_a_number = std::numeric_limits<float>::quiet_NaN();

template <int D, class T = float>
Manifold<D, T> contact_at(const Vec<D, T>& normal, std::initializer_list<Vec<D, T>> points, T depth = 0) {
    Manifold<D, T> contact{normal, depth};
    for (const Vec<D, T>& point : points) contact.points.push_back({point, depth});
    return contact;
}

Vector momentum(const Body& body) { return body.velocity / body.inverse_mass; }
Vector spin_momentum(const Body& body) { return glm::inverse(body.inverse_inertia) * body.angular_velocity; }
Vector angular_momentum(const Body& body) { return glm::cross(body.center, momentum(body)) + spin_momentum(body); }
double energy(const Body& body) {
    return (glm::dot(body.velocity, momentum(body)) + glm::dot(body.angular_velocity, spin_momentum(body))) / 2;
}

} // namespace

TEST_CASE("bounce and slide change only a velocity that goes into the surface") {
    CHECK(bounce(Vec2{3, -4}, {0, 1}) == Vec2{3, 4});
    CHECK(bounce(Vec3{3, -4, 1}, {0, 1, 0}, 0.5f) == Vec3{3, 2, 1});
    CHECK(slide(Vec2{3, -4}, {0, 1}) == Vec2{3, 0});
    CHECK(bounce(Vec2{3, 4}, {0, 1}) == Vec2{3, 4});
    CHECK(slide(Vec2{3, 4}, {0, 1}) == Vec2{3, 4});
    CHECK(bounce(Vec2{3, -4}, {not_a_number, 1}) == Vec2{3, -4});
}

TEST_CASE("push_apart shares the depth by inverse mass") {
    const Manifold2 contact = contact_at<2>({1, 0}, {{0, 0}}, 2.0f);
    Vec2 a{0, 0}, b{0, 0};
    push_apart(contact, a, 0, b, 0);
    push_apart(contact, a, not_a_number, b, 1);
    push_apart(contact, a, -1, b, 2);
    push_apart(contact_at<2>({1, 0}, {{0, 0}}, -1.0f), a, 1, b, 1);
    REQUIRE((a == Vec2{0, 0} && b == Vec2{0, 0}));
    push_apart(contact, a, 1, b, 3);
    CHECK((a == Vec2{-0.5f, 0} && b == Vec2{1.5f, 0}));
    push_apart(contact, a, 0, b, 3, {.slop = 1, .share = 0.5f});
    CHECK((a == Vec2{-0.5f, 0} && b == Vec2{2, 0}));
}

TEST_CASE("equal balls swap velocities, and are left alone once parting or given bad numbers") {
    const Manifold2 contact = contact_at<2>({1, 0}, {{0, 0}});
    BodyState2 a{{-1, 0}, {3, 1}, 0, 1, 2}, b{{1, 0}, {-1, 0}, 0, 1, 2};
    CHECK(apply_contact_impulse(contact, a, b, {.friction = not_a_number}) == Vec2{0, 0});
    CHECK(apply_contact_impulse(contact_at<2>({not_a_number, 0}, {{0, 0}}), a, b) == Vec2{0, 0});
    CHECK(apply_contact_impulse(contact, a, b, {.restitution = 1}) == Vec2{4, 0});
    CHECK(apply_contact_impulse(contact, a, b, {.restitution = 1, .friction = 1}) == Vec2{0, 0});
    CHECK((a.velocity == Vec2{-1, 1} && b.velocity == Vec2{3, 0}));
}

TEST_CASE("a disc that lands rolls at two thirds of its speed, or skids if friction is low") {
    const Manifold2 contact = contact_at<2>({0, 1}, {{0, 0}});
    BodyState2 floor, disc{{0, 1}, {3, -4}, 0, 1, 2};
    BodyState2 skidding = disc;
    apply_contact_impulse(contact, floor, disc, {.friction = 1});
    CHECK(glm::distance(disc.velocity, Vec2{2, 0}) < 1e-5f);
    CHECK(std::abs(disc.angular_velocity + 2) < 1e-5f);
    apply_contact_impulse(contact, floor, skidding, {.restitution = 0.5f, .friction = 0.1f});
    CHECK(glm::distance(skidding.velocity, Vec2{2.4f, 2}) < 1e-5f);
}

TEST_CASE("a cube that lands flat bounces straight up") {
    const Manifold3 contact = contact_at<3>({0, 1, 0}, {{-1, 0, -1}, {1, 0, -1}, {1, 0, 1}, {-1, 0, 1}});
    BodyState3 floor, cube{{0, 1, 0}, {0, -4, 0}, {0, 0, 0}, 1, glm::mat3(1.5f)};
    apply_contact_impulse(contact, floor, cube, {.restitution = 0.5f, .friction = 0.5f});
    CHECK(glm::distance(cube.velocity, Vec3{0, 2, 0}) < 1e-4f);
    CHECK(glm::length(cube.angular_velocity) < 1e-4f);
}

TEST_CASE("a contact impulse conserves both momenta, obeys the friction cone and adds no energy") {
    std::mt19937 engine(6);
    const auto share = [&] { return static_cast<double>(engine() % 1001) / 1000; };
    const auto vector = [&] { return Vector{share(), share(), share()} * 2.0 - 1.0; };
    const auto body = [&] {
        const glm::dmat3 m{vector(), vector(), vector()};
        return Body{vector(), vector(), vector(), 0.1 + share(), m * glm::transpose(m) + glm::dmat3(0.1)};
    };
    int struck = 0;
    for (int i = 0; i < 400; ++i) {
        auto contact = contact_at<3, double>(glm::normalize(vector()), {});
        for (int k = 0; k <= i % 4; ++k) contact.points.push_back({vector()});
        const Body a0 = body(), b0 = body();
        Body a = a0, b = b0;
        const double friction = share();
        const Vector impulse = apply_contact_impulse(contact, a, b, {i % 3 == 0 ? 1 : share(), friction});
        const double pressure = glm::dot(impulse, contact.normal);
        struck += pressure > 0;
        REQUIRE(glm::distance(momentum(b) - momentum(b0), impulse) < 1e-10);
        REQUIRE(glm::distance(momentum(a0) - momentum(a), impulse) < 1e-10);
        REQUIRE(glm::distance(angular_momentum(a) + angular_momentum(b), angular_momentum(a0) + angular_momentum(b0)) <
                1e-10);
        REQUIRE(glm::distance(impulse, contact.normal * pressure) <= friction * pressure + 1e-10);
        REQUIRE(energy(a) + energy(b) <= energy(a0) + energy(b0) + 1e-10);
    }
    CHECK(struck > 200);
}
