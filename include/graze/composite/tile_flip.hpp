#pragma once

#include <graze/fwd.hpp>

#include <cstdint>

namespace graze {

/// How a tile's shape and front are mirrored within its cell: first `diagonal`, then `x` and `y`, as in Tiled. So
/// `{.x = true, .diagonal = true}` is a quarter turn from +x towards +y.
struct TileFlip {
    bool x = false; ///< The cell's sides of least and greatest x change places.
    bool y = false; ///< The same for y.
    /// The axes change places. In a cell that is not square the shape is stretched too, so that it fills as much of it.
    bool diagonal = false;

    /// From the top three bits of a global tile id of Tiled.
    [[nodiscard]] static constexpr TileFlip from_tiled(std::uint32_t gid) {
        return {(gid >> 31 & 1) != 0, (gid >> 30 & 1) != 0, (gid >> 29 & 1) != 0};
    }

    /// From the field `f` of a tile of LDtk.
    [[nodiscard]] static constexpr TileFlip from_ldtk(int f) { return {(f & 1) != 0, (f & 2) != 0, false}; }

    friend bool operator==(const TileFlip&, const TileFlip&) = default;
};

} // namespace graze
