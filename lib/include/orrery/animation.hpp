// Everything in `orrery::animation`: clips, skeletons and skins, and the rigs that play them.
#pragma once

#include <orrery/animation/clip.hpp>
#include <orrery/animation/layer.hpp>
#include <orrery/animation/rig.hpp>
#include <orrery/animation/skeleton.hpp>
#include <orrery/animation/skin.hpp>
