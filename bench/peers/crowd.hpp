// The interface of a crowd of animated characters. Like peer.hpp, it has no glm types.
#pragma once

#include "peers/peer.hpp"

#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <span>
#include <vector>

namespace bench {

inline constexpr double frame_seconds = 1.0 / 60;

/// Runs the next frame, and writes its matrices. The first has the number 1.
using Step = std::function<void(std::size_t frame, std::span<Rows> out)>;

/// As `orrery::Track`.
struct KeyedTrack {
    enum class Property : std::uint8_t { translation, rotation, scale };
    enum class Interpolation : std::uint8_t { step, linear, cubic_spline };

    std::uint32_t joint = 0;
    Property property = Property::rotation;
    Interpolation interpolation = Interpolation::linear;
    std::vector<float> times{};
    std::vector<float> values{};
};

/// A skeleton, its skin and its clips.
struct CharacterData {
    std::vector<std::uint32_t> parents;  ///< In any order. A root's is past the last joint.
    std::vector<Local> rest;
    std::vector<std::uint32_t> skin_joints;
    std::vector<Matrix> inverse_binds;
    std::vector<std::vector<KeyedTrack>> clips;
};

/// One of a character's clips, looping from `time` seconds on.
struct Cue {
    std::size_t clip = 0;
    double time = 0;
};

/// Copies of one character, each under an anchor of its own.
class Crowd {
public:
    virtual ~Crowd() = default;

    /// With a fade, the character must be playing a single clip.
    virtual void play(std::size_t character, const Cue& cue, double fade_seconds) = 0;

    /// `second` has the weight `share`, and `first` the rest.
    virtual void blend(std::size_t character, const Cue& first, const Cue& second, float share) = 0;

    /// Moves time on, and writes each character's palette after that of the one before.
    virtual void animate(double seconds, std::span<Rows> palettes) = 0;
};

/// How a rotation between two others is found.
enum class Turn : std::uint8_t { nlerp, slerp };

/// The loop that an engine would write: one character at a time in cached scratch, constant tracks
/// folded, one search for each timeline, and palettes straight to the buffer. It is timed with
/// nlerp. With slerp it is a close reference for Orrery's palettes.
std::unique_ptr<Crowd> make_plain_crowd(const CharacterData& character,
                                        std::span<const Local> anchors, Turn turn,
                                        std::size_t threads = 1);

}  // namespace bench
