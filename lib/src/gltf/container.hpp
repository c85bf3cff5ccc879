// What a file holds, whatever its name says: glTF's JSON, a binary glTF, or something else.
#pragma once

#include "gltf/text.hpp"

#include <optional>
#include <string>
#include <string_view>

namespace orrery::gltf {

struct Container {
    std::string json{};  ///< Without a byte-order mark.
    std::optional<Bytes> binary{};
};

/// Fails, naming the format if it knows it, on anything but a JSON object or a GLB of version 2.
Container open_container(Bytes file);

/// Whether this is the stub that a checkout has in place of a file that Git LFS did not fetch.
bool is_lfs_pointer(Bytes file);

inline constexpr std::string_view version_1_advice =
    "is glTF 1.0, and only glTF 2.0 is read: convert it or export it again";

}  // namespace orrery::gltf
