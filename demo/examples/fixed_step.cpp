// A simulation at a fixed rate, drawn between its ticks, and then rolled back and replayed.
#include "expect.hpp"

#include <orrery/orrery.hpp>

#include <array>
#include <span>

namespace {

constexpr double tick_seconds = 1.0 / 32;

void simulate(orrery::Hierarchy& scene, orrery::Node car) { scene.translate(car, {1, 0, 0}); }

void draw_between_ticks() {
    orrery::Hierarchy scene;
    const orrery::Node car = scene.create();
    const std::array drawn{car};
    std::array<glm::mat4, 1> matrices{};
    const orrery::MatrixBuffer buffer = orrery::matrix_buffer(matrices);
    scene.end_tick();

    double unspent = 0;
    for (const double frame_seconds : {0.02, 0.03, 0.015, 0.035}) {
        unspent += frame_seconds;
        while (unspent >= tick_seconds) {
            unspent -= tick_seconds;
            simulate(scene, car);
            scene.update();
            scene.end_tick();
        }
        const auto fraction = static_cast<float>(unspent / tick_seconds);
        scene.interpolate(fraction);
        scene.write_worlds(drawn, buffer, {.fraction = fraction});
    }
    // 0.1 s is 3.2 ticks, and the picture is one tick behind.
    expect_at("The drawn car", glm::vec3(matrices[0][3]), {2.2, 0, 0});
    expect_at("The simulated car", scene.world_position(car), {3, 0, 0});

    scene.set_translation(car, {100, 0, 0});
    scene.teleport(car);

    scene.end_tick();
    expect_at("The teleported car", glm::vec3(scene.interpolated_world(car, 0.5F)[3]), {100, 0, 0});
}

void look_around_between_ticks() {
    orrery::Hierarchy scene;
    const orrery::Node car = scene.create();
    const orrery::Node camera = scene.create(car);
    const orrery::Node weapon = scene.create(camera, {.translation = {0, 0, -1}});
    scene.end_tick();
    simulate(scene, car);
    scene.end_tick();
    const float fraction = 0.5F;
    const glm::quat mouse_look = glm::angleAxis(glm::radians(90.0F), glm::vec3(0, 1, 0));

    const glm::mat4 eye = scene.interpolated_world(car, fraction) * glm::mat4_cast(mouse_look);

    scene.set_rotation(camera, mouse_look);
    scene.teleport(camera);
    scene.interpolate(fraction);

    expect_at("A step ahead of the eye", eye * glm::vec4(0, 0, -1, 1), {-0.5, 0, 0});
    expect_at("The weapon", scene.interpolated_world(weapon, fraction)[3], {-0.5, 0, 0});
}

void roll_back() {
    orrery::Hierarchy scene;
    const orrery::Node car = scene.create();

    orrery::Hierarchy snapshot;
    snapshot.copy_from(scene);  // save

    simulate(scene, car);
    const orrery::Node spark = scene.create(car);

    scene.copy_from(snapshot);  // restore: the car is back, and the spark is gone

    expect_at("The restored car", scene.world_position(car), {0, 0, 0});
    expect(!scene.alive(spark), "the spark is gone");
    simulate(scene, car);
    expect(scene.create(car) == spark, "a replay gives the same handles");
    expect_at("The replayed spark", scene.world_position(spark), {1, 0, 0});
}

}  // namespace

int main() {
    draw_between_ticks();
    look_around_between_ticks();
    roll_back();
}
