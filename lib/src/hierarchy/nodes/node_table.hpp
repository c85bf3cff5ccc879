#pragma once

#include "jobs/relaxed.hpp"
#include "memory/buffer.hpp"
#include "memory/free_set.hpp"
#include "storage/storage.hpp"

#include <orrery/node.hpp>

#include <cassert>
#include <cstdint>

namespace orrery::detail {

inline std::uint32_t generation_of(Node node) {
    return static_cast<std::uint32_t>(node.bits() >> 32);
}
inline Node make_node(std::uint32_t index, std::uint32_t generation) {
    return Node::from_bits(std::uint64_t{generation} << 32 | index);
}

/// The rare things about a node, as bits.
namespace traits {
inline constexpr std::uint8_t remainder = 1, precise = 2;
inline constexpr std::uint8_t own_translation = 4, own_rotation = 8, own_scale = 16;
inline constexpr std::uint8_t inheritance = own_translation | own_rotation | own_scale;
/// Those with which a node is composed in double precision.
inline constexpr std::uint8_t double_world = precise | inheritance;
}  // namespace traits

/// Apart from the links, so that checking a handle and finding its data reads eight bytes. Laid
/// out as the bits of a `Node` are, with the slot in place of the index.
struct alignas(8) Handle {
    std::uint32_t slot = 0;  ///< 0 while the index is free.
    std::uint32_t generation = 1;
};

/// Siblings form a list in which the first one's `previous` is the last.
struct Links {
    enum Flag : std::uint8_t {
        disabled = 1,
        claimed = 2,  ///< It is a joint that some instance will destroy.
    };

    bool is(Flag flag) const { return (relaxed::load(state) & flag) != 0; }
    void set(Flag flag, bool on) {
        state = static_cast<std::uint8_t>(on ? state | flag : state & ~flag);
    }

    void claim(bool on) const {
        relaxed::change(state, [=](int seen) { return on ? seen | claimed : seen & ~claimed; });
    }

    /// The instances that need the node and do not own it: compact ones that have it as their
    /// anchor, and those that adopted it. Each value is where three bits count that kind.
    enum class Dependent : std::uint8_t { rider = 2, borrower = 5 };

    bool has(Dependent kind) const {
        return (relaxed::load(state) >> static_cast<int>(kind) & 7) != 0;
    }

    /// A count that has reached 7 stays there, so the node is kept for as long as its owner lives.
    void count(Dependent kind, bool in) const {
        relaxed::change(state, [=, shift = static_cast<int>(kind)](int seen) {
            const int before = seen >> shift & 7;
            return before == 7 || (before == 0 && !in) ? seen : seen + (in ? 1 : -1) * (1 << shift);
        });
    }

    std::uint32_t first_child = no_node;
    std::uint32_t next = no_node;
    std::uint32_t previous = no_node;
    std::uint16_t depth = 0;
    std::uint8_t traits = 0;
    /// The two flags, and above them the counts of dependents. It is set by calls which take a
    /// const hierarchy, and so is atomic. No call on the hierarchy shows it.
    mutable std::uint8_t state = 0;
};

/// Everything that is kept by `Node::index()` for every node. The lowest free index is taken first,
/// so nodes that are made together have successive ones at any age of the scene. The arrays end at
/// the last living node.
struct NodeTable {
    Buffer<Handle> handles;
    Buffer<Links> links;
    Buffer<std::uint64_t> user_values;
    FreeSet free;
    Buffer<std::uint32_t> level_sizes;  ///< The nodes at each depth, with no 0 at the end.

    std::size_t size = 0;
    std::size_t index_count = 0;  ///< The greatest length that the arrays have had.
    std::uint32_t first_root = no_node;

    /// For an index beyond the arrays: later than any generation that such an index has had.
    std::uint32_t fresh_generation = 1;

    /// 0 for a dead handle.
    std::uint32_t slot_of(Node node) const {
        return node.index() < handles.size() &&
                       handles[node.index()].generation == generation_of(node)
                   ? handles[node.index()].slot
                   : 0;
    }

    /// Null for `no_node`.
    Node node_at(std::uint32_t index) const {
        return index == no_node ? Node{} : make_node(index, handles[index].generation);
    }

    std::uint32_t first_under(std::uint32_t parent) const {
        return parent == no_node ? first_root : links[parent].first_child;
    }

    /// A free index. `start` gives it blank links and a user value, and counts it at its depth.
    std::uint32_t take_index();
    void start(std::uint32_t index, std::size_t depth);

    /// The first of `count` indices past the end of the arrays, which then need starting likewise.
    std::uint32_t append(std::size_t count);

    /// The index of a new node, which has yet to be linked and given a slot.
    std::uint32_t add(std::size_t depth) {
        const std::uint32_t index = take_index();
        start(index, depth);
        return index;
    }

    /// Frees the index of a node that nothing links to, or will. Then call `trim`.
    void remove(std::uint32_t index) {
        --level_sizes[links[index].depth];
        --size;
        handles[index].slot = 0;
        // An index whose generations have run out is never used again, so old handles stay dead.
        if (++handles[index].generation != 0) {
            free.insert(index);
        }
    }

    void trim();

    void set_depth(std::uint32_t index, std::size_t depth);

    /// Makes the node the last child of `parent`, or the last root if that is `no_node`.
    void link(std::uint32_t index, std::uint32_t parent);
    void unlink(std::uint32_t index, std::uint32_t parent);

    /// Makes the node the sibling just before `next`, which is under `parent`.
    void link_before(std::uint32_t index, std::uint32_t next, std::uint32_t parent);

    [[nodiscard]] bool reserve(Allocator& allocator, std::size_t indices);

    /// Gives back the room beyond `indices`, which covers the arrays.
    [[nodiscard]] bool shrink(std::size_t indices);

    /// The arrays are whole once `copy` has finished.
    void assign(const NodeTable& other, BulkCopy& copy);

private:
    std::uint32_t& head(std::uint32_t parent) {
        return parent == no_node ? first_root : links[parent].first_child;
    }
    void count_in(std::size_t depth);
    void trim_levels();
};

// Inline, since loads take these steps for each node.

inline std::uint32_t NodeTable::take_index() {
    assert(size < max_nodes);
    if (free.empty()) {
        return append(1);
    }
    ++size;
    return free.take_lowest();
}

inline std::uint32_t NodeTable::append(std::size_t count) {
    size += count;
    handles.resize(handles.size() + count, {.generation = fresh_generation});
    links.resize_for_overwrite(handles.size());
    user_values.resize_for_overwrite(handles.size());
    index_count = std::max(index_count, handles.size());
    return static_cast<std::uint32_t>(handles.size() - count);
}

inline void NodeTable::start(std::uint32_t index, std::size_t depth) {
    assert(depth < max_levels);
    links[index] = {.depth = static_cast<std::uint16_t>(depth)};
    user_values[index] = 0;
    count_in(depth);
}

inline void NodeTable::link(std::uint32_t index, std::uint32_t parent) {
    std::uint32_t& first = head(parent);
    links[index].next = no_node;
    if (first == no_node) {
        first = index;
    } else {
        links[index].previous = links[first].previous;
        links[links[first].previous].next = index;
    }
    links[first].previous = index;
}

inline void NodeTable::count_in(std::size_t depth) {
    if (depth >= level_sizes.size()) {
        level_sizes.resize(depth + 1);
    }
    ++level_sizes[depth];
}

}  // namespace orrery::detail
