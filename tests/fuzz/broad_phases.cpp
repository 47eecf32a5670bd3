// Fuzzes sequences of calls on each broad phase, against plain loops.

#include "broad/oracle.hpp"
#include "contracts.hpp"

#include <graze/broad/brute_force.hpp>
#include <graze/broad/bvh.hpp>
#include <graze/broad/default_broad_phase.hpp>
#include <graze/broad/orthtree.hpp>
#include <graze/broad/sweep_and_prune.hpp>
#include <graze/broad/uniform_grid.hpp>

#include <random>

namespace {

using broad_test::Ids;
using broad_test::Pairs;
using broad_test::sorted;
using fuzz::Input;
using fuzz::Real;
using fuzz::Vec;

template <int D>
using Box = graze::Aabb<D, Real>;

template <int D>
Box<D> draw_box(Input& in) {
    Box<D> box{in.point<D>(), in.point<D>()};
    if (!in.one_in(16))
        for (int k = 0; k < D; ++k)
            if (box.max[k] < box.min[k]) std::swap(box.min[k], box.max[k]);
    return box;
}

template <int D, class Phase>
class Trial {
public:
    Trial(Input& in, Phase phase) : in_(in), phase_(std::move(phase)) { oracle_.boxes.resize(id_count); }

    void run() {
        for (int count = 0; count < 48 && work_ < work_limit && !in_.is_spent(); ++count) {
            switch (in_.below(12)) {
            case 0:
            case 1: change_one(); break;
            case 2: scatter(); break;
            case 3:
            case 4: animate(); break;
            case 5: check_pairs(); break;
            case 6: check_query(); break;
            case 7: check_ray(); break;
            case 8: in_.say("update"), phase_.update(); break;
            case 9: copy(); break;
            case 10: check_cells(); break;
            default: remove_many();
            }
        }
        check_pairs();
    }

private:
    static constexpr std::uint32_t id_count = 1500;
    /// In boxes and pairs, so that a case takes a fraction of a second.
    static constexpr std::size_t work_limit = 20000;

    void put(std::uint32_t id, const Box<D>& box) {
        in_.require(oracle_.boxes[id] ? phase_.move(id, box) : phase_.insert(id, box), "any box is taken");
        oracle_.boxes[id] = box;
        ++work_;
    }

    void change_one() {
        in_.say("change");
        const std::uint32_t beyond = in_.one_in(2) ? graze::broad_phase_id_limit : ~0U;
        const std::uint32_t id = in_.one_in(16) ? beyond : in_.below(in_.one_in(4) ? id_count : 16);
        const Box<D> box = draw_box<D>(in_);
        const bool is_known = id < id_count && oracle_.boxes[id];
        const std::uint32_t call = in_.below(4);
        const bool is_done = call == 3 ? phase_.remove(id) : call == 2 ? phase_.move(id, box) : phase_.insert(id, box);
        in_.require(is_done == (call >= 2 ? is_known : !is_known && id < id_count), "only a bad id is refused");
        if (is_done) oracle_.boxes[id] = call == 3 ? std::nullopt : std::optional(box);
        in_.require(phase_.contains(id) == (id < id_count && oracle_.boxes[id]), "an id is there until it is removed");
    }

    /// Fills a run of ids with boxes on a lattice, or anywhere in it.
    void scatter() {
        in_.say("scatter");
        const std::uint32_t first = in_.below(id_count);
        const std::uint32_t end = std::min(first + in_.below(in_.one_in(8) ? id_count : 160), id_count);
        const Vec<D> corner = in_.point<D>();
        const Vec<D> step = in_.point<D>();
        const Vec<D> size = glm::abs(in_.point<D>());
        const std::uint32_t places = 2U << in_.below(8);
        const std::uint32_t fineness = in_.one_in(2) ? 64 : 1;
        const std::uint32_t octaves = 1 + in_.below(3) * in_.below(8);
        std::minstd_rand random(in_.byte() + 1U);
        for (std::uint32_t id = first; id < end; ++id) {
            Vec<D> low = corner;
            for (int k = 0; k < D; ++k)
                low[k] += step[k] * static_cast<Real>(random() % (places * fineness)) / static_cast<Real>(fineness);
            put(id, {low, low + size * static_cast<Real>(1U << random() % octaves)});
        }
    }

    /// Frames in which some boxes move, which is what makes the default strategy change its ways.
    void animate() {
        in_.say("animate");
        const std::uint32_t stride = 1U << in_.below(6);
        const std::uint32_t first = in_.below(stride);
        const Vec<D> way = in_.point<D>();
        for (std::uint32_t frames = in_.below(24); frames > 0 && work_ < work_limit; --frames) {
            for (std::uint32_t id = first; id < id_count; id += stride)
                if (const auto box = oracle_.boxes[id]) put(id, {box->min + way, box->max + way});
            if (frames % 8 == 1) check_pairs();
            else phase_.for_each_pair([](std::uint32_t, std::uint32_t) { return false; });
            work_ += phase_.size() / 4;
        }
    }

