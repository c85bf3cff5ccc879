// What the figure scene adds to its gaits: planted feet, a gaze, a flinch and footprints.
#include "demo/scenes/scene_checks.hpp"
#include "framework/angles.hpp"
#include "scenes/figure/figure.hpp"
#include "scenes/figure/terrain.hpp"
#include "support/catch.hpp"

#include <algorithm>
#include <cmath>
#include <memory>
#include <vector>

namespace demo {
namespace {

/// A figure that has reached `speed`, and does nothing by itself.
std::unique_ptr<Figure> figure_at(float speed) {
    auto figure = std::make_unique<Figure>(Settings{.threads = 1});
    figure->chosen_speed = speed;
    figure->flinches_by_itself = false;
    play_for(*figure, 2);
    return figure;
}

float degrees_between(const glm::vec3& a, const glm::vec3& b) {
    return glm::degrees(std::atan2(glm::length(glm::cross(a, b)), glm::dot(a, b)));
}

glm::quat rotation_of(const Figure& figure, std::size_t joint) {
    return figure.hierarchy.local(figure.nodes().parts[joint]).rotation;
}

float degrees_between(const glm::quat& a, const glm::quat& b) {
    const glm::quat turn = glm::inverse(a) * b;
    return glm::degrees(
        2 * std::atan2(glm::length(glm::vec3(turn.x, turn.y, turn.z)), std::abs(turn.w)));
}

/// A point of the underside of a shoe, which reaches from z = -0.18 to 0.09.
glm::vec3 sole_point(const Figure& figure, body::Joint foot, float x = 0, float z = 0) {
    return figure.hierarchy.point_to_world(figure.nodes().parts[foot], {x, -body::ankle_height, z});
}

float clearance(const glm::vec3& point) { return point.y - ground_height({point.x, point.z}); }

/// Watches a foot, which counts as down while it is within 1 mm of the ground.
struct SoleWatch {
    void watch(const Figure& figure) {
        const glm::vec3 sole = sole_point(figure, foot);
        const glm::vec3 toe = sole_point(figure, foot, 0, -0.18F);
        lowest = std::min(lowest, clearance(sole));
        ++frames;
        if (std::abs(clearance(sole)) > 0.001F) {
            landing.reset();
            return;
        }
        ++frames_down;
        landing = landing.value_or(std::array{sole, toe});
        slide = std::max(
            {slide, glm::distance(sole, (*landing)[0]), glm::distance(toe, (*landing)[1])});
        for (const float x : {-0.08F, 0.08F}) {
            for (const float z : {-0.18F, 0.09F}) {
                corner_gap =
                    std::max(corner_gap, std::abs(clearance(sole_point(figure, foot, x, z))));
            }
        }
    }

    float share_down() const {
        return static_cast<float>(frames_down) / static_cast<float>(frames);
    }

