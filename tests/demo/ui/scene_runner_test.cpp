#include "ui/scene_runner.hpp"
#include "support/catch.hpp"

namespace demo {
namespace {

TEST_CASE("the clock runs at its speed, and when paused moves only by single steps") {
    SceneRunner runner(find_scene("solar"), {});
    runner.speed = 4;
    runner.advance(0.5, {});
    CHECK(runner.scene().time() == 2);

    runner.paused = true;
    runner.advance(0.5, {});
    CHECK(runner.scene().time() == 2);
    CHECK(runner.scene().nodes_updated == 0);

    runner.step();
    runner.advance(0.5, {});
    runner.advance(0.5, {});
    CHECK(runner.scene().time() == Approx(2 + 1.0 / 60));
}

TEST_CASE("a scene that cannot be built leaves the old one running, and says why") {
    SceneRunner runner(find_scene("arm"), {});
    runner.request(find_scene("galaxy"), {.count = 50'000'000});
    CHECK_FALSE(runner.advance(1, {}));
    CHECK(&runner.entry() == &find_scene("arm"));
    CHECK(runner.error == "the galaxy scene holds at most 4000000 bodies");

    runner.scene().successor = "solar";
    CHECK(runner.advance(1, {}));
    CHECK(&runner.entry() == &find_scene("solar"));
    CHECK(runner.error.empty());
}

}  // namespace
}  // namespace demo
