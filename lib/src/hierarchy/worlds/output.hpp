// From a caller's `MatrixBuffer` to what the kernels write through.
#pragma once

#include "kernels/blocks.hpp"
#include "kernels/hierarchy/matrix_output.hpp"

#include <orrery/matrix_buffer.hpp>
#include <orrery/status.hpp>

namespace orrery::detail {

inline std::size_t matrix_size(const MatrixBuffer& out) {
    return out.format == MatrixFormat::rows_3x4 ? sizeof(World) : sizeof(Matrix4);
}

inline MatrixOutput output_of(const MatrixBuffer& out, const Matrix4* left = nullptr) {
    return {out.bytes.data(), out.stride == 0 ? matrix_size(out) : out.stride,
            out.format == MatrixFormat::rows_3x4, left};
}

/// Says why `out` cannot take `count` matrices, if it cannot.
inline Error check_room(const MatrixBuffer& out, std::size_t count) {
    const std::size_t size = matrix_size(out), stride = output_of(out).stride;
    if (stride < size) {
        return Error::invalid_argument;
    }
    const std::size_t bytes = out.bytes.size();
    const bool fits = count == 0 || (bytes >= size && (bytes - size) / stride >= count - 1);
    return fits ? Error::none : Error::size_mismatch;
}

}  // namespace orrery::detail
