#pragma once

#include <graze/composite/detail/tree/sah_builder.hpp>
#include <graze/cook/detail/fit/cloud.hpp>

// A decomposition works on a copy of the mesh that runs from -1 to 1, and its lengths are in those units.

namespace graze::detail::cook {

/// A point this near to a cutting plane is on it, so a face that is flat but for rounding is not shaved.
inline constexpr double cut_width = 1e-4;

using Corners = std::array<Wide<3>, 3>;

[[nodiscard]] inline Wide<3> area_normal(const Corners& t) { return cross(t[1] - t[0], t[2] - t[0]); }

[[nodiscard]] inline double distance_to(const Corners& t, const Wide<3>& p) {
    const Wide<3> normal = area_normal(t);
    double least = largest<double>;
    bool is_over = true;
    for (std::size_t k = 0; k < 3; ++k) {
        const Wide<3> edge = t[(k + 1) % 3] - t[k];
        const double share = clamped(dot(p - t[k], edge) / greater(norm_squared(edge), smallest<double>), 0.0, 1.0);
        least = lesser(least, norm_squared(p - t[k] - edge * share));
        is_over = is_over && dot(cross(edge, p - t[k]), normal) > 0;
    }
    return is_over ? std::abs(dot(p - t[0], unit_or(normal, normal))) : root(least);
}

/// What a mesh fills. It asks nothing of how the triangles are joined.
///
/// It counts every triangle along a line. `crossings` takes faces that coincide as one, which loses count of the pieces
/// that a ray is in.
class Solid {
public:
    /// With `hollow`, it has no inside.
    Solid(std::span<const Corners> triangles, bool hollow, std::pmr::memory_resource* memory)
        : triangles_(triangles.begin(), triangles.end(), memory), tree_(memory), is_hollow_(hollow), met_(memory) {
        SahBuilder<3, float> builder(triangles.size(), memory);
        for (std::uint32_t i = 0; i < triangles.size(); ++i) {
            const Aabb<3, double> box = box_of(triangles[i]);
            // The padding covers the rounding of a walk in `float`.
            builder.add(i, {Vec<3, float>(box.min - 1e-5), Vec<3, float>(box.max + 1e-5)});
        }
        (void)builder.build_singles(tree_);
    }

    /// Rays vote. One is for the inside if it first meets the back of a triangle, or if it does not meet as many backs
    /// as fronts. All are, in a closed mesh; one may dissent, for small holes, but not as many as leave a bowl.
    [[nodiscard]] bool holds(const Wide<3>& point) const {
        // They are spread evenly, and along no axis or diagonal.
        constexpr double lines[6][3] = {{0.1309, 0.6217, 0.7723},  {0.2141, -0.4127, 0.8861},
                                        {0.4409, 0.8803, -0.1741}, {-0.5903, 0.8039, 0.0727},
                                        {0.9311, 0.1103, 0.3491},  {-0.7411, 0.0523, 0.6701}};
        if (is_hollow_) return false;
        int against = 0;
        for (const auto& d : lines) {
            meet({point, {d[0], d[1], d[2]}});
            for (const double way : {1.0, -1.0}) {
                int winding = 0;
                double first_front = largest<double>;
                double first_back = largest<double>;
                for (const Meeting& m : met_) {
                    if (m.t * way <= 0) continue;
                    const bool is_back = m.faces_ahead == (way > 0);
                    winding += is_back ? 1 : -1;
                    double& first = is_back ? first_back : first_front;
                    first = lesser(first, m.t * way);
                }
                // A face with two sides has its front and its back in one place.
                const bool starts_behind = first_back < largest<double> && first_back < first_front + 1e-6;
                if (winding == 0 && !starts_behind && ++against == 2) return false;
            }
        }
        return true;
    }

