// Samples a clip with no hierarchy.
#include <orrery/animation/clip.hpp>

#include "animation/assets/clip_data.hpp"
#include "binding/poses.hpp"

#include <algorithm>
#include <cstring>

namespace orrery {
namespace detail {
namespace {

/// Calls `visit(joint, property, value)` for each track.
template <class Visit>
void sample_tracks(const ClipData& clip, double time, const Visit& visit) {
    for (const ClipRun& run : clip.rows->runs) {
        const PoseRun pose = sample_run(*clip.rows, run, time);
        for (std::size_t property = 0; property < property_count; ++property) {
            for_each_bit(run.keyed[property], [&](std::size_t lane) {
                visit(clip.joint_at(run.index * run_joints + lane), property,
                      pose.value(property, lane));
            });
        }
    }
}

void write_property(std::byte* local, const Values& layout, std::size_t property,
                    const Quat& value) {
    if (property == rotation_part) {
        const Quat ordered = layout.w_first ? Quat{value.w, value.x, value.y, value.z} : value;
        std::memcpy(local + layout.rotation_offset, &ordered, sizeof(Quat));
    } else {
        std::memcpy(local + (property == scale_part ? layout.scale_offset : 0), &value,
                    sizeof(Float3));
    }
}

Error check_sampling(const Clip& clip, double time, std::size_t needed, std::size_t given) {
    if (!finite(time) || Assets::failed(clip)) {
        return finite(time) ? Error::failed_asset : Error::not_finite;
    }
    return given < needed ? Error::size_mismatch : Error::none;
}

}  // namespace

PoseRun sample_run(const ClipRows& rows, const ClipRun& run, double time) {
    ProgramStep step{
        {rows.tables.data(), &run, 1, 0}, {}, nullptr, time, 1, Operation::start, 0, false, 0, 0};
    fastest_pose_kernels().find_keys({&step, 1});
    const JointSet signs = 0;
    const Program program{&step, 1, 0, &signs};
    PoseRun pose;
    fastest_pose_kernels().sample({&program, 1}, {.index = run.index}, in_every_property(), &pose,
                                  {});
    return pose;
}

LoopEnds compare_ends(const ClipRows& rows, const ClipRun& run, double start, double end) {
    const auto at = [&](double share) {
        return sample_run(rows, run, share == 1 ? end : start + (end - start) * share);
    };
    // Not evenly spaced, where a clip of several cycles would be back at its start.
    const PoseRun poses[] = {at(0), at(1), at(0.29), at(0.62)};
    LoopEnds ends;
    for (std::size_t property = 0; property < property_count; ++property) {
        for_each_bit(run.moving[property], [&](std::size_t lane) {
            const DoubleQuat first = widen(poses[0].value(property, lane));
            const auto is_opposed = [&](std::size_t pose) {
                return property == rotation_part &&
                       dot(first, widen(poses[pose].value(property, lane))) < 0;
            };
            const auto distance = [&](std::size_t pose) {
                return length(
                    widen(poses[pose].value(property, lane)) * (is_opposed(pose) ? -1 : 1) - first);
            };
            // Loops are often closed by eye, and blending across a small gap hides it.
            const double small =
                0.5 * std::max(distance(2), distance(3)) + 1e-4 * (1 + length(first));
            ends.opposed |= is_opposed(1) ? joint_bit(lane) : JointSet{0};
            ends.apart |= distance(1) > small ? joint_bit(lane) : JointSet{0};
        });
    }
    return ends;
}

}  // namespace detail

Status Clip::plain_sample(double time, void* locals, const detail::Values& layout) const noexcept {
    using namespace detail;
    const StandardFloatMode mode;
    const ClipData* const clip = data_of(*this);
    Status status{check_sampling(*this, time, joint_count(), layout.count)};
    if (!status || clip == nullptr) {
        return status;
    }
    time = std::clamp(time, 0.0, clip->duration);
    if (clip->may_overflow) {
        sample_tracks(*clip, time, [&](std::size_t joint, std::size_t, const Quat& value) {
            if (!finite(value) && joint < status.index) {
                status = {Error::not_finite, static_cast<std::uint32_t>(joint)};
            }
        });
    }
    if (status) {
        sample_tracks(*clip, time, [&](std::size_t joint, std::size_t part, const Quat& value) {
            write_property(static_cast<std::byte*>(locals) + joint * layout.stride, layout, part,
                           value);
        });
    }
    return status;
}

Status Clip::sample_curves(double time, std::span<float> values) const noexcept {
    const detail::StandardFloatMode mode;
    const detail::ClipContent& clip = detail::content_of(*this);
    const Status status{detail::check_sampling(*this, time, clip.curves.count(), values.size())};
    if (status) {
        clip.curves.sample(std::clamp(time, 0.0, clip.duration),
                           [&](std::uint32_t number, double value) {
                               values[number] = static_cast<float>(value);
                           });
    }
    return status;
}

}  // namespace orrery
