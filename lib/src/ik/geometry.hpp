// The geometry of inverse kinematics, with no libm. It knows nothing of nodes.
//
// Each problem is posed in the frame of the node to turn, seen from the rotation that the node
// starts with. Scale, shear and mirroring above the node keep lines straight and planes flat, so a
// solution there is a solution in the world.
#pragma once

#include "maths/algebra.hpp"

#include <optional>

namespace orrery::detail {

inline Double3 rotated(const DoubleQuat& q, const Double3& v) {
    const Double3 axis{q.x, q.y, q.z}, twice = cross(axis, v) * 2;
    return v + twice * q.w + cross(axis, twice);
}

/// A limb whose base is at the origin.
struct Limb {
    Affine middle;  ///< The middle's frame.
    Double3 lower;  ///< From the middle to the end, in that frame.
    Double3 hinge;  ///< In that frame too, or zero.
    Double3 target;
    std::optional<Double3> pole;
};

struct LimbTurns {
    DoubleQuat base, middle;  ///< The second is in the middle's frame.
};

LimbTurns solve_limb(const Limb& limb);

/// The vectors may have any length, zero included.
struct Sight {
    Double3 forward, up;
    Double3 target, wanted_up;
    double max_angle;
};

DoubleQuat solve_sight(const Sight& sight);

}  // namespace orrery::detail
