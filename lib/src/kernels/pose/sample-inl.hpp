// Interpolating keys and ticks, with the tracks of one character side by side. Highway
// includes this file once for each target.
//
// Each step takes as many values as a vector has lanes. They stay as they lie, in four runs of a
// vector each; only the weights have one value in each lane, and are spread over the runs.

#if defined(ORRERY_SAMPLE_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef ORRERY_SAMPLE_INL
#undef ORRERY_SAMPLE_INL
#else
#define ORRERY_SAMPLE_INL
#endif

#include "kernels/pose/poses.hpp"
#include "kernels/simd/blend-inl.hpp"
#include "kernels/simd/quads-inl.hpp"

#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace orrery::detail::HWY_NAMESPACE {

HWY_INLINE const float* floats(const Float4* first) {
    return reinterpret_cast<const float*>(first);
}
HWY_INLINE float* floats(Float4* first) { return reinterpret_cast<float*>(first); }

/// With this, all that depends on the weight alone is worked out once.
struct OneWeight {
    float weight;

    template <class D>
    HWY_INLINE hn::Vec<D> operator()(D d, std::size_t /*first*/) const {
        return hn::Set(d, weight);
    }
};

/// In the order in which `load_quads` gives the rotations that they go with.
struct EachWeight {
    const float* weights;

    template <class D>
    HWY_INLINE hn::Vec<D> operator()(D d, std::size_t first) const {
        if constexpr (width<D> <= 4) {
            return hn::LoadU(d, weights + first);
        } else {
            const hn::RebindToSigned<D> numbers;
            const auto lane = hn::Iota(numbers, 0);
            const auto source =
                hn::And(lane, hn::Set(numbers, 3)) * hn::Set(numbers, width<D> / 4) +
                hn::ShiftRight<2>(lane);
            return hn::TableLookupLanes(hn::LoadU(d, weights + first),
                                        hn::IndicesFromVec(d, source));
        }
    }
};

/// Results that go side by side.
struct InOrder {
    Float4* out;

    template <int Run, class D>
    HWY_INLINE void store(D d, hn::Vec<D> run, std::size_t first) const {
        hn::StoreU(run, d, floats(out + first) + Run * width<D>);
    }
};

/// Results that go to their tracks' places in a page.
struct AtPlaces {
    Float4* out;
    const std::uint8_t* places;

    HWY_INLINE float* operator()(std::size_t track) const { return floats(out + places[track]); }

    template <int Run, class D>
    HWY_INLINE void store(D d, hn::Vec<D> run, std::size_t first) const {
        if constexpr (width<D> == 1) {
            hn::Store(run, d, (*this)(first) + Run);
        } else {
            store_groups<1>(d, run, *this, first + Run * width<D> / 4);
        }
    }
};

template <class D>
HWY_INLINE Quad<D> load_runs(D d, const Float4* first) {
    const float* const numbers = floats(first);
    return {hn::LoadU(d, numbers), hn::LoadU(d, numbers + width<D>),
            hn::LoadU(d, numbers + 2 * width<D>), hn::LoadU(d, numbers + 3 * width<D>)};
}

/// For each number of a run, the weight of the value that it belongs to.
template <int Run, class D>
HWY_INLINE hn::Vec<D> spread(hn::Vec<D> weights) {
    return hn::Broadcast<Run % width<D>>(weights);
}

struct ShortWay {
    template <class D>
    HWY_INLINE Shares<D> operator()(D d, hn::Vec<D> cosine, hn::Vec<D> weight,
                                    std::size_t /*first*/) const {
        return slerp_shares(d, cosine, weight);
    }
};

/// Only the products are transposed, and never the quaternions.
template <class D, class Out, class Way = ShortWay>
HWY_INLINE void slerp_step(D d, const Quad<D>& a, const Quad<D>& b, hn::Vec<D> weights,
                           const Out out, std::size_t first, const Way way = {}) {
    const Quad<D> products = transpose(d, {a.x * b.x, a.y * b.y, a.z * b.z, a.w * b.w});
    const auto [of_a, of_b] =
        way(d, (products.x + products.y) + (products.z + products.w), weights, first);
    out.template store<0>(d, a.x * spread<0, D>(of_a) + b.x * spread<0, D>(of_b), first);
    out.template store<1>(d, a.y * spread<1, D>(of_a) + b.y * spread<1, D>(of_b), first);
    out.template store<2>(d, a.z * spread<2, D>(of_a) + b.z * spread<2, D>(of_b), first);
    out.template store<3>(d, a.w * spread<3, D>(of_a) + b.w * spread<3, D>(of_b), first);
}

