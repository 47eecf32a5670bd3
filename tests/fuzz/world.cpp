// Fuzzes sequences of calls on a world. A twin gets only the calls that succeed, and must stay the same.

#include "../support/failing_memory.hpp"
#include "contracts.hpp"

#include <graze/motion/move_and_slide.hpp>

#include <memory>
#include <set>
#include <utility>

namespace {

using fuzz::Input;
using fuzz::is_finite;
using fuzz::is_unit;
using fuzz::Pose;
using fuzz::Real;
using fuzz::Specimen;
using fuzz::Vec;
using graze::ColliderId;

template <glm::length_t D>
bool is_same(const glm::vec<D, Real>& a, const glm::vec<D, Real>& b) {
    return glm::all(glm::equal(a, b) || (glm::isnan(a) && glm::isnan(b)));
}

template <int D>
class Trial {
public:
    explicit Trial(Input& in) : in_(in), world_(&memory_), twin_(std::make_unique<World>(&in.memory)) {}

    void run() {
        for (int count = 0; count < 64 && !in_.is_spent(); ++count) {
            const std::uint32_t kind = in_.below(16);
            if (kind < 3) step();
            else if (kind < 6) add();
            else if (kind < 12) change();
            else if (kind < 14) query();
            else if (kind < 15) in_.one_in(3) ? adjust() : walk();
            else roll_back();
        }
        step();
        for (const Member& member : std::exchange(members_, {}))
            if (world_.remove(member.id)) (void)twin_->remove(member.id);
        step();
        in_.require(world_.size() == 0 && touching_.empty(), "every begin has an end");
    }

private:
    using World = graze::World<D, Real>;
    using Ids = std::pair<ColliderId, ColliderId>;

    struct Member {
        ColliderId id;
        Specimen<D> specimen;
        bool is_live = true;
    };

    static constexpr std::size_t member_limit = 10;

    /// Null for an id that no `add` gave.
    Member* draw_member(ColliderId& id) {
        const std::size_t index = in_.below(members_.size() + 1);
        in_.say("of", {static_cast<double>(index)});
        id = index < members_.size() ? members_[index].id : ColliderId{in_.below(4), 2 * in_.below(3)};
        return index < members_.size() ? &members_[index] : nullptr;
    }

    graze::ColliderFilter draw_collider_filter() {
        return in_.one_in(4) ? graze::ColliderFilter{in_.whole(4), in_.whole(4), in_.below(3)}
                             : graze::ColliderFilter{};
    }

    graze::Filter draw_filter() {
        graze::Filter filter;
        if (!in_.one_in(4)) return filter;
        draw_member(filter.ignore);
        return {in_.below(4), filter.ignore, in_.below(3), in_.one_in(2)};
    }

    graze::ColliderOptions<D, Real> draw_options() {
        const Pose<D> pose = in_.pose<D>();
        const graze::ColliderFilter filter = draw_collider_filter();
        graze::ColliderOptions<D, Real> options{pose,          filter.layers, filter.mask,  filter.group,
                                                in_.one_in(3), in_.one_in(6), in_.one_in(3)};
        if (in_.one_in(6)) in_.say("  one way"), options.one_way = in_.factors<D>();
        if (in_.one_in(4)) in_.say("  margin"), options.margin = in_.length();
        if (options.is_static) in_.say("  static");
        if (options.is_trigger) in_.say("  trigger");
        if (options.is_fast) in_.say("  fast");
        return options;
    }

    static bool are_valid(const graze::ColliderOptions<D, Real>& options) {
        return validate(options.pose) && is_finite(options.one_way) && options.margin >= 0 &&
               options.margin < fuzz::infinity;
    }

    /// The world's allocations fail one by one, and the call is repeated. The twin shows whether that left a trace.
    template <class Call>
    void persist(Call call) {
        memory_.persist(call, [] {});
    }

