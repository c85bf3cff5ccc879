// What a scene holds in double precision.
#pragma once

#include "kernels/hierarchy/double_work.hpp"
#include "maths/algebra.hpp"

namespace orrery::detail {

struct PreciseLocal {
    Double3 translation{};
    DoubleQuat rotation{};
};

/// A precise node's locals at the last two ticks.
struct PreciseTicks {
    PreciseLocal previous{}, latest{};
};

/// What is kept for a node that is precise, or does not inherit everything. Only the first kind
/// uses the contents.
struct DoubleRecord {
    /// The node's float local is this, narrowed.
    PreciseLocal local;
    PreciseTicks ticks;
};

/// A world in double precision, not relative to the origin.
struct DoubleWorld {
    Affine affine{};

    /// What the rotations and the signs of the scales come to, which the matrix alone cannot tell.
    DoubleQuat rotation{};
    Double3 signs{1, 1, 1};
};

inline PackedWorld pack(const DoubleWorld& world) {
    const auto& [x, y, z] = world.affine.basis.axes;
    const Double3& p = world.affine.position;
    return {{{x.x, y.x, z.x, p.x}, {x.y, y.y, z.y, p.y}, {x.z, y.z, z.z, p.z}},
            world.rotation,
            (world.signs.x < 0 ? 1U : 0U) | (world.signs.y < 0 ? 2U : 0U) |
                (world.signs.z < 0 ? 4U : 0U)};
}

inline DoubleWorld unpack(const PackedWorld& world) {
    const auto sign = [&](unsigned bit) { return (world.mirrored & bit) != 0 ? -1.0 : 1.0; };
    const auto column = [&](int i) {
        return Double3{world.rows[0][i], world.rows[1][i], world.rows[2][i]};
    };
    return {{{{column(0), column(1), column(2)}}, column(3)},
            world.rotation,
            {sign(1), sign(2), sign(4)}};
}

}  // namespace orrery::detail
