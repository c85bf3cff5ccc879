#pragma once

#include "framework/canvas.hpp"

#include <orrery/transform.hpp>

#include <optional>

namespace demo {

/// Something for a figure to look at. It flutters about in front of the figure, or flies to a lure.
class Butterfly {
public:
    /// `figure` is the world of the figure's root, and `lure` an offset from it on the world's
    /// axes.
    void fly(const orrery::Transform& figure, const std::optional<glm::vec3>& lure, float seconds);

    glm::vec3 position() const { return position_; }
    void draw(Canvas& canvas) const;

private:
    double age_ = 0;
    glm::vec3 offset_{0, 1.6F, -1.2F};  ///< In the figure's space, so that it keeps up with a run.
    glm::vec3 position_{0};
    glm::quat rotation_ = glm::identity<glm::quat>();
};

}  // namespace demo
