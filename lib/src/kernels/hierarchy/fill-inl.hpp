// Storing a caller's values a whole block at a time: each lane fetches the value of its own node.
// Highway includes this file once for each target.

#if defined(ORRERY_FILL_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef ORRERY_FILL_INL
#undef ORRERY_FILL_INL
#else
#define ORRERY_FILL_INL
#endif

#include "kernels/kernels.hpp"
#include "kernels/simd/quads-inl.hpp"
#include "memory/prefetch.hpp"

#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace orrery::detail::HWY_NAMESPACE {

/// One part of the values of a vector's lanes, each `offsets` bytes from `first`.
struct ValuesAt {
    const std::byte* first;
    const std::size_t* offsets;

    HWY_INLINE const float* operator()(std::size_t place) const {
        return reinterpret_cast<const float*>(first + offsets[place]);
    }
};

template <class D>
HWY_INLINE unsigned true_lanes(D d, hn::Mask<D> mask) {
    std::uint8_t bytes[8] = {};
    hn::StoreMaskBits(d, mask, bytes);
    Lanes lanes = 0;
    std::memcpy(&lanes, bytes, sizeof lanes);
    return width<D> > 8 ? lanes : bytes[0];
}

/// The lanes whose nodes are among the `count` from `first` on.
template <class D>
HWY_INLINE Lanes lanes_in_run(const std::uint32_t* nodes, std::uint32_t first,
                              std::uint32_t count) {
    const hn::RebindToUnsigned<D> d;
    unsigned lanes = 0;
    HWY_UNROLL(4)
    for (std::size_t lane = 0; lane < block_size; lane += width<D>) {
        lanes |= true_lanes(d, hn::Load(d, nodes + lane) - hn::Set(d, first) < hn::Set(d, count))
                 << lane;
    }
    return static_cast<Lanes>(lanes);
}

/// From a bit for each place to a bit for each lane, which transposes a square of 4 by 4.
HWY_INLINE Lanes places_to_lanes(unsigned bits) {
    bits = (bits & 0xA5A5) | (bits & 0x0A0A) << 3 | (bits & 0x5050) >> 3;
    return static_cast<Lanes>((bits & 0xCC33) | (bits & 0x00CC) << 6 | (bits & 0x3300) >> 6);
}

/// Stores `value`, and gives the bits that this changes.
template <class D>
HWY_INLINE hn::Vec<D> exchange(D d, hn::Vec<D> value, float* stored) {
    const auto difference = hn::Xor(hn::Load(d, stored), value);
    hn::Store(value, d, stored);
    return difference;
}

template <class D>
HWY_INLINE hn::Vec<D> exchange_axes(D d, const Quad<D>& value, float (&axes)[3][block_size],
                                    std::size_t place) {
    return hn::Or(
        hn::Or(exchange(d, value.x, axes[0] + place), exchange(d, value.y, axes[1] + place)),
        exchange(d, value.z, axes[2] + place));
}

/// From four runs of groups, as `load_quads` takes them: in each lane, all the bits of its group.
template <class D>
HWY_INLINE hn::Vec<D> any_bits(const Quad<D>& runs) {
    const Quad<D> bits = transpose(D(), runs);
    return hn::Or(hn::Or(bits.x, bits.y), hn::Or(bits.z, bits.w));
}

/// Rotations are stored whole, so only their differences need transposing.
template <class D>
HWY_INLINE hn::Vec<D> exchange_runs(D d, const Quad<D>& runs, Quat* first) {
    constexpr std::size_t step = width<D> == 1 ? 1 : block_size;
    float* const stored = floats(first);
    return any_bits<D>({exchange(d, runs.x, stored), exchange(d, runs.y, stored + step),
                        exchange(d, runs.z, stored + 2 * step),
                        exchange(d, runs.w, stored + 3 * step)});
}

template <class D>
HWY_INLINE hn::Vec<D> exchange_rotations(D d, const ValuesAt& values, bool w_first, Quat* first) {
    Quad<D> runs = gather_runs(d, values);
    if (w_first) {
        const Quad<D> q = transpose(d, runs);
        runs = transpose(d, {q.y, q.z, q.w, q.x});
    }
    return exchange_runs(d, runs, first);
}

