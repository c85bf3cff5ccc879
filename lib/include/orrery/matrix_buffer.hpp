#pragma once

#include <glm/mat3x4.hpp>
#include <glm/mat4x4.hpp>

#include <concepts>
#include <cstddef>
#include <cstdint>
#include <span>
#include <utility>

namespace orrery {

enum class MatrixFormat : std::uint8_t {
    rows_3x4,     ///< 48 bytes: three rows of four floats, each ending in a translation.
    columns_4x4,  ///< 64 bytes: as `glm::mat4` and GLSL's `mat4`.
};

/// The caller's memory for matrices, such as a mapped GPU buffer. It needs no alignment and is
/// never read. Bytes between the matrices are left alone.
struct MatrixBuffer {
    std::span<std::byte> bytes{};
    std::size_t stride = 0;  ///< From one matrix to the next. 0 packs them.
    MatrixFormat format = MatrixFormat::columns_4x4;
};

namespace detail {

template <class Matrix>
constexpr MatrixFormat format_of() {
    constexpr bool rows = std::same_as<Matrix, float[3][4]> || std::same_as<Matrix, glm::mat3x4>;
    static_assert(
        rows || std::same_as<Matrix, float[4][4]> || std::same_as<Matrix, glm::mat4>,
        "a matrix is a glm::mat4 or float[4][4], or by rows a glm::mat3x4 or float[3][4]");
    return rows ? MatrixFormat::rows_3x4 : MatrixFormat::columns_4x4;
}

}  // namespace detail

/// A buffer over a vector, array or span of matrices. `glm::mat4` and `float[4][4]` are written as
/// `columns_4x4`; `glm::mat3x4` and `float[3][4]` as `rows_3x4`.
template <class Matrices>
MatrixBuffer matrix_buffer(Matrices&& matrices) {
    const std::span all(std::forward<Matrices>(matrices));
    return {std::as_writable_bytes(all), 0,
            detail::format_of<typename decltype(all)::value_type>()};
}

/// A buffer over one matrix field of each element, of any of those types: `matrix_buffer(instances,
/// &GpuInstance::world)`.
template <class Records, class Record, class Matrix>
MatrixBuffer matrix_buffer(Records&& records, Matrix Record::*field) {
    const std::span all(std::forward<Records>(records));
    std::span<std::byte> bytes = std::as_writable_bytes(all);
    if (!all.empty()) {
        const auto* const first = reinterpret_cast<std::byte*>(&(all.front().*field));
        bytes = bytes.subspan(static_cast<std::size_t>(first - bytes.data()));
    }
    return {bytes, sizeof all.front(), detail::format_of<Matrix>()};
}

}  // namespace orrery
