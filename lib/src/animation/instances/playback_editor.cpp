#include "animation/instances/playback_editor.hpp"

#include "animation/assets/fit.hpp"
#include "animation/playback/step.hpp"
#include "animation/pose/curves.hpp"
#include "animation/pose/signs.hpp"

#include <algorithm>
#include <numeric>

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
    Playback& playback = state_->playback;
    const bool fades = fade_seconds > 0;
    const std::size_t kept =
        !fades || from == From::joints ? 0 : playback.blends_that_fit(layers.size(), 1);
    const std::size_t staying = std::accumulate(
        playback.blend_sizes.begin(), playback.blend_sizes.begin() + kept, std::size_t{0});
    const bool holds = fades && (from == From::joints || kept < playback.blend_count);
    const bool oldest_fades = holds || (kept == 0 ? fades : playback.oldest_fades());
    make_room(staying + layers.size(), kept + 1, oldest_fades, layers);
    if (holds) {
        const std::uint32_t held =
            from == From::joints ? hold_joints(layers) : hold_all_but({kept});
        playback.interrupt(~0U);
        playback.hold_under(kept, held);
    }
    playback.start(layers, fade_seconds);
    return finish(Edit::restart);
}

Status PlaybackEditor::play_layer(std::size_t position, const Layer& layer, double fade_seconds) {
    for (const Error error : {check_call(position, fade_seconds), check_layer(layer)}) {
        if (error != Error::none) {
            return {error};
        }
    }
    Playback& playback = state_->playback;
    const bool has_length = std::min(layer.range.end, layer.clip.duration()) > layer.range.start;
    if (position == 0
            ? playback.has_followers() && !has_length
            : (layer.synchronized || layer.paced) && playback.find(0) == Playback::no_layer) {
        return {Error::invalid_argument};
    }
    const std::size_t more =
        fade_seconds > 0 || playback.find(position) == Playback::no_layer ? 1 : 0;
    const std::size_t kept = playback.blends_that_fit(more, 0);
    const bool holds = kept < playback.blend_count;
    make_room(std::min(playback.layers.size() + more, layer_capacity), playback.blend_count,
              holds || playback.oldest_fades(), {&layer, 1});
    if (holds) {
        const std::uint32_t held = hold_all_but({kept});
        kept == 0 ? playback.restart_from(held, fade_seconds) : playback.hold_under(kept, held);
    }
    playback.start_layer(position, layer, fade_seconds);
    return finish(Edit::layers);
}

Status PlaybackEditor::fade_layer(std::size_t position, float weight, double seconds) {
    for (const Error error : {check_call(position, seconds), check_amount(weight)}) {
        if (error != Error::none) {
            return {error};
        }
    }
    const std::size_t layer = state_->playback.find(position);
    if (layer == Playback::no_layer) {
        return {Error::invalid_argument};
    }
    state_->playback.fade_layer(layer, weight, seconds);
    return finish(Edit::weights);
}

Status PlaybackEditor::stop_layer(std::size_t position, double fade_seconds) {
    if (const Error error = check_call(position, fade_seconds);
        error != Error::none || state_->playback.find(position) == Playback::no_layer) {
        return {error};
    }
    state_->playback.stop_layer(position, fade_seconds);
    return finish(Edit::layers);
}

void PlaybackEditor::renew_fades() {
    Playback& playback = state_->playback;
    const IdSet spared = playback.steady_overlays();
    make_room(playback.blend_sizes[0], 1, true, {});
    playback.restart_from(hold_all_but({0, spared}), 0, spared);
    finish(Edit::layers);
}

Error PlaybackEditor::check_call(std::size_t position, double seconds) const {
    if (state_ == nullptr) {
        return Error::dead_handle;
    }
    return position < max_layers ? check_amount(seconds) : Error::invalid_argument;
}

