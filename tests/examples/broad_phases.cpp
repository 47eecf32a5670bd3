#include "catch.hpp"

#include "broad_phases/collisions.hpp"

#include <algorithm>

namespace {

using namespace broad_phases;
using Pairs = std::vector<std::pair<std::uint32_t, std::uint32_t>>;

Pairs overlapping(const std::vector<graze::Aabb2>& boxes) {
    Pairs pairs;
    for (std::uint32_t a = 0; a < boxes.size(); ++a)
        for (std::uint32_t b = a + 1; b < boxes.size(); ++b)
            if (glm::all(
                    glm::lessThanEqual(glm::max(boxes[a].min, boxes[b].min), glm::min(boxes[a].max, boxes[b].max))))
                pairs.emplace_back(a, b);
    return pairs;
}

} // namespace

TEST_CASE("the broad_phases example finds every pair as its strategy, scene and count are switched") {
    for (std::size_t strategy = 0; strategy < strategy_names.size(); ++strategy) {
        Collisions collisions(strategy);
        for (std::size_t scene = 0; scene < scene_names.size(); ++scene) {
            CAPTURE(strategy_names[strategy], scene_names[scene]);
            Crowd crowd(static_cast<Scene>(scene), scene % 2 == 0 ? 500 : 200);
            for (int frame = 0; frame < 10; ++frame) {
                crowd.step(0.05f);
                collisions.place(crowd.bodies());
                collisions.find_pairs();
            }
            collisions.find_contacts();
            Pairs found = collisions.pairs;
            std::sort(found.begin(), found.end());
            CHECK(found == overlapping(collisions.boxes));
            CHECK(!collisions.contacts.empty());
            CHECK(collisions.contacts.size() < found.size());
        }
    }
}
