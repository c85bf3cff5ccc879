// A slow second look at JSON that simdjson has refused, since simdjson does not say where or why.
#pragma once

#include <string>
#include <string_view>

namespace orrery::gltf {

/// Fails with the line, the column and the cause of the first fault of syntax. If there is none,
/// gives the text with ".0" after each integer that may not fit 64 bits, as simdjson requires.
std::string review_json(std::string_view text);

}  // namespace orrery::gltf
