#include "animation/archive/rig_reader.hpp"

#include "animation/assets/fit.hpp"

namespace orrery::detail {

RigReader::RigReader(ArchiveReader& in, const Skeleton& skeleton, std::span<const Clip> clips,
                     HeldPoses& held)
    : in_(in), skeleton_(skeleton), clips_(clips), held_(held), described_(clips.size()) {}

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

void RigReader::take_blends(Playback& playback) {
    const auto [count, serial] = take<std::array<std::uint32_t, 2>>();
    require(count <= max_blends && serial < max_blends);
    playback.blend_count = static_cast<std::uint8_t>(count);
    playback.serial = static_cast<std::uint8_t>(serial);
    std::size_t layers = 0;
    for (std::uint8_t& size : std::span(playback.blend_sizes).first(count)) {
        const auto saved = take<std::uint32_t>();
        require(saved <= layer_capacity - layers);
        size = static_cast<std::uint8_t>(saved);
        layers += size;
    }
    playback.layers.resize(layers);
    playback.held = take_held();
}

void RigReader::take_layer(Playback& playback, std::size_t layer) {
    const auto saved = take_flagged<SavedRole>();
    PlayingLayer& own = playback.layers[layer];
    own.clip = SharedPointer(take_clip());
    own.joint_weights = SharedPointer(take_weights());
    own.id = static_cast<std::uint8_t>(saved.id);
    own.late = (saved.flags & SavedRole::late) != 0;
    own.replaced = (saved.flags & SavedRole::replaced) != 0;
    own.weight = saved.weight;
    require_amount(saved.weight);
    require(saved.id < (is_version_1() ? version_1_layers : layer_capacity) &&
            (own.is_overlay() || !own.late));
    for (const PlayingLayer& earlier : std::span(playback.layers).first(layer)) {
        require(earlier.id != own.id);
    }
    playback.for_each_blend(
        [&](const Playback::Blend& blend) { require(!own.replaced || layer + 1 != blend.end); });
}

IdSet RigReader::to_ids(std::uint32_t saved) const {
    require(saved < id_bit(is_version_1() ? version_1_layers + max_blends : base_id + 1));
    return is_version_1()
               ? saved % id_bit(version_1_layers) | saved >> version_1_layers << layer_capacity
               : saved;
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
        Probe probe(*clip);
        SavedClip own = describe_clip(*clip, probe);
        if (clip->additive && own.keyed_joints < saved.keyed_joints) {
            probe.add_dropped_joints(saved.keyed_joints - own.keyed_joints, saved.probe);
            own.keyed_joints = saved.keyed_joints;
        }
        // Release 1.1.0 took a yaw out at other keys, and left the joint a little different.
        const bool reworked =
            is_version_1() && clip->root_motion &&
            std::ranges::count(clip->root_motion->curves.numbers(), RootPath::yaw) != 0;
        if (saved.duration != own.duration || saved.additive != own.additive ||
            saved.keyed_joints != own.keyed_joints || !(reworked || probe.matches(saved.probe)) ||
            clips_[position].joint_count() > skeleton_.joint_count()) {
            throw ArchiveFault{Error::changed_clip, position};
        }
        if (const SkeletonData* const skeleton = Assets::data(skeleton_)) {
            prepare_for(*clip, *skeleton);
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
    if (held != held_count_) {
        return held;
    }
    const Column<std::uint32_t> numbers = column<std::uint32_t>(is_version_1() ? 0 : held_curves_);
    const Column<float> values = column<float>(held_curves_);
    // The pool is new, so it gives its poses in order.
    held_count_ = 1 + held_.take(instance_, held_curves_,
                                 [&](std::uint32_t, std::uint32_t pose) { return pose < held; });
    assert(held_count_ == held + 1);
    for (std::uint32_t i = 0; i < held_curves_; ++i) {
        require(finite(values[i]), Error::not_finite);
        if (const std::uint32_t curve = is_version_1() ? i : numbers[i]; curve != no_index) {
            require(curve < max_nodes && (is_version_1() || i == 0 || numbers[i - 1] < curve));
            held_.add_curve(held, {curve, values[i]});
        }
    }
    if (!is_version_1()) {
        const HeldMotion motion{take<RootStep>(), take<std::uint32_t>()};
        require(finite(motion.per_second.translation) && finite(motion.per_second.turn),
                Error::not_finite);
        // A clip may have been given its root motion on a larger skeleton.
        require(motion.joint < max_nodes);
        held_.set_motion(held, motion);
    }
    take_held_joints(held);
    return held;
}

void RigReader::take_held_joints(std::uint32_t held) {
    const std::size_t joints = skeleton_.joint_count();
    std::vector<PoseRun> runs(runs_for(joints), identity_run);
    std::vector<JointSets> keyed(runs.size());
    std::vector<JointSet> negated(runs.size());
    for (std::size_t page = 0; page < pages_for(joints); ++page) {
        for (std::size_t property = 0; property < property_count; ++property) {
            take_joints(page, [&](std::size_t run, JointSet bit) { keyed[run][property] |= bit; });
        }
        if (is_version_1()) {
            take_joints(page, [&](std::size_t run, JointSet bit) { negated[run] |= bit; });
        }
        for (std::size_t joint = page * page_joints;
             joint < std::min(joints, (page + 1) * page_joints); ++joint) {
            const auto [translation, rotation, scale] = take<Trs>();
            require(finite(translation) && finite(rotation) && finite(scale), Error::not_finite);
            require(length(widen(rotation)) != 0, Error::zero_quaternion);
            const std::uint32_t place = Assets::data(skeleton_)->places[joint];
            const Quat q = to_unit_length(rotation);
            const bool flips = (negated[place / run_joints] & joint_bit(place)) != 0;
            runs[place / run_joints].set_local(
                place % run_joints, {translation, flips ? Quat{-q.x, -q.y, -q.z, -q.w} : q, scale});
        }
    }
    for (std::uint32_t run = 0; run < runs.size(); ++run) {
        held_.store(held, run, runs[run], keyed[run]);
    }
}

}  // namespace orrery::detail
