// Interpolating between the rows of a clip. Highway includes this file once for each target.

#if defined(ORRERY_KEYS_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef ORRERY_KEYS_INL
#undef ORRERY_KEYS_INL
#else
#define ORRERY_KEYS_INL
#endif

#include "kernels/pose/mix-inl.hpp"

#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace orrery::detail::HWY_NAMESPACE {

/// The tracks that a strip has in one vector of joints. They are loaded side by side, and what
/// follows them in the row fills the other lanes.
template <class D, StripForm Form = StripForm::floats>
class StripLanes {
    static constexpr bool whole = Form == StripForm::whole;

public:
    HWY_INLINE StripLanes(const Strip& strip, std::size_t first)
        : strip_(strip),
          first_(first),
          size_(whole ? run_joints : strip.size),
          skipped_(whole || width<D> == run_joints || strip.size == run_joints
                       ? first
                       : hwy::PopCount(strip.joints & ((1U << first) - 1))) {}

    HWY_INLINE hn::Vec<D> load(const std::byte* row, std::size_t number) const {
        const std::size_t position = skipped_ + number * size_;
        if constexpr (Form == StripForm::integers) {
            const auto* const numbers = reinterpret_cast<const std::int16_t*>(row + strip_.offset);
            const auto narrow = hn::LoadU(hn::Rebind<std::int16_t, D>(), numbers + position);
            return hn::ConvertTo(D(), hn::PromoteTo(hn::RebindToSigned<D>(), narrow)) *
                   hn::Set(D(), strip_.unit);
        } else {
            return hn::LoadU(D(), reinterpret_cast<const float*>(row + strip_.offset) + position);
        }
    }

    HWY_INLINE Quad<D> load_rotations(const std::byte* row) const {
        return {load(row, 0), load(row, 1), load(row, 2), load(row, 3)};
    }

    /// The lanes that `load` fills with tracks.
    HWY_INLINE hn::Mask<D> in_use() const {
        return hn::FirstN(D(), hwy::PopCount(in_vector<D>(strip_.joints, first_)));
    }

    /// Moves values to the lanes of their joints in `out`.
    template <std::size_t Count>
    HWY_INLINE void spread(const hn::Vec<D> (&values)[Count], hn::Vec<D>* out) const {
        if constexpr (whole || width<D> == 1) {
            HWY_UNROLL(4)
            for (std::size_t i = 0; i < Count; ++i) {
                out[i] = values[i];
            }
        } else {
            const hn::RebindToSigned<D> numbers;
            auto tracks = hn::PromoteTo(
                numbers, hn::LoadU(hn::Rebind<std::uint8_t, D>(), strip_.tracks + first_));
            if constexpr (width<D> != run_joints) {
                tracks = hn::And(tracks - hn::Set(numbers, static_cast<std::int32_t>(skipped_)),
                                 hn::Set(numbers, width<D> - 1));
            }
            const auto own = mask_of(D(), strip_.joints, first_);
            const auto sources = hn::IndicesFromVec(D(), tracks);
            HWY_UNROLL(4)
            for (std::size_t i = 0; i < Count; ++i) {
                out[i] = hn::IfThenElse(own, hn::TableLookupLanes(values[i], sources), out[i]);
            }
        }
    }

private:
    const Strip& strip_;
    std::size_t first_, size_, skipped_;
};

/// Interpolates the keys of one vector of a run's joints. Each `out` keeps its other lanes.
template <class D>
struct KeySampler {
    std::size_t run, first;
    const PoseRun* rest = nullptr;  ///< For what is not keyed, unless the constants have that.

    HWY_INLINE bool has(JointSet joints) const { return in_vector<D>(joints, first) != 0; }

    template <StripForm Form>
    HWY_INLINE void lerp_rows(const Strip& strip, const RowPair& rows, hn::Vec<D>* out) const {
        const StripLanes<D, Form> lanes(strip, first);
        const auto value = [&](std::size_t i) HWY_ATTR {
            return lerp(lanes.load(rows.before, i), lanes.load(rows.after, i),
                        hn::Set(D(), rows.fraction));
        };
        lanes.spread({value(0), value(1), value(2)}, out);
    }

