#include "framework/camera.hpp"

#include <algorithm>
#include <cmath>

namespace demo {
namespace {

/// The focal length, in heights of the picture: a field of view of 45 degrees.
constexpr float focal_heights = 1.2F;
constexpr float highest_pitch = 1.5F;

}  // namespace

void Camera::follow(orrery::Node node, std::optional<double> to_distance) {
    followed_ = node;
    glide_.reset();
    if (node) {
        glide_ = Glide{{}, distance, std::clamp(to_distance.value_or(distance), nearest, farthest)};
    }
}

void Camera::fly_to(const glm::dvec3& place, double to_distance) {
    followed_ = {};
    goal_ = place;
    glide_ = Glide{{}, distance, std::clamp(to_distance, nearest, farthest)};
}

void Camera::orbit(const glm::vec2& drag) {
    give_to_user();
    yaw -= 3 * drag.x;
    pitch = std::clamp(pitch + 3 * drag.y, lowest_pitch, highest_pitch);
}

void Camera::pan(const glm::vec2& drag) {
    give_to_user();
    follow({});
    const glm::mat3 turn = axes();
    glm::vec3 upwards = turn[1];
    if (lowest_pitch > 0) {
        // Pan along the ground, so that the target never sinks through it.
        upwards = frame * glm::vec3(-std::sin(yaw), 0, -std::cos(yaw));
    }
    target += glm::dvec3(upwards * drag.y - turn[0] * drag.x) * (distance / focal_heights);
}

void Camera::zoom(float notches) {
    give_to_user();
    const auto zoomed = [&](double from) {
        return std::clamp(from * std::pow(0.85, notches), nearest, farthest);
    };
    distance = zoomed(distance);
    if (glide_) {
        glide_->from_distance = zoomed(glide_->from_distance);
        glide_->to_distance = zoomed(glide_->to_distance);
    }
}

void Camera::advance(double seconds, const std::optional<glm::dvec3>& anchor) {
    if (!user_controlled_) {
        yaw += drift * static_cast<float>(seconds);
    }
    pitch = std::clamp(pitch, lowest_pitch, highest_pitch);
    if (anchor) {
        goal_ = *anchor;
    } else if (followed_) {
        follow({});
    }
    if (!glide_) {
        target = anchor.value_or(target);
        return;
    }

    Glide& glide = *glide_;
    const glm::dvec3 offset = glide.offset.value_or(target - goal_);
    glide.offset = offset;
    const double zoom_log = std::log(glide.to_distance / glide.from_distance);
    const double duration = 0.6 + 1.1 * std::pow(std::abs(zoom_log), 0.7);
    glide.progress = std::min(1.0, glide.progress + seconds / duration);
    const double eased = glm::smoothstep(0.0, 1.0, glide.progress);
    distance = glide.from_distance * std::exp(zoom_log * eased);

    // The target does most of its travel while the camera is far out. That keeps the close-up end
    // of the flight in sight, however much the distance changes.
    const double far_share = std::exp(-std::abs(zoom_log) * (zoom_log < 0 ? eased : 1 - eased));
    const double left = zoom_log < 0 ? (1 - eased) * far_share : 1 - eased * far_share;
    target = goal_ + offset * left;
    if (glide.progress == 1) {
        glide_.reset();
    }
}

View Camera::view(const glm::dvec3& origin, const glm::vec2& size) const {
    const glm::mat3 turn = axes();
    return {.eye = glm::vec3(target - origin + glm::dvec3(turn[2]) * distance),
            .axes = turn,
            .size = size,
            .focal_length = focal_heights * std::min(size.x, size.y),
            .near_depth = static_cast<float>(distance * 0.02)};
}

glm::mat3 Camera::axes() const {
    return glm::mat3_cast(frame * glm::angleAxis(yaw, glm::vec3(0, 1, 0)) *
                          glm::angleAxis(-pitch, glm::vec3(1, 0, 0)));
}

}  // namespace demo
