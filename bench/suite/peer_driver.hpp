#pragma once

#include "peers/peer.hpp"

#include <array>
#include <memory>
#include <vector>

namespace bench {

/// Runs frames on a peer, and checks the worlds that they give.
class PeerDriver {
public:
    PeerDriver(const Tree& tree, std::unique_ptr<Peer> peer);

    Peer& peer() { return *peer_; }

    /// Moves every root, and updates. Calls alternate between two positions.
    void move_roots();

    /// Sets every rotation, and updates. Calls alternate between `other_pose` and the tree's pose.
    void rotate_all(const std::vector<Rotation>& other_pose);

    /// Compares worlds from all over the tree with ones composed in double precision. Throws if one
    /// is further off than rounding explains.
    void check() const;

private:
    void check(std::uint32_t node, const Matrix& world) const;

    const Tree& tree_;
    std::unique_ptr<Peer> peer_;
    std::array<std::vector<Vector>, 2> root_places_;
    std::size_t place_ = 0;
    const std::vector<Rotation>* pose_;
};

}  // namespace bench
