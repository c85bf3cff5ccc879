// Checks of whole runs of a caller's input. Highway includes this file once for each target.

#if defined(ORRERY_CHECK_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef ORRERY_CHECK_INL
#undef ORRERY_CHECK_INL
#else
#define ORRERY_CHECK_INL
#endif

#include "kernels/kernels.hpp"
#include "kernels/quads-inl.hpp"
#include "memory/prefetch.hpp"

#include <hwy/highway.h>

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
bool surely_unit(const std::byte* first, std::size_t stride, std::size_t count) {
    const D d;
    const auto one = hn::Set(d, 1.0F);
    // The tolerance is 1e-6 on the squared length, of which rounding may hide 2e-7.
    const auto margin = hn::Set(d, 7.5e-7F);
    constexpr std::size_t ahead = 128;
    auto unit = hn::Zero(d) < one;
    std::size_t i = 0;
    for (; i + width<D> <= count; i += width<D>) {
        if (i + ahead + width<D> <= count) {
            prefetch(first + (i + ahead) * stride, width<D> * sizeof(Quat));
        }
        const Quad<D> q = load_rotations(d, {first + i * stride, stride});
        unit = hn::And(unit, hn::Abs(dot(q, q) - one) <= margin);
    }
    if constexpr (width<D> != 1) {
        if (i < count && !surely_unit<OneLane>(first + i * stride, stride, count - i)) {
            return false;
        }
    }
    return hn::AllTrue(d, unit);
}

template <class D>
bool handles_match(const std::uint64_t* nodes, const std::uint64_t* entries, std::size_t count) {
    const hn::CappedTag<std::uint64_t, (width<D> + 1) / 2> d;
    constexpr std::size_t step = hn::MaxLanes(d);
    const auto one = hn::Set(d, 1);
    auto index = hn::Iota(d, static_cast<std::uint32_t>(nodes[0]));
    // No bit in the low half of `strays` is set unless an index is out of turn, and no bit
    // of `slots` from 31 up unless a generation differs or a slot is 0.
    auto strays = hn::Zero(d), slots = hn::Zero(d);
    std::size_t i = 0;
    for (; i + step <= count; i += step) {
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
