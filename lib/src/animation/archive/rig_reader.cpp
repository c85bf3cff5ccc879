#include "animation/archive/rig_reader.hpp"

#include "animation/assets/fit.hpp"

namespace orrery::detail {

RigReader::RigReader(ArchiveReader& in, const Skeleton& skeleton, std::span<const Clip> clips,
                     const Kernels& kernels, HeldPoses& held)
    : in_(in),
      skeleton_(skeleton),
      clips_(clips),
      kernels_(kernels),
      held_(held),
      described_(clips.size()) {}

JointSet RigReader::take_joints(std::size_t page) {
    const auto joints = take<JointSet>();
    require((joints & ~Assets::data(skeleton_)->joints_of(page)) == 0);
    return joints;
}

RigSummary RigReader::take_summary() {
    const auto summary = take_flagged<RigSummary>();
    require(summary.joints == skeleton_.joint_count(), Error::changed_skeleton);
    for (const std::uint32_t parent : skeleton_.parents()) {
        require(take<std::uint32_t>() == parent, Error::changed_skeleton);
    }
    require(Probe(Assets::data(skeleton_)).matches(take<Double3>()), Error::changed_skeleton);
    held_curves_ = summary.held_curves;
    return summary;
}

void RigReader::begin_instance(std::uint32_t index) {
    instance_ = index;
    first_own_held_ = held_count_;
}

void RigReader::take_blends(Mix& mix) {
    const auto [count, serial] = take<std::array<std::uint32_t, 2>>();
    require(count <= Mix::max_blends && serial < Mix::max_blends);
    mix.blend_count = static_cast<std::uint8_t>(count);
    mix.serial = static_cast<std::uint8_t>(serial);
    for (std::uint8_t& size : std::span(mix.blend_sizes, count)) {
        const auto saved = take<std::uint32_t>();
        require(saved <= Mix::layer_capacity - mix.layer_count);
        size = static_cast<std::uint8_t>(saved);
        mix.layer_count += size;
    }
    mix.held = take_held();
}

RigReader::LayerStart RigReader::take_layer(const Mix& mix, std::size_t layer) {
    const auto saved = take_flagged<SavedRole>();
    const ClipData* const clip = take_clip();
    const WeightsData* const weights = take_weights();
    const bool additive = clip != nullptr && clip->additive;
    const Role role{static_cast<std::uint8_t>(saved.member & 0xF), additive || weights != nullptr,
                    additive, (saved.flags & SavedRole::late) != 0,
                    (saved.flags & SavedRole::replaced) != 0};
    require_amount(saved.weight);
    require(saved.member < Mix::layer_capacity && (role.overlay || !role.late));
    for (const Role earlier : std::span(mix.roles, layer)) {
        require(earlier.member != role.member);
    }
    mix.for_each_blend(
        [&](const Mix::Blend& blend) { require(!role.replaced || layer + 1 != blend.end); });
    return {role, saved.weight, clip, weights};
}

const ClipData* RigReader::take_clip() {
    const auto position = take<std::uint32_t>();
    if (position == no_index) {
        return nullptr;
    }
    const ClipData* const clip = position < clips_.size() ? data_of(clips_[position]) : nullptr;
    if (clip == nullptr) {
        throw ArchiveFault{Error::missing_clip, position};
    }
    if (!described_[position]) {
        const auto saved = take<SavedClip>();
        if (!names_fit(clips_[position], skeleton_)) {
            throw ArchiveFault{Error::wrong_skeleton, position};
        }
        const Probe probe(kernels_, *clip);
        const SavedClip own = describe_clip(*clip, probe);
        if (saved.duration != own.duration || saved.additive != own.additive ||
            saved.keyed_joints != own.keyed_joints || !probe.matches(saved.probe) ||
            clips_[position].joint_count() > skeleton_.joint_count()) {
            throw ArchiveFault{Error::changed_clip, position};
        }
        described_[position] = true;
    }
    return clip;
}

const WeightsData* RigReader::take_weights() {
    const auto number = take<std::uint32_t>();
    if (number == no_index) {
        return nullptr;
    }
    require(number <= weights_.size() && skeleton_.joint_count() != 0);
    if (number == weights_.size()) {
        auto data = std::make_unique<WeightsData>();
        data->values.resize(skeleton_.joint_count());
        for (float& weight : data->values) {
            weight = take<float>();
            require(weight >= 0 && weight <= 1, Error::invalid_argument);
        }
        weights_.push_back(Assets::own<JointWeights>(std::move(data)));
    }
    return Assets::data(weights_[number]);
}

std::uint32_t RigReader::take_held() {
    const auto number = take<std::uint32_t>();
    if (number == no_index) {
        return no_index;
    }
    require(number <= held_count_ - first_own_held_);
    const std::uint32_t held = first_own_held_ + number;
    if (held == held_count_) {
        const Column<float> curves = column<float>(held_curves_);
        // The pool is new, so it gives its poses in order.
        held_count_ =
            1 + held_.take(instance_, held_curves_,
                           [&](std::uint32_t, std::uint32_t pose) { return pose < held; });
        assert(held_count_ == held + 1);
        for (std::size_t i = 0; i < curves.size(); ++i) {
            require(finite(curves[i]), Error::not_finite);
            held_.curves(held)[i] = curves[i];
        }
        for (std::size_t page = 0; page < pages_for(skeleton_.joint_count()); ++page) {
            take_held_page(held, page);
        }
    }
    return held;
}

void RigReader::take_held_page(std::uint32_t held, std::size_t page) {
    const HeldPage facts{take_properties(page), take<JointSet>()};
    PosePage pose{};
    for_each_joint(Assets::data(skeleton_)->joints_of(page), [&](std::size_t joint) {
        const auto [translation, rotation, scale] = take<Trs>();
        require(finite(translation) && finite(rotation) && finite(scale), Error::not_finite);
        require(length(widen(rotation)) != 0, Error::zero_quaternion);
        pose.set_local(joint, {translation, to_unit_length(rotation), scale});
    });
    held_.store(held, page, pose, facts);
}

}  // namespace orrery::detail
