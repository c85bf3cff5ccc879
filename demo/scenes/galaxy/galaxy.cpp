#include "scenes/galaxy/galaxy.hpp"

#include "scenes/galaxy/spiral.hpp"

#include <imgui.h>

#include <glm/gtc/matrix_transform.hpp>

#include <algorithm>
#include <cmath>
#include <limits>
#include <stdexcept>

namespace demo {
namespace {

constexpr double overview_distance = 1950;
constexpr double system_distance = 13;
constexpr float overview_pitch = 0.72F;
const glm::dvec3 overview_target(0, -130, 0);

/// How many times as large as a star its glow may be.
constexpr float glow_reach = 5;

/// The tour spends the first part of each round far out, and the rest at a star.
constexpr double tour_round = 30;
constexpr double tour_overview = 16;

orrery::Orbit random_orbit(Random& random, float radius, float speed, const glm::quat& plane) {
    return {radius, -speed / (radius * std::sqrt(radius)), random.angle(), plane};
}

glm::quat random_lean(Random& random, float deviation) {
    const float bearing = random.angle();
    return glm::angleAxis(deviation * random.normal(),
                          glm::vec3(std::cos(bearing), 0, std::sin(bearing)));
}

glm::vec3 position_in(const std::array<glm::vec4, 3>& rows) {
    return {rows[0].w, rows[1].w, rows[2].w};
}

}  // namespace

Galaxy::Galaxy(const Settings& settings)
    : Scene(settings),
      seed_(settings.seed),
      root_(hierarchy.create()),
      exposure_(std::min(1.0F, std::pow(5e4F / static_cast<float>(settings.count), 0.6F))) {
    hierarchy.reserve(2 * settings.count + 1);
    Random random(settings.seed);
    while (bodies_.size() < settings.count) {
        add_system(random, settings.count);
    }

    camera.target = overview_target;
    camera.distance = overview_distance;
    camera.pitch = overview_pitch;
    camera.nearest = 0.15;
    camera.farthest = 6000;
}

void Galaxy::add_system(Random& random, std::size_t total) {
    constexpr std::array rock_colours{rgb(0xD98559), rgb(0xC9B79C), rgb(0xB9D3E0), rgb(0xD9B36B)};
    constexpr std::array gas_colours{rgb(0xD9A066), rgb(0x5F8FE0), rgb(0x6FCFC7), rgb(0xC97B8F)};

    const StarSite site = random_star(random);
    const auto star = static_cast<std::uint32_t>(bodies_.size());
    const float greatness = std::pow(random.unit(), 14.0F);
    const Colour starlight = to_colour(site.colour, 0.3F + 0.3F * random.unit() + 0.6F * greatness);
    const orrery::Node system = add_body(root_, {Kind::star, Surface::star, starlight, star},
                                         site.orbit, 0.5F + 0.7F * greatness, random);

    const glm::quat plane = random_lean(random, 0.2F);
    const std::size_t planets = random.below(5);
    for (std::size_t planet = 0; planet < planets && bodies_.size() < total; ++planet) {
        const auto surface = static_cast<Surface>(1 + random.below(3));
        const bool giant = surface == Surface::banded;
        const Colour colour = surface == Surface::ocean
                                  ? rgb(0x2B6FC4)
                                  : (giant ? gas_colours : rock_colours)[random.below(4)];
        const float distance = random.between(2.1F, 2.5F) + 1.6F * static_cast<float>(planet);
        const orrery::Orbit orbit = random_orbit(random, distance, 2.2F, plane);
        const float radius = random.between(0.15F, 0.2F) * (giant ? 1.6F : 1);
        const orrery::Node pivot =
            add_body(system, {Kind::planet, surface, colour, star}, orbit, radius, random);

        const std::size_t moons = random.below(giant ? 4 : 2);
        for (std::size_t moon = 0; moon < moons && bodies_.size() < total; ++moon) {
            const float reach = radius + 0.2F + 0.14F * static_cast<float>(moon);
            const orrery::Orbit loop =
                random_orbit(random, reach, 0.6F, random_lean(random, 0.25F));
            add_body(pivot, {Kind::moon, Surface::rocky, rgb(0xCFCBC4), star}, loop,
                     random.between(0.04F, 0.06F), random);
        }
    }
    if (planets == 4 && site.orbit.radius > 0.45 * galaxy_radius &&
        site.orbit.radius < 0.7 * galaxy_radius) {
        tour_stops_.push_back(nodes_[star]);
    }
}

orrery::Node Galaxy::add_body(orrery::Node parent, const Body& body, const orrery::Orbit& orbit,
                              float radius, Random& random) {
    const orrery::Node pivot = hierarchy.create(parent);
    const orrery::Node node = hierarchy.create(pivot, {.scale = glm::vec3(radius)});
    const orrery::Spin spin{random.between(-0.9F, -0.2F), random.angle(), {0, 1, 0}, orbit.tilt};
    if (!orbits_.add(hierarchy, pivot, {.orbit = orbit}) ||
        !orbits_.add(hierarchy, node, {.spin = spin})) {
        throw std::runtime_error("there is not enough memory for so many bodies");
    }
    nodes_.push_back(node);
    bodies_.push_back(body);
    // The ring of an orbit may be on screen while its body is not.
    const float ring_reach = 2 * static_cast<float>(orbit.radius) / radius;
    bounds_.push_back({.radius = body.kind == Kind::star ? glow_reach : glow_reach + ring_reach});

    // A million names would cost too much, so the user value is twice the body's number, plus one
    // for a pivot.
    hierarchy.set_user_value(node, 2 * bodies_.size());
    hierarchy.set_user_value(pivot, 2 * bodies_.size() + 1);
    const auto carrier = static_cast<std::uint32_t>(hierarchy.user_value(parent) / 2);
    plans_.push_back({carrier, orbit, spin, radius, bounds_.back().radius});
    return pivot;
}

std::shared_ptr<Trial> Galaxy::make_trial() const { return make_galaxy_trial(plans_); }

std::string Galaxy::name_of(orrery::Node node) const {
    const std::uint64_t value = hierarchy.user_value(node);
    if (value == 0) {
        return "galaxy";
    }
    constexpr std::array body_names{"star ", "planet ", "moon "};
    constexpr std::array pivot_names{"system ", "planet orbit ", "moon orbit "};
    const auto kind = static_cast<std::size_t>(bodies_[value / 2 - 1].kind);
    return (value % 2 == 0 ? body_names : pivot_names)[kind] + std::to_string(value / 2);
}

void Galaxy::release(orrery::Node node) {
    orbits_.remove(node);
    // The user may have made its ring any size.
    if (const std::uint64_t value = hierarchy.user_value(node); value != 0) {
        bounds_[value / 2 - 1].radius = std::numeric_limits<float>::max();
    }
}

void Galaxy::follow(orrery::Node node) {
    const std::uint64_t value = hierarchy.user_value(node);
    if (value == 0) {
        camera.follow(node, overview_distance);
        return;
    }
    constexpr std::array distances{system_distance, 2.0, 0.7};
    camera.follow(node, distances[static_cast<std::size_t>(bodies_[value / 2 - 1].kind)]);
}

void Galaxy::play(double seconds, const Input& /*input*/) {
    {
        const Stopwatch watch(timings.simulation);
        lead_tour(seconds);
    }
    const Stopwatch watch(timings.animation);
    orbits_.apply(hierarchy, time());
}

void Galaxy::lead_tour(double seconds) {
    if (camera.user_controlled() || tour_stops_.empty()) {
        return;
    }
    tour_time_ += seconds;
    const bool visiting = std::fmod(tour_time_, tour_round) > tour_overview;
    if (visiting && !camera.followed()) {
        follow(tour_stops_[static_cast<std::size_t>(tour_time_ / tour_round) % tour_stops_.size()]);
    } else if (!visiting && camera.followed()) {
        camera.fly_to(overview_target, overview_distance);
    }

    // At a star, look across the disc towards the core, which is a better backdrop than the void.
    const auto step = static_cast<float>(1 - std::exp(-0.8 * seconds));
    camera.pitch = glm::mix(camera.pitch, visiting ? 0.24F : overview_pitch, step);
    if (visiting) {
        const glm::dvec3 star = position_of(camera.followed());
        const auto outwards = static_cast<float>(std::atan2(star.x, star.z));
        camera.yaw += step * std::remainder(outwards + 0.3F - camera.yaw, full_turn);
    }
}

void Galaxy::draw(Canvas& canvas) {
    canvas.environment = outer_space();
    canvas.environment.skylight = rgb(0x4C5268);
    if (show_haze_) {
        draw_haze(canvas);
    }
    const std::span<const std::uint32_t> places = write_visible(canvas.view);
    for (std::size_t i = 0; i < places.size(); ++i) {
        draw_body(canvas, places[i], worlds_[i]);
    }
}

std::span<const std::uint32_t> Galaxy::write_visible(const View& view) {
    visible_nodes_.resize(nodes_.size());
    visible_places_.resize(nodes_.size());
    worlds_.resize(nodes_.size());
    const Stopwatch watch(timings.output);
    const orrery::Visible visible = orrery::cull(hierarchy, nodes_, bounds_, view.cull_view(),
                                                 {visible_nodes_, visible_places_});
    hierarchy.write_worlds(visible.nodes, {.bytes = std::as_writable_bytes(std::span(worlds_)),
                                           .format = orrery::MatrixFormat::rows_3x4});
    return visible.positions;
}

void Galaxy::draw_haze(Canvas& canvas) {
    if (!haze_) {
        haze_ = std::make_shared<const Image>(paint_galaxy(seed_, hierarchy));
    }
    const glm::mat4 world = hierarchy.world(root_);
    const auto turned = static_cast<float>(std::fmod(arm_rate * time(), full_turn));
    const glm::mat4 disc =
        glm::scale(glm::rotate(world, turned, {0, 1, 0}), glm::vec3(galaxy_radius));

    // The haze is flat, which would show from near its plane, so it fades as the eye gets there.
    const glm::vec3 centre(world[3]);
    const float height = std::abs(glm::dot(canvas.view.eye - centre, glm::vec3(world[1])));
    canvas.backdrop = Backdrop{haze_, disc, std::sqrt(std::min(0.08F + height / 420, 1.0F))};

    const float scale = glm::length(world[0]);
    canvas.glows.push_back({centre, 300 * scale, rgb(0xFFC488, 215)});
    canvas.glows.push_back({centre, 90 * scale, rgb(0xFFF3DC, 255)});
}

void Galaxy::draw_body(Canvas& canvas, std::size_t place, const Rows& rows) const {
    const View& view = canvas.view;
    const Body& body = bodies_[place];
    const glm::vec3 position = position_in(rows);
    const float radius = glm::length(glm::vec3(rows[0].x, rows[1].x, rows[2].x));
    const float pixels = view.pixels(position, radius);
    const float faintest_planet = 0.075F / exposure_;
    if (body.kind != Kind::star && pixels < std::min(faintest_planet, 1.0F)) {
        return;
    }
    if (show_orbits_ && body.kind != Kind::star && pixels > 2.5F) {
        draw_orbit(canvas, nodes_[place], std::min((pixels - 2.5F) / 4, 1.0F));
    }

    const bool close = pixels > (body.kind == Kind::star ? 4 : 2.2F);
    if (close) {
        const glm::mat4 world = glm::transpose(glm::mat4(rows[0], rows[1], rows[2], {0, 0, 0, 1}));
        canvas.globes.push_back({world, body.surface, body.colour,
                                 hierarchy.world_position(nodes_[body.star]) - position,
                                 nodes_[place]});
    }
    Colour light = body.colour;
    if (body.kind == Kind::star) {
        const float closeness = std::min(pixels / 7, 1.0F);
        const float afar = exposure_ * static_cast<float>(light.alpha);
        light.alpha = static_cast<std::uint8_t>(glm::mix(afar, 255.0F, closeness));
        canvas.glows.push_back(
            {position, radius * (glow_reach - 7 * closeness * (1 - closeness)), light});
        canvas.add_target(nodes_[place], position, radius);
    } else if (!close) {
        // From afar a planet is a speck in its star's light.
        light = bodies_[body.star].colour;
        light.alpha =
            static_cast<std::uint8_t>(std::clamp(600 * (pixels - faintest_planet), 0.0F, 90.0F));
        canvas.glows.push_back({position, 1.5F * radius / pixels, light});
    }
}

void Galaxy::draw_orbit(Canvas& canvas, orrery::Node body, float strength) const {
    // The plane of the orbit is that of the body's spin.
    const orrery::Node pivot = hierarchy.parent(body);
    const glm::vec3 outwards = hierarchy.local(pivot).translation;
    const glm::vec3 axis = hierarchy.local(body).rotation * glm::vec3(0, 1, 0);
    const glm::mat4 circle(glm::mat3(outwards, axis, glm::cross(outwards, axis)));
    canvas.add_ring(hierarchy.world(hierarchy.parent(pivot)) * circle,
                    to_colour({0.6F, 0.72F, 1}, 0.2F * strength));
}

void Galaxy::controls() {
    ImGui::Checkbox("Haze", &show_haze_);
    ImGui::SameLine();
    ImGui::Checkbox("Orbits", &show_orbits_);
    if (!tour_stops_.empty()) {
        if (ImGui::Button("Visit a star")) {
            camera.give_to_user();
            std::rotate(tour_stops_.begin(), tour_stops_.begin() + 1, tour_stops_.end());
            follow(tour_stops_.front());
        }
        ImGui::SameLine();
    }
    if (ImGui::Button("Overview")) {
        camera.give_to_user();
        camera.fly_to(overview_target, overview_distance);
    }
}

}  // namespace demo
