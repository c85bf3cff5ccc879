#include "hierarchy/worlds/previous_worlds.hpp"

#include "hierarchy/worlds/world_evaluator.hpp"
#include "maths/input.hpp"

#include <cassert>

namespace orrery::detail {

void shift_previous_worlds(Scene& scene, const Double3& offset) {
    LastFrame& frame = scene.storage.last_frame;
    if (!frame.on()) {
        return;
    }
    const double by_row[] = {offset.x, offset.y, offset.z};
    scene.for_each_block_in_parallel([&](std::uint32_t block) {
        for_each_slot(0, scene.storage.layout.blocks[block].live, [&](std::uint32_t lane) {
            float* const column = frame.worlds[block].values + WorldBlock::offset(lane) + 3;
            for (std::size_t row = 0; row < 3; ++row) {
                float& value = column[row * WorldBlock::row_stride];
                value = static_cast<float>(value + by_row[row]);
            }
        });
    });
}

Status end_frame(Scene& scene, std::optional<float> fraction) noexcept {
    const Zone zone = scene.host.zone("Orrery end_frame");
    if (fraction && !finite(*fraction)) {
        return refuse(scene, "end_frame", {Error::not_finite});
    }
    Storage& storage = scene.storage;
    LastFrame& frame = storage.last_frame;
    const bool blends = fraction && storage.history.on();
    const LastFrame::Moment now{
        frame.moment.frames + 1, storage.history.ticks(),
        blends ? std::optional(std::clamp(*fraction, 0.0F, 1.0F)) : std::nullopt};
    if (!frame.on() && !storage.start_last_frame(scene.host.allocator, now)) {
        return refuse(scene, "end_frame", {Error::no_memory});
    }
    update(scene);
    if (blends) {
        interpolate(scene, *fraction);
    }
    const WorldBlock* const drawn = WorldEvaluator(scene, fraction).stored_worlds();
    assert(drawn != nullptr);
    if (std::exchange(frame.moment, now).fraction.has_value() != blends || now.frames == 1) {
        storage.layout.for_each_block_in_use([&](std::uint32_t block) {
            frame.computed[block] = storage.layout.blocks[block].live;
        });
    }
    // What was absent has been computed by now, unless it is off.
    scene.for_block_ranges([&](std::size_t first, std::size_t end) {
        storage.layout.for_each_flagged_block(frame.computed.data(), first, end,
                                              [&](std::uint32_t block, Lanes) {
                                                  frame.worlds[block] = drawn[block];
                                                  frame.computed[block] = frame.absent[block] = 0;
                                              });
    });
    return {};
}

Matrix4 previous_world(const Scene& scene, Node node, std::optional<float> fraction) noexcept {
    const std::uint32_t slot = scene.nodes.slot_of(node);
    if (slot != 0 && scene.storage.last_frame.on() && was_drawn(scene.storage, slot)) {
        return to_columns(load_world(scene.storage.last_frame.worlds.data(), slot));
    }
    return fraction ? interpolated_world(scene, node, *fraction) : world(scene, node);
}

}  // namespace orrery::detail
