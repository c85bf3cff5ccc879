#include "scenes/crowd/crowd.hpp"

#include "framework/widgets.hpp"
#include "scenes/crowd/character/character_panel.hpp"
#include "scenes/crowd/town/furniture.hpp"

#include <algorithm>
#include <cmath>

namespace demo {
namespace {

std::unique_ptr<Cast> make_cast(const Settings& settings) {
    if (settings.file.empty() || settings.block_figures) {
        return std::make_unique<BlockCast>(settings.seed);
    }
    return std::make_unique<CharacterCast>(load_drawable(settings.file), settings.clip_files);
}

}  // namespace

Crowd::Crowd(const Settings& settings)
    : Scene(settings),
      settings_(settings),
      cast_(make_cast(settings)),
      character_(dynamic_cast<CharacterCast*>(cast_.get())),
      steering_(settings.count, settings.seed),
      figures_(hierarchy, *cast_, settings.count),
      pass_(steering_.square(), settings.seed) {
    if (character_ != nullptr) {
        suit_character();
    }
    tick(0);
    const float half_size = steering_.square().half_size;
    camera.target = {0, 3.2F, 0};
    camera.distance = std::min(0.8F * half_size, 22 + 0.13F * half_size);
    camera.yaw = 0.14F;
    camera.pitch = static_cast<float>(std::asin(6.9 / camera.distance));  // Above the treetops.
    camera.drift = -0.012F;
    camera.lowest_pitch = 0.03F;
    camera.nearest = 2;
    camera.farthest = 5 * half_size;
}

/// People take the speeds at which the clips were made to be played.
void Crowd::suit_character() {
    warnings = character_->warnings();
    const std::vector<Stride>& strides = cast_->strides;
    steering_.set_paces(
        strides.empty() ? Paces{}
                        : Paces{strides.front().speed(),
                                std::max(strides.back().speed(), 1.25F * strides.front().speed())});
}

void Crowd::choose_clip(Role role, std::optional<std::size_t> clip) {
    character_->choose(role, clip);
    suit_character();
    figures_.restart(steering_.agents());
    // Both of the ticks that are drawn between, so that the change shows during a pause too.
    tick(0);
    tick(0);
}

void Crowd::play(double seconds, const Input& /*input*/) {
    since_tick_ += seconds * ticks_per_second;
    while (since_tick_ >= 1) {
        tick(1 / static_cast<float>(ticks_per_second));
        since_tick_ -= 1;
    }
    update();
    if (interpolating) {
        const Stopwatch watch(timings.update);
        const orrery::Statistics blended = hierarchy.interpolate(static_cast<float>(since_tick_));
        nodes_updated = std::max(nodes_updated, blended.nodes_updated);
    }
}

void Crowd::tick(float seconds) {
    {
        const Stopwatch watch(timings.simulation);
        steering_.advance(seconds, hierarchy);
    }
    figures_.follow_agents(steering_.agents(), seconds, timings);
    const Stopwatch watch(timings.update);
    hierarchy.end_tick();
}

std::optional<float> Crowd::fraction() const {
    return interpolating ? std::optional(static_cast<float>(since_tick_)) : std::nullopt;
}

void Crowd::draw(Canvas& canvas) {
    figures_.pose_visible(fraction(), canvas, timings);
    fountain_spray(steering_.square().obstacles.front(), time(), spray_);
    for (const Block& drop : spray_) {
        cast_->drawn.bodies.push_back({.block = drop});
    }
    pass_.show(cast_->drawn, canvas);
}

void Crowd::controls() {
    slider("ticks", ticks_per_second, 2, 120, "%d a second", Steps::logarithmic);
    ImGui::Checkbox("Interpolate between ticks", &interpolating);
    if (bool used = character_ != nullptr;
        !settings_.file.empty() && ImGui::Checkbox("Everyone is the file's character", &used)) {
        new_settings = settings_;
        new_settings->block_figures = !used;
    }
    if (character_ != nullptr) {
        show_character_panel(*character_, [&](Role role, std::optional<std::size_t> clip) {
            choose_clip(role, clip);
        });
    }
    ImGui::Text("%s posed; %zu came, %zu left", with_commas(figures_.seen().size()).c_str(),
                steering_.arrivals(), steering_.departures());
    ImGui::TextDisabled("Follow a figure to inspect its joints");
}

std::string Crowd::name_of(orrery::Node node) const { return figures_.name_of(node); }

void Crowd::release(orrery::Node node) {
    figures_.release(node);
    // Without this the edit would not show until the next tick, which never comes during a pause.
    hierarchy.teleport(node);
}

bool Crowd::takes_clips_of(const std::filesystem::path& file) const {
    return character_ != nullptr && holds_only_clips_for(file, cast_->skeleton);
}

void Crowd::follow(orrery::Node node) {
    figures_.expand(node);
    camera.follow(node, std::min(camera.distance, 9.0));
}

glm::dvec3 Crowd::position_of(orrery::Node node) const {
    const glm::mat4 world =
        interpolating ? hierarchy.interpolated_world(node, static_cast<float>(since_tick_))
                      : hierarchy.world(node);
    // The camera aims at a figure's chest, and not at its anchor, which is between its feet.
    const Person* person = figures_.owner(node);
    return person != nullptr && person->anchor == node ? figures_.chest(world)
                                                       : glm::vec3(world[3]);
}

}  // namespace demo
