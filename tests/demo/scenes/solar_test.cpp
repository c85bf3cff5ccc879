#include "scenes/solar.hpp"
#include "demo/scenes/scene_checks.hpp"
#include "support/catch.hpp"

#include <cmath>

namespace demo {
namespace {

/// A turn about y carries x towards -z.
glm::dvec3 on_circle(double radius, double angle) {
    return {radius * std::cos(angle), 0, -radius * std::sin(angle)};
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

}  // namespace
}  // namespace demo
