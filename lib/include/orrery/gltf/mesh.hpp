#pragma once

#include <orrery/gltf/material.hpp>

#include <array>
#include <cstdint>
#include <span>
#include <string>
#include <vector>

namespace orrery::gltf {

/// What a morph target adds to a primitive's vertices at a weight of 1, before they are skinned.
/// Each array is finite, and has an entry for each position or none.
struct MorphTarget {
    std::span<const std::array<float, 3>> positions{};
    std::span<const std::array<float, 3>> normals{};  ///< None if the primitive has none.
};

/// Triangles of one material, decoded and checked, so that they can go to a GPU as they are.
///
/// The arrays live as long as any copy of their `Model`. Primitives that share an array in the file
/// share it here.
struct Primitive {
    /// Finite. Transform them by the world of the mesh's node. If that node has a skin, transform
    /// them by the skin's palette instead, and ignore the node's world.
    std::span<const std::array<float, 3>> positions{};

    /// One for each position, or none. Finite, but not always of unit length.
    std::span<const std::array<float, 3>> normals{};

    /// Three for each triangle, each below the number of positions. Never empty.
    std::span<const std::uint32_t> indices{};

    /// Both are empty, or both have an entry for each position. A vertex's weights add up to 1. Its
    /// joints are valid indices into the palette of every skin that a node uses with this mesh.
    std::span<const std::array<std::uint16_t, 4>> joints{};
    std::span<const std::array<float, 4>> weights{};

    /// Linear red, green, blue and alpha, without any texture.
    std::array<float, 4> base_color{1, 1, 1, 1};

    /// With `LoadOptions::materials`; otherwise the default.
    Material material{};

    /// With `LoadOptions::materials`: one for each position, or none. Finite. They are the set that
    /// the base colour's texture names, or else set 0, with its `KHR_texture_transform` applied.
    std::span<const std::array<float, 2>> texture_coordinates{};

    /// With `LoadOptions::vertex_colors`: one for each position, or none. Linear red, green, blue
    /// and alpha, and finite.
    std::span<const std::array<float, 4>> colors{};

    /// With `LoadOptions::morph_targets`. Target i has the weight of the curve numbered
    /// `NodeInfo::first_curve + i`. There are no more than `NodeInfo::curve_count`.
    std::span<const MorphTarget> targets{};
};

struct Mesh {
    std::string name{};

    /// A primitive that cannot be drawn or decoded is left out, and `Model::warnings` reports it.
    std::vector<Primitive> primitives{};
};

}  // namespace orrery::gltf
