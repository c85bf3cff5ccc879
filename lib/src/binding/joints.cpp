#include "binding/joints.hpp"

#include "hierarchy/locals/locals.hpp"
#include "hierarchy/room.hpp"
#include "memory/prefetch.hpp"

#include <hwy/base.h>

#include <cassert>

namespace orrery::detail {
namespace {

std::uintptr_t seal_of(const void* owner) {
    const auto seal = reinterpret_cast<std::uintptr_t>(owner);
    assert((seal & (Watches::edited | Watches::broken)) == 0);
    return seal;
}

/// Takes the living nodes out of their watches, and says whether another owner's was whole.
bool release_all(Watches& watches, const void* owner, std::span<const Node> nodes,
                 std::span<const std::uint32_t> slots) {
    bool taken = false;
    for (std::size_t joint = 0; joint < nodes.size(); ++joint) {
        if (slots[joint] != 0) {
            const std::uintptr_t seal = watches.release(nodes[joint].index());
            taken = taken ||
                    ((seal & Watches::broken) == 0 && (seal & ~Watches::edited) != seal_of(owner));
        }
    }
    return taken;
}

/// Stores the same properties of each of `joints`.
template <bool Translation, bool Rotation, bool Scale>
HWY_NOINLINE void store_joints(Storage& storage, const PosePage& pose, JointSet joints,
                               const std::uint32_t* slots) {
    // Copies, since a store of a byte would make the compiler load each of these again.
    LocalBlock* const locals = storage.locals.data();
    std::uint8_t* const slot_marks = storage.marks.slots.data();
    const std::uint8_t* const block_marks = storage.marks.blocks.data();

    for (; joints != 0; joints &= joints - 1) {
        const std::size_t joint = hwy::Num0BitsBelowLS1Bit_Nonzero64(joints);
        const std::size_t slot = slots[joint], lane = slot % block_size;
        assert(slot != 0 && storage.nodes[slot] != no_node);
        LocalBlock& block = locals[slot / block_size];

        // Once one value is known to differ, the others need no comparing.
        bool changed = Rotation && LocalBlock::replace(rotation_at(locals, slot),
                                                       pose.of(rotation_part) + joint);
        if (changed) [[likely]] {
            if constexpr (Translation) {
                LocalBlock::set(block.translations, lane,
                                to_vector(pose.of(translation_part)[joint]));
            }
            if constexpr (Scale) {
                LocalBlock::set(block.scales, lane, to_vector(pose.of(scale_part)[joint]));
            }
        } else {
            changed =
                Translation && LocalBlock::replace(block.translations, lane,
                                                   to_vector(pose.of(translation_part)[joint]));
            changed = (Scale && LocalBlock::replace(block.scales, lane,
                                                    to_vector(pose.of(scale_part)[joint]))) ||
                      changed;
        }
        if (changed) {
            slot_marks[slot] = 1;
            if ((relaxed::load(block_marks[slot / block_size]) & Marks::marked) == 0) [[unlikely]] {
                // The next character's joints most often lie in the next block.
                if (slot / block_size + 1 < storage.locals.size()) {
                    constexpr std::size_t skipped =
                        Translation || Scale ? 0 : offsetof(LocalBlock, rotations);
                    prefetch(reinterpret_cast<const std::byte*>(&block + 1) + skipped,
                             sizeof block - skipped);
                    prefetch(&storage.layout.blocks[slot / block_size + 1]);
                }
                storage.marks.mark_block(storage.layout,
                                         static_cast<std::uint32_t>(slot / block_size));
            }
        }
    }
}

}  // namespace

SceneFacts scene_facts(const Scene& scene) noexcept {
    return {&scene.host.kernels,
            {&scene, scene.watches.era()},
            scene.watches.breaks(),
            scene.storage.history.ticks(),
            scene.state.has_origin,
            scene.storage.last_frame.moment.frames,
            scene.storage.last_frame.moment.ticks,
            scene.storage.last_frame.moment.fraction};
}

Watch bind_joints(Scene& scene, const void* owner, std::span<const Node> nodes,
                  std::span<std::uint32_t> slots, std::span<std::uint32_t> world_offsets,
                  std::span<BoundPage> pages) noexcept {
    assert(slots.size() == nodes.size() && pages.size() == pages_for(nodes.size()));
    Watch watch;
    bool any_active = false;
    std::fill(pages.begin(), pages.end(), BoundPage{});
    for (std::size_t joint = 0; joint < nodes.size(); ++joint) {
        slots[joint] = scene.nodes.slot_of(nodes[joint]);
        world_offsets[joint] = static_cast<std::uint32_t>(WorldBlock::offset(slots[joint]));
        if (slots[joint] != 0) {
            const JointSet bit = JointSet{1} << joint % page_joints;
            pages[joint / page_joints].alive |= bit;
            pages[joint / page_joints].precise |=
                (scene.traits_at(slots[joint]) & traits::precise) != 0 ? bit : 0;
            watch.leader = watch.leader == no_index ? nodes[joint].index() : watch.leader;
            (scene.storage.is_off(slots[joint]) ? watch.partly_off : any_active) = true;
        }
    }
    watch.wholly_off = watch.partly_off && !any_active;
    Watches& watches = scene.watches;
    if (watch.leader == no_index) {
        return watch;
    }
    if (!watches.in_use() && !watches.reserve(scene.host.allocator, scene.capacity)) {
        watch.contested = true;
        return watch;
    }
    watch.contested = release_all(watches, owner, nodes, slots);
    bool repeats = false;
    for (std::size_t joint = 0; joint < nodes.size(); ++joint) {
        if (slots[joint] != 0) {
            repeats = repeats || watches.watched(nodes[joint].index());
            watches.add(nodes[joint].index(), watch.leader);
        }
    }
    // A node that stands for two joints has to be written in full and in order, every time.
    watches.set_seal(watch.leader, repeats ? Watches::broken : seal_of(owner));
    watch.contested = watch.contested || repeats;
    return watch;
}

WatchState watch_state(const Scene& scene, const void* owner, Watch watch) noexcept {
    if (watch.leader == no_index) {
        return WatchState::untouched;
    }
    const std::uintptr_t news = scene.watches.seal(watch.leader) ^ seal_of(owner);
    return news == 0                 ? WatchState::untouched
           : news == Watches::turned ? WatchState::turned
           : news == Watches::edited ? WatchState::edited
                                     : WatchState::broken;
}

void forget_edits(Scene& scene, const void* owner, Watch watch) noexcept {
    assert(watch_state(scene, owner, watch) != WatchState::broken);
    scene.watches.set_seal(watch.leader, seal_of(owner));
}

void store_pose(Scene& scene, const PosePage& pose, const JointSets& joints,
                const std::uint32_t* slots) noexcept {
    const JointSet moved = joints[translation_part], turned = joints[rotation_part],
                   scaled = joints[scale_part];
    Storage& storage = scene.storage;
    const auto store = [&](auto function, JointSet some) {
        if (some != 0) {
            function(storage, pose, some, slots);
        }
    };
    store(store_joints<false, true, false>, turned & ~moved & ~scaled);
    store(store_joints<true, true, false>, turned & moved & ~scaled);
    store(store_joints<false, true, true>, turned & ~moved & scaled);
    store(store_joints<true, true, true>, turned & moved & scaled);
    store(store_joints<true, false, false>, moved & ~turned);
    store(store_joints<false, false, true>, scaled & ~turned);
}

Error store_checked(Scene& scene, Node node, std::size_t property, const Float4& value) noexcept {
    return alive(scene, node)
               ? write_value(scene, node.index(), {static_cast<Channel>(property), &value, 1}, 0)
               : Error::dead_handle;
}

bool has_remainder(const Scene& scene, Node node) noexcept {
    return (scene.traits_at(scene.nodes.slot_of(node)) & traits::remainder) != 0;
}

void reset_extras(Scene& scene, Node node, const Basis* remainder) noexcept {
    Local plain{local(scene, node)};
    if (remainder != nullptr) {
        plain.remainder = *remainder;
    }
    [[maybe_unused]] const Error error = commit(scene, node.index(), plain);
    assert(error == Error::none);
}

void backdate(Scene& scene, Node node, const Trs& previous, const Trs& latest) noexcept {
    assert(alive(scene, node) && !precise(scene, node));
    scene.storage.history.backdate(scene.nodes.slot_of(node), previous, latest);
}

Error make_room_for_nodes(Scene& scene, std::size_t count, std::size_t deepest,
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

}  // namespace orrery::detail
