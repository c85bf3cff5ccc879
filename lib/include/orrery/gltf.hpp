// Everything in `orrery::gltf`: reading glTF 2.0 files into models, and putting those in a scene.
#pragma once

#include <orrery/gltf/load.hpp>
#include <orrery/gltf/material.hpp>
#include <orrery/gltf/mesh.hpp>
#include <orrery/gltf/model.hpp>
