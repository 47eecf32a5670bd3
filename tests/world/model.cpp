#include "any_broad_phase.hpp"
#include "support.hpp"
#include "support/failing_memory.hpp"

#include <graze/core/thread_pool.hpp>
#include <graze/graze.hpp>

#include <map>
#include <random>
#include <set>

using namespace graze;
using namespace world_test;

namespace {

using AnyWorld = World<3, float, AnyBroadPhase>;
using Key = std::pair<ColliderId, ColliderId>;

template <class B>
AnyWorld world_with(std::pmr::memory_resource* memory = nullptr) {
    return AnyWorld(AnyBroadPhase(std::in_place_type<B>), memory);
}

bool are_friends(const ColliderPair& pair) { return (pair.user_a + 2 * pair.user_b) % 13 != 0; }

struct Body {
    AnyShape3 shape;
    ColliderOptions<3> options;
    Pose3 start;
    bool is_enabled = true;

    [[nodiscard]] AnyShape3 placed() const { return at(shape, options.pose); }
};

/// Makes the same random changes to worlds with every broad phase and to a plain list, which it tests pair by pair.
/// The last world's allocations fail, and its calls are repeated.
class Model {
    expect::FailingMemory memory_;

public:
    int failures = 0;
    std::vector<AnyWorld> worlds{world_with<BruteForce<3>>(),    world_with<UniformGrid<3>>(),
                                 world_with<Orthtree<3>>(),      world_with<Bvh<3>>(),
                                 world_with<SweepAndPrune<3>>(), world_with<DefaultBroadPhase<3>>(&memory_)};

    Model(unsigned seed, bool has_fast) : random_(seed), has_fast_(has_fast) {
        for (AnyWorld& world : worlds) world.set_pair_predicate(are_friends);
        for (int n = 0; n < 90; ++n) add();
    }

    void change() {
        const auto chosen = std::next(bodies_.begin(), below(bodies_.size()));
        const ColliderId id = chosen->first;
        Body& body = chosen->second;
        ColliderOptions<3>& o = body.options;
        const unsigned what = below(18);
        if (what == 0) {
            add();
        } else if (what == 1) {
            bodies_.erase(chosen);
            in_each([&](AnyWorld& world) { return world.remove(id); });
        } else if (what == 2) {
            const bool enabled = below(4) != 0;
            if (std::exchange(body.is_enabled, enabled) != enabled) body.start = o.pose;
            in_each([&](AnyWorld& world) { return world.set_enabled(id, enabled); });
        } else if (what == 3) {
            refilter(o);
            in_each([&](AnyWorld& world) { return world.set_filter(id, {o.layers, o.mask, o.group}); });
        } else if (what == 4) {
            body.shape = shape();
            in_each([&](AnyWorld& world) { return world.set_shape(id, body.shape); });
        } else if (what == 5) {
            body.start = o.pose = pose();
            in_each([&](AnyWorld& world) { return world.teleport(id, o.pose); });
        } else if (what == 7) {
            const ColliderOptions<3> old = std::exchange(o, options(below(2) == 0 ? pose() : o.pose));
            if (o.pose != old.pose || origin_of({{}, old, body.start}) == old.pose || origin_of(body) == o.pose)
                body.start = o.pose;
            in_each([&](AnyWorld& world) { return world.set_options(id, o); });
        } else if (what == 8 && below(8) == 0) {
            const Vec3 origin = point(0.5f);
            for (auto& [other_id, other] : bodies_) {
                other.start.position -= origin;
                other.options.pose.position -= origin;
            }
            // Its sleeping pairs keep the rounding of the old place, which `check_pair` does not allow for.
            in_each([&](AnyWorld& world) { return world.shift_origin(origin); });
            for (AnyWorld& world : worlds) world.set_pair_predicate(are_friends);
        } else if (what == 8) {
            const std::size_t count = bodies_.size() + below(100);
            in_each([&](AnyWorld& world) { return world.reserve(count); });
        } else {
            if (what == 6) o.pose = pose();
            else o.pose.position += point(0.3f);
            in_each([&](AnyWorld& world) { return world.set_pose(id, o.pose); });
        }
    }

