// The crowd of an action game, in one frame. Like peer.hpp, this has no glm types.

#pragma once

#include "peers/crowd.hpp"

namespace bench {

/// Each actor blends two gaits, and some have an overlay. The camera sees the first three quarters
/// of them and the light the last three, and each view wants their bodies and their weapons.
struct Game {
    struct Actor {
        Local anchor;
        std::array<Cue, 3> cues;  ///< The gaits, and the overlay.
        float share;              ///< Of the second gait.
        bool overlaid;
    };

    std::size_t seen() const { return (3 * actors.size() + 3) / 4; }
    std::size_t first_in(std::size_t view) const { return view * (actors.size() - seen()); }

    std::vector<Actor> actors{};
    std::vector<std::uint32_t> overlay_joints{};
    std::uint32_t hand = 0;
    bool ticks = false;  ///< Whether a frame shows the middle of the last two ticks.
};

/// As `make_plain_crowd`. An actor is posed once. For each view in turn, a step writes the palettes
/// and then the hands' worlds.
Step make_plain_game(const CharacterData& character, const Game& game, Turn turn,
                     std::size_t threads);

}  // namespace bench
