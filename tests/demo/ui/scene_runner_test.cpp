#include "ui/scene_runner.hpp"
#include "support/catch.hpp"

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

}  // namespace
}  // namespace demo
