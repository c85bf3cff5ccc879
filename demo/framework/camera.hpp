#pragma once

#include "framework/view.hpp"

#include <orrery/node.hpp>

#include <glm/gtc/quaternion.hpp>

#include <optional>

namespace demo {

/// Circles a target, which may be a moving node. A scene sets the fields for its opening view.
class Camera {
public:
    glm::dvec3 target{0};
    double distance = 10;
    float yaw = 0.6F;    ///< At 0 the eye is on the target's +z side.
    float pitch = 0.4F;  ///< Positive looks down.
    float drift = 0;     ///< Radians of yaw a second, until the user moves the camera.

    double nearest = 0.5;
    double farthest = 1000;
    float lowest_pitch = -1.5F;  ///< Above 0 for a scene with a ground.

    /// The camera's up is the y axis of this rotation, so that it can stand on a planet.
    glm::quat frame = glm::identity<glm::quat>();

    /// Glides to `node` and stays with it; a null node stops following. The distance glides to
    /// `to_distance`, if that is given.
    void follow(orrery::Node node, std::optional<double> to_distance = {});

    /// Stops following any node, and glides to a fixed place.
    void fly_to(const glm::dvec3& place, double to_distance);

    orrery::Node followed() const { return followed_; }

    /// The user's moves. `drag` is in heights of the window, with y downwards.
    void orbit(const glm::vec2& drag);
    void pan(const glm::vec2& drag);
    void zoom(float notches);

    /// Whether the user has moved the camera, after which a scene leaves it alone.
    bool user_controlled() const { return user_controlled_; }
    void give_to_user() { user_controlled_ = true; }

    /// `seconds` is real time, so the camera moves during a pause too. `anchor` is where the
    /// followed node is now.
    void advance(double seconds, const std::optional<glm::dvec3>& anchor);

    View view(const glm::dvec3& origin, const glm::vec2& size) const;

private:
    /// A flight to the goal. Its start is kept as an offset from the goal, since the goal may move.
    struct Glide {
        std::optional<glm::dvec3> offset;
        double from_distance = 1;
        double to_distance = 1;
        double progress = 0;
    };

    glm::mat3 axes() const;

    orrery::Node followed_;
    glm::dvec3 goal_{0};
    std::optional<Glide> glide_;
    bool user_controlled_ = false;
};

}  // namespace demo
