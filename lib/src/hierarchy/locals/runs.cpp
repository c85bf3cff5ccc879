#include "hierarchy/locals/runs.hpp"

#include "hierarchy/locals/values.hpp"
#include "memory/prefetch.hpp"

#include <hwy/base.h>

#include <cassert>

namespace orrery::detail {
namespace {

bool vectors_finite(const Scene& scene, const Values& values) {
    if (values.stride == sizeof(Float3) && values.count >= block_size) {
        return scene.host.kernels.all_finite(address(values, 0), 3 * values.count);
    }
    // An exponent of all ones carries into the sign bit.
    std::uint32_t carries = 0;
    for (std::size_t i = 0; i < values.count; ++i) {
        for (std::size_t offset = 0; offset < sizeof(Float3); offset += sizeof(float)) {
            carries |=
                (read<std::uint32_t>(address(values, i) + offset) & 0x7F800000U) + 0x00800000U;
        }
    }
    return (carries >> 31) == 0;
}

// Each part of a local says which bytes of a block it lies in, and stores one value there if its
// bits differ.

template <bool WFirst>
struct RotationPart {
    static constexpr std::size_t offset = offsetof(LocalBlock, rotations);
    static constexpr std::size_t bytes = sizeof(LocalBlock::rotations);

    bool replace(LocalBlock* locals, std::size_t slot, const std::byte* value) const {
        if constexpr (WFirst) {
            const Quat rotation = read_rotation<float>(value, true);
            return LocalBlock::replace(rotation_at(locals, slot), &rotation);
        } else {
            return LocalBlock::replace(rotation_at(locals, slot), value);
        }
    }
};

template <bool Scale>
struct VectorPart {
    static constexpr std::size_t offset =
        Scale ? offsetof(LocalBlock, scales) : offsetof(LocalBlock, translations);
    static constexpr std::size_t bytes = sizeof(LocalBlock::scales);

    bool replace(LocalBlock* locals, std::size_t slot, const std::byte* value) const {
        LocalBlock& block = locals[slot / block_size];
        return LocalBlock::replace(Scale ? block.scales : block.translations, slot % block_size,
                                   read<Float3>(value));
    }
};

struct WholeLocal {
    static constexpr std::size_t offset = 0, bytes = sizeof(LocalBlock);

    Values layout;

    bool replace(LocalBlock* locals, std::size_t slot, const std::byte* value) const {
        LocalBlock& block = locals[slot / block_size];
        const std::size_t lane = slot % block_size;
        const Trs trs = read_transform(layout, value);
        // Once the rotation differs, the other six floats need not be loaded and compared.
        if (LocalBlock::replace(block.rotations[lane], &trs.rotation)) {
            LocalBlock::set(block.translations, lane, trs.translation);
            LocalBlock::set(block.scales, lane, trs.scale);
            return true;
        }
        return block.replace(lane, trs);
    }
};

template <class Part>
HWY_INLINE void enter_block(Storage& storage, std::size_t block) {
    // Writes go along many levels at once, which is more than the hardware follows.
    if (const std::size_t next = block + 1; next < storage.locals.size()) {
        prefetch(reinterpret_cast<const char*>(&storage.locals[next]) + Part::offset, Part::bytes);
        prefetch(&storage.layout.blocks[next]);
    }
    storage.marks.mark_block(storage.layout, static_cast<std::uint32_t>(block));
}

template <bool AnySpecial, class Part>
HWY_NOINLINE std::size_t store_run(Scene& scene, std::span<const Node> nodes, std::size_t first,
                                   const Values& values, const Part part) {
    // Copies, since a store of a byte would make the compiler load each of these again.
    Storage& storage = scene.storage;
    const Handle* const handles = scene.nodes.handles.data();
    LocalBlock* const locals = storage.locals.data();
    std::uint8_t* const slot_marks = storage.marks.slots.data();
    const std::uint8_t* const block_marks = storage.marks.blocks.data();
    const std::size_t stride = values.stride;
    const std::byte* value = address(values, first);
    const Node* const end = nodes.data() + nodes.size();

    HWY_UNROLL(4)
    for (const Node* node = nodes.data() + first; node != end; ++node, value += stride) {
        const std::size_t slot = handles[node->index()].slot;
        if (AnySpecial && storage.is_special(static_cast<std::uint32_t>(slot))) {
            return static_cast<std::size_t>(node - nodes.data());
        }
        if (part.replace(locals, slot, value)) [[likely]] {
            slot_marks[slot] = 1;
            if ((relaxed::load(block_marks[slot / block_size]) & Marks::marked) == 0) [[unlikely]] {
                enter_block<Part>(storage, slot / block_size);
            }
        }
    }
    return nodes.size();
}

}  // namespace

Liveness check_handles(const Scene& scene, std::span<const Node> nodes) {
    assert(!nodes.empty());
    if (successive_handles(scene, nodes) != nullptr) {
        return {true, true, true};
    }
    const Handle* const handles = scene.nodes.handles.data();
    const std::size_t count = scene.nodes.handles.size();
    // Both sums stay below 2^31 unless a generation differs, a slot is 0 or an index falls.
    std::uint64_t slots = 0, steps = 0;
    std::uint64_t least = 0;
    for (const Node node : nodes) {
        const std::uint64_t index = node.index();
        if (index >= count) {
            return {false, false, false};
        }
        slots |= std::bit_cast<std::uint64_t>(handles[index]) - (node.bits() - index) - 1;
        steps |= index - least;
        least = index;
    }
    return {slots >> 31 == 0, steps >> 31 == 0, false};
}

bool storable_as_given(const Scene& scene, const Values& values) {
    const Kernels& kernels = scene.host.kernels;
    switch (values.channel) {
        case Channel::translation:
        case Channel::scale: return vectors_finite(scene, values);
        case Channel::rotation:
            return kernels.surely_unit(address(values, 0), values.stride, values.count);
        case Channel::transform: return kernels.surely_storable(values);
        default: return false;
    }
}

std::size_t store_as_given(Scene& scene, std::span<const Node> nodes, std::size_t first,
                           const Values& values) {
    assert(nodes.size() == values.count && values.channel <= Channel::transform);
    const auto store = [&](auto part) {
        return relaxed::load(scene.state.any_special) != 0
                   ? store_run<true>(scene, nodes, first, values, part)
                   : store_run<false>(scene, nodes, first, values, part);
    };
    switch (values.channel) {
        case Channel::translation: return store(VectorPart<false>{});
        case Channel::scale: return store(VectorPart<true>{});
        case Channel::rotation:
            return values.w_first ? store(RotationPart<true>{}) : store(RotationPart<false>{});
        default: return store(WholeLocal{values});
    }
}

}  // namespace orrery::detail
