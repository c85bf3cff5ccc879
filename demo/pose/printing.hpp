#pragma once

#include "pose/pose.hpp"

#include <iosfwd>

namespace pose {

/// Every node, a line each and indented under its parent, with its world position.
void print_tree(const orrery::gltf::Model& model, const Pose& pose, std::ostream& out);

/// Column-major matrices, with the digits that give each float back.
void print_json(const Pose& pose, std::ostream& out);

/// The clips, the skins and the scenes.
void print_contents(const orrery::gltf::Model& model, std::ostream& out);

}  // namespace pose
