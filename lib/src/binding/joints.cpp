#include "binding/joints.hpp"

#include "binding/poses.hpp"
#include "hierarchy/locals/locals.hpp"
#include "hierarchy/room.hpp"
#include "hierarchy/worlds/previous_worlds.hpp"

#include <hwy/base.h>

namespace orrery::detail {

namespace {

/// Gives a scene the arrays that it needs only once it has joints. False if there is no memory.
bool prepare_for_joints(Scene& scene) {
    Allocator& allocator = scene.host.allocator;
    return (scene.watches.in_use() || scene.watches.reserve(allocator, scene.capacity)) &&
           (scene.storage.lined_order.on() || scene.storage.start_lined_order(allocator));
}

/// Puts the living nodes in a new watch, unless some are in one that holds: then it breaks both.
bool watch_all(Watches& watches, std::uintptr_t owner, std::uint32_t leader,
               std::span<const Node> nodes, std::span<const std::uint32_t> slots) {
    bool taken = false;
    for (std::size_t joint = 0; joint < nodes.size(); ++joint) {
        if (slots[joint] != 0) {
            taken = taken ||
                    (watches.state(watches.leader_of(nodes[joint].index())) & Watches::broken) == 0;
            watches.release(nodes[joint].index());
            watches.add(nodes[joint].index(), leader);
        }
    }
    watches.set_state(leader, taken ? Watches::broken : owner);
    return !taken;
}

/// Stores the same properties of each of `joints`.
template <bool Translation, bool Rotation, bool Scale>
std::uint32_t* store_joints(Storage& storage, const PoseRun& pose, const SkeletonRun& run,
                            std::uint32_t joints, const std::uint32_t* slots,
                            std::uint32_t* flagged) {
    // Copies, since a store of a byte would make the compiler load each of these again.
    LocalBlock* const locals = storage.locals.data();
    std::uint8_t* const slot_marks = storage.marks.slots.data();
    const std::uint8_t* const block_marks = storage.marks.blocks.data();
    for (; joints != 0; joints &= joints - 1) {
        const std::size_t lane = hwy::Num0BitsBelowLS1Bit_Nonzero32(joints);
        const std::uint32_t slot = slots[run.joints[lane]];
        assert(slot != 0 && storage.nodes[slot] != no_node);
        LocalBlock& block = locals[block_of(slot)];
        bool changed = false;
        if constexpr (Rotation) {
            const Quat rotation = pose.value(rotation_part, lane);
            changed = LocalBlock::replace(rotation_at(locals, slot), &rotation);
        }
        // Once one value is known to differ, the others need no comparing.
        const auto store = [&](float(&axes)[3][block_size], std::size_t property) {
            if (changed) [[likely]] {
                LocalBlock::set(axes, lane_of(slot), pose.vector(property, lane));
            } else {
                changed = LocalBlock::replace(axes, lane_of(slot), pose.vector(property, lane));
            }
        };
        if constexpr (Translation) {
            store(block.translations, translation_part);
        }
        if constexpr (Scale) {
            store(block.scales, scale_part);
        }
        if (changed) {
            slot_marks[slot] = 1;
            if ((relaxed::load(block_marks[block_of(slot)]) & Marks::marked) == 0) {
                storage.marks.flag_block(*flagged++ = block_of(slot));
            }
        }
    }
    return flagged;
}

}  // namespace

BoundJoints bind_joints(Scene& scene, const void* owner, std::span<const Node> nodes,
                        std::span<const std::uint32_t> parents,
                        std::span<std::uint32_t> slots) noexcept {
    const Storage& storage = scene.storage;
    std::transform(nodes.begin(), nodes.end(), slots.begin(),
                   [&](Node node) { return scene.nodes.slot_of(node); });
    BoundJoints bound;
    std::uint32_t anchor_slot = 0;
    for (std::size_t joint = 0; joint < nodes.size(); ++joint) {
        const std::uint32_t slot = slots[joint], parent = parents[joint];
        if (slot == 0) {
            bound.any_dead = bound.any_dead || nodes[joint] != Node{};
            continue;
        }
        const bool is_root = parent == no_parent;
        if ((is_root || nodes[parent] == Node{}) && !std::exchange(bound.any_root_alive, true)) {
            anchor_slot = is_root ? storage.parent(slot) : 0;
        }
        const bool linked = is_root ? storage.parent(slot) == anchor_slot
                                    : slots[parent] != 0 && storage.parent(slot) == slots[parent];
        bound.regular = bound.regular && linked && !storage.is_special(slot);
        bound.leader = bound.leader == no_index ? nodes[joint].index() : bound.leader;
        (storage.is_off(slot) ? bound.any_off : bound.any_on) = true;
    }
    bound.regular = bound.regular && !bound.any_dead;
    if (bound.leader != no_index) {
        bound.anchor = scene.nodes.node_at(storage.nodes[anchor_slot]);
        bound.contested = !prepare_for_joints(scene) ||
                          !watch_all(scene.watches, reinterpret_cast<std::uintptr_t>(owner),
                                     bound.leader, nodes, slots);
    }
    return bound;
}

void store_pose(Scene& scene, const PoseRun& pose, const SkeletonRun& run, const JointSets& joints,
                const std::uint32_t* slots) noexcept {
    const std::uint32_t moved = joints[translation_part], turned = joints[rotation_part],
                        scaled = joints[scale_part];
    Storage& storage = scene.storage;
    std::uint32_t flagged[run_joints], *end = flagged;
    end =
        store_joints<false, true, false>(storage, pose, run, turned & ~moved & ~scaled, slots, end);
    end = store_joints<true, true, false>(storage, pose, run, turned & moved & ~scaled, slots, end);
    end = store_joints<false, true, true>(storage, pose, run, turned & ~moved & scaled, slots, end);
    end = store_joints<true, true, true>(storage, pose, run, turned & moved & scaled, slots, end);
    end = store_joints<true, false, false>(storage, pose, run, moved & ~turned, slots, end);
    end = store_joints<false, false, true>(storage, pose, run, scaled & ~turned, slots, end);
    if (end != flagged) {
        storage.marks.sum_up(storage.layout, {flagged, end});
    }
}

void store_in_blocks(Scene& scene, const BlockPoses& poses, std::uint32_t tile) noexcept {
    Storage& storage = scene.storage;
    if (pose_kernels_of(scene).store_blocks(poses, storage.locals.data(),
                                            storage.marks.slots.data(),
                                            storage.marks.blocks.data())) {
        storage.marks.mark_lined_tile(storage.layout, tile);
    }
}

void skip_tick_blend(Scene& scene, std::uint32_t slot) noexcept {
    scene.storage.history.note_jump(slot);
}

Error store_checked(Scene& scene, Node node, std::size_t property, const Quat& value) noexcept {
    return alive(scene, node)
               ? write_value(scene, node.index(), {static_cast<Channel>(property), &value, 1}, 0)
               : Error::dead_handle;
}

bool has_only(const Scene& scene, Node node, const Trs& local, const Basis* remainder) noexcept {
    const Local own = read_local(scene, node.index());
    const auto is_turned = [&](double sign) {
        return same_bits(without_noise(widen(own.trs.rotation)),
                         without_noise(widen(local.rotation) * sign));
    };
    // A blend may leave either quaternion of a rotation.
    return same_bits(own.trs.translation, local.translation) && (is_turned(1) || is_turned(-1)) &&
           same_bits(own.trs.scale, local.scale) && !own.precise &&
           (remainder != nullptr ? own.remainder && same_bits(*own.remainder, *remainder)
                                 : !own.remainder);
}

bool follows_parent(const Scene& scene, Node node) noexcept {
    const Links& links = scene.nodes.links[node.index()];
    return (links.traits & traits::inheritance) == 0 && !links.is(Links::disabled);
}

Error make_room_for_joints(Scene& scene, std::size_t count, std::size_t deepest,
                           std::size_t remainders) noexcept {
    if (const Error error = make_room(scene, {count, 1, 1, deepest}); error != Error::none) {
        return error;
    }
    // Each node may start a level and a block, and each `create` asks for a spare one of both. A
    // character's joints lie in one tile for each of its roots.
    const bool made =
        scene.storage.make_room(scene.host.allocator,
                                {count + 1, count + 1, std::min<std::size_t>(count, 8) + 1}) &&
        scene.remainders.make_room(scene.host.allocator, scene.capacity, remainders);
    return made ? Error::none : Error::no_memory;
}

Node create_joint(Scene& scene, Node parent, const NewJoint& joint) noexcept {
    const Node node = create(scene, parent, Trs{});
    const std::uint32_t slot = scene.nodes.slot_of(node);
    claim(scene, node);
    // Keys so large that they overflow leave it at identity, and the next `advance` says so.
    commit(scene, node.index(), joint_local(joint.local, joint.remainder));
    Storage& storage = scene.storage;
    if (joint.latest_tick && !joint.jumps) {
        storage.history.backdate(slot, *joint.previous_tick, *joint.latest_tick);
    }
    if (const std::uint32_t above = storage.parent(slot);
        joint.last_frame && was_drawn(storage, above)) {
        WorldBlock* const drawn = storage.last_frame.worlds.data();
        store_world(drawn, slot,
                    compose_joint(
                        scene, above != 0 ? std::optional(load_world(drawn, above)) : std::nullopt,
                        joint_local(*joint.last_frame, joint.remainder)));
        Lanes& absent = storage.last_frame.absent[block_of(slot)];
        absent = without(absent, lane_bit(slot));
    }
    return node;
}

}  // namespace orrery::detail