    /// The calls that are about no one collider.
    void adjust() {
        const std::uint32_t kind = in_.below(8);
        const auto in_both = [&](auto call) {
            bool is_done = false;
            persist([&] { is_done = call(world_).has_value(); });
            return is_done && call(*twin_).has_value();
        };
        if (kind < 3) {
            in_.say("shift origin");
            const Vec<D> origin = in_.point<D>();
            const bool is_done = in_both([&](World& w) { return w.shift_origin(origin); });
            in_.require(!in_.is_ordinary() || is_done == is_finite(origin), "a finite origin is taken");
            if (is_done) shifted_ += fuzz::reach_of(origin);
        } else if (kind < 6) {
            in_.say("reuse contacts");
            const Real distance = in_.length();
            if (in_both([&](World& w) { return w.set_contact_reuse(distance); })) reuse_ = distance;
        } else if (kind == 6) {
            const std::size_t count = in_.byte();
            in_.require(in_both([&](World& w) { return w.reserve(count); }), "room is made");
        } else {
            in_.say("clear");
            persist([&] { world_.clear(); });
            twin_->clear();
            for (Member& member : members_) member.is_live = false;
        }
    }

    void add() {
        if (members_.size() == member_limit) return;
        const Specimen<D> specimen = fuzz::draw_shape<D>(in_, 1);
        in_.say("is added at");
        const auto options = draw_options();
        graze::Result<ColliderId> id = graze::Error{};
        persist([&] { id = world_.add(specimen.shape, options); });
        in_.require(id.has_value() == (validate(specimen.shape) && are_valid(options)),
                    "a world takes a collider if it is valid");
        if (!id) return in_.say("  refused");
        in_.require(*twin_->add(specimen.shape, options) == *id, "a failed call changes nothing");
        for (const Member& member : members_) in_.require(member.id != *id, "an id is never given twice");
        members_.push_back({*id, specimen});
    }

    void change() {
        ColliderId id;
        Member* const member = draw_member(id);
        const auto attempt = [&](bool is_valid, auto call) {
            bool is_done = false;
            persist([&] { is_done = call(world_).has_value(); });
            in_.require(is_done == (is_valid && member != nullptr && member->is_live),
                        "a call succeeds if its id is live and its arguments are valid");
            return is_done && call(*twin_).has_value();
        };
        const std::uint32_t kind = in_.below(13);
        if (kind < 6) {
            in_.say(kind == 5 ? "teleport" : "set pose");
            const Pose<D> pose = in_.pose<D>();
            attempt(validate(pose).has_value(),
                    [&](World& w) { return kind == 5 ? w.teleport(id, pose) : w.set_pose(id, pose); });
        } else if (kind == 6) {
            const Specimen<D> specimen = fuzz::draw_shape<D>(in_, 1);
            in_.say("is its shape");
            if (attempt(validate(specimen.shape).has_value(),
                        [&](World& w) { return w.set_shape(id, specimen.shape); }))
                member->specimen = specimen;
        } else if (kind == 7) {
            in_.say("remove");
            if (attempt(true, [&](World& w) { return w.remove(id); })) member->is_live = false;
        } else if (kind == 8) {
            in_.say("set filter");
            const graze::ColliderFilter filter = draw_collider_filter();
            attempt(true, [&](World& w) { return w.set_filter(id, filter); });
        } else if (kind == 9) {
            const std::uint64_t user = in_.byte();
            in_.say("wake, or set user");
            attempt(true, [&](World& w) { return user == 0 ? w.wake(id) : w.set_user(id, user); });
        } else if (kind == 12) {
            in_.say("set options");
            const auto options = draw_options();
            attempt(are_valid(options), [&](World& w) { return w.set_options(id, options); });
        } else {
            in_.say(kind == 10 ? "enable" : "disable");
            attempt(true, [&](World& w) { return w.set_enabled(id, kind == 10); });
        }
    }

    void roll_back() {
        in_.say("roll back");
        const World saved = world_;
        for (const Member& member : members_) (void)world_.remove(member.id);
        collide(world_);
        persist([&] { world_ = saved; });
        persist([&] { swap(world_, *twin_); });
        twin_ = std::make_unique<World>(*twin_);
    }

