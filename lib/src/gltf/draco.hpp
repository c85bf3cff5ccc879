#pragma once

#include "gltf/accessors.hpp"
#include "gltf/budget.hpp"
#include "gltf/json.hpp"

#include <cstddef>
#include <cstdint>
#include <map>
#include <vector>

namespace orrery::gltf {

/// What a Draco stream holds. Every attribute has an element for each vertex.
struct DracoMesh {
    std::vector<std::uint32_t> indices;  ///< Three for each triangle, and not yet checked.

    /// By their ids. Those whose numbers are of a type that glTF lacks are left out.
    std::map<std::uint64_t, Accessors::Run> attributes;

    std::vector<std::vector<std::byte>> arrays;  ///< What the attributes point into.
};

/// Decodes the `compressed` bytes that a primitive's `extension` names. Fails with `Unusable` if
/// this build cannot.
DracoMesh decode_draco(const Json& extension, Bytes compressed, Budget& budget);

}  // namespace orrery::gltf
