#include "framework/canvas.hpp"
#include "support/catch.hpp"

#include <vector>

namespace demo {
namespace {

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
