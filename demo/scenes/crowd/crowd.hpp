#pragma once

#include "framework/scene.hpp"
#include "scenes/crowd/block_cast.hpp"
#include "scenes/crowd/character/character_cast.hpp"
#include "scenes/crowd/crowd_figures.hpp"
#include "scenes/crowd/square_pass.hpp"
#include "scenes/crowd/steering.hpp"

#include <memory>
#include <optional>
#include <vector>

namespace demo {

/// Market day in a town square. People are steered in ticks of a fixed length, and those on
/// screen are posed between the last two. They are made of blocks, or are the character of the
/// file.
class Crowd final : public Scene {
public:
    explicit Crowd(const Settings& settings);

    void draw(Canvas& canvas) override;
    void controls() override;
    std::string name_of(orrery::Node node) const override;
    void release(orrery::Node node) override;
    bool drives_scales() const override { return true; }
    bool takes_clips_of(const std::filesystem::path& file) const override;
    void follow(orrery::Node node) override;
    glm::dvec3 position_of(orrery::Node node) const override;
    std::shared_ptr<Trial> make_trial() const override;
    double even_step() const override { return 1.0 / ticks_per_second; }

    const Steering& steering() const { return steering_; }
    std::span<const Person> people() const { return figures_.people(); }
    const CrowdFigures& figures() const { return figures_; }
    const Cast& cast() const { return *cast_; }

    /// Null for block figures.
    const CharacterCast* character() const { return character_; }

    /// Gives a role to one of the character's clips, or to none. It needs a character.
    void choose_clip(Role role, std::optional<std::size_t> clip);

    /// How far between the last two ticks the crowd is drawn, if it is interpolated.
    std::optional<float> fraction() const;

    int ticks_per_second = 30;
    bool interpolating = true;

private:
    void play(double seconds, const Input& input) override;
    void tick(float seconds);
    void suit_character();

    Settings settings_;
    std::unique_ptr<Cast> cast_;
    CharacterCast* character_;
    Steering steering_;
    CrowdFigures figures_;
    double since_tick_ = 0;  ///< In ticks.
    std::vector<Block> spray_;
    SquarePass pass_;
};

}  // namespace demo