    body::Joint foot;
    std::optional<std::array<glm::vec3, 2>> landing{};
    float lowest = 1;
    float slide = 0;
    float corner_gap = 0;
    int frames = 0;
    int frames_down = 0;
};

SoleWatch watch_sole(Figure& figure, body::Joint foot, float seconds) {
    SoleWatch sole{foot};
    for (int frame = 0; static_cast<float>(frame) < 60 * seconds; ++frame) {
        figure.advance(1.0 / 60);
        sole.watch(figure);
    }
    return sole;
}

constexpr float lap_length = full_turn * path_radius;

TEST_CASE("all round the park, in each gait, a sole lies on the ground and does not slide") {
    const Gait gait = gaits[GENERATE(0, 1, 2, 3)];
    const auto figure = figure_at(gait.speed);
    const SoleWatch sole =
        watch_sole(*figure, GENERATE(body::left_foot, body::right_foot), lap_length / gait.speed);
    CAPTURE(gait.name);
    CHECK(sole.lowest > -0.001F);
    CHECK(sole.share_down() == Approx(gait.stance).margin(0.04));
    CHECK(sole.slide < 0.005F);
    // A flat shoe cannot quite follow a hummock.
    CHECK(sole.corner_gap < 0.015F);
}

TEST_CASE("a foot stays on the ground through changes of gait, stops, starts and flinches") {
    Figure figure({.threads = 1});
    const SoleWatch sole = watch_sole(figure, GENERATE(body::left_foot, body::right_foot), 70);
    CHECK(sole.lowest > -0.001F);
    CHECK(sole.share_down() > 0.45F);
    CHECK(sole.slide < 0.01F);
}

TEST_CASE("without planting, the feet keep to the level of the root and so sink into slopes") {
    const auto figure = figure_at(1.2F);
    figure->plants_feet = false;
    CHECK(watch_sole(*figure, body::left_foot, 20).lowest < -0.05F);
}

TEST_CASE("the knees bend forwards, and the pelvis sinks only as far as slopes need") {
    const auto planted = figure_at(1.2F);
    const auto level = figure_at(1.2F);
    level->plants_feet = false;
    float deepest = 0;
    for (int frame = 0; frame < 2200; ++frame) {
        planted->advance(fixed_step);
        level->advance(fixed_step);
        const auto height = [](const Figure& figure) {
            return figure.hierarchy.world_position(figure.nodes().parts[body::pelvis]).y;
        };
        REQUIRE(height(*planted) < height(*level) + 1e-5F);
        deepest = std::max(deepest, height(*level) - height(*planted));
        for (const body::Joint knee : {body::left_knee, body::right_knee}) {
            // The shin swings back, towards +z, in the plane of the leg.
            const glm::vec3 shin = rotation_of(*planted, knee) * glm::vec3(0, -1, 0);
            REQUIRE(shin.z > 0.1F);
            REQUIRE(std::abs(shin.x) < 1e-3F);
        }
    }
    // A foot is down up to 0.3 m from the root, and the path's slope reaches about a half.
    CHECK(deepest > 0.06F);
    CHECK(deepest < 0.2F);
}

glm::vec3 facing(const Figure& figure, orrery::Node node) {
    return figure.hierarchy.direction_to_world(node, {0, 0, -1});
}

glm::vec3 eyes_of(const Figure& figure) {
    return figure.hierarchy.point_to_world(figure.nodes().parts[body::head], {0, 0.18F, 0});
}

TEST_CASE("with no pointer, the head follows the butterfly") {
    const auto figure = figure_at(GENERATE(0.0F, 3.3F));
    float widest = 0;
    for (int frame = 0; frame < 600; ++frame) {
        figure->advance(fixed_step);
        const glm::vec3 sight = facing(*figure, figure->nodes().parts[body::head]);
        REQUIRE(degrees_between(sight, figure->butterfly().position() - eyes_of(*figure)) < 2);
        widest = std::max(widest, degrees_between(sight, facing(*figure, figure->nodes().root)));
    }
    CHECK(widest > 45);
}

TEST_CASE("the head looks at a point that is under the pointer, in a pause too") {
    const auto figure = figure_at(1.2F);
    const Pointer pointer{GENERATE(glm::vec2(350, 150), glm::vec2(800, 200), glm::vec2(560, 480)),
                          {1280, 720}};
    if (GENERATE(false, true)) {
        figure->advance(0, {.pointer = pointer});
    } else {
        play_for(*figure, 1.5, {.pointer = pointer});
    }
    const glm::vec3 target = figure->butterfly().position();
    const View view = figure->camera.view(glm::dvec3(0), pointer.size);
    CHECK(glm::distance(view.pixel_of(target).value_or(glm::vec2(0)), pointer.place) < 4);
    CHECK(degrees_between(facing(*figure, figure->nodes().parts[body::head]),
                          target - eyes_of(*figure)) < 2);
}

TEST_CASE("as a target goes round, the head keeps within its limit and never jumps") {
    orrery::Hierarchy scene({.threads = 1});
    Actor actor;
    actor.spawn(scene, make_outfit(1, Prop::nothing));
    const orrery::Node head = actor.nodes().parts[body::head];
    Gaze gaze;
    float widest = 0;
    std::optional<glm::quat> before;
    for (int degrees = 0; degrees <= 360; ++degrees) {
        actor.advance(scene, 0);
        const glm::vec3 posed = scene.local(head).rotation * glm::vec3(0, 0, -1);
        const glm::quat turn = about_y(glm::radians(static_cast<float>(degrees)));
        gaze.add(scene, actor.nodes().root, actor.nodes().parts, turn * glm::vec3(0, 1.5F, -2), 1);
        gaze.look(scene);

        const float turned =
            degrees_between(posed, scene.local(head).rotation * glm::vec3(0, 0, -1));
        widest = std::max(widest, turned);
        const glm::quat now = scene.world_rotation(head);
        REQUIRE(degrees_between(before.value_or(now), now) < 3);
        before = now;
        if (degrees == 180) {
            CHECK(turned < 0.01F);
        }
    }
    CHECK(widest == Approx(glm::degrees(Gaze::head_limit)).margin(0.1));
}

TEST_CASE("a flinch is added to the gait, which goes on under it and is left as it was") {
    const float speed = GENERATE(0.0F, 1.2F, 2.8F);
    const auto startled = figure_at(speed);
    const auto calm = figure_at(speed);
    for (Figure* figure : {startled.get(), calm.get()}) {
        figure->plants_feet = figure->looks = false;
    }
    // The key stays down, which must not start the flinch again.
    const auto play_both = [&](double seconds) {
        startled->advance(seconds, {.second_action = true});
        calm->advance(seconds);
    };

    play_both(0.14 * 0.9);  // To the clip's strongest key.
    const glm::quat added = about_y(0.25F) * about_x(-0.3F);
    CHECK(degrees_between(rotation_of(*startled, body::chest),
                          rotation_of(*calm, body::chest) * added) < 0.01F);
    CHECK(degrees_between(rotation_of(*startled, body::left_knee),
                          rotation_of(*calm, body::left_knee) * about_x(-0.7F)) < 0.01F);

    play_both(0.8);
    for (std::size_t joint = 0; joint < body::joint_count; ++joint) {
        CAPTURE(joint);
        CHECK(gap(startled->hierarchy.world_position(startled->nodes().parts[joint]),
                  calm->hierarchy.world_position(calm->nodes().parts[joint])) < 1e-5);
        CHECK(degrees_between(rotation_of(*startled, joint), rotation_of(*calm, joint)) < 1e-3F);
    }
}

TEST_CASE("the figure flinches now and then, until the user startles it") {
    Figure figure({.threads = 1});
    figure.chosen_speed = 0.0F;
    figure.looks = false;
    const auto flinches_in = [&](int seconds) {
        int count = 0;
        bool before = false;
        for (int frame = 0; frame < 20 * seconds; ++frame) {
            figure.advance(0.05);
            const bool raised =
                degrees_between(rotation_of(figure, body::left_shoulder), about_x(0)) > 60;
            count += raised && !before ? 1 : 0;
            before = raised;
        }
        return count;
    };
    CHECK(flinches_in(25) == 3);
    figure.startle();
    CHECK(flinches_in(25) == 1);
}

TEST_CASE(
    "each step leaves one footprint, a stride from the last of that foot, at any frame rate") {
    const Gait gait = gaits[GENERATE(0, 1, 3)];
    const double rate = GENERATE(0.5, 3.0, 24.0, 60.0, 500.0);
    CAPTURE(gait.name, rate);
    const auto figure = figure_at(gait.speed);
    const std::size_t earlier = figure->footprints().marks().size();
    for (int frame = 0; frame < 10 * rate; ++frame) {
        figure->advance(1 / rate);
    }
    const auto& marks = figure->footprints().marks();
    CHECK(static_cast<double>(marks.size() - earlier) ==
          Approx(2 * 10 * gait.speed / gait.stride).margin(1));
    for (std::size_t step = earlier + 2; step < marks.size(); ++step) {
        REQUIRE(marks[step].foot != marks[step - 1].foot);
        // The right foot is on the outside of the ring.
        const float radius = path_radius + (marks[step].foot == body::right_foot ? 0.11F : -0.11F);
        REQUIRE(glm::distance(marks[step].place, marks[step - 2].place) ==
                Approx(gait.stride * radius / path_radius).margin(0.015));
    }
}

TEST_CASE(
    "through changes of gait the footprints alternate, and each is made under a planted foot") {
    Figure figure({.threads = 1});
    std::optional<body::Joint> last;
    int count = 0;
    for (int frame = 0; frame < 60 * 50; ++frame) {
        figure.advance(fixed_step);
        const auto& marks = figure.footprints().marks();
        if (marks.empty() || marks.back().age > 0) {
            continue;
        }
        const Footprints::Mark mark = marks.back();
        REQUIRE(mark.foot != last);
        REQUIRE(gap(sole_point(figure, mark.foot), ground_point(mark.place)) < 0.001);
        REQUIRE(marks.front().age <= Footprints::lifetime);
        last = mark.foot;
        ++count;
    }
    CHECK(count > 80);

    figure.leaves_footprints = false;
    play_for(figure, Footprints::lifetime + 1);
    CHECK(figure.footprints().marks().empty());
}

}  // namespace
}  // namespace demo
