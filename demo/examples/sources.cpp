// Procedural motion: a moon that `Orbits` drives, and buoys that a source of our own drives.
#include "expect.hpp"

#include <orrery/orrery.hpp>

#include <cmath>
#include <cstddef>
#include <numbers>
#include <span>
#include <vector>

namespace {

void orbit_a_moon() {
    constexpr double turn = 2 * std::numbers::pi;
    orrery::Hierarchy scene;
    const orrery::Node centre = scene.create({.translation = {100, 0, 0}});
    const orrery::Node planet = scene.create(centre);
    const orrery::Node moon = scene.create(centre);

    orrery::Orbits orbits;
    orbits.add(scene, planet, {.spin = orrery::Spin{.rate = turn}});  // once a day
    orbits.add(scene, moon, {.orbit = orrery::Orbit{.radius = 20, .rate = turn / 27}});

    const double days = 6.75;
    orbits.apply(scene, days);  // each frame; here the moon is a quarter of the way round
    scene.update();

    expect_at("The moon", scene.world_position(moon), {100, 0, -20});
    expect_at("The planet's x axis", scene.direction_to_world(planet, {1, 0, 0}), {0, 0, 1});
}

struct Waves final : orrery::Source {
    std::vector<orrery::Node> buoys;
    float time = 0;

    std::span<const orrery::Node> nodes() const noexcept override { return buoys; }

    void supply(std::size_t first, std::size_t count,
                orrery::LocalWriter& out) const noexcept override {
        for (std::size_t i = first; i < first + count; ++i) {
            const auto x = static_cast<float>(i);
            const glm::vec3 place(x, std::sin(time + x), 0);
            out.set_translations(i, {&place, 1});
        }
    }
};

void float_buoys() {
    orrery::Hierarchy scene;
    Waves waves;
    for (int i = 0; i < 10'000; ++i) {
        waves.buoys.push_back(scene.create());
    }

    waves.time = 0.5F;  // each frame
    scene.apply(waves);
    scene.update();

    expect_at("The first buoy", scene.world_position(waves.buoys.front()), {0, std::sin(0.5), 0});
    expect_at("The last buoy", scene.world_position(waves.buoys.back()),
              {9'999, std::sin(9'999.5), 0});
}

}  // namespace

int main() {
    orbit_a_moon();
    float_buoys();
}
