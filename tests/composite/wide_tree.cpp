#include "catch.hpp"
#include "support/expect.hpp"

#include <graze/composite/detail/tree/sah_builder.hpp>

#include <set>

using namespace graze;
using namespace graze::detail;

namespace {

template <int D>
void check_walks(const WideTree<D, float>& tree, const std::vector<Aabb<D>>& boxes, expect::Dice& dice) {
    for (int i = 0; i < 50; ++i) {
        const auto probe = Aabb<D>::from_center_size(dice.point<D>(20), Vec<D>(dice.between(0, 15)));
        const auto rank = [&](const Aabb<D>& box) {
            return double{greatest_component(greater(box.min - probe.center(), probe.center() - box.max))};
        };
        std::multiset<std::uint32_t> wanted;
        double nearest = 1e9;
        for (std::uint32_t id = 0; id < boxes.size(); ++id) {
            if (boxes_meet(boxes[id], probe)) wanted.insert(id);
            nearest = std::min(nearest, rank(boxes[id]));
        }

        std::multiset<std::uint32_t> found;
        tree.leaves_in(probe, [](TreeLink) {}, [&](TreeLink leaf) { return found.insert(leaf.first()), true; });
        CHECK(found == wanted);

        double limit = 1e9;
        std::size_t visits = 0;
        tree.search(rank, limit, [&](TreeLink leaf) {
            limit = std::min(limit, rank(boxes[leaf.first()]));
            return ++visits > 0;
        });
        CHECK(limit == nearest);
        CHECK(visits <= 30);
    }
}

template <int D>
void check_tree() {
    expect::Dice dice(D);
    const auto any_box = [&] { return Aabb<D>::from_center_size(dice.point<D>(20), Vec<D>(dice.between(0, 1))); };
    for (const std::uint32_t count : {1U, 8U, 9U, 65U, 1000U}) {
        CAPTURE(D, count);
        std::vector<Aabb<D>> boxes(count);
        SahBuilder<D, float> builder(count, std::pmr::get_default_resource());
        for (std::uint32_t id = 0; id < count; ++id) builder.add(id, boxes[id] = any_box());
        WideTree<D, float> tree(std::pmr::get_default_resource());
        builder.build_singles(tree);
        check_walks(tree, boxes, dice);

        auto all = Aabb<D>::empty();
        for (Aabb<D>& box : boxes)
            all = merge(all, box = Aabb<D>::from_center_size(box.center() * 0.5F + dice.point<D>(1), box.size()));
        CHECK(tree.refit([&](TreeLink leaf) { return boxes[leaf.first()]; }) == all);
        check_walks(tree, boxes, dice);
    }
}

} // namespace

TEST_CASE("A wide tree finds what brute force does, with few visits, before and after a refit", "[tree]") {
    check_tree<2>();
    check_tree<3>();
}
