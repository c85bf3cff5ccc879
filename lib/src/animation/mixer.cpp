#include "animation/mixer.hpp"

#include "animation/assets.hpp"

#include <algorithm>

namespace orrery::detail {
namespace {

// Weights that were meant to add up to 1 are not worth a pass to mix in the rest pose.
constexpr double full_weight = 1 - 1e-6;

}  // namespace

std::array<JointSet, property_count> Mixer::select(const Playback& playback, std::size_t page) {
    playback_ = &playback;
    first_joint_ = page * page_joints;
    std::array<JointSet, property_count> keyed{};
    const std::span<const Layer> layers = playback.layers();
    for (std::size_t i = 0; i < layers.size(); ++i) {
        const ClipData* clip = Assets::data(layers[i].clip);
        pages_[i] = clip ? clip->find_page(page) : nullptr;
        if (pages_[i]) {
            for (std::size_t property = 0; property < property_count; ++property) {
                keyed[property] |= pages_[i]->sections[property].keyed;
            }
        }
    }
    return keyed;
}

void Mixer::rotations(JointSet joints, Quat* pose) {
    mix_fades<Quat>({Property::rotation, &Trs::rotation, joints, rotations_}, pose);
}

void Mixer::vectors(Property property, JointSet joints, Float3* pose) {
    mix_fades<Float3>(
        {property, property == Property::scale ? &Trs::scale : &Trs::translation, joints, vectors_},
        pose);
}

template <class Value>
void Mixer::mix_fades(const Part<Value>& part, Value* pose) {
    if (playback_->cover(playback_->blend_count() - 1) < 1) {
        fill_with_rest(part, part.joints, pose);
    }
    std::size_t first = playback_->layers().size();
    for (std::size_t blend = playback_->blend_count(); blend-- > 0;) {
        const std::size_t count = playback_->blend_size(blend);
        first -= count;
        const float cover = playback_->cover(blend);
        if (cover == 1) {
            mix_blend(part, first, count, pose);
        } else if (cover > 0) {
            mix_blend(part, first, count, part.buffers.blend.data());
            move_towards(pose, part.buffers.blend.data(), part.joints, {.all = cover});
        }
    }
}

template <class Value>
void Mixer::mix_blend(const Part<Value>& part, std::size_t first, std::size_t count, Value* out) {
    const std::span<const Layer> blend = playback_->layers().subspan(first, count);
    Value* sampled = part.buffers.layer.data();

    // A running average: each layer pulls by its share of the weight so far.
    double total = 0;
    for (std::size_t i = 0; i < count; ++i) {
        if (blend[i].weight > 0 && blend[i].joint_weights.values().empty()) {
            const bool is_first = total == 0;
            total += blend[i].weight;
            sample_layer(part, first, blend, i, is_first ? out : sampled);
            if (!is_first) {
                move_towards(out, sampled, part.joints,
                             {.all = static_cast<float>(blend[i].weight / total)});
            }
        }
    }
    if (total == 0) {
        fill_with_rest(part, part.joints, out);
    } else if (total < full_weight) {
        fill_with_rest(part, part.joints, sampled);
        move_towards(out, sampled, part.joints, {.all = static_cast<float>(1 - total)});
    }

    for (std::size_t i = 0; i < count; ++i) {
        const std::span<const float> joint_weights = blend[i].joint_weights.values();
        if (blend[i].weight > 0 && !joint_weights.empty()) {
            sample_layer(part, first, blend, i, sampled);
            for_each_joint(part.joints, [&](std::size_t joint) {
                weights_[joint] =
                    std::min(blend[i].weight * joint_weights[first_joint_ + joint], 1.0F);
            });
            move_towards(out, sampled, part.joints, {weights_.data()});
        }
    }
}

template <class Value>
void Mixer::sample_layer(const Part<Value>& part, std::size_t first, std::span<const Layer> blend,
                         std::size_t layer, Value* out) {
    JointSet unkeyed = part.joints;
    if (const ClipPage* page = pages_[first + layer]) {
        const Section& section = page->sections[static_cast<std::size_t>(part.property)];
        sampler_.sample(*Assets::data(blend[layer].clip), section, clip_time(blend, layer), out);
        unkeyed &= ~section.keyed;
    }
    fill_with_rest(part, unkeyed, out);
}

template <class Value>
void Mixer::fill_with_rest(const Part<Value>& part, JointSet joints, Value* out) const {
    for_each_joint(
        joints, [&](std::size_t joint) { out[joint] = rest_[first_joint_ + joint].*part.field; });
}

void Mixer::move_towards(Quat* pose, const Quat* target, JointSet joints, Weights weights) const {
    const auto [first, count] = extent_of(joints);
    weights.each = weights.each != nullptr ? weights.each + first : nullptr;
    slerp(set_, &pose[first], &target[first], weights, &pose[first], count);
}

void Mixer::move_towards(Float3* pose, const Float3* target, JointSet joints, Weights weights) {
    for_each_joint(joints, [&](std::size_t joint) {
        pose[joint] = lerp_vector(pose[joint], target[joint],
                                  weights.each != nullptr ? weights.each[joint] : weights.all);
    });
}

}  // namespace orrery::detail
