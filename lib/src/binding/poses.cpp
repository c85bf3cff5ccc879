#include "binding/poses.hpp"

#include "hierarchy/worlds/previous_worlds.hpp"
#include "hierarchy/worlds/world_evaluator.hpp"

#include <algorithm>
#include <cassert>

namespace orrery::detail {
namespace {

Local local_of(const AnchoredPose& pose, const JointStep& step) {
    Local local{pose.pages[step.joint / page_joints].local(step.joint % page_joints)};
    if (step.remainder != 0) {
        local.remainder = pose.remainders[step.remainder - 1];
    }
    return local;
}

void store_rows(const AnchoredPose& pose, const JointStep& step, const World& world) {
    pose.pages[step.joint / page_joints].set_world(step.joint % page_joints, world);
}

bool is_root(const AnchoredPose& pose, const JointStep& step) {
    return step.parent_register == 0 && pose.anchor == Node{};
}

void compose_relative(const Scene& scene, const WorldEvaluator& evaluator, const AnchoredPose& pose,
                      Node relative_to) {
    const Affine frame = evaluator.double_world(scene.nodes.slot_of(relative_to)).affine;
    const Basis undo = inverse(frame.basis).value_or(Basis{});
    DoubleWorld held[JointStep::registers];
    held[0] = evaluator.double_world(scene.nodes.slot_of(pose.anchor));
    for (const JointStep& step : pose.steps) {
        const Local local = local_of(pose, step);
        DoubleWorld& world = held[step.own_register];
        world = is_root(pose, step) ? compose_root(local)
                                    : compose(held[step.parent_register], local, 0);
        store_rows(pose, step, to_rows(seen_from(frame.position, undo, world.affine)));
    }
}

void compose_in_floats(const Scene& scene, const WorldEvaluator& evaluator,
                       const AnchoredPose& pose, bool previous) {
    World held[JointStep::registers];
    if (pose.anchor != Node{}) {
        const std::uint32_t slot = scene.nodes.slot_of(pose.anchor);
        const WorldBlock* const drawn = previous ? drawn_worlds(scene, {&slot, 1}) : nullptr;
        held[0] = drawn != nullptr ? load_world(drawn, slot) : evaluator.world(slot);
    }
    LocalBlock block;
    for (const JointStep& step : pose.steps) {
        const Local local = local_of(pose, step);
        const World parent = held[step.parent_register];
        World& world = held[step.own_register];
        if (is_root(pose, step) && scene.state.has_origin) {
            world = evaluator.from_origin(compose_root(local));
        } else if (local.remainder) {
            world = to_rows(widen(to_columns(parent)) * local.affine());
        } else {
            block.set(0, local.trs);
            scene.host.kernels.compose_one(block, 0, parent, world);
        }
        store_rows(pose, step, world);
    }
}

}  // namespace

const WorldBlock* stored_worlds(const Scene& scene, std::optional<float> fraction) noexcept {
    return WorldEvaluator(scene, fraction).stored_worlds();
}

const WorldBlock* drawn_worlds(const Scene& scene, std::span<const std::uint32_t> slots) noexcept {
    const Storage& storage = scene.storage;
    const bool whole = storage.last_frame.on() &&
                       std::all_of(slots.begin(), slots.end(),
                                   [&](std::uint32_t slot) { return was_drawn(storage, slot); });
    return whole ? storage.last_frame.worlds.data() : nullptr;
}

const PoseKernels& fastest_pose_kernels() noexcept {
    return *kernels_for(InstructionSet::best).poses;
}

SplitMatrix split_matrix(const Matrix4& matrix, const Trs& hint) noexcept {
    Local local{hint};
    apply_value(local, {Channel::matrix, &matrix, 1}, 0);
    return {local.trs, local.remainder};
}

void compose_singly(const Scene& scene, const AnchoredPose& pose, const View& view) noexcept {
    assert(pose.anchor == Node{} || alive(scene, pose.anchor));
    const WorldEvaluator evaluator(scene, view.fraction);
    view.relative_to != Node{} ? compose_relative(scene, evaluator, pose, view.relative_to)
                               : compose_in_floats(scene, evaluator, pose, view.previous);
}

}  // namespace orrery::detail
