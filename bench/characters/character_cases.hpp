// Crowds of skinned characters. In their labels, the size is the number of characters. The one who
// animates them is "plain", "orrery" with ordinary instances, or "compact".
#pragma once

#include "characters/character.hpp"
#include "characters/crowd_driver.hpp"
#include "characters/rig_crowd.hpp"
#include "frames/frame.hpp"

#include <cstddef>
#include <functional>
#include <memory>
#include <string>
#include <vector>

namespace bench {

struct CrowdSpec {
    std::string shape{};
    std::size_t count = 0;
    std::function<const Character&(GroupCache&)> character{};

    /// How far `plain` may be from Orrery, as `require_close` judges. Nlerp strays from slerp with
    /// the cube of the angle, by up to 0.14 radians at each joint.
    double nlerp_tolerance = 0.25;
};

/// Instances that play one clip, each at a phase of its own.
std::shared_ptr<RigCrowd> playing_crowd(const Character& character, std::size_t count,
                                        InstanceKind kind,
                                        const orrery::Options& options = {.threads = 1});

/// Of the shape "humanoid".
CrowdSpec humanoid_crowd(std::size_t count, Keys keys = Keys::linear);

/// `advance`, `update` and `write_palettes`: "plain" first, and then both kinds of instance.
std::vector<FrameSpec> crowd_frames(const std::string& work, const CrowdSpec& crowd,
                                    Playlist playlist);

/// "animate-copies:N": the mixed crowd of compact instances, with N copies of each clip; and then
/// with those "compressed" to a thousandth of a unit.
std::vector<FrameSpec> library_frames(const CrowdSpec& crowd, std::size_t copies);

/// The same frame, held to one instruction set.
FrameSpec held_to(FrameSpec frame, orrery::InstructionSet set);

/// "animate-playing": `advance` and `update` for ordinary instances. "animate-finished": the same,
/// when their clips are clamped and have ended.
std::vector<Case> finished_cases(const CrowdSpec& crowd);

/// "animate-unseen": `advance` alone, for compact instances.
Case unseen_case(const CrowdSpec& crowd);

/// "animate-memory": the bytes that the rig and the hierarchy hold for each compact instance.
Case compact_memory_case(const CrowdSpec& crowd);

}  // namespace bench
