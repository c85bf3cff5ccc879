#pragma once

#include "scenes/crowd/character/character_cast.hpp"

#include <functional>

namespace demo {

/// The Dear ImGui widgets for a character's clips and meshes. `choose` gets the user's choice of a
/// clip.
void show_character_panel(CharacterCast& character,
                          const std::function<void(Role, std::optional<std::size_t>)>& choose);

}  // namespace demo