    template <StripForm Form>
    HWY_INLINE void slerp_rows(const Strip& strip, const RowPair& rows, hn::Vec<D>* out) const {
        const D d;
        const StripLanes<D, Form> lanes(strip, first);
        const Quad<D> a = lanes.load_rotations(rows.before);
        const Quad<D> gap = minus(a, lanes.load_rotations(rows.after));
        const auto square = dot(gap, gap), fraction = hn::Set(d, rows.fraction);
        Quad<D> q =
            minus(scaled(a, hn::Set(d, 1.0F) + square * power_series(d, square, rows.of_both)),
                  scaled(gap, fraction + square * power_series(d, square, rows.of_after)));
        if (HWY_UNLIKELY((rows.far_runs >> run % 32 & 1) != 0)) {
            q = either(hn::Set(d, close_square) < square, slerp_across(d, a, gap, square, fraction),
                       q);
        }
        if constexpr (Form == StripForm::integers) {
            q = renormalized(d, q);
        }
        lanes.spread({q.x, q.y, q.z, q.w}, out);
    }

    template <StripForm Form>
    HWY_INLINE void between_rows(bool rotations, const Strip& strip, const RowPair& rows,
                                 hn::Vec<D>* out) const {
        rotations ? slerp_rows<Form>(strip, rows, out) : lerp_rows<Form>(strip, rows, out);
    }

    /// For a strip that needs spreading.
    HWY_INLINE void between_rows(bool rotations, const Strip& strip, const RowPair& rows,
                                 hn::Vec<D>* out) const {
        strip.form == StripForm::integers
            ? between_rows<StripForm::integers>(rotations, strip, rows, out)
            : between_rows<StripForm::floats>(rotations, strip, rows, out);
    }

    /// Of any length but zero, which gives `otherwise`.
    static HWY_INLINE Quad<D> to_unit(const Quad<D>& q, const Quad<D>& otherwise) {
        const D d;
        // Divided by its size first, so that no square overflows or vanishes.
        const auto size =
            hn::Max(hn::Max(hn::Abs(q.x), hn::Abs(q.y)), hn::Max(hn::Abs(q.z), hn::Abs(q.w)));
        const Quad<D> small{q.x / size, q.y / size, q.z / size, q.w / size};
        const auto square = dot(small, small);
        return either(hn::Set(d, 0.5F) < square, scaled(small, hn::Set(d, 1.0F) / hn::Sqrt(square)),
                      otherwise);
    }

    HWY_INLINE void spline_rows(bool rotations, const OtherStrip& strip, KeySpan span,
                                hn::Vec<D>* out) const {
        const D d;
        const StripLanes<D> lanes(strip, first);
        const std::size_t size = strip.table->row_size;
        const std::byte* const before = strip.table->rows() + (3 * span.key + 1) * size;
        const std::byte* const after = span.fraction != 0 ? before + 3 * size : before;
        const double t = span.fraction, u = 1 - t;
        const double reach = t != 0 ? strip.table->timeline.seconds_after(span.key) * t * u : 0;
        const auto share = [](double amount)
                               HWY_ATTR { return hn::Set(D(), static_cast<float>(amount)); };
        const auto of_after = share(t * t * (3 - 2 * t));
        const auto of_leaving = share(reach * u), of_arriving = share(reach * t);
        const auto value = [&](std::size_t i) HWY_ATTR {
            return lerp(lanes.load(before, i), lanes.load(after, i), of_after) -
                   (lanes.load(after - size, i) * of_arriving -
                    lanes.load(before + size, i) * of_leaving);
        };
        if (!rotations) {
            return lanes.spread({value(0), value(1), value(2)}, out);
        }
        // No sign is flipped, so the spline from q to -q passes through zero.
        const Quad<D> given{value(0), value(1), value(2), value(3)};
        const auto square = dot(given, given);
        const auto usual = hn::And(hn::Set(d, 1e-20F) < square, square < hn::Set(d, 1e20F));
        Quad<D> q = scaled(given, hn::Set(d, 1.0F) / hn::Sqrt(square));
        if (HWY_UNLIKELY(!hn::AllFalse(d, hn::AndNot(usual, lanes.in_use())))) {
            const Quad<D> zero{hn::Zero(d), hn::Zero(d), hn::Zero(d), hn::Zero(d)};
            q = either(
                usual, q,
                to_unit(given, to_unit(lanes.load_rotations(t > 0.5 ? after : before), zero)));
        }
        lanes.spread({q.x, q.y, q.z, q.w}, out);
    }

