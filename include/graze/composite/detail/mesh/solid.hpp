#pragma once

#include <graze/composite/detail/part.hpp>
#include <graze/shapes/detail/moments.hpp>

#include <algorithm>

// A mesh as the boundary of a solid. It is closed if, between any two places, as many edges run one way as the other.

namespace graze::detail {

/// The first triangle with an edge that keeps a mesh from being closed. Takes O(n log n) time.
template <class T>
[[nodiscard]] std::optional<std::uint32_t> first_open_triangle(const Composite<3, T>& mesh,
                                                               std::pmr::memory_resource* memory) {
    struct Edge {
        Vec<3, T> low;
        Vec<3, T> high;
        std::uint32_t triangle;
        int way; ///< 1 if it runs from `low`, and else -1.
    };
    const auto is_before = [](const Vec<3, T>& p, const Vec<3, T>& q) {
        return p.x != q.x ? p.x < q.x : p.y != q.y ? p.y < q.y : p.z < q.z;
    };
    std::pmr::vector<Edge> edges(memory);
    mesh.parts_in(mesh.bounds, [&](const Part<3, T>& part) {
        const Triangle<3, T>& t = part.form.triangle;
        const Vec<3, T> ring[4] = {t.a, t.b, t.c, t.a};
        for (int k = 0; k < 3; ++k) {
            if (is_before(ring[k], ring[k + 1])) edges.push_back({ring[k], ring[k + 1], part.id.element, 1});
            else if (ring[k] != ring[k + 1]) edges.push_back({ring[k + 1], ring[k], part.id.element, -1});
        }
        return true;
    });
    std::sort(edges.begin(), edges.end(), [&](const Edge& e, const Edge& f) {
        return e.low != f.low ? is_before(e.low, f.low) : is_before(e.high, f.high);
    });

    std::optional<std::uint32_t> found;
    for (std::size_t first = 0, end = 0; first < edges.size(); first = end) {
        int balance = 0;
        std::uint32_t triangle = edges[first].triangle;
        for (; end < edges.size() && edges[end].low == edges[first].low && edges[end].high == edges[first].high;
             ++end) {
            balance += edges[end].way;
            triangle = lesser(triangle, edges[end].triangle);
        }
        if (balance != 0) found = lesser(triangle, found.value_or(triangle));
    }
    return found;
}

/// Of what a closed mesh encloses, about `center`. All of it may be wound inside out.
template <class T>
[[nodiscard]] Moments<3> enclosed_moments(const Composite<3, T>& mesh, const Wide<3>& center) {
    Moments<3> moments;
    mesh.parts_in(mesh.bounds, [&](const Part<3, T>& part) {
        const Triangle<3, T>& t = part.form.triangle;
        moments.add_simplex({{Wide<3>(t.a) - center, Wide<3>(t.b) - center, Wide<3>(t.c) - center}});
        return true;
    });
    if (moments.volume >= 0) return moments;
    return {-moments.volume, -moments.first, moments.second * Matrix<3, double>::diagonal(Wide<3>(-1))};
}

} // namespace graze::detail
