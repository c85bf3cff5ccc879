#include "animation/pose/mixer.hpp"

#include <algorithm>
#include <cassert>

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
    Weights of(Weights weights) const {
        return {weights.each != nullptr ? weights.each + first : nullptr, weights.all};
    }

    std::size_t first, end;
};

/// What an additive clip holds where it keys nothing.
constexpr PosePage no_differences = [] {
    PosePage page{};
    for (std::size_t joint = 0; joint < page_joints; ++joint) {
        page.values[PosePage::place(rotation_part, joint)] = {0, 0, 0, 1};
        page.values[PosePage::place(scale_part, joint)] = {1, 1, 1, 0};
    }
    return page;
}();

}  // namespace

JointSets Mixer::keyed(const Mix& mix, std::size_t page) const {
    JointSets joints = mix.keyed(page);
    if (mix.held != no_index) {
        joints |= held_.page(mix.held, page).keyed;
    }
    return joints;
}

JointSets Mixer::pose(const SignedMix& mix, std::size_t page, PosePage& out) {
    mix_ = mix.mix;
    page_ = page;
    keyed_ = keyed(*mix_, page);
    const Mix::Sample* const sole = mix_->sole_layer();
    if (sole != nullptr || keyed_ == JointSets{}) {
        const ClipData* const clip = sole != nullptr ? sole->clip : nullptr;
        fill_constants(clip, page, out);
        if (const ClipPage* tracks = page_of(clip, page)) {
            sample_moving(*kernels_.poses, *clip, *tracks, sole->time, out);
        }
        return keyed_;
    }
    assert(mix.signs != nullptr);
    signs_ = mix.signs + page;
    Operand result{out};
    mix_all(result);
    repair(out);
    return keyed_;
}

HeldPage Mixer::pose_to_hold(const Mix& mix, const Signs& signs, std::size_t page, PosePage& out) {
    mix_ = &mix;
    signs_ = &signs;
    page_ = page;
    keyed_ = keyed(mix, page);
    Operand result{out};
    mix_all(result);
    repair(out);
    return {keyed_, result.negated};
}

void Mixer::fill_constants(const ClipData* clip, std::size_t page, PosePage& out) const {
    out = skeleton_.rest_pages[page];
    if (const ClipPage* tracks = page_of(clip, page)) {
        copy_constants(*tracks, out);
    }
}

void Mixer::mix_all(Operand& out) {
    const Mix& mix = *mix_;
    if (mix.blend_count == 0 || mix.covers[mix.blend_count - 1] < 1) {
        fill_constants(nullptr, page_, out.values);
        if (mix.held != no_index) {
            held_.load(mix.held, page_, out.values);
            out.negated = held_.page(mix.held, page_).negated;
        }
    }
    mix.for_each_blend([&](const Blend& blend) {
        const float cover = mix.covers[blend.number];
        if (cover == 1) {
            mix_blend(blend, out);
        } else if (cover > 0) {
            Operand above{blend_};
            mix_blend(blend, above);
            if (newcomers_ != 0) {
                turn_to_face(blend, out, above);
            }
            move_towards(out, blend_, above.negated, {.all = cover});
        }
        lay_over(blend, true, out);
    });
}

void Mixer::mix_blend(const Blend& blend, Operand& out) {
    const Mix& mix = *mix_;
    if (newcomers_ != 0) {
        choose_averaged_signs(blend);
    }
    double total = 0;
    std::size_t count = 0, first = 0, last = 0;
    for (std::size_t i = blend.first; i < blend.end; ++i) {
        if (mix.is_averaged(i)) {
            total += mix.weights[i];
            first = count++ == 0 ? i : first;
            last = i;
        }
    }
    const JointSet rest_signs = (*signs_)[mix.rest_member(blend.number)];
    if (count == 0) {
        fill_constants(nullptr, page_, out.values);
        out.negated = rest_signs;
    } else if (count <= 2) {
        out.negated = sample(first, out.values);
        if (count == 2) {
            const JointSet negated = sample(last, layer_);
            move_towards(out, layer_, negated,
                         {.all = static_cast<float>(mix.weights[last] / total)});
        }
    } else {
        average_many(blend, total, out);
    }
    if (count != 0 && total < full_weight) {
        move_towards(out, skeleton_.rest_pages[page_], rest_signs,
                     {.all = static_cast<float>(1 - total)});
    }
    lay_over(blend, false, out);
}

void Mixer::average_many(const Blend& blend, double total, Operand& out) {
    const Mix& mix = *mix_;
    const JointRange joints(keyed_[rotation_part] != 0 ? keyed_[rotation_part] : 1);
    alignas(PosePage) Float4 rotations[Mix::layer_capacity][page_joints];
    WeightedRotations terms[Mix::layer_capacity];
    std::size_t count = 0;
    double so_far = 0;
    for (std::size_t i = blend.first; i < blend.end; ++i) {
        if (mix.is_averaged(i)) {
            PosePage& pose = count == 0 ? out.values : layer_;
            const JointSet negated = sample(i, pose);
            std::copy_n(pose.of(rotation_part), page_joints, rotations[count]);
            // A running average: each layer pulls by its share of the weight so far.
            so_far += mix.weights[i];
            if (count == 0) {
                out.negated = negated;
            } else {
                move_vectors_towards(out.values, layer_,
                                     {.all = static_cast<float>(mix.weights[i] / so_far)});
            }
            terms[count] = {rotations[count] + joints.first,
                            (negated ^ out.negated) >> joints.first,
                            static_cast<float>(mix.weights[i] / total)};
            ++count;
        }
    }
    if (keyed_[rotation_part] != 0) {
        kernels_.poses->average_rotations(
            {terms, count}, out.values.of(rotation_part) + joints.first, joints.size());
    }
}

