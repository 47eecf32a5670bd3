#pragma once

#include <graze/fwd.hpp>
#include <graze/version.hpp>

#include <graze/core/aabb.hpp>
#include <graze/core/callback.hpp>
#include <graze/core/executor.hpp>
#include <graze/core/hit.hpp>
#include <graze/core/manifold.hpp>
#include <graze/core/pose.hpp>
#include <graze/core/range.hpp>
#include <graze/core/ray.hpp>
#include <graze/core/result.hpp>
#include <graze/core/rotation.hpp>
#include <graze/core/vec.hpp>

#include <graze/broad/broad_phase.hpp>
#include <graze/broad/brute_force.hpp>
#include <graze/broad/bvh.hpp>
#include <graze/broad/default_broad_phase.hpp>
#include <graze/broad/orthtree.hpp>
#include <graze/broad/sweep_and_prune.hpp>
#include <graze/broad/uniform_grid.hpp>

#include <graze/shapes/any_shape.hpp>
#include <graze/shapes/at.hpp>
#include <graze/shapes/ball.hpp>
#include <graze/shapes/box.hpp>
#include <graze/shapes/capsule.hpp>
#include <graze/shapes/cone.hpp>
#include <graze/shapes/custom.hpp>
#include <graze/shapes/cylinder.hpp>
#include <graze/shapes/half_space.hpp>
#include <graze/shapes/hull.hpp>
#include <graze/shapes/point.hpp>
#include <graze/shapes/rounded.hpp>
#include <graze/shapes/scaled.hpp>
#include <graze/shapes/segment.hpp>
#include <graze/shapes/shape.hpp>
#include <graze/shapes/triangle.hpp>

#include <graze/composite/chain.hpp>
#include <graze/composite/compound.hpp>
#include <graze/composite/height_field.hpp>
#include <graze/composite/height_sample.hpp>
#include <graze/composite/pixel_mask.hpp>
#include <graze/composite/tile_flip.hpp>
#include <graze/composite/tile_kind.hpp>
#include <graze/composite/tile_map.hpp>
#include <graze/composite/triangle_mesh.hpp>
#include <graze/composite/voxel_grid.hpp>

#include <graze/query/collide.hpp>
#include <graze/query/collide_range.hpp>
#include <graze/query/contains.hpp>
#include <graze/query/crossings.hpp>
#include <graze/query/mass.hpp>
#include <graze/query/options.hpp>
#include <graze/query/pair_cache.hpp>
#include <graze/query/raycast.hpp>
#include <graze/query/separation.hpp>
#include <graze/query/sweep.hpp>
#include <graze/query/time_of_impact.hpp>

#include <graze/world/collider.hpp>
#include <graze/world/results.hpp>
#include <graze/world/world.hpp>

#include <graze/motion/impulse.hpp>
#include <graze/motion/move.hpp>
#include <graze/motion/move_and_slide.hpp>
#include <graze/motion/response.hpp>
