#pragma once

#include "memory/prefetch.hpp"
#include "memory/stretches.hpp"

#include <orrery/allocator.hpp>

#include <algorithm>
#include <cassert>
#include <cstddef>
#include <cstring>
#include <memory>
#include <type_traits>
#include <utility>

namespace orrery::detail {

/// An array of plain values that allocates in `reserve` and `make_room` alone. An edit first makes
/// room everywhere, which may fail and changes nothing, and then writes, which cannot fail.
template <class T>
class Buffer {
    static_assert(std::is_trivially_copyable_v<T>);

public:
    Buffer() = default;
    ~Buffer() { release(); }
    Buffer(const Buffer&) = delete;
    Buffer& operator=(const Buffer&) = delete;

    Buffer(Buffer&& other) noexcept { swap(other); }
    Buffer& operator=(Buffer&& other) noexcept {
        Buffer(std::move(other)).swap(*this);
        return *this;
    }

    [[nodiscard]] bool reserve(Allocator& allocator, std::size_t capacity) {
        if (capacity <= capacity_) {
            return true;
        }
        void* const memory = allocator_ != &allocator
                                 ? nullptr
                                 : allocator.grow_without_copy(data_, capacity_ * sizeof(T),
                                                               capacity * sizeof(T), cache_line);
        if (memory == nullptr) {
            return copy_to_new_memory(allocator, capacity);
        }
        data_ = static_cast<T*>(memory);
        capacity_ = capacity;
        return true;
    }

    /// Has the system supply the pages of the room that is not yet in use.
    void touch() {
        constexpr std::size_t page = 4096;
        auto* const bytes = reinterpret_cast<volatile unsigned char*>(data_);
        for (std::size_t byte = size_ * sizeof(T); byte < capacity_ * sizeof(T); byte += page) {
            bytes[byte] = 0;
        }
    }

    /// Gives back the room beyond `capacity`, with any values there.
    [[nodiscard]] bool shrink(std::size_t capacity) {
        if (capacity == 0) {
            *this = {};
        }
        return capacity >= capacity_ || copy_to_new_memory(*allocator_, capacity);
    }

    /// As `reserve`, but in steps that make repeated growth linear.
    [[nodiscard]] bool make_room(Allocator& allocator, std::size_t size) {
        return size <= capacity_ || reserve(allocator, grown(capacity_, size));
    }

    static std::size_t grown(std::size_t capacity, std::size_t needed) {
        return std::max(needed, capacity + capacity / 2);
    }

    void resize(std::size_t size, const T& value = T{}) {
        assert(size <= capacity_);
        if (size > size_) {
            std::uninitialized_fill(data_ + size_, data_ + size, value);
        }
        size_ = size;
    }

    /// For values that the caller writes itself, before or after.
    void resize_for_overwrite(std::size_t size) {
        assert(size <= capacity_);
        size_ = size;
    }

    void assign(const Buffer& other) {
        assign(other,
               [](void* to, const void* from, std::size_t bytes) { std::memcpy(to, from, bytes); });
    }

    /// Leaves the bytes to `copy(to, from, bytes)`.
    template <class Copy>
    void assign(const Buffer& other, Copy&& copy) {
        assert(other.size_ <= capacity_);
        size_ = other.size_;
        if (size_ != 0) {
            copy(data_, other.data_, size_ * sizeof(T));
        }
    }

    /// As above, but for the runs of `run_length` values for whose number `skip` is true.
    template <class Copy, class Skip>
    void assign_stretches(const Buffer& other, std::size_t run_length, Copy&& copy, Skip skip) {
        assert(other.size_ <= capacity_);
        size_ = other.size_;
        for_each_stretch(0, size_, run_length, skip, [&](std::size_t first, std::size_t end) {
            copy(data_ + first, other.data_ + first, (end - first) * sizeof(T));
        });
    }

    void push(const T& value) {
        assert(size_ < capacity_);
        std::construct_at(data_ + size_++, value);
    }
    T pop() {
        assert(size_ != 0);
        return data_[--size_];
    }
    void clear() { size_ = 0; }

    T& operator[](std::size_t position) {
        assert(position < size_);
        return data_[position];
    }
    const T& operator[](std::size_t position) const {
        assert(position < size_);
        return data_[position];
    }
    T& back() { return (*this)[size_ - 1]; }

    T* data() { return data_; }
    const T* data() const { return data_; }
    T* begin() { return data_; }
    T* end() { return data_ + size_; }
    const T* begin() const { return data_; }
    const T* end() const { return data_ + size_; }
    std::size_t size() const { return size_; }
    std::size_t capacity() const { return capacity_; }
    bool empty() const { return size_ == 0; }

private:
    void swap(Buffer& other) noexcept {
        std::swap(data_, other.data_);
        std::swap(size_, other.size_);
        std::swap(capacity_, other.capacity_);
        std::swap(allocator_, other.allocator_);
    }

    bool copy_to_new_memory(Allocator& allocator, std::size_t capacity) {
        void* const memory = allocator.allocate(capacity * sizeof(T), cache_line);
        if (memory == nullptr) {
            return false;
        }
        size_ = std::min(size_, capacity);
        if (size_ != 0) {
            std::memcpy(memory, data_, size_ * sizeof(T));
        }
        release();
        allocator_ = &allocator;
        data_ = static_cast<T*>(memory);
        capacity_ = capacity;
        return true;
    }

    void release() {
        if (data_ != nullptr) {
            allocator_->deallocate(data_, capacity_ * sizeof(T), cache_line);
        }
    }

    T* data_ = nullptr;
    std::size_t size_ = 0;
    std::size_t capacity_ = 0;
    Allocator* allocator_ = nullptr;
};

}  // namespace orrery::detail
