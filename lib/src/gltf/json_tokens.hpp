// What simdjson does not do for strings and numbers: it refuses some that are valid JSON, and does
// not say where in a string a fault is.
#pragma once

#include <cstddef>
#include <string>
#include <string_view>

namespace orrery::gltf {

inline constexpr std::string_view json_space = " \t\r\n";

/// Rewrites each `\u` escape that is half a surrogate pair as `\uFFFD`. No byte changes its place.
void replace_lone_surrogates(std::string& text);

/// Whether `token` is spelt as a JSON number, of whatever size.
bool is_json_number(std::string_view token);

struct SyntaxFault {
    std::size_t place = 0;  ///< An offset into the text.
    std::string_view expected{};
};

/// The first fault in a string of `text`, searching from `start`, which is not inside a string.
SyntaxFault find_string_fault(std::string_view text, std::size_t start);

}  // namespace orrery::gltf
