// The part of `Mixer` that chooses the way round by which each member of a mix is blended.
#include "animation/pose/mixer.hpp"
#include "animation/pose/sign_choice.hpp"

#include <algorithm>

namespace orrery::detail {

void Mixer::choose_signs(const Mix& mix, Members newcomers, std::size_t page, Signs& signs) {
    chosen_ = &signs;
    newcomers_ = newcomers;
    PosePage pose;
    Operand result{pose};
    mix_rotations_alone(mix, signs, page, result);
    newcomers_ = 0;
}

void Mixer::compare(const Mix& a, const Mix& b, const Signs& signs, std::size_t page,
                    float* cosines) {
    PosePage poses[2];
    Operand first{poses[0]}, second{poses[1]};
    mix_rotations_alone(a, signs, page, first);
    mix_rotations_alone(b, signs, page, second);
    for (std::size_t joint = 0; joint < page_joints; ++joint) {
        cosines[joint] =
            cosine_between(poses[0].of(rotation_part)[joint], poses[1].of(rotation_part)[joint]);
    }
    for_each_joint(first.negated ^ second.negated,
                   [&](std::size_t joint) { cosines[joint] = -cosines[joint]; });
}

void Mixer::mix_rotations_alone(const Mix& mix, const Signs& signs, std::size_t page,
                                Operand& out) {
    mix_ = &mix;
    signs_ = &signs;
    page_ = page;
    // A later layer may key any joint, and will need the others to agree there.
    keyed_ = {};
    keyed_[rotation_part] = skeleton_.joints_of(page);
    mix_all(out);
}

JointSet Mixer::signs_per_lap(const ClipData& clip, const ClipPage& tracks, double start,
                              double end) {
    if (start == 0 && end == clip.duration) {
        return tracks.signs.per_lap();
    }
    sample_moving(*kernels_.poses, clip, tracks, start, blend_);
    sample_moving(*kernels_.poses, clip, tracks, end, layer_);
    return tracks.signs.at(start) ^ tracks.signs.at(end) ^
           opposed_joints(blend_.of(rotation_part), layer_.of(rotation_part),
                          tracks.moving[rotation_part]);
}

void Mixer::choose_averaged_signs(const Blend& blend) {
    const Mix& mix = *mix_;
    const Members averaged = mix.averaged(blend);
    if ((averaged & newcomers_) == 0) {
        return;
    }
    if (std::has_single_bit(averaged)) {
        (*chosen_)[std::countr_zero(averaged)] = 0;
        return;
    }
    Float4 rotations[Mix::layer_capacity][page_joints];
    SignCandidate candidates[Mix::layer_capacity + 1];
    std::size_t members[Mix::layer_capacity + 1], count = 0;
    JointSet before[Mix::layer_capacity + 1];
    const auto add = [&](std::size_t member, const Float4* values, JointSet negated) {
        members[count] = member;
        before[count] = negated;
        candidates[count++] = {values, negated, !is_new(member)};
    };
    for (std::size_t i = blend.first; i < blend.end; ++i) {
        if (mix.is_averaged(i)) {
            const JointSet negated = sample(i, layer_);
            std::copy_n(layer_.of(rotation_part), page_joints, rotations[count]);
            add(mix.roles[i].member, rotations[count], negated);
        }
    }
    if (const std::size_t rest = mix.rest_member(blend.number);
        (averaged & member_bit(rest)) != 0) {
        add(rest, skeleton_.rest_pages[page_].of(rotation_part), (*signs_)[rest]);
    }
    choose_short_ways({candidates, count}, keyed_[rotation_part]);
    for (std::size_t i = 0; i < count; ++i) {
        (*chosen_)[members[i]] ^= before[i] ^ candidates[i].negated;
    }
}

JointSet Mixer::choose_overlay_signs(std::size_t layer, const Operand& beneath, JointSet negated) {
    JointSet wrong = negated;
    if (mix_->roles[layer].additive) {
        for_each_joint(keyed_[rotation_part], [&](std::size_t joint) {
            wrong ^= static_cast<JointSet>(std::signbit(layer_.of(rotation_part)[joint].w))
                     << joint;
        });
    } else {
        wrong = far_apart(beneath, layer_, negated);
    }
    (*chosen_)[mix_->roles[layer].member] ^= wrong;
    return negated ^ wrong;
}

void Mixer::turn_to_face(const Blend& blend, const Operand& beneath, Operand& above) {
    const Members averaged = mix_->averaged(blend);
    if ((averaged & ~newcomers_) != 0) {
        return;
    }
    const JointSet wrong = far_apart(beneath, above.values, above.negated);
    above.negated ^= wrong;
    (*chosen_)[mix_->rest_member(blend.number)] ^= wrong;
    for (std::size_t i = blend.first; i < blend.end; ++i) {
        (*chosen_)[mix_->roles[i].member] ^= mix_->roles[i].additive ? 0 : wrong;
    }
}

JointSet Mixer::far_apart(const Operand& pose, const PosePage& target, JointSet negated) const {
    return pose.negated ^ negated ^
           opposed_joints(pose.values.of(rotation_part), target.of(rotation_part),
                          keyed_[rotation_part]);
}

}  // namespace orrery::detail
