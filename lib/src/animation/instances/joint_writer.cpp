#include "animation/instances/joint_writer.hpp"

#include "binding/edits.hpp"

#include <cassert>
#include <utility>

namespace orrery::detail {

void bind_row(Scene& scene, const SkeletonData& skeleton, InstanceTable& table, std::uint32_t row) {
    JointRows& rows = table.rows;
    RowHead& head = rows.head(row);
    head.watch = bind_joints(scene, &table.state(head.instance), rows.nodes(row), rows.slots(row),
                             rows.world_offsets(row), rows.bound(row));
    head.bound = true;
    head.written = false;
    // A character that was destroyed whole is not reported joint by joint.
    head.incomplete = head.incomplete || rows.slots(row)[skeleton.first_root] == 0;
}

Status JointWriter::write(const InstanceState& instance, MixChange change) {
    const std::uint32_t row = instance.row;
    RowHead& head = table_.rows.head(row);
    const WatchState watch = row_state(scene_, table_, row);
    if (watch == WatchState::broken) {
        assert(alone_);
        bind_row(scene_, skeleton_, table_, row);
    } else if (watch != WatchState::untouched) {
        forget_edits(scene_, &instance, head.watch);
        head.written = head.written && watch == WatchState::turned;
    } else if (head.written && change == MixChange::none) {
        return {};
    }
    // Enabling the joints breaks the watch. A paused instance has only this one chance.
    if (head.watch.wholly_off && !instance.paused) {
        head.written = false;
        return {};
    }

    Mix mix;
    instance.playback.describe(mix);
    const Mix::Sample* sole = mix.sole_layer();
    const ClipData* const sole_clip = sole != nullptr ? sole->clip : nullptr;
    checks_all_ = (alone_ && head.watch.contested) || skeleton_.may_overflow ||
                  mix.may_overflow() ||
                  (mix.held != no_index && table_.held.may_overflow(mix.held));
    status_ = {};
    lost_joint_ = false;
    const SignedMix signed_mix{&mix,
                               sole == nullptr ? table_.blends.signs(head.instance) : nullptr};
    const bool same_clip = sole != nullptr && sole_clip == head.sole_clip;
    const bool steady = change == MixChange::times || (same_clip && change != MixChange::layers);
    if (!head.written || !steady) {
        write_keyed(row, signed_mix);
    } else if (watch == WatchState::turned) {
        write_turned(row, signed_mix);
    } else {
        for (std::size_t page = 0; page < mixer_.page_count(); ++page) {
            store(row, page, mixer_.pose_moving(signed_mix, sole, page, pose_));
        }
    }
    head.sole_clip = sole_clip;
    head.written = true;
    head.incomplete = head.incomplete || lost_joint_;
    return status_;
}

void JointWriter::write_turned(std::uint32_t row, const SignedMix& mix) {
    for (std::size_t page = 0; page < mixer_.page_count(); ++page) {
        JointSets joints = mix.mix->moving(page);
        joints[rotation_part] |= mixer_.pose(mix, page, pose_)[rotation_part];
        store(row, page, joints);
    }
}

void JointWriter::write_keyed(std::uint32_t row, const SignedMix& mix) {
    const std::span<RowPage> pages = table_.rows.pages(row);
    for (std::size_t page = 0; page < pages.size(); ++page) {
        const JointSets keyed = mixer_.pose(mix, page, pose_);
        // What is no longer keyed is written one last time, and so at rest.
        JointSets joints = std::exchange(pages[page].driven, keyed);
        joints |= keyed;
        store(row, page, joints);
    }
}

void JointWriter::store(std::uint32_t row, std::size_t page, JointSets joints) {
    const BoundPage bound = table_.rows.bound(row)[page];
    const JointSet direct = checks_all_ ? 0 : bound.alive & ~bound.precise;
    const JointSet attempted = table_.rows.head(row).incomplete ? bound.alive : ~JointSet{0};
    const std::size_t first = page * page_joints;
    for (std::size_t property = 0; property < property_count; ++property) {
        for_each_joint(joints[property] & attempted & ~direct, [&](std::size_t joint) {
            const Node node = table_.rows.nodes(row)[first + joint];
            if (const Error error =
                    store_checked(scene_, node, property, pose_.of(property)[joint]);
                error != Error::none) {
                const Status refusal =
                    refuse(scene_, "Rig::advance",
                           {error, static_cast<std::uint32_t>(first + joint), node});
                status_ = status_ || refusal.index < status_.index ? refusal : status_;
                lost_joint_ = lost_joint_ || error == Error::dead_handle;
            }
        });
        joints[property] &= direct;
    }
    store_pose(scene_, pose_, joints, table_.rows.slots(row).data() + first);
}

}  // namespace orrery::detail