    /// The first world steps alone; the others take turns on threads, and on an executor that runs backwards.
    void step(std::size_t frame) {
        const auto backwards = [](std::size_t count, const Task& task) {
            while (count-- != 0) task(count);
        };
        for (std::size_t n = 0; n < worlds.size(); ++n) {
            CAPTURE(n);
            persist(worlds[n], [&] {
                if (n == 0 || (n + frame) % 3 == 0) collide(worlds[n]);
                else if ((n + frame) % 3 == 1) collide(worlds[n], pool_);
                else collide(worlds[n], backwards);
            });
            REQUIRE(std::ranges::equal(worlds[n].contacts(), worlds[0].contacts()));
            REQUIRE(std::ranges::equal(worlds[n].events(), worlds[0].events()));
            REQUIRE(worlds[n].statistics() == worlds[0].statistics());
        }
        check_events();
        check_pairs();
        for (auto& [id, body] : bodies_) body.start = body.options.pose;
    }

    /// Each world is saved, spoilt and restored; every other one by a swap.
    void roll_back() {
        for (std::size_t n = 0; n < worlds.size(); ++n) {
            std::optional<AnyWorld> saved;
            persist(worlds[n], [&] { saved.emplace(worlds[n]); });
            // The last copy has many of the same pages, with other poses in them.
            if (n >= saves_.size()) saves_.push_back(*saved);
            persist(worlds[n], [&] { saves_[n] = worlds[n]; });
            saved.emplace(saves_[n]);
            persist(worlds[n], [&] { worlds[n].clear(); });
            REQUIRE(worlds[n].add(Sphere{{0, 0, 0}, 3}, {.is_static = true}));
            collide(worlds[n]);
            persist(worlds[n], [&] { n % 2 == 0 ? swap(worlds[n], *saved) : void(worlds[n] = *saved); });
        }
    }

