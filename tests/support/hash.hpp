#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

namespace orrery::test {

/// FNV-1a over the bytes of values that have no padding.
class Hash {
public:
    template <class T>
    void add(const T& value) {
        for (const std::byte byte : std::as_bytes(std::span(&value, 1))) {
            value_ = (value_ ^ static_cast<std::uint64_t>(byte)) * 0x100000001B3;
        }
    }

    std::uint64_t value() const { return value_; }

private:
    std::uint64_t value_ = 0xCBF29CE484222325;
};

}  // namespace orrery::test
