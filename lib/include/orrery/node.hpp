#pragma once

#include <compare>
#include <cstddef>
#include <cstdint>
#include <functional>

namespace orrery {

/// A checked handle to a node of one `Hierarchy`, or of a copy of it.
///
/// `Node{}` is null, and as a parent means "none". A handle that outlives its node is dead: edits
/// through it are refused and reads give identity. It never comes to mean another node, unless the
/// hierarchy is rolled back to a time before its node was made.
class Node {
public:
    constexpr Node() = default;

    /// The place of the node's data in your own arrays: a small number, below
    /// `Hierarchy::index_count()`. It is unique among the living nodes, fixed for this node's life,
    /// and reused afterwards. It means nothing for a handle that converts to false, or for a
    /// placeholder of `Commands`.
    constexpr std::uint32_t index() const { return static_cast<std::uint32_t>(bits_); }

    /// False for the null handle, and for the dead one that a refused call gives. To tell whether
    /// a node still lives, ask `Hierarchy::alive`.
    constexpr explicit operator bool() const { return bits_ != 0 && bits_ != ~std::uint64_t{0}; }

    /// The handle as an integer, for scripts and foreign components.
    constexpr std::uint64_t bits() const { return bits_; }
    static constexpr Node from_bits(std::uint64_t bits) {
        Node node;
        node.bits_ = bits;
        return node;
    }

    friend constexpr bool operator==(Node a, Node b) { return a.bits_ == b.bits_; }
    friend constexpr std::strong_ordering operator<=>(Node a, Node b) {
        return a.bits_ <=> b.bits_;
    }

private:
    std::uint64_t bits_ = 0;
};

/// The most nodes that a hierarchy holds.
inline constexpr std::size_t max_nodes = std::size_t{1} << 26;

/// The most levels that a hierarchy holds. Roots have depth 0.
inline constexpr std::size_t max_levels = std::size_t{1} << 16;

/// In an array of parent positions, marks an entry that has no parent within the array.
inline constexpr std::uint32_t no_parent = 0xFFFFFFFF;

}  // namespace orrery

template <>
struct std::hash<orrery::Node> {
    std::size_t operator()(orrery::Node node) const noexcept {
        return std::hash<std::uint64_t>{}(node.bits());
    }
};
