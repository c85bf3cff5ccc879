#include "ui/editor.hpp"
#include "framework/random.hpp"
#include "scenes/scene_list.hpp"
#include "scenes/solar.hpp"
#include "support/catch.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>

namespace demo {
namespace {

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

TEST_CASE("a refused edit changes nothing, and gives the library's reason") {
    Solar solar({});
    Editor editor;
    const auto reason = [](orrery::Error error) { return std::string(describe(error)) + "."; };

    CHECK_FALSE(editor.reparent(solar, solar.earth_orbit, solar.moon));
    CHECK(editor.refusal == "Cannot put earth orbit under moon: " + reason(orrery::Error::cycle));
    CHECK(solar.hierarchy.parent(solar.earth_orbit) == solar.system);

    editor.selected = solar.sun;
    CHECK_FALSE(editor.set_scale(solar, glm::vec3(std::numeric_limits<float>::infinity())));
    CHECK(editor.refusal == "Cannot scale sun: " + reason(orrery::Error::not_finite));
    CHECK(editor.set_scale(solar, glm::vec3(0)));
    CHECK(editor.refusal.empty());

    editor.keep = orrery::Keep::world;
    CHECK_FALSE(editor.reparent(solar, solar.moon, solar.sun));
    CHECK(editor.refusal == "Cannot put moon under sun: " + reason(orrery::Error::singular_parent));
}

TEST_CASE("a dragged orbit goes on round its new parent, unless it is to keep its world") {
    Solar solar({});
    Editor editor;
    editor.keep = GENERATE(orrery::Keep::local, orrery::Keep::world);
    REQUIRE(editor.reparent(solar, solar.moon_orbit, solar.system));
    solar.advance(1);
    CHECK(glm::length(solar.hierarchy.world_position(solar.moon)) ==
          Approx(editor.keep == orrery::Keep::local ? 20 : 120));
}

TEST_CASE("every scene survives whatever the inspector does") {
    constexpr std::array sizes{0.0F, -1.0F, 1e-30F, 0.5F, 3.0F, 1e30F};
    for (const SceneEntry& entry : scene_list()) {
        INFO(entry.name);
        const auto scene = make_scene(entry, {.count = 40});
        Random random(5);
        Editor editor;
        Canvas canvas;
        for (int frame = 0; frame < 300; ++frame) {
            const std::vector<orrery::Node> nodes = all_nodes(scene->hierarchy);
            // The first nodes are those that a scene's logic depends on.
            editor.selected = nodes[random.below(std::min<std::size_t>(nodes.size(), 20 + frame))];
            editor.keep = random.chance(0.5F) ? orrery::Keep::local : orrery::Keep::world;
            const glm::vec3 value{random.pick(sizes), random.pick(sizes), random.pick(sizes)};
            switch (random.below(6)) {
                case 0: editor.set_translation(*scene, value); break;
                case 1: editor.set_scale(*scene, value); break;
                case 2: editor.set_rotation(*scene, about_x(random.angle())); break;
                case 3: scene->follow(editor.selected); break;
                default: editor.reparent(*scene, editor.selected, random.pick(nodes)); break;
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
