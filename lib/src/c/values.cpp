#include "c/call.hpp"

#include <orrery/detail/maths.hpp>

using namespace orrery;
using namespace orrery::c;

namespace {

EulerOrder euler_order(Call& call, OrreryEulerOrder order) {
    using enum EulerOrder;
    return call.choice(order, {xyz, xzy, yxz, yzx, zxy, zyx});
}

}  // namespace

OrreryStatus orrery_to_matrix(const OrreryTransform* transform, OrreryMat4* matrix) {
    return Call(__func__).need(transform, matrix).run([&] {
        store(matrix, detail::to_matrix(plain(transform)));
    });
}

OrreryStatus orrery_decompose(const OrreryMat4* matrix, const OrreryTransform* hint,
                              OrreryTransform* transform) {
    return Call(__func__).need(matrix, transform).run([&] {
        store(transform,
              detail::decompose(plain(matrix), hint != nullptr ? plain(hint) : detail::Trs{}));
    });
}

OrreryStatus orrery_from_euler(const OrreryVec3* angles, OrreryEulerOrder order,
                               OrreryQuat* rotation) {
    Call call(__func__);
    const EulerOrder turns = euler_order(call, order);
    return call.need(angles, rotation).run([&] {
        store(rotation, detail::from_euler(plain(angles), turns));
    });
}

OrreryStatus orrery_to_euler(const OrreryQuat* rotation, OrreryEulerOrder order,
                             OrreryVec3* angles) {
    Call call(__func__);
    const EulerOrder turns = euler_order(call, order);
    return call.need(rotation, angles).run([&] {
        store(angles, detail::to_euler(plain(rotation), turns));
    });
}
