#include "ui/textbook_tree.hpp"
#include "scenes/galaxy/galaxy.hpp"
#include "support/catch.hpp"

#include <algorithm>

namespace demo {
namespace {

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

}  // namespace
}  // namespace demo
