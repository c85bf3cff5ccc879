#pragma once

#include "framework/canvas.hpp"
#include "scenes/figure/body.hpp"

#include <deque>

namespace demo {

/// The marks that feet leave on the terrain. Each starts with a ripple, and later fades away.
class Footprints {
public:
    struct Mark {
        body::Joint foot = body::left_foot;
        glm::vec2 place{0};  ///< Under the ankle.
        float heading = 0;
        float age = 0;
    };

    static constexpr float lifetime = 20;

    /// Marks the ground under a foot that has that `world`.
    void add(body::Joint foot, const glm::mat4& world);
    void age(float seconds);
    void draw(Canvas& canvas) const;

    /// From the oldest to the newest.
    const std::deque<Mark>& marks() const { return marks_; }

private:
    std::deque<Mark> marks_;
};

}  // namespace demo
