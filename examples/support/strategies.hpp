#pragma once

#include <graze/broad/brute_force.hpp>
#include <graze/broad/bvh.hpp>
#include <graze/broad/default_broad_phase.hpp>
#include <graze/broad/orthtree.hpp>
#include <graze/broad/sweep_and_prune.hpp>
#include <graze/broad/uniform_grid.hpp>

#include <type_traits>

namespace support {

/// Calls `visit(std::type_identity<Broad>, name)` for every broad phase. The demo and the benchmarks follow this list;
/// the first is the reference that the others must agree with.
template <int D, class Visit>
void for_each_strategy(Visit&& visit) {
    visit(std::type_identity<graze::BruteForce<D>>{}, "BruteForce");
    visit(std::type_identity<graze::UniformGrid<D>>{}, "UniformGrid");
    visit(std::type_identity<graze::Orthtree<D>>{}, D == 2 ? "Quadtree" : "Octree");
    visit(std::type_identity<graze::Bvh<D>>{}, "Bvh");
    visit(std::type_identity<graze::SweepAndPrune<D>>{}, "SweepAndPrune");
    visit(std::type_identity<graze::DefaultBroadPhase<D>>{}, "Default");
}

} // namespace support
