// A watch lets its owner, such as a rig, learn with one load whether anybody else has touched a set
// of nodes. It can then keep their slots, and need not write a constant local again.
//
//     leaders   by index: the first node of the watch that the node is in
//     states    by a leader's index: the watch's owner, and what has happened since it last looked
//
// A node is in one watch at most. A scene that has none holds no memory for them.

#pragma once

#include "jobs/relaxed.hpp"
#include "memory/buffer.hpp"
#include "memory/prefetch.hpp"

#include <orrery/node.hpp>

#include <algorithm>
#include <cstdint>
#include <span>
#include <utility>

namespace orrery::detail {

class Watches {
public:
    /// The low bits of a state. The others are the address of its owner, which is never followed.
    static constexpr std::uintptr_t edited = 1, broken = 2;

    bool in_use() const { return !leaders_.empty(); }

    /// Lets indices go up to `indices`. The first call puts the watches in use.
    [[nodiscard]] bool reserve(Allocator& allocator, std::size_t indices) {
        if (!states_.reserve(allocator, indices) || !leaders_.reserve(allocator, indices)) {
            return false;
        }
        states_.resize(std::max(states_.size(), indices), broken);
        leaders_.resize(states_.size(), no_leader);
        return true;
    }

    // What the hierarchy reports. Threads may report at once, about distinct nodes.

    /// The node's local may have changed.
    void note_edit(std::uint32_t index) {
        if (in_use() && leaders_[index] != no_leader) {
            relaxed::set_bits(states_[leaders_[index]], edited);
        }
    }

    void note_edits(std::span<const Node> nodes) {
        for (std::size_t i = 0; in_use() && i < nodes.size(); ++i) {
            note_edit(nodes[i].index());
        }
    }

    /// The node has another slot, parent or traits, or is gone. It leaves its watch, which breaks.
    void release(std::uint32_t index) {
        if (in_use() && leaders_[index] != no_leader) {
            relaxed::set_bits(states_[std::exchange(leaders_[index], no_leader)], broken);
        }
    }

    /// Breaks every watch, and keeps the memory.
    void clear() {
        leaders_.clear();
        states_.clear();
    }

    // For the owners.

    void add(std::uint32_t index, std::uint32_t leader) { leaders_[index] = leader; }

    /// `no_leader` for a node that is in no watch.
    std::uint32_t leader_of(std::uint32_t index) const { return leaders_[index]; }

    std::uintptr_t state(std::uint32_t leader) const {
        return leader < states_.size() ? relaxed::load(states_[leader]) : broken;
    }

    void prefetch_state(std::uint32_t leader) const {
        prefetch_past(states_.data(), std::size_t{leader} * sizeof(std::uintptr_t));
    }

    void set_state(std::uint32_t leader, std::uintptr_t state) {
        relaxed::store(states_[leader], state);
    }

private:
    static constexpr std::uint32_t no_leader = 0xFFFFFFFF;

    Buffer<std::uint32_t> leaders_;
    Buffer<std::uintptr_t> states_;
};

}  // namespace orrery::detail
