#pragma once

#include "catch.hpp"

#include <graze/debug/wireframe.hpp>
#include <graze/graze.hpp>

#include <algorithm>
#include <array>
#include <random>

namespace expect {

/// The same numbers with every standard library.
struct Draw {
    std::mt19937 engine{16};

    std::size_t below(std::size_t count) { return engine() % count; }

    template <int D>
    graze::Vec<D> within(float reach) {
        graze::Vec<D> point(0);
        for (int k = 0; k < D; ++k) point[k] = reach * (static_cast<float>(below(1 << 20)) * 0x1p-19F - 1);
        return point;
    }
};

/// A shape's wireframe, in an order that does not depend on its tree.
template <class S>
std::vector<std::array<float, 6>> lines_of(const S& shape) {
    constexpr int last = graze::dimension_of<S> - 1;
    std::vector<std::array<float, 6>> lines;
    graze::for_each_line(
        shape, [&](const auto& a, const auto& b) { lines.push_back({a.x, a.y, a[last], b.x, b.y, b[last]}); });
    std::sort(lines.begin(), lines.end());
    return lines;
}

/// A level that is edited under bodies that never move.
template <int D>
class EditedWorld {
public:
    explicit EditedWorld(const graze::AnyShape<D>& level) : level_(*world_.add(level, {.is_static = true})) {}

    void add(const graze::AnyShape<D>& body) {
        *world_.add(body);
        collide(world_);
    }

    /// Checks that the contacts are those that waking every pair gives, and returns how many pairs were tested.
    template <class S, class Edit>
    std::size_t edit(S& shape, const Edit& change) {
        *world_.edit_shape(level_, shape, change);
        collide(world_);
        graze::World<D> woken = world_;
        *woken.set_shape(level_, shape);
        collide(woken);
        CHECK(!woken.contacts().empty());
        CHECK(std::ranges::equal(world_.contacts(), woken.contacts()));
        return world_.statistics().tested_pairs;
    }

private:
    graze::World<D> world_;
    graze::ColliderId level_;
};

} // namespace expect
