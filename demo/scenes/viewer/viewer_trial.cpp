#include "scenes/viewer/viewer.hpp"
#include "trials/character_trial.hpp"

namespace demo {

/// Each round takes the clip that is chosen then, at the time that each copy has reached.
std::shared_ptr<Trial> Viewer::make_trial() const {
    const glm::dvec3 low(bounds_.front().min);
    const glm::dvec3 high(bounds_.front().max);
    const TrialCharacter character{
        .skeleton = rig_.skeleton(),
        .skins = {parts_.skin()},
        .bound = {glm::vec3((low + high) / 2.0),
                  static_cast<float>(std::fmin(glm::distance(low, high) / 2, widest_trial_bound))},
        .compact = rig_.is_compact(copies_.back().instance)};

    return make_character_trial(character, copies_.size(), [this](std::size_t stride) {
        const orrery::Clip clip = clips_.clip(clip_);
        TrialSnapshot snapshot;
        for (std::size_t index = 0; index < copies_.size(); index += stride) {
            const Copy& copy = copies_[index];
            snapshot.figures.push_back(
                {hierarchy.local(copy.stand), {{.clip = clip, .time = rig_.time(copy.instance)}}});
        }
        snapshot.summary = (copies_.size() == 1 ? "one copy"
                                                : part_of_whole(snapshot.figures.size(),
                                                                copies_.size(), "copies")) +
                           (clip_ ? ", in clip " + std::to_string(*clip_) : ", at rest");
        return snapshot;
    });
}

}  // namespace demo
