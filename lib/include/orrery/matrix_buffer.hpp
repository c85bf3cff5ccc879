#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

namespace orrery {

enum class MatrixFormat : std::uint8_t {
    rows_3x4,     ///< 48 bytes: three rows of four floats, each ending in a translation.
    columns_4x4,  ///< 64 bytes: as `glm::mat4` and GLSL's `mat4`.
};

/// The caller's memory for matrices, such as a mapped GPU buffer. It needs no alignment and is
/// never read. Bytes between the matrices are left alone.
///
///     {.bytes = std::as_writable_bytes(std::span(instances)), .stride = sizeof(Instance)}
struct MatrixBuffer {
    std::span<std::byte> bytes{};
    std::size_t stride = 0;  ///< From one matrix to the next. 0 is the size of the format.
    MatrixFormat format = MatrixFormat::columns_4x4;
};

}  // namespace orrery
