#pragma once

#include <string>

namespace demo {

/// The bytes of a `.glb` file of one block figure: a skinned mesh, and its clips.
std::string figure_file();

}  // namespace demo
