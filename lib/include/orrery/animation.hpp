// Clips, skeletons and skins, and the rigs that play them. The CMake target is `orrery::animation`,
// and the names are in `orrery`.
#pragma once

#include <orrery/animation/archive.hpp>
#include <orrery/animation/clip.hpp>
#include <orrery/animation/keys.hpp>
#include <orrery/animation/layer.hpp>
#include <orrery/animation/playing.hpp>
#include <orrery/animation/poser.hpp>
#include <orrery/animation/report.hpp>
#include <orrery/animation/rig.hpp>
#include <orrery/animation/skeleton.hpp>
#include <orrery/animation/skin.hpp>
#include <orrery/animation/skin_bound.hpp>
