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

/// Tells the nodes that an instance needs and does not own, so that their owners keep them.
inline void count_as_dependent(const Scene& scene, const InstanceTable& table, std::uint32_t index,
                               bool in) {
    const InstanceTable::Entry& entry = table.entry(index);
    count_dependent(scene, entry.anchor, Dependent::rider, in);
    if (entry.row != no_index && table.rows.head(entry.row).borrowed) {
        for (const Node node : table.rows.nodes(entry.row)) {
            count_dependent(scene, node, Dependent::borrower, in);
        }
    }
}

/// For an instance that has come to nodes which exist already.
inline void settle_instance(const Scene& scene, const InstanceTable& table, std::uint32_t index) {
    if (const std::uint32_t row = table.entry(index).row;
        row != no_index && !table.rows.head(row).borrowed) {
        for (const Node node : table.rows.nodes(row)) {
            claim(scene, node);
        }
    }
    count_as_dependent(scene, table, index, true);
}

/// Ends an instance, and leaves its nodes to whoever wants them.
inline void release_instance(Scene& scene, InstanceTable& table, std::uint32_t index) {
    if (const std::uint32_t row = table.state(index).own.row;
        row != no_index && !table.rows.head(row).borrowed) {
        set_claimed(scene, table.rows.nodes(row), false);
    }
    count_as_dependent(scene, table, index, false);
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
