#pragma once

#include "framework/scene.hpp"
#include "scenes/figure/figure_animator.hpp"

#include <array>
#include <cstdint>
#include <optional>

namespace demo {

/// One block figure that goes round a ring, with a slider for each joint, whose turn is added after
/// the clips have been sampled.
class Figure final : public Scene {
public:
    explicit Figure(const Settings& settings);

    void draw(Canvas& canvas) override;
    void controls() override;
    std::span<const KeyHelp> keys() const override;
    std::string name_of(orrery::Node node) const override;
    void release(orrery::Node node) override;
    bool drives_scales() const override { return true; }
    glm::dvec3 position_of(orrery::Node node) const override;

    const FigureNodes& nodes() const { return nodes_; }

    /// Replaces the figure with one that is dressed by `seed`, and carries `prop`.
    void dress(std::uint64_t seed, Prop prop);

    /// Metres a second. While it is empty, the figure goes through its gaits by itself.
    std::optional<float> chosen_speed;

    /// Pitch, yaw and roll in degrees, added to each joint's animation.
    std::array<glm::vec3, body::joint_count> turns{};

private:
    void play(double seconds, const Input& input) override;
    void move_round_ring(float seconds);
    void joint_sliders();

    FigureAnimator animator_;
    Outfit outfit_;
    FigureNodes nodes_;
    std::uint64_t seed_ = 0;
    float speed_ = 0;
    float wave_ = 0;
    float bearing_ = 0;
    bool show_skeleton_ = false;
    bool root_released_ = false;
    std::array<std::optional<orrery::Transform>, body::joint_count> pinned_{};
};

}  // namespace demo
