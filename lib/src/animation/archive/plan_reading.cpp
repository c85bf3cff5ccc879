// The part of `RigReader` that reads plans. The kernels trust a plan, so its shape is checked here.

#include "animation/archive/rig_reader.hpp"

#include <algorithm>

namespace orrery::detail {

namespace {

bool is_well_formed(std::span<const Step> steps) {
    bool has_aside = false;
    std::size_t end_of_mean = 0;
    for (std::size_t i = 0; i < steps.size(); ++i) {
        const Step& step = steps[i];
        const auto is = [&](Operation operation) { return step.operation == operation; };
        const bool overlays = is(Operation::blend) || is(Operation::add);
        const bool additive = step.clip != nullptr && step.clip->additive;
        if (is(Operation::term) != (i < end_of_mean) || (i == 0 && !is(Operation::start)) ||
            is(Operation::add) != additive || step.following >= steps.size() - i ||
            (step.joint_weights != nullptr && !overlays) ||
            (step.weight > 1 && !is(Operation::add) && step.joint_weights == nullptr) ||
            (is(Operation::cover) && !std::exchange(has_aside, false))) {
            return false;
        }
        if (is(Operation::start)) {
            has_aside = i != 0;
            end_of_mean = i + 1 + step.following;
            double total = 0;
            for (const Step& term : steps.subspan(i, 1 + step.following)) {
                total += term.weight;
            }
            if (step.following != 0 &&
                (step.following >= layer_capacity || std::abs(total - 1) > 1e-4)) {
                return false;
            }
        }
    }
    return !has_aside;
}

}  // namespace

LoadedPlan RigReader::take_plan() {
    const auto count = take<std::uint32_t>();
    require(count <= max_steps);
    LoadedPlan plan{{}, take_held(), std::vector<std::vector<JointSet>>(count + 1)};
    while (plan.steps.size() < count) {
        const auto saved = take<SavedStep>();
        require_amount(saved.weight);
        require_amount(saved.time);
        require(saved.operation <= static_cast<std::uint32_t>(Operation::cover) &&
                saved.following < count && saved.id <= base_id);
        plan.steps.push_back({take_clip(), take_weights(), saved.time, saved.weight,
                              static_cast<Operation>(saved.operation),
                              static_cast<std::uint8_t>(saved.following), Step::no_layer,
                              static_cast<std::uint8_t>(saved.id)});
    }
    require(is_well_formed(plan.steps));
    require(plan.held == no_index ||
            (count != 0 && plan.steps[0].clip == nullptr && plan.steps[0].id == base_id));
    const auto with_sets = take<std::uint64_t>();
    require(with_sets >> plan.sets.size() == 0);
    for (std::size_t i = 0; i < plan.sets.size(); ++i) {
        plan.sets[i] = (with_sets >> i & 1) != 0 ? take_set() : std::vector<JointSet>();
    }
    return plan;
}

LoadedPlan RigReader::take_mix() {
    // A playback that stands still with the mix's covers, weights and times has its plan.
    Playback still(nullptr);
    take_blends(still);
    still.changing = true;
    for (Fade& fade : std::span(still.fades).first(still.blend_count)) {
        fade = {take<float>(), 1};
        require(fade.elapsed >= 0 && fade.elapsed <= 1);
    }
    std::uint8_t position = 0;
    for (std::size_t i = 0; i < still.layers.size(); ++i) {
        take_layer(still, i);
        PlayingLayer& layer = still.layers[i];
        layer.start = take<double>();
        require_amount(layer.start);
        layer.position = layer.replaced ? position : position++;
        layer.replaced = false;
    }
    return take_signs_for(still);
}

LoadedPlan RigReader::take_signs_for(const Playback& playback) {
    const Plan made(playback);
    const std::span<const Step> steps = made.view().steps;
    LoadedPlan plan{{steps.begin(), steps.end()},
                    made.view().held,
                    std::vector<std::vector<JointSet>>(steps.size() + 1)};
    for_each_bit(to_ids(take<std::uint32_t>()), [&](std::size_t id) {
        const std::vector<JointSet> signs = take_set();
        for (std::size_t i = 0; i < steps.size(); ++i) {
            plan.sets[i] = steps[i].id == id ? signs : plan.sets[i];
        }
    });
    return plan;
}

std::vector<JointSet> RigReader::take_set() {
    std::vector<JointSet> set(runs_for(skeleton_.joint_count()));
    for (std::size_t page = 0; page < pages_for(skeleton_.joint_count()); ++page) {
        take_joints(page, [&](std::size_t run, JointSet bit) { set[run] |= bit; });
    }
    return set;
}

}  // namespace orrery::detail
