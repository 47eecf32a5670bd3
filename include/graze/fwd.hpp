#pragma once

// The names of graze's types, and `ColliderId` whole, for a game's own headers. Default template arguments stand here.

#include <glm/detail/qualifier.hpp>

#include <compare>
#include <concepts>
#include <cstddef>
#include <cstdint>
#include <typeindex> // The lightest header that declares std::hash.

namespace graze {

/// The number types that graze computes in.
template <class T>
concept Scalar = std::same_as<T, float> || std::same_as<T, double>;

/// A GLM vector of 2 or 3 components. It is also the point shape.
template <int D, class T = float>
using Vec = glm::vec<static_cast<glm::length_t>(D), T>;

using Vec2 = Vec<2>;
using Vec3 = Vec<3>;

/// Names a collider of one world, and of its copies. Once that collider is removed the id is refused for good. The
/// default is the null id, which names nothing.
struct ColliderId {
    std::uint32_t index = 0;      ///< Small, and reused after a removal: fit to index the caller's own arrays.
    std::uint32_t generation = 0; ///< Tells the users of an index apart; 0 in the null id.

    /// False for the null id. To learn whether the collider still exists, ask `World::contains`.
    explicit operator bool() const { return generation != 0; }
    /// By index, then by generation. There is a `std::hash` too.
    friend auto operator<=>(const ColliderId&, const ColliderId&) = default;
};

// Geometry and results

/// A turn about the origin. The default is no turn.
template <int D, class T = float>
struct Rotation;
template <int D, class T = float>
struct Pose;
template <int D, class T = float>
struct Transform;
template <int D, class T = float>
struct Aabb;
template <int D, class T = float>
struct Ray;
struct PartId;
template <int D, class T = float>
struct ContactPoint;
template <int D, class T = float>
class ContactPoints;
template <int D, class T = float>
struct Manifold;
template <int D, class T = float>
struct Hit;
template <int D, class T = float>
struct Separation;
template <int D, class T = float>
struct Crossing;
struct Error;
template <class X>
class Result;
enum class ErrorCode;

using Rotation2 = Rotation<2>;
using Rotation3 = Rotation<3>;
using Pose2 = Pose<2>;
using Pose3 = Pose<3>;
using Transform2 = Transform<2>;
using Transform3 = Transform<3>;
using Aabb2 = Aabb<2>;
using Aabb3 = Aabb<3>;
using Ray2 = Ray<2>;
using Ray3 = Ray<3>;
using ContactPoint2 = ContactPoint<2>;
using ContactPoint3 = ContactPoint<3>;
using Manifold2 = Manifold<2>;
using Manifold3 = Manifold<3>;
using Hit2 = Hit<2>;
using Hit3 = Hit<3>;
using Separation2 = Separation<2>;
using Separation3 = Separation<3>;
using Crossing2 = Crossing<2>;
using Crossing3 = Crossing<3>;

// Broad phases

template <int D, Scalar T = float>
class DefaultBroadPhase;
template <int D, Scalar T = float>
class SweepAndPrune;
template <int D, Scalar T = float>
class Bvh;
template <int D, Scalar T = float>
class UniformGrid;
template <int D, Scalar T = float>
class Orthtree;
template <int D, Scalar T = float>
class BruteForce;

using Quadtree = Orthtree<2>;
using Octree = Orthtree<3>;

// Convex shapes

template <int D, class T = float>
struct Ball;
template <int D, class T = float>
struct Obb;
template <int D, class T = float>
struct Segment;
template <int D, class T = float>
struct Capsule;
template <int D, class T = float>
struct Triangle;
template <int D, class T = float>
struct HalfSpace;
template <class T>
struct BasicCylinder;
template <class T>
struct BasicCone;
template <int D, Scalar T = float>
class Hull;
template <int D, Scalar T = float>
class AnyShape;

using Circle = Ball<2>;
using Sphere = Ball<3>;
using Obb2 = Obb<2>;
using Obb3 = Obb<3>;
using Segment2 = Segment<2>;
using Segment3 = Segment<3>;
using Capsule2 = Capsule<2>;
using Capsule3 = Capsule<3>;
using Triangle2 = Triangle<2>;
using Triangle3 = Triangle<3>;
using HalfSpace2 = HalfSpace<2>;
using HalfSpace3 = HalfSpace<3>;
using Cylinder = BasicCylinder<float>;
using Cone = BasicCone<float>;
using ConvexPolygon = Hull<2>;
using ConvexHull = Hull<3>;
using AnyShape2 = AnyShape<2>;
using AnyShape3 = AnyShape<3>;

// Shapes with parts

template <class T = float>
struct MeshOptions;
template <Scalar T>
class BasicTriangleMesh;
template <class T = float>
struct HeightScale;
struct GridRegion;
template <Scalar T>
class BasicHeightField;
template <class T = float>
struct HeightSample;
template <int D, Scalar T = float>
class Compound;
struct ChainOptions;
template <Scalar T>
class BasicChain;
template <int D, Scalar T = float>
class CellKind;
template <int D, Scalar T = float>
struct NumberedKind;
struct TileFlip;
template <Scalar T>
class BasicTileMap;
template <Scalar T>
class BasicVoxelGrid;
struct AlphaOptions;
template <Scalar T>
class BasicPixelMask;
template <class T = float>
struct TraceOptions;
template <class T = float>
struct TracedOutline;

using TriangleMesh = BasicTriangleMesh<float>;
using HeightField = BasicHeightField<float>;
using Compound2 = Compound<2>;
using Compound3 = Compound<3>;
using Chain = BasicChain<float>;
/// What a tile's number stands for.
template <Scalar T>
using BasicTileKind = CellKind<2, T>;
/// What a voxel's number stands for.
template <Scalar T>
using BasicVoxelKind = CellKind<3, T>;
using TileKind = BasicTileKind<float>;
using TileMap = BasicTileMap<float>;
using VoxelKind = BasicVoxelKind<float>;
using VoxelGrid = BasicVoxelGrid<float>;
using PixelMask = BasicPixelMask<float>;

// Queries

template <class T = float>
struct CollideOptions;
template <class T = float>
struct SweepOptions;
template <int D, Scalar T = float>
class PairCache;
template <int D, class T = float>
struct MassProperties;

using PairCache2 = PairCache<2>;
using PairCache3 = PairCache<3>;
using MassProperties2 = MassProperties<2>;
using MassProperties3 = MassProperties<3>;

// Worlds

struct ColliderFilter;
template <int D, class T = float>
struct ColliderOptions;
struct Filter;
struct AnyCollider;
struct ColliderPair;
template <int D, class T = float>
struct Contact;
struct Event;
struct StepStatistics;
template <class Answer>
struct WithCollider;
enum class Phase;
template <int D, Scalar T = float, class Broad = DefaultBroadPhase<D, T>>
class World;

using ColliderOptions2 = ColliderOptions<2>;
using ColliderOptions3 = ColliderOptions<3>;

///@{
/// What the scene queries of a `World` give.
template <int D, class T = float>
using WorldHit = WithCollider<Hit<D, T>>;
template <int D, class T = float>
using WorldManifold = WithCollider<Manifold<D, T>>;
template <int D, class T = float>
using WorldSeparation = WithCollider<Separation<D, T>>;
template <int D, class T = float>
using WorldCrossing = WithCollider<Crossing<D, T>>;
///@}

using Contact2 = Contact<2>;
using Contact3 = Contact<3>;
using WorldHit2 = WorldHit<2>;
using WorldHit3 = WorldHit<3>;
using WorldManifold2 = WorldManifold<2>;
using WorldManifold3 = WorldManifold<3>;
using WorldSeparation2 = WorldSeparation<2>;
using WorldSeparation3 = WorldSeparation<3>;
using WorldCrossing2 = WorldCrossing<2>;
using WorldCrossing3 = WorldCrossing<3>;
using World2 = World<2>;
using World3 = World<3>;

// Motion

template <int D, class T = float>
struct Footing;
template <int D, class T = float>
struct MoveOptions;
template <int D, class T = float>
struct MoveHit;
template <int D, class T = float>
class MoveHits;
template <int D, class T = float>
struct MoveResult;
template <int D, class T = float>
struct BodyState;
template <class T = float>
struct ImpulseOptions;
template <class T = float>
struct PushOptions;

using Footing2 = Footing<2>;
using Footing3 = Footing<3>;
using MoveOptions2 = MoveOptions<2>;
using MoveOptions3 = MoveOptions<3>;
using MoveHit2 = MoveHit<2>;
using MoveHit3 = MoveHit<3>;
using MoveResult2 = MoveResult<2>;
using MoveResult3 = MoveResult<3>;
using BodyState2 = BodyState<2>;
using BodyState3 = BodyState<3>;

// Cooking

template <class T = float>
struct DecomposeOptions;

class ThreadPool;

} // namespace graze

template <>
struct std::hash<graze::ColliderId> {
    std::size_t operator()(const graze::ColliderId& id) const noexcept {
        return static_cast<std::size_t>((std::uint64_t{id.generation} << 32 | id.index) * 0x9e3779b97f4a7c15U >> 16);
    }
};
