// The trees that the benchmarks and the tests run on. A seed gives the same tree everywhere.
#pragma once

#include <orrery/node.hpp>
#include <orrery/transform.hpp>

#include <cstddef>
#include <cstdint>
#include <vector>

namespace orrery::shapes {

/// A forest, as `Hierarchy::create_many` takes it. Every parent comes before its children.
struct Shape {
    std::vector<std::uint32_t> parents;  ///< A position in these arrays, or `no_parent`.
    std::vector<Transform> locals;       ///< From `Random::transform`.

    std::size_t size() const { return parents.size(); }
};

inline constexpr std::uint64_t default_seed = 1;

/// The joints of one character of `crowd`.
inline constexpr std::size_t humanoid_joints = 64;

/// Humanoids of 12 levels, each a root, one after another. The last may be cut short.
Shape crowd(std::size_t nodes, std::uint64_t seed = default_seed);

/// One root over star systems of 8 planets with 3 moons each. Every star, planet and moon is a
/// pivot, which carries its body and the pivots of its satellites. The last may be cut short.
Shape orbits(std::size_t nodes, std::uint64_t seed = default_seed);

/// One root; every other node's parent is a uniformly random earlier node.
Shape random(std::size_t nodes, std::uint64_t seed = default_seed);

/// One root, `branches` children, and `branches` more under each of those.
Shape wide(std::size_t branches = 500, std::uint64_t seed = default_seed);

/// `count` chains of `length` nodes, one after another.
Shape chains(std::size_t count = 16, std::size_t length = 1024, std::uint64_t seed = default_seed);

/// Humanoids, with a chain of 40 after every 50th. The last may be cut short.
Shape crowd_with_ropes(std::size_t nodes, std::uint64_t seed = default_seed);

/// Puts `more` at the end of `shape`, with its roots under the position `parent`.
void append(Shape& shape, const Shape& more, std::uint32_t parent = no_parent);

/// The depth of each node; 0 for a root.
std::vector<std::uint32_t> depths(const Shape& shape);

/// The positions of the nodes without a parent, in rising order.
std::vector<std::uint32_t> roots(const Shape& shape);

/// The positions of the nodes without children, in rising order.
std::vector<std::uint32_t> leaves(const Shape& shape);

}  // namespace orrery::shapes
