// Goals of inverse kinematics, as the kernels read and write them: up to 16, one in each lane.
//
// A node's world is frame * R * stretch. Its frame has the axes that it inherits, and lies at the
// node. Its stretch is its scale and its remainder. A goal is solved in the frame of its base,
// where turning is a true rotation. Scale, shear and mirroring further up keep lines straight and
// planes flat, so a solution there is a solution in the world.
//
// The kernels read all the lanes of the vectors that they use, so spare ones must hold numbers. No
// lane's result depends on another's.
#pragma once

#include "kernels/blocks.hpp"

#include <cstddef>

namespace orrery::detail {

struct alignas(64) LaneNumbers {
    double of[block_size] = {};
};

struct LaneVectors {
    LaneNumbers x, y, z;

    void set(std::size_t lane, const Double3& v) {
        x.of[lane] = v.x;
        y.of[lane] = v.y;
        z.of[lane] = v.z;
    }
    Double3 get(std::size_t lane) const { return {x.of[lane], y.of[lane], z.of[lane]}; }
};

struct LaneRotations {
    LaneVectors part;
    LaneNumbers w;

    void set(std::size_t lane, const DoubleQuat& q) {
        part.set(lane, {q.x, q.y, q.z});
        w.of[lane] = q.w;
    }
    DoubleQuat get(std::size_t lane) const {
        return {part.x.of[lane], part.y.of[lane], part.z.of[lane], w.of[lane]};
    }
};

/// The local of one ancestor of each lane's base.
struct alignas(64) LaneLocals {
    float translations[3][block_size], scales[3][block_size], rotations[4][block_size];

    void set(std::size_t lane, const Trs& local) {
        const auto& [t, r, s] = local;
        translations[0][lane] = t.x;
        translations[1][lane] = t.y;
        translations[2][lane] = t.z;
        scales[0][lane] = s.x;
        scales[1][lane] = s.y;
        scales[2][lane] = s.z;
        rotations[0][lane] = r.x;
        rotations[1][lane] = r.y;
        rotations[2][lane] = r.z;
        rotations[3][lane] = r.w;
    }
};

/// What both kinds of goal have.
struct GoalLanes {
    /// A point, and a limb's pole or an aim's world up. The first is not finite if the goal cannot
    /// be solved.
    LaneVectors target, guide;

    /// How far the rounding of floats may have moved the target.
    LaneNumbers blur;

    LaneNumbers weight;
    LaneRotations base;  ///< The rotation to start from, and then the result.

    std::size_t count = 0;
    bool guide_is_point = false;
};

struct LimbLanes : GoalLanes {
    LaneRotations middle;  ///< As `base`.

    /// The middle's frame in the base's, if that had no rotation.
    LaneVectors axes[3], upper;

    /// The end in the middle's frame, and the hinge or zero, if the middle had no rotation.
    LaneVectors lower, hinge;

    LaneNumbers has_pole;  ///< 0 or 1.
};

struct SightLanes : GoalLanes {
    LaneVectors forward, up;  ///< Stretched, and of any length.

    /// Of half the greatest angle, which is half a turn at most.
    LaneNumbers limit_sine, limit_cosine;
};

struct IkKernels {
    /// Takes the target, the guide and the blur down through `count` ancestors, the last first, and
    /// then to the frame that lies at `positions` under the first.
    void (*descend)(GoalLanes& goals, const LaneLocals* ancestors, std::size_t count,
                    const LaneVectors& positions);

    /// These take vectors in the base's frame. A node that does not turn keeps its bits.
    void (*solve_limbs)(LimbLanes& limbs);
    void (*solve_sights)(SightLanes& sights);
};

}  // namespace orrery::detail
