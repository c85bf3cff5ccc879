// The work that Orrery and its peers all do. The baseline is `flat` at the same work.
#pragma once

#include "harness/case.hpp"
#include "suite/scene_spec.hpp"

#include <orrery/instruction_set.hpp>

#include <functional>
#include <string>
#include <vector>

namespace bench {

/// Describes a peer, or Orrery, and the number of threads that it runs on.
struct PeerSpec {
    std::string who{};
    std::size_t threads = 1;
    std::string cache_key{};  ///< Specs with the same key share one `Peer`.
    std::function<std::unique_ptr<Peer>(GroupCache&, const SceneSpec&)> make{};
};

PeerSpec orrery_peer(std::size_t threads,
                     orrery::InstructionSet set = orrery::InstructionSet::best);

/// `flat` on one thread, and `flat-tbb` on more.
PeerSpec flat_peer(std::size_t threads);
PeerSpec stream_peer(std::size_t threads);
PeerSpec pointer_peer();

/// Those of OGRE-Next and OpenSceneGraph that this build has.
std::vector<PeerSpec> engine_peers(const std::vector<std::size_t>& thread_counts);

/// The names of the engines that this build lacks.
std::vector<std::string> missing_engines();

/// "update": moves every root, and updates.
Case update_case(const SceneSpec& spec, const PeerSpec& peer);

/// "rotate": writes every rotation, from an array in the order of creation, and updates.
Case rotate_case(const SceneSpec& spec, const PeerSpec& peer);

/// "cold": as "update", after `cores` threads have streamed through `bytes` of other memory.
Case cold_case(const SceneSpec& spec, const PeerSpec& peer, std::size_t bytes, std::size_t cores);

/// "idle": Orrery's update with nothing changed.
Case idle_case(const SceneSpec& spec);

}  // namespace bench
