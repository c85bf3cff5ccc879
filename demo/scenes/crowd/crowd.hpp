#pragma once

#include "framework/scene.hpp"
#include "scenes/crowd/character/character_cast.hpp"
#include "scenes/crowd/rewinder.hpp"
#include "scenes/crowd/square_pass.hpp"

#include <memory>
#include <optional>
#include <vector>

namespace demo {

/// A town square full of people, who are made of blocks or are the character of the file.
class Crowd final : public Scene {
public:
    explicit Crowd(const Settings& settings);

    void draw(Canvas& canvas) override;
    void controls() override;
    std::span<const KeyHelp> keys() const override;
    bool grab(const Pointer& pointer) override;
    bool click(const Pointer& pointer, bool secondary) override;
    std::string name_of(orrery::Node node) const override;
    void release(orrery::Node node) override;
    bool drives_scales() const override { return true; }
    bool takes_clips_of(const std::filesystem::path& file) const override;
    void follow(orrery::Node node) override;
    glm::dvec3 position_of(orrery::Node node) const override;
    std::shared_ptr<Trial> make_trial() const override;
    double even_step() const override { return 1.0 / (fixed_ticks ? ticks_per_second : 60); }

    const Steering& steering() const { return steering_; }
    std::span<const Person> people() const { return figures_.people(); }
    const CrowdFigures& figures() const { return figures_; }
    const Cast& cast() const { return *cast_; }
    /// Null for block figures.
    const CharacterCast* character() const { return character_; }

    /// Gives a role to one of the character's clips, or to none. It needs a character.
    void choose_clip(Role role, std::optional<std::size_t> clip);

    /// Shows the crowd as it was some seconds ago. It plays on from there.
    void rewind(double seconds);

    /// How far between the last two ticks the crowd is drawn, if it is interpolated.
    std::optional<float> fraction() const;

    /// Without them, each frame is one tick.
    bool fixed_ticks = false;
    int ticks_per_second = 30;
    bool interpolating = true;

private:
    enum Tool : int { gather_tool, scatter_tool, follow_tool };

    void play(double seconds, const Input& input) override;
    Cue next_cue(double seconds);
    void tick(const Cue& cue);
    void settle();
    void suit_character();
    void aim_camera();
    std::optional<glm::vec2> ground_under(const Pointer& pointer) const;
    void time_controls();

    Settings settings_;
    std::unique_ptr<Cast> cast_;
    CharacterCast* character_;
    Steering steering_;
    CrowdFigures figures_;
    Rewinder rewinder_;
    SquarePass pass_;
    double since_tick_ = 0;  ///< In ticks.
    std::vector<Block> loose_blocks_;

    Meddling meddling_;  ///< For the next tick.
    int tool_ = gather_tool;
    bool cart_was_dragged_ = false;
    bool holding_slider_ = false;
};

}  // namespace demo
