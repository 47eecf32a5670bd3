#include "piles.hpp"

namespace bench {
namespace {

constexpr int pile_size = 5000;

/// In layers of `side`, or `side` by `side`, which are centred on the y axis. Neighbours are 1 apart.
glm::vec3 pile_site(int dimension, int index, int side) {
    const int layer = dimension == 2 ? side : side * side;
    const glm::ivec3 steps(index % side, index / layer, index % layer / side);
    return glm::vec3(steps) - static_cast<float>(side - 1) / 2 * glm::vec3(1, 0, dimension - 2);
}

glm::vec3 nudge(support::Random& random, int dimension, float most) {
    return random.in_cube<3>(-most, most) * glm::vec3(1, 1, dimension - 2);
}

glm::vec3 twist(support::Random& random, int dimension, float most) {
    return random.in_cube<3>(-most, most) * glm::vec3(dimension - 2, dimension - 2, 1);
}

Pile bare_floor() { return {{{floor_shape, {{0, -1, 0}}}}, {}}; }

} // namespace

Pile loose_pile(int dimension, bool tumbles) {
    const glm::vec3 pitch(1.5f, 1.9f, 1.5f);
    const int side = dimension == 3 ? 15 : tumbles ? 45 : 100;
    const float reach = pitch.x * static_cast<float>(side) / 2 + 1;
    Pile pile = bare_floor();
    for (const float offset : {-reach, reach}) {
        pile.walls.push_back({wall_shape, {{offset, 0, 0}}});
        if (dimension == 3)
            pile.walls.push_back({wall_shape, {{0, 0, offset}, glm::angleAxis(support::tau / 4, glm::vec3(0, 1, 0))}});
    }
    support::Random random(50);
    for (int i = 0; i < pile_size; ++i) {
        const glm::vec3 place = pile_site(dimension, i, side) * pitch + glm::vec3(0, 1, 0);
        pile.bodies.push_back({random.below(mixed_shape_count),
                               {place + nudge(random, dimension, 0.04f)},
                               glm::vec3(0),
                               twist(random, dimension, 2)});
    }
    return pile;
}

const Tape::Frame& Tape::operator[](int frame) {
    while (std::ssize(recorded_) <= frame) recorded_.push_back(simulate_(static_cast<int>(recorded_.size())));
    return recorded_[static_cast<std::size_t>(frame)];
}

std::shared_ptr<Tape> trembling_stack(int dimension) {
    constexpr float sunk = 0.005f, tremor = 1e-4f;
    const glm::vec3 pitch(1.1f, 1 - sunk, 1.1f);
    Pile pile = bare_floor();
    for (int i = 0; i < pile_size; ++i) {
        glm::vec3 place = pile_site(dimension, i, dimension == 2 ? 100 : 15);
        if (static_cast<int>(place.y) % 2 == 1) place += 0.5f * glm::vec3(1, 0, dimension - 2);
        pile.bodies.push_back({crate_shape, {place * pitch + glm::vec3(0, 0.5f - sunk, 0)}});
    }
    return std::make_shared<Tape>(pile, [pile, dimension, random = support::Random(51)](int) mutable {
        return Tape::Frame{converted(pile.bodies, [&](const Body& body) {
            return Pose{body.pose.position + nudge(random, dimension, tremor),
                        glm::quat(twist(random, dimension, tremor))};
        })};
    });
}

} // namespace bench
