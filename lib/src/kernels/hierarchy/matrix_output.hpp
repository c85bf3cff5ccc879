#pragma once

#include <orrery/detail/plain.hpp>

#include <cstddef>
#include <cstdint>
#include <span>

namespace orrery::detail {

/// The caller's memory for matrices, once it has been checked. It has no alignment.
struct MatrixOutput {
    std::byte* first = nullptr;
    std::size_t stride = 0;
    bool rows = false;              ///< 3x4 rows, and not 4x4 columns.
    const Matrix4* left = nullptr;  ///< If not null, multiplies each world. Only for columns.

    /// Whether `write_listed` may go past the caches. The matrices are then packed and aligned to
    /// 16, and there is no `left`.
    bool streams = false;
};

/// The bits of some nodes, and those of the table of handles in which to look them up.
struct NodeList {
    std::span<const std::uint64_t> nodes, handles;
};

}  // namespace orrery::detail
