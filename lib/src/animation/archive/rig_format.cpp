#include "animation/archive/rig_format.hpp"

namespace orrery::detail {

Probe::Probe(const SkeletonData* skeleton) {
    for (std::size_t joint = 0; skeleton != nullptr && joint < skeleton->rest.size(); ++joint) {
        add(skeleton->rest_local(joint), joint + 1);
    }
}

Probe::Probe(const ClipData& clip) {
    for (const ClipRun& run : clip.rows->runs) {
        // Sevenths, which seldom fall on a key at which a track jumps.
        for (const std::size_t moment : {1, 3, 6}) {
            PoseRun pose =
                sample_run(*clip.rows, run, clip.duration * static_cast<double>(moment) / 7);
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

void Probe::add(const Trs& local, std::size_t weight) {
    const Double3 point = to_affine(local, {}) * Double3{1, 2, 3} * static_cast<double>(weight);
    if (finite(point)) {
        sum_ = sum_ + point;
        size_ += largest(point);
    }
}

}  // namespace orrery::detail
