#pragma once

#include "peers/crowd.hpp"

#include <orrery/animation.hpp>

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <string>
#include <vector>

namespace bench {

/// The clips that a mixed crowd plays.
inline constexpr std::size_t mixed_clips = 8;

/// A skeleton, a skin and clips, as Orrery takes them and as `plain` does.
struct Character {
    Character(orrery::Skeleton joints, orrery::Skin binding,
              const std::vector<std::vector<orrery::Track>>& clip_tracks);

    orrery::Skeleton skeleton;
    orrery::Skin skin;
    std::vector<orrery::Clip> clips;
    CharacterData data;
};

/// How the humanoid's motion is keyed.
enum class Keys : std::uint8_t {
    linear,
    step,
    cubic,
    many_timelines,  ///< Linear, on 46 timelines, each of which keeps its own choice of the keys.
};

/// A character with the proportions of public ones: 52 joints, and `mixed_clips` clips at 30 Hz
/// that key every property. 35% of the tracks are exactly constant, and 82% are within 1e-5.
/// These joints have names: "head", and "left " or "right " with "hip", "knee" or "ankle".
Character humanoid(Keys keys = Keys::linear);

struct CharacterFile {
    std::filesystem::path path{};
    std::string clip{};  ///< A name or a number. If empty, the first clip of any length.
};

/// The chosen clip comes first, and the file's next clips of any length follow, up to
/// `mixed_clips`. The skin is the file's largest, or else one of all its nodes. Throws if the file
/// cannot be read or has no such clip.
Character load_character(const CharacterFile& file);

}  // namespace bench
