// Checks of whole runs of a caller's input. Highway includes this file once for each target.

#if defined(ORRERY_CHECK_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef ORRERY_CHECK_INL
#undef ORRERY_CHECK_INL
#else
#define ORRERY_CHECK_INL
#endif

#include "kernels/kernels.hpp"
#include "kernels/simd/quads-inl.hpp"
#include "maths/input.hpp"
#include "memory/prefetch.hpp"

#include <hwy/highway.h>

#include <limits>

HWY_BEFORE_NAMESPACE();
namespace orrery::detail::HWY_NAMESPACE {

/// Groups that lie `stride` bytes apart.
struct Spaced {
    const std::byte* first;
    std::size_t stride;

    HWY_INLINE const float* operator()(std::size_t lane) const {
        return reinterpret_cast<const float*>(first + lane * stride);
    }
};

/// One quaternion for each lane, in any order.
template <class D>
HWY_INLINE Quad<D> load_rotations(D d, const Spaced& groups) {
    if (width<D> == 1 || groups.stride == sizeof(Quat)) {
        return load_quads(d, groups(0), width<D>);
    }
    return gather_quads(d, groups);
}

template <class D>
HWY_INLINE hn::Mask<D> safely_unit(D d, const Quad<D>& q) {
    // The tolerance is 1e-6 on the squared length, of which rounding may hide 2e-7.
    return hn::Abs(dot(q, q) - hn::Set(d, 1.0F)) <= hn::Set(d, 7.5e-7F);
}

template <class D>
HWY_INLINE hn::Mask<D> finite_lanes(D d, hn::Vec<D> values) {
    return hn::Abs(values) <= hn::Set(d, std::numeric_limits<float>::max());
}

template <class D>
bool surely_unit(const std::byte* first, std::size_t stride, std::size_t count) {
    const D d;
    constexpr std::size_t ahead = 128;
    auto unit = hn::Zero(d) == hn::Zero(d);
    std::size_t i = 0;
    for (; i + width<D> <= count; i += width<D>) {
        if (i + ahead + width<D> <= count) {
            prefetch(first + (i + ahead) * stride, width<D> * sizeof(Quat));
        }
        unit = hn::And(unit, safely_unit(d, load_rotations(d, {first + i * stride, stride})));
    }
    if constexpr (width<D> != 1) {
        if (i < count && !surely_unit<OneLane>(first + i * stride, stride, count - i)) {
            return false;
        }
    }
    return hn::AllTrue(d, unit);
}

template <class D>
bool all_finite(const std::byte* first, std::size_t count) {
    const D d;
    const auto* const values = reinterpret_cast<const float*>(first);
    auto passed = hn::Zero(d) == hn::Zero(d);
    std::size_t i = 0;
    HWY_UNROLL(2)
    for (; i + width<D> <= count; i += width<D>) {
        passed = hn::And(passed, finite_lanes(d, hn::LoadU(d, values + i)));
    }
    if constexpr (width<D> != 1) {
        if (!all_finite<OneLane>(first + i * sizeof(float), count - i)) {
            return false;
        }
    }
    return hn::AllTrue(d, passed);
}

template <class D>
HWY_INLINE Quad<D> add_quads(const Quad<D>& a, const Quad<D>& b) {
    return {a.x + b.x, a.y + b.y, a.z + b.z, a.w + b.w};
}

template <class D>
bool surely_storable(const Values& transforms) {
    const D d;
    const auto* first = static_cast<const std::byte*>(transforms.data);
    const std::size_t stride = transforms.stride;
    constexpr std::size_t ahead = 192;
    // A sum is finite only if all its terms are. These are of the four floats at each end of a
    // transform, and the one among them that is not of the vector is dropped afterwards.
    const auto zero = hn::Zero(d);
    Quad<D> starts{zero, zero, zero, zero}, ends = starts;
    auto passed = zero == hn::Zero(d);
    std::size_t left = transforms.count;
    for (; left >= width<D>; left -= width<D>) {
        const std::byte* const values = first + (transforms.count - left) * stride;
        for (std::size_t line = 0; line < width<D> * sizeof(Trs); line += cache_line) {
            prefetch_past(values, ahead * stride + line);
        }
        starts = add_quads(starts, gather_runs(d, Spaced{values, stride}));
        ends = add_quads(
            ends, gather_runs(d, Spaced{values + transforms.scale_offset - sizeof(float), stride}));
        passed = hn::And(
            passed,
            safely_unit(d, gather_quads(d, Spaced{values + transforms.rotation_offset, stride})));
    }
    if constexpr (width<D> != 1) {
        if (left != 0 &&
            !surely_storable<OneLane>(slice(transforms, transforms.count - left, left))) {
            return false;
        }
    }
    starts = transpose(d, starts);
    ends = transpose(d, ends);
    return hn::AllTrue(d, hn::And(passed, finite_lanes(d, (starts.x + starts.y + starts.z) +
                                                              (ends.y + ends.z + ends.w))));
}

template <class D>
bool handles_match(const std::uint64_t* nodes, const std::uint64_t* entries, std::size_t count) {
    using Pairs = hn::CappedTag<std::uint64_t, (width<D> + 1) / 2>;
    const Pairs d;
    constexpr std::size_t step = width<Pairs>;
    constexpr std::size_t ahead = 32 * cache_line;
    const auto one = hn::Set(d, 1);
    auto index = hn::Iota(d, static_cast<std::uint32_t>(nodes[0]));
    // No bit in the low half of `strays` is set unless an index is out of turn, and no bit
    // of `slots` from 31 up unless a generation differs or a slot is 0.
    auto strays = hn::Zero(d), slots = hn::Zero(d);
    std::size_t i = 0;
    for (; i + step <= count; i += step) {
        // Also past the end, since the next call most often goes on from there.
        prefetch_past(nodes + i, ahead);
        prefetch_past(entries + i, ahead);
        const auto generation = hn::LoadU(d, nodes + i) - index;
        strays = hn::Or(strays, generation);
        slots = hn::Or(slots, hn::LoadU(d, entries + i) - generation - one);
        index = index + hn::Set(d, step);
    }
    if constexpr (step != 1) {
        if (i < count && (static_cast<std::uint32_t>(nodes[i] - nodes[0]) != i ||
                          !handles_match<OneLane>(nodes + i, entries + i, count - i))) {
            return false;
        }
    }
    return hn::AllTrue(d,
                       hn::Or(hn::ShiftLeft<32>(strays), hn::ShiftRight<31>(slots)) == hn::Zero(d));
}

}  // namespace orrery::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
