#pragma once

#include <SDL.h>

namespace orrery::test {

/// Elsewhere SDL's driver without a display has no OpenGL, so the tests open windows.
#ifdef __linux__
inline constexpr bool can_hide_display = true;
#else
inline constexpr bool can_hide_display = false;
#endif

/// Keeps the demo's windows off the user's desktop, where that is possible.
inline void hide_display() {
    if constexpr (can_hide_display) {
        SDL_setenv("SDL_VIDEODRIVER", "offscreen", 1);
    }
}

}  // namespace orrery::test
