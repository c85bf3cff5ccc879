#pragma once

#include "framework/block_scene.hpp"
#include "framework/trail.hpp"

namespace demo {

/// Two links, base > arm > hand, whose matrices the panels show.
class Arm final : public BlockScene {
public:
    static constexpr float arm_length = 3;

    explicit Arm(const Settings& settings);

    void draw(Canvas& canvas) override;
    void controls() override;
    void release(orrery::Node node) override;

    /// Stops the arm moving by itself. The arm turns about z, and the hand about the arm's length.
    void set_angles(float arm_angle, float hand_angle);

    const orrery::Node base = add_pivot({}, "base");
    const orrery::Node arm = add_pivot(base, "arm", {0, 1, 0});
    const orrery::Node hand = add_pivot(arm, "hand", {arm_length, 0, 0});

private:
    void play(double seconds, const Input& input) override;
    void pose();

    orrery::Node fingertip_;
    Trail trail_{260, 0.02};
    float arm_angle_ = 0;
    float hand_angle_ = 0;
    bool automatic_ = true;
};

}  // namespace demo
