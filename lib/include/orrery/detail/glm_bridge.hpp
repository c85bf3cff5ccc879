// Conversions between glm's types, as the consumer has configured them, and the plain ones.
#pragma once

#include <orrery/detail/calls.hpp>
#include <orrery/detail/plain.hpp>
#include <orrery/strided.hpp>

#include <glm/gtc/quaternion.hpp>
#include <glm/mat4x4.hpp>
#include <glm/vec3.hpp>

#include <cstddef>
#include <cstring>
#include <optional>

namespace orrery::detail {

template <class Real, glm::qualifier Q>
Vector<Real> plain(const glm::vec<3, Real, Q>& v) {
    return {v.x, v.y, v.z};
}

template <class Real, glm::qualifier Q>
Quaternion<Real> plain(const glm::qua<Real, Q>& q) {
    return {q.x, q.y, q.z, q.w};
}

inline Matrix4 plain(const glm::mat4& matrix) {
    static_assert(sizeof matrix == sizeof(Matrix4));
    Matrix4 result;
    std::memcpy(static_cast<void*>(&result), &matrix, sizeof result);
    return result;
}

template <class Real>
glm::vec<3, Real> to_glm(const Vector<Real>& v) {
    return {v.x, v.y, v.z};
}

template <class Real>
glm::qua<Real> to_glm(const Quaternion<Real>& q) {
    // Field by field: a macro can change the order of the constructor's arguments too.
    glm::qua<Real> result;
    result.x = q.x;
    result.y = q.y;
    result.z = q.z;
    result.w = q.w;
    return result;
}

inline glm::mat4 to_glm(const Matrix4& matrix) {
    glm::mat4 result;
    std::memcpy(static_cast<void*>(&result), &matrix, sizeof result);
    return result;
}

template <class Plain>
auto to_glm(const std::optional<Plain>& value) {
    return value ? std::optional(to_glm(*value)) : std::nullopt;
}

/// Not `glm::identity`, which in glm 1.0 is a half turn under `GLM_FORCE_QUAT_DATA_XYZW`.
inline GLM_CONSTEXPR glm::quat no_rotation() { return {1.0F, glm::vec3(0.0F)}; }

template <class GlmQuaternion>
constexpr bool w_first() {
    return offsetof(GlmQuaternion, w) == 0;
}

inline Values plain(Strided<glm::vec3> values, Channel channel) {
    return {channel, values.data(), values.size(), values.stride()};
}

inline Values plain(Strided<glm::quat> values) {
    return {Channel::rotation, values.data(), values.size(), values.stride(), w_first<glm::quat>()};
}

inline Values plain(Strided<glm::mat4> values) {
    return {Channel::matrix, values.data(), values.size(), values.stride()};
}

inline Values plain(Strided<glm::dvec3> values) {
    return {Channel::precise_translation, values.data(), values.size(), values.stride()};
}

inline Values plain(Strided<glm::dquat> values) {
    return {Channel::precise_rotation, values.data(), values.size(), values.stride(),
            w_first<glm::dquat>()};
}

}  // namespace orrery::detail
