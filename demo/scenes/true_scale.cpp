#include "scenes/true_scale.hpp"

#include "framework/random.hpp"

#include <imgui.h>

#include <glm/gtc/matrix_transform.hpp>

#include <algorithm>
#include <cmath>
#include <stdexcept>
#include <utility>

namespace demo {
namespace {

/// The radians a second of something that turns once in `days`. A second of the demo stands for a
/// minute.
constexpr double turning_in(double days) { return 60.0 * full_turn / (days * 86'400); }

constexpr double standing_distance = 6.5;
constexpr double hand_in_sight = 200;  ///< From here the hand covers about a pixel.
constexpr double system_overview = 4.2e11;
constexpr Colour moon_dust = rgb(0xA3A09A);

/// The site's place and bearing on the moon, whose -x side faces the earth. It is near the edge of
/// that side, so that the earth hangs low in the sky.
glm::quat site_turn() { return about_y(-1.33F) * about_z(0.8F) * about_y(full_turn / 2); }

}  // namespace

TrueScale::TrueScale(const Settings& settings) : BlockScene(settings) {
    const orrery::Node system = add_pivot({}, "system");
    sun_ = add_body(system, "sun", 6.957e8);
    const orrery::Node earth_orbit = add_pivot(system, "earth orbit");
    earth_ = add_body(earth_orbit, "earth", 6.371e6);
    const orrery::Node moon_orbit = add_pivot(earth_orbit, "moon orbit");
    const orrery::Node moon_spin = add_pivot(moon_orbit, "moon spin");
    moon_ = add_body(moon_spin, "moon", moon_radius);

    // A little above the globe, to allow for the rounding of its radius to a float.
    const glm::vec3 place = site_turn() * glm::vec3(0, moon_radius + 2, 0);
    site_ = set_name(hierarchy.create(moon_spin, {place, site_turn()}), "landing site");
    add_astronaut();
    add_camp(settings.seed);

    const double month = turning_in(27.32);
    const double lunar_phase = 2.05;
    driven_ = {{earth_orbit, {.orbit = orrery::Orbit{earth_distance, turning_in(365.25)}}},
               {earth_, {.spin = orrery::Spin{turning_in(0.997)}}},
               {moon_orbit, {.orbit = orrery::Orbit{moon_distance, month, lunar_phase}}},
               {moon_spin, {.spin = orrery::Spin{month, lunar_phase}}}};
    set_precise(true);

    orbits_.apply(hierarchy, 0);
    site_position_ = position_of(site_);
    camera.distance = system_overview;
    camera.yaw = -0.06F;
    camera.pitch = 0.45F;
    camera.nearest = 1;
    camera.farthest = 3 * system_overview;
}

orrery::Node TrueScale::add_body(orrery::Node parent, const char* name, double radius) {
    return set_name(hierarchy.create(parent, {.scale = glm::vec3(static_cast<float>(radius))}),
                    name);
}

void TrueScale::add_astronaut() {
    const Colour suit = rgb(0xF4F2EC);
    const Colour trim = rgb(0xE2572B);
    const Colour grey = rgb(0x7C828E);
    const orrery::Node astronaut = add_pivot(site_, "astronaut");
    chest_ = add_pivot(astronaut, "chest", {0, 1.25F, 0});
    add_part(chest_, "torso", {Shape::box, suit, {0, -0.05F, 0}, {0.52F, 0.66F, 0.32F}});
    add_part(chest_, "controls", {Shape::box, trim, {0, 0.03F, 0.18F}, {0.26F, 0.16F, 0.07F}});
    add_part(chest_, "pack", {Shape::box, grey, {0, 0.08F, -0.28F}, {0.46F, 0.66F, 0.24F}});
    add_part(chest_, "helmet", {Shape::ball, suit, {0, 0.47F, 0}, glm::vec3(0.44F)});
    add_part(chest_, "visor",
             {Shape::ball, rgb(0xC98A1E), {0, 0.47F, 0.09F}, {0.35F, 0.29F, 0.32F}});

    for (const float side : {1.0F, -1.0F}) {
        add_part(astronaut, "leg",
                 {Shape::box, suit, {0.14F * side, 0.5F, 0}, {0.22F, 0.78F, 0.25F}});
        add_part(astronaut, "boot",
                 {Shape::box, grey, {0.14F * side, 0.07F, 0.04F}, {0.24F, 0.14F, 0.36F}});

        const orrery::Node shoulder = add_pivot(chest_, "shoulder", {0.31F * side, 0.19F, 0});
        hierarchy.set_rotation(shoulder, about_z(side > 0 ? 0.2F : -1.8F));
        add_part(shoulder, "upper arm", {Shape::box, suit, {0, -0.13F, 0}, {0.17F, 0.38F, 0.18F}});
        elbow_ = add_pivot(shoulder, "elbow", {0, -0.3F, 0});
        add_part(elbow_, "forearm", {Shape::box, suit, {0, -0.13F, 0}, {0.15F, 0.32F, 0.16F}});
        hand_ = add_part(elbow_, "hand", {Shape::ball, trim, {0, -0.36F, 0}, glm::vec3(0.18F)});
    }
}

void TrueScale::add_camp(std::uint32_t seed) {
    const Colour metal = rgb(0xD5D8DE);
    const orrery::Node flag = add_pivot(site_, "flag", {1.55F, 0, -0.9F});
    add_part(flag, "pole", {Shape::cylinder, metal, {0, 1.15F, 0}, {0.04F, 2.3F, 0.04F}});
    add_part(flag, "cloth", {Shape::box, rgb(0x2F63C9), {0.47F, 1.98F, 0}, {0.9F, 0.56F, 0.01F}});
    add_part(flag, "badge", {Shape::ball, rgb(0xFFC83D), {0.47F, 1.98F, 0}, {0.3F, 0.3F, 0.04F}});

    const orrery::Node lander = add_pivot(site_, "lander", {-4.6F, 0, -21});
    add_part(lander, "stage", {Shape::cylinder, rgb(0xE0A62E), {0, 1.9F, 0}, {3.6F, 1.5F, 3.6F}});
    add_part(lander, "cabin", {Shape::ball, metal, {0, 3.3F, 0}, {2.9F, 2.6F, 2.9F}});
    add_part(lander, "nozzle", {Shape::cone, rgb(0x4A4D55), {0, 1.2F, 0}, glm::vec3(1.4F)});
    for (const float bearing : {0.1F, 0.35F, 0.6F, 0.85F}) {
        const orrery::Node leg = add_pivot(lander, "leg");
        hierarchy.set_rotation(leg, about_y(bearing * full_turn));
        add_part(leg, "strut",
                 {Shape::box, metal, {2.3F, 1, 0}, {0.13F, 2.4F, 0.13F}, about_z(0.55F)});
        add_part(leg, "foot", {Shape::cylinder, metal, {2.9F, 0.05F, 0}, {0.7F, 0.1F, 0.7F}});
    }

    Random random(seed);
    const orrery::Node rocks = add_pivot(site_, "rocks");
    for (int rock = 0; rock < 260; ++rock) {
        const float distance = 2.2F * std::exp(4.2F * random.unit());
        const glm::vec3 centre = about_y(random.angle()) * glm::vec3(distance, 0, 0);
        const float size = std::pow(distance, 0.7F) * random.between(0.015F, 0.07F);
        const glm::quat lie = orrery::from_euler({random.unit(), random.angle(), random.unit()},
                                                 orrery::EulerOrder::zxy);
        add_part(rocks, "rock",
                 {Shape::box, rgb(0x8C8984), centre, glm::vec3(1.4F, 0.9F, 1) * size, lie});
    }
}

void TrueScale::set_precise(bool precise) {
    precise_ = precise;
    for (Driven& driven : driven_) {
        driven.motion.precise = precise && driven.node != earth_;
        hierarchy.set_precise(driven.node, driven.motion.precise);
        if (const orrery::Status status = orbits_.add(hierarchy, driven.node, driven.motion);
            !status) {
            throw std::runtime_error(status.message());
        }
    }
    hierarchy.set_precise(site_, precise);
}

void TrueScale::release(orrery::Node node) {
    orbits_.remove(node);
    std::erase_if(driven_, [&](const Driven& driven) { return driven.node == node; });
    waving_ = waving_ && node != elbow_;
}

void TrueScale::follow(orrery::Node node) {
    flown_ = true;
    camera.follow(node, std::max(standing_distance, 5.0 * glm::length(hierarchy.world(node)[0])));
}

glm::dvec3 TrueScale::position_of(orrery::Node node) const {
    // Floats misplace the whole moon by kilometres, and the camera has to go where it is drawn.
    return precise_ ? hierarchy.precise_world_position(node)
                    : hierarchy.origin() + glm::dvec3(hierarchy.world_position(node));
}

void TrueScale::play(double /*seconds*/, const Input& /*input*/) {
    const Stopwatch watch(timings.animation);
    orbits_.apply(hierarchy, time());
    if (waving_) {
        hierarchy.set_rotation(elbow_,
                               about_z(static_cast<float>(0.45 * std::sin(4 * time()) - 1)));
    }
    if (!precise_) {
        hierarchy.set_origin(hierarchy.precise_world_position(moon_));
    }

    // The moon covers 1,800 km in a second, so a free camera anywhere near it is carried along.
    const glm::dvec3 site_now = position_of(site_);
    const glm::dvec3 site_before = std::exchange(site_position_, site_now);
    if (!camera.followed() && glm::distance(camera.target, site_before) < 20 * moon_distance) {
        camera.target += site_now - site_before;
    }
    if (!flown_ && !camera.user_controlled() && time() > 1) {
        follow(chest_);
    }
}

void TrueScale::after_camera() {
    if (precise_) {
        hierarchy.set_origin(camera.target);
    }

    // As the camera lands, its up turns from the north of the ecliptic to the site's vertical.
    const double range = camera.distance + glm::distance(camera.target, position_of(site_));
    const float landed = 1 - glm::smoothstep(7.0F, 9.0F, static_cast<float>(std::log10(range)));
    camera.frame = glm::slerp(glm::identity<glm::quat>(), hierarchy.world_rotation(site_), landed);
    camera.lowest_pitch = landed == 1 ? 0.01F : -1.5F;
    if (!camera.user_controlled()) {
        camera.pitch = glm::mix(0.07F, 0.45F,
                                glm::smoothstep(0.8F, 3.0F, static_cast<float>(std::log10(range))));
    }
}

std::optional<float> TrueScale::hand_error() const {
    if (camera.distance + glm::distance(camera.target, position_of(hand_)) > hand_in_sight) {
        return std::nullopt;
    }
    const glm::dvec3 belongs =
        hierarchy.precise_world_position(hand_) - hierarchy.precise_world_position(site_);
    const glm::dvec3 drawn =
        glm::dvec3(hierarchy.world_position(hand_)) - glm::dvec3(hierarchy.world_position(site_));
    return static_cast<float>(glm::distance(belongs, drawn));
}

void TrueScale::draw(Canvas& canvas) {
    const View& view = canvas.view;
    const glm::vec3 sun_position = hierarchy.world_position(sun_);
    const glm::mat4 site_world = hierarchy.world(site_);
    const glm::vec3 site_position(site_world[3]);
    canvas.environment = outer_space();
    canvas.environment.skylight = rgb(0x4A4E5E);
    canvas.environment.to_sun = sun_position - site_position;

    const auto add_body = [&](orrery::Node node, Surface surface, Colour colour) {
        glm::dmat4 world(hierarchy.world(node));
        world[3] = glm::dvec4(position_of(node) - hierarchy.origin(), 1);
        const glm::vec3 position(world[3]);
        const float pixels = view.pixels(position, static_cast<float>(glm::length(world[0])));
        canvas.globes.push_back({world, surface, colour, sun_position - position, node});
        if (pixels < 1.5F || surface == Surface::star) {
            const float glow_pixels = surface == Surface::star ? 40 + 4 * pixels : 4;
            canvas.glows.push_back({position, glow_pixels / view.pixels(position, 1), colour});
        }
        return position;
    };
    add_body(sun_, Surface::star, rgb(0xFFDF9E));
    const glm::vec3 earth_position = add_body(earth_, Surface::ocean, rgb(0x2F86DB));
    const glm::vec3 moon_position = add_body(moon_, Surface::rocky, rgb(0xFFFCF4));

    if (glm::distance(view.eye, site_position) < 25 &&
        std::abs(glm::distance(moon_position, site_position) - moon_radius) < 10) {
        // From here the ground hides all of the moon, which is costly to draw.
        canvas.globes.pop_back();
    }
    if (camera.distance > 20 * moon_radius) {
        const auto add_orbit = [&](const glm::vec3& centre, double radius) {
            const glm::mat4 centred = glm::translate(glm::mat4(1), centre);
            canvas.add_ring(glm::scale(centred, glm::vec3(static_cast<float>(radius))),
                            rgb(0x7FA6FF, 90));
        };
        add_orbit(earth_position, moon_distance);
        canvas.labels.push_back({sun_position, "sun"});
        canvas.labels.push_back({earth_position, "earth"});
        if (camera.distance < 20 * moon_distance) {
            canvas.labels.push_back({moon_position, "moon"});
        } else {
            add_orbit(sun_position, earth_distance);
        }
    }
    if (view.pixels(site_position, 1000) > 1) {
        canvas.environment.ground = Ground{.colour = moon_dust,
                                           .tile = 0,
                                           .mottle = 0.55F,
                                           .frame = orrery::orthonormalize(site_world),
                                           .radius = 900};
        draw_parts(canvas);
    }
}

void TrueScale::controls() {
    if (bool true_scale = true; ImGui::Checkbox("True scale", &true_scale)) {
        successor = "solar";
    }
    if (bool precise = precise_; ImGui::Checkbox("Precise positions", &precise)) {
        set_precise(precise);
    }
    ImGui::AlignTextToFramePadding();
    ImGui::TextUnformatted("Fly to");
    const auto offer = [&](const char* label, orrery::Node node) {
        ImGui::SameLine();
        if (ImGui::Button(label)) {
            follow(node);
        }
    };
    offer("sun", sun_);
    offer("earth", earth_);
    offer("astronaut", chest_);
    ImGui::TextDisabled("Camera: %.3g m from its target", camera.distance);
    if (const std::optional<float> error = hand_error(); !error) {
        ImGui::TextDisabled("Hand: too far away to see");
    } else if (precise_) {
        ImGui::TextDisabled("Hand: right to within %.3f mm", std::ceil(1e6 * *error) / 1000);
    } else {
        ImGui::TextDisabled("Hand: %.0f mm off in plain floats", 1000 * *error);
    }
}

}  // namespace demo
