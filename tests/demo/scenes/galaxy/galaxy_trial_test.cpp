#include "demo/trials/trial_checks.hpp"
#include "scenes/galaxy/galaxy.hpp"

namespace demo {
namespace {

TEST_CASE("the galaxy's trial writes the galaxy's own worlds, by every method") {
    Galaxy galaxy({.count = 700});
    // The first round starts at one second, and has three frames.
    galaxy.advance(1.05);
    galaxy.camera.distance = 500;
    const std::shared_ptr<Trial> trial = galaxy.make_trial();
    const FrameOutput output = check_round(*trial, view_of(galaxy), 1e-5);

    CHECK(output.visible.size() > 70);
    CHECK(output.visible.size() < 630);
    float worst = 0;
    for (std::size_t i = 0; i < output.visible.size(); ++i) {
        const glm::mat4 world = galaxy.hierarchy.world(galaxy.bodies()[output.visible[i]]);
        worst = std::max(worst, matrix_gap(output.matrices[i], world));
    }
    CHECK(worst < 1e-3F);
}

TEST_CASE("the trial of a large galaxy has all its bodies") {
    const Galaxy galaxy({.count = 70'000});
    const Trial::Work work = galaxy.make_trial()->follow(view_of(galaxy));
    CHECK(work.summary == "70,000 bodies");
    CHECK(work.fixed_nodes == 140'001);
}

}  // namespace
}  // namespace demo