    void step() {
        in_.say("step");
        persist([&] { collide(world_); });
        collide(*twin_, [](std::size_t count, const graze::Task& task) {
            while (count > 0) task(--count);
        });
        const auto events = world_.events();
        const auto contacts = world_.contacts();
        in_.require(world_.statistics() == twin_->statistics(), "a failed call changes nothing");
        // A NaN equals nothing, and sizes beyond the documented range may give one.
        in_.require(!in_.is_ordinary() || (std::equal(events.begin(), events.end(), twin_->events().begin()) &&
                                           std::equal(contacts.begin(), contacts.end(), twin_->contacts().begin())),
                    "a failed call changes nothing");

        std::set<Ids> now;
        for (const graze::Event& e : events) {
            const bool was_touching = touching_.erase({e.a, e.b}) == 1;
            in_.require(was_touching == (e.phase != graze::Phase::begin), "a pair begins once, then stays or ends");
            in_.require(e.first_contact + e.contact_count <= contacts.size(), "an event names contacts");
            if (e.phase == graze::Phase::end) continue;
            in_.require(now.insert({e.a, e.b}).second && world_.contains(e.a) && world_.contains(e.b),
                        "a pair that touches is live, and has one event");
            in_.require(e.is_trigger == (e.contact_count == 0), "a pair has contacts unless it has a trigger");
        }
        in_.require(touching_.empty(), "a pair that touched stays or ends");
        touching_ = now;
        for (const graze::Contact<D, Real>& c : contacts) {
            check_manifold(in_, c.manifold);
            in_.require(!in_.is_ordinary() || (c.t >= 0 && c.t <= 1), "a contact's time is within the step", {c.t});
        }
        if (members_.size() >= 2)
            check_pair(members_[in_.below(members_.size())], members_[in_.below(members_.size())]);
    }

    /// Holds the events against the filters, and against the distance of the two shapes.
    void check_pair(const Member& a, const Member& b) {
        if (a.id == b.id || !a.is_live || !b.is_live) return;
        const auto first = *world_.options(a.id);
        const auto second = *world_.options(b.id);
        const bool may_pair = world_.is_enabled(a.id) && world_.is_enabled(b.id) && (first.layers & second.mask) != 0 &&
                              (second.layers & first.mask) != 0 && (first.group == 0 || first.group != second.group) &&
                              !(first.is_static && second.is_static) && !(first.is_trigger && second.is_trigger);
        const bool touch = touching_.contains({a.id, b.id}) || touching_.contains({b.id, a.id});
        if (!may_pair) return in_.require(!touch, "colliders that may not pair have no event");

        const Specimen<D> here = posed(in_, a.specimen, first.pose);
        const Specimen<D> there = posed(in_, b.specimen, second.pose);
        const bool is_one_sided =
            here.is_one_sided || there.is_one_sided || first.one_way != Vec<D>(0) || second.one_way != Vec<D>(0);
        if (!in_.is_ordinary() || (here.is_endless && there.is_endless)) return;
        const double distance = distance_of(here, there);
        const double margin = double{first.margin} + second.margin;
        const double slack = 2 * (tolerance_of(here, there, margin + shifted_) + double{reuse_});
        in_.require(touch ? distance <= margin + slack || first.is_fast || second.is_fast
                          : distance >= -slack - joint_of(here, there) || is_one_sided,
                    "colliders have an event if they touch",
                    {static_cast<double>(a.id.index), static_cast<double>(b.id.index), distance, slack});
    }

    void check_found(ColliderId id, const graze::Filter& filter, bool is_valid) {
        in_.require(is_valid, "an invalid scene query finds nothing");
        in_.require(world_.contains(id) && world_.is_enabled(id) && id != filter.ignore &&
                        (world_.options(id)->layers & filter.mask) != 0,
                    "a scene query finds only what its filter sees");
    }

    void cast_ray(const graze::Filter& filter) {
        const graze::Ray<D, Real> ray = fuzz::draw_ray<D>(in_);
        Real first = fuzz::infinity;
        world_.for_each_hit(ray, filter, [&](const graze::WorldHit<D, Real>& hit) {
            check_found(hit.collider, filter, validate(ray).has_value());
            check_hit(in_, hit, ray.max_t);
            first = std::min(first, hit.t);
        });
        const auto hit = world_.raycast(ray, filter);
        in_.require(!in_.is_ordinary() || hit.has_value() == (first < fuzz::infinity), "a ray has a first hit if any");
        in_.require(hit.has_value() == world_.any_hit(ray, filter), "a ray has a first hit if any");
        graze::WorldCrossing<D, Real> places[6];
        Real last = 0;
        for (const auto& place : std::span(places, world_.crossings(ray, places, filter))) {
            check_found(place.collider, filter, validate(ray).has_value());
            in_.require(!in_.is_ordinary() ||
                            (place.t >= std::exchange(last, place.t) && place.t <= ray.max_t && is_unit(place.normal)),
                        "crossings are on the ray, in order, with unit normals");
        }
    }

