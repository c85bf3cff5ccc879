#pragma once

#include "framework/block_scene.hpp"
#include "framework/random.hpp"

#include <vector>

namespace demo {

/// hull > turret > barrel > muzzle. A shell is a root that starts with the muzzle's world.
/// The tank hunts the drums by itself until a key is pressed.
class Tank final : public BlockScene {
public:
    static constexpr float shell_speed = 30;
    static constexpr float gravity = 16;

    struct Shell {
        orrery::Node node;
        glm::vec3 velocity;
    };

    explicit Tank(const Settings& settings);

    void draw(Canvas& canvas) override;
    void controls() override;
    std::span<const KeyHelp> keys() const override;
    std::string name_of(orrery::Node node) const override;
    void release(orrery::Node node) override;

    void fire();

    std::span<const Shell> shells() const { return shells_; }
    int hits() const { return hits_; }

    const orrery::Node hull = add_pivot({}, "hull");
    const orrery::Node turret = add_pivot(hull, "turret", {0, 1.55F, 0.1F});
    const orrery::Node barrel = add_pivot(turret, "barrel", {0, 0.38F, -0.9F});
    const orrery::Node muzzle = add_pivot(barrel, "muzzle", {0, 0, -2.9F});

private:
    /// A flash, a spark or a speck of a shell's track, which shrinks as it dies.
    struct Spark {
        glm::vec3 position;
        glm::vec3 velocity;
        float radius;
        float life;  ///< The seconds that it has left.
    };

    void play(double seconds, const Input& input) override;

    void build_tank();
    void build_field();
    void place_drum(orrery::Node drum);

    Input hunt() const;
    void drive(float seconds, const Input& input);
    void fly_shells(float seconds);
    void burst(const glm::vec3& position);

    Random random_;
    std::vector<orrery::Node> wheels_;
    std::vector<orrery::Node> drums_;
    std::vector<Shell> shells_;
    std::vector<Spark> sparks_;
    float elevation_ = 0;
    float reload_ = 0;
    int hits_ = 0;
    bool automatic_ = true;
};

}  // namespace demo
