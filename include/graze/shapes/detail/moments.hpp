#pragma once

#include <graze/shapes/hull.hpp>

namespace graze::detail {

/// The integrals of 1, x and x x^T over a solid.
template <int D>
struct Moments {
    double volume = 0;
    Wide<D> first{0.0};
    Matrix<D, double> second = Matrix<D, double>::diagonal(Wide<D>(0));

    /// Adds `weight` times the outer product of `v` with itself to `second`.
    void add_square(const Wide<D>& v, double weight) {
        for (int k = 0; k < D; ++k) second.column[k] += v * (v[k] * weight);
    }

    void add_point(const Wide<D>& p, double weight) {
        volume += weight;
        first += p * weight;
        add_square(p, weight);
    }

    /// Adds the triangle or tetrahedron that the columns of `edges` span from the origin, by its signed volume.
    void add_simplex(const Matrix<D, double>& edges) {
        const double size = edges.determinant() / (D == 2 ? 2 : 6);
        const Wide<D> sum = edges * Wide<D>(1);
        volume += size;
        first += sum * (size / (D + 1));
        add_square(sum, size / ((D + 1) * (D + 2)));
        for (const Wide<D>& edge : edges.column) add_square(edge, size / ((D + 1) * (D + 2)));
    }

    [[nodiscard]] Moments under(const Matrix<D, double>& map) const {
        const double scale = std::abs(map.determinant());
        Moments image{volume * scale, map * first * scale, {}};
        for (int k = 0; k < D; ++k) image.second.column[k] = map * (second * map.row(k)) * scale;
        return image;
    }
};

/// Calls `use(corners)` for each edge (2D) or each triangle of the faces (3D), relative to the hull's centre.
template <int D, class T, class Use>
void for_each_facet(const HullData<D, T>& hull, Use use) {
    for (std::uint32_t f = 0; f < hull.face_count; ++f) {
        if constexpr (D == 2) {
            use(Matrix<2, double>{{hull.about_center(f), hull.about_center((f + 1) % hull.count)}}, f);
        } else {
            const auto corner = [&](std::uint32_t i) { return hull.about_center(hull.face_vertices[i]); };
            for (std::uint32_t i = hull.face_starts[f] + 2; i < hull.face_starts[f + 1]; ++i)
                use(Matrix<3, double>{{corner(hull.face_starts[f]), corner(i - 1), corner(i)}}, f);
        }
    }
}

/// A solid whose second moments along the axes are `volume * spread`.
template <int D>
[[nodiscard]] Moments<D> symmetric_moments(double volume, const Wide<D>& spread) {
    return {volume, Wide<D>(0), Matrix<D, double>::diagonal(spread * volume)};
}

/// Of the source of `m`, which is not custom.
template <int D, class T>
[[nodiscard]] Moments<D> source_moments(const ConvexProxy<D, T>& m) {
    Moments<D> moments;
    if (m.source == Source::box) return symmetric_moments<D>(1 << D, Wide<D>(1.0 / 3));
    if (m.source == Source::ball) return symmetric_moments<D>(pi<double> * (D + 1) / 3, Wide<D>(1.0 / (D + 2)));
    if (m.source == Source::hull)
        for_each_facet(m.hull(),
                       [&](const Matrix<D, double>& corners, std::uint32_t) { moments.add_simplex(corners); });
    if constexpr (D == 2) {
        if (m.source == Source::triangle) moments.add_simplex(Matrix<2, double>::identity());
    } else if (m.source == Source::cylinder) {
        moments = symmetric_moments<3>(2 * pi<double>, {0.25, 0.25, 1.0 / 3});
    } else if (m.source == Source::cone) {
        moments = symmetric_moments<3>(pi<double> / 3, {0.15, 0.15, 0.1});
        moments.first.z = moments.volume / 4;
    }
    return moments;
}

/// Of all points within `radius` of the segment from `-half` to `half`.
template <int D>
[[nodiscard]] Moments<D> capsule_moments(const Wide<D>& half, double radius) {
    const double length = norm(half);
    const double section = D == 2 ? 2 * radius : pi<double> * squared(radius);
    const double shaft = 2 * length * section;
    const double ball = section * radius * (D == 2 ? pi<double> / 2 : 4.0 / 3);
    const double shaft_across = shaft * squared(radius) / (D + 1);
    const double cap_lever = D == 2 ? 4 * radius / (3 * pi<double>) : 3 * radius / 8;
    Moments<D> moments{shaft + ball, Wide<D>(0),
                       Matrix<D, double>::diagonal(Wide<D>(shaft_across + ball * squared(radius) / (D + 2)))};
    moments.add_square(unit_or(half, Wide<D>(0)),
                       shaft * squared(length) / 3 - shaft_across + ball * length * (length + 2 * cap_lever));
    return moments;
}

/// Of any convex shape, about `center`, from a hull of support points that is refined where it is farthest inside.
template <int D, class T>
[[nodiscard]] Moments<D> sampled_moments(const ConvexProxy<D, T>& m, const Wide<D>& center,
                                         std::pmr::memory_resource* memory) {
    constexpr std::size_t enough_points = 2500;
    // The mean height of a low dome over its facet, as a share of its top: 2/3 over a chord, up to 3/4 over a triangle.
    constexpr double dome_share = D == 2 ? 2.0 / 3 : 0.72;
    const auto support = [&](const Wide<D>& n) { return m.support(n).point + n * m.radius - center; };
    std::pmr::vector<Wide<D>> points(memory);
    for (int i = 0; i < 27; ++i) {
        const Wide<3> n(i % 3 - 1, i / 3 % 3 - 1, i / 9 - 1);
        points.push_back(support(unit_or(Wide<D>(n), axis_vector<D, double>(0))));
    }

    Moments<D> moments;
    for (int round = 0; round < 40; ++round) {
        const auto built = build_hull<double>(std::span<const Wide<D>>(points), resource_or_default(memory));
        const HullData<D, double>& hull = *built;
        const auto height = [&](std::uint32_t f, const Wide<D>& p) {
            return dot(support(hull.normal(f)) - p, hull.normal(f));
        };
        double tallest = 0;
        moments = {};
        for_each_facet(hull, [&](Matrix<D, double> corners, std::uint32_t f) {
            for (Wide<D>& corner : corners.column) corner += hull.center;
            const Wide<D> middle = corners * Wide<D>(1.0 / D);
            const double area = norm(corners.cofactors() * Wide<D>(1)) / (D - 1);
            moments.add_simplex(corners);
            moments.add_point(middle, dome_share * area * height(f, middle));
            tallest = greater(height(f, middle), tallest);
        });
        if (hull.count >= enough_points || tallest <= 1e-9 * greatest_component(hull.half_extents)) break;

        points.assign(hull.vertices.begin(), hull.vertices.end());
        for_each_facet(hull, [&](const Matrix<D, double>& corners, std::uint32_t f) {
            if (height(f, corners.column[0] + hull.center) > tallest / 3) points.push_back(support(hull.normal(f)));
        });
    }
    return moments;
}

} // namespace graze::detail
