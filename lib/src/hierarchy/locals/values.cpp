#include "hierarchy/locals/values.hpp"

#include "jobs/float_mode.hpp"

namespace orrery::detail {

Error admit(const Double3& translation) { return admit(narrow(translation)); }

Error normalize(Quat& rotation) {
    const StandardFloatMode mode;
    const DoubleQuat wide = widen(rotation);
    const double size = length(wide);
    if (!finite(size) || size == 0) {
        return size == 0 ? Error::zero_quaternion : Error::not_finite;
    }
    rotation = narrow(wide * (1 / size));
    return Error::none;
}

Error admit(DoubleQuat& rotation) {
    if (!finite(rotation)) {
        return Error::not_finite;
    }
    const double size =
        std::max(largest({rotation.x, rotation.y, rotation.z}), std::abs(rotation.w));
    if (size == 0) {
        return Error::zero_quaternion;
    }
    if (std::abs(dot(rotation, rotation) - 1) > 2e-15) {
        // Scaled first, so that no square overflows or vanishes.
        rotation = normalized(
            DoubleQuat{rotation.x / size, rotation.y / size, rotation.z / size, rotation.w / size});
    }
    return Error::none;
}

Error admit(const Matrix4& matrix) {
    if (!finite(matrix)) {
        return Error::not_finite;
    }
    return nearly_affine(matrix, affine_tolerance) ? Error::none : Error::not_affine;
}

}  // namespace orrery::detail
