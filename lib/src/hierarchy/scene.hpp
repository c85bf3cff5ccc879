// The state behind a `Hierarchy`. The folders beside this file hold the calls on it, by concern.
#pragma once

#include "binding/edits.hpp"
#include "hierarchy/nodes/index_set.hpp"
#include "hierarchy/nodes/node_table.hpp"
#include "hierarchy/nodes/watches.hpp"
#include "hierarchy/worlds/change_log.hpp"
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

struct PreciseLocal {
    Double3 translation{};
    DoubleQuat rotation{};
};

/// A precise node's locals at the last two ticks.
struct PreciseTicks {
    PreciseLocal previous{}, latest{};
};

/// A world in double precision, not relative to the origin.
struct DoubleWorld {
    Affine affine{};

    /// What the rotations and the signs of the scales come to, which the matrix alone cannot tell.
    DoubleQuat rotation{};
    Double3 signs{1, 1, 1};
};

/// What is kept in double precision for a node that is precise, or does not inherit everything.
struct DoubleRecord {
    /// As the last update left it, for the double worlds below to start from.
    DoubleWorld world;

    /// Only for a precise node, whose float local is this, narrowed.
    PreciseLocal local;

    /// The same two, for interpolation.
    PreciseTicks ticks;
    DoubleWorld blended;
};

/// An entry of `set_world_poses`, which may have to undo its work.
struct PendingPose {
    std::uint32_t depth = 0, position = 0;
    bool changed = false;
    Trs before{};
    std::optional<PreciseLocal> precise_before{};
};

/// What a scene has from its host, and keeps through `copy_from`.
struct Host {
    explicit Host(Options&& options);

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

    std::size_t nodes_edited = 0;  ///< Added, moved and removed since the last update.
};

struct Scene {
    explicit Scene(Options&& options) : host(std::move(options)) {}

    Host host;
    State state;
    NodeTable nodes;
    Storage storage;
    SideTable<Basis> remainders;
    SideTable<DoubleRecord> double_records;
    mutable ChangeLog log;
    Watches watches;

    /// Guards what overlapping calls may build on demand: side records and the change list.
    mutable std::mutex mutex;

    // Forecasts and working space.
    std::size_t update_effort = 0, interpolation_effort = 0;
    IndexSet seen;
    Buffer<PendingPose> poses;

    /// The number of indices that every array kept by index has room for.
    std::size_t capacity = 0;

    /// `no_node` for a root.
    std::uint32_t parent_of(std::uint32_t index) const {
        return storage.nodes[storage.parent(nodes.handles[index].slot)];
    }
    std::uint8_t traits_at(std::uint32_t slot) const {
        return storage.is_special(slot) ? nodes.links[storage.nodes[slot]].traits : 0;
    }
};

/// A subtree that is about to be placed.
struct Growth {
    std::size_t new_nodes;  ///< 0 if it only moves.
    std::size_t size, height;
    std::size_t depth;  ///< Of its top.
};

/// Makes room for the subtree, or says which limit forbids it.
Error make_room(Scene& scene, const Growth& growth);

/// Tells the handler if `status` is a refusal, and returns it.
inline Status refuse_on_error(const Scene& scene, const char* call, Status status) {
    return status ? Status{} : refuse(scene, call, status);
}

inline Status refuse_on_error(const Scene& scene, const char* call, Node node, Error error) {
    return refuse_on_error(scene, call, {error, no_index, node});
}

}  // namespace orrery::detail
