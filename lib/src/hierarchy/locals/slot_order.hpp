// Nodes with successive indices lie in a few dozen levels, so writing their values in turn costs up
// to eight scattered stores each. Where they fill whole blocks, it is cheaper to go through those
// blocks and fetch each lane's value.
#pragma once

#include "hierarchy/scene.hpp"

namespace orrery::detail {

/// Stores values that can be stored as given, for the living nodes whose indices go up by one from
/// `first_index`. Returns how many it has stored, from the first on: it leaves a short tail, and
/// stops where the nodes lie too far apart to gain. The caller tells the watches.
std::size_t store_in_slot_order(Scene& scene, std::uint32_t first_index, const Values& values);

}  // namespace orrery::detail
