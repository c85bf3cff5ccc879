// The loop that an engine would write for a whole frame: nodes in the order of their creation,
// each world kept as a 4x4 matrix and written as 3x4.
#pragma once

#include "peers/peer.hpp"

#include <memory>
#include <span>

namespace bench {

/// As `orrery::Spin`, with the tilt in the node's local.
struct PlainSpin {
    float rate;
    float phase;
    Vector axis;  ///< Of unit length.
};

/// Every array has an entry for each node of the tree.
class PlainScene {
public:
    virtual ~PlainScene() = default;

    virtual void compose(std::span<const Local> locals, std::span<Rows> worlds) = 0;

    /// As `compose`, but each node first spins.
    virtual void spin(std::span<const Local> locals, std::span<const PlainSpin> spins, float time,
                      std::span<Rows> worlds) = 0;
};

std::unique_ptr<PlainScene> make_plain_scene(const Tree& tree, std::size_t threads);

}  // namespace bench
