// Writing a run of values to a run of nodes, on one thread. Values that can be stored as given, in
// slots that are not special, take a tight loop. All others go through `write_value`.
#pragma once

#include "hierarchy/locals/locals.hpp"

#include <span>

namespace orrery::detail {

/// Whether all the nodes are alive, and if so, whether their indices never fall.
struct Liveness {
    bool alive, ascending;
};

/// Takes at least one node.
Liveness check_handles(const Scene& scene, std::span<const Node> nodes);

/// Whether all the values can be stored just as they are.
bool storable_as_given(const Scene& scene, const Values& values);

/// Stores such values for living nodes from position `first` on. Stops at a special slot, and
/// returns its position, or else the number of nodes.
std::size_t store_as_given(Scene& scene, std::span<const Node> nodes, std::size_t first,
                           const Values& values);

/// Writes every value that it can, and calls `refused(position, error)` for the others.
template <class Refused>
void write_run(Scene& scene, std::span<const Node> nodes, const Values& values, bool as_given,
               Refused refused) {
    if (as_given) {
        scene.watches.note_edits(nodes);
    }
    for (std::size_t i = 0; i < nodes.size(); ++i) {
        if (as_given && (i = store_as_given(scene, nodes, i, values)) == nodes.size()) {
            return;
        }
        const Error error = scene.nodes.slot_of(nodes[i]) == 0
                                ? Error::dead_handle
                                : write_value(scene, nodes[i].index(), values, i);
        if (error != Error::none) {
            refused(i, error);
        }
    }
}

}  // namespace orrery::detail
