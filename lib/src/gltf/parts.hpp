// The readers of a model's parts, which run in the order given here. Data flows up through layers:
//
//     file -> container -> JSON -------------------------------> nodes, scenes
//                |          |
//                +----> buffers -> buffer views -> accessors --> animations, skins, meshes
//                (files, data URIs) (meshopt)       (Draco)
//
// The lower layers work on demand and once for each entry, so an entry that no part needs is
// neither read nor checked.
#pragma once

#include "gltf/accessors.hpp"
#include "gltf/budget.hpp"
#include "gltf/json.hpp"
#include "gltf/model_data.hpp"
#include "gltf/warnings.hpp"

#include <orrery/gltf/load.hpp>

#include <vector>

namespace orrery::gltf {

/// What the parts share during one load.
struct Reading {
    Json root;
    JsonArray nodes;
    Buffers& buffers;
    Accessors& accessors;
    Budget& budget;
    Warnings& warnings;
    const LoadOptions& options;

    bool reads_morph_weights() const { return options.morph_weights || options.morph_targets; }
};

/// Fills in the nodes, their locals, the skeleton and the scenes.
void read_nodes(const Reading& reading, detail::ModelData& model);

/// Gives the nodes and the skeleton a curve for each morph target.
void read_morphs(const Reading& reading, detail::ModelData& model);

std::vector<AnimationInfo> read_animations(const Reading& reading, const detail::ModelData& model);
std::vector<SkinInfo> read_skins(const Reading& reading, const detail::ModelData& model);

/// Fills in the meshes and the images.
void read_meshes(const Reading& reading, detail::ModelData& model);

}  // namespace orrery::gltf