/// Gives the lanes that have changed.
template <Channel Part, class D>
HWY_INLINE Lanes fill_block(LocalBlock& block, const std::uint32_t* nodes, std::uint32_t first,
                            const Values& values) {
    const D d;
    const hn::RebindToUnsigned<D> bits;
    const auto* const data = static_cast<const std::byte*>(values.data);
    unsigned same = 0;
    HWY_UNROLL(2)
    for (std::size_t place = 0; place < block_size; place += width<D>) {
        std::size_t offsets[width<D>];
        const std::uint32_t* const part = nodes + to_lane(place);
        HWY_UNROLL(16)
        for (std::size_t i = 0; i < width<D>; ++i) {
            offsets[i] = (part[to_lane(i)] - first) * values.stride;
        }
        auto difference =
            exchange_axes(d, gather_quads(d, ValuesAt{data, offsets}),
                          Part == Channel::scale ? block.scales : block.translations, place);
        if constexpr (Part == Channel::transform) {
            // From the float before the scale, so as not to read past the end of a value.
            const Quad<D> end =
                gather_quads(d, ValuesAt{data + values.scale_offset - sizeof(float), offsets});
            difference = hn::Or(
                difference,
                hn::Or(exchange_axes(d, {end.y, end.z, end.w, end.x}, block.scales, place),
                       exchange_rotations(d, {data + values.rotation_offset, offsets},
                                          values.w_first, block.rotations + to_lane(place))));
        }
        same |= true_lanes(bits, hn::BitCast(bits, difference) == hn::Zero(bits)) << place;
    }
    return places_to_lanes(~same);
}

template <Channel Part, class D>
HWY_NOINLINE void fill_parts(std::span<BlockFill> fills, const std::uint32_t* nodes,
                             std::uint32_t first, const Values& given, LocalBlock* locals) {
    constexpr std::size_t fills_ahead = 4, values_ahead = 2048;
    const Values values = given;
    const auto* const data = static_cast<const std::byte*>(values.data);
    constexpr std::size_t offset = Part == Channel::scale ? offsetof(LocalBlock, scales) : 0;
    constexpr std::size_t bytes =
        block_size * (Part == Channel::transform ? sizeof(Trs) : sizeof(Float3));
    for (std::size_t i = 0; i < fills.size(); ++i) {
        // The hardware follows neither the jumps between levels nor the loads of single values.
        if (i + fills_ahead < fills.size()) {
            const std::size_t next = fills[i + fills_ahead].block;
            prefetch(nodes + next * block_size);
            prefetch(reinterpret_cast<const char*>(locals + next) + offset, bytes);
        }
        // Also past the end, since the next call most often goes on from there.
        prefetch_far(data, (i * block_size + values_ahead) * values.stride, bytes);
        BlockFill& fill = fills[i];
        const std::uint32_t* const block_nodes = nodes + std::size_t{fill.block} * block_size;
        const Lanes covered =
            lanes_in_run<D>(block_nodes, first, static_cast<std::uint32_t>(values.count));
        if (without(covered, fill.left) == all_lanes) {
            fill.changed = fill_block<Part, D>(locals[fill.block], block_nodes, first, values);
        } else {
            fill.left = covered;
        }
    }
}

template <class D>
void fill_blocks(std::span<BlockFill> fills, const std::uint32_t* nodes, std::uint32_t first,
                 const Values& values, LocalBlock* locals) {
    switch (values.channel) {
        case Channel::translation:
            return fill_parts<Channel::translation, D>(fills, nodes, first, values, locals);
        case Channel::scale:
            return fill_parts<Channel::scale, D>(fills, nodes, first, values, locals);
        default: return fill_parts<Channel::transform, D>(fills, nodes, first, values, locals);
    }
}

template <class D>
Lanes shift_ticks(const LocalBlock& now, LocalBlock& latest, LocalBlock& previous) {
    const D d;
    const hn::RebindToUnsigned<D> bits;
    const auto shift = [&](std::size_t offset) HWY_ATTR {
        float* const stored = reinterpret_cast<float*>(&latest) + offset;
        hn::Store(hn::Load(d, stored), d, reinterpret_cast<float*>(&previous) + offset);
        return exchange(d, hn::Load(d, reinterpret_cast<const float*>(&now) + offset), stored);
    };
    constexpr std::size_t axes = offsetof(LocalBlock, rotations) / sizeof(float),
                          step = width<D> == 1 ? 1 : block_size;
    unsigned same = 0;
    for (std::size_t place = 0; place < block_size; place += width<D>) {
        const std::size_t first = axes + 4 * to_lane(place);
        auto difference = any_bits<D>(
            {shift(first), shift(first + step), shift(first + 2 * step), shift(first + 3 * step)});
        HWY_UNROLL(6)
        for (std::size_t axis = 0; axis < axes; axis += block_size) {
            difference = hn::Or(difference, shift(axis + place));
        }
        same |= true_lanes(bits, hn::BitCast(bits, difference) == hn::Zero(bits)) << place;
    }
    return places_to_lanes(~same);
}

template <class D>
std::uint64_t in_first_lane(const std::uint64_t* entries) {
    const hn::CappedTag<std::uint64_t, (width<D> + 1) / 2> d;
    std::uint64_t found = 0;
    HWY_UNROLL(16)
    for (std::size_t i = 0; i < 64; i += width<decltype(d)>) {
        const auto lanes = hn::And(hn::LoadU(d, entries + i), hn::Set(d, block_size - 1));
        found |= std::uint64_t{true_lanes(d, lanes == hn::Zero(d))} << i;
    }
    return found;
}

}  // namespace orrery::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
