// The algebra of maths/algebra.hpp with one node in each lane of a vector of doubles. Each function
// does the operations of its namesake there in the same order, and so gives the same bits. Highway
// includes this file once for each target.

#if defined(ORRERY_WIDE_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef ORRERY_WIDE_INL
#undef ORRERY_WIDE_INL
#else
#define ORRERY_WIDE_INL
#endif

#include "kernels/hierarchy/compose-inl.hpp"
#include "kernels/simd/product-inl.hpp"
#include "kernels/simd/quads-inl.hpp"
#include "maths/algebra.hpp"

#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace orrery::detail::HWY_NAMESPACE::wide {

template <class D>
using Bits = hn::Vec<hn::RebindToUnsigned<D>>;

template <class D>
struct Vector {
    hn::Vec<D> x, y, z;
};

template <class D>
HWY_INLINE Vector<D> xyz(const Quad<D>& q) {
    return {q.x, q.y, q.z};
}

// Arithmetic

template <class D>
HWY_INLINE Vector<D> plus(const Vector<D>& a, const Vector<D>& b) {
    return {a.x + b.x, a.y + b.y, a.z + b.z};
}
template <class D>
HWY_INLINE Vector<D> times(const Vector<D>& a, const Vector<D>& b) {
    return {a.x * b.x, a.y * b.y, a.z * b.z};
}
template <class D>
HWY_INLINE Vector<D> scaled(const Vector<D>& v, hn::Vec<D> k) {
    return {v.x * k, v.y * k, v.z * k};
}
template <class D>
HWY_INLINE hn::Vec<D> inner(const Vector<D>& a, const Vector<D>& b) {
    return a.x * b.x + a.y * b.y + a.z * b.z;
}
template <class D>
HWY_INLINE Vector<D> cross(const Vector<D>& a, const Vector<D>& b) {
    return {a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}
template <class D>
HWY_INLINE Quad<D> product(const Quad<D>& a, const Quad<D>& b) {
    return {a.w * b.x + a.x * b.w + a.y * b.z - a.z * b.y,
            a.w * b.y + a.y * b.w + a.z * b.x - a.x * b.z,
            a.w * b.z + a.z * b.w + a.x * b.y - a.y * b.x,
            a.w * b.w - a.x * b.x - a.y * b.y - a.z * b.z};
}
template <class D>
HWY_INLINE Quad<D> inverse(const Quad<D>& q) {
    return {hn::Neg(q.x), hn::Neg(q.y), hn::Neg(q.z), q.w};
}
template <class D>
HWY_INLINE hn::Vec<D> length(const Quad<D>& q) {
    return hn::Sqrt(q.x * q.x + q.y * q.y + q.z * q.z + q.w * q.w);
}

/// For a quaternion that is not zero.
template <class D>
HWY_INLINE Quad<D> normalized(D d, const Quad<D>& q) {
    const auto one = hn::Set(d, 1.0), squares = q.x * q.x + q.y * q.y + q.z * q.z + q.w * q.w;
    const auto excess = squares - one;
    auto k = one - excess * (hn::Set(d, 0.5) - hn::Set(d, 0.375) * excess);
    if (const auto near_one = hn::Abs(excess) < hn::Set(d, most_excess);
        !hn::AllTrue(d, near_one)) {
        k = hn::IfThenElse(near_one, k, one / hn::Sqrt(squares));
    }
    return {q.x * k, q.y * k, q.z * k, q.w * k};
}

/// Of `to_basis`.
template <class D>
HWY_INLINE Vector<D> row_of(const RotationMatrix<D>& r, std::size_t row) {
    if (row == 0) {
        return {r.r00, r.r01, r.r02};
    }
    return row == 1 ? Vector<D>{r.r10, r.r11, r.r12} : Vector<D>{r.r20, r.r21, r.r22};
}

/// `mirrored` is as in a `PackedWorld`. A component changes sign if just one of the other two axes
/// is mirrored.
template <class D>
HWY_INLINE Quad<D> reflect(D d, const Quad<D>& q, Bits<D> mirrored) {
    const auto x = hn::BitCast(d, hn::ShiftLeft<63>(mirrored));
    const auto y = hn::BitCast(d, hn::ShiftLeft<63>(hn::ShiftRight<1>(mirrored)));
    const auto z = hn::BitCast(d, hn::ShiftLeft<63>(hn::ShiftRight<2>(mirrored)));
    return {hn::Xor(q.x, hn::Xor(y, z)), hn::Xor(q.y, hn::Xor(x, z)), hn::Xor(q.z, hn::Xor(x, y)),
            q.w};
}

// Choosing by lane

template <class D>
HWY_INLINE Vector<D> choose(hn::Mask<D> mask, const Vector<D>& yes, const Vector<D>& no) {
    return {hn::IfThenElse(mask, yes.x, no.x), hn::IfThenElse(mask, yes.y, no.y),
            hn::IfThenElse(mask, yes.z, no.z)};
}
template <class D>
HWY_INLINE Quad<D> choose(hn::Mask<D> mask, const Quad<D>& yes, const Quad<D>& no) {
    return {hn::IfThenElse(mask, yes.x, no.x), hn::IfThenElse(mask, yes.y, no.y),
            hn::IfThenElse(mask, yes.z, no.z), hn::IfThenElse(mask, yes.w, no.w)};
}

/// The bit in `Lanes` of each lane of the vector that starts at `place`.
template <class D>
HWY_INLINE Bits<D> lane_bits(D /*d*/, std::size_t place) {
    alignas(64) static constexpr std::uint64_t bits[block_size] = {
        0x1, 0x10, 0x100, 0x1000, 0x2, 0x20, 0x200, 0x2000,
        0x4, 0x40, 0x400, 0x4000, 0x8, 0x80, 0x800, 0x8000};
    static_assert(bits[1] == 1U << to_lane(1));
    return hn::Load(hn::RebindToUnsigned<D>(), bits + place);
}

template <class D>
HWY_INLINE hn::Mask<D> among(D d, Lanes lanes, std::size_t place) {
    return hn::RebindMask(
        d, hn::TestBit(hn::Set(hn::RebindToUnsigned<D>(), lanes), lane_bits(d, place)));
}

/// Collects the lanes that are set in masks: the reverse of `among`.
template <class D>
class LaneSet {
public:
    HWY_INLINE LaneSet() : bits_(hn::Zero(hn::RebindToUnsigned<D>())) {}

    HWY_INLINE void add(D d, hn::Mask<D> mask, std::size_t place) {
        bits_ = hn::Or(bits_, hn::IfThenElseZero(hn::RebindMask(hn::RebindToUnsigned<D>(), mask),
                                                 lane_bits(d, place)));
    }
    HWY_INLINE Lanes lanes() const {
        return static_cast<Lanes>(hn::GetLane(hn::SumOfLanes(hn::RebindToUnsigned<D>(), bits_)));
    }

private:
    Bits<D> bits_;
};

// Floats, which lie by place

template <class D>
HWY_INLINE hn::Vec<D> load(D d, const float* first) {
    return hn::PromoteTo(d, hn::LoadU(hn::Rebind<float, D>(), first));
}

template <class D>
HWY_INLINE hn::Vec<hn::Rebind<float, D>> narrow(D /*d*/, hn::Vec<D> v) {
    const hn::Rebind<float, D> df;
    if constexpr (width<D> == 1) {
        // Highway's portable form stops at the largest float, where the others give infinity.
        return hn::Set(df, static_cast<float>(hn::GetLane(v)));
    } else {
        return hn::DemoteTo(df, v);
    }
}

template <class D>
HWY_INLINE void store(D d, hn::Vec<D> v, float* first) {
    hn::StoreU(narrow(d, v), hn::Rebind<float, D>(), first);
}

template <class D>
HWY_INLINE Vector<D> load(D d, const float (&axes)[3][block_size], std::size_t place) {
    return {load(d, axes[0] + place), load(d, axes[1] + place), load(d, axes[2] + place)};
}

/// A block's groups of four floats, taken apart. In memory, lane i's lies at `first + 4 * i`.
struct alignas(64) Components {
    float values[4][block_size];

    template <class F>
    HWY_INLINE void read(F f, const float* first) {
        for (std::size_t place = 0; place < block_size; place += width<F>) {
            const Quad<F> q = load_quads(f, first + 4 * to_lane(place), block_size);
            hn::Store(q.x, f, values[0] + place);
            hn::Store(q.y, f, values[1] + place);
            hn::Store(q.z, f, values[2] + place);
            hn::Store(q.w, f, values[3] + place);
        }
    }

    template <class F>
    HWY_INLINE void write(F f, float* first) const {
        for (std::size_t place = 0; place < block_size; place += width<F>) {
            store_quads(f,
                        {hn::Load(f, values[0] + place), hn::Load(f, values[1] + place),
                         hn::Load(f, values[2] + place), hn::Load(f, values[3] + place)},
                        first + 4 * to_lane(place), block_size);
        }
    }

    template <class D>
    HWY_INLINE Quad<D> get(D d, std::size_t place) const {
        return {load(d, values[0] + place), load(d, values[1] + place), load(d, values[2] + place),
                load(d, values[3] + place)};
    }

    template <class D>
    HWY_INLINE void set(D d, const Quad<D>& q, std::size_t place) {
        store(d, q.x, values[0] + place);
        store(d, q.y, values[1] + place);
        store(d, q.z, values[2] + place);
        store(d, q.w, values[3] + place);
    }
};

/// Normalises the vectors that hold any of `lanes`.
template <class D>
HWY_INLINE void normalize(D d, const Components& rotations, Lanes lanes,
                          Quad<D> (&units)[block_size / width<D>]) {
    for (std::size_t place = 0; place < block_size; place += width<D>) {
        if (any_of(d, lanes, place)) {
            units[place / width<D>] = normalized(d, rotations.get(d, place));
        }
    }
}

}  // namespace orrery::detail::HWY_NAMESPACE::wide
HWY_AFTER_NAMESPACE();

#endif
