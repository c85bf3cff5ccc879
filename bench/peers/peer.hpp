// The interface of Orrery and its peers. It has no glm types, so each has its own glm settings.
// This header stays C++17, for OGRE-Next.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <vector>

namespace bench {

struct Vector {
    float x, y, z;
};

struct Rotation {
    float x, y, z, w;
};

struct Local {
    Vector translation;
    Rotation rotation;
    Vector scale;
};

/// Three rows of four, each ending in a translation.
using Rows = std::array<float, 12>;

/// Four columns of four.
using Matrix = std::array<float, 16>;

/// A forest in which every parent comes before its children.
struct Tree {
    std::vector<std::uint32_t> parents;  ///< `orrery::no_parent` for a root.
    std::vector<std::uint32_t> depths;
    std::vector<std::uint32_t> roots;
    std::vector<Vector> translations;
    std::vector<Rotation> rotations;
    std::vector<Vector> scales;
    std::size_t levels = 0;

    std::size_t size() const { return parents.size(); }
};

/// One way to keep the worlds of a `Tree`, which must outlive it. Nodes are positions in the tree.
class Peer {
public:
    virtual ~Peer() = default;

    /// Ignored by a peer whose number of threads is fixed when it is made.
    virtual void set_threads(std::size_t /*threads*/) {}

    /// One for each of `Tree::roots`.
    virtual void set_root_translations(const std::vector<Vector>& translations) = 0;

    /// One for each node.
    virtual void set_rotations(const std::vector<Rotation>& rotations) = 0;

    /// Computes every world.
    virtual void update() = 0;

    /// The world as of the last `update`. Empty for the peer `stream`, which computes no matrices.
    virtual std::optional<Matrix> world(std::uint32_t node) const = 0;
};

/// Level-sorted arrays and a tuned glm loop; with threads, a `parallel_for` for each level.
std::unique_ptr<Peer> make_flat(const Tree& tree);

/// The textbook tree: nodes on the heap, updated by recursion.
std::unique_ptr<Peer> make_pointer(const Tree& tree);

/// The limit that memory sets: it reads 44 bytes and writes 48 for each node, and nothing more.
std::unique_ptr<Peer> make_stream(std::size_t nodes);

/// Only in a build with ORRERY_BENCH_OGRE.
std::unique_ptr<Peer> make_ogre(const Tree& tree, std::size_t threads);

/// Only in a build with ORRERY_BENCH_OSG.
std::unique_ptr<Peer> make_osg(const Tree& tree);

}  // namespace bench
