// How each call of a `Rig` begins, or ends early.
#pragma once

#include <orrery/animation/rig.hpp>

#include "animation/instances/instance_table.hpp"
#include "binding/edits.hpp"

namespace orrery::detail {

inline Status refuse_call(const Hierarchy& scene, const char* call, Error error,
                          std::size_t index = no_index, Node node = {}) {
    return refuse(Access::scene(scene), call, {error, static_cast<std::uint32_t>(index), node});
}

inline Status check_skeleton(const Hierarchy& scene, const char* call, const Skeleton& skeleton) {
    return Assets::failed(skeleton) ? refuse_call(scene, call, Error::failed_asset) : Status{};
}

/// What `call` returns; or, if it throws for lack of memory, a refusal.
template <class Call>
Status unless_out_of_memory(const Call& call) noexcept {
    try {
        return call();
    } catch (const std::exception&) {
        return {Error::no_memory};
    }
}

/// For the calls on a rig that are not its members.
struct RigAccess {
    /// Null while the rig has no need of one.
    static InstanceTable* table(Rig& rig) { return rig.table_.get(); }
    static const InstanceTable* table(const Rig& rig) { return rig.table_.get(); }

    /// A rig of the same skeleton and allocator, with an empty table if there is memory for one.
    static Rig blank_like(const Rig& rig) {
        Rig blank(rig.skeleton_, rig.table_.allocator());
        blank.make_table();
        return blank;
    }
};

/// Tells the nodes that an instance owns or needs whether it is `present`, so that no other
/// instance destroys them while it is.
inline void tell_nodes(const Scene& scene, const InstanceTable& table, std::uint32_t index,
                       bool present) {
    const InstanceTable::Entry& entry = table.entry(index);
    count_dependent(scene, entry.anchor, Dependent::rider, present);
    table.rows.for_each_node(entry.row, Ownership::owned,
                             [&](Node node) { set_claimed(scene, node, present); });
    table.rows.for_each_node(entry.row, Ownership::borrowed, [&](Node node) {
        count_dependent(scene, node, Dependent::borrower, present);
    });
}

/// Whether the scene's nodes have been told of the table's instances. They know nothing of a
/// snapshot, nor of any rig once they have been replaced, until it is used with them again.
inline bool is_known_to(const Scene& scene, const InstanceTable* table) {
    return table != nullptr && table->counted_in == node_set_of(scene);
}

/// Tells the nodes that the instances of one table take the place of another's. Either may be null.
void replace_instances(const Scene& scene, const InstanceTable* old, const InstanceTable* fresh);

/// For an instance that has come to nodes which exist already.
inline void settle_instance(const Scene& scene, InstanceTable& table, std::uint32_t index) {
    tell_nodes(scene, table, index, true);
    table.counted_in = node_set_of(scene);
}

/// Ends an instance, and leaves its nodes to whoever wants them.
inline void release_instance(const Scene& scene, InstanceTable& table, std::uint32_t index) {
    tell_nodes(scene, table, index, false);
    table.remove(index);
}

/// Null for a dead instance.
template <class Table>
auto* state_of(Table* table, Instance instance) {
    return table != nullptr ? table->find(instance) : nullptr;
}

inline InstanceState* state_of(const Owned<InstanceTable>& table, Instance instance) {
    return state_of(table.get(), instance);
}

}  // namespace orrery::detail
