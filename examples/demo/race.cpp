#include "race.hpp"

#include <support/strategies.hpp>

#include <algorithm>
#include <bit>
#include <chrono>

namespace demo {
namespace {

std::uint64_t hash_pair(std::uint32_t a, std::uint32_t b) { return support::scramble(std::uint64_t{a} << 32 | b); }

/// Plays one broad phase, and returns a hash of all that it found. Sums make the order within a frame irrelevant.
template <class Broad, int D>
std::uint64_t play(Swarm<D>& swarm, std::size_t frames, Run<D>& run, std::vector<Contact<D>>& contacts) {
    using Clock = std::chrono::steady_clock;
    Broad broad;
    std::vector<double> times;
    std::uint64_t hash = 0;
    for (std::size_t frame = 0; frame <= frames; ++frame) {
        swarm.step();
        contacts.clear();

        const auto start = Clock::now();
        graze::collide(swarm.shapes(), broad,
                       [&](std::uint32_t a, std::uint32_t b, const graze::Manifold<D>& manifold) {
                           contacts.push_back({a, b, manifold});
                       });
        if (frame > 0) times.push_back(std::chrono::duration<double, std::milli>(Clock::now() - start).count());

        run.pairs = 0;
        hash = support::scramble(hash);
        broad.for_each_pair([&](std::uint32_t a, std::uint32_t b) {
            ++run.pairs;
            hash += hash_pair(a, b);
        });
        for (const Contact<D>& contact : contacts)
            hash += support::scramble(hash_pair(contact.a, contact.b) +
                                      std::bit_cast<std::uint32_t>(contact.manifold.depth));
    }

    std::sort(times.begin(), times.end());
    run.milliseconds = times[times.size() / 2];
    run.contacts = contacts.size();
    broad.for_each_cell([&](const graze::Aabb<D>& box, int level) { run.cells.push_back({box, level}); });
    return hash;
}

} // namespace

template <int D>
Race<D> run_race(const Swarm<D>& start, std::size_t frames) {
    Race<D> race{{}, start, {}};
    std::vector<std::uint64_t> hashes;
    support::for_each_strategy<D>([&]<class Broad>(std::type_identity<Broad>, const char* name) {
        Run<D>& run = race.runs.emplace_back();
        run.strategy = name;
        race.last_frame = start;
        hashes.push_back(play<Broad>(race.last_frame, frames, run, race.contacts));
        run.agrees = hashes.back() == hashes.front();
    });
    return race;
}

template Race<2> run_race(const Swarm<2>&, std::size_t);
template Race<3> run_race(const Swarm<3>&, std::size_t);

} // namespace demo
