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

/// For the calls on a rig that are not its members.
struct RigAccess {
    /// Null while the rig has no need of one.
    static InstanceTable* table(Rig& rig) { return rig.table_; }
    static const InstanceTable* table(const Rig& rig) { return rig.table_; }

    /// A rig of the same skeleton and allocator, with an empty table if there is memory for one.
    static Rig blank_like(const Rig& rig) {
        Rig blank(rig.skeleton_, rig.allocator_);
        blank.make_table();
        return blank;
    }
};

/// Null for a dead instance.
inline InstanceState* state_of(const InstanceTable* table, Instance instance) {
    return table != nullptr ? table->find(instance) : nullptr;
}

}  // namespace orrery::detail
