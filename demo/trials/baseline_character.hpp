#pragma once

#include "baselines/character_baselines.hpp"
#include "trials/character_trial.hpp"

namespace demo {

/// Translates Orrery's assets and layers for the baselines, sparing them all that it can: joints
/// that no skin needs, inverse binds that are identity, and layers of no weight.
class BaselineCharacter {
public:
    explicit BaselineCharacter(const TrialCharacter& character);

    void follow(const TrialSnapshot& snapshot, const View& view);

    const CharacterInput& input() const { return input_; }

private:
    BaselineFigure translate(std::span<const orrery::Layer> layers);
    BaselineLayer translate(const orrery::Layer& layer, const orrery::Layer& first);
    std::size_t number_of(const orrery::Clip& clip);

    CharacterInput input_;
    std::vector<std::uint32_t> numbers_;  ///< The baselines' for each joint, or `no_parent`.
    std::vector<orrery::Clip> clips_;     ///< Those of `input_.clips`.
};

}  // namespace demo