    /// Only the worlds from `first` on are asked, so that their trees grow differently from the others'.
    void check_queries(std::size_t first = 0) {
        const Filter filter{1U + below(7), std::next(bodies_.begin(), below(bodies_.size()))->first, below(4),
                            below(2) == 0};
        const auto wanted = [](ColliderId, std::uint64_t user) { return user % 5 != 0; };
        const Ray3 ray{point(9), point(2), 8};
        const Sphere probe{point(8), 0.7f};
        const Vec3 way = point(8);
        const float reach = below(2) == 0 ? 1 : std::numeric_limits<float>::infinity();

        std::set<ColliderId> on_ray;
        std::set<ColliderId> overlapped;
        std::set<ColliderId> boxed;
        std::multiset<std::pair<float, ColliderId>> distances;
        std::multiset<std::pair<float, ColliderId>> times;
        std::multiset<std::pair<float, ColliderId>> crossed;
        const Aabb3 box = expand(bounds(probe), 2);
        float ray_t = 99;
        float sweep_t = 99;
        float distance = 99;
        for (const auto& [id, body] : bodies_) {
            const ColliderOptions<3>& o = body.options;
            if (!body.is_enabled || (o.layers & filter.mask) == 0 || id == filter.ignore || o.user % 5 == 0 ||
                (o.group != 0 && o.group == filter.group) || (o.is_trigger && !filter.triggers))
                continue;
            const AnyShape3 target = body.placed();
            if (const auto hit = raycast(ray, target)) {
                on_ray.insert(id);
                ray_t = std::min(ray_t, hit->t);
            }
            if (const auto hit = sweep(probe, way, target)) times.emplace(hit->t, id);
            Crossing3 places[4];
            for (const Crossing3& c : std::span(places, crossings(ray, target, places))) crossed.emplace(c.t, id);
            if (detail::boxes_meet(bounds(target), box)) boxed.insert(id);
            if (overlaps(probe, target)) overlapped.insert(id);
            if (const float apart = separation(probe, target).distance; apart <= reach) distances.emplace(apart, id);
        }
        if (!times.empty()) sweep_t = times.begin()->first;
        if (!distances.empty()) distance = distances.begin()->first;

        for (const AnyWorld& world : std::span(worlds).subspan(first)) {
            const std::size_t allocations = memory_.allocations;
            WorldSeparation3 gaps[3];
            WorldHit3 hits[3];
            WorldCrossing3 places[5];
            check_least(gaps, world.nearest(probe, reach, gaps, filter, wanted), &Separation3::distance, distances);
            check_least(hits, world.sweep_all(probe, way, hits, filter, {}, wanted), &Hit3::t, times);
            check_least(places, world.crossings(ray, places, filter, wanted), &Hit3::t, crossed);
            const auto hit = world.raycast(ray, filter, wanted);
            const auto swept = world.sweep(probe, way, filter, {}, wanted);
            const auto nearest = world.closest(probe, reach, filter, wanted);
            REQUIRE(is_about(hit ? hit->t : 99, ray_t));
            REQUIRE(is_about(swept ? swept->t : 99, sweep_t));
            REQUIRE(is_about(nearest ? nearest->distance : 99, distance));
            REQUIRE((!hit || hit->user == bodies_.at(hit->collider).options.user));
            REQUIRE(hit == worlds.back().raycast(ray, filter, wanted));
            REQUIRE(swept == worlds.back().sweep(probe, way, filter, {}, wanted));
            REQUIRE(nearest == worlds.back().closest(probe, reach, filter, wanted));
            REQUIRE(world.any_hit(ray, filter, wanted) == !on_ray.empty());

            std::vector<ColliderId> found;
            world.for_each_hit(ray, filter, [&](const WorldHit<3>& h) { found.push_back(h.collider); }, wanted);
            REQUIRE(std::ranges::equal(found, on_ray));
            found.clear();
            world.for_each_overlap(probe, filter, [&](ColliderId id) { found.push_back(id); }, wanted);
            REQUIRE(std::ranges::equal(found, overlapped));
            found.clear();
            world.for_each_in_box(box, filter, [&](ColliderId id) { found.push_back(id); }, wanted);
            REQUIRE(std::ranges::equal(found, boxed));
            int calls = 0;
            world.for_each_overlap(probe, filter, [&](ColliderId) { return ++calls == 0; }, wanted);
            REQUIRE(calls == (overlapped.empty() ? 0 : 1));
            // A contact that another collider hides is left out.
            calls = 0;
            world.for_each_contact(
                probe, filter, [&](const WorldManifold<3>& m) { calls += overlapped.contains(m.collider) ? 1 : -999; },
                {}, wanted);
            REQUIRE((overlapped.empty() ? calls == 0 : calls > 0));
            REQUIRE(memory_.allocations == allocations);
        }
    }

    [[nodiscard]] std::size_t ends() const { return ends_; }

private:
    /// Makes a call until its allocations succeed. A failure must change nothing.
    template <class Call>
    void persist(const AnyWorld& world, Call call) {
        const auto state = [&] {
            std::vector<std::pair<ColliderId, ColliderOptions3>> all;
            world.for_each_collider([&](ColliderId id) { all.emplace_back(id, *world.options(id)); });
            return std::tuple(all, std::vector(world.contacts().begin(), world.contacts().end()),
                              std::vector(world.events().begin(), world.events().end()), world.statistics());
        };
        if (&world != &worlds[5]) return call();
        const auto before = state();
        failures += memory_.persist(call, [&] { REQUIRE((state() == before)); });
    }

    template <class Call>
    void in_each(Call call) {
        for (AnyWorld& world : worlds) {
            bool is_done = false;
            persist(world, [&] { is_done = call(world).has_value(); });
            REQUIRE(is_done);
        }
    }

