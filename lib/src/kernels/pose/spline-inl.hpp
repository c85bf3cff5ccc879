// The parts of sampling that work in double precision: the fractions between keys, and cubic
// splines, where no product of floats then overflows. One track is in each lane. Highway includes
// this file once for each target.

#if defined(ORRERY_SPLINE_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef ORRERY_SPLINE_INL
#undef ORRERY_SPLINE_INL
#else
#define ORRERY_SPLINE_INL
#endif

#include "kernels/hierarchy/check-inl.hpp"
#include "kernels/pose/sample-inl.hpp"

#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace orrery::detail::HWY_NAMESPACE {

/// Not DemoteTo, which on the portable target turns an overflow into the largest float.
template <std::size_t Count>
HWY_INLINE void narrow_all(const double* numbers, float* out) {
    for (std::size_t i = 0; i < Count; ++i) {
        out[i] = static_cast<float>(numbers[i]);
    }
}

/// How much of `length` has passed since `start`, narrowed.
template <class Wide>
HWY_INLINE auto fraction_passed(Wide wide, hn::Vec<Wide> start, hn::Vec<Wide> length, double time) {
    const auto passed = hn::Max(hn::Set(wide, time) - start, hn::Zero(wide));
    const auto between = hn::Zero(wide) < length;
    const auto fraction = passed / hn::IfThenElse(between, length, hn::Set(wide, 1.0));
    return hn::DemoteTo(hn::Rebind<float, Wide>(), hn::IfThenElseZero(between, fraction));
}

template <class D>
void find_fractions(const float* before, const float* after, double time, std::size_t count,
                    double* seconds, float* fractions) {
    const Doubles<D> wide;
    const hn::Rebind<float, Doubles<D>> narrow;
    const std::size_t end = (count + width<D> - 1) / width<D> * width<D>;
    for (std::size_t track = 0; track < end; track += width<Doubles<D>>) {
        const auto start = load_widened(wide, before + track);
        const auto length = load_widened(wide, after + track) - start;
        hn::StoreU(length, wide, seconds + track);
        hn::StoreU(fraction_passed(wide, start, length, time), narrow, fractions + track);
    }
}

/// A value for each lane of `D`, as an array of each of its four numbers.
template <class D>
struct alignas(64) Numbers {
    HWY_INLINE Numbers(D d, const Float4* first) {
        const Quad<D> values =
            gather_quads(d, Spaced{reinterpret_cast<const std::byte*>(first), sizeof(Float4)});
        hn::Store(values.x, d, of[0]);
        hn::Store(values.y, d, of[1]);
        hn::Store(values.z, d, of[2]);
        hn::Store(values.w, d, of[3]);
    }

    float of[4][width<D>];
};

template <class D, bool Normalize>
HWY_INLINE void sample_spline_vector(const KeyPairs& keys, const Tangents& tangents,
                                     std::size_t first, PosePage& out) {
    using Wide = Doubles<D>;
    const D d;
    const Wide wide;
    const Numbers<D> before(d, keys.before + first), leaving(d, tangents.leaving + first);
    const Numbers<D> after(d, keys.after + first), arriving(d, tangents.arriving + first);
    alignas(64) double results[4 * width<D>] = {};

    for (std::size_t lane = 0; lane < width<D>; lane += width<Wide>) {
        const auto one = hn::Set(wide, 1.0);
        const auto seconds = hn::LoadU(wide, tangents.seconds + first + lane);
        const auto t = load_widened(wide, keys.fractions.each + first + lane), u = one - t;
        const auto of_after = t * t * (hn::Set(wide, 3.0) - (t + t)), of_before = one - of_after;
        const auto of_leaving = seconds * t * u * u, of_arriving = hn::Neg(seconds) * t * t * u;

        constexpr std::size_t numbers = Normalize ? 4 : 3;
        hn::Vec<Wide> sums[numbers];
        for (std::size_t i = 0; i < numbers; ++i) {
            sums[i] = of_before * load_widened(wide, before.of[i] + lane) +
                      of_leaving * load_widened(wide, leaving.of[i] + lane) +
                      of_arriving * load_widened(wide, arriving.of[i] + lane) +
                      of_after * load_widened(wide, after.of[i] + lane);
        }
        if constexpr (Normalize) {
            auto square =
                sums[0] * sums[0] + sums[1] * sums[1] + sums[2] * sums[2] + sums[3] * sums[3];
            // No sign is flipped, so the spline from q to -q passes through zero.
            if (const auto vanished = square == hn::Zero(wide); !hn::AllFalse(wide, vanished)) {
                for (std::size_t i = 0; i < numbers; ++i) {
                    const auto nearer = hn::IfThenElse(hn::Set(wide, 0.5) < t,
                                                       load_widened(wide, after.of[i] + lane),
                                                       load_widened(wide, before.of[i] + lane));
                    sums[i] = hn::IfThenElse(vanished, nearer, sums[i]);
                }
                square =
                    sums[0] * sums[0] + sums[1] * sums[1] + sums[2] * sums[2] + sums[3] * sums[3];
            }
            const auto factor = one / hn::Sqrt(square);
            for (auto& sum : sums) {
                sum = sum * factor;
            }
        }
        for (std::size_t i = 0; i < numbers; ++i) {
            hn::Store(sums[i], wide, results + i * width<D> + lane);
        }
    }
    alignas(64) float narrowed[4 * width<D>];
    narrow_all<4 * width<D>>(results, narrowed);
    scatter_quads(d, load_runs(d, reinterpret_cast<const Float4*>(narrowed)),
                  AtPlaces{out.values, keys.places + first});
}

template <class D>
void sample_splines(const KeyPairs& keys, const Tangents& tangents, bool normalize, PosePage& out) {
    for (std::size_t first = 0; first < keys.count; first += width<D>) {
        normalize ? sample_spline_vector<D, true>(keys, tangents, first, out)
                  : sample_spline_vector<D, false>(keys, tangents, first, out);
    }
}

}  // namespace orrery::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
