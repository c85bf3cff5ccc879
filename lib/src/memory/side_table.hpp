#pragma once

#include "memory/buffer.hpp"

#include <array>
#include <bit>
#include <cassert>
#include <cstdint>

namespace orrery::detail {

/// A record for each of a few keys out of many. Until the first it holds no memory; from then on,
/// four bytes a key. Records never move, so one thread can add a record while others use theirs.
template <class Record>
class SideTable {
public:
    bool in_use() const { return !ids_.empty(); }
    std::size_t size() const { return size_; }
    bool contains(std::uint32_t key) const { return in_use() && ids_[key] != 0; }

    Record& operator[](std::uint32_t key) { return at(*this, ids_[key]).record; }
    const Record& operator[](std::uint32_t key) const { return at(*this, ids_[key]).record; }

    /// Lets keys go up to `keys`.
    [[nodiscard]] bool reserve_keys(Allocator& allocator, std::size_t keys) {
        return !in_use() || extend(allocator, keys);
    }

    /// Makes room to add `count` records, under keys up to `keys`.
    [[nodiscard]] bool make_room(Allocator& allocator, std::size_t keys, std::size_t count) {
        return count == 0 || (reserve_records(allocator, size_ + count) && extend(allocator, keys));
    }

    /// Gives `key` a record if it has none. The record's content is unspecified.
    void add(std::uint32_t key) {
        if (ids_[key] != 0) {
            return;
        }
        ++size_;
        if (free_ != 0) {
            ids_[key] = free_;
            free_ = at(*this, free_).next_free;
        } else {
            ids_[key] = ++issued_;
        }
    }

    void remove(std::uint32_t key) {
        if (contains(key)) {
            at(*this, ids_[key]).next_free = free_;
            free_ = ids_[key];
            ids_[key] = 0;
            --size_;
        }
    }

    [[nodiscard]] bool make_room_to_copy(Allocator& allocator, std::size_t keys,
                                         const SideTable& other) {
        return !other.in_use() ||
               (reserve_records(allocator, other.issued_) && extend(allocator, keys));
    }

    /// Leaves the bytes to `copy(to, from, bytes)`.
    template <class Copy>
    void assign(const SideTable& other, Copy&& copy) {
        const std::size_t copied = std::min(ids_.size(), other.ids_.size());
        if (copied != 0) {
            copy(ids_.data(), other.ids_.data(), copied * sizeof(std::uint32_t));
        }
        std::fill(ids_.begin() + copied, ids_.end(), 0);
        for (std::uint32_t first = 1; first <= other.issued_; first *= 2) {
            copy(&at(*this, first), &at(other, first),
                 std::min(first, other.issued_ + 1 - first) * sizeof(Entry));
        }
        size_ = other.size_;
        issued_ = other.issued_;
        free_ = other.free_;
    }

private:
    struct Entry {
        Record record{};
        std::uint32_t next_free = 0;
    };

    // Segment s holds the 2^s entries with ids from 2^s on.
    template <class Self>
    static auto& at(Self& self, std::uint32_t id) {
        assert(id != 0 && "the key has no record");
        const auto segment = std::bit_width(id >> 1);
        return self.segments_[segment][id - (std::uint32_t{1} << segment)];
    }

    bool reserve_records(Allocator& allocator, std::size_t count) {
        for (std::size_t segment = 0; (count >> segment) != 0; ++segment) {
            if (segment == segments_.size() ||
                !fill(allocator, segments_[segment], std::size_t{1} << segment)) {
                return false;
            }
        }
        return true;
    }

    bool extend(Allocator& allocator, std::size_t keys) { return fill(allocator, ids_, keys); }

    template <class T>
    static bool fill(Allocator& allocator, Buffer<T>& buffer, std::size_t size) {
        if (buffer.size() < size && buffer.reserve(allocator, size)) {
            buffer.resize(size);
        }
        return buffer.size() >= size;
    }

    Buffer<std::uint32_t> ids_;
    std::array<Buffer<Entry>, 28> segments_;
    std::size_t size_ = 0;
    std::uint32_t issued_ = 0;
    std::uint32_t free_ = 0;
};

}  // namespace orrery::detail
