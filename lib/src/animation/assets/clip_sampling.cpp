// Samples a clip with no hierarchy.
#include <orrery/animation/clip.hpp>

#include "animation/pose/sampler.hpp"
#include "binding/poses.hpp"

#include <algorithm>
#include <cstring>

namespace orrery {
namespace detail {
namespace {

/// Calls `visit(joint, property, value)` for each track.
template <class Visit>
void sample_tracks(const ClipData& clip, double time, const Visit& visit) {
    const PoseKernels& kernels = fastest_pose_kernels();
    PosePage pose;
    for (const ClipPage& page : clip.pages) {
        copy_constants(page, pose);
        sample_moving(kernels, clip, page, time, pose);
        for (std::size_t property = 0; property < property_count; ++property) {
            for_each_joint(page.keyed[property], [&](std::size_t joint) {
                visit(page.index * page_joints + joint, property, pose.of(property)[joint]);
            });
        }
    }
}

void write_property(std::byte* local, const Values& layout, std::size_t property,
                    const Float4& value) {
    if (property == rotation_part) {
        const Float4 ordered = layout.w_first ? Float4{value.w, value.x, value.y, value.z} : value;
        std::memcpy(local + layout.rotation_offset, &ordered, sizeof(Quat));
    } else {
        std::memcpy(local + (property == scale_part ? layout.scale_offset : 0), &value,
                    sizeof(Float3));
    }
}

Error check_sampling(double time, std::size_t needed, std::size_t given) {
    if (!finite(time)) {
        return Error::not_finite;
    }
    return given < needed ? Error::size_mismatch : Error::none;
}

}  // namespace
}  // namespace detail

Status Clip::plain_sample(double time, void* locals, const detail::Values& layout) const noexcept {
    using namespace detail;
    const StandardFloatMode mode;
    const ClipData* const clip = data_of(*this);
    Status status{check_sampling(time, joint_count(), layout.count)};
    if (!status || clip == nullptr) {
        return status;
    }
    time = std::clamp(time, 0.0, clip->duration);
    if (clip->may_overflow) {
        sample_tracks(*clip, time, [&](std::size_t joint, std::size_t, const Float4& value) {
            if (!finite(to_vector(value)) && joint < status.index) {
                status = {Error::not_finite, static_cast<std::uint32_t>(joint)};
            }
        });
    }
    if (status) {
        sample_tracks(*clip, time, [&](std::size_t joint, std::size_t part, const Float4& value) {
            write_property(static_cast<std::byte*>(locals) + joint * layout.stride, layout, part,
                           value);
        });
    }
    return status;
}

Status Clip::sample_curves(double time, std::span<float> values) const noexcept {
    const detail::StandardFloatMode mode;
    const detail::ClipContent& clip = detail::content_of(*this);
    const Status status{detail::check_sampling(time, clip.curves.count(), values.size())};
    if (status) {
        clip.curves.sample(std::clamp(time, 0.0, clip.duration),
                           [&](std::uint32_t number, double value) {
                               values[number] = static_cast<float>(value);
                           });
    }
    return status;
}

}  // namespace orrery
