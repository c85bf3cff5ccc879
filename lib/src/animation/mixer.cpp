#include "animation/mixer.hpp"

#include "animation/sampler.hpp"

#include <algorithm>
#include <cstring>

namespace orrery::detail {
namespace {

/// The joints that the kernels go through to cover a set that is not empty.
struct JointRange {
    explicit JointRange(JointSet joints)
        : first(std::countr_zero(joints) / block_size * block_size), end(std::bit_width(joints)) {}

    std::size_t size() const { return end - first; }
    std::size_t padded_end() const { return (end + block_size - 1) / block_size * block_size; }
    JointSet padded() const {
        return ~JointSet{0} << first & ~JointSet{0} >> (page_joints - padded_end());
    }

    std::size_t first, end;
};

}  // namespace

JointSets Mixer::pose(const Mix& mix, std::size_t page, PosePage& out) {
    page_ = page;
    keyed_ = mix.keyed(page);
    if (const Mix::Sample* sole = mix.sole_layer()) {
        sample(*sole, out);
        return keyed_;
    }
    if (mix.blend_count == 0 || mix.covers[mix.blend_count - 1] < 1) {
        fill_constants(nullptr, page, out);
    }
    std::size_t first = mix.layer_count;
    for (std::size_t blend = mix.blend_count; blend-- > 0;) {
        first -= mix.blend_sizes[blend];
        if (mix.covers[blend] == 1) {
            mix_blend(mix, first, mix.blend_sizes[blend], out);
        } else if (mix.covers[blend] > 0) {
            mix_blend(mix, first, mix.blend_sizes[blend], blend_);
            move_towards(out, blend_, {.all = mix.covers[blend]});
        }
    }
    repair(out);
    return keyed_;
}

void Mixer::fill_constants(const ClipData* clip, std::size_t page, PosePage& out) const {
    out = skeleton_.rest_pages[page];
    if (const ClipPage* tracks = page_of(clip, page)) {
        copy_constants(*tracks, out);
    }
}

void Mixer::mix_blend(const Mix& mix, std::size_t first, std::size_t count, PosePage& out) {
    // A running average: each layer pulls by its share of the weight so far.
    double total = 0;
    for (std::size_t i = first; i < first + count; ++i) {
        if (mix.weights[i] > 0 && mix.layers[i].joint_weights == nullptr) {
            const bool is_first = total == 0;
            total += mix.weights[i];
            sample(mix.layers[i], is_first ? out : layer_);
            if (!is_first) {
                move_towards(out, layer_, {.all = static_cast<float>(mix.weights[i] / total)});
            }
        }
    }
    if (total == 0) {
        fill_constants(nullptr, page_, out);
    } else if (total < full_weight) {
        move_towards(out, skeleton_.rest_pages[page_], {.all = static_cast<float>(1 - total)});
    }

    for (std::size_t i = first; i < first + count; ++i) {
        if (mix.weights[i] > 0 && mix.layers[i].joint_weights != nullptr) {
            const std::span<const float> given =
                std::span(mix.layers[i].joint_weights->values).subspan(page_ * page_joints);
            float weights[page_joints] = {};
            for (std::size_t joint = 0; joint < std::min(given.size(), page_joints); ++joint) {
                weights[joint] = std::min(mix.weights[i] * given[joint], 1.0F);
            }
            sample(mix.layers[i], layer_);
            move_towards(out, layer_, {weights});
        }
    }
}

void Mixer::sample(const Mix::Sample& layer, PosePage& out) const {
    fill_constants(layer.clip, page_, out);
    if (const ClipPage* tracks = page_of(layer.clip, page_)) {
        sample_moving(*kernels_.poses, *layer.clip, *tracks, layer.time, out);
    }
}

void Mixer::move_towards(PosePage& pose, const PosePage& target, Weights weights) const {
    for (std::size_t property = 0; property < property_count; ++property) {
        if (keyed_[property] != 0) {
            const JointRange joints(keyed_[property]);
            (property == rotation_part ? kernels_.poses->mix_rotations
                                       : kernels_.poses->mix_vectors)(
                pose.of(property) + joints.first, target.of(property) + joints.first,
                {weights.each != nullptr ? weights.each + joints.first : nullptr, weights.all},
                joints.size());
        }
    }
}

void Mixer::repair(PosePage& pose) const {
    for (std::size_t property = 0; property < property_count; ++property) {
        if (keyed_[property] != 0) {
            const Float4* const rest = skeleton_.rest_pages[page_].of(property);
            for_each_joint(JointRange(keyed_[property]).padded() & ~keyed_[property] &
                               skeleton_.joints_of(page_),
                           [&](std::size_t joint) { pose.of(property)[joint] = rest[joint]; });
        }
    }
    if (keyed_[rotation_part] == 0) {
        return;
    }
    // Each slerp adds a rounding to the length, and a local's has to stay within its tolerance.
    const JointRange joints(keyed_[rotation_part]);
    Float4* const rotations = pose.of(rotation_part);
    if (!kernels_.surely_unit(reinterpret_cast<const std::byte*>(rotations + joints.first),
                              sizeof(Float4), joints.padded_end() - joints.first)) {
        for_each_joint(keyed_[rotation_part], [&](std::size_t joint) {
            rotations[joint] = to_float4(to_unit_length(to_rotation(rotations[joint])));
        });
    }
}

}  // namespace orrery::detail
