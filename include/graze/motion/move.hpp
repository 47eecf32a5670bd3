#pragma once

#include <graze/core/detail/assert.hpp>
#include <graze/world/results.hpp>

#include <optional>

namespace graze {
namespace detail {

/// How a move left a character with the one-way platforms around it.
enum class Transit : std::uint8_t {
    unknown,  ///< No footing was passed on.
    clear,    ///< It is in none, so any that it is in next has come to it.
    inside,   ///< It is on its way through one.
    dropping, ///< It is dropping through one that would still catch it.
};

} // namespace detail

/// What a character stood on when a move ended, and where that was. The default is nothing.
template <int D, class T>
struct Footing {
    ColliderId collider{}; ///< Null in the air.
    Pose<D, T> pose{};     ///< Of the collider.
    /// The world's `origin()` at that time, so that `shift_origin` carries nobody off. By default the present one.
    std::optional<Vec<D, double>> origin{};
    /// What the next move needs to know of one-way platforms. So pass a footing on in the air too.
    detail::Transit transit{};

    /// Compares the ground alone.
    friend bool operator==(const Footing& a, const Footing& b) {
        return a.collider == b.collider && a.pose == b.pose && a.origin == b.origin;
    }
};

/// Choices for `move_and_slide`. Lengths are in the world's units. One that is left out scales with the shape.
template <int D, class T>
struct MoveOptions {
    /// Against gravity, at any length. Zero makes every surface a wall, for a game seen from above.
    Vec<D, T> up = detail::axis_vector<D, T>(1);
    /// The steepest ground, in radians: 50 degrees.
    T max_slope = detail::pi<T> * 50 / 180;
    /// The highest step that it walks up. By default a quarter of the shape's height.
    std::optional<T> step_height{};
    /// How far it is drawn down to stay on the ground, unless it jumps. By default a quarter of the shape's height.
    std::optional<T> snap{};
    /// The gap that it keeps from surfaces. By default a hundredth of the shape's width; never less than rounding
    /// needs.
    std::optional<T> skin{};
    /// What it meets. If the character has a collider of its own, ignore that.
    Filter filter{};
    /// From the last move's result. The character is first carried as that collider has moved since.
    Footing<D, T> footing{};
    /// Falls through the one-way collider or tile that it stands on. One move with this is enough.
    bool drop_through = false;
    /// How far its feet may be in a one-way platform and still be lifted onto it. By default a quarter of the shape's
    /// height; 0 for a character on a ladder.
    std::optional<T> one_way_lift{};
    /// Keeps its speed along a slope, and not across `up`.
    bool constant_speed = false;
    /// How far a jump that clips the corner of a ceiling is moved aside, to go on rising.
    T corner_correction = 0;
    /// How far the middle of a round foot may be past a ledge that holds it, or that it mounts. A step with ground
    /// under it is no ledge. By default the foot may sink `step_height` below the edge.
    std::optional<T> max_overhang{};
    /// If false, a sloping ceiling only ends a rise, and leaves the speed across `up` alone.
    bool ceilings_deflect = true;
};

/// A surface that stopped or turned a move. `t` is the share of `delta` that was used up by then.
template <int D, class T>
struct MoveHit : WorldHit<D, T> {
    Vec<D, T> position{T(0)}; ///< Of the character, as it touched.
    /// The unit normal along which it lost speed: `up` for ground, its opposite for a ceiling that does not deflect,
    /// and else `normal`.
    Vec<D, T> barrier{T(0)};

    friend bool operator==(const MoveHit&, const MoveHit&) = default;
};

/// The hits of one move in order, held in place.
template <int D, class T>
class MoveHits {
public:
    ///@{
    /// As in a `std::vector` that cannot grow past `capacity`. An index is not checked.
    using value_type = MoveHit<D, T>;
    static constexpr std::size_t capacity = 20;
    [[nodiscard]] std::size_t size() const { return size_; }
    [[nodiscard]] bool empty() const { return size_ == 0; }
    [[nodiscard]] const value_type* begin() const { return hits_; }
    [[nodiscard]] const value_type* end() const { return hits_ + size_; }
    [[nodiscard]] const value_type& operator[](std::size_t i) const {
        GRAZE_ASSERT(i < size_, "the move has no such hit");
        return hits_[i];
    }
    ///@}

    /// Does nothing if the list is full.
    void push_back(const value_type& hit) {
        if (size_ < capacity) hits_[size_++] = hit;
    }

    friend bool operator==(const MoveHits&, const MoveHits&) = default;

private:
    value_type hits_[capacity]{};
    std::size_t size_ = 0;
};

/// Where `move_and_slide` left a character, and what it met. The default is a character in the air.
template <int D, class T>
struct MoveResult {
    Vec<D, T> position{T(0)};      ///< The pose's new position.
    bool grounded = false;         ///< Whether it ends on ground that it can stand on, and is not leaving it.
    Vec<D, T> ground_normal{T(0)}; ///< Unit and outward; zero in the air.
    ColliderId ground_collider{};  ///< Null in the air.
    MoveHits<D, T> hits{};         ///< What it met on the way.
    Footing<D, T> footing{};       ///< For the next move's options.
    Vec<D, T> carried{T(0)};       ///< How far the footing carried it. `position` includes this.
    Rotation<D, T> turned{};       ///< How the footing turned, in the world's frame. The shape itself is not turned.
    bool stuck = false;            ///< Whether it began in an overlap that it could not leave, as when crushed.
    PartId ground_part{};          ///< Of `ground_collider`: the triangle, tile or child that it stands on.
    Vec<D, T> ground_point{T(0)};  ///< On that part; zero in the air.
    std::uint64_t ground_user = 0; ///< Of `ground_collider`.
    bool on_wall = false;          ///< Whether it ran into something that is neither ground, a step nor a ceiling.
    bool on_ceiling = false;       ///< Whether it ran into something that faces down, within `max_slope`.
    Vec<D, T> wall_normal{T(0)};   ///< Unit and outward, of the last wall that it met; zero if none.
    Vec<D, T> up{T(0)};            ///< The move's, as a unit vector, or zero.

    friend bool operator==(const MoveResult&, const MoveResult&) = default;
};

} // namespace graze
