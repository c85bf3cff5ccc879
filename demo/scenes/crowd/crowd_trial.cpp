#include "scenes/crowd/crowd_trial.hpp"

#include <algorithm>

namespace demo {
namespace {

std::vector<orrery::Layer> layers_in_play(const Crowd& crowd, const Person& person) {
    std::vector<orrery::Layer> layers = crowd.figures().playing(person);
    const std::vector<Stride>& strides = crowd.cast().strides;
    for (std::size_t gait = 0; gait < strides.size(); ++gait) {
        layers[gait].speed = person.footwork.cycles_per_second * strides[gait].seconds;
    }
    if (std::none_of(layers.begin(), layers.end(),
                     [](const orrery::Layer& layer) { return layer.synchronized; })) {
        std::erase_if(layers, [](const orrery::Layer& layer) { return layer.weight == 0; });
    }
    return layers;
}

TrialSnapshot crowd_snapshot(const Crowd& crowd, std::size_t stride) {
    const std::span people = crowd.people();
    TrialSnapshot snapshot{
        .summary = part_of_whole((people.size() + stride - 1) / stride, people.size(), "figures") +
                   " at " + std::to_string(crowd.ticks_per_second) + " ticks a second" +
                   (crowd.interpolating ? ", interpolated" : ""),
        .ticks_per_second = crowd.ticks_per_second,
        .interpolating = crowd.interpolating};
    for (std::size_t index = 0; index < people.size(); index += stride) {
        if (const Person& person = people[index]; crowd.hierarchy.alive(person.anchor)) {
            snapshot.figures.push_back(
                {crowd.hierarchy.local(person.anchor), layers_in_play(crowd, person)});
        }
    }
    return snapshot;
}

}  // namespace

std::unique_ptr<Trial> make_crowd_trial(const Crowd& crowd, bench::Turn turn) {
    const Cast& cast = crowd.cast();
    orrery::Skin largest;
    for (const PosedBatch& batch : cast.posed()) {
        if (batch.skin.joint_count() > largest.joint_count()) {
            largest = batch.skin;
        }
    }
    return make_character_trial(
        {.skeleton = cast.skeleton, .skins = {largest}, .bound = cast.bound, .compact = true},
        crowd.people().size(),
        [&crowd](std::size_t stride) { return crowd_snapshot(crowd, stride); }, turn);
}

std::shared_ptr<Trial> Crowd::make_trial() const {
    return make_crowd_trial(*this, bench::Turn::nlerp);
}

}  // namespace demo
