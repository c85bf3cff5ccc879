// The work that Orrery and its peers all do. The baseline is `flat` at the same work.
#pragma once

#include "harness/case.hpp"
#include "suite/scene_spec.hpp"

#include <orrery/instruction_set.hpp>

#include <functional>
#include <string>
#include <vector>

namespace bench {

/// A peer, or Orrery, on a number of threads.
struct Entrant {
    std::string who{};
    std::size_t threads = 1;
    std::string instance{};  ///< Entrants with the same one share their data.
    std::function<std::unique_ptr<Peer>(Stage&, const Subject&)> make{};
};

Entrant orrery_entrant(std::size_t threads,
                       orrery::InstructionSet set = orrery::InstructionSet::best);

/// `flat` on one thread, and `flat-tbb` on more.
Entrant flat_entrant(std::size_t threads);
Entrant stream_entrant(std::size_t threads);
Entrant pointer_entrant();

/// Those of OGRE-Next and OpenSceneGraph that this build has.
std::vector<Entrant> engine_entrants(const std::vector<std::size_t>& thread_counts);

/// The names of those that it lacks.
std::vector<std::string> missing_engines();

/// "update": moves every root, and updates.
Case update_case(const Subject& subject, const Entrant& entrant);

/// "rotate": writes every rotation, from an array in the order of creation, and updates.
Case rotate_case(const Subject& subject, const Entrant& entrant);

/// "cold": as "update", after `cores` threads have streamed through `bytes` of other memory.
Case cold_case(const Subject& subject, const Entrant& entrant, std::size_t bytes,
               std::size_t cores);

/// "schedule": as "update", planned for `cores` cores but run on one, for the sake of its
/// barriers, batches and serial share.
Case schedule_case(const Subject& subject, std::size_t cores);

/// "idle": Orrery's update with nothing changed.
Case idle_case(const Subject& subject);

}  // namespace bench
