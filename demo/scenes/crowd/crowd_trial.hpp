#pragma once

#include "scenes/crowd/crowd.hpp"
#include "trials/character_trial.hpp"

namespace demo {

/// Each round takes the places, kinds, clips, weights and paces that the people have then.
std::unique_ptr<Trial> make_crowd_trial(const Crowd& crowd, bench::Turn turn);

}  // namespace demo