    template <std::size_t Property>
    HWY_INLINE void sample(const ClipRun& keys, const RowPair& rows, hn::Vec<D>* out) const {
        const Strip& strip = keys.main[Property];
        constexpr std::size_t count = numbers_in(Property);
        if (strip.form == StripForm::whole) {
            between_rows<StripForm::whole>(Property == rotation_part, strip, rows, out);
        } else {
            HWY_UNROLL(4)
            for (std::size_t i = 0; i < count; ++i) {
                out[i] = hn::Load(D(), keys.constants.row(Property, i) + first);
            }
            if (has(strip.joints)) {
                between_rows(Property == rotation_part, strip, rows, out);
            }
        }
        if (HWY_UNLIKELY(rest != nullptr) && has(without(0xFFFF, keys.keyed[Property]))) {
            HWY_UNROLL(4)
            for (std::size_t i = 0; i < count; ++i) {
                out[i] = hn::IfThenElse(
                    mask_of(D(), keys.keyed[Property], first), out[i],
                    hn::Load(D(), rest->numbers[first_number(Property) + i] + first));
            }
        }
    }

    HWY_INLINE Pose<D> sample_main(const ClipRun& keys, const RowPair& rows) const {
        Pose<D> pose;
        sample<rotation_part>(keys, rows, pose.numbers + first_number(rotation_part));
        sample<translation_part>(keys, rows, pose.numbers);
        sample<scale_part>(keys, rows, pose.numbers + first_number(scale_part));
        return pose;
    }

    /// Takes the `Count` rows of numbers that the strip's property has in a pose.
    template <std::size_t Count>
    HWY_INLINE void sample_other(const OtherStrip& strip, KeySpan span, const RowPair& rows,
                                 float* numbers) const {
        hn::Vec<D> out[4];
        HWY_UNROLL(4)
        for (std::size_t i = 0; i < Count; ++i) {
            out[i] = hn::Load(D(), numbers + i * run_joints);
        }
        strip.table->kind == KeyKind::cubic ? spline_rows(Count == 4, strip, span, out)
                                            : between_rows(Count == 4, strip, rows, out);
        HWY_UNROLL(4)
        for (std::size_t i = 0; i < Count; ++i) {
            hn::Store(out[i], D(), numbers + i * run_joints);
        }
    }

    /// Sets the tracks that have other times than the main table's, or are splines.
    HWY_INLINE void sample_others(std::span<const OtherStrip> strips, const ProgramStep& step,
                                  PoseRun& pose) const {
        const KeyTable* searched = nullptr;
        KeySpan span;
        RowPair rows{};
        for (const OtherStrip& strip : strips) {
            if (!has(strip.joints) || step.is_before(strip.needed_from)) {
                continue;
            }
            if (std::exchange(searched, strip.table) != strip.table) {
                span = step.table->has_second && searched == step.table + 1
                           ? KeySpan{step.second_key, step.second_fraction}
                           : searched->timeline.find(step.time);
                searched->kind == KeyKind::cubic ? void() : rows.set(*searched, span);
            }
            float* const numbers = pose.numbers[first_number(strip.property)] + first;
            strip.property == rotation_part ? sample_other<4>(strip, span, rows, numbers)
                                            : sample_other<3>(strip, span, rows, numbers);
        }
    }
};

}  // namespace orrery::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
