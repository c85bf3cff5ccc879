// Writing a run of values to a run of nodes, on one thread. Values that can be stored as given, in
// slots that are not special, take a tight loop. All others go through `write_value`.
#pragma once

#include "hierarchy/locals/locals.hpp"
#include "hierarchy/locals/slot_order.hpp"
#include "maths/input.hpp"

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
    split,       ///< All the nodes live, and the values are matrices.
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

/// Stores the kernel's split of a matrix, if `write_value` is sure to store the same.
ORRERY_INLINE bool try_to_store_split(Scene& scene, std::uint32_t index, Trs split) {
    const std::uint32_t slot = scene.nodes.handles[index].slot;
    const Trs old = scene.storage.local(slot);
    if (is_special(scene, slot) || std::min({old.scale.x, old.scale.y, old.scale.z}) < 0) {
        return false;
    }
    // The kernel gives the quaternion whose w is positive. Which of the two `factorize` starts from
    // matters only where the hint does not decide.
    Quat& q = split.rotation;
    const double nearness = dot(widen(q), widen(old.rotation));
    const float sign = nearness < 0 ? -1 : 1;
    q = {q.x * sign + 0, q.y * sign + 0, q.z * sign + 0, q.w * sign + 0};
    // So near a rotation may be one that is kept.
    if (nearness == 0 ||
        (std::abs(nearness) > 1 - 1e-6 && !same_bits(split, old) &&
         largest({q.x - old.rotation.x, q.y - old.rotation.y, q.z - old.rotation.z}) < 1e-6 &&
         (!same_bits(q, old.rotation) || same_bits(split.translation, old.translation)))) {
        return false;
    }
    store_plain<Channel::transform>(scene, index, slot, split);
    return true;
}

/// Writes every value that it can, and calls `refused(position, error)` for the others.
template <class Refused>
void write_run(Scene& scene, std::span<const Node> nodes, const Values& values, Route route,
               Refused refused) {
    const auto write_one = [&](std::size_t i) {
        const Error error = scene.nodes.slot_of(nodes[i]) == 0
                                ? Error::dead_handle
                                : write_value(scene, nodes[i].index(), values, i);
        if (error != Error::none) {
            refused(i, error);
        }
    };
    if (route == Route::split) {
        for (std::size_t first = 0; first < nodes.size(); first += block_size) {
            const std::size_t count = std::min<std::size_t>(block_size, nodes.size() - first);
            LocalBlock split;
            const Lanes doubtful =
                scene.host.kernels.split_matrices(slice(values, first, count), split);
            for (std::uint32_t lane = 0; lane < count; ++lane) {
                if ((doubtful & lane_bit(lane)) != 0 ||
                    !try_to_store_split(scene, nodes[first + lane].index(), split.get(lane))) {
                    write_one(first + lane);
                }
            }
        }
        return;
    }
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
        write_one(i);
    }
}

}  // namespace orrery::detail
