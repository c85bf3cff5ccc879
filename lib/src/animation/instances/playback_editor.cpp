#include "animation/instances/playback_editor.hpp"

#include "animation/assets/fit.hpp"
#include "animation/pose/mix_curves.hpp"

#include <algorithm>

namespace orrery::detail {

Error check_amount(double amount) {
    if (!finite(amount)) {
        return Error::not_finite;
    }
    return amount < 0 ? Error::invalid_argument : Error::none;
}

Status PlaybackEditor::blend(std::span<const Layer> layers, double fade_seconds, From from) {
    if (const Error error = check_call(0, fade_seconds); error != Error::none) {
        return {error};
    }
    if (layers.empty() || layers.size() > max_layers) {
        return {Error::invalid_argument,
                static_cast<std::uint32_t>(std::min(layers.size(), max_layers))};
    }
    for (std::uint32_t i = 0; i < layers.size(); ++i) {
        if (const Error error = check_layer(layers[i]); error != Error::none) {
            return {error, i};
        }
    }
    const bool detailed = std::any_of(layers.begin(), layers.end(), needs_details);
    if (detailed && !table_->make_room_for_details(index_)) {
        return {Error::no_memory};
    }
    const std::size_t kept =
        from == From::joints ? 0 : state_->playback.blends_that_fit(layers.size(), 1);
    if (fade_seconds > 0 && (from == From::joints || kept < state_->playback.blend_count())) {
        const std::uint32_t held = from == From::joints ? hold_joints(layers) : hold_blends(kept);
        if (held == no_index) {
            return {Error::no_memory};
        }
        table_->edit(index_).hold_under(kept, held);
    }
    Playback& playback = table_->edit(index_);
    if (detailed) {
        table_->give_details(index_);
    } else if (fade_seconds == 0) {
        table_->remove_details(index_);
    }
    playback.start(layers, fade_seconds);
    return finish(true);
}

Status PlaybackEditor::play_layer(std::size_t position, const Layer& layer, double fade_seconds) {
    for (const Error error : {check_call(position, fade_seconds), check_layer(layer)}) {
        if (error != Error::none) {
            return {error};
        }
    }
    const Playback& before = state_->playback;
    const bool has_length = std::min(layer.range.end, layer.clip.duration()) > layer.range.start;
    if (position == 0
            ? before.has_followers() && !has_length
            : (layer.synchronized || layer.paced) && before.find(0) == Playback::no_layer) {
        return {Error::invalid_argument};
    }
    if (!table_->make_room_for_details(index_)) {
        return {Error::no_memory};
    }
    const bool adds = fade_seconds > 0 || before.find(position) == Playback::no_layer;
    const std::size_t kept = before.blends_that_fit(adds ? 1 : 0, 0);
    const bool holds = kept < before.blend_count();
    const std::uint32_t held = holds ? hold_blends(kept) : no_index;
    if (holds && held == no_index) {
        return {Error::no_memory};
    }
    Playback& playback = table_->edit(index_);
    table_->give_details(index_);
    if (holds) {
        kept == 0 ? playback.restart_from(held, fade_seconds) : playback.hold_under(kept, held);
    }
    playback.start_layer(position, layer, fade_seconds);
    return finish(true);
}

Status PlaybackEditor::fade_layer(std::size_t position, float weight, double seconds) {
    for (const Error error : {check_call(position, seconds), check_amount(weight)}) {
        if (error != Error::none) {
            return {error};
        }
    }
    const std::size_t layer = state_->playback.find(position);
    if (layer == Playback::no_layer || !table_->make_room_for_details(index_)) {
        return {layer == Playback::no_layer ? Error::invalid_argument : Error::no_memory};
    }
    Playback& playback = table_->edit(index_);
    table_->give_details(index_);
    playback.fade_layer(layer, weight, seconds);
    return finish(false);
}

Status PlaybackEditor::stop_layer(std::size_t position, double fade_seconds) {
    if (const Error error = check_call(position, fade_seconds);
        error != Error::none || state_->playback.find(position) == Playback::no_layer) {
        return {error};
    }
    if (!table_->make_room_for_details(index_)) {
        return {Error::no_memory};
    }
    Playback& playback = table_->edit(index_);
    table_->give_details(index_);
    playback.stop_layer(position, fade_seconds);
    return finish(true);
}

Error PlaybackEditor::check_call(std::size_t position, double seconds) const {
    if (state_ == nullptr) {
        return Error::dead_handle;
    }
    return position < max_layers ? check_amount(seconds) : Error::invalid_argument;
}

Error PlaybackEditor::check_layer(const Layer& layer) const {
    const auto [start, end] = layer.range;
    if (!finite(layer.time) || !finite(layer.speed) || !finite(start) || !finite(end)) {
        return Error::not_finite;
    }
    if (!names_fit(layer.clip, skeleton_)) {
        return Error::wrong_skeleton;
    }
    const std::size_t joints = skeleton_.joint_count();
    if (layer.clip.joint_count() > joints || layer.wrap > Wrap::ping_pong || start < 0 ||
        start > std::min(end, layer.clip.duration())) {
        return Error::invalid_argument;
    }
    if (const std::size_t weights = layer.joint_weights.values().size();
        weights != 0 && weights != joints) {
        return Error::size_mismatch;
    }
    return check_amount(layer.weight);
}

std::uint32_t PlaybackEditor::hold_blends(std::size_t count) {
    Playback& playback = state_->playback;
    Mix mix;
    playback.describe(mix);
    const Members newcomers = mix.census(playback.settled).newcomers;
    mix.uncover(count);
    const std::uint32_t held = hold_curves(mix);
    const SkeletonData* const skeleton = Assets::data(skeleton_);
    if (held == no_index || skeleton == nullptr) {
        return held;
    }
    Mixer mixer(*scene_facts(scene_).kernels, *skeleton, table_->held);
    const Signs* const shown = table_->blends.signs(index_);
    for (std::size_t page = 0; page < skeleton->rest_pages.size(); ++page) {
        // A copy, since the instance shows its own until the next `advance`.
        Signs signs = shown != nullptr ? shown[page] : Signs{};
        if (newcomers != 0) {
            mixer.choose_signs(mix, newcomers, page, signs);
        }
        PosePage pose;
        const HeldPage facts = mixer.pose_to_hold(mix, signs, page, pose);
        table_->held.store(held, page, pose, facts);
    }
    table_->edit(index_).settled &= ~newcomers;
    return held;
}

std::uint32_t PlaybackEditor::hold_joints(std::span<const Layer> layers) {
    Mix space;
    const SignedMix shown = table_->shown(index_, space);
    const std::uint32_t held = hold_curves(*shown.mix);
    const SkeletonData* const skeleton = Assets::data(skeleton_);
    if (held == no_index || skeleton == nullptr) {
        return held;
    }
    Mixer mixer(*scene_facts(scene_).kernels, *skeleton, table_->held);
    for (std::size_t page = 0; page < skeleton->rest_pages.size(); ++page) {
        PosePage pose;
        JointSets keyed = mixer.pose(shown, page, pose);
        for (const Layer& layer : layers) {
            if (const ClipPage* tracks = page_of(data_of(layer.clip), page)) {
                keyed |= tracks->keyed;
            }
        }
        if (!state_->compact) {
            read_joints(page, keyed, pose);
        }
        table_->held.store(held, page, pose, {keyed});
    }
    return held;
}

void PlaybackEditor::read_joints(std::size_t page, const JointSets& keyed, PosePage& out) const {
    const std::span<const Node> nodes = table_->rows.nodes(state_->row).subspan(page * page_joints);
    for_each_joint(keyed[translation_part] | keyed[rotation_part] | keyed[scale_part],
                   [&](std::size_t joint) {
                       if (alive(scene_, nodes[joint])) {
                           out.set_local(joint, local(scene_, nodes[joint]));
                       }
                   });
}

std::uint32_t PlaybackEditor::hold_curves(const Mix& mix) {
    const std::uint32_t held = table_->take_held_pose(index_, curve_count(mix, table_->held));
    if (held != no_index) {
        mix_curves(mix, skeleton_.curves(), table_->held, table_->held.curves(held));
    }
    return held;
}

Status PlaybackEditor::finish(bool repose) {
    state_->restarted = state_->restarted || repose;
    if (state_->playback.may_mix()) {
        table_->blends.want(index_);
    }
    table_->update_activity(index_);
    return {};
}

}  // namespace orrery::detail
