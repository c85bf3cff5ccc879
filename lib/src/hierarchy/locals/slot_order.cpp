#include "hierarchy/locals/slot_order.hpp"

#include "hierarchy/locals/locals.hpp"
#include "maths/input.hpp"

#include <cassert>

namespace orrery::detail {
namespace {

/// The most nodes whose blocks are listed at once.
constexpr std::size_t longest_window = 4096;

/// Nodes are searched for the starts of blocks this many at a time.
constexpr std::size_t search_step = 64;

/// Successive nodes and their values.
class NodeWindow {
public:
    NodeWindow(Scene& scene, std::uint32_t first_index, const Values& values)
        : scene_(scene),
          storage_(scene.storage),
          handles_(&scene.nodes.handles[first_index]),
          first_index_(first_index),
          values_(values) {}

    /// False, with nothing stored, if too few blocks would be whole.
    bool store() {
        assert(values_.count <= longest_window && values_.count % search_step == 0);
        BlockFill fills[2 * longest_window / block_size];
        const std::span<BlockFill> listed =
            looks_dense() ? list_blocks(fills) : std::span<BlockFill>{};
        if (listed.empty()) {
            return false;
        }
        scene_.host.kernels.fill_blocks(listed, storage_.nodes.data(), first_index_, values_,
                                        storage_.locals.data());
        std::size_t stored = 0;
        for (const BlockFill& fill : listed) {
            storage_.marks.mark_lanes(storage_.layout, fill.block, fill.changed);
            for_each_slot(fill.block, fill.left, [&](std::uint32_t slot) { store_one(slot); });
            stored += fill.left == 0 ? block_size : count_lanes(fill.left);
        }
        // The others lie in blocks that start outside the window, and so mostly come early in it.
        for (const Handle* handle = handles_; stored < values_.count; ++handle) {
            assert(handle < handles_ + values_.count);
            if (!holds(handle->slot - lane_of(handle->slot))) {
                store_one(handle->slot);
                ++stored;
            }
        }
        return true;
    }

private:
    bool holds(std::uint32_t slot) const {
        return storage_.nodes[slot] - first_index_ < values_.count;
    }

    /// Whether most of a sample of the nodes have another at the far side of their block.
    bool looks_dense() const {
        constexpr std::size_t samples = 16;
        std::size_t found = 0;
        for (std::size_t i = 0; i < samples; ++i) {
            const std::uint32_t slot = handles_[i * (values_.count / samples)].slot;
            found += holds(slot ^ (block_size - 1)) ? 1 : 0;
        }
        return 4 * found >= 3 * samples;
    }

    /// The blocks that start with one of the nodes, or none if they overfill `room`. They come in
    /// the order of those nodes, which keeps the loads of their values close together.
    std::span<BlockFill> list_blocks(std::span<BlockFill> room) const {
        std::size_t size = 0;
        for (std::size_t first = 0; first < values_.count; first += search_step) {
            if (size + search_step > room.size()) {
                return {};
            }
            const Handle* const handles = handles_ + first;
            std::uint64_t starts =
                scene_.host.kernels.in_first_lane(reinterpret_cast<const std::uint64_t*>(handles));
            for (; starts != 0; starts &= starts - 1) {
                const std::uint32_t block = block_of(handles[std::countr_zero(starts)].slot);
                room[size++] = {block, 0, relaxed::load(storage_.special[block])};
            }
        }
        return room.first(size);
    }

    void store_one(std::uint32_t slot) {
        const std::uint32_t index = storage_.nodes[slot];
        if (storage_.is_special(slot)) [[unlikely]] {
            [[maybe_unused]] const Error error =
                write_value(scene_, index, values_, index - first_index_);
            assert(error == Error::none && "a float value needs no new record");
            return;
        }
        const std::byte* const value = address(values_, index - first_index_);
        LocalBlock& block = storage_.locals[block_of(slot)];
        auto& axes = values_.channel == Channel::scale ? block.scales : block.translations;
        if (values_.channel == Channel::transform
                ? block.replace(lane_of(slot), read_transform(values_, value))
                : LocalBlock::replace(axes, lane_of(slot), read<Float3>(value))) {
            storage_.mark(slot);
        }
    }

    Scene& scene_;
    Storage& storage_;
    const Handle* handles_;
    std::uint32_t first_index_;
    Values values_;
};

}  // namespace

std::size_t store_in_slot_order(Scene& scene, std::uint32_t first_index, const Values& values) {
    assert(values.count != 0 && values.channel <= Channel::transform);
    // A rotation is one store in any order. The kernel reads the float after a lone vector, so that
    // has to be the next value's and not another field of the caller's.
    const bool whole = values.channel == Channel::transform;
    if (!whole && (values.channel == Channel::rotation || values.stride != sizeof(Float3))) {
        return 0;
    }
    const std::size_t count = whole ? values.count : values.count - 1;
    std::size_t done = 0;
    while (count - done >= search_step) {
        const std::size_t size =
            std::min(longest_window, (count - done) / search_step * search_step);
        if (!NodeWindow(scene, first_index + static_cast<std::uint32_t>(done),
                        slice(values, done, size))
                 .store()) {
            break;
        }
        done += size;
    }
    return done;
}

}  // namespace orrery::detail
