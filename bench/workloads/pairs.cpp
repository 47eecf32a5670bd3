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
        switch (row.placement) {
        case Placement::close:
            set_distance(a, b, away, pairs.size() % 2 ? random.between(0.03f, 0.25f) : -random.between(0.005f, 0.05f),
                         pair);
            if (!bounds_overlap(row.dimension, a, b, pair)) continue;
            break;
        case Placement::stacked: pair.pose_b = stacked_on(pair.pose_a, a.half.y + b.half.y, away, random); break;
        case Placement::apart: set_distance(a, b, away, random.between(0.05f, 1.0f), pair); break;
        case Placement::swept:
            pair.move = 2.0f * (pair.pose_a.position + random.within(1.25f) - pair.pose_b.position);
            break;
        }
        pairs.push_back(pair);
    }
    return pairs;
}

} // namespace bench
