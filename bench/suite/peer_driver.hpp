#pragma once

#include "peers/peer.hpp"

#include <array>
#include <memory>
#include <vector>

namespace bench {

/// Puts a peer through its frames, and knows what its worlds should be after them.
class Trial {
public:
    Trial(const Tree& tree, std::unique_ptr<Peer> peer);

    Peer& peer() { return *peer_; }

    /// Moves every root, there or back, and updates.
    void move_roots();

    /// Gives every node its rotation in `other_pose`, or its own again, and updates.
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
