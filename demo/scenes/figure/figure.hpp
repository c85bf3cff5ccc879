#pragma once

#include "framework/scene.hpp"
#include "scenes/figure/actor.hpp"
#include "scenes/figure/butterfly.hpp"
#include "scenes/figure/foot_planter.hpp"
#include "scenes/figure/footprints.hpp"
#include "scenes/figure/gaze.hpp"
#include "scenes/figure/park.hpp"

#include <array>
#include <cstdint>
#include <optional>

namespace demo {

/// One block figure that goes round a ring of uneven ground. Its pose is built up in this order:
///
///     clips (Actor) > legs (FootPlanter) > chest and head (Gaze) > the joints' sliders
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

    const FigureNodes& nodes() const { return actor_.nodes(); }
    const Footprints& footprints() const { return footprints_; }
    const Butterfly& butterfly() const { return butterfly_; }

    /// Replaces the figure with one that is dressed by `seed`, and carries `prop`.
    void dress(std::uint64_t seed, Prop prop);

    /// Makes the figure flinch now, and no longer by itself.
    void startle();

    /// Metres a second. While it is empty, the figure goes through its gaits by itself.
    std::optional<float> chosen_speed;

    bool plants_feet = true;
    bool looks = true;
    bool leaves_footprints = true;
    bool flinches_by_itself = true;

    /// Pitch, yaw and roll in degrees, added to each joint's animation.
    std::array<glm::vec3, body::joint_count> turns{};

private:
    void play(double seconds, const Input& input) override;
    glm::vec3 point_under(const Pointer& pointer) const;
    void steer(float seconds, const Input& input);
    void move_round_ring(float seconds);
    void pose(float seconds);
    void turn_joints();
    void draw_fright(Canvas& canvas) const;
    void feature_switches();
    void joint_sliders();

    Actor actor_;
    FootPlanter planter_;
    Stance stance_;
    Gaze gaze_;
    Butterfly butterfly_;
    Footprints footprints_;
    Park park_;

    Outfit outfit_;
    std::uint64_t seed_ = 0;
    float speed_ = 0;
    float wave_ = 0;
    float bearing_ = 0;
    float until_flinch_ = 4;
    bool flinch_key_down_ = false;
    bool show_skeleton_ = false;
    bool root_released_ = false;
    std::array<std::optional<orrery::Transform>, body::joint_count> pinned_{};
};

}  // namespace demo
