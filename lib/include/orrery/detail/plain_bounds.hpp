#pragma once

#include <cstddef>
#include <cstdint>

namespace orrery::detail {

enum class BoundShape : std::uint8_t { sphere, box };

/// A run of the caller's spheres or boxes. Each starts with its centre or its least corner.
struct Bounds {
    BoundShape shape = BoundShape::sphere;
    const void* data = nullptr;
    std::size_t count = 0;
    std::size_t stride = 0;
    std::size_t second_offset = 0;  ///< Of the radius, or of the greatest corner.
};

}  // namespace orrery::detail
