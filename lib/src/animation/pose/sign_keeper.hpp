#pragma once

#include "animation/playback/playback.hpp"
#include "animation/pose/mixer.hpp"

namespace orrery::detail {

/// Keeps the `Signs` of one instance in step with its playback, in `advance`.
class SignKeeper {
public:
    SignKeeper(Playback& playback, Mixer& mixer, Signs* signs)
        : playback_(playback), mixer_(mixer), signs_(signs) {}

    /// A joint that ends a loop a whole turn on from its start goes on from there.
    void follow_laps(Members lapped);

    /// Gives signs to the members that have come to count. `restarted` is as an instance's.
    void settle(bool restarted);

private:
    /// Some members that are easing in, and the poses between which they will be blended.
    struct Entrance {
        Members members = 0;
        double seconds = 0;
        Mix without, alone;
    };

    void ease_in_blend(const Mix& mix, const Mix::Blend& blend);
    void ease_in_layer(const Mix& mix, const Mix::Blend& blend, std::size_t layer, double seconds);
    void look_ahead(Entrance& entrance, std::size_t page);

    /// Gives the entrance the times that it will have `later`, and returns the page's signs then.
    Signs move_on(Entrance& entrance, double later, std::size_t page);

    JointSet signs_per_lap(std::size_t layer, std::size_t page);

    Playback& playback_;
    Mixer& mixer_;
    Signs* signs_;
};

}  // namespace orrery::detail