    void remove_many() {
        in_.say("remove many");
        const std::uint32_t stride = 1 + in_.below(8);
        if (stride == 1) phase_.clear();
        for (std::uint32_t id = 0; id < id_count; id += stride) {
            if (stride != 1 && oracle_.boxes[id]) in_.require(phase_.remove(id), "a known id is removed");
            oracle_.boxes[id].reset();
        }
    }

    void copy() {
        in_.say("copy");
        Phase other = phase_;
        phase_.clear();
        if (in_.one_in(2)) phase_ = other;
        else phase_ = std::move(other);
        work_ += phase_.size();
    }

    void check_pairs() {
        in_.say("pairs");
        Pairs found;
        const auto note = [&](std::uint32_t i, std::uint32_t j) { found.push_back(broad_test::pair_of(i, j)); };
        const auto backwards = [](std::size_t count, const graze::Task& task) {
            while (count > 0) task(--count);
        };
        // A heap has a million pairs, so only the first are judged.
        constexpr std::size_t most = work_limit;
        const auto note_some = [&](std::uint32_t i, std::uint32_t j) { return note(i, j), found.size() < most; };
        if (in_.one_in(2)) phase_.for_each_pair(note_some, backwards);
        else phase_.for_each_pair(note_some);
        work_ += found.size() + phase_.size();
        if (found.size() < most)
            return in_.require(sorted(found) == oracle_.pairs(), "the pairs are those that overlap");
        in_.require(found.size() == most, "a callback can stop the pairs");
        for (const std::uint64_t pair : found)
            in_.require(oracle_.meet(oracle_.boxes[pair >> 32].value(), oracle_.boxes[pair & ~0U].value()),
                        "the pairs are those that overlap");
    }

    void check_query() {
        in_.say("query");
        const Box<D> box = draw_box<D>(in_);
        Ids found;
        phase_.query(box, [&](std::uint32_t id) { found.push_back(id); });
        in_.require(sorted(found) == oracle_.overlapping(box), "a query finds the boxes that overlap");
        work_ += phase_.size() / 4;
    }

    void check_ray() {
        const graze::Ray<D, Real> ray = fuzz::draw_ray<D>(in_);
        Ids found;
        phase_.raycast(ray, [&](std::uint32_t id, Real max_t) { return found.push_back(id), max_t; });
        found = sorted(found);
        work_ += phase_.size() / 4;
        if (!(ray.max_t >= 0)) return in_.require(found.empty(), "an invalid ray touches nothing");
        const Ids required = oracle_.touched(ray, 0);
        const Ids allowed = oracle_.touched(ray, 16 * fuzz::epsilon);
        in_.require(std::includes(found.begin(), found.end(), required.begin(), required.end()),
                    "a ray finds the boxes that it touches");
        in_.require(std::includes(allowed.begin(), allowed.end(), found.begin(), found.end()),
                    "a ray finds no box that it misses by more than rounding");
    }

    void check_cells() {
        in_.say("cells");
        phase_.for_each_cell([&](const Box<D>& cell, int level) {
            in_.require(fuzz::is_finite(cell.min) && fuzz::is_finite(cell.max) && level >= 0, "a cell is finite");
            ++work_;
        });
    }

    Input& in_;
    Phase phase_;
    broad_test::Oracle<D, Real> oracle_;
    std::size_t work_ = 0;
};

template <int D, class Phase>
void try_out(Input& in, const char* name, Phase phase) {
    in.say(name);
    Trial<D, Phase>(in, std::move(phase)).run();
}

template <int D>
void run(Input& in) {
    const bool has_hints = in.one_in(2);
    const Real cell_size = has_hints ? in.length() : 0;
    const Box<D> bounds = has_hints ? draw_box<D>(in) : Box<D>{};
    switch (in.below(8)) {
    case 0: return try_out<D>(in, "brute force", graze::BruteForce<D, Real>(&in.memory));
    case 1: return try_out<D>(in, "BVH", graze::Bvh<D, Real>(&in.memory));
    case 2: return try_out<D>(in, "orthtree", graze::Orthtree<D, Real>(bounds, &in.memory));
    case 3: return try_out<D>(in, "sweep", graze::SweepAndPrune<D, Real>(&in.memory));
    case 4:
    case 5: return try_out<D>(in, "grid", graze::UniformGrid<D, Real>(cell_size, bounds, &in.memory));
    default: return try_out<D>(in, "default", graze::DefaultBroadPhase<D, Real>(&in.memory));
    }
}

} // namespace

// NOLINTNEXTLINE(readability-identifier-naming): libFuzzer's name.
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
    Input in(data, size);
    in.one_in(2) ? run<3>(in) : run<2>(in);
    return 0;
}
