#pragma once

#include <graze/composite/triangle_mesh.hpp>

#include <glm/geometric.hpp>

#include <cmath>
#include <vector>

namespace props {

using graze::Vec3;

/// Triangles that share no vertices, wound counter-clockwise from outside.
struct Soup {
    std::vector<Vec3> corners;

    /// `place(u, v)` maps the unit square.
    template <class Place>
    Soup& sheet(int columns, int rows, Place place) {
        const auto at = [&](int i, int j) { return place(float(i) / float(columns), float(j) / float(rows)); };
        for (int i = 0; i < columns; ++i)
            for (int j = 0; j < rows; ++j)
                corners.insert(corners.end(),
                               {at(i, j), at(i + 1, j), at(i + 1, j + 1), at(i, j), at(i + 1, j + 1), at(i, j + 1)});
        return *this;
    }

    Soup& box(const Vec3& low, const Vec3& high) {
        for (int k = 0; k < 6; ++k) {
            sheet(1, 1, [&](float u, float v) {
                Vec3 share;
                share[k / 2] = float(k % 2);
                share[(k / 2 + 1) % 3] = k % 2 == 1 ? u : v;
                share[(k / 2 + 2) % 3] = k % 2 == 1 ? v : u;
                return low * (1.0f - share) + high * share;
            });
        }
        return *this;
    }

    /// Turns `profile(v)`, a radius and a height that go counter-clockwise round the material, about y.
    template <class Profile>
    Soup& lathe(int columns, int rows, Profile profile) {
        return sheet(columns, rows, [&](float u, float v) {
            const graze::Vec2 p = profile(v);
            return Vec3(p.x * std::sin(turn * u), p.y, p.x * std::cos(turn * u));
        });
    }

    Soup& flip() {
        for (std::size_t i = 0; i < corners.size(); i += 3) std::swap(corners[i], corners[i + 1]);
        return *this;
    }

    template <class T = float>
    [[nodiscard]] graze::BasicTriangleMesh<T> mesh() const {
        std::vector<std::size_t> indices(corners.size());
        for (std::size_t i = 0; i < indices.size(); ++i) indices[i] = i;
        return *graze::BasicTriangleMesh<T>::from_triangles(corners, indices);
    }

    static constexpr float turn = 6.2831853f;
};

/// About y, with radii of 1 and 0.3.
inline Soup torus(int columns, int rows) {
    return Soup().lathe(columns, rows, [](float v) {
        return graze::Vec2(1 + 0.3f * std::cos(Soup::turn * v), 0.3f * std::sin(Soup::turn * v));
    });
}

/// The lower half of the unit sphere, with no thickness.
inline Soup bowl(int columns, int rows) {
    return Soup().lathe(columns, rows, [](float v) {
        return graze::Vec2(std::sin(Soup::turn * v / 4), -std::cos(Soup::turn * v / 4));
    });
}

/// Three boxes that overlap. The opening is from -0.5 to 0.5 in x, and 2 high.
inline Soup doorway() {
    return Soup()
        .box({-3, 0, -0.2f}, {-0.5f, 3, 0.2f})
        .box({0.5f, 0, -0.2f}, {3, 3, 0.2f})
        .box({-1, 2, -0.2f}, {1, 3, 0.2f});
}

} // namespace props
