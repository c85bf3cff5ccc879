// Encodings, and text from a file made safe to show.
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

/// `text` with each byte that is no part of a UTF-8 character read as Latin-1.
std::string repair_utf8(std::string_view text);

/// `text`, which has no byte-order mark, as UTF-8.
std::string from_utf16(std::string_view text, bool big_endian);

/// Valid UTF-8, with the characters that would steer a terminal or reorder a line spelt out.
std::string plain_text(std::string_view text);
std::string plain_path(const std::filesystem::path& path);

/// For a message: plain, cut short if it is long, and in quotation marks.
std::string in_quotes(std::string_view text);

}  // namespace orrery::gltf
