// The compiled functions behind <orrery/transform.hpp>, which documents them. Not for direct use.
#pragma once

#include <orrery/detail/export.hpp>
#include <orrery/detail/plain.hpp>
#include <orrery/modes.hpp>

namespace orrery::detail {

ORRERY_API Matrix4 to_matrix(const Trs& trs) noexcept;
ORRERY_API Trs decompose(const Matrix4& matrix, const Trs& hint) noexcept;
ORRERY_API Quat from_euler(const Float3& angles, EulerOrder order) noexcept;
ORRERY_API Float3 to_euler(const Quat& rotation, EulerOrder order) noexcept;

}  // namespace orrery::detail
