#pragma once

#include <orrery/allocator.hpp>

#include <utility>

namespace orrery::detail {

/// The private part of a class, which the library makes when it is first needed, in the memory of
/// `allocator` or else on the C++ heap.
template <class T>
class Owned {
public:
    using Destroy = void (*)(T* object, Allocator* allocator) noexcept;

    Owned() = default;
    explicit Owned(Allocator* allocator) : allocator_(allocator) {}
    ~Owned() {
        if (object_ != nullptr) {
            destroy_(object_, allocator_);
        }
    }

    Owned(Owned&& other) noexcept { swap(other); }
    Owned& operator=(Owned&& other) noexcept {
        Owned(std::move(other)).swap(*this);
        return *this;
    }
    Owned(const Owned&) = delete;
    Owned& operator=(const Owned&) = delete;

    /// Null until it has been given one.
    T* get() const { return object_; }
    T* operator->() const { return object_; }
    T& operator*() const { return *object_; }
    Allocator* allocator() const { return allocator_; }

    void take(T* object, Destroy destroy) {
        object_ = object;
        destroy_ = destroy;
    }

private:
    void swap(Owned& other) noexcept {
        std::swap(allocator_, other.allocator_);
        std::swap(object_, other.object_);
        std::swap(destroy_, other.destroy_);
    }

    Allocator* allocator_ = nullptr;
    T* object_ = nullptr;
    Destroy destroy_ = nullptr;
};

}  // namespace orrery::detail
