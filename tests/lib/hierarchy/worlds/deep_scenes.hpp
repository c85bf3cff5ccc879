// Scenes with a trunk, several tiles, long chains and every rare feature.
#pragma once

#include "lib/hierarchy/scene_fixture.hpp"
#include "support/random.hpp"

#include <vector>

namespace orrery::test {

/// A local whose scales stay near 1 in size along a chain. Some mirror, and some have zeros of
/// either sign.
Transform link_local(Random& random);

/// Chains of 5 and of 40 links, each link with a leaf. Half of them hang from a short chain that is
/// large enough to become the trunk. Parents come before their children.
std::vector<Node> create_jointed(Hierarchy& scene, Random& random, std::size_t size = 11'000);

Inherit random_inherit(Random& random);

/// Gives one in `rarity` of the nodes inherit flags, a remainder or double precision.
void add_rare_features(Hierarchy& scene, std::span<const Node> nodes, Random& random,
                       std::size_t rarity);

}  // namespace orrery::test
