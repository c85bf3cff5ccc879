// Moves between packed worlds, which lie anywhere, and vectors with one world in each lane, two
// numbers at a time. Highway includes this file once for each target.

#if defined(ORRERY_PACKED_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef ORRERY_PACKED_INL
#undef ORRERY_PACKED_INL
#else
#define ORRERY_PACKED_INL
#endif

#include "kernels/hierarchy/double_work.hpp"
#include "kernels/simd/wide-inl.hpp"

#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace orrery::detail::HWY_NAMESPACE::wide {

/// The addresses of a vector's worlds.
template <class D, class Number>
struct Scattered {
    Number* worlds[width<D>];

    /// Of lanes `lane`, `lane + 2` and so on.
    template <class Part>
    HWY_INLINE hn::Vec<Part> load_pairs(Part part, std::size_t lane, std::size_t number) const {
#if HWY_TARGET != HWY_SCALAR
        if constexpr (2 < width<Part>) {
            const hn::Half<Part> half;
            return hn::Combine(part, load_pairs(half, lane + width<Part> / 2, number),
                               load_pairs(half, lane, number));
        }
#endif
        return hn::LoadU(part, worlds[lane] + number);
    }

    template <class Part>
    HWY_INLINE void store_pairs(Part part, hn::Vec<Part> pairs, std::size_t lane,
                                std::size_t number) const {
        if constexpr (width<Part> <= 2) {
            hn::StoreU(pairs, part, worlds[lane] + number);
#if HWY_TARGET != HWY_SCALAR
        } else {
            const hn::Half<Part> half;
            store_pairs(half, hn::LowerHalf(half, pairs), lane, number);
            store_pairs(half, hn::UpperHalf(half, pairs), lane + width<Part> / 2, number);
#endif
        }
    }

    HWY_INLINE void get(D d, std::size_t number, hn::Vec<D>& first, hn::Vec<D>& second) const {
        if constexpr (width<D> == 1) {
            first = load_pairs(d, 0, number);
            second = load_pairs(d, 0, number + 1);
#if HWY_TARGET != HWY_SCALAR
        } else {
            const auto even = load_pairs(d, 0, number), odd = load_pairs(d, 1, number);
            first = hn::InterleaveLower(d, even, odd);
            second = hn::InterleaveUpper(d, even, odd);
#endif
        }
    }

    HWY_INLINE void set(D d, std::size_t number, hn::Vec<D> first, hn::Vec<D> second) const {
        if constexpr (width<D> == 1) {
            store_pairs(d, first, 0, number);
            store_pairs(d, second, 0, number + 1);
#if HWY_TARGET != HWY_SCALAR
        } else {
            store_pairs(d, hn::InterleaveLower(d, first, second), 0, number);
            store_pairs(d, hn::InterleaveUpper(d, first, second), 1, number);
#endif
        }
    }
};

template <class D>
struct Orientation {
    Quad<D> rotation;
    Bits<D> mirrored;
};

/// The parents of one vector.
template <class D>
class Parents {
public:
    HWY_INLINE Parents(const ParentWorlds& parents, std::size_t place) {
        HWY_UNROLL(8)
        for (std::size_t i = 0; i < width<D>; ++i) {
            from_.worlds[i] = reinterpret_cast<const double*>(parents[to_lane(place) + to_lane(i)]);
        }
    }

    HWY_INLINE Quad<D> row(D d, std::size_t number) const {
        Quad<D> q;
        from_.get(d, 4 * number, q.x, q.y);
        from_.get(d, 4 * number + 2, q.z, q.w);
        return q;
    }

    HWY_INLINE Quad<D> rotation(D d) const { return row(d, 3); }

    HWY_INLINE Orientation<D> orientation(D d) const {
        hn::Vec<D> w_again, mirrored;
        from_.get(d, 15, w_again, mirrored);
        return {rotation(d), hn::BitCast(hn::RebindToUnsigned<D>(), mirrored)};
    }

private:
    static_assert(sizeof(PackedWorld) == 17 * sizeof(double));

    Scattered<D, const double> from_;
};

/// Where the worlds of one vector go.
template <class D>
class Places {
public:
    /// The lanes that are not stored go to `unwanted`.
    HWY_INLINE Places(const DoubleWork& work, std::size_t place, double* unwanted) {
        HWY_UNROLL(8)
        for (std::size_t i = 0; i < width<D>; ++i) {
            const std::size_t lane = to_lane(place) + to_lane(i);
            to_.worlds[i] = (work.stored >> lane & 1) != 0
                                ? reinterpret_cast<double*>(work.places[lane])
                                : unwanted;
        }
    }

    HWY_INLINE void set_row(D d, std::size_t number, const Quad<D>& q) const {
        to_.set(d, 4 * number, q.x, q.y);
        to_.set(d, 4 * number + 2, q.z, q.w);
    }

    HWY_INLINE void set_orientation(D d, const Orientation<D>& o) const {
        set_row(d, 3, o.rotation);
        to_.set(d, 15, o.rotation.w, hn::BitCast(d, o.mirrored));
    }

private:
    Scattered<D, double> to_;
};

}  // namespace orrery::detail::HWY_NAMESPACE::wide
HWY_AFTER_NAMESPACE();

#endif
