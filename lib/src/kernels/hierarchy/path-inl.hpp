// One node's world, from an ancestor's stored one and the locals below that. Each vector is a
// column, so a step has the operations of one row in the other kernels, and gives the same bits.
// Highway includes this file once for each target.

#if defined(ORRERY_PATH_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef ORRERY_PATH_INL
#undef ORRERY_PATH_INL
#else
#define ORRERY_PATH_INL
#endif

#include "kernels/hierarchy/output-inl.hpp"
#include "kernels/simd/product-inl.hpp"

#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace orrery::detail::HWY_NAMESPACE {

template <class D>
Matrix4 read_world(const float* stored) noexcept {
    Matrix4 world;
    AsColumns<D>()(stored, reinterpret_cast<std::byte*>(&world));
    return world;
}

template <class D>
Matrix4 compose_path(const float* stored, const LocalBlock* locals,
                     std::span<const std::uint32_t> upwards) noexcept {
    const D d;
    const auto all = [](const float* number) HWY_ATTR { return hn::Set(D(), *number); };
    Matrix4 world = read_world<D>(stored);
    auto& [x, y, z, w] = world.columns;
    for (std::size_t row = 0; row < 3; row += width<D>) {
        Quad<D> columns{hn::LoadU(d, x + row), hn::LoadU(d, y + row), hn::LoadU(d, z + row),
                        hn::LoadU(d, w + row)};
        for (std::size_t step = upwards.size(); step-- > 0;) {
            const LocalBlock& block = locals[block_of(upwards[step])];
            const std::size_t lane = lane_of(upwards[step]), place = to_place(lane);
            const Quat& q = block.rotations[lane];
            columns = world_row(d, columns,
                                rotation_matrix(d, {all(&q.x), all(&q.y), all(&q.z), all(&q.w)}),
                                block.translations[0] + place, block.scales[0] + place, all);
        }
        // The last row may have come to -0, or to no number.
        const auto affine = hn::FirstN(d, 3);
        hn::StoreU(hn::IfThenElseZero(affine, columns.x), d, x + row);
        hn::StoreU(hn::IfThenElseZero(affine, columns.y), d, y + row);
        hn::StoreU(hn::IfThenElseZero(affine, columns.z), d, z + row);
        hn::StoreU(hn::IfThenElse(affine, columns.w, hn::Set(d, 1.0F)), d, w + row);
    }
    return world;
}

}  // namespace orrery::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
