// Poses from matrices, and points in a game's own types.

#include "catch.hpp"

#include <graze/composite/chain.hpp>
#include <graze/composite/compound.hpp>
#include <graze/composite/triangle_mesh.hpp>
#include <graze/core/transform.hpp>

#include <glm/gtc/matrix_transform.hpp>

#include <array>
#include <random>

using namespace graze;

TEST_CASE("a transform from a matrix moves points as the matrix does, and gives the matrix back") {
    std::mt19937 engine(17);
    const auto number = [&] { return static_cast<float>(engine() % 2001) / 500 - 2.001f; };
    for (int i = 0; i < 500; ++i) {
        CAPTURE(i);
        const Vec3 place{number(), number(), number()};
        const Vec3 point{number(), number(), number()};
        const Vec3 axis = i % 2 == 0 ? Vec3{number(), number(), number()} : Vec3(0, 0, 1);
        const float angle = i % 5 == 0 ? 3.14159265f : 2 * number();
        const glm::mat4 rigid = glm::rotate(glm::translate(glm::mat4(1), place), angle, axis);
        const glm::mat4 unmoved = glm::scale(glm::mat4(1), Vec3{number(), number(), number()});
        const glm::mat4 whole = rigid * unmoved;
        const Vec3 image(whole * glm::vec4(point, 1));

        const Transform3 transform = *Transform3::from_matrix(whole);
        REQUIRE(glm::distance(transform.pose * (point * transform.scale), image) < 1e-5f);
        REQUIRE(glm::distance(Vec3(transform.matrix() * glm::vec4(point, 1)), image) < 1e-5f);
        REQUIRE(glm::distance(transform.scale, Transform3::from_matrix(unmoved)->scale) < 1e-5f);
        const Pose3 pose = *Pose3::from_matrix(rigid);
        REQUIRE(glm::distance(pose * point, Pose3::from_axis_angle(place, axis, angle) * point) < 1e-5f);
        REQUIRE(Pose3::from_matrix(glm::mat3(rigid))->rotation == pose.rotation);
        if (i % 2 == 0) continue;

        const Transform2 flat = *Transform2::from_matrix(whole);
        REQUIRE(glm::distance(flat.pose * (Vec2(point) * flat.scale), Vec2(image)) < 1e-5f);
        const Pose2 turned = Pose2::from_angle(Vec2(place), angle);
        REQUIRE(glm::distance(*Pose2::from_matrix(turned.matrix()) * Vec2(point), Vec2(pose * point)) < 1e-5f);
    }
}

TEST_CASE("a matrix that no pose or transform stands for is refused, with the cause") {
    const auto cause = [](int column, int row, float number) {
        glm::mat4 m(1);
        m[column][row] = number;
        const auto pose = Pose3::from_matrix(m);
        return std::string(pose ? "" : pose.error().message);
    };
    CHECK(cause(1, 0, 0.1f).starts_with("the matrix has shear"));
    CHECK(cause(1, 1, 2).starts_with("the matrix scales or mirrors"));
    CHECK(cause(1, 1, -1).starts_with("the matrix scales or mirrors"));
    CHECK(cause(1, 1, 0).starts_with("the matrix scales an axis to nothing"));
    CHECK(cause(0, 3, 5).starts_with("the matrix is a projection, or is transposed"));
    CHECK(cause(3, 0, std::numeric_limits<float>::infinity()).ends_with("infinite"));
    CHECK(!Pose2::from_matrix(glm::rotate(glm::mat4(1), 0.5f, Vec3(1, 0, 0))));
}

TEST_CASE("points of a game's own type, or in a vertex buffer, build what vectors do") {
    struct Lower {
        float x, y, z;
    };
    struct Upper {
        double X, Y; // NOLINT(readability-identifier-naming): as Unreal has them.
    };
    struct Vertex {
        float u, v;
        Lower position;
        std::uint32_t colour;
    };
    static_assert(!RangeOfPoints<std::vector<Lower>, 2> && !RangeOfPoints<std::vector<Upper>, 3>);
    static_assert(!RangeOfPoints<std::vector<Vertex>, 3> && !RangeOfPoints<std::vector<float>, 3>);

    const std::vector<Vertex> buffer{{9, 9, {0, 0, 1}, 9}, {9, 9, {2, 0, 1}, 9}, {9, 9, {0, 3, 1}, 9}};
    const std::vector<Lower> own{{0, 0, 1}, {2, 0, 1}, {0, 3, 1}};
    const Triangle3 triangle{{0, 0, 1}, {2, 0, 1}, {0, 3, 1}};
    const auto positions = strided_points<3>(&buffer[0].position.x, buffer.size(), sizeof(Vertex));
    CHECK(TriangleMesh::from_triangles(positions, {0, 1, 2})->triangle(0) == triangle);
    CHECK(TriangleMesh::from_triangles(own, {0, 1, 2})->triangle(0) == triangle);
    CHECK(ConvexHull::from_points(positions)->vertices()[2] == triangle.c);
    CHECK(ConvexHull::from_points(strided_points<3>(&own[0].x, own.size()))->vertices()[1] == triangle.b);
    const std::vector<glm::vec4> padded{{0, 0, 1, 9}, {2, 0, 1, 9}, {0, 3, 1, 9}};
    CHECK(strided_points<3>(padded.data(), 3)[1] == triangle.b);
    CHECK(strided_points<3>(padded.data(), 2, 2 * sizeof(glm::vec4))[1] == triangle.c);

    const std::vector<Upper> ring{{0, 0}, {9, 0}, {0, 9}};
    const std::vector<std::vector<std::array<float, 2>>> holes{{{1, 1}, {2, 1}, {1, 2}}};
    CHECK(Chain::from_points(ring)->points()[1] == Vec2(9, 0));
    CHECK(Compound2::from_outline(ring)->child_count() == 1);
    CHECK(Compound2::from_outline(ring, holes)->child_count() >= 3);
}
