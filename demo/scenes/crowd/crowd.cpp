#include "scenes/crowd/crowd.hpp"
#include "framework/widgets.hpp"
#include "scenes/crowd/block_cast.hpp"
#include "scenes/crowd/character/character_panel.hpp"
#include "scenes/crowd/fireworks.hpp"
#include "scenes/crowd/town/furniture.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

namespace demo {
namespace {

/// A foot is held from the moment when it is seen to land, so a long frame is played in slices.
constexpr double longest_tick = 0.05;

std::unique_ptr<Cast> make_cast(const Settings& settings) {
    if (settings.file.empty() || settings.block_figures) {
        return std::make_unique<BlockCast>(static_cast<SetPiece>(settings.piece), settings.seed);
    }
    return std::make_unique<CharacterCast>(load_drawable(settings.file), settings.clip_files);
}

}  // namespace

Crowd::Crowd(const Settings& settings)
    : Scene(settings),
      settings_(settings),
      cast_(make_cast(settings)),
      character_(dynamic_cast<CharacterCast*>(cast_.get())),
      steering_(static_cast<SetPiece>(settings.piece), settings.count, settings.seed,
                {.carries_children = cast_->is_block_figure}),
      figures_(hierarchy, *cast_, steering_),
      rewinder_(hierarchy, steering_, figures_, [this](const Cue& cue) { tick(cue); }),
      pass_(steering_.square(), settings.seed) {
    if (character_ != nullptr) {
        suit_character();
    }
    aim_camera();
    settle();
}

void Crowd::aim_camera() {
    const SquarePlan& square = steering_.square();
    camera.target = {
        0, 2.2F,
        square.piece == SetPiece::market ? std::max(0.4F * (square.half_size - 20), 0.0F) : 0};
    camera.distance = std::min(0.8F * square.half_size, 24 + 0.1F * square.half_size);
    camera.yaw = 0.14F;
    camera.pitch = static_cast<float>(std::asin(7.6 / camera.distance));  // Above the treetops.
    camera.drift = -0.005F;
    camera.lowest_pitch = 0.03F;
    camera.nearest = 2;
    camera.farthest = 5 * square.half_size;
    if (square.piece == SetPiece::evacuation) {
        camera.target.z = std::min(14 - square.half_size, 0.0F);
        camera.pitch = 0.42F;
        camera.drift = 0;
    } else if (square.piece != SetPiece::market) {
        camera.distance =
            std::max((square.piece == SetPiece::wave ? 1.6F : 1.0F) * square.ring.outer, 20.0F);
        camera.pitch = 0.52F;
    }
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
    settle();
}

/// Makes both of the ticks that are drawn between show the present, and drops the past.
void Crowd::settle() {
    since_tick_ = 0;
    tick(next_cue(0));
    tick(next_cue(0));
    rewinder_.forget();
}

void Crowd::play(double seconds, const Input& input) {
    meddling_.cart_goal =
        input.grabbing && input.pointer ? ground_under(*input.pointer) : std::nullopt;
    seconds = std::exchange(holding_slider_, false) ? 0 : seconds;
    const double due = fixed_ticks ? std::floor(since_tick_ += seconds * ticks_per_second)
                                   : std::ceil(seconds / (1.001 * longest_tick));
    since_tick_ -= std::floor(since_tick_);
    for (int left = static_cast<int>(due); left > 0; --left) {
        rewinder_.play(next_cue(fixed_ticks ? 1.0 / ticks_per_second : seconds / due));
    }
    update();
    if (const std::optional<float> between = fraction()) {
        const Stopwatch watch(timings.update);
        nodes_updated = std::max(nodes_updated, hierarchy.interpolate(*between).nodes_updated);
    }
    // An evacuation starts again once the square is empty.
    if (steering_.visitors().departures() == steering_.visitors().arrivals() + people().size()) {
        new_settings = steering_.square().piece == SetPiece::evacuation ? std::optional(settings_)
                                                                        : std::nullopt;
    }
}

Cue Crowd::next_cue(double seconds) {
    const CrowdFigures::Viewpoint viewer{camera.view(hierarchy.origin(), {1, 1}).eye,
                                         {-std::sin(camera.yaw), -std::cos(camera.yaw)}};
    return {static_cast<float>(seconds),
            viewer,
            {std::exchange(meddling_.stir, {}), meddling_.cart_goal},
            fixed_ticks};
}

void Crowd::tick(const Cue& cue) {
    {
        const Stopwatch watch(timings.simulation);
        steering_.advance(cue.seconds, hierarchy, cue.meddling);
    }
    figures_.follow_agents(steering_, cue.viewer, cue.seconds, timings);
    if (cue.fixed) {
        const Stopwatch watch(timings.update);
        hierarchy.end_tick();
    }
}

void Crowd::rewind(double seconds) {
    rewinder_.go_back(seconds);
    update();
}

std::optional<float> Crowd::fraction() const {
    return fixed_ticks && interpolating ? std::optional(static_cast<float>(since_tick_))
                                        : std::nullopt;
}

std::optional<glm::vec2> Crowd::ground_under(const Pointer& pointer) const {
    const View view = camera.view(hierarchy.origin(), pointer.size);
    const glm::vec3 ray = view.ray(pointer.place);
    if (ray.y > -1e-3F) {
        return std::nullopt;
    }
    // At the height of the people's chests, which is what the pointer is on in a crowd.
    const glm::vec3 point = view.eye + ray * (std::max(view.eye.y - 1, 0.5F) / -ray.y);
    const float limit = steering_.square().half_size - 2;
    return glm::clamp(glm::vec2(point.x, point.z), -limit, limit);
}

bool Crowd::grab(const Pointer& pointer) {
    const std::optional<CartMotion>& cart = steering_.cart();
    const View view = camera.view(hierarchy.origin(), pointer.size);
    const glm::vec3 offset = on_ground(cart ? cart->position : glm::vec2(0), 1.8F) - view.eye,
                    ray = view.ray(pointer.place);
    const bool hit = cart && glm::distance(offset, ray * std::max(glm::dot(offset, ray), 0.0F)) <
                                 1.5F * CartMotion::radius;
    cart_was_dragged_ = cart_was_dragged_ || hit;
    return hit;
}

bool Crowd::click(const Pointer& pointer, bool secondary) {
    if (tool_ == follow_tool && !secondary) {
        return false;
    }
    if (std::optional<glm::vec2> place = ground_under(pointer)) {
        keep_off_obstacles(*place, 1, steering_.square());
        meddling_.stir = Stir{
            secondary || tool_ == scatter_tool ? Stir::Kind::scatter : Stir::Kind::gather, *place};
    }
    return true;
}

void Crowd::draw(Canvas& canvas) {
    figures_.pose_visible(fraction(), canvas, timings);
    loose_blocks_.clear();
    fountain_spray(steering_.square().fountain(), steering_.time(), loose_blocks_);
    if (const std::optional<Stir>& stir = steering_.stir()) {
        add_fireworks(*stir, steering_.stir_age(), loose_blocks_);
    }
    for (const Block& block : loose_blocks_) {
        cast_->drawn.bodies.push_back({.block = block});
    }
    if (const std::optional<CartMotion>& cart = steering_.cart(); cart && !cart_was_dragged_) {
        canvas.labels.push_back({on_ground(cart->position, 3.4F), "Drag the cart"});
    }
    pass_.show(cast_->drawn, canvas);
}

void Crowd::controls() {
    if (int piece = static_cast<int>(settings_.piece);
        ImGui::Combo("set piece", &piece, set_piece_names.data(),
                     static_cast<int>(set_piece_names.size()))) {
        new_settings = settings_;
        new_settings->piece = static_cast<std::size_t>(piece);
    }
    ImGui::RadioButton("gather", &tool_, gather_tool);
    ImGui::SameLine();
    ImGui::RadioButton("scatter", &tool_, scatter_tool);
    ImGui::SameLine();
    ImGui::RadioButton("follow", &tool_, follow_tool);
    time_controls();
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
}

void Crowd::time_controls() {
    auto back = static_cast<float>(-rewinder_.gone_back());
    if (slider("rewind", back, static_cast<float>(-Rewinder::seconds_kept), 0,
               back < -0.005F ? "%.2f s" : "now")) {
        rewind(-back);
    }
    holding_slider_ = ImGui::IsItemActive();
    if (ImGui::Checkbox("Fixed ticks", &fixed_ticks)) {
        settle();
    }
    if (fixed_ticks) {
        ImGui::SameLine();
        ImGui::Checkbox("Interpolate", &interpolating);
        slider("ticks", ticks_per_second, 2, 120, "%d a second", Steps::logarithmic);
    }
}

std::span<const KeyHelp> Crowd::keys() const {
    static constexpr std::array<std::array<KeyHelp, 2>, 3> help{
        {{{{"Click", "draw a crowd"}, {"Right click", "scatter it"}}},
         {{{"Click", "scatter the crowd"}, {"Right click", "the same"}}},
         {{{"Click", "follow someone"}, {"Right click", "scatter the crowd"}}}}};
    static constexpr std::array wave_help{KeyHelp{"Click", "start a wave"}};
    return steering_.square().piece == SetPiece::wave && tool_ != follow_tool
               ? std::span<const KeyHelp>(wave_help)
               : help[static_cast<std::size_t>(tool_)];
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
        fraction() ? hierarchy.interpolated_world(node, static_cast<float>(since_tick_))
                   : hierarchy.world(node);
    // The camera aims at a figure's chest, and not at its anchor, which is between its feet.
    const Person* person = figures_.owner(node);
    return person != nullptr && person->anchor == node ? figures_.chest(world)
                                                       : glm::vec3(world[3]);
}

}  // namespace demo
