// The arithmetic of parent's world * T * R * S. Every kernel that composes uses it, and so gives
// the same bits. Highway includes this file once for each target.

#if defined(ORRERY_PRODUCT_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef ORRERY_PRODUCT_INL
#undef ORRERY_PRODUCT_INL
#else
#define ORRERY_PRODUCT_INL
#endif

#include "kernels/blocks.hpp"
#include "kernels/simd/quads-inl.hpp"

#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace orrery::detail::HWY_NAMESPACE {

template <class D>
struct RotationMatrix {
    hn::Vec<D> r00, r01, r02, r10, r11, r12, r20, r21, r22;
};

template <class D>
HWY_INLINE RotationMatrix<D> rotation_matrix(D d, const Quad<D>& q) {
    // Not MulAdd: only some targets fuse it, and worlds must have the same bits on all of them.
    const auto x2 = q.x + q.x, y2 = q.y + q.y, z2 = q.z + q.z;
    const auto xx = q.x * x2, yy = q.y * y2, zz = q.z * z2;
    const auto xy = q.x * y2, xz = q.x * z2, yz = q.y * z2;
    const auto wx = q.w * x2, wy = q.w * y2, wz = q.w * z2;
    const auto one = hn::Set(d, 1.0F);
    return {one - (yy + zz), xy - wz, xz + wy, xy + wz,        one - (xx + zz),
            yz - wx,         xz - wy, yz + wx, one - (xx + yy)};
}

/// One row of a world, from the same row `p` of its parent's. The translation and the scale stay in
/// memory, which spares registers: each is three aligned vectors, `block_size` floats apart.
template <class D, class Load>
HWY_INLINE Quad<D> world_row(D /*d*/, const Quad<D>& p, const RotationMatrix<D>& r,
                             const float* translation, const float* scale, const Load& load) {
    return {(p.x * r.r00 + p.y * r.r10 + p.z * r.r20) * load(scale),
            (p.x * r.r01 + p.y * r.r11 + p.z * r.r21) * load(scale + block_size),
            (p.x * r.r02 + p.y * r.r12 + p.z * r.r22) * load(scale + 2 * block_size),
            p.x * load(translation) + p.y * load(translation + block_size) +
                p.z * load(translation + 2 * block_size) + p.w};
}

template <class D>
HWY_INLINE Quad<D> world_row(D d, const Quad<D>& p, const RotationMatrix<D>& r,
                             const float* translation, const float* scale) {
    return world_row(d, p, r, translation, scale,
                     [](const float* first) HWY_ATTR { return hn::Load(D(), first); });
}

/// Calls `store(row, world_row)` for the rows that `parent(row)` gives.
template <class D, class Parent, class Store>
HWY_INLINE void for_each_world_row(D d, const RotationMatrix<D>& r, const float* translation,
                                   const float* scale, const Parent& parent, const Store& store) {
    if constexpr (width<D> == 16) {
        // With 32 registers the stores can come last, and then nothing has to be loaded again.
        const Quad<D> x = world_row(d, parent(0), r, translation, scale),
                      y = world_row(d, parent(1), r, translation, scale),
                      z = world_row(d, parent(2), r, translation, scale);
        store(0, x);
        store(1, y);
        store(2, z);
    } else {
        HWY_UNROLL(3)
        for (std::size_t row = 0; row < 3; ++row) {
            store(row, world_row(d, parent(row), r, translation, scale));
        }
    }
}

}  // namespace orrery::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
