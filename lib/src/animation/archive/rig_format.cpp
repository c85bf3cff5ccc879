#include "animation/archive/rig_format.hpp"

#include "animation/pose/sampler.hpp"

namespace orrery::detail {

Probe::Probe(const SkeletonData* skeleton) {
    for (std::size_t joint = 0; skeleton != nullptr && joint < skeleton->rest.size(); ++joint) {
        add(skeleton->rest_local(joint), joint + 1);
    }
}

Probe::Probe(const Kernels& kernels, const ClipData& clip) {
    for (const ClipPage& page : clip.pages) {
        PosePage pose{};
        for (std::size_t joint = 0; joint < page_joints; ++joint) {
            pose.set_local(joint, {});
        }
        copy_constants(page, pose);
        // Sevenths, which seldom fall on a key at which a track jumps.
        for (const std::size_t moment : {1, 3, 6}) {
            sample_moving(*kernels.poses, clip, page,
                          clip.duration * static_cast<double>(moment) / 7, pose);
            for_each_joint(
                page.keyed[translation_part] | page.keyed[rotation_part] | page.keyed[scale_part],
                [&](std::size_t joint) {
                    add(pose.local(joint), moment * (page.index * page_joints + joint + 1));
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
