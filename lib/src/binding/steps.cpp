#include "binding/steps.hpp"

#include "hierarchy/locals/locals.hpp"
#include "hierarchy/locals/ranges.hpp"

namespace orrery::detail {

Error step_node(Scene& scene, Node node, const Double3& offset, const DoubleQuat* turn) noexcept {
    const std::uint32_t index = node.index(), slot = scene.nodes.handles[index].slot;
    const LocalBlock& block = scene.storage.locals[block_of(slot)];
    const Float3 scale = LocalBlock::get(block.scales, lane_of(slot));
    // A mirrored character turns the other way.
    const auto turned = [&](const DoubleQuat& own) {
        return normalized(own * reflect(*turn, signs(scale)));
    };
    if (is_special(scene, slot)) [[unlikely]] {
        Local local = read_local(scene, index);
        local.set_translation(local.affine() * offset);
        if (turn != nullptr) {
            local.set_rotation(turned(local.rotation()));
        }
        return commit_special(scene, index, local);
    }
    const DoubleQuat own = normalized(widen(block.rotations[lane_of(slot)]));
    const Float3 place = narrow(scaled(to_basis(own), widen(scale)) * offset +
                                widen(LocalBlock::get(block.translations, lane_of(slot))));
    if (!finite(place) || (turn != nullptr && !finite(*turn))) {
        return Error::not_finite;
    }
    store_plain<Channel::translation>(scene, index, slot, place);
    if (turn != nullptr) {
        store_plain<Channel::rotation>(scene, index, slot, narrow(turned(own)));
    }
    return Error::none;
}

bool all_distinct(Scene& scene, std::size_t count, Node (*node_at)(const void*, std::size_t),
                  const void* context) noexcept {
    std::uint8_t repeats = 0;
    scene.host.workers.for_ranges(count, source_grain, [&](std::size_t first, std::size_t size) {
        for (std::size_t i = first; i < first + size; ++i) {
            const Node node = node_at(context, i);
            if (scene.nodes.slot_of(node) != 0 && !scene.seen.insert_at_once(node.index())) {
                relaxed::store<std::uint8_t>(repeats, 1);
            }
        }
    });
    scene.seen.clear();
    return repeats == 0;
}

}  // namespace orrery::detail
