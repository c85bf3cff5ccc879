// The scenes' logic, with no window.
#include "scenes/arm.hpp"
#include "scenes/galaxy/galaxy.hpp"
#include "scenes/solar.hpp"
#include "scenes/tank.hpp"
#include "scenes/true_scale.hpp"
#include "support/catch.hpp"
#include "ui/editor.hpp"
#include "ui/player.hpp"

#include <algorithm>
#include <cmath>
#include <complex>

namespace demo {
namespace {

void play_for(Scene& scene, double seconds, const Input& input = {}) {
    for (long step = 0; step < std::lround(seconds / fixed_step); ++step) {
        scene.advance(fixed_step, input);
    }
}

/// A turn about y carries x towards -z.
glm::dvec3 on_circle(double radius, double angle) {
    return {radius * std::cos(angle), 0, -radius * std::sin(angle)};
}

double gap(const glm::dvec3& a, const glm::dvec3& b) { return glm::distance(a, b); }

float world_scale(const Scene& scene, orrery::Node node) {
    return glm::length(scene.hierarchy.world(node)[0]);
}

std::vector<orrery::Node> all_nodes(const orrery::Hierarchy& hierarchy) {
    std::vector<orrery::Node> nodes;
    for (const orrery::Node root : hierarchy.roots()) {
        nodes.push_back(root);
        for (const orrery::Node node : hierarchy.descendants(root)) {
            nodes.push_back(node);
        }
    }
    return nodes;
}

TEST_CASE("the moon follows its closed form, however long the scene has run") {
    Solar solar({});
    for (const double seconds : {0.0, 0.7, 31.0, 1e7}) {
        solar.advance(seconds);
        const glm::dvec3 earth = on_circle(100, Solar::year_rate * solar.time());
        const glm::dvec3 moon = earth + on_circle(20, Solar::month_rate * solar.time());
        CHECK(gap(solar.hierarchy.world_position(solar.earth), earth) < 1e-4);
        CHECK(gap(solar.hierarchy.world_position(solar.moon), moon) < 1e-4);
    }
    CHECK(world_scale(solar, solar.sun) == Approx(5));
    CHECK(world_scale(solar, solar.earth) == Approx(2));
    CHECK(world_scale(solar, solar.moon) == Approx(0.4));
}

TEST_CASE("without pivots each body's scale reaches the next, whatever the inspector did before") {
    Solar solar({});
    REQUIRE(solar.hierarchy.set_parent(solar.moon, {}));
    REQUIRE(solar.hierarchy.set_parent(solar.system, solar.moon));
    solar.set_pivots(false);
    solar.advance(3);

    const auto position = [&](orrery::Node node) { return solar.hierarchy.world_position(node); };
    CHECK(world_scale(solar, solar.earth) == Approx(5 * 2));
    CHECK(world_scale(solar, solar.moon) == Approx(5 * 2 * 0.4));
    CHECK(gap(position(solar.earth), position(solar.sun)) == Approx(5 * 100));
    CHECK(gap(position(solar.moon), position(solar.earth)) == Approx(5 * 2 * 20));
}

TEST_CASE("at true scale the hand is right to a millimetre, and jitters only without precision") {
    TrueScale scene({});
    play_for(scene, 14);
    REQUIRE(scene.camera.distance < 10);
    CHECK(glm::length(scene.hierarchy.precise_world_position(scene.hand())) ==
          Approx(1.496e11).epsilon(0.003));

    // The truth is the product of the few small locals between the site and the hand.
    const auto worst_error = [&] {
        double worst = 0;
        for (int frame = 0; frame < 60; ++frame) {
            scene.advance(fixed_step);
            const orrery::Hierarchy& hierarchy = scene.hierarchy;
            glm::dvec4 offset(0, 0, 0, 1);
            for (auto node = scene.hand(); node != scene.site(); node = hierarchy.parent(node)) {
                offset = glm::dmat4(hierarchy.local_matrix(node)) * offset;
            }
            const glm::dvec3 belongs(glm::dmat4(hierarchy.world(scene.site())) * offset);
            worst = std::max(worst, gap(hierarchy.world_position(scene.hand()), belongs));
        }
        return worst;
    };
    CHECK(worst_error() < 0.001);
    scene.set_precise(false);
    CHECK(worst_error() > 0.05);
    scene.set_precise(true);
    CHECK(worst_error() < 0.001);
}

TEST_CASE("at true scale a camera that lets go on the moon is not left behind") {
    TrueScale scene({});
    play_for(scene, 14);
    scene.camera.pan({0.1F, 0});
    for (const bool precise : {true, false, true}) {
        scene.set_precise(precise);
        play_for(scene, 1);
        CHECK(gap(scene.camera.target, scene.position_of(scene.site())) < 3);
    }
}

TEST_CASE("a shell starts at the muzzle and flies along the barrel") {
    Tank tank({});
    tank.release(tank.hull);
    tank.hierarchy.set_local(tank.hull, {{10, 0, 0}, about_y(glm::radians(60.0F))});
    tank.hierarchy.set_rotation(tank.turret, about_y(glm::radians(30.0F)));
    tank.hierarchy.set_rotation(tank.barrel, about_x(glm::radians(30.0F)));
    tank.fire();

    // The turret is 0.1 behind the hull's centre, and faces -x. Its trunnion is 0.9 ahead.
    const double root3 = std::sqrt(3.0);
    const glm::dvec3 along(-root3 / 2, 0.5, 0);
    const glm::dvec3 trunnion(10 + 0.1 * root3 / 2 - 0.9, 1.55 + 0.38, 0.05);
    const glm::dvec3 muzzle = trunnion + 2.9 * along;
    REQUIRE(tank.shells().size() == 1);
    const orrery::Node shell = tank.shells().front().node;
    CHECK(gap(tank.hierarchy.world_position(shell), muzzle) < 1e-5);

    play_for(tank, 1);
    const glm::dvec3 fall(0, -Tank::gravity / 2, 0);
    CHECK(gap(tank.hierarchy.world_position(shell),
              muzzle + along * double{Tank::shell_speed} + fall) < 1e-3);
    play_for(tank, 2);
    CHECK_FALSE(tank.hierarchy.alive(shell));
}

TEST_CASE("what is hung on a shell outlives it") {
    Tank tank({});
    tank.fire();
    const orrery::Node shell = tank.shells().front().node;
    REQUIRE(tank.hierarchy.set_parent(tank.hull, shell, orrery::Keep::world));
    play_for(tank, 2);
    CHECK_FALSE(tank.hierarchy.alive(shell));
    CHECK(tank.hierarchy.alive(tank.muzzle));
}

TEST_CASE("the tank hits drums by itself, until a key takes it over") {
    Tank tank({.seed = GENERATE(1U, 2U, 3U)});
    play_for(tank, 30);
    CHECK(tank.hits() >= 4);

    const glm::vec3 start = tank.hierarchy.world_position(tank.hull);
    const glm::vec3 ahead = tank.hierarchy.direction_to_world(tank.hull, {0, 0, -1});
    play_for(tank, 1, {.move = {0, 1}});
    play_for(tank, 1);
    CHECK(gap(tank.hierarchy.world_position(tank.hull), start + 6.0F * ahead) < 1e-3);
}

TEST_CASE("the hand goes round with the arm, and spins about it") {
    Arm arm({});
    arm.set_angles(glm::radians(90.0F), glm::radians(90.0F));
    play_for(arm, 1);
    const glm::mat4 hand = arm.hierarchy.world(arm.hand);
    CHECK(gap(hand[3], {0, 1 + Arm::arm_length, 0}) < 1e-5);
    CHECK(gap(hand[0], {0, 1, 0}) < 1e-5);
    CHECK(gap(hand[1], {0, 0, 1}) < 1e-5);
}

TEST_CASE("the galaxy has as many bodies as asked, each on an unscaled pivot") {
    const std::size_t count = GENERATE(1, 2, 3001);
    Galaxy galaxy({.count = count});
    galaxy.advance(5);
    CHECK(galaxy.bodies().size() == count);
    CHECK(galaxy.hierarchy.size() == 2 * count + 1);
    CHECK(std::all_of(galaxy.bodies().begin(), galaxy.bodies().end(), [&](orrery::Node body) {
        return std::abs(world_scale(galaxy, galaxy.hierarchy.parent(body)) - 1) < 1e-5F &&
               galaxy.hierarchy.children(body).empty();
    }));
    galaxy.advance(1);
    CHECK(galaxy.nodes_updated == 2 * count);
    CHECK(find_scene("galaxy").count.usual >= 20'000);
}

TEST_CASE("the galaxy's arms have not wound up after an hour") {
    Galaxy galaxy({.count = 20'000});
    galaxy.advance(3600);

    // Two opposite arms make twice the angles agree. Stars spread evenly would give about 0.05.
    std::complex<double> sum;
    int stars = 0;
    for (const orrery::Node body : galaxy.bodies()) {
        const glm::vec3 position = galaxy.hierarchy.world_position(body);
        if (galaxy.hierarchy.depth(body) == 2 && std::abs(glm::length(position) - 550) < 40) {
            sum += std::polar(1.0, 2.0 * std::atan2(position.z, position.x));
            ++stars;
        }
    }
    CHECK(std::abs(sum) / stars > 0.25);
}

TEST_CASE("the galaxy depends on its seed, and not on its threads") {
    const auto last_body = [](std::uint32_t seed, std::size_t threads) {
        Galaxy galaxy({.count = 5000, .threads = threads, .seed = seed});
        galaxy.advance(2);
        return galaxy.hierarchy.world_position(galaxy.bodies().back());
    };
    CHECK(last_body(7, 1) == last_body(7, 2));
    CHECK(last_body(7, 1) != last_body(8, 1));
}

TEST_CASE("every scene survives whatever the inspector does") {
    constexpr std::array sizes{0.0F, -1.0F, 1e-30F, 0.5F, 3.0F, 1e30F};
    for (const SceneEntry& entry : scene_list()) {
        if (entry.needs_file) {
            continue;
        }
        INFO(entry.name);
        const auto scene = make_scene(entry, {.count = 40});
        Dice dice(5);
        Editor editor;
        Canvas canvas;
        for (int frame = 0; frame < 300; ++frame) {
            const std::vector<orrery::Node> nodes = all_nodes(scene->hierarchy);
            // The first nodes are those that a scene's logic leans on.
            editor.selected = nodes[dice.below(std::min<std::size_t>(nodes.size(), 20 + frame))];
            editor.keep = dice.chance(0.5F) ? orrery::Keep::local : orrery::Keep::world;
            const glm::vec3 value{dice.pick(sizes), dice.pick(sizes), dice.pick(sizes)};
            switch (dice.below(6)) {
                case 0: editor.set_translation(*scene, value); break;
                case 1: editor.set_scale(*scene, value); break;
                case 2: editor.set_rotation(*scene, about_x(dice.angle())); break;
                case 3: scene->follow(editor.selected); break;
                default: editor.reparent(*scene, editor.selected, dice.pick(nodes)); break;
            }
            scene->advance(0.05, {.action = frame > 150});
            canvas.begin(scene->camera.view(scene->hierarchy.origin(), {320, 180}));
            scene->draw(canvas);
            editor.draw(*scene, canvas);
            canvas.pick({160, 90});
        }
        CHECK(scene->hierarchy.validate() == nullptr);
        CHECK(std::isfinite(glm::length(scene->camera.target) + scene->camera.distance));
        CHECK(std::isfinite(scene->camera.yaw + scene->camera.pitch));
    }
}

}  // namespace
}  // namespace demo
