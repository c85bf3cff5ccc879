// Transforms as values, and the maths that is easy to get wrong. Column vectors, right-handed,
// radians; forward is -z. All but `to_euler` give the same bits on every platform.
#pragma once

#include <orrery/detail/glm_bridge.hpp>
#include <orrery/modes.hpp>

#include <glm/gtc/quaternion.hpp>
#include <glm/mat4x4.hpp>
#include <glm/vec3.hpp>

#include <cstddef>

namespace orrery {

/// The matrix T * R * S.
struct Transform {
    glm::vec3 translation{0.0F};
    glm::quat rotation = detail::no_rotation();
    glm::vec3 scale{1.0F};

    friend bool operator==(const Transform&, const Transform&) = default;
};

namespace detail {

inline Trs plain(const Transform& transform) {
    return {plain(transform.translation), plain(transform.rotation), plain(transform.scale)};
}

inline Transform to_glm(const Trs& trs) {
    return {to_glm(trs.translation), to_glm(trs.rotation), to_glm(trs.scale)};
}

inline Values plain(Strided<Transform> values) {
    return {Channel::transform,        values.data(),        values.size(),
            values.stride(),           w_first<glm::quat>(), offsetof(Transform, rotation),
            offsetof(Transform, scale)};
}

}  // namespace detail

/// T * R * S, with the rotation normalised.
inline glm::mat4 to_matrix(const Transform& transform) {
    return detail::to_glm(detail::to_matrix(detail::plain(transform)));
}

/// The `Transform` nearest to an affine matrix. It is exact unless the matrix has shear, which is
/// dropped. The rotation is of unit length for any finite matrix, even one with tiny, zero or
/// mirrored axes. `hint` settles what the matrix leaves open: the signs of the scale, and the
/// directions of axes of zero length.
inline Transform decompose(const glm::mat4& matrix, const Transform& hint = {}) {
    return detail::to_glm(detail::decompose(detail::plain(matrix), detail::plain(hint)));
}

/// The nearest matrix whose axes are perpendicular and of unit length. Translation and handedness
/// stay.
inline glm::mat4 orthonormalize(const glm::mat4& matrix) {
    Transform rigid = decompose(matrix);
    for (int axis = 0; axis < 3; ++axis) {
        rigid.scale[axis] = rigid.scale[axis] < 0 ? -1.0F : 1.0F;
    }
    return to_matrix(rigid);
}

/// The rotation by `angles.x` about x, `angles.y` about y and `angles.z` about z, in that `order`.
inline glm::quat from_euler(const glm::vec3& angles, EulerOrder order) {
    return detail::to_glm(detail::from_euler(detail::plain(angles), order));
}

/// The inverse of `from_euler`. The second turn of `order` comes out between -pi/2 and pi/2. At
/// either limit the other two turns share an axis, and the first is given as 0. Use it for display:
/// it calls libm, so its bits may differ between platforms.
inline glm::vec3 to_euler(const glm::quat& rotation, EulerOrder order) {
    return detail::to_glm(detail::to_euler(detail::plain(rotation), order));
}

}  // namespace orrery