    /// How far a point is from the surface, or zero if it is inside.
    [[nodiscard]] double gap(const Wide<3>& point) const {
        if (holds(point)) return 0;
        double least = 8;
        const auto rank = [&](const Aabb<3, float>& box) {
            return norm(point - clamped(point, Wide<3>(box.min), Wide<3>(box.max)));
        };
        tree_.search(rank, least, [&](TreeLink leaf) {
            least = lesser(least, distance_to(triangles_[leaf.first()], point));
            return true;
        });
        return least;
    }

    /// Appends the two ends of each stretch of a segment that is inside once it is moved by `nudge`.
    void add_inner_stretches(const Wide<3>& from, const Wide<3>& to, const Wide<3>& nudge, Points& ends) const {
        const double length = norm(to - from);
        if (is_hollow_ || length < cut_width) return;
        const Wide<3> direction = (to - from) / length;
        meet({from + nudge, direction});
        std::pmr::vector<double> stops({length}, met_.get_allocator());
        for (const Meeting& m : met_)
            if (m.t > cut_width && m.t < length - cut_width) stops.push_back(m.t);
        std::sort(stops.begin(), stops.end());

        double start = 0;
        for (const double stop : stops) {
            const auto is_in = [&](double share) {
                return holds(from + nudge + direction * (start + (stop - start) * share));
            };
            // In an open mesh a stretch may leave by a hole, and cross nothing.
            if (stop - start > cut_width && is_in(0.5) && is_in(0.03) && is_in(0.97))
                ends.insert(ends.end(), {from + direction * start, from + direction * stop});
            start = stop;
        }
    }

private:
    struct Meeting {
        double t;
        bool faces_ahead; ///< Whether the triangle's normal goes with the line.
    };

    /// Fills `met_`, in no order, with the triangles that a line passes through in either direction.
    void meet(const Line& line) const {
        met_.clear();
        Vec<3, float> slowness{};
        for (int k = 0; k < 3; ++k)
            slowness[k] =
                static_cast<float>(1 / std::copysign(greater(std::abs(line.direction[k]), 1e-12), line.direction[k]));
        meet_under(tree_.root, line, slowness);
    }

    void meet_under(TreeLink link, const Line& line, const Vec<3, float>& slowness) const {
        if (!link.is_node()) {
            if (link.count() != 0) meet_triangle(triangles_[link.first()], line);
            return;
        }
        using L = Lanes<float, 8>;
        const TreeNode<3, float>& node = tree_.nodes[link.node()];
        L enter(-largest<float>);
        L leave(largest<float>);
        for (int k = 0; k < 3; ++k) {
            const auto start = static_cast<float>(line.origin[k]);
            enter = greater(enter, (L::load(node.sides[slowness[k] > 0 ? k : 3 + k]) - start) * slowness[k]);
            leave = lesser(leave, (L::load(node.sides[slowness[k] > 0 ? 3 + k : k]) - start) * slowness[k]);
        }
        for (unsigned lanes = (enter <= leave).bits(); lanes != 0; lanes &= lanes - 1)
            meet_under(node.children[std::countr_zero(lanes)], line, slowness);
    }

    void meet_triangle(const Corners& t, const Line& line) const {
        const Corners seen{t[0] - line.origin, t[1] - line.origin, t[2] - line.origin};
        const Wide<3> weights(dot(cross(seen[1], seen[2]), line.direction),
                              dot(cross(seen[2], seen[0]), line.direction),
                              dot(cross(seen[0], seen[1]), line.direction));
        const double sum = component_sum(weights);
        if ((least_component(weights) < 0 && greatest_component(weights) > 0) || sum == 0) return;
        const Wide<3> place = seen[0] * weights.x + seen[1] * weights.y + seen[2] * weights.z;
        met_.push_back({dot(place, line.direction) / sum, sum > 0});
    }

    std::pmr::vector<Corners> triangles_;
    WideTree<3, float> tree_;
    bool is_hollow_;
    mutable std::pmr::vector<Meeting> met_;
};

} // namespace graze::detail::cook
