// Writing a run of values to a run of nodes, on one thread. Values that can be stored as given, in
// slots that are not special, take a tight loop. All others go through `write_value`.
#pragma once

#include "hierarchy/locals/locals.hpp"
#include "hierarchy/locals/slot_order.hpp"

#include <span>

namespace orrery::detail {

/// Whether all the nodes are alive, and if so, whether their indices never fall, and whether each
/// is one more than the last.
struct Liveness {
    bool alive, ascending, successive;
};

/// The fastest way in which a run may be written.
enum class Route : std::uint8_t {
    checked,     ///< A node may be dead, or a value may need refusing or normalising.
    as_given,    ///< Neither is so.
    successive,  ///< Neither is so, and the indices are successive.
};

/// For values that can be stored as given.
inline Route route_for(Liveness liveness) {
    if (!liveness.alive) {
        return Route::checked;
    }
    return liveness.successive ? Route::successive : Route::as_given;
}

/// Takes at least one node.
Liveness check_handles(const Scene& scene, std::span<const Node> nodes);

/// True only if all the values can be stored just as they are.
bool storable_as_given(const Scene& scene, const Values& values);

/// Stores such values for living nodes from position `first` on. Stops at a special slot, and
/// returns its position, or else the number of nodes.
std::size_t store_as_given(Scene& scene, std::span<const Node> nodes, std::size_t first,
                           const Values& values);

/// Writes every value that it can, and calls `refused(position, error)` for the others.
template <class Refused>
void write_run(Scene& scene, std::span<const Node> nodes, const Values& values, Route route,
               Refused refused) {
    const bool as_given = route != Route::checked;
    if (as_given) {
        scene.watches.note_edits(nodes);
    }
    std::size_t i =
        route == Route::successive ? store_in_slot_order(scene, nodes.front().index(), values) : 0;
    for (; i < nodes.size(); ++i) {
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