    void query() {
        const graze::Filter filter = draw_filter();
        const std::uint32_t kind = in_.below(5);
        if (kind == 0) return cast_ray(filter);

        const graze::AnyShape<D, Real> shape = fuzz::draw_shape<D>(in_, 1).shape;
        const bool is_valid = validate(shape).has_value();
        const std::size_t allocations = memory_.allocations;
        if (kind == 1) {
            in_.say("overlaps");
            world_.for_each_overlap(shape, filter, [&](ColliderId id) { check_found(id, filter, is_valid); });
            world_.for_each_in_box(bounds(shape), filter, [&](ColliderId id) { check_found(id, filter, true); });
        } else if (kind == 2) {
            in_.say("has contacts within");
            const auto check = [&](const graze::WorldManifold<D, Real>& m) {
                check_found(m.collider, filter, is_valid);
                check_manifold(in_, m);
            };
            world_.for_each_contact(shape, filter, check, {in_.coordinate()});
        } else if (kind == 3) {
            in_.say("sweeps");
            const Vec<D> way = in_.point<D>();
            if (const auto hit = world_.sweep(shape, way, filter, {in_.length(), in_.one_in(2)})) {
                check_found(hit->collider, filter, is_valid && is_finite(way));
                check_hit(in_, *hit, 1);
            }
            graze::WorldHit<D, Real> hits[3];
            for (const auto& hit : std::span(hits, world_.sweep_all(shape, way, hits, filter))) {
                check_found(hit.collider, filter, is_valid && is_finite(way));
                check_hit(in_, hit, 1);
            }
        } else {
            in_.say("has a closest within");
            const Real limit = in_.one_in(2) ? fuzz::infinity : in_.coordinate();
            graze::WorldSeparation<D, Real> gaps[3];
            for (const auto& gap : std::span(gaps, world_.nearest(shape, limit, gaps, filter))) {
                check_found(gap.collider, filter, is_valid);
                in_.require(gap.distance <= limit && (!in_.is_ordinary() || is_unit(gap.normal)),
                            "the nearest are within the limit, with a unit normal");
            }
        }
        in_.require(memory_.allocations == allocations, "scene queries do not allocate");
    }

    void walk() {
        const Specimen<D> body = fuzz::draw_shape<D>(in_, 1);
        in_.say("walks from");
        Pose<D> pose = in_.pose<D>();
        const Vec<D> delta = in_.point<D>();
        graze::MoveOptions<D, Real> options{.filter = draw_filter()};
        if (in_.one_in(2)) {
            in_.say("  up, slope, step, snap and skin");
            options = {in_.factors<D>(), std::abs(in_.factor()), in_.length(),
                       in_.length(),     in_.length(),           options.filter};
        }
        for (std::uint32_t moves = 1 + in_.below(3); moves > 0; --moves) {
            options.footing = footing_;
            const auto move = move_and_slide(world_, body.shape, pose, delta, options);
            if (!validate(body.shape) || body.is_endless || !validate(pose) || !is_finite(delta))
                return in_.require(is_same(move.position, pose.position) && move.hits.empty(),
                                   "an invalid move leaves the position as it was");
            in_.require(move.grounded == world_.contains(move.ground_collider), "ground is a collider");
            in_.require(!in_.is_ordinary() ||
                            (is_finite(move.position) && (!move.grounded || is_unit(move.ground_normal))),
                        "a move ends at a finite place, on ground with a unit normal");
            for (const graze::MoveHit<D, Real>& hit : move.hits)
                in_.require(!in_.is_ordinary() ||
                                (hit.t >= 0 && hit.t <= 1 && is_unit(hit.normal) && is_finite(hit.position)),
                            "the hits of a move are finite, with unit normals", {hit.t});
            pose.position = move.position;
            footing_ = move.footing;
            in_.say("  to", {pose.position.x, pose.position.y, pose.position[D - 1]});
            in_.note_size(fuzz::reach_of(pose.position));
        }
    }

    Input& in_;
    expect::FailingMemory memory_;
    World world_;
    std::unique_ptr<World> twin_;
    std::vector<Member> members_;
    std::set<Ids> touching_;
    graze::Footing<D, Real> footing_;
    Real reuse_ = 0;
    double shifted_ = 0; ///< Sleeping pairs keep the rounding of where they were tested.
};

} // namespace

// NOLINTNEXTLINE(readability-identifier-naming): libFuzzer's name.
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
    Input in(data, size);
    in.one_in(2) ? Trial<3>(in).run() : Trial<2>(in).run();
    return 0;
}
