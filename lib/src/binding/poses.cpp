#include "binding/poses.hpp"

namespace orrery::detail {

const WorldBlock* stored_worlds(const Scene& scene, std::optional<float> fraction) noexcept {
    return WorldEvaluator(scene, fraction).stored_worlds();
}

const WorldBlock* stored_worlds(const Scene& scene, std::optional<float> fraction,
                                std::uint32_t anchor,
                                std::span<const std::uint32_t> slots) noexcept {
    const WorldEvaluator evaluator(scene, fraction);
    const auto is_edited = [&](std::uint32_t slot) { return evaluator.is_edited(slot); };
    while (anchor != 0 && !is_edited(anchor)) {
        anchor = scene.storage.parent(anchor);
    }
    return anchor == 0 && std::none_of(slots.begin(), slots.end(), is_edited)
               ? evaluator.last_worlds()
               : nullptr;
}

World composed_world(const Scene& scene, std::uint32_t slot,
                     std::optional<float> fraction) noexcept {
    return fraction ? WorldEvaluator(scene, fraction).world(slot)
                    : from_columns(current_world(scene, slot));
}

bool has_inverse(const Scene& scene, Node node, std::optional<float> fraction) noexcept {
    return inverse(
               WorldEvaluator(scene, fraction).double_world(scene.nodes.slot_of(node)).affine.basis)
        .has_value();
}

void read_locals(const MomentWorlds& moment, const std::uint32_t* slots, const SkeletonRun& run,
                 JointSet joints, PoseRun& out) noexcept {
    const Storage& storage = moment.scene().storage;
    const std::optional<float> fraction = moment.fraction();
    const auto read = [&](PoseRun& pose, auto local_of_tick) {
        for_each_bit(joints, [&](std::size_t lane) {
            const std::uint32_t slot = slots[run.joints[lane]];
            pose.set_local(lane, !fraction || storage.history.jumps(slot) ? storage.local(slot)
                                                                          : local_of_tick(slot));
        });
    };
    read(out, [&](std::uint32_t slot) { return storage.history.latest(slot); });
    if (fraction && *fraction != 1) {
        // The other joints are the same in both, and so keep their bits.
        PoseRun previous = out;
        read(previous, [&](std::uint32_t slot) { return storage.history.previous(slot); });
        pose_kernels_of(moment.scene()).blend_ticks(previous, out, *fraction, joints, 0);
    }
}

const PoseKernels& fastest_pose_kernels() noexcept {
    return *kernels_for(InstructionSet::best).poses;
}

SplitMatrix split_matrix(const Matrix4& matrix, const Trs& hint) noexcept {
    Local local{hint};
    apply_value(local, {Channel::matrix, &matrix, 1}, 0);
    return {local.trs, local.remainder};
}

World compose_joint(const Scene& scene, const std::optional<World>& parent, const Local& local) {
    if (!parent && scene.state.has_origin) {
        return WorldEvaluator(scene).from_origin(compose_root(local));
    }
    World world = parent.value_or(World{});
    if (local.remainder) {
        return to_rows(widen(to_columns(world)) * local.affine());
    }
    LocalBlock block;
    block.set(0, local.trs);
    scene.host.kernels.compose_one(block, 0, world, world);
    return world;
}

JointComposer::JointComposer(const MomentWorlds& worlds, Node anchor, Node space) noexcept
    : worlds_(worlds),
      evaluator_(worlds.scene(), worlds.fraction()),
      anchor_(anchor),
      space_(space),
      doubles_(space != Node{} && space != anchor) {
    if (space == Node{}) {
        held_[0] = worlds.world(worlds.slot_of(anchor));
        return;
    }
    const Affine frame = evaluator_.double_world(worlds.slot_of(space)).affine;
    space_position_ = frame.position;
    undo_space_ = inverse(frame.basis).value_or(Basis{});
    if (doubles_) {
        held_doubles_[0] = evaluator_.double_world(worlds.slot_of(anchor));
    }
}

World JointComposer::next(const Joint& joint) noexcept {
    const std::uint32_t slot = worlds_.slot_of(joint.node), above = worlds_.slot_of(joint.parent);
    const bool under_anchor = joint.parent_register == 0;
    const bool lost =
        slot == 0 && (joint.node != Node{} || (anchor_ != Node{} && worlds_.slot_of(anchor_) == 0));
    const bool linked = slot != 0 && worlds_.scene().storage.parent(slot) == above &&
                        (above != 0 || (under_anchor && anchor_ == Node{}));
    if (doubles_) {
        const DoubleWorld point{
            {scaled(Basis{}, {}), held_doubles_[joint.parent_register].affine.position}};
        return in_space(held_doubles_[joint.own_register] =
                            lost ? point : in_doubles(joint, slot, linked));
    }
    const auto& rows = held_[joint.parent_register].rows;
    const World point{{{0, 0, 0, rows[0][3]}, {0, 0, 0, rows[1][3]}, {0, 0, 0, rows[2][3]}}};
    return held_[joint.own_register] = lost ? point : in_floats(joint, slot, linked);
}

World JointComposer::in_floats(const Joint& joint, std::uint32_t slot, bool linked) const {
    const World& parent = held_[joint.parent_register];
    if (slot == 0) {
        const bool is_root = joint.parent_register == 0 && anchor_ == Node{};
        return compose_joint(worlds_.scene(), is_root ? std::nullopt : std::optional(parent),
                             joint_local(joint.local, joint.remainder));
    }
    const bool in_world = space_ == Node{};
    if (linked && !evaluator_.has_double_world(slot) &&
        !(in_world && (worlds_.previous() || evaluator_.stored_worlds() != nullptr))) {
        std::optional<LocalBlock> spare;
        return evaluator_.float_step(parent, slot, spare);
    }
    return in_world ? worlds_.world(slot) : in_space(evaluator_.double_world(slot));
}

DoubleWorld JointComposer::in_doubles(const Joint& joint, std::uint32_t slot, bool linked) const {
    const DoubleWorld& parent = held_doubles_[joint.parent_register];
    if (slot != 0) {
        return linked ? evaluator_.double_step(parent, slot) : evaluator_.double_world(slot);
    }
    const Local local = joint_local(joint.local, joint.remainder);
    return joint.parent_register == 0 && anchor_ == Node{} ? compose_root(local)
                                                           : compose(parent, local, 0);
}

World JointComposer::in_space(const DoubleWorld& world) const {
    return to_rows(seen_from(space_position_, undo_space_, world.affine));
}

}  // namespace orrery::detail
