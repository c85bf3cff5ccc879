#include "scenes/figure/butterfly.hpp"

#include "framework/angles.hpp"

#include <cmath>

namespace demo {

void Butterfly::fly(const orrery::Transform& figure, const std::optional<glm::vec3>& lure,
                    float seconds) {
    age_ += seconds;
    const auto sway = [&](double rate) { return static_cast<float>(std::sin(rate * age_)); };
    const glm::vec3 wandering = about_y(0.95F * sway(0.7) + 0.2F * sway(1.9)) *
                                glm::vec3(0, 1.6F + 0.4F * sway(1.1) + 0.05F * sway(5), -1.15F);
    const glm::vec3 goal = lure ? glm::inverse(figure.rotation) * *lure : wandering;

    // The lure works during a pause too.
    const float share = lure && seconds == 0 ? 1 : 1 - std::exp(-7 * seconds);
    offset_ = std::isfinite(glm::length(goal)) ? glm::mix(offset_, goal, share) : wandering;
    position_ = figure.translation + figure.rotation * offset_;
    rotation_ = figure.rotation * about_y(0.7F * sway(1.3)) * about_x(0.5F);
}

void Butterfly::draw(Canvas& canvas) const {
    const auto add = [&](const glm::quat& turn, const glm::vec3& centre, const glm::vec3& size,
                         Colour colour) {
        canvas.add_solid(orrery::to_matrix({position_ + turn * centre, turn, size}), colour);
    };
    add(rotation_, {0, 0, 0}, {0.02F, 0.02F, 0.11F}, rgb(0x262029));
    const float beat = 0.4F + 0.6F * static_cast<float>(std::sin(26 * age_));
    for (const float side : {-1.0F, 1.0F}) {
        const glm::quat wing = rotation_ * about_z(side * beat);
        add(wing, {0.06F * side, 0, -0.03F}, {0.11F, 0.006F, 0.08F}, rgb(0x4DB8FF));
        add(wing, {0.045F * side, 0, 0.04F}, {0.075F, 0.006F, 0.06F}, rgb(0xB8E6FF));
        add(wing, {0.085F * side, 0, -0.04F}, {0.03F, 0.009F, 0.03F}, rgb(0xFFFFFF));
    }
}

}  // namespace demo
