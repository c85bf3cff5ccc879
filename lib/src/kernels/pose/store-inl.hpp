// Stores the poses of many characters in a hierarchy's blocks, each character in a lane. Highway
// includes this file once for each target.

#if defined(ORRERY_STORE_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef ORRERY_STORE_INL
#undef ORRERY_STORE_INL
#else
#define ORRERY_STORE_INL
#endif

#include "kernels/hierarchy/fill-inl.hpp"
#include "kernels/pose/group-inl.hpp"

#include <hwy/highway.h>

#include <cassert>

HWY_BEFORE_NAMESPACE();
namespace orrery::detail::HWY_NAMESPACE {

/// Stores what is wanted of a joint of the characters from `place` on, which `local` has in its
/// lanes. Gives the places that have changed.
template <class D>
HWY_INLINE unsigned store_joint(D d, const BlockPoses& work, std::size_t joint, std::size_t place,
                                const PoseRun& local, LocalBlock& block) {
    const hn::RebindToUnsigned<D> bits;
    const auto wanted = [&](std::size_t property) HWY_ATTR {
        const auto joints = hn::LoadU(hn::Rebind<JointSet, D>(), work.joints.of[property] + place);
        return hn::RebindMask(d,
                              hn::TestBit(hn::PromoteTo(bits, joints), hn::Set(bits, 1U << joint)));
    };
    auto changed = hn::Zero(d);
    const auto replace = [&](hn::Mask<D> lanes, std::size_t number, hn::Vec<D> old) HWY_ATTR {
        const auto value = hn::IfThenElse(lanes, hn::Load(d, local.numbers[number]), old);
        changed = hn::Or(changed, hn::Xor(value, old));
        return value;
    };
    HWY_UNROLL(2)
    for (const std::size_t property : {translation_part, scale_part}) {
        if ((work.any[property] >> joint & 1) != 0) {
            const auto lanes = wanted(property);
            HWY_UNROLL(3)
            for (std::size_t i = 0; i < 3; ++i) {
                float* const stored =
                    (property == scale_part ? block.scales : block.translations)[i] + place;
                hn::Store(replace(lanes, first_number(property) + i, hn::Load(d, stored)), d,
                          stored);
            }
        }
    }
    if ((work.any[rotation_part] >> joint & 1) != 0) {
        constexpr std::size_t x = first_number(rotation_part);
        const auto lanes = wanted(rotation_part);
        float* const stored = floats(block.rotations + to_lane(place));
        const Quad<D> old = load_quads(d, stored, block_size);
        store_quads(d,
                    {replace(lanes, x, old.x), replace(lanes, x + 1, old.y),
                     replace(lanes, x + 2, old.z), replace(lanes, x + 3, old.w)},
                    stored, block_size);
    }
    return true_lanes(bits, hn::BitCast(bits, changed) != hn::Zero(bits)) << place;
}

/// Marks a block's slots, from a bit for each place.
HWY_INLINE void mark_places(std::uint8_t* marks, std::uint64_t places) {
    // Each four places go to a byte, whose bits are then four lanes apart.
    places = (places | places << 8) & 0x00FF00FF;
    places = (places | places << 4) & 0x0F0F0F0F;
    places |= places >> 1 << 32;
    for (std::size_t half = 0; half < 2; ++half, marks += 8) {
        std::uint64_t bytes = 0;
        std::memcpy(&bytes, marks, sizeof bytes);
        bytes |= places >> 2 * half & 0x0101010101010101;
        std::memcpy(marks, &bytes, sizeof bytes);
    }
}

template <class D>
bool store_blocks(const BlockPoses& work, LocalBlock* locals, std::uint8_t* slot_marks,
                  std::uint8_t* block_marks) {
    unsigned changed = 0;
    for (std::size_t first = 0; first < run_joints; first += turned_joints) {
        const std::uint32_t joints = work.any.any() & 0xFFU << first;
        unsigned places[turned_joints] = {};
        for (std::size_t place = 0; joints != 0 && place < block_size; place += width<D>) {
            const PoseRun* const poses = work.poses + to_lane(place);
            PoseRun turned[turned_joints];
            HWY_UNROLL(3)
            for (std::size_t property = 0; property < property_count; ++property) {
                if ((work.any[property] & joints) != 0) {
                    turn_joints(
                        D(), [&](std::size_t i) { return poses + to_lane(i); }, first,
                        first_number(property), numbers_in(property), turned);
                }
            }
            for (std::uint32_t left = joints; left != 0; left &= left - 1) {
                const std::size_t joint = hwy::Num0BitsBelowLS1Bit_Nonzero32(left),
                                  id = work.blocks[joint];
                assert(id != 0);
                // The rotations are fetched during sampling, so that memory is never idle.
                if (const LocalBlock& later = locals[work.later_blocks[joint]]; place == 0) {
                    prefetch(later.translations,
                             work.any[translation_part] != 0 ? sizeof later.translations : 0);
                    prefetch(later.scales, work.any[scale_part] != 0 ? sizeof later.scales : 0);
                }
                unsigned& own = places[joint - first];
                own |= store_joint(D(), work, joint, place, turned[joint - first], locals[id]);
                if (place + width<D> == block_size) {
                    mark_places(slot_marks + id * block_size, own);
                    block_marks[id] |= own != 0 ? waiting_mark | written_mark : 0;
                    changed |= own;
                }
            }
        }
    }
    return changed != 0;
}

}  // namespace orrery::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
