// Crowds in which each character is at its own phase. A frame samples the clips and updates.
#pragma once

#include "harness/case.hpp"
#include "suite/scene_spec.hpp"

#include <cstddef>
#include <filesystem>
#include <vector>

namespace bench {

/// The baseline is `flat`'s update without animation. Clips last 2 seconds and turn every joint.
///
/// "animate": one clip with keys at 30 Hz. "animate-blend": two. "animate-palettes": one, and the
/// skin palettes. "animate-uneven": one whose tracks all have different key times.
std::vector<Case> animation_cases(const SceneSpec& crowd, std::size_t threads);

/// "animate" for the first clip of a glTF file, in as many copies as make about `nodes` nodes.
/// Throws if the file cannot be read or has no clip.
std::vector<Case> character_cases(const std::filesystem::path& file, std::size_t nodes,
                                  const std::vector<std::size_t>& thread_counts);

}  // namespace bench
