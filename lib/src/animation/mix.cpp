#include "animation/mix.hpp"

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

void KeptMix::keep(const Mix& mix) {
    for (std::size_t i = 0; i < std::max(mix.layer_count, mix_.layer_count); ++i) {
        const bool used = i < mix.layer_count;
        const Mix::Sample layer = used ? mix.layers[i] : Mix::Sample{};
        SharedData::hold(mix_.layers[i].clip, layer.clip);
        SharedData::hold(mix_.layers[i].joint_weights, layer.joint_weights);
        mix_.layers[i].time = layer.time;
        mix_.weights[i] = used ? mix.weights[i] : 0;
    }
    for (std::size_t blend = 0; blend < mix.blend_count; ++blend) {
        mix_.blend_sizes[blend] = mix.blend_sizes[blend];
        mix_.covers[blend] = mix.covers[blend];
    }
    mix_.blend_count = mix.blend_count;
    mix_.layer_count = mix.layer_count;
}

}  // namespace orrery::detail
