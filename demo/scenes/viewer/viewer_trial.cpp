#include "scenes/viewer/viewer.hpp"
#include "trials/character_trial.hpp"

namespace demo {

/// Each round takes the clip that is chosen then, at the time that each copy has reached.
std::shared_ptr<Trial> Viewer::make_trial() const {
    const glm::dvec3 low(bounds_.front().min);
    const glm::dvec3 high(bounds_.front().max);
    const TrialCharacter character{
        .skeleton = rig_.skeleton(),
        .skin = parts_.skin(),
        .bound = {glm::vec3((low + high) / 2.0),
                  static_cast<float>(std::fmin(glm::distance(low, high) / 2, widest_trial_bound))}};

    return make_character_trial(character, [this] {
        TrialSnapshot snapshot{
            (copies_.size() == 1 ? "one copy" : with_count(copies_.size(), "copies")) +
            (clip_ ? ", in clip " + std::to_string(*clip_) : ", at rest")};
        for (const Copy& copy : copies_) {
            snapshot.figures.push_back(
                {hierarchy.local(copy.stand),
                 {{.clip = clips_.clip(clip_), .time = rig_.time(copy.instance)}}});
        }
        return snapshot;
    });
}

}  // namespace demo
