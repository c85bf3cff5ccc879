// glm in its fastest form. Include no other glm header, nor Orrery's, beside this one.
#pragma once

#include "peers/peer.hpp"

#define GLM_FORCE_INTRINSICS
#define GLM_FORCE_DEFAULT_ALIGNED_GENTYPES

// These settings change glm's inline functions. In a namespace of their own, the linker cannot
// swap them for those of the rest of the program.
#define glm tuned_glm
#include <glm/gtc/quaternion.hpp>
#include <glm/gtc/type_ptr.hpp>
#include <glm/mat4x4.hpp>
#undef glm

#include <cstring>

namespace bench::tuned {

using Mat4 = tuned_glm::mat4;
using Quat = tuned_glm::quat;
using Vec3 = tuned_glm::vec3;
using Vec4 = tuned_glm::vec4;

static_assert(GLM_CONFIG_SIMD == GLM_DISABLE || alignof(Vec4) == 16,
              "without aligned types, glm uses no SIMD");

inline Vec3 from(const Vector& v) { return {v.x, v.y, v.z}; }

inline Quat from(const Rotation& q) { return {q.w, q.x, q.y, q.z}; }

inline Mat4 from(const Matrix& matrix) { return tuned_glm::make_mat4(matrix.data()); }

inline Matrix plain(const Mat4& matrix) {
    Matrix result;
    std::memcpy(result.data(), &matrix, sizeof(result));
    return result;
}

/// One expression: a product of `translate`, `mat4_cast` and `scale` is far slower.
[[gnu::always_inline]] inline Mat4 local_matrix(const Vec3& translation, const Quat& rotation,
                                                const Vec3& scale) {
    const tuned_glm::mat3 axes = tuned_glm::mat3_cast(rotation);
    return {Vec4(axes[0] * scale.x, 0), Vec4(axes[1] * scale.y, 0), Vec4(axes[2] * scale.z, 0),
            Vec4(translation, 1)};
}

[[gnu::always_inline]] inline Mat4 local_matrix(const Local& local) {
    return local_matrix(from(local.translation), from(local.rotation), from(local.scale));
}

[[gnu::always_inline]] inline void store_rows(const Mat4& matrix, Rows& out) {
    const Mat4 rows = tuned_glm::transpose(matrix);
    // A row at a time: one wider copy would go through the stack.
    std::memcpy(out.data(), &rows[0], sizeof(Vec4));
    std::memcpy(out.data() + 4, &rows[1], sizeof(Vec4));
    std::memcpy(out.data() + 8, &rows[2], sizeof(Vec4));
}

}  // namespace bench::tuned
