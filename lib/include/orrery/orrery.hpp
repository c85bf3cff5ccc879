// The whole core library. Animation and glTF have their own headers and CMake targets.
#pragma once

#include <orrery/archive.hpp>
#include <orrery/commands.hpp>
#include <orrery/culling.hpp>
#include <orrery/forest.hpp>
#include <orrery/hierarchy.hpp>
#include <orrery/ik.hpp>
#include <orrery/orbits.hpp>
