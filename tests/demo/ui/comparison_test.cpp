#include "ui/comparison.hpp"
#include "support/catch.hpp"
#include "ui/scene_runner.hpp"

#include <string>

namespace demo {
namespace {

/// A machine whose clocks move only as the contenders work.
struct Machine {
    std::string log;
    Clocks clocks;
    double load = 0;  ///< The time that others take for each millisecond of the plain loop.
    bool tells_load = true;
};

/// Writes a letter in a log for each frame, after the number of threads for each start.
struct LoggedContender final : Contender {
    LoggedContender(Machine& own, char own_letter, double milliseconds)
        : machine(own), letter(own_letter), cost(milliseconds) {}

    void start(std::size_t threads) override { machine.log += std::to_string(threads); }
    void run_frame() override {
        const double lost = letter == 'p' ? machine.load * cost : 0;
        machine.log += letter;
        machine.clocks.wall += cost + lost;
        machine.clocks.thread += cost + (machine.tells_load ? 0 : lost);
    }
    FrameOutput output() const override { return {visible, {}}; }

    Machine& machine;
    char letter;
    double cost;
    std::array<std::uint32_t, 3> visible{0, 1, 2};
};

struct LoggedTrial final : Trial {
    Work follow(const View& /*view*/) override { return work; }
    Work work{"all", "joints", 0, 2000, 2};
};

struct LoggedScene final : Scene {
    LoggedScene() : Scene({.threads = 1}) {
        trial->orrery = std::make_unique<LoggedContender>(machine, 'o', 2);
        trial->plain = std::make_unique<LoggedContender>(machine, 'p', 5);
    }
    void draw(Canvas& /*canvas*/) override {}
    void play(double /*seconds*/, const Input& /*input*/) override {}
    std::shared_ptr<Trial> make_trial() const override { return trial; }

    void run_rounds(std::size_t rounds) {
        for (std::size_t turn = 0; turn < rounds * turn_count; ++turn) {
            comparison.step({}, 1e6);
        }
    }
    /// 0 for none.
    double ratio() const {
        return comparison.speeds() != nullptr ? comparison.speeds()->ratio(orrery_on_one) : 0;
    }
    bool says(const char* words) const {
        return comparison.remark() != nullptr &&
               std::string(comparison.remark()).find(words) != std::string::npos;
    }

    Machine machine;
    std::shared_ptr<LoggedTrial> trial = std::make_shared<LoggedTrial>();
    Comparison comparison{*this, [this] { return machine.clocks; }};
};

TEST_CASE(
    "each contender gets the same frames, one turn at a time, and then the comparison rests") {
    LoggedScene scene;
    scene.comparison.step({}, 0);
    CHECK(scene.machine.log == "1oooo");
    CHECK(scene.says("Measuring"));
    for (int frame = 0; frame < 50; ++frame) {
        scene.comparison.step({}, 0);
    }
    const std::string round = "1oooo1oooo1pppp";
    CHECK(scene.machine.log == round + round + round + round);
    REQUIRE(scene.ratio() == Approx(2.5));
    CHECK(scene.comparison.speeds()->headline() == "3,000 joints");
    scene.comparison.step({}, 1e6);
    CHECK(scene.machine.log.ends_with("p1oooo"));
}

TEST_CASE("rounds of different work are not pooled, and a small scene gets no ratio") {
    LoggedScene scene;
    scene.comparison.settle({});
    scene.trial->work.summary = "other";
    scene.run_rounds(1);
    CHECK(scene.says("Measuring"));
    scene.trial->work.nodes_if_visible = 600;
    scene.run_rounds(9);
    CHECK(scene.ratio() == 0);
    CHECK(scene.says("too small to gain"));
}

TEST_CASE("a machine under load gives no ratio, and the true one once it is quiet") {
    LoggedScene scene;
    scene.machine.tells_load = GENERATE(true, false);
    for (const double load : {20.0, 9.0, 3.0, 14.0, 1.0, 30.0, 6.0, 10.0}) {
        scene.machine.load = load;
        scene.run_rounds(1);
        CHECK(scene.ratio() == 0);
    }
    CHECK(scene.says("busy"));
    scene.machine.load = 0;
    scene.run_rounds(3);
    CHECK(scene.ratio() == Approx(2.5));

    // An even load looks like a slow plain loop, but for the thread's own clock.
    scene.machine.tells_load = true;
    scene.machine.load = 1;
    scene.run_rounds(7);
    CHECK(scene.ratio() == 0);
}

TEST_CASE("a time is the best for a node posed, and a ratio is that of the times shown") {
    const Speeds speeds{{}, 8, {{{1, 4, 6}, 1000}, {{2, 8, 12}, 4000}, {{9, 9, 9}, 500}}};
    CHECK(speeds.nanoseconds_a_node(orrery_on_one) == 2000);
    CHECK(speeds.milliseconds(orrery_on_one) == 1);
    CHECK(speeds.ratio(orrery_on_many) == 6);
    CHECK(speeds.ratio(orrery_on_one) == 1.5);
    CHECK(speeds.name_of(orrery_on_many) == "Orrery, 8 threads");
    CHECK(speeds.name_of(plain_loop) == "plain loop, 1 thread");
}

TEST_CASE("a sweep gives each number of threads its turns, and a slow scene fewer") {
    for (const auto& [whole_milliseconds, passes] : {std::pair(10.0, 15), {2000.0, 3}}) {
        ThreadSweep sweep(18);
        std::vector<std::size_t> asked;
        while (!sweep.done()) {
            asked.push_back(sweep.threads());
            // One hitch does not move a median.
            const double hitch = asked.size() == 2 ? 500 : 0;
            sweep.record(hitch + 36 / static_cast<double>(asked.back()), whole_milliseconds);
        }
        CHECK(std::ssize(asked) == 13 * passes);
        asked.resize(14);
        CHECK(asked == std::vector<std::size_t>{1, 2, 3, 4, 5, 6, 7, 8, 10, 12, 14, 16, 18, 1});
        CHECK(sweep.points()[1].milliseconds() == 18);
        CHECK(sweep.points().back().milliseconds() == 2);
    }
}

TEST_CASE("a sweep moves even a paused scene, and then gives its threads back") {
    SceneRunner runner(find_scene("solar"), {.threads = 1});
    runner.paused = true;
    runner.sweep_threads();
    std::size_t most = 0;
    while (runner.sweeping()) {
        runner.advance(0, {});
        CHECK(runner.scene().nodes_updated > 0);
        most = std::max(most, runner.scene().hierarchy.threads());
        runner.record(1);
    }
    CHECK(most == orrery::Hierarchy().threads());
    CHECK(runner.scene().hierarchy.threads() == 1);

    runner.request(find_scene("arm"));
    runner.advance(0, {});
    CHECK_FALSE(runner.sweep());
}

}  // namespace
}  // namespace demo
