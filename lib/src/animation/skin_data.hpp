#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <vector>

namespace orrery::detail {

/// The rows of a matrix, or its columns.
template <std::size_t Count>
using Lines = std::array<std::array<float, 4>, Count>;

/// The inverse binds are kept both ways round, so that neither `MatrixFormat` needs a transpose.
struct SkinData {
    std::vector<std::uint32_t> joints;
    std::vector<Lines<4>> rows;
    std::vector<Lines<4>> columns;
    std::size_t joints_needed = 0;  ///< The greatest of `joints`, plus one.
};

}  // namespace orrery::detail
