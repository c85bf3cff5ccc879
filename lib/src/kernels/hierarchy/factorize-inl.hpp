// Turns a caller's locals into the TRS that a hierarchy would store, with one local in each lane,
// in double precision. Highway includes this file once for each target.
//
// The bits must be those of `admit` and of `factorize` with no hint, so every sum here has the
// order that it has in maths/. A lane that needs any of their rare cases is left with a NaN.

#if defined(ORRERY_FACTORIZE_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef ORRERY_FACTORIZE_INL
#undef ORRERY_FACTORIZE_INL
#else
#define ORRERY_FACTORIZE_INL
#endif

#include "kernels/blocks.hpp"
#include "kernels/simd/quads-inl.hpp"
#include "kernels/simd/wide-inl.hpp"

#include <hwy/highway.h>

#include <limits>

HWY_BEFORE_NAMESPACE();
namespace orrery::detail::HWY_NAMESPACE {

/// Four floats for each place of a block.
using StagedQuads = float[4][block_size];

template <class D>
HWY_INLINE void store_narrowed(D /*d*/, hn::Vec<D> values, float* first) {
    const hn::Rebind<float, D> narrow;
    hn::Store(hn::DemoteTo(narrow, values), narrow, first);
}

template <class D>
HWY_INLINE void store_narrowed(D d, const Quad<D>& q, StagedQuads& to, std::size_t place) {
    store_narrowed(d, q.x, to[0] + place);
    store_narrowed(d, q.y, to[1] + place);
    store_narrowed(d, q.z, to[2] + place);
    store_narrowed(d, q.w, to[3] + place);
}

template <class D>
HWY_INLINE hn::Vec<D> sum_of_squares(const Quad<D>& q) {
    return q.x * q.x + q.y * q.y + q.z * q.z + q.w * q.w;
}

template <class D>
HWY_INLINE Quad<D> over_length(D d, const Quad<D>& q, hn::Vec<D> squares) {
    const auto factor = hn::Set(d, 1.0) / hn::Sqrt(squares);
    return {q.x * factor, q.y * factor, q.z * factor, q.w * factor};
}

/// Normalises those of the first `count` rotations that are not within 5e-7 of unit length.
template <class D>
HWY_NOINLINE void normalize_staged(StagedQuads& rotations, std::size_t count) {
    const D d;
    for (std::size_t place = 0; place < count; place += width<D>) {
        const Quad<D> q{
            load_widened(d, rotations[0] + place), load_widened(d, rotations[1] + place),
            load_widened(d, rotations[2] + place), load_widened(d, rotations[3] + place)};
        const auto squares = sum_of_squares(q);
        const auto unit = hn::Abs(squares - hn::Set(d, 1.0)) <= hn::Set(d, 1e-6);
        store_narrowed(d, either<D>(unit, q, over_length(d, q, squares)), rotations, place);
    }
}

template <class D>
HWY_INLINE Quad<D> rotation_of(D d, const wide::Vector<D>& x, const wide::Vector<D>& y,
                               const wide::Vector<D>& z) {
    const auto zero = hn::Zero(d), one = hn::Set(d, 1.0);
    const Quad<D> by_w{y.z - z.y, z.x - x.z, x.y - y.x, one + x.x + y.y + z.z},
        by_x{one + x.x - y.y - z.z, x.y + y.x, z.x + x.z, y.z - z.y},
        by_y{x.y + y.x, one - x.x + y.y - z.z, y.z + z.y, z.x - x.z},
        by_z{z.x + x.z, y.z + z.y, one - x.x - y.y + z.z, x.y - y.x};
    Quad<D> q =
        either<D>(hn::Max(by_w.w, by_x.x) < hn::Max(by_y.y, by_z.z),
                  either<D>(by_y.y < by_z.z, by_z, by_y), either<D>(by_w.w < by_x.x, by_x, by_w));
    q = over_length(d, q, sum_of_squares(q));
    // As `without_noise`.
    const auto clean = [](hn::Vec<D> part) HWY_ATTR {
        return hn::IfThenZeroElse(hn::Abs(part) < hn::Set(D(), rotation_noise), part);
    };
    q = {clean(q.x), clean(q.y), clean(q.z), clean(q.w)};
    return either<D>(q.w < zero, {zero - q.x, zero - q.y, zero - q.z, zero - q.w}, q);
}

/// The direction of one axis. Stores its length, and clears the lanes of `usual` where no float
/// holds that.
template <class D>
HWY_INLINE wide::Vector<D> unit_axis(D d, const StagedQuads& axes, std::size_t place,
                                     float* lengths, hn::Mask<D>& usual) {
    const wide::Vector<D> axis{load_widened(d, axes[0] + place), load_widened(d, axes[1] + place),
                               load_widened(d, axes[2] + place)};
    const auto size = hn::Sqrt(wide::inner(axis, axis));
    usual = hn::And(usual, size <= hn::Set(d, double{std::numeric_limits<float>::max()}));
    store_narrowed(d, size, lengths + place);
    return wide::scaled(axis, hn::Set(d, 1.0) / size);
}

/// Splits the first `count` of the bases, whose columns are `axes`.
template <class D>
HWY_NOINLINE void factorize_staged(const StagedQuads (&axes)[3], std::size_t count,
                                   StagedQuads& rotations, StagedQuads& scales) {
    const D d;
    for (std::size_t place = 0; place < count; place += width<D>) {
        const auto shear = hn::Set(d, 4e-6);
        auto usual = hn::Zero(d) < shear;
        wide::Vector<D> x = unit_axis(d, axes[0], place, scales[0], usual);
        wide::Vector<D> y = unit_axis(d, axes[1], place, scales[1], usual);
        wide::Vector<D> z = unit_axis(d, axes[2], place, scales[2], usual);
        usual = hn::And(
            hn::And(usual, hn::Abs(wide::inner(x, y)) <= shear),
            hn::And(hn::Abs(wide::inner(y, z)) <= shear, hn::Abs(wide::inner(z, x)) <= shear));
        usual = hn::And(usual, hn::Zero(d) < wide::inner(x, wide::cross(y, z)));
        Quad<D> rotation = rotation_of(d, x, y, z);
        rotation.w =
            hn::IfThenElse(usual, rotation.w, hn::Set(d, std::numeric_limits<double>::quiet_NaN()));
        store_narrowed(d, rotation, rotations, place);
    }
}

}  // namespace orrery::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
