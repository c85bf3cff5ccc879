// The clock, the camera, picking and the inspector's logic, with no window.
#include "ui/player.hpp"
#include "scenes/galaxy/galaxy.hpp"
#include "scenes/solar.hpp"
#include "support/catch.hpp"
#include "ui/editor.hpp"
#include "ui/outline.hpp"

#include <glm/gtc/matrix_transform.hpp>

#include <limits>

namespace demo {
namespace {

TEST_CASE("the clock runs at its speed, and when paused moves only by single steps") {
    Player player(find_scene("solar"), {});
    player.speed = 4;
    player.advance(0.5, {});
    CHECK(player.scene().time() == 2);

    player.paused = true;
    player.advance(0.5, {});
    CHECK(player.scene().time() == 2);
    CHECK(player.scene().nodes_updated == 0);

    player.step();
    player.advance(0.5, {});
    player.advance(0.5, {});
    CHECK(player.scene().time() == Approx(2 + 1.0 / 60));
}

TEST_CASE("a scene that cannot be built leaves the old one running, and says why") {
    Player player(find_scene("arm"), {});
    player.request(find_scene("galaxy"), {.count = 50'000'000});
    CHECK_FALSE(player.advance(1, {}));
    CHECK(&player.entry() == &find_scene("arm"));
    CHECK(player.error == "the galaxy scene holds at most 4000000 bodies");

    player.scene().successor = "solar";
    CHECK(player.advance(1, {}));
    CHECK(&player.entry() == &find_scene("solar"));
    CHECK(player.error.empty());
}

TEST_CASE("the textbook tree gives the same worlds, and follows a reparent") {
    Galaxy galaxy({.count = 300});
    const std::span bodies = galaxy.bodies();
    TextbookTree tree;
    for (int round = 0; round < 2; ++round) {
        galaxy.advance(1);
        REQUIRE(tree.mirror(galaxy.hierarchy));
        tree.update();
        float worst = 0;
        for (const orrery::Node body : bodies) {
            const glm::mat4 difference = tree.world(body) - galaxy.hierarchy.world(body);
            worst = std::max(worst, glm::length(difference * glm::vec4(1)));
        }
        CHECK(worst < 1e-3F);
        REQUIRE(galaxy.hierarchy.set_parent(bodies.front(), bodies.back()));
    }
}

TEST_CASE("the textbook tree refuses a chain that would overflow the stack") {
    orrery::Hierarchy chain;
    orrery::Node last;
    for (int level = 0; level < 5000; ++level) {
        last = chain.create(last);
    }
    CHECK_FALSE(TextbookTree().mirror(chain));
}

TEST_CASE("the outline lists the roots and the children of open nodes") {
    orrery::Hierarchy tree;
    const orrery::Node a = tree.create();
    const orrery::Node b = tree.create();
    const orrery::Node child = tree.create(a);
    const orrery::Node grandchild = tree.create(child);
    Outline outline;
    const auto rows = [&] {
        outline.refresh(tree);
        return std::vector(outline.rows().begin(), outline.rows().end());
    };
    CHECK(rows() == std::vector{a, b});
    CHECK(outline.reveal(tree, grandchild) == 2U);
    CHECK(rows() == std::vector{a, child, grandchild, b});
    outline.set_open(child, false);
    CHECK(rows() == std::vector{a, child, b});
    tree.destroy(child);
    CHECK(rows() == std::vector{a, b});
    CHECK_FALSE(outline.reveal(tree, grandchild));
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

TEST_CASE("the camera arrives at a moving node, and lets go of a dead one") {
    Solar solar({});
    solar.camera.follow(solar.moon, 3);
    for (int frame = 0; frame < 50; ++frame) {
        solar.advance(0.1);
    }
    const View view = solar.camera.view({}, {200, 100});
    const glm::vec3 moon = solar.hierarchy.world_position(solar.moon);
    CHECK(glm::distance(view.eye, moon) == Approx(3).epsilon(1e-4));
    CHECK(glm::distance(view.pixel_of(moon).value_or(glm::vec2(0)), {100, 50}) < 0.01F);

    solar.hierarchy.destroy(solar.moon);
    solar.advance(0.1);
    CHECK_FALSE(solar.camera.followed());
}

TEST_CASE("a pan keeps the target's surroundings under the mouse") {
    Camera camera;
    camera.pan({0.2F, -0.1F});
    const auto pixel = camera.view({}, {400, 300}).pixel_of({0, 0, 0});
    CHECK(glm::distance(pixel.value_or(glm::vec2(0)), {200 + 60, 150 - 30}) < 0.01F);
}

TEST_CASE("a click picks the nearest thing under it, or else a small one close by") {
    orrery::Hierarchy tree;
    const std::vector boxes{tree.create({.translation = {0, 0, -9}, .scale = glm::vec3(4)}),
                            tree.create({.translation = {0, 0, -5}}),
                            tree.create({.translation = {0, 0, -2}})};
    const orrery::Node star = tree.create();
    tree.destroy(boxes[2]);

    Canvas canvas;
    canvas.begin({.size = {600, 600}, .focal_length = 500});
    canvas.add_solids(tree, boxes, std::vector<Colour>(3));
    canvas.add_target(star, {50, 0, -100}, 0.01F);
    CHECK(canvas.pick({300, 300}) == boxes[1]);
    CHECK(canvas.pick({400, 300}) == boxes[0]);
    CHECK(canvas.pick({554, 303}) == star);
    CHECK_FALSE(canvas.pick({20, 20}));
}

}  // namespace
}  // namespace demo
