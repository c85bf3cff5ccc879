// The functions of <orrery/transform.hpp>.

#include "jobs/float_mode.hpp"
#include "maths/decompose.hpp"
#include "maths/trigonometry.hpp"

#include <orrery/detail/maths.hpp>

namespace orrery::detail {
namespace {

/// The axes, in the order in which they turn.
std::array<int, 3> axes_of(EulerOrder order) {
    switch (order) {
        case EulerOrder::xzy: return {0, 2, 1};
        case EulerOrder::yxz: return {1, 0, 2};
        case EulerOrder::yzx: return {1, 2, 0};
        case EulerOrder::zxy: return {2, 0, 1};
        case EulerOrder::zyx: return {2, 1, 0};
        default: return {0, 1, 2};
    }
}

}  // namespace

Matrix4 to_matrix(const Trs& trs) noexcept {
    const StandardFloatMode mode;
    return narrow(Affine{scaled(to_basis(normalized(widen(trs.rotation))), widen(trs.scale)),
                         widen(trs.translation)});
}

Trs decompose(const Matrix4& matrix, const Trs& hint) noexcept {
    const StandardFloatMode mode;
    const Affine affine = widen(matrix);
    const Factors factors = factorize(affine.basis, hint);
    return {narrow(affine.position), narrow(factors.rotation), narrow(factors.scale)};
}

Quat from_euler(const Float3& angles, EulerOrder order) noexcept {
    const StandardFloatMode mode;
    const double angle[3] = {angles.x, angles.y, angles.z};
    DoubleQuat rotation;
    for (const int axis : axes_of(order)) {
        rotation = turn(angle[axis], Basis{}.axes[axis]) * rotation;
    }
    return narrow(rotation);
}

Float3 to_euler(const Quat& rotation, EulerOrder order) noexcept {
    const StandardFloatMode mode;
    const Basis basis = to_basis(normalized(widen(rotation)));
    const auto at = [&](int row, int column) { return dot(basis.axes[column], Basis{}.axes[row]); };
    const auto [i, j, k] = axes_of(order);
    const double parity = (i + 1) % 3 == j ? 1 : -1;

    // The last turn is found from the first, so that the two stay consistent near the pole.
    const double spread = std::sqrt(at(k, j) * at(k, j) + at(k, k) * at(k, k));
    double angle[3];
    angle[i] = spread < 1e-6 ? 0 : std::atan2(parity * at(k, j), at(k, k));
    angle[j] = std::atan2(-parity * at(k, i), spread);
    const auto [sine, cosine] = sine_cosine(angle[i]);
    angle[k] = std::atan2(sine * at(i, k) - parity * cosine * at(i, j),
                          cosine * at(j, j) - parity * sine * at(j, k));
    return narrow(Double3{angle[0], angle[1], angle[2]});
}

}  // namespace orrery::detail
