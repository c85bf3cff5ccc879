#pragma once

#include "framework/scene.hpp"
#include "scenes/crowd/crowd_figures.hpp"
#include "scenes/crowd/square_pass.hpp"
#include "scenes/crowd/steering.hpp"
#include "scenes/crowd/visible_blocks.hpp"

#include <optional>
#include <vector>

namespace demo {

/// Market day in a town square. People are steered and posed in ticks of a fixed length, and
/// drawn between the last two.
class Crowd final : public Scene {
public:
    explicit Crowd(const Settings& settings);

    void draw(Canvas& canvas) override;
    void controls() override;
    std::string name_of(orrery::Node node) const override;
    void release(orrery::Node node) override;
    bool drives_scales() const override { return true; }
    void follow(orrery::Node node) override;
    glm::dvec3 position_of(orrery::Node node) const override;

    const Steering& steering() const { return steering_; }
    std::span<const Person> people() const { return figures_.people(); }
    const VisibleBlocks& visible() const { return visible_; }

    int ticks_per_second = 30;
    bool interpolating = true;

private:
    void play(double seconds, const Input& input) override;
    void tick(float seconds);
    std::optional<float> fraction() const;

    Steering steering_;
    CrowdFigures figures_;
    double since_tick_ = 0;  ///< In ticks.
    VisibleBlocks visible_;
    std::vector<Block> spray_;
    SquarePass pass_;
};

}  // namespace demo
