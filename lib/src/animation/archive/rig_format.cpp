#include "animation/archive/rig_format.hpp"

#include <algorithm>
#include <cmath>

namespace orrery::detail {

Probe::Probe(const SkeletonData* skeleton) {
    for (std::size_t joint = 0; skeleton != nullptr && joint < skeleton->rest.size(); ++joint) {
        add(skeleton->rest_local(joint), static_cast<double>(joint + 1));
    }
}

Probe::Probe(const ClipData& clip) {
    for (const ClipRun& run : clip.rows->runs) {
        // Sevenths, which seldom fall on a key at which a track jumps.
        for (const double moment : {1, 3, 6}) {
            PoseRun pose = sample_run(*clip.rows, run, clip.duration * moment / 7);
            for_each_bit(run.keyed.any(), [&](std::size_t lane) {
                for (std::size_t property = 0; property < property_count; ++property) {
                    if ((run.keyed[property] & joint_bit(lane)) == 0) {
                        pose.set_value(property, lane, identity_run.value(property, lane));
                    }
                }
                add(pose.local(lane), moment * (clip.joint_at(run.index * run_joints + lane) + 1));
            });
        }
    }
}

bool Probe::matches(const Double3& saved) const {
    constexpr double tolerance = 1e-5;
    return finite(saved) && largest(saved - sum_) <= tolerance * size_;
}

void Probe::add_dropped_joints(std::size_t count, const Double3& saved) {
    // Their numbers are not known, but each weighs a whole multiple of its three moments.
    constexpr double moments = 1 + 3 + 6;
    add({},
        moments * std::max(std::round((saved.x - sum_.x) / moments), static_cast<double>(count)));
}

void Probe::add(const Trs& local, double weight) {
    const Double3 point = to_affine(local, {}) * Double3{1, 2, 3} * weight;
    if (finite(point)) {
        sum_ = sum_ + point;
        size_ += largest(point);
    }
}

}  // namespace orrery::detail
