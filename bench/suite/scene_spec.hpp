#pragma once

#include "harness/case.hpp"
#include "peers/peer.hpp"
#include "shapes/shapes.hpp"

#include <cstddef>
#include <cstdint>
#include <string>
#include <vector>

namespace bench {

/// Describes a scene by its shape and size. The data is made when a case first needs it.
class SceneSpec {
public:
    enum class Kind : std::uint8_t { crowd, orbits, random, wide, chains, ragdolls, siblings };

    /// The size is rounded down to a whole number of branches or chains. A chain has `length`
    /// links. Ragdolls are chains in which each link is followed by a leaf of its own.
    SceneSpec(Kind kind, std::size_t nodes, std::size_t length = 1);

    std::size_t nodes() const { return nodes_; }

    /// Such as "crowd/131072" or "chains:1024/16384".
    std::string name() const;

    Label label(const std::string& work, const std::string& who = "orrery",
                std::size_t threads = 1) const;

    /// Only leaves have uneven scales, since an inner node's would cause shear, which OGRE-Next
    /// drops.
    const orrery::shapes::Shape& shape(GroupCache& cache) const;

    /// `shape` in the form that the peers take.
    const Tree& tree(GroupCache& cache) const;

    /// A second rotation for every node.
    const std::vector<Rotation>& other_pose(GroupCache& cache) const;

private:
    std::string shape_name() const;
    orrery::shapes::Shape generate() const;

    Kind kind_;
    std::size_t nodes_;
    std::size_t length_;
};

}  // namespace bench
