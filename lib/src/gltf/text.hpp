// Text from a file, made safe to show.
#pragma once

#include <cstddef>
#include <filesystem>
#include <span>
#include <string>
#include <string_view>

namespace orrery::gltf {

using Bytes = std::span<const std::byte>;

inline std::string_view as_text(Bytes bytes) {
    return {reinterpret_cast<const char*>(bytes.data()), bytes.size()};
}

bool is_utf8(std::string_view text);

/// With the characters that would steer a terminal or reorder a line spelt out. So is every byte
/// past ASCII if the text is not UTF-8, as a path need not be.
std::string plain_text(std::string_view text);
std::string plain_path(const std::filesystem::path& path);

/// For a message: plain, cut short if it is long, and in quotation marks.
std::string in_quotes(std::string_view text);

}  // namespace orrery::gltf
