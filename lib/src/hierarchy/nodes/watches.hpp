// A watch lets its owner, such as an animated character, learn with one load whether anybody else
// has touched a set of nodes. It can then keep their slots, and need not write a constant local
// again.
//
//     leaders   by index: the first node of the watch that the node is in
//     seals     by a leader's index: the watch's owner, and what has happened since it last looked
//
// A node is in one watch at most. A scene that has none holds no memory for them.
#pragma once

#include "jobs/relaxed.hpp"
#include "memory/buffer.hpp"

#include <orrery/detail/plain.hpp>
#include <orrery/node.hpp>

#include <cstdint>
#include <span>
#include <utility>

namespace orrery::detail {

class Watches {
public:
    /// The low bits of a seal. The others are the address of its owner, which is never followed.
    static constexpr std::uintptr_t turned = 1, edited = 3, broken = 4;

    bool in_use() const { return !leaders_.empty(); }

    /// Lets indices go up to `indices`. The first call puts the watches in use.
    [[nodiscard]] bool reserve(Allocator& allocator, std::size_t indices) {
        if (!seals_.reserve(allocator, indices) || !leaders_.reserve(allocator, indices)) {
            return false;
        }
        seals_.resize(std::max(seals_.size(), indices), broken);
        leaders_.resize(seals_.size(), no_leader);
        return true;
    }

    static constexpr std::uintptr_t news_of(Channel channel) {
        return channel == Channel::rotation ? turned : edited;
    }

    // What the hierarchy reports. Threads may report at once, about distinct nodes.

    /// The node's local may have changed; with `turned`, only in its rotation.
    void note_edit(std::uint32_t index, std::uintptr_t news = edited) {
        if (in_use() && leaders_[index] != no_leader) {
            relaxed::set_bits(seals_[leaders_[index]], news);
        }
    }
    void note_edits(std::span<const Node> nodes, std::uintptr_t news) {
        for (std::size_t i = 0; in_use() && i < nodes.size(); ++i) {
            note_edit(nodes[i].index(), news);
        }
    }

    /// The node has another slot or other traits, or is gone. It leaves its watch, which breaks.
    /// Returns the seal that the watch had.
    std::uintptr_t release(std::uint32_t index) {
        if (!in_use() || leaders_[index] == no_leader) {
            return broken;
        }
        std::uintptr_t& seal = seals_[std::exchange(leaders_[index], no_leader)];
        const std::uintptr_t before = relaxed::load(seal);
        if ((before & broken) == 0) {
            relaxed::set_bits(seal, broken);
            relaxed::change(breaks_, [](std::uint32_t count) { return count + 1; });
        }
        return before;
    }

    /// Every node has been replaced, by `copy_from`.
    void note_replaced() { ++era_; }

    /// Every node has another slot. The watches give back their memory.
    void reset() {
        leaders_ = {};
        seals_ = {};
        note_replaced();
    }

    // For the owners.

    /// Changes when all watches become void.
    std::uint32_t era() const { return era_; }

    /// Changes when any watch breaks.
    std::uint32_t breaks() const { return breaks_; }

    bool watched(std::uint32_t index) const { return leaders_[index] != no_leader; }
    void add(std::uint32_t index, std::uint32_t leader) { leaders_[index] = leader; }
    std::uintptr_t seal(std::uint32_t leader) const {
        return leader < seals_.size() ? relaxed::load(seals_[leader]) : broken;
    }
    void set_seal(std::uint32_t leader, std::uintptr_t seal) {
        relaxed::store(seals_[leader], seal);
    }

private:
    static constexpr std::uint32_t no_leader = 0xFFFFFFFF;

    Buffer<std::uint32_t> leaders_;
    Buffer<std::uintptr_t> seals_;
    std::uint32_t era_ = 0;
    std::uint32_t breaks_ = 0;
};

}  // namespace orrery::detail
