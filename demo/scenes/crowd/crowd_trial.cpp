#include "scenes/crowd/crowd_trial.hpp"

namespace demo {
namespace {

TrialSnapshot crowd_snapshot(const Crowd& crowd) {
    TrialSnapshot snapshot{.summary = with_count(crowd.people().size(), "figures"),
                           .steered = true};
    if (crowd.fixed_ticks) {
        snapshot.ticks_per_second = crowd.ticks_per_second;
        snapshot.interpolating = crowd.interpolating;
        snapshot.summary += " at " + std::to_string(crowd.ticks_per_second) + " ticks a second" +
                            (crowd.interpolating ? ", interpolated" : "");
    }
    for (std::size_t index = 0; index < crowd.people().size(); ++index) {
        if (const Person& person = crowd.people()[index]; crowd.hierarchy.alive(person.anchor)) {
            snapshot.figures.push_back(
                {orrery::decompose(crowd.hierarchy.world(person.anchor)),
                 crowd.figures().playing(person, crowd.steering().agents()[index]),
                 crowd.figures().rig().is_compact(person.instance), person.pace_changed});
        }
    }
    return snapshot;
}

}  // namespace

std::unique_ptr<Trial> make_crowd_trial(const Crowd& crowd, bench::Turn turn) {
    const Cast& cast = crowd.cast();
    return make_character_trial(
        {cast.skeleton, cast.skin, cast.bound}, [&crowd] { return crowd_snapshot(crowd); }, turn);
}

std::shared_ptr<Trial> Crowd::make_trial() const {
    return make_crowd_trial(*this, bench::Turn::nlerp);
}

}  // namespace demo
