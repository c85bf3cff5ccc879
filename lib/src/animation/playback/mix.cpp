#include "animation/playback/mix.hpp"

#include <algorithm>

namespace orrery::detail {

JointSets Mix::keyed(std::size_t page) const {
    JointSets joints{};
    for (std::size_t i = 0; i < layer_count; ++i) {
        if (const ClipPage* tracks = page_of(layers[i].clip, page)) {
            joints |= tracks->keyed;
        }
    }
    return joints;
}

JointSets Mix::moving(std::size_t page) const {
    JointSets joints{};
    for (std::size_t i = 0; i < layer_count; ++i) {
        if (const ClipPage* tracks = page_of(layers[i].clip, page);
            tracks != nullptr && weights[i] > 0) {
            joints |= tracks->moving;
        }
    }
    return joints;
}

bool Mix::may_overflow() const {
    return std::any_of(layers, layers + layer_count, [](const Sample& layer) {
        return layer.clip != nullptr && layer.clip->may_overflow;
    });
}

Members Mix::averaged(const Blend& blend) const {
    Members members = 0;
    double total = 0;
    for (std::size_t i = blend.first; i < blend.end; ++i) {
        if (is_averaged(i)) {
            members |= member_bit(roles[i].member);
            total += weights[i];
        }
    }
    return total < full_weight ? members | member_bit(rest_member(blend.number)) : members;
}

float Mix::overlay_weight(std::size_t layer, std::optional<std::size_t> joint) const {
    const auto own_weight = [&](std::size_t i) {
        const WeightsData* const given = layers[i].joint_weights;
        return std::min(given != nullptr && joint ? weights[i] * given->values[*joint] : weights[i],
                        1.0F);
    };
    float left = 1;
    for (std::size_t i = layer; roles[i++].replaced && !roles[layer].additive;) {
        left -= roles[i].overlay && !roles[i].additive ? own_weight(i) : 0;
    }
    return left > 0 ? std::min(own_weight(layer) / left, 1.0F) : 0;
}

Mix::Census Mix::census(Members settled) const {
    Census found;
    for_each_blend([&](const Blend& blend) {
        const bool shows = covers[blend.number] > 0;
        Members members = shows ? averaged(blend) : 0;
        // Signs are chosen against what lies beneath, so they go when all of that is new.
        if (shows && (members & settled) == 0) {
            settled = 0;
        }
        for (std::size_t i = blend.first; i < blend.end; ++i) {
            if (roles[i].overlay && weights[i] > 0 && (shows || roles[i].late)) {
                members |= member_bit(roles[i].member);
            }
        }
        found.active |= members;
        found.newcomers |= members & ~settled;
    });
    return found;
}

void Mix::uncover(std::size_t count) {
    float* weight = weights;
    for (std::size_t blend = 0; blend < count; ++blend) {
        covers[blend] = 0;
        weight = std::fill_n(weight, blend_sizes[blend], 0.0F);
    }
}

void KeptMix::keep(const Mix& mix) {
    for (std::size_t i = 0; i < std::max(mix.layer_count, mix_.layer_count); ++i) {
        const bool used = i < mix.layer_count;
        const Mix::Sample layer = used ? mix.layers[i] : Mix::Sample{};
        SharedData::hold(mix_.layers[i].clip, layer.clip);
        SharedData::hold(mix_.layers[i].joint_weights, layer.joint_weights);
        mix_.layers[i].time = layer.time;
        mix_.weights[i] = used ? mix.weights[i] : 0;
        mix_.roles[i] = used ? mix.roles[i] : Role{};
    }
    for (std::size_t blend = 0; blend < mix.blend_count; ++blend) {
        mix_.blend_sizes[blend] = mix.blend_sizes[blend];
        mix_.covers[blend] = mix.covers[blend];
    }
    mix_.blend_count = mix.blend_count;
    mix_.layer_count = mix.layer_count;
    mix_.serial = mix.serial;
    mix_.held = mix.held;
}

}  // namespace orrery::detail