void Mixer::lay_over(const Blend& blend, bool late, Operand& out) {
    const Mix& mix = *mix_;
    for (std::size_t i = blend.first; i < blend.end; ++i) {
        if (mix.roles[i].overlay && mix.roles[i].late == late && mix.weights[i] > 0) {
            apply_overlay(i, out);
        }
    }
}

void Mixer::apply_overlay(std::size_t layer, Operand& out) {
    const Role role = mix_->roles[layer];
    const Mix::Sample& overlay = mix_->layers[layer];
    float each[page_joints];
    Weights weights{.all = mix_->overlay_weight(layer, std::nullopt)};
    if (overlay.joint_weights != nullptr) {
        const std::size_t first = page_ * page_joints;
        const std::size_t count = std::min(skeleton_.rest.size() - first, page_joints);
        const float* const given = overlay.joint_weights->values.data() + first;
        for (std::size_t joint = 0; joint < count; ++joint) {
            each[joint] = std::min(mix_->weights[layer] * given[joint], 1.0F);
        }
        for (std::size_t joint = 0; role.replaced && joint < count; ++joint) {
            each[joint] = mix_->overlay_weight(layer, first + joint);
        }
        std::fill(each + count, std::end(each), 0.0F);
        weights.each = each;
    }
    JointSet negated = sample(layer, layer_);
    if (is_new(role.member)) {
        negated = choose_overlay_signs(layer, out, negated);
    }
    if (!role.additive) {
        move_towards(out, layer_, negated, weights);
    } else if (const ClipPage* tracks = page_of(overlay.clip, page_)) {
        add_differences(*tracks, negated, weights, out.values);
    }
}

void Mixer::add_differences(const ClipPage& tracks, JointSet negated, Weights weights,
                            PosePage& pose) const {
    for (std::size_t property = 0; property < property_count; ++property) {
        if (tracks.keyed[property] != 0) {
            const JointRange joints(tracks.keyed[property]);
            kernels_.poses->add_differences(property, pose.of(property) + joints.first,
                                            layer_.of(property) + joints.first, joints.of(weights),
                                            negated >> joints.first, joints.size());
        }
    }
}

JointSet Mixer::sample(std::size_t layer, PosePage& out) const {
    const Mix::Sample& sample = mix_->layers[layer];
    JointSet negated = (*signs_)[mix_->roles[layer].member];
    out = mix_->roles[layer].additive ? no_differences : skeleton_.rest_pages[page_];
    if (const ClipPage* tracks = page_of(sample.clip, page_)) {
        copy_constants(*tracks, out);
        sample_moving(*kernels_.poses, *sample.clip, *tracks, sample.time, out);
        negated ^= tracks->signs.at(sample.time);
    }
    return negated;
}

void Mixer::move_towards(Operand& pose, const PosePage& target, JointSet negated,
                         Weights weights) const {
    move_vectors_towards(pose.values, target, weights);
    if (keyed_[rotation_part] != 0) {
        const JointRange joints(keyed_[rotation_part]);
        kernels_.poses->mix_rotations(pose.values.of(rotation_part) + joints.first,
                                      target.of(rotation_part) + joints.first, joints.of(weights),
                                      (pose.negated ^ negated) >> joints.first, joints.size());
    }
}

void Mixer::move_vectors_towards(PosePage& pose, const PosePage& target, Weights weights) const {
    for (const std::size_t property : {translation_part, scale_part}) {
        if (keyed_[property] != 0) {
            const JointRange joints(keyed_[property]);
            kernels_.poses->mix_vectors(pose.of(property) + joints.first,
                                        target.of(property) + joints.first, joints.of(weights),
                                        joints.size());
        }
    }
}

void Mixer::repair(PosePage& pose) const {
    // Translations and scales that nothing keys were mixed with themselves, which is exact.
    if (keyed_[rotation_part] == 0) {
        return;
    }
    const JointRange joints(keyed_[rotation_part]);
    Float4* const rotations = pose.of(rotation_part);
    const Float4* const rest = skeleton_.rest_pages[page_].of(rotation_part);
    for_each_joint(joints.padded() & ~keyed_[rotation_part] & skeleton_.joints_of(page_),
                   [&](std::size_t joint) { rotations[joint] = rest[joint]; });
    // Each slerp adds a rounding to the length, and a local's has to stay within its tolerance.
    if (!kernels_.surely_unit(reinterpret_cast<const std::byte*>(rotations + joints.first),
                              sizeof(Float4), joints.padded_end() - joints.first)) {
        for_each_joint(keyed_[rotation_part], [&](std::size_t joint) {
            rotations[joint] = to_float4(to_unit_length(to_rotation(rotations[joint])));
        });
    }
}

}  // namespace orrery::detail
