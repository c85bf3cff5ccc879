// A rotation has two quaternions, q and -q, and a track's keys may change from one to the other. A
// blend has to follow a joint past half a turn, and so needs samples whose signs never jump.
#pragma once

#include <orrery/animation/clip.hpp>

#include "kernels/pose/poses.hpp"

#include <algorithm>
#include <cmath>
#include <span>
#include <vector>

namespace orrery::detail {

/// The dot product of two rotations. It rounds as the kernels' does.
inline float cosine_between(const Float4& a, const Float4& b) {
    return (a.x * b.x + a.y * b.y) + (a.z * b.z + a.w * b.w);
}

/// Whether slerp would negate `b`.
inline bool opposed(const Float4& a, const Float4& b) { return std::signbit(cosine_between(a, b)); }

/// Which samples of a page's rotations to negate, to make them continuous in time.
class KeySigns {
public:
    KeySigns() = default;

    /// Takes the tracks of one page, and the joints whose rotations move.
    KeySigns(std::span<const Track* const> tracks, JointSet moving);

    JointSet at(double time) const {
        if (times_.empty()) {
            return 0;
        }
        // Compared as in a `Timeline`.
        return negated_[std::upper_bound(times_.begin(), times_.end(), static_cast<float>(time)) -
                        times_.begin()];
    }

    /// The joints that end the clip opposed to how they began it, as after a whole turn.
    JointSet per_lap() const { return per_lap_; }

private:
    std::vector<float> times_;
    std::vector<JointSet> negated_;  ///< By the number of `times_` that have been reached.
    JointSet per_lap_ = 0;
};

}  // namespace orrery::detail