Error PlaybackEditor::check_layer(const Layer& layer) const {
    const auto [start, end] = layer.range;
    if (Assets::failed(layer.clip) || Assets::failed(layer.joint_weights)) {
        return Error::failed_asset;
    }
    if (!finite(layer.time) || !finite(layer.speed) || !finite(layer.phase) || !finite(start) ||
        !finite(end)) {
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

void PlaybackEditor::make_room(std::size_t layers, std::size_t blends, bool oldest_fades,
                               std::span<const Layer> added) {
    for (const Layer& layer : added) {
        if (const ClipData* const clip = data_of(layer.clip)) {
            prepare_for(*clip, table_->skeleton());
        }
    }
    table_->make_room_to_play(index_, {layers, steps_for(layers, blends, oldest_fades)});
}

std::uint32_t PlaybackEditor::hold_all_but(Hidden hidden) {
    const Playback& playback = state_->playback;
    const Plan plan(playback, 0, hidden);
    const std::uint32_t held = hold_curves_of(plan.view());
    const SkeletonData& skeleton = table_->skeleton();
    const std::size_t first = std::accumulate(
        playback.blend_sizes.begin(), playback.blend_sizes.begin() + hidden.blends, std::size_t{0});
    ProgramList programs(pose_kernels_of(scene_), skeleton);
    SignChooser chooser(programs, table_->held, plan.view(), state_->plans.current(),
                        playback.settled);
    for (const SkeletonRun& run : skeleton.runs) {
        table_->held.store(held, run.index, chooser.signed_pose(run),
                           KeyedJoints(playback, table_->held, skeleton, run.index, first).keyed);
    }
    // The clips stop, but the character must not lose pace under the fade.
    if (const std::uint32_t joint = moving_joint(playback, table_->held); joint != no_index) {
        constexpr double moment = 1.0 / 60;
        table_->held.set_motion(
            held, {add_scaled({}, step_motion(playback, table_->held, moment, hidden), 1 / moment),
                   joint});
    }
    return held;
}

std::uint32_t PlaybackEditor::hold_joints(std::span<const Layer> layers) {
    const KeptPlan shown = state_->plans.current();
    const std::uint32_t held = hold_curves_of(shown);
    const SkeletonData& skeleton = table_->skeleton();
    const std::uint32_t row = state_->own.row;
    ProgramList programs(pose_kernels_of(scene_), skeleton);
    const Program program = programs.add(shown, table_->held);
    for (const SkeletonRun& run : skeleton.runs) {
        KeyedJoints joints(state_->playback, table_->held, skeleton, run.index);
        for (const Layer& layer : layers) {
            joints.add(data_of(layer.clip), skeleton, run.index);
        }
        joints.add(shown, table_->held, skeleton, run.index);
        joints.keyed |= row != no_index ? table_->rows.runs(row)[run.index].driven : JointSets{};
        PoseRun pose;
        programs.sample(program, run, 0xFFFF, pose);
        for_each_bit(run.present, [&](std::size_t lane) {
            // Physics moves what no clip keys too. But a root may be how the character is placed.
            if (skeleton.parents[run.joints[lane]] != no_parent) {
                joints.keyed |= JointSets{{joint_bit(lane), joint_bit(lane), 0}};
            }
            const Node node = row != no_index ? table_->rows.nodes(row)[run.joints[lane]] : Node{};
            if (alive(scene_, node)) {
                pose.set_local(lane, local(scene_, node));
            }
        });
        table_->held.store(held, run.index, pose, joints.keyed);
    }
    return held;
}

std::uint32_t PlaybackEditor::hold_curves_of(const PlanView& plan) {
    const std::uint32_t held =
        table_->take_held_pose(index_, most_keyed_curves(plan, table_->held));
    hold_curves(plan, table_->held, skeleton_.curves(), held);
    return held;
}

Status PlaybackEditor::finish(Edit edit) {
    table_->may_spin_in_fades |= state_->playback.may_spin_in_fade();
    state_->own.note(edit);
    table_->update_playing(index_);
    return {};
}

}  // namespace orrery::detail
