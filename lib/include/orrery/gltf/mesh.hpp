#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <string>
#include <vector>

namespace orrery::gltf {

/// Triangles of one colour, decoded and checked, so that they can go to a GPU as they are.
///
/// The arrays live as long as any copy of their `Model`. Primitives that share an array in the file
/// share it here.
struct Primitive {
    /// Finite. In the space of the mesh's node, or, if that has a skin, the space that the skin's
    /// palette takes to the world: the node's own world then plays no part.
    std::span<const std::array<float, 3>> positions{};

    /// One for each position, or none. Finite, but not always of unit length.
    std::span<const std::array<float, 3>> normals{};

    /// Three for each triangle, each below the number of positions. Never empty.
    std::span<const std::uint32_t> indices{};

    /// One of each for each position, or none. A vertex's weights add up to 1, and its joints are
    /// places in the palette of any skin that a node gives this mesh.
    std::span<const std::array<std::uint16_t, 4>> joints{};
    std::span<const std::array<float, 4>> weights{};

    /// Linear red, green, blue and alpha, without any texture.
    std::array<float, 4> base_color{1, 1, 1, 1};
};

struct Mesh {
    std::string name{};

    /// Without those that cannot be drawn or decoded, which `Model::warnings` names.
    std::vector<Primitive> primitives{};
};

}  // namespace orrery::gltf
