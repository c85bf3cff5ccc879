#include "ui/comparison.hpp"
#include "support/catch.hpp"
#include "ui/scene_runner.hpp"

#include <string>

namespace demo {
namespace {

/// Writes a letter in a log for each frame, after the number of threads for each start.
struct LoggedContender final : Contender {
    LoggedContender(std::string& text, char own_letter) : log(text), letter(own_letter) {}
    void start(std::size_t threads) override { log += std::to_string(threads); }
    void run_frame() override { log += letter; }
    FrameOutput output() const override { return {visible, {}}; }

    std::string& log;
    char letter;
    std::array<std::uint32_t, 3> visible{0, 1, 2};
};

struct LoggedTrial final : Trial {
    Work follow(const View& /*view*/) override { return work; }

    Work work{"all", 5, 1000, 2};
};

struct LoggedScene final : Scene {
    LoggedScene() : Scene({.threads = 1}) {
        trial->orrery = std::make_unique<LoggedContender>(log, 'o');
        trial->plain = std::make_unique<LoggedContender>(log, 'p');
        trial->textbook = std::make_unique<LoggedContender>(log, 't');
    }
    void draw(Canvas& /*canvas*/) override {}
    void play(double /*seconds*/, const Input& /*input*/) override {}
    std::shared_ptr<Trial> make_trial() const override { return trial; }

    std::string log;
    std::shared_ptr<LoggedTrial> trial = std::make_shared<LoggedTrial>();
};

TEST_CASE(
    "each contender gets the same frames, one turn at a time, and then the comparison rests") {
    LoggedScene scene;
    Comparison comparison(scene);
    comparison.step({}, 0);
    CHECK(scene.log == "1ooo");
    CHECK_FALSE(comparison.speeds());
    for (int frame = 0; frame < 50; ++frame) {
        comparison.step({}, 0);
    }
    CHECK(scene.log == "1ooo1ooo1ppp1ttt");
    CHECK(comparison.speeds().value_or(Speeds{.rounds = {{}}}).rounds.back().nodes == 3005);
    CHECK(comparison.remark() == nullptr);

    comparison.step({}, 1e6);
    CHECK(scene.log == "1ooo1ooo1ppp1ttt1ooo");
}

TEST_CASE("rounds of different work are not pooled") {
    LoggedScene scene;
    Comparison comparison(scene);
    const auto rounds = [&] { return comparison.speeds().value_or(Speeds{}).rounds.size(); };
    comparison.settle({});
    comparison.settle({});
    CHECK(rounds() == Comparison::rounds_kept);

    scene.trial->work = {"fewer", 5};
    for (std::size_t turn = 0; turn < turn_count; ++turn) {
        comparison.step({}, 1e6);
    }
    CHECK(rounds() == 1);
    CHECK(std::string(comparison.remark()).starts_with("Too little is posed to gain"));
}

TEST_CASE("a time is the best for a node posed, and a ratio is that of the times shown") {
    const Speeds speeds{{}, 8, {{{1, 4, 6, 9}, 1000}, {{2, 8, 12, 40}, 4000}, {{9, 9, 9, 9}, 500}}};
    CHECK(speeds.nanoseconds_a_node(orrery_on_one) == 2000);
    CHECK(speeds.milliseconds(orrery_on_one) == 1);
    CHECK(speeds.ratio(orrery_on_many, plain_loop) == 6);
    CHECK(speeds.ratio(orrery_on_one, plain_loop) == 1.5);
    CHECK(speeds.ratio(orrery_on_one, textbook_tree) == 4.5);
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
