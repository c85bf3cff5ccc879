#include "animation/playback/plan.hpp"

#include <algorithm>

namespace orrery::detail {

namespace {

/// Weights that were meant to add up to 1 are not worth a step to mix in the rest pose.
constexpr double full_weight = 1 - 1e-6;

}  // namespace

Plan::Plan(const Playback& playback, double later, Hidden hidden)
    : playback_(playback), hidden_overlays_(hidden.overlays) {
    const auto cover_of = [&](std::size_t blend) {
        return playback.changing ? playback.fades[blend].cover(later) : 1;
    };
    std::size_t lowest = hidden.blends;
    while (lowest < playback.blend_count && cover_of(lowest) < 1) {
        ++lowest;
    }
    if (lowest >= playback.blend_count) {
        add_unlayered(Operation::start, base_id, 1);
        held_ = playback.held;
    }
    playback.for_each_blend([&](const Playback::Blend& blend) {
        if (blend.number < hidden.blends || blend.number > lowest) {
            return;
        }
        if (const float cover = cover_of(blend.number); cover > 0) {
            add_average(blend, later);
            add_overlays(blend, false, later);
            if (cover < 1) {
                add_unlayered(Operation::cover, base_id, cover);
            }
        }
        add_overlays(blend, true, later);
    });
}

inline Step& Plan::add(Operation operation, std::size_t layer, double weight) {
    const PlayingLayer& own = playback_.layers[layer];
    return steps_[count_++] = {own.clip.get(),
                               own.joint_weights.get(),
                               own.time(),
                               static_cast<float>(weight),
                               operation,
                               0,
                               static_cast<std::uint8_t>(layer),
                               own.id};
}

void Plan::add_unlayered(Operation operation, std::uint8_t id, double weight) {
    steps_[count_++] = {nullptr, nullptr,        0, static_cast<float>(weight), operation,
                        0,       Step::no_layer, id};
}

inline void Plan::add_average(const Playback::Blend& blend, double later) {
    const std::size_t first = count_;
    double total = 0;
    for (std::size_t i = blend.first; i < blend.end; ++i) {
        if (const float weight = playback_.weight_at(i, later);
            weight > 0 && !playback_.layers[i].is_overlay()) {
            add(count_ == first ? Operation::start : Operation::term, i, weight);
            total += weight;
        }
    }
    const std::span<Step> terms(steps_ + first, count_ - first);
    for (Step& term : terms) {
        term.weight = static_cast<float>(term.weight / total);
    }
    if (terms.size() == 2) {
        terms[1].operation = Operation::blend;
    } else if (terms.size() > 2) {
        terms[0].following = static_cast<std::uint8_t>(terms.size() - 1);
    }
    if (total < full_weight) {
        add_unlayered(terms.empty() ? Operation::start : Operation::blend,
                      playback_.rest_id(blend.number), 1 - total);
    }
}

inline void Plan::add_overlays(const Playback::Blend& blend, bool late, double later) {
    const std::size_t first = count_;
    for (std::size_t i = blend.first; i < blend.end; ++i) {
        const PlayingLayer& layer = playback_.layers[i];
        const float weight =
            layer.late == late && layer.is_overlay() ? playback_.weight_at(i, later) : 0;
        if (weight > 0 && (hidden_overlays_ & id_bit(layer.id)) == 0) {
            for (Step& earlier : std::span(steps_ + first, count_ - first)) {
                const bool gives_way = earlier.operation == Operation::blend &&
                                       playback_.layers[earlier.layer].position == layer.position;
                earlier.following =
                    static_cast<std::uint8_t>(earlier.following + (gives_way ? 1 : 0));
            }
            add(layer.is_additive() ? Operation::add : Operation::blend, i, weight);
        }
    }
}

float weight_at(std::span<const Step> steps, std::size_t step, std::uint32_t joint) {
    return weight_by(steps, step, [joint](const Step& own) {
        const bool by_joint =
            own.joint_weights != nullptr && joint < own.joint_weights->values.size();
        return by_joint ? own.joint_weights->values[joint] : 1;
    });
}

void find_shares(std::span<const Step> steps, std::uint32_t joint, StepShares& shares) {
    // Backwards: what the later steps leave of the pose so far, and of the one that was set aside.
    double left = 1, aside = 0;
    for (std::size_t i = steps.size(); i-- > 0;) {
        const Step& step = steps[i];
        if (step.operation == Operation::cover) {
            shares[i] = 0;
            aside = left * (1 - double{step.weight});
            left *= step.weight;
        } else if (step.operation == Operation::start || step.operation == Operation::term) {
            const bool in_mean = step.operation == Operation::term || step.following != 0;
            shares[i] = in_mean ? left * step.weight : left;
            left = step.operation == Operation::start ? aside : left;
        } else if (step.joint_weights != nullptr && joint == no_index) {
            shares[i] = left * std::min(step.weight, 1.0F);
        } else {
            shares[i] = left * weight_at(steps, i, joint);
            left -= step.operation == Operation::blend ? shares[i] : 0;
        }
    }
}

}  // namespace orrery::detail
