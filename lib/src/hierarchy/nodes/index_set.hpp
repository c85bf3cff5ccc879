#pragma once

#include "jobs/relaxed.hpp"
#include "memory/buffer.hpp"

#include <orrery/node.hpp>

#include <cstdint>
#include <span>

namespace orrery::detail {

/// A set of nodes' indices, in a bit each, for use within one call. Its user leaves it empty.
class IndexSet {
public:
    [[nodiscard]] bool reserve(Allocator& allocator, std::size_t indices) {
        const std::size_t words = std::max(words_.size(), indices / 64 + 1);
        const bool reserved = words_.reserve(allocator, words);
        if (reserved) {
            words_.resize(words);
        }
        return reserved;
    }

    [[nodiscard]] bool shrink(std::size_t indices) { return words_.shrink(indices / 64 + 1); }

    bool contains(std::uint32_t index) const { return (words_[index / 64] & bit(index)) != 0; }

    /// Says whether it was new.
    bool insert(std::uint32_t index) {
        const bool is_new = !contains(index);
        words_[index / 64] |= bit(index);
        return is_new;
    }

    /// The same, for threads that insert at once.
    bool insert_at_once(std::uint32_t index) {
        std::uint64_t seen = relaxed::load(words_[index / 64]);
        while (!relaxed::replace(words_[index / 64], seen, seen | bit(index))) {
        }
        return (seen & bit(index)) == 0;
    }

    void clear() { std::fill(words_.begin(), words_.end(), 0); }

    void erase(std::uint32_t index) { words_[index / 64] &= ~bit(index); }

    /// Empties a set that has no members but some of `nodes`, at a cost that goes by those alone.
    void clear(std::span<const Node> nodes) {
        if (nodes.size() >= words_.size()) {
            return clear();
        }
        for (const Node node : nodes) {
            if (node.index() / 64 < words_.size()) {
                words_[node.index() / 64] = 0;
            }
        }
    }

private:
    static std::uint64_t bit(std::uint32_t index) { return std::uint64_t{1} << index % 64; }

    Buffer<std::uint64_t> words_;
};

}  // namespace orrery::detail