    /// The answers must be the first of `all`.
    template <class Answer, std::size_t Size, class Measure>
    static void check_least(const Answer (&answers)[Size], std::size_t count, Measure measure,
                            const std::multiset<std::pair<float, ColliderId>>& all) {
        REQUIRE(count == std::min(Size, all.size()));
        auto expected = all.begin();
        for (const Answer& answer : std::span(answers, count)) {
            REQUIRE((answer.*measure == expected->first && answer.collider == expected->second));
            ++expected;
        }
    }

    unsigned below(std::size_t end) { return static_cast<unsigned>(random_() % end); }
    float number(float reach) { return reach * (static_cast<float>(below(20001)) / 10000 - 1); }
    Vec3 point(float reach) { return {number(reach), number(reach), number(reach)}; }
    Pose3 pose() { return {point(4), Rotation3::from_axis_angle(glm::normalize(Vec3(1, 2, 2) + point(1)), number(3))}; }

    AnyShape3 shape() {
        const float size = 0.7f + number(0.4f);
        switch (below(6)) {
        case 0: return Aabb3{Vec3(-size), Vec3(size, 0.2f, 0.4f)};
        case 1: return Capsule3{point(1), point(1), size / 2};
        case 2: return *ConvexHull::from_points({point(1), point(1), point(1), point(1), point(1)});
        case 3: return *Compound3::from_shapes({Sphere{{1, 0, 0}, size / 2}, Sphere{{-1, 0, 0}, size}});
        default: return below(30) == 0 ? AnyShape3(HalfSpace<3>{{0, 1, 0}, -7}) : AnyShape3(Sphere{point(1), size});
        }
    }

    void refilter(ColliderOptions<3>& o) {
        o.layers = 1U + below(7);
        o.mask = below(2) == 0 ? all_layers : below(8);
        o.group = below(4);
    }

    ColliderOptions<3> options(const Pose3& place) {
        ColliderOptions<3> made{.pose = place,
                                .is_static = below(4) == 0,
                                .is_trigger = below(6) == 0,
                                .is_fast = has_fast_ && below(4) == 0,
                                .user = below(1000),
                                .margin = below(3) == 0 ? 0.1f : 0};
        refilter(made);
        return made;
    }

    void add() {
        Body body{shape(), {}, pose()};
        body.options = options(body.start);
        std::set<ColliderId> ids;
        for (AnyWorld& world : worlds) persist(world, [&] { ids.insert(*world.add(body.shape, body.options)); });
        REQUIRE(ids.size() == 1);
        REQUIRE(bodies_.emplace(*ids.begin(), body).second);
    }

    /// Each pair that touched stays or ends, and no other does.
    void check_events() {
        std::map<Key, Event> now;
        for (const Event& e : worlds[0].events()) {
            REQUIRE(touching_.erase({e.a, e.b}) == (e.phase == Phase::begin ? 0U : 1U));
            if (e.phase == Phase::end) ++ends_;
            else REQUIRE(now.emplace(Key{e.a, e.b}, e).second);
        }
        REQUIRE(touching_.empty());
        touching_ = now;
    }

    static bool may_pair(const ColliderOptions<3>& a, const ColliderOptions<3>& b) {
        return (a.layers & b.mask) != 0 && (b.layers & a.mask) != 0 && (a.group == 0 || a.group != b.group) &&
               !b.is_trigger && (a.is_trigger || !a.is_static || !b.is_static) && are_friends({{}, {}, a.user, b.user});
    }

    static Pose3 origin_of(const Body& body) {
        const ColliderOptions<3>& o = body.options;
        return o.is_fast && (!o.is_static || o.is_trigger) ? body.start : o.pose;
    }

    void check_pairs() {
        std::size_t expected = 0;
        for (const auto& [i, a] : bodies_) {
            for (const auto& [j, b] : bodies_) {
                if (!(i < j || a.options.is_trigger) || !a.is_enabled || !b.is_enabled ||
                    !may_pair(a.options, b.options))
                    continue;
                const auto event = touching_.find({i, j});
                expected += event != touching_.end() ? 1U : 0U;
                check_pair(a, b, event != touching_.end() ? &event->second : nullptr);
            }
            check_contacts_of(i);
        }
        REQUIRE(touching_.size() == expected);
    }

