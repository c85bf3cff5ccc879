#pragma once

#include <orrery/animation/clip.hpp>

#include <vector>

namespace demo {

/// Pairs the joints of two humanoids that are named in different styles, as `DEF-shin.L` and
/// `calf_l` are. Empty unless both have hips, and arms and legs. The skeletons own the names.
std::vector<orrery::NamePair> pair_humanoids(const orrery::Skeleton& from,
                                             const orrery::Skeleton& to);

}  // namespace demo
