#include "animation/pose/curves.hpp"

#include <algorithm>
#include <bitset>
#include <limits>

namespace orrery::detail {

namespace {

/// Mixes a run of curves that is short enough for the stack.
class CurveMixer {
public:
    static constexpr std::size_t capacity = 256;
    using Values = std::array<double, capacity>;
    using Flags = std::bitset<capacity>;

    CurveMixer(const PlanView& plan, const HeldPoses& held, std::span<const CurveInfo> known,
               std::size_t first, std::size_t count)
        : steps_(plan.steps),
          held_(held.curves(plan.held)),
          known_(known),
          first_(first),
          count_(count) {
        Values aside, layer;
        double so_far = 0;
        fill_rest(values_);
        for (std::size_t at = 0; at < steps_.size(); ++at) {
            const Step& step = steps_[at];
            if (step.operation == Operation::cover) {
                for (std::size_t i = 0; i < count_; ++i) {
                    values_[i] = towards(aside[i], values_[i], step.weight);
                }
            } else if (step.operation == Operation::start) {
                std::copy_n(values_.begin(), count_, aside.begin());
                sample(step, values_);
                so_far = step.weight;
            } else {
                so_far += step.weight;
                mix_in(at, sample(step, layer), layer, so_far > 0 ? step.weight / so_far : 0);
            }
        }
    }

    float value(std::size_t i) const {
        constexpr double most = std::numeric_limits<float>::max();
        return static_cast<float>(std::clamp(values_[i], -most, most));
    }

    bool is_keyed(std::size_t i) const { return keyed_[i]; }

private:
    static double towards(double from, double to, double weight) {
        return weight == 1 ? to : from + (to - from) * weight;
    }

    void fill_rest(Values& out) const {
        for (std::size_t i = 0; i < count_; ++i) {
            out[i] = first_ + i < known_.size() ? known_[first_ + i].rest : 0;
        }
    }

    /// Sets what the step keys, and says which those are. The others are at rest.
    Flags sample(const Step& step, Values& out) {
        step.operation == Operation::add ? void(std::fill_n(out.begin(), count_, 0))
                                         : fill_rest(out);
        Flags keyed;
        const auto take = [&](std::size_t number, double value) {
            if (number >= first_ && number - first_ < count_) {
                out[number - first_] = value;
                keyed.set(number - first_);
            }
        };
        if (step.clip != nullptr) {
            step.clip->curves.sample(step.time, take);
        }
        for (const HeldCurve& curve : step.id == base_id ? held_ : std::span<const HeldCurve>()) {
            take(curve.number, curve.value);
        }
        keyed_ |= keyed;
        return keyed;
    }

    void mix_in(std::size_t at, const Flags& keyed, const Values& layer, double share_as_term) {
        const Step& step = steps_[at];
        const double even =
            step.operation == Operation::term ? share_as_term : weight_at(steps_, at, no_index);
        for (std::size_t i = 0; i < count_; ++i) {
            double weight = even;
            if (step.joint_weights != nullptr) {
                const bool has_joint = first_ + i < known_.size() && known_[first_ + i].joint;
                const auto keys_it = [&](const Step& own) {
                    return &own == &step || (own.clip != nullptr &&
                                             std::ranges::binary_search(own.clip->curves.numbers(),
                                                                        first_ + i))
                               ? 1.0F
                               : 0.0F;
                };
                weight = has_joint  ? weight_at(steps_, at, *known_[first_ + i].joint)
                         : keyed[i] ? weight_by(steps_, at, keys_it)
                                    : 0;
            }
            values_[i] = step.operation == Operation::add ? values_[i] + layer[i] * weight
                                                          : towards(values_[i], layer[i], weight);
        }
    }

    std::span<const Step> steps_;
    std::span<const HeldCurve> held_;
    std::span<const CurveInfo> known_;
    std::size_t first_, count_;
    Values values_;
    Flags keyed_;
};

/// The least number from `from` on that the plan keys, or `no_index`.
std::uint32_t next_keyed(const PlanView& plan, const HeldPoses& held, std::size_t from) {
    std::uint32_t least = no_index;
    for (const Step& step : plan.steps) {
        const auto numbers =
            step.clip != nullptr ? step.clip->curves.numbers() : std::span<const std::uint32_t>();
        const auto found = std::lower_bound(numbers.begin(), numbers.end(), from);
        least = found != numbers.end() ? std::min(least, *found) : least;
    }
    for (const HeldCurve& curve : held.curves(plan.held)) {
        least = curve.number >= from ? std::min(least, curve.number) : least;
    }
    return least;
}

}  // namespace

void mix_curves(const PlanView& plan, const HeldPoses& held, std::span<const CurveInfo> known,
                std::span<float> out) {
    for (std::size_t first = 0; first < out.size(); first += CurveMixer::capacity) {
        const std::size_t count = std::min(out.size() - first, CurveMixer::capacity);
        const CurveMixer mixer(plan, held, known, first, count);
        for (std::size_t i = 0; i < count; ++i) {
            out[first + i] = mixer.value(i);
        }
    }
}

std::size_t most_keyed_curves(const PlanView& plan, const HeldPoses& held) {
    std::size_t count = held.curves(plan.held).size();
    for (const Step& step : plan.steps) {
        count += step.clip != nullptr ? step.clip->curves.numbers().size() : 0;
    }
    return count;
}

void hold_curves(const PlanView& plan, HeldPoses& held, std::span<const CurveInfo> known,
                 std::uint32_t pose) {
    for (std::uint32_t first = next_keyed(plan, held, 0); first != no_index;
         first = next_keyed(plan, held, first + CurveMixer::capacity)) {
        const CurveMixer mixer(plan, held, known, first, CurveMixer::capacity);
        for (std::uint32_t i = 0; i < CurveMixer::capacity; ++i) {
            if (mixer.is_keyed(i)) {
                held.add_curve(pose, {first + i, mixer.value(i)});
            }
        }
    }
}

}  // namespace orrery::detail
