// Finding the lanes whose parents have changed. Highway includes this file once for each target.

#if defined(ORRERY_PICK_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef ORRERY_PICK_INL
#undef ORRERY_PICK_INL
#else
#define ORRERY_PICK_INL
#endif

#include "kernels/hierarchy/compose-inl.hpp"
#include "kernels/kernels.hpp"
#include "kernels/simd/quads-inl.hpp"

#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace orrery::detail::HWY_NAMESPACE {

template <class D>
HWY_INLINE unsigned picked_in_vector(const ParentLink* parents, const Lanes* picked) {
    // In a packed level the parents of one vector seldom lie in more blocks than these two.
    const std::uint32_t first = parents[0].block(), last = parents[width<D> - 1].block();
    const hn::RebindToUnsigned<D> d;
    const auto offset = hn::Load(d, reinterpret_cast<const std::uint32_t*>(parents));
    const auto slot = hn::Mul(hn::ShiftRight<4>(offset), hn::Set(d, ParentLink::one_third * 4)) +
                      hn::And(hn::ShiftRight<2>(offset), hn::Set(d, 3));
    const auto in_first = hn::ShiftRight<4>(slot) == hn::Set(d, first);
    if (HWY_LIKELY(hn::AllTrue(d, hn::Or(in_first, hn::ShiftRight<4>(slot) == hn::Set(d, last))))) {
        const auto lanes =
            hn::IfThenElse(in_first, hn::Set(d, picked[first]), hn::Set(d, picked[last]));
        const auto bit = hn::Shl(hn::Set(d, 1), hn::And(slot, hn::Set(d, block_size - 1)));
        std::uint8_t bytes[8] = {};
        hn::StoreMaskBits(d, hn::TestBit(lanes, bit), bytes);
        return width<D> > 8 ? bytes[0] | unsigned{bytes[1]} << 8 : bytes[0];
    }
    unsigned lanes = 0;
    for (std::size_t lane = width<D>; lane-- > 0;) {
        const std::uint32_t parent = parents[lane].slot();
        lanes = lanes * 2 + (picked[block_of(parent)] >> lane_of(parent) & 1U);
    }
    return lanes;
}

template <class D>
void pick(std::span<Work> work, const ParentLink* parents, const Lanes* picked) {
    for (Work& item : work) {
        if (const ParentLink* const links = parents + std::size_t{item.block} * block_size;
            4 < width<D> && links->offset() % (12 * block_size) == 0 && in_step<D>(links)) {
            item.lanes = picked[links->block()];
            continue;
        }
        unsigned lanes = 0;
        HWY_UNROLL(2)
        for (std::size_t first = 0; first < block_size; first += width<D>) {
            lanes |=
                picked_in_vector<D>(parents + std::size_t{item.block} * block_size + first, picked)
                << first;
        }
        item.lanes = static_cast<Lanes>(lanes);
    }
}

}  // namespace orrery::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
