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

TEST_CASE("each scene keeps its count while another runs, but not one that was refused") {
    SceneRunner runner(find_scene("galaxy"), {.count = 300});
    const auto count_in = [&](const char* name) {
        runner.request(find_scene(name));
        runner.advance(0, {});
        return runner.settings().count;
    };
    runner.request(find_scene("crowd"), {.count = 20});
    runner.advance(0, {});
    runner.request(find_scene("galaxy"), {.count = 50'000'000});
    runner.advance(0, {});
    CHECK(count_in("arm") == 0);
    CHECK(count_in("galaxy") == 300);
    CHECK(count_in("crowd") == 20);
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
