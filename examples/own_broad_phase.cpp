// Plugs in a broad phase of one's own: a sweep along x, which suits a side-scroller.

#include <graze/graze.hpp>

#include <algorithm>
#include <cstdint>
#include <cstdio>
#include <type_traits>
#include <unordered_map>
#include <utility>
#include <vector>

class SweepAlongX {
public:
    using Id = std::uint32_t;

    bool insert(Id id, const graze::Aabb2& box) { return boxes_.emplace(id, box).second; }
    bool move(Id id, const graze::Aabb2& box) { return remove(id) && insert(id, box); }
    bool remove(Id id) { return boxes_.erase(id) > 0; }
    void clear() { boxes_.clear(); }

    void update() {
        by_left_side_.clear();
        for (const auto& [id, box] : boxes_)
            if (meet(box, box)) by_left_side_.emplace_back(box.min.x, id); // A NaN would break the sort.
        std::sort(by_left_side_.begin(), by_left_side_.end());
    }

    template <class Fn>
    void for_each_pair(Fn&& fn) {
        update();
        for (auto a = by_left_side_.begin(); a != by_left_side_.end(); ++a) {
            const graze::Aabb2& box = boxes_.at(a->second);
            for (auto b = a + 1; b != by_left_side_.end() && b->first <= box.max.x; ++b) {
                const auto [i, j] = std::minmax(a->second, b->second);
                if (meet(box, boxes_.at(b->second)) && !goes_on(fn, i, j)) return;
            }
        }
    }

    template <class Fn>
    void query(const graze::Aabb2& region, Fn&& fn) const {
        for (const auto& [id, box] : boxes_)
            if (meet(box, region) && !goes_on(fn, id)) return;
    }

    template <class Fn>
    void raycast(graze::Ray2 ray, Fn&& fn) const {
        for (const auto& [id, box] : boxes_)
            if (crosses(ray, box)) ray.max_t = fn(id, ray.max_t);
    }

private:
    /// Touching counts. A NaN or inside-out box meets nothing, not even itself.
    static bool meet(const graze::Aabb2& a, const graze::Aabb2& b) {
        const auto before = [](graze::Vec2 low, graze::Vec2 high) { return low.x <= high.x && low.y <= high.y; };
        return before(a.min, b.max) && before(b.min, a.max) && before(a.min, a.max) && before(b.min, b.max);
    }

    static bool crosses(const graze::Ray2& ray, const graze::Aabb2& box) {
        float enter = 0, leave = ray.max_t;
        for (int k = 0; k < 2; ++k) {
            const float low = box.min[k] - ray.origin[k], high = box.max[k] - ray.origin[k], step = ray.direction[k];
            if (step != 0) {
                enter = std::max(enter, std::min(low / step, high / step));
                leave = std::min(leave, std::max(low / step, high / step));
            } else if (low > 0 || high < 0) {
                return false;
            }
        }
        return enter <= leave && meet(box, box);
    }

    /// A callback returns nothing, or `false` to stop.
    template <class Fn, class... Ids>
    static bool goes_on(Fn& fn, Ids... ids) {
        if constexpr (std::is_void_v<decltype(fn(ids...))>) return fn(ids...), true;
        else return fn(ids...);
    }

    std::unordered_map<Id, graze::Aabb2> boxes_;
    std::vector<std::pair<float, Id>> by_left_side_;
};

static_assert(graze::BroadPhase<SweepAlongX, 2>);

int main() {
    const std::vector<graze::Circle> coins{{{9, 0}, 1}, {{0, 0}, 1}, {{1.5f, 0}, 1}, {{1, 5}, 1}, {{10, 1}, 1}};

    SweepAlongX sweep;
    graze::collide(coins, sweep, [](std::uint32_t i, std::uint32_t j, const graze::Manifold<2>& contact) {
        std::printf("coins %u and %u overlap by %.2f\n", i, j, contact.depth);
    });
}
