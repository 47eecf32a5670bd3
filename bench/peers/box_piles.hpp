#pragma once

#include "box_stage.hpp"
#include "tapes.hpp"

#include <set>
#include <span>

// The piles, as Box2D or Box3D simulates them.

namespace bench::peers {

template <class Box>
class BoxPile {
public:
    explicit BoxPile(Pile start) : pile_(std::move(start)) {
        for (const Body& wall : pile_.walls) stage_.add(wall, Box::static_body);
        ids_ = converted(pile_.bodies, [&](const Body& body) { return stage_.add(body, Box::dynamic_body).body; });
    }

    Pile after(int steps) {
        for (int i = 0; i < steps; ++i) stage_.step();
        for (std::size_t i = 0; i < ids_.size(); ++i) pile_.bodies[i] = Box::read_body(ids_[i], pile_.bodies[i].shape);
        return pile_;
    }

    void fall_asleep() {
        stage_.allow_sleep();
        for (const auto id : ids_) Box::set_awake(id, false);
    }

    Tape::Frame record(int number) {
        Tape::Frame frame{converted(after(0).bodies, [](const Body& body) { return body.pose; })};
        cool_caches();
        frame.seconds = stage_.step();
        if (number == Tape::tallied_frame) frame.tally = contacts();
        return frame;
    }

private:
    [[nodiscard]] Tally contacts() const {
        constexpr int room = 64;
        typename Box::ContactData all[room];
        Tally tally;
        std::set<int> seen;
        for (const auto id : ids_) {
            for (const auto& contact : std::span(all, all + Box::contact_data(id, all, room))) {
                if (!seen.insert(contact.contactId.index1).second) continue;
                const auto& manifold = Box::manifold_of(contact);
                Found found;
                for (int i = 0; i < manifold.pointCount; ++i)
                    found.add_contact(pile_value(-manifold.points[i].separation));
                tally.add(found);
            }
        }
        return tally;
    }

    BoxStage<Box> stage_{10};
    Pile pile_;
    std::vector<typename Box::BodyId> ids_;
};

template <class Box>
std::shared_ptr<Tape> tape_after(const Pile& start, int steps, bool sleeps = false) {
    const auto pile = std::make_shared<BoxPile<Box>>(start);
    const Pile now = pile->after(steps);
    if (sleeps) pile->fall_asleep();
    return std::make_shared<Tape>(now, [pile](int frame) { return pile->record(frame); });
}

/// A settled pile is kept awake, so it trembles, and has one endless tape. A tumbling one is collapsing after its bin
/// was taken away, and starts afresh with each call.
template <class Box>
std::shared_ptr<Tape> record_pile(Play play) {
    constexpr int D = Box::dimension;
    if (play == Play::pile_tumbling) {
        static const Pile collapsing = [] {
            Pile pile = BoxPile<Box>(loose_pile(D, true)).after(D == 2 ? 480 : 180);
            pile.walls.resize(1);
            return BoxPile<Box>(pile).after(D == 2 ? 180 : 60);
        }();
        return tape_after<Box>(collapsing, 0);
    }
    static const auto settled = tape_after<Box>(loose_pile(D, false), D == 2 ? 720 : 360);
    if (play != Play::pile_asleep) return settled;
    static const auto asleep = tape_after<Box>(settled->start(), 60, true);
    return asleep;
}

/// The simulator's own times and contacts.
template <class Box>
std::unique_ptr<Job> box_pile_job(Play play) {
    return pile_job(play == Play::pile_tumbling,
                    [play, tape = std::shared_ptr<Tape>()](int frame, Tally* tally) mutable {
                        if (frame == 0) tape = record_pile<Box>(play);
                        if (tally) *tally = (*tape)[frame].tally;
                        return (*tape)[frame].seconds;
                    });
}

} // namespace bench::peers
