#pragma once

#include "characters/character.hpp"
#include "peers/crowd.hpp"
#include "peers/huge_vector.hpp"
#include "shapes/random.hpp"

#include <functional>
#include <memory>
#include <span>
#include <vector>

namespace bench {

/// What a crowd plays. Each character is at a phase of its own.
enum class Playlist : std::uint8_t {
    one_clip,

    /// Any of the clips. A sixth of the characters blend two, and another sixth are always fading:
    /// each starts a new clip every half second, which is when its last fade ends.
    mixed,
};

using MakeCrowd = std::function<std::unique_ptr<Crowd>(std::span<const Local> anchors)>;

/// Runs frames on a crowd, and checks the palettes that they give.
class CrowdDriver {
public:
    /// The characters are numbered 0, `step`, 2 * `step` and so on, below `count`. A character's
    /// anchor and clips follow from its number alone. `character` must outlive the driver.
    CrowdDriver(const Character& character, Playlist playlist, const MakeCrowd& make,
                std::size_t count, std::size_t step = 1);

    Crowd& crowd() { return *crowd_; }

    /// Starts the fades that are due, and animates.
    void run_frame();

    /// Plays the frames so far on a sample of the characters in a crowd that `make_other` builds.
    /// Throws unless their palettes agree, as `require_close` judges.
    void check(const MakeCrowd& make_other, double tolerance) const;

private:
    struct Fader {
        std::size_t character;
        orrery::shapes::Random random;
    };

    Cue draw_cue(orrery::shapes::Random& random) const;
    void start(std::size_t character, std::size_t number, orrery::shapes::Random random);

    const Character& character_;
    Playlist playlist_;
    std::size_t step_;
    std::unique_ptr<Crowd> crowd_;
    std::vector<std::vector<Fader>> faders_;  // By the frame of the half second.
    HugeVector<Rows> palettes_;               // Empty until the first frame.
    std::size_t size_ = 0;
    std::size_t frames_ = 0;
};

}  // namespace bench
