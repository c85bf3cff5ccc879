// Admitting the values that callers give.
#pragma once

#include "maths/input.hpp"

#include <orrery/detail/plain.hpp>
#include <orrery/status.hpp>

namespace orrery::detail {

// Each `admit` says why a value cannot be stored, or else makes it ready to be.

inline Error admit(const Float3& vector) {
    return finite(vector) ? Error::none : Error::not_finite;
}

/// A precise translation also has to fit its float copy.
Error admit(const Double3& translation);

Error normalize(Quat& rotation);

inline Error admit(Quat& rotation) {
    return nearly_unit(rotation) ? Error::none : normalize(rotation);
}

Error admit(DoubleQuat& rotation);

inline Error admit(Trs& trs) {
    return finite(trs.translation) && finite(trs.scale) ? admit(trs.rotation) : Error::not_finite;
}

Error admit(const Matrix4& matrix);

}  // namespace orrery::detail
