#pragma once

#include "memory/buffer.hpp"

#include <bit>
#include <cassert>
#include <cstdint>

namespace orrery::detail {

/// The free entries of a pool. It gives out the lowest first, so that a pool stays dense under
/// churn, and entries that are taken together lie together.
class FreeSet {
public:
    /// Lets entries go up to `entries`.
    [[nodiscard]] bool reserve(Allocator& allocator, std::size_t entries) {
        return words_.reserve(allocator, words_for(entries)) &&
               summary_.reserve(allocator, words_for(words_for(entries)));
    }

    /// No member may lie beyond `entries`.
    [[nodiscard]] bool shrink(std::size_t entries) {
        return words_.shrink(words_for(entries)) && summary_.shrink(words_for(words_for(entries)));
    }

    std::size_t size() const { return size_; }
    bool empty() const { return size_ == 0; }
    bool contains(std::size_t entry) const { return (word(entry / 64) & bit(entry)) != 0; }

    void insert(std::size_t entry) {
        assert(!contains(entry));
        if (entry / 64 >= words_.size()) {
            words_.resize(entry / 64 + 1);
            summary_.resize(words_for(words_.size()));
        }
        words_[entry / 64] |= bit(entry);
        summary_[entry / 4096] |= bit(entry / 64);
        first_ = std::min(first_, entry / 4096);
        ++size_;
    }

    /// The entries from `first` up to `end` are all members.
    void erase_all(std::size_t first, std::size_t end) {
        while (first < end) {
            const std::size_t count = std::min(end - first, 64 - first % 64);
            const std::uint64_t bits = ~std::uint64_t{0} >> (64 - count) << first % 64;
            assert((word(first / 64) & bits) == bits);
            if ((words_[first / 64] &= ~bits) == 0) {
                summary_[first / 4096] &= ~bit(first / 64);
            }
            size_ -= count;
            first += count;
        }
        if (empty()) {
            words_.clear();
            summary_.clear();
        }
    }

    std::uint32_t take_lowest() {
        assert(!empty());
        while (summary_[first_] == 0) {
            ++first_;
        }
        const std::size_t at = first_ * 64 + lowest(summary_[first_]);
        const std::size_t entry = at * 64 + lowest(words_[at]);
        if ((words_[at] &= words_[at] - 1) == 0) {
            summary_[first_] &= summary_[first_] - 1;
        }
        --size_;
        return static_cast<std::uint32_t>(entry);
    }

    /// Whether the `count` entries from `first` on are all free. Both are multiples of 64.
    bool holds_all(std::size_t first, std::size_t count) const {
        for (std::size_t at = first / 64; at < (first + count) / 64; ++at) {
            if (~word(at) != 0) {
                return false;
            }
        }
        return true;
    }

    /// There is room for the entries of `other`.
    void assign(const FreeSet& other) {
        const auto copy = [](Buffer<std::uint64_t>& to, const Buffer<std::uint64_t>& from) {
            // What lies beyond the room is 0.
            to.resize_for_overwrite(std::min(from.size(), to.capacity()));
            std::copy_n(from.data(), to.size(), to.data());
        };
        copy(words_, other.words_);
        copy(summary_, other.summary_);
        size_ = other.size_;
        first_ = other.first_;
    }

private:
    static std::size_t words_for(std::size_t bits) { return (bits + 63) / 64; }
    static std::uint64_t bit(std::size_t entry) { return std::uint64_t{1} << entry % 64; }
    static std::size_t lowest(std::uint64_t bits) {
        return static_cast<std::size_t>(std::countr_zero(bits));
    }
    std::uint64_t word(std::size_t at) const { return at < words_.size() ? words_[at] : 0; }

    Buffer<std::uint64_t> words_;
    Buffer<std::uint64_t> summary_;  ///< A bit for each word that is not 0.
    std::size_t size_ = 0;
    std::size_t first_ = 0;  ///< The summary is 0 before this.
};

}  // namespace orrery::detail
