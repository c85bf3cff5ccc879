#pragma once

#include "gltf/budget.hpp"
#include "gltf/json.hpp"
#include "gltf/text.hpp"

#include <vector>

namespace orrery::gltf {

/// The bytes of a buffer view, from its meshopt `extension` and the `compressed` bytes that it
/// names.
std::vector<std::byte> decode_meshopt(const Json& extension, Bytes compressed, Budget& budget);

}  // namespace orrery::gltf
