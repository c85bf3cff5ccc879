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

/// Averages `axis` with `dual * scale` in the `active` lanes, and raises `moved` to the change.
template <class D>
HWY_INLINE void average_axis(D d, hn::Mask<D> active, const wide::Vector<D>& dual, hn::Vec<D> scale,
                             wide::Vector<D>& axis, hn::Vec<D>& moved) {
    const auto half = hn::Set(d, 0.5);
    const wide::Vector<D> mean{(axis.x + dual.x * scale) * half, (axis.y + dual.y * scale) * half,
                               (axis.z + dual.z * scale) * half};
    moved = hn::Max(hn::Max(moved, hn::Abs(mean.x - axis.x)),
                    hn::Max(hn::Abs(mean.y - axis.y), hn::Abs(mean.z - axis.z)));
    axis = {hn::IfThenElse(active, mean.x, axis.x), hn::IfThenElse(active, mean.y, axis.y),
            hn::IfThenElse(active, mean.z, axis.z)};
}

/// For unit axes with no shear to speak of, which take two steps at most.
template <class D>
HWY_INLINE void to_nearest_rotation(D d, hn::Mask<D> active, wide::Vector<D>& x, wide::Vector<D>& y,
                                    wide::Vector<D>& z) {
    while (!hn::AllFalse(d, active)) {
        const wide::Vector<D> dual_x = wide::cross(y, z), dual_y = wide::cross(z, x),
                              dual_z = wide::cross(x, y);
        const auto scale = hn::Set(d, 1.0) / wide::inner(x, dual_x);
        auto moved = hn::Zero(d);
        average_axis(d, active, dual_x, scale, x, moved);
        average_axis(d, active, dual_y, scale, y, moved);
        average_axis(d, active, dual_z, scale, z, moved);
        active = hn::And(active, moved >= hn::Set(d, 1e-8));
    }
}

template <class D>
HWY_INLINE void keep_longer(const Quad<D>& other, Quad<D>& longest, hn::Vec<D>& squares) {
    const auto other_squares = sum_of_squares(other);
    const auto longer = squares < other_squares;
    longest = either<D>(longer, other, longest);
    squares = hn::IfThenElse(longer, other_squares, squares);
}

template <class D>
HWY_INLINE Quad<D> rotation_of(D d, const wide::Vector<D>& x, const wide::Vector<D>& y,
                               const wide::Vector<D>& z) {
    const auto zero = hn::Zero(d), one = hn::Set(d, 1.0);
    Quad<D> q{y.z - z.y, z.x - x.z, x.y - y.x, one + x.x + y.y + z.z};
    auto squares = sum_of_squares(q);
    keep_longer<D>({one + x.x - y.y - z.z, x.y + y.x, z.x + x.z, y.z - z.y}, q, squares);
    keep_longer<D>({x.y + y.x, one - x.x + y.y - z.z, y.z + z.y, z.x - x.z}, q, squares);
    keep_longer<D>({z.x + x.z, y.z + z.y, one - x.x - y.y + z.z, x.y - y.x}, q, squares);
    q = over_length(d, q, squares);
    q = either<D>(q.w < zero, {zero - q.x, zero - q.y, zero - q.z, zero - q.w}, q);
    // A new node keeps its own rotation where the matrix's is as good as the same.
    const auto turn = hn::Sqrt(sum_of_squares<D>({q.x, q.y, q.z, q.w - one}));
    return either<D>(turn < hn::Set(d, 1e-14), {zero, zero, zero, one}, q);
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
    return {axis.x / size, axis.y / size, axis.z / size};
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
        to_nearest_rotation(d, usual, x, y, z);
        Quad<D> rotation = rotation_of(d, x, y, z);
        rotation.w =
            hn::IfThenElse(usual, rotation.w, hn::Set(d, std::numeric_limits<double>::quiet_NaN()));
        store_narrowed(d, rotation, rotations, place);
    }
}

}  // namespace orrery::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
