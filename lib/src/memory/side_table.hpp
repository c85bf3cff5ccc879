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
    SideTable() = default;
    ~SideTable() { release(); }
    SideTable(const SideTable&) = delete;
    SideTable& operator=(const SideTable&) = delete;

    bool in_use() const { return !ids_.empty(); }
    std::size_t size() const { return size_; }
    bool contains(std::uint32_t key) const { return in_use() && ids_[key] != 0; }

    Record& operator[](std::uint32_t key) { return at(ids_[key]).record; }
    const Record& operator[](std::uint32_t key) const { return at(ids_[key]).record; }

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
            free_ = at(free_).next_free;
        } else {
            ids_[key] = ++issued_;
        }
    }

    void remove(std::uint32_t key) {
        if (contains(key)) {
            at(ids_[key]).next_free = free_;
            free_ = ids_[key];
            ids_[key] = 0;
            --size_;
        }
    }

    /// Gives back the room of the records that were removed, and of the keys from `keys` on, which
    /// have none. The records move.
    [[nodiscard]] bool shrink(std::size_t keys) {
        SideTable fresh;
        if (size_ != 0 && !fresh.make_room(*allocator_, keys, size_)) {
            return false;
        }
        for (std::uint32_t key = 0; fresh.size_ < size_; ++key) {
            if (contains(key)) {
                fresh.add(key);
                fresh[key] = (*this)[key];
            }
        }
        swap(fresh);
        return true;
    }

    void swap(SideTable& other) noexcept {
        std::swap(ids_, other.ids_);
        std::swap(segments_, other.segments_);
        std::swap(allocator_, other.allocator_);
        std::swap(size_, other.size_);
        std::swap(issued_, other.issued_);
        std::swap(free_, other.free_);
    }

    [[nodiscard]] bool make_room_to_copy(Allocator& allocator, std::size_t keys,
                                         const SideTable& other) {
        return reserve_records(allocator, other.issued_) &&
               (!other.in_use() || extend(allocator, keys));
    }

    /// Neither has a record under a key from `keys` on. Leaves the bytes to `copy(to, from,
    /// bytes)`.
    template <class Copy>
    void assign(const SideTable& other, std::size_t keys, Copy&& copy) {
        const std::size_t end = std::min(ids_.size(), keys);
        const std::size_t copied = std::min(end, other.ids_.size());
        if (copied != 0) {
            copy(ids_.data(), other.ids_.data(), copied * sizeof(std::uint32_t));
        }
        std::fill(ids_.begin() + copied, ids_.begin() + end, 0);
        for (std::uint32_t first = 1; first <= other.issued_; first *= 2) {
            copy(&at(first), &other.at(first),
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
    Entry& at(std::uint32_t id) const {
        assert(id != 0 && "the key has no record");
        const auto segment = std::bit_width(id >> 1);
        return segments_[segment][id - (std::uint32_t{1} << segment)];
    }

    bool reserve_records(Allocator& allocator, std::size_t count) {
        allocator_ = &allocator;
        for (std::size_t segment = 0; (count >> segment) != 0; ++segment) {
            if (segment == segments_.size()) {
                return false;
            }
            if (segments_[segment] == nullptr) {
                void* const memory = allocator.allocate(sizeof(Entry) << segment, cache_line);
                if (memory == nullptr) {
                    return false;
                }
                segments_[segment] = static_cast<Entry*>(memory);
                std::uninitialized_value_construct_n(segments_[segment], std::size_t{1} << segment);
            }
        }
        return true;
    }

    bool extend(Allocator& allocator, std::size_t keys) {
        if (ids_.size() < keys && ids_.reserve(allocator, keys)) {
            ids_.resize(keys);
        }
        return ids_.size() >= keys;
    }

    void release() {
        for (std::size_t segment = 0; segment < segments_.size(); ++segment) {
            if (segments_[segment] != nullptr) {
                allocator_->deallocate(segments_[segment], sizeof(Entry) << segment, cache_line);
            }
        }
    }

    Buffer<std::uint32_t> ids_;
    std::array<Entry*, 28> segments_{};
    Allocator* allocator_ = nullptr;
    std::size_t size_ = 0;
    std::uint32_t issued_ = 0;
    std::uint32_t free_ = 0;
};

}  // namespace orrery::detail
