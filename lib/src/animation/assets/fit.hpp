// Whether a clip or a skin may be used with a skeleton, as far as their names tell.
//
// These are true unless the names show that a joint or a curve that the asset uses lies elsewhere
// in `skeleton`; the caller then refuses with `Error::wrong_skeleton`. Ask before checking the
// number of joints, so that an asset from a larger skeleton gets the more helpful refusal.
//
// They never allocate. They take constant time if the asset has no names, or was made for this
// skeleton or one of the same names; otherwise they compare a name for each joint that it uses.
#pragma once

#include <orrery/animation/clip.hpp>
#include <orrery/animation/skeleton.hpp>
#include <orrery/animation/skin.hpp>

namespace orrery::detail {

bool names_fit(const Clip& clip, const Skeleton& skeleton) noexcept;
bool names_fit(const Skin& skin, const Skeleton& skeleton) noexcept;

}  // namespace orrery::detail
