#include "trials/baseline_character.hpp"

#include "framework/angles.hpp"

#include <algorithm>
#include <new>

namespace demo {
namespace {

/// Counts the skin's joints and their ancestors, in the skeleton's order.
std::vector<std::uint32_t> number_needed_joints(const TrialCharacter& character) {
    const std::span parents = character.skeleton.parents();
    std::vector<std::uint32_t> numbers(parents.size(), orrery::no_parent);
    for (std::uint32_t joint : character.skin.joints()) {
        for (; joint != orrery::no_parent && numbers[joint] != 0; joint = parents[joint]) {
            numbers[joint] = 0;
        }
    }
    std::uint32_t next = 0;
    for (std::uint32_t& number : numbers) {
        number = number == 0 ? next++ : number;
    }
    return numbers;
}

struct Loop {
    double start;
    double length;

    explicit Loop(const orrery::Layer& layer)
        : start(layer.range.start),
          length(std::min(layer.range.end, layer.clip.duration()) - start) {}
};

}  // namespace

BaselineCharacter::BaselineCharacter(const TrialCharacter& character)
    : numbers_(number_needed_joints(character)) {
    const orrery::Skeleton& skeleton = character.skeleton;
    for (std::size_t joint = 0; joint < numbers_.size(); ++joint) {
        if (numbers_[joint] != orrery::no_parent) {
            const std::uint32_t parent = skeleton.parents()[joint];
            input_.parents.push_back(parent == orrery::no_parent ? parent : numbers_[parent]);
            input_.rest.push_back(plain_local(skeleton.rest(joint)));
        }
    }
    const bench::Matrix identity = plain_matrix(glm::mat4(1));
    std::vector<bench::Matrix>& binds = input_.inverse_binds;
    for (std::size_t entry = 0; entry < character.skin.joint_count(); ++entry) {
        input_.skin_joints.push_back(numbers_[character.skin.joints()[entry]]);
        binds.push_back(plain_matrix(character.skin.inverse_bind(entry)));
    }
    if (std::count(binds.begin(), binds.end(), identity) == std::ssize(binds)) {
        binds.clear();
    }
    const auto& [centre, radius] = character.bound;
    input_.bound =
        static_cast<float>(std::fmin(glm::length(glm::dvec3(centre)) + radius, widest_trial_bound));
}

void BaselineCharacter::follow(const TrialSnapshot& snapshot, const View& view) {
    input_.clock = {.ticks_per_second = snapshot.ticks_per_second};
    input_.interpolating = snapshot.interpolating;
    input_.view_projection = plain_matrix(view.cull_view().view_projection);
    input_.figures.clear();
    input_.layer_clocks.clear();
    input_.anchors = {};
    for (const TrialFigure& figure : snapshot.figures) {
        input_.figures.push_back(translate(figure.layers));
        orrery::Transform stepped = figure.anchor;
        if (snapshot.steered) {
            stepped.translation.x += 0.04F;
            stepped.rotation = about_y(0.02F) * stepped.rotation;
        }
        input_.anchors[0].push_back(plain_local(figure.anchor));
        input_.anchors[1].push_back(plain_local(stepped));
    }
}

BaselineFigure BaselineCharacter::translate(std::span<const orrery::Layer> layers) {
    BaselineFigure figure;
    float total = 0;
    for (const orrery::Layer& layer : layers) {
        if (layer.weight == 0) {
            continue;
        }
        const std::span weights = layer.joint_weights.values();
        if (weights.empty()) {
            figure.averaged.push_back(translate(layer, layers.front()));
            total += layer.weight;
            continue;
        }
        BaselineOverlay& overlay = figure.overlays.emplace_back();
        overlay.layer = translate(layer, layers.front());
        for (std::size_t joint = 0; joint < weights.size(); ++joint) {
            if (weights[joint] > 0 && numbers_[joint] != orrery::no_parent) {
                overlay.joints.push_back(
                    {numbers_[joint], std::min(layer.weight * weights[joint], 1.0F)});
            }
        }
    }
    // What rounding leaves short of 1 is not worth a blend.
    if (total < 0.9999F) {
        const orrery::Layer rest{.weight = 1 - total};
        figure.averaged.push_back(translate(rest, rest));
    }
    return figure;
}

BaselineLayer BaselineCharacter::translate(const orrery::Layer& layer, const orrery::Layer& first) {
    const orrery::Layer& leader = layer.synchronized ? first : layer;
    const Loop loop(layer);
    const Loop led(leader);
    const double stretch = led.length > 0 ? loop.length / led.length : 0;
    input_.layer_clocks.push_back({.time = std::max(leader.time - led.start, 0.0) * stretch,
                                   .speed = leader.speed * stretch,
                                   .length = loop.length});
    return {.clip = number_of(layer.clip),
            .clock = input_.layer_clocks.size() - 1,
            .start = loop.start,
            .weight = layer.weight};
}

std::size_t BaselineCharacter::number_of(const orrery::Clip& clip) {
    // Copies of a clip share their data, which the copy that is kept here holds in place.
    const auto known = std::find_if(clips_.begin(), clips_.end(), [&](const orrery::Clip& other) {
        return other.keyed_joints().data() == clip.keyed_joints().data();
    });
    if (known != clips_.end()) {
        return static_cast<std::size_t>(known - clips_.begin());
    }
    const orrery::Result<std::vector<orrery::Track>> tracks = clip.tracks();
    if (!tracks) {
        throw std::bad_alloc();
    }
    clips_.push_back(clip);
    std::vector<bench::KeyedTrack>& copies = input_.clips.emplace_back();
    for (const orrery::Track& track : *tracks) {
        if (numbers_[track.joint] != orrery::no_parent) {
            copies.push_back({numbers_[track.joint],
                              static_cast<bench::KeyedTrack::Property>(track.property),
                              static_cast<bench::KeyedTrack::Interpolation>(track.interpolation),
                              track.times, track.values});
        }
    }
    return clips_.size() - 1;
}

}  // namespace demo
