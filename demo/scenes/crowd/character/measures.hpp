// How large a character is and how it walks, found by watching it. Lengths are the model's own.
#pragma once

#include "scenes/crowd/character/mannequin.hpp"

#include <orrery/animation/clip.hpp>
#include <orrery/result.hpp>

#include <glm/vec3.hpp>

namespace demo {

/// A character as it stands.
struct Build {
    glm::vec3 footing{0};  ///< On the ground, between its feet.
    glm::vec3 size{0};     ///< Leaves out what sticks out sideways, such as a sword.
};

/// Of the mannequin's present pose, after a turn about y.
Build measure_build(const Mannequin& mannequin, const glm::quat& turn);

/// One loop of a clip.
struct Cycle {
    /// Starts at its first key, and stays in place.
    orrery::Clip clip{};

    /// The way along the ground that it covers: by its root's motion, or else the way that keeps
    /// its planted feet still. Zero if it has neither.
    glm::vec3 travel{0};

    /// The middle of the time for which the left side bears the weight.
    double left_step = 0;
};

/// Fails if the clip moves the character away, in a manner that cannot be taken out of it.
orrery::Result<Cycle> measure_cycle(Mannequin& mannequin, const orrery::Clip& clip);

}  // namespace demo