    void check_pair(const Body& a, const Body& b, const Event* event) const {
        if (event != nullptr)
            REQUIRE((event->user_a == a.options.user && event->user_b == b.options.user &&
                     event->is_trigger == a.options.is_trigger));
        const float margin = a.options.is_trigger ? 0 : a.options.margin + b.options.margin;
        if (origin_of(a) != a.options.pose || origin_of(b) != b.options.pose) {
            const auto hit =
                time_of_impact(a.shape, origin_of(a), a.options.pose, b.shape, origin_of(b), b.options.pose);
            const bool ends_near = collide(a.placed(), b.placed(), {margin}).has_value();
            const Vec3 way =
                a.options.pose.position - origin_of(a).position - (b.options.pose.position - origin_of(b).position);
            const bool turns =
                origin_of(a).rotation != a.options.pose.rotation || origin_of(b).rotation != b.options.pose.rotation;
            if (!hit || (!turns && glm::length(way) < margin)) REQUIRE((event != nullptr) == ends_near);
            else if (!hit->started_inside) REQUIRE((event != nullptr && is_about(event->t, hit->t, 1e-3)));
            else if (overlaps(a.placed(), b.placed())) REQUIRE(event != nullptr);
            return;
        }
        std::vector<Manifold<3>> manifolds;
        for_each_contact(a.placed(), b.placed(), [&](const Manifold<3>& m) { manifolds.push_back(m); }, {margin});
        if ((event == nullptr) != manifolds.empty()) FAIL("a pair with " << manifolds.size() << " contacts is wrong");
        if (event == nullptr) return;
        REQUIRE(event->contact_count == (event->is_trigger ? 0 : manifolds.size()));
        for (std::size_t n = 0; n < event->contact_count; ++n) {
            const Contact3& c = worlds[0].contacts()[event->first_contact + n];
            REQUIRE((ColliderPair(c) == *event && c.t == 1 && c.manifold == manifolds[n]));
        }
    }

    void check_contacts_of(ColliderId id) const {
        std::multiset<std::pair<ColliderId, float>> expected;
        std::multiset<std::pair<ColliderId, float>> found;
        for (const Contact3& c : worlds[0].contacts()) {
            if (c.a == id) expected.emplace(c.b, c.manifold.normal.x);
            if (c.b == id) expected.emplace(c.a, -c.manifold.normal.x);
        }
        worlds[0].for_each_contact_of(id, [&](const Contact3& c) { found.emplace(c.b, c.manifold.normal.x); });
        REQUIRE(found == expected);
    }

    std::vector<AnyWorld> saves_;
    std::mt19937 random_;
    bool has_fast_;
    std::map<ColliderId, Body> bodies_;
    std::map<Key, Event> touching_;
    std::size_t ends_ = 0;
    ThreadPool pool_{3};
};

} // namespace

TEST_CASE("worlds with every broad phase and executor, and their copies, match brute force", "[world]") {
    for (const bool has_fast : {false, true}) {
        Model model(has_fast ? 1 : 2, has_fast);
        for (std::size_t frame = 0; frame < 70; ++frame) {
            CAPTURE(has_fast, frame);
            for (std::size_t n = 0; n < (frame % 4 == 0 ? 120 : frame % 7); ++n) {
                model.change();
                if (n % 16 == 5) model.check_queries(4);
            }
            if (frame % 4 != 0) model.roll_back();
            if (frame == 50) {
                // The copies are made with changes pending, and one is assigned over a world with other contents.
                const std::vector<AnyWorld> originals = model.worlds;
                model.worlds.insert(model.worlds.end(), originals.begin(), originals.end());
                REQUIRE(model.worlds[1].add(Sphere{{0, 0, 0}, 3}));
                collide(model.worlds[1]);
                model.worlds[1] = originals[1];
            }
            model.check_queries();
            model.step(frame);
            model.check_queries();
        }
        CHECK(model.ends() > 200);
#ifdef __cpp_exceptions
        CHECK(model.failures > 100);
#endif
    }
}
