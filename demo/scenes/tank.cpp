#include "scenes/tank.hpp"

#include <imgui.h>

#include <algorithm>
#include <cmath>

namespace demo {
namespace {

constexpr float drive_speed = 6;
constexpr float wheel_radius = 0.42F;
constexpr float lowest_elevation = -0.1F;
constexpr float highest_elevation = 0.8F;
constexpr float blast_radius = 2.6F;
constexpr float clearing_radius = 27;

/// How far to turn right, in radians, to face a point. The point is in the space of the node that
/// turns.
float bearing_of(const std::optional<glm::vec3>& point) {
    return point ? std::atan2(point->x, -point->z) : 0;
}

}  // namespace

Tank::Tank(const Settings& settings) : BlockScene(settings), random_(settings.seed) {
    build_tank();
    build_field();
    camera.distance = 17;
    camera.yaw = 1.3F;
    camera.pitch = 0.27F;
    camera.lowest_pitch = 0.03F;
    camera.nearest = 3;
    camera.farthest = 200;
    camera.target = position_of(turret);
    camera.follow(turret);
}

void Tank::build_tank() {
    const Colour paint = rgb(0x3F8F8A);
    const Colour light_paint = rgb(0x58ABA2);
    const Colour steel = rgb(0x3C424C);
    const Colour stripe = rgb(0xF2C14E);
    const glm::quat forwards = about_x(full_turn / 4);
    const glm::quat sideways = about_z(full_turn / 4);

    add_part(hull, "body", {Shape::box, paint, {0, 1.02F, 0.15F}, {2.2F, 1, 3.9F}});
    add_part(hull, "nose",
             {Shape::box, paint, {0, 1.02F, -1.8F}, {2.19F, 0.7F, 0.7F}, about_x(0.785F)});
    add_part(hull, "engine", {Shape::box, steel, {0, 1.55F, 1.6F}, {1.5F, 0.16F, 0.75F}});
    for (const float side : {-1.0F, 1.0F}) {
        const orrery::Node track =
            add_pivot(hull, side < 0 ? "left track" : "right track", {1.4F * side, 0.5F, 0});
        add_part(track, "belt", {Shape::box, steel, {}, {0.62F, 1, 3.6F}});
        add_part(track, "guard", {Shape::box, light_paint, {0, 0.6F, 0}, {0.8F, 0.12F, 4.5F}});
        add_part(track, "lamp", {Shape::box, stripe, {0, 0.76F, -2}, {0.3F, 0.2F, 0.2F}});
        for (const float end : {-1.8F, 1.8F}) {
            add_part(track, "belt end",
                     {Shape::cylinder, steel, {0, 0, end}, {1, 0.62F, 1}, sideways});
        }
        for (const float along : {-1.8F, -0.9F, 0.0F, 0.9F, 1.8F}) {
            const orrery::Node wheel = add_pivot(track, "wheel", {0.3F * side, 0, along});
            const glm::vec3 size(2 * wheel_radius - 0.06F, 0.14F, 2 * wheel_radius - 0.06F);
            add_part(wheel, "disc", {Shape::cylinder, rgb(0x9AA3AD), {}, size, sideways});
            add_part(wheel, "spoke", {Shape::box, steel, {}, {0.2F, 0.56F, 0.13F}});
            wheels_.push_back(wheel);
        }
    }
    add_part(turret, "ring", {Shape::cylinder, steel, {}, {1.7F, 0.2F, 1.7F}});
    add_part(turret, "cabin", {Shape::box, light_paint, {0, 0.42F, 0.1F}, {1.7F, 0.7F, 2}});
    add_part(turret, "stripe", {Shape::box, stripe, {0, 0.42F, 0.6F}, {1.72F, 0.72F, 0.22F}});
    add_part(turret, "hatch", {Shape::cylinder, paint, {0.35F, 0.84F, 0}, {0.66F, 0.16F, 0.66F}});
    add_part(turret, "aerial", {Shape::box, steel, {-0.65F, 1.45F, 0.9F}, {0.035F, 1.4F, 0.035F}});
    add_part(barrel, "mount", {Shape::cylinder, paint, {}, {0.62F, 0.9F, 0.62F}, sideways});
    add_part(barrel, "tube",
             {Shape::cylinder, paint, {0, 0, -1.4F}, {0.26F, 2.8F, 0.26F}, forwards});
    add_part(barrel, "brake",
             {Shape::cylinder, steel, {0, 0, -2.68F}, {0.38F, 0.44F, 0.38F}, forwards});
}

void Tank::build_field() {
    const orrery::Node targets = add_pivot({}, "drums");
    for (int count = 0; count < 6; ++count) {
        const orrery::Node drum = add_pivot(targets, "drum");
        add_part(drum, "can", {Shape::cylinder, rgb(0xE0502F), {0, 0.8F, 0}, {1.15F, 1.6F, 1.15F}});
        add_part(drum, "band",
                 {Shape::cylinder, rgb(0xFAF3E3), {0, 0.8F, 0}, {1.19F, 0.4F, 1.19F}});
        place_drum(drum);
        drums_.push_back(drum);
    }

    const orrery::Node forest = add_pivot({}, "forest");
    for (int count = 0; count < 150; ++count) {
        const float distance = clearing_radius + 8 + 90 * std::pow(random_.unit(), 1.5F);
        const orrery::Node tree =
            add_pivot(forest, "tree", about_y(random_.angle()) * glm::vec3(distance, 0, 0));
        hierarchy.set_scale(tree, glm::vec3(random_.between(0.7F, 1.4F)));
        const Colour leaves = to_colour(
            glm::mix(glm::vec3(0.2F, 0.44F, 0.3F), {0.42F, 0.58F, 0.28F}, random_.unit()));
        add_part(tree, "trunk", {Shape::box, rgb(0x7A573A), {0, 0.6F, 0}, {0.45F, 1.2F, 0.45F}});
        add_part(tree, "boughs", {Shape::cone, leaves, {0, 2.9F, 0}, {3.4F, 3.6F, 3.4F}});
        add_part(tree, "top", {Shape::cone, leaves, {0, 4.6F, 0}, {2.4F, 3, 2.4F}});
    }

    const orrery::Node hills = add_pivot({}, "hills");
    for (int count = 0; count < 26; ++count) {
        const glm::vec3 foot = about_y(random_.angle()) * glm::vec3(420, 0, 0);
        const float height = random_.between(22, 60);
        add_part(hills, "hill",
                 {Shape::cone, rgb(0x6C8CA6), foot + glm::vec3(0, height / 2, 0),
                  glm::vec3(4.5F, 1, 4.5F) * height});
    }
}

void Tank::place_drum(orrery::Node drum) {
    const float distance = random_.between(14, clearing_radius);
    hierarchy.set_translation(drum, about_y(random_.angle()) * glm::vec3(distance, 0, 0));
}

void Tank::play(double seconds, const Input& input) {
    const Stopwatch watch(timings.simulation);
    const auto step = static_cast<float>(seconds);
    automatic_ = automatic_ && !input.any();
    if (step == 0) {
        return;
    }
    for (Spark& spark : sparks_) {
        spark.position += spark.velocity * step;
        spark.radius *= std::max(1 - step / spark.life, 0.0F);
        spark.life -= step;
    }
    std::erase_if(sparks_, [](const Spark& spark) { return spark.life <= 0; });
    fly_shells(step);
    drive(step, automatic_ ? hunt() : input);
}

Input Tank::hunt() const {
    // Circle the middle of the clearing, while the turret tracks one drum after another.
    const glm::vec3 position = hierarchy.world_position(hull);
    const float round = std::atan2(position.x, position.z) + 0.8F;
    const glm::vec3 waypoint = 9.0F * glm::vec3(std::sin(round), 0, std::cos(round));
    const float steer = bearing_of(hierarchy.point_to_local(hull, waypoint));

    const glm::vec3 drum = hierarchy.world_position(drums_[hits_ % drums_.size()]);
    const float turn = bearing_of(hierarchy.point_to_local(turret, drum));
    const glm::vec3 to_drum = drum - hierarchy.world_position(muzzle);
    const float range = std::max(std::hypot(to_drum.x, to_drum.z), 1.0F);
    const float lob = std::asin(std::min(gravity * range / (shell_speed * shell_speed), 1.0F)) / 2;
    const float raise = std::max(lob + std::atan2(to_drum.y, range), lowest_elevation) - elevation_;

    return {.move = {std::clamp(steer, -1.0F, 1.0F), 0.5F},
            .aim = glm::clamp(glm::vec2(turn, raise) * 6.0F, -1.0F, 1.0F),
            .action = shells_.empty() && std::abs(turn) < 0.08F && std::abs(raise) < 0.02F};
}

void Tank::drive(float seconds, const Input& input) {
    const float travel = input.move.y * drive_speed * seconds;
    hierarchy.rotate(hull, -input.move.x * 1.1F * seconds, {0, 1, 0});
    hierarchy.translate(hull, {0, 0, -travel});
    for (const orrery::Node wheel : wheels_) {
        hierarchy.rotate(wheel, -travel / wheel_radius, {1, 0, 0});
    }
    hierarchy.rotate(turret, -input.aim.x * 1.5F * seconds, {0, 1, 0});

    const float elevation =
        std::clamp(elevation_ + input.aim.y * 0.6F * seconds, lowest_elevation, highest_elevation);
    hierarchy.rotate(barrel, elevation - elevation_, {1, 0, 0});
    elevation_ = elevation;

    reload_ -= seconds;
    if (input.action && reload_ <= 0) {
        fire();
    }
}

void Tank::fire() {
    // No update is needed first: a world is always current.
    const glm::vec3 position = hierarchy.world_position(muzzle);
    const glm::quat rotation = hierarchy.world_rotation(muzzle);
    const orrery::Node shell = hierarchy.create({position, rotation, {0.24F, 0.24F, 0.6F}});
    if (hierarchy.alive(shell)) {
        shells_.push_back({shell, rotation * glm::vec3(0, 0, -shell_speed)});
        sparks_.push_back({position, {}, 2.6F, 0.2F});
    }
    reload_ = 0.4F;
}

void Tank::fly_shells(float seconds) {
    for (Shell& shell : shells_) {
        const glm::vec3 from = hierarchy.world_position(shell.node);
        const glm::vec3 fall(0, -gravity * seconds, 0);
        const glm::vec3 to = from + (shell.velocity + fall / 2.0F) * seconds;
        shell.velocity += fall;
        sparks_.push_back({from, {}, 0.35F, 0.6F});
        if (to.y > 0 && hierarchy.set_world_position(shell.node, to)) {
            hierarchy.look_at(shell.node, to + shell.velocity);
            continue;
        }
        burst({to.x, 0.6F, to.z});
        // Whatever the user has hung on the shell outlives it.
        for (const orrery::Node child : hierarchy.children(shell.node)) {
            if (!hierarchy.set_parent(child, {}, orrery::Keep::world)) {
                hierarchy.set_parent(child, {});
            }
        }
        hierarchy.destroy(shell.node);
    }
    std::erase_if(shells_, [&](const Shell& shell) { return !hierarchy.alive(shell.node); });
}

void Tank::burst(const glm::vec3& position) {
    sparks_.push_back({position, {0, 2, 0}, 5, 0.6F});
    for (int count = 0; count < 36; ++count) {
        const glm::vec3 velocity{3 * random_.normal(), random_.between(1, 8), 3 * random_.normal()};
        sparks_.push_back({position, velocity, 0.8F, random_.between(0.4F, 1)});
    }
    for (const orrery::Node drum : drums_) {
        if (glm::distance(hierarchy.world_position(drum), position) < blast_radius) {
            ++hits_;
            place_drum(drum);
        }
    }
}

void Tank::draw(Canvas& canvas) {
    canvas.environment.to_sun = {0.75F, 0.55F, -0.15F};
    canvas.environment.haze_distance = 260;
    canvas.environment.ground = Ground{.colour = rgb(0x93AD62), .tile = 0, .mottle = 0.45F};
    draw_parts(canvas);
    for (const Shell& shell : shells_) {
        canvas.add_solid(hierarchy.world(shell.node), rgb(0x30343B), Shape::ball, shell.node);
    }
    for (const Spark& spark : sparks_) {
        canvas.glows.push_back({spark.position, spark.radius, rgb(0xFFA63D)});
    }
}

std::string Tank::name_of(orrery::Node node) const {
    return hierarchy.user_value(node) == 0 ? "shell" : Scene::name_of(node);
}

void Tank::release(orrery::Node node) {
    automatic_ = automatic_ && node != hull && node != turret && node != barrel;
}

std::span<const KeyHelp> Tank::keys() const {
    static constexpr std::array help{KeyHelp{"W A S D", "drive"}, KeyHelp{"Left, Right", "turret"},
                                     KeyHelp{"Up, Down", "barrel"}, KeyHelp{"Space", "fire"}};
    return help;
}

void Tank::controls() {
    ImGui::Checkbox("Drive by itself", &automatic_);
    ImGui::SameLine();
    if (ImGui::Button("Fire")) {
        fire();
    }
    const glm::vec3 position = hierarchy.world_position(muzzle);
    ImGui::TextDisabled("Muzzle at (%.1f, %.1f, %.1f)", position.x, position.y, position.z);
    ImGui::TextDisabled("Drums hit: %d", hits_);
}

}  // namespace demo
