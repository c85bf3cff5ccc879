#include "scenes/solar.hpp"

#include <imgui.h>

#include <glm/gtc/matrix_transform.hpp>

#include <stdexcept>

namespace demo {
namespace {

constexpr int moon_trail_points = 1000;
constexpr double moon_trail_interval = 0.04;
constexpr double pivots_distance = 250;
const glm::dvec3 pivots_target(0, -22, 0);

}  // namespace

Solar::Solar(const Settings& settings)
    : Scene(settings), trail_(moon_trail_points, moon_trail_interval) {
    camera.target = pivots_target;
    camera.distance = pivots_distance;
    camera.yaw = 1.1F;
    camera.pitch = 0.6F;
    camera.nearest = 1;
    camera.farthest = 5000;
    set_pivots(true);
}

void Solar::hang(orrery::Node node, orrery::Node parent, float scale,
                 const orrery::Motion& motion) {
    hierarchy.set_parent(node, parent);
    hierarchy.set_local(node, {.scale = glm::vec3(scale)});
    if (const orrery::Status status = orbits_.add(hierarchy, node, motion); !status) {
        throw std::runtime_error(status.message());
    }
}

void Solar::set_pivots(bool pivots) {
    const orrery::Orbit year{.radius = 100, .rate = year_rate};
    const orrery::Orbit month{.radius = 20, .rate = month_rate};
    const orrery::Spin sun_spin{.rate = 0.1};
    const orrery::Spin earth_spin{.rate = 0.9};
    const orrery::Spin moon_spin{.rate = month_rate};

    // Parents first, so that no reparenting done in the inspector can make a cycle.
    pivots_ = pivots;
    hang(system, {}, 1, {});
    hang(sun, system, 5, {.spin = sun_spin});
    hang(earth_orbit, system, 1, {.orbit = year});
    hang(moon_orbit, earth_orbit, 1, {.orbit = month});
    if (pivots) {
        hang(earth, earth_orbit, 2, {.spin = earth_spin});
        hang(moon, moon_orbit, 0.4F, {.spin = moon_spin});
    } else {
        hang(earth, sun, 2, {.spin = earth_spin, .orbit = year});
        hang(moon, earth, 0.4F, {.spin = moon_spin, .orbit = month});
    }

    // Orbits are a function of time, so the trail can start with the moon's past.
    trail_.clear();
    for (int point = moon_trail_points; point >= 0; --point) {
        const double then = time() - 1.001 * moon_trail_interval * point;
        orbits_.apply(hierarchy, then);
        trail_.record(hierarchy.world_position(moon), then);
    }
}

void Solar::play(double /*seconds*/, const Input& /*input*/) {
    const Stopwatch watch(timings.animation);
    orbits_.apply(hierarchy, time());
    trail_.record(hierarchy.world_position(moon), time());
}

void Solar::follow(orrery::Node node) {
    camera.follow(node, 14.0 * glm::length(hierarchy.world(node)[0]));
}

void Solar::draw(Canvas& canvas) {
    canvas.environment = outer_space();
    canvas.environment.skylight = rgb(0x6C748C);
    const glm::mat4 sun_world = hierarchy.world(sun);
    const glm::vec3 sun_position(sun_world[3]);
    const auto add_body = [&](orrery::Node node, const char* name, Surface surface, Colour colour) {
        const glm::mat4 world = hierarchy.world(node);
        const glm::vec3 position(world[3]);
        canvas.globes.push_back({world, surface, colour, sun_position - position, node});
        if (canvas.view.pixels(position, glm::length(world[0])) < 2.5F) {
            canvas.glows.push_back({position, 5 / canvas.view.pixels(position, 1), colour});
        }
        canvas.labels.push_back({position + canvas.view.axes[0] * glm::length(world[0]), name});
    };
    add_body(sun, "sun", Surface::star, rgb(0xFFC21F));
    add_body(earth, "earth", Surface::ocean, rgb(0x1F7FCF));
    add_body(moon, "moon", Surface::rocky, rgb(0xD0D0D0));

    const float sun_radius = glm::length(sun_world[0]);
    canvas.glows.push_back({sun_position, 14 * sun_radius, rgb(0xFF8A2B, 130)});
    canvas.glows.push_back({sun_position, 3.6F * sun_radius, rgb(0xFFD24A)});

    const Colour guide = rgb(0x7FA6FF, 60);
    const float stretch = pivots_ ? 1 : sun_radius;
    canvas.add_ring(glm::scale(hierarchy.world(system), glm::vec3(100 * stretch)), guide);
    canvas.add_ring(glm::scale(hierarchy.world(pivots_ ? earth_orbit : earth), glm::vec3(20)),
                    guide);
    trail_.draw(canvas, rgb(0xF2E3C2, 220));
}

void Solar::controls() {
    if (bool direct = !pivots_; ImGui::Checkbox("Hang bodies on each other", &direct)) {
        set_pivots(!direct);
        camera.fly_to(pivots_target * (direct ? 6.0 : 1.0), pivots_distance * (direct ? 6 : 1));
    }
    if (bool true_scale = false; ImGui::Checkbox("True scale", &true_scale)) {
        successor = "true-scale";
    }
    const auto report = [&](const char* name, orrery::Node body, orrery::Node centre) {
        ImGui::TextDisabled(
            "%s: scale %.3g, distance %.3g", name, glm::length(hierarchy.world(body)[0]),
            glm::distance(hierarchy.world_position(body), hierarchy.world_position(centre)));
    };
    report("Earth", earth, sun);
    report("Moon", moon, earth);
}

}  // namespace demo
