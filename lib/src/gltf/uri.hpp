// The syntax of the `uri` of a buffer or an image.
#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace orrery::gltf {

bool is_data_uri(std::string_view uri);

/// Empty if it is malformed.
std::optional<std::vector<std::byte>> decode_data_uri(std::string_view uri);

/// Whether it has a scheme or a host. A drive letter is not a scheme.
bool is_url(std::string_view uri);

/// A percent sign that starts no escape stands for itself.
std::string decode_percents(std::string_view uri);

}  // namespace orrery::gltf
