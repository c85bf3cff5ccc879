// The state behind a `Hierarchy`. The folders beside this file hold the calls on it, by concern.
#pragma once

#include "binding/edits.hpp"
#include "hierarchy/nodes/index_set.hpp"
#include "hierarchy/nodes/node_table.hpp"
#include "hierarchy/nodes/watches.hpp"
#include "hierarchy/worlds/change_log.hpp"
#include "hierarchy/worlds/double_world.hpp"
#include "hierarchy/worlds/kept_worlds.hpp"
#include "hierarchy/worlds/pose_space.hpp"
#include "jobs/workers.hpp"
#include "kernels/kernels.hpp"
#include "maths/algebra.hpp"
#include "memory/side_table.hpp"
#include "storage/storage.hpp"

#include <orrery/detail/calls.hpp>

#include <atomic>
#include <functional>
#include <mutex>
#include <optional>

namespace orrery::detail {

/// What a scene has from its host, and keeps through `copy_from`.
struct Host {
    explicit Host(Options&& options);

    Zone zone(const char* name) const { return {workers.profiler(), name}; }

    Allocator& allocator;
    Workers workers;
    InstructionSet instruction_set;
    const Kernels& kernels;
    std::function<void(const Refusal&)> handler;
    mutable std::atomic<std::uint64_t> refusals = 0;
};

/// Tells the handler, and returns `status`.
Status refuse(const Host& host, const char* call, Status status) noexcept;

/// The values of a scene that are not arrays. `copy_from` copies them as one.
struct State {
    Double3 origin{};
    bool has_origin = false;       ///< It is not zero, so roots are composed in double precision.
    std::uint8_t large_world = 0;  ///< There has been an origin or a precise node.
    std::uint8_t any_special = 0;  ///< There has been a special slot.
    std::uint8_t any_double_child = 0;  ///< A node with a parent has had a double world.

    std::size_t disabled_count = 0;  ///< The nodes whose own switch is off.
    std::uint64_t destructions = 0;  ///< Changes whenever a node dies.
    std::uint64_t replacements = 0;  ///< Changes whenever all the nodes are replaced at once.
    std::size_t nodes_edited = 0;    ///< Added, moved and removed since the last update.

    // The review of the trunk: the steps that removals have paid for, and the slot that is next.
    std::int64_t review_credit = 0;
    std::uint32_t review_slot = 0;
};

struct Scene {
    explicit Scene(Options&& options) : host(std::move(options)) {}

    Host host;
    State state;
    NodeTable nodes;
    Storage storage;
    SideTable<Basis> remainders;
    SideTable<DoubleRecord> double_records;
    SideTable<World> parked_worlds;  ///< `last_world` of the nodes that are off, unless identity.
    mutable ChangeLog log;
    Watches watches;

    /// Guards what overlapping calls may build on demand: side records, the change list, and the
    /// trunk's kept worlds.
    mutable std::mutex mutex;

    // Forecasts and working space.
    std::size_t update_effort = 0, interpolation_effort = 0;
    IndexSet seen;
    PoseSpace poses;
    KeptWorlds kept_worlds, kept_blended_worlds;
    Buffer<std::uint32_t> grafted_blocks;  ///< By the blocks of the scene that is being grafted.

    /// The number of indices that every array kept by index has room for.
    std::size_t capacity = 0;
    std::size_t reserved = 0;  ///< The most nodes for which `reserve` has made and touched room.

    /// `no_node` for a root.
    std::uint32_t parent_of(std::uint32_t index) const {
        return storage.nodes[storage.parent(nodes.handles[index].slot)];
    }
    std::uint8_t traits_at(std::uint32_t slot) const {
        return storage.is_special(slot) ? nodes.links[storage.nodes[slot]].traits : 0;
    }

    /// Calls `body(first, end)` for ranges that cover the blocks, in parallel if many are in use.
    template <class Body>
    void for_block_ranges(const Body& body) const {
        constexpr std::size_t grain = 2048;
        const Layout& layout = storage.layout;
        const std::size_t blocks = layout.blocks.size();
        host.workers.for_ranges(
            blocks, layout.pool.blocks_held() <= grain ? blocks : grain,
            [&](std::size_t first, std::size_t count) { body(first, first + count); });
    }

    /// Calls `visit(block)` for the blocks in use, and for some that are free.
    template <class Visit>
    void for_each_block_in_parallel(const Visit& visit) const {
        for_block_ranges([&](std::size_t first, std::size_t end) {
            storage.layout.for_each_block_in_use(first, end, visit);
        });
    }

    /// Whether some stored world may be out of date.
    bool any_stale() const { return storage.marks.any != 0 || state.disabled_count != 0; }

    /// After the node has moved to `slot`, with or without a mark.
    void relocate(std::uint32_t index, std::uint32_t slot) {
        nodes.handles[index].slot = slot;
        watches.release(index);
        kept_worlds.drop(slot);
        kept_blended_worlds.drop(slot);
    }

    /// After the slot's node has gained a trait or a parent. Threads may call this at once.
    void note_double_child(std::uint32_t slot) {
        if ((traits_at(slot) & traits::double_world) != 0 && storage.parent(slot) != 0) {
            relaxed::raise<std::uint8_t>(state.any_double_child, 1);
        }
    }
};

/// For a scene whose nodes are all being replaced.
inline void replace_state(Scene& scene, const State& state) {
    const std::uint64_t destructions = scene.state.destructions + 1,
                        replacements = scene.state.replacements + 1;
    scene.state = state;
    scene.state.destructions = destructions;
    scene.state.replacements = replacements;
}

/// The handles of one or more nodes, if they are alive and have successive indices, as those made
/// together mostly do. Otherwise null.
inline const Handle* successive_handles(const Scene& scene, std::span<const Node> nodes) {
    const std::size_t first = nodes.front().index(), last = nodes.back().index();
    if (last != first + nodes.size() - 1 || last >= scene.nodes.handles.size()) {
        return nullptr;
    }
    const Handle* const handles = &scene.nodes.handles[first];
    const bool alive = scene.host.kernels.handles_match(
        reinterpret_cast<const std::uint64_t*>(nodes.data()),
        reinterpret_cast<const std::uint64_t*>(handles), nodes.size());
    return alive ? handles : nullptr;
}

inline Status refuse_on_error(const Scene& scene, const char* call, Node node, Error error) {
    return refuse_on_error(scene, call, {error, no_index, node});
}

}  // namespace orrery::detail
