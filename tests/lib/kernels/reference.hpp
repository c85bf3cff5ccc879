// The kernels' plain values, and what glm makes of them in double precision.
#pragma once

#include "kernels/kernels.hpp"
#include "shapes/random.hpp"

#include <glm/gtc/matrix_transform.hpp>
#include <glm/gtc/quaternion.hpp>

#include <algorithm>
#include <span>

namespace orrery::detail::internal_test {

inline Quat quat_of(const glm::quat& q) { return {q.x, q.y, q.z, q.w}; }

inline Trs trs_of(const Transform& transform) {
    const auto& [t, r, s] = transform;
    return {{t.x, t.y, t.z}, quat_of(r), {s.x, s.y, s.z}};
}

inline glm::dvec3 doubles(const Float3& v) { return {v.x, v.y, v.z}; }
inline glm::dquat doubles(const Quat& q) { return {q.w, glm::dvec3(q.x, q.y, q.z)}; }

inline glm::dmat4 matrix_of(const Trs& trs) {
    const glm::dmat4 one(1);
    return glm::translate(one, doubles(trs.translation)) *
           glm::mat4_cast(glm::normalize(doubles(trs.rotation))) *
           glm::scale(one, doubles(trs.scale));
}

inline glm::mat4 matrix_of(const World& world) {
    glm::mat4 matrix(1);
    for (int row = 0; row < 3; ++row) {
        for (int column = 0; column < 4; ++column) {
            matrix[column][row] = world.rows[row][column];
        }
    }
    return matrix;
}

/// The short way round.
inline glm::dquat slerp_of(const Quat& from, const Quat& to, double weight) {
    return glm::normalize(
        glm::slerp(glm::normalize(doubles(from)), glm::normalize(doubles(to)), weight));
}

/// For rotations that are close, whatever their signs.
inline double radians_between(const Quat& actual, const glm::dquat& expected) {
    const glm::dquat unit = glm::normalize(doubles(actual));
    return 2 * std::min(glm::length(unit + -expected), glm::length(unit + expected));
}

/// For values that have no padding. Unlike `==`, tells 0 from -0.
template <class T>
bool same_bytes(const T& a, const T& b) {
    return std::ranges::equal(std::as_bytes(std::span(&a, 1)), std::as_bytes(std::span(&b, 1)));
}

inline const Kernels& portable_kernels() { return kernels_for(InstructionSet::portable); }

}  // namespace orrery::detail::internal_test
