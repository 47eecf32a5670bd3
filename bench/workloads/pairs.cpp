#include "pairs.hpp"

namespace bench {
namespace {

const glm::vec3 y_axis(0, 1, 0);

/// Random places and turns, in the plane or in space.
class Scatter : public support::Random {
public:
    Scatter(int seed, int dimension) : Random(static_cast<unsigned>(seed)), is_flat_(dimension == 2) {}

    glm::vec3 within(float reach) {
        return is_flat_ ? glm::vec3(in_cube<2>(-reach, reach), 0) : in_cube<3>(-reach, reach);
    }
    glm::vec3 heading() { return is_flat_ ? glm::vec3(direction<2>(), 0) : direction<3>(); }
    glm::quat turn_about(const glm::vec3& axis) { return glm::angleAxis(between(0.0f, support::tau), axis); }
    glm::quat orientation() {
        if (is_flat_) return turn_about({0, 0, 1});
        const glm::quat swing(y_axis, heading());
        return glm::normalize(swing * turn_about(y_axis));
    }
    glm::quat nudged(const glm::quat& from) {
        const glm::vec3 axis = is_flat_ ? glm::vec3(0, 0, 1) : heading();
        return glm::normalize(glm::angleAxis(between(-support::tau / 8, support::tau / 8), axis) * from);
    }
    /// By the Box-Muller transform.
    float normal() {
        const float radius = std::sqrt(-2 * std::log(1 - between(0.0f, 0.999999f)));
        return radius * std::cos(between(0.0f, support::tau));
    }

private:
    bool is_flat_;
};

bool bounds_overlap(int dimension, const Shape& a, const Shape& b, const Pair& pair) {
    for (int k = 0; k < dimension; ++k) {
        glm::dvec3 axis(0);
        axis[k] = 1;
        if (support_point(a, pair.pose_a, axis)[k] < support_point(b, pair.pose_b, -axis)[k] ||
            support_point(b, pair.pose_b, axis)[k] < support_point(a, pair.pose_a, -axis)[k])
            return false;
    }
    return true;
}

/// Brings `b` back along `away` until it almost touches, then sets the signed distance along the contact's normal.
void set_distance(const Shape& a, const Shape& b, const glm::vec3& away, float distance, Pair& pair) {
    glm::dvec3 gap = gap_between(a, pair.pose_a, b, pair.pose_b);
    while (glm::length(gap) > 2e-3) {
        const double closing = glm::dot(glm::normalize(gap), glm::dvec3(away));
        pair.pose_b.position -= away * static_cast<float>((glm::length(gap) - 1e-3) / closing);
        gap = gap_between(a, pair.pose_a, b, pair.pose_b);
    }
    pair.pose_b.position += glm::vec3(glm::normalize(gap) * double{distance} - gap);
}

Pose stacked_on(const Pose& below, float height, const glm::vec3& tilt_axis, Scatter& random) {
    glm::vec3 offset = random.within(0.25f);
    offset.y = height - random.between(0.005f, 0.02f);
    return {below.position + below.rotation * offset,
            glm::normalize(below.rotation * glm::angleAxis(0.003f, tilt_axis) * random.turn_about(y_axis))};
}

} // namespace

std::vector<Pair> make_pairs(const PairRow& row) {
    Scatter random(1000 * row.dimension + 100 * static_cast<int>(row.placement) + 10 * static_cast<int>(row.a) +
                       static_cast<int>(row.b),
                   row.dimension);
    const std::vector<Shape> pool_a = shape_pool(row.dimension, row.a), pool_b = shape_pool(row.dimension, row.b);
    std::vector<Pair> pairs;
    while (pairs.size() < pair_count) {
        Pair pair{random.below(pool_size), random.below(pool_size), {random.within(20), random.orientation()}, {}};
        const Shape &a = pool_a[pair.a], &b = pool_b[pair.b];
        const glm::vec3 away = random.heading();
        pair.pose_b = {pair.pose_a.position + 3.0f * away, random.orientation()};
        const auto through = [&](float spread) {
            return 2.0f * (pair.pose_a.position + random.within(spread) - pair.pose_b.position);
        };
        switch (row.placement) {
        case Placement::close:
            set_distance(a, b, away, pairs.size() % 2 ? random.between(0.03f, 0.25f) : -random.between(0.005f, 0.05f),
                         pair);
            if (!bounds_overlap(row.dimension, a, b, pair)) continue;
            break;
        case Placement::stacked: pair.pose_b = stacked_on(pair.pose_a, a.half.y + b.half.y, away, random); break;
        case Placement::apart: set_distance(a, b, away, random.between(0.05f, 1.0f), pair); break;
        case Placement::swept: pair.move = through(1.25f); break;
        case Placement::turning:
            pair.move = through(1.25f);
            pair.end_a = {pair.pose_a.position, random.nudged(pair.pose_a.rotation)};
            pair.end_b = {pair.pose_b.position + pair.move, random.nudged(pair.pose_b.rotation)};
            break;
        case Placement::ray: pair.move = through(row.dimension == 2 ? 1 : 0.7f); break;
        case Placement::point: pair.pose_b.position = pair.pose_a.position + random.within(0.7f); break;
        }
        pairs.push_back(pair);
    }
    return pairs;
}

std::vector<std::vector<glm::vec3>> make_clouds(const CloudRow& row) {
    Scatter random(12, row.dimension);
    const std::vector<Shape> hulls = shape_pool(row.dimension, Kind::hull);
    std::vector<std::vector<glm::vec3>> clouds(row.dimension == 2 ? pair_count : pool_size);
    for (std::size_t i = 0; i < clouds.size(); ++i) {
        std::vector<glm::vec3>& cloud = clouds[i];
        if (row.size == hulls[0].points.size()) cloud = hulls[i % pool_size].points;
        while (cloud.size() < row.size) cloud.push_back({random.normal(), random.normal(), random.normal()});
        shuffle(cloud, random);
    }
    return clouds;
}

} // namespace bench
