// Stores the poses of many characters in a hierarchy's blocks, each character in a lane. Highway
// includes this file once for each target.

#if defined(ORRERY_STORE_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef ORRERY_STORE_INL
#undef ORRERY_STORE_INL
#else
#define ORRERY_STORE_INL
#endif

#include "kernels/hierarchy/fill-inl.hpp"
#include "kernels/pose/pose_work.hpp"

#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace orrery::detail::HWY_NAMESPACE {

/// Four joints from `first` on, of the characters of the vector at `place`.
template <class D>
struct FourJoints {
    using Bits = hn::RebindToUnsigned<D>;

    const BlockPoses& work;
    float* const (&blocks)[4];
    std::size_t first, place;

    /// The four values of one number, in each character's pose.
    struct Number {
        const float* first;

        HWY_INLINE const float* operator()(std::size_t character) const {
            return first + to_lane(character) * local_numbers * run_joints;
        }
    };

    HWY_INLINE Number number(std::size_t i) const {
        return {work.poses[to_lane(place)].numbers[i] + first};
    }

    HWY_INLINE bool has(std::size_t property) const {
        return (work.any[property] >> first & 15) != 0;
    }

    /// By character, a bit for each joint that is to be stored.
    HWY_INLINE hn::Vec<Bits> wanted(std::size_t property) const {
        const auto joints = hn::LoadU(hn::Rebind<JointSet, D>(), work.joints.of[property] + place);
        return hn::ShiftRightSame(hn::PromoteTo(Bits(), joints), static_cast<int>(first));
    }

    /// Stores a vector of each joint, `offset` floats into its block. Gives the changed bits.
    HWY_INLINE Quad<D> store(const Quad<D>& values, hn::Vec<Bits> joints,
                             std::size_t offset) const {
        const auto one = [&](std::size_t joint, hn::Vec<D> value) HWY_ATTR {
            float* const stored = blocks[joint] + offset;
            const auto own = hn::RebindMask(D(), hn::TestBit(joints, hn::Set(Bits(), 1U << joint)));
            return exchange(D(), hn::IfThenElse(own, value, hn::Load(D(), stored)), stored);
        };
        return {one(0, values.x), one(1, values.y), one(2, values.z), one(3, values.w)};
    }

    static HWY_INLINE Quad<D> either_bits(const Quad<D>& a, const Quad<D>& b) {
        return {hn::Or(a.x, b.x), hn::Or(a.y, b.y), hn::Or(a.z, b.z), hn::Or(a.w, b.w)};
    }

    /// For a property whose numbers lie `step` floats apart, from `offset` on.
    template <std::size_t Property>
    HWY_INLINE void store_numbers(std::size_t offset, std::size_t step, Quad<D>& changed) const {
        const auto joints = wanted(Property);
        constexpr std::size_t count = numbers_in(Property);
        HWY_UNROLL(4)
        for (std::size_t i = 0; i < count; ++i) {
            const Quad<D> values = gather_quads(D(), number(first_number(Property) + i));
            changed = either_bits(changed, store(values, joints, offset + i * step));
        }
    }

    /// Rotations are stored whole. A transpose across their numbers, and not across the characters,
    /// gives one line of them for each joint.
    template <int Line>
    HWY_INLINE Quad<D> store_line(hn::Vec<Bits> joints, std::size_t offset) const {
        const auto part = [&](std::size_t i) HWY_ATTR {
            return load_every_fourth(D(), number(first_number(rotation_part) + i), Line);
        };
        return store(transpose(D(), {part(0), part(1), part(2), part(3)}),
                     hn::Broadcast<Line>(joints), offset + Line * block_size);
    }

    HWY_INLINE void store_rotations(Quad<D>& changed) const {
        const std::size_t offset =
            offsetof(LocalBlock, rotations) / sizeof(float) + 4 * to_lane(place);
        if constexpr (width<D> == 1) {
            store_numbers<rotation_part>(offset, 1, changed);
        } else {
            const auto joints = wanted(rotation_part);
            const Quad<D> a = store_line<0>(joints, offset), b = store_line<1>(joints, offset),
                          c = store_line<2>(joints, offset), d = store_line<3>(joints, offset);
            changed = either_bits(
                changed, {any_bits<D>({a.x, b.x, c.x, d.x}), any_bits<D>({a.y, b.y, c.y, d.y}),
                          any_bits<D>({a.z, b.z, c.z, d.z}), any_bits<D>({a.w, b.w, c.w, d.w})});
        }
    }

    /// Adds to the places that have changed in each block.
    HWY_INLINE void store_all(unsigned (&places)[4]) const {
        const D d;
        Quad<D> changed{hn::Zero(d), hn::Zero(d), hn::Zero(d), hn::Zero(d)};
        if (has(rotation_part)) {
            store_rotations(changed);
        }
        if (has(translation_part)) {
            store_numbers<translation_part>(place, block_size, changed);
        }
        if (has(scale_part)) {
            store_numbers<scale_part>(offsetof(LocalBlock, scales) / sizeof(float) + place,
                                      block_size, changed);
        }
        const auto unchanged = [&](hn::Vec<D> bits) HWY_ATTR {
            return true_lanes(Bits(), hn::BitCast(Bits(), bits) == hn::Zero(Bits())) << place;
        };
        places[0] |= unchanged(changed.x);
        places[1] |= unchanged(changed.y);
        places[2] |= unchanged(changed.z);
        places[3] |= unchanged(changed.w);
    }
};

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
    // For a joint that has no block. Other threads would write block 0 too.
    LocalBlock unwanted;
    unsigned changed = 0;
    for (std::size_t first = 0; first < run_joints; first += 4) {
        const std::uint32_t* const ids = work.blocks + first;
        if ((work.any.any() >> first & 15) == 0) {
            continue;
        }
        // The rotations are fetched during sampling, so that memory is never idle.
        for (std::size_t i = 0; i < 4; ++i) {
            const LocalBlock& block = locals[work.later_blocks[first + i]];
            work.any[translation_part] != 0
                ? prefetch(block.translations, sizeof block.translations)
                : void();
            work.any[scale_part] != 0 ? prefetch(block.scales, sizeof block.scales) : void();
        }
        const auto block = [&](std::size_t i) {
            return reinterpret_cast<float*>(ids[i] != 0 ? locals + ids[i] : &unwanted);
        };
        float* const blocks[] = {block(0), block(1), block(2), block(3)};
        unsigned same[4] = {};
        for (std::size_t place = 0; place < block_size; place += width<D>) {
            FourJoints<D>{work, blocks, first, place}.store_all(same);
        }
        HWY_UNROLL(4)
        for (std::size_t i = 0; i < 4; ++i) {
            if (const std::size_t id = ids[i]; id != 0) {
                const unsigned places = same[i] ^ all_lanes;
                mark_places(slot_marks + id * block_size, places);
                block_marks[id] |= places != 0 ? waiting_mark | written_mark : 0;
                changed |= places;
            }
        }
    }
    return changed != 0;
}

}  // namespace orrery::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
