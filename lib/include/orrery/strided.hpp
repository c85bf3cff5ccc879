#pragma once

#include <concepts>
#include <cstddef>
#include <iterator>
#include <type_traits>

namespace orrery {

/// A read-only view of values that lie a fixed number of bytes apart. It owns nothing.
///
///     scene.set_rotations(nodes, rotations);                  // a vector, array or span
///     scene.set_rotations(nodes, {bodies, &Body::rotation});  // a field of each component
template <class T>
class Strided {
public:
    constexpr Strided() = default;

    /// `count` values from `first` on, `stride` bytes apart. A stride of 0 repeats one value.
    template <std::same_as<T> Value>
    constexpr Strided(const Value* first, std::size_t count, std::size_t stride = sizeof(T))
        : first_(first), count_(count), stride_(stride) {}

    /// Every element of a contiguous container.
    template <class Values>
    requires requires(const Values& values) {
        requires std::same_as<std::remove_cvref_t<decltype(*std::data(values))>, T>;
    }
    constexpr Strided(const Values& values) : Strided(std::data(values), std::size(values)) {}

    /// One field of every element of a contiguous container.
    template <class Records, class Record>
    constexpr Strided(const Records& records, T Record::*field)
        : first_(std::size(records) == 0 ? nullptr : &(std::data(records)->*field)),
          count_(std::size(records)),
          stride_(sizeof(*std::data(records))) {}

    constexpr const T* data() const { return first_; }
    constexpr std::size_t size() const { return count_; }
    constexpr std::size_t stride() const { return stride_; }

    const T& operator[](std::size_t position) const {
        const auto* bytes = reinterpret_cast<const std::byte*>(first_);
        return *reinterpret_cast<const T*>(bytes + position * stride_);
    }

private:
    const T* first_ = nullptr;
    std::size_t count_ = 0;
    std::size_t stride_ = sizeof(T);
};

}  // namespace orrery