template <class D, class WeightsFrom, class Out, class Way>
HWY_INLINE void slerp_runs(const Float4* from, const Float4* to, const WeightsFrom weights_from,
                           const Out out, std::size_t count, const Way way) {
    const D d;
    for (std::size_t first = 0; first < count; first += width<D>) {
        slerp_step(d, load_runs(d, from + first), load_runs(d, to + first), weights_from(d, first),
                   out, first, way);
    }
}

/// Exact at both ends, and where the two are equal.
template <bool MayBeOne, class D>
HWY_INLINE hn::Vec<D> lerp(D d, hn::Vec<D> a, hn::Vec<D> b, hn::Vec<D> weight) {
    // Not a + (b - a) * weight, which would lose the sign of a zero.
    const auto between = a - (a - b) * weight;
    return MayBeOne ? hn::IfThenElse(weight == hn::Set(d, 1.0F), b, between) : between;
}

template <bool MayBeOne, class D, class Out>
HWY_INLINE void lerp_step(D d, const Quad<D>& a, const Quad<D>& b, hn::Vec<D> weights,
                          const Out out, std::size_t first) {
    out.template store<0>(d, lerp<MayBeOne>(d, a.x, b.x, spread<0, D>(weights)), first);
    out.template store<1>(d, lerp<MayBeOne>(d, a.y, b.y, spread<1, D>(weights)), first);
    out.template store<2>(d, lerp<MayBeOne>(d, a.z, b.z, spread<2, D>(weights)), first);
    out.template store<3>(d, lerp<MayBeOne>(d, a.w, b.w, spread<3, D>(weights)), first);
}

template <bool MayBeOne, class D, class WeightsFrom, class Out>
HWY_INLINE void lerp_runs(const Float4* from, const Float4* to, const WeightsFrom weights_from,
                          const Out out, std::size_t count) {
    const D d;
    for (std::size_t first = 0; first < count; first += width<D>) {
        lerp_step<MayBeOne>(d, load_runs(d, from + first), load_runs(d, to + first),
                            weights_from(d, first), out, first);
    }
}

template <class D, class Out, class Way = ShortWay>
HWY_INLINE void slerp_values(const Float4* from, const Float4* to, Weights weights, Out out,
                             std::size_t count, Way way = {}) {
    weights.each != nullptr ? slerp_runs<D>(from, to, EachWeight{weights.each}, out, count, way)
                            : slerp_runs<D>(from, to, OneWeight{weights.all}, out, count, way);
}

template <class D, class Out>
HWY_INLINE void lerp_values(const Float4* from, const Float4* to, Weights weights, Out out,
                            std::size_t count) {
    if (weights.each != nullptr) {
        lerp_runs<true, D>(from, to, EachWeight{weights.each}, out, count);
    } else if (weights.all == 1) {
        lerp_runs<true, D>(from, to, OneWeight{1}, out, count);
    } else {
        lerp_runs<false, D>(from, to, OneWeight{weights.all}, out, count);
    }
}

template <class D>
void sample_vectors(const KeyPairs& keys, PosePage& out) {
    lerp_values<D>(keys.before, keys.after, keys.fractions, AtPlaces{out.values, keys.places},
                   keys.count);
}

template <class D>
void sample_rotations(const KeyPairs& keys, PosePage& out) {
    slerp_values<D>(keys.before, keys.after, keys.fractions, AtPlaces{out.values, keys.places},
                    keys.count);
}

template <class D>
void blend_ticks(const PosePage& previous, PosePage& latest, float fraction,
                 const JointSets& joints) {
    const D d;
    const auto weight = hn::Set(d, fraction);
    const auto for_each_vector = [&](std::size_t property, const auto& blend) HWY_ATTR {
        constexpr JointSet in_vector = (JointSet{1} << width<D>)-1;
        for (std::size_t first = 0; first < page_joints; first += width<D>) {
            if ((joints[property] >> first & in_vector) != 0) {
                blend(floats(previous.of(property) + first), floats(latest.of(property) + first));
            }
        }
    };
    for_each_vector(translation_part, [&](const float* start, float* end) HWY_ATTR {
        for (std::size_t i = 0; i < 4 * width<D>; i += width<D>) {
            hn::Store(blend_translations(hn::Load(d, start + i), hn::Load(d, end + i), weight), d,
                      end + i);
        }
    });
    for_each_vector(scale_part, [&](const float* start, float* end) HWY_ATTR {
        for (std::size_t i = 0; i < 4 * width<D>; i += width<D>) {
            hn::Store(blend_scales(d, hn::Load(d, start + i), hn::Load(d, end + i), weight), d,
                      end + i);
        }
    });
    for_each_vector(rotation_part, [&](const float* start, float* end) HWY_ATTR {
        store_quads(d,
                    blend_rotations(d, load_quads(d, start, width<D>), load_quads(d, end, width<D>),
                                    weight),
                    end, width<D>);
    });
}

}  // namespace orrery::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
