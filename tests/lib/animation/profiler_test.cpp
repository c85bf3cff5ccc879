#include "support/catch.hpp"
#include "support/hosts.hpp"

#include <orrery/animation.hpp>
#include <orrery/orrery.hpp>

#include <algorithm>
#include <map>
#include <mutex>
#include <string>
#include <thread>
#include <vector>

namespace orrery::test {
namespace {

/// Lists the outermost zones of each thread, and checks that zones nest.
class ZoneLog final : public Profiler {
public:
    std::vector<std::string> on_caller, on_others;
    bool nested = true;

    std::uint64_t begin_zone(const char* name) noexcept override {
        const std::scoped_lock lock(mutex_);
        std::vector<std::uint64_t>& open = open_[std::this_thread::get_id()];
        if (open.empty()) {
            (std::this_thread::get_id() == caller_ ? on_caller : on_others).emplace_back(name);
        }
        return open.emplace_back(++count_);
    }

    void end_zone(std::uint64_t zone) noexcept override {
        const std::scoped_lock lock(mutex_);
        std::vector<std::uint64_t>& open = open_[std::this_thread::get_id()];
        if (open.empty() || open.back() != zone) {
            nested = false;
        } else {
            open.pop_back();
        }
    }

    bool all_ended() const {
        return std::ranges::all_of(open_, [](const auto& entry) { return entry.second.empty(); });
    }

private:
    std::mutex mutex_;
    std::map<std::thread::id, std::vector<std::uint64_t>> open_;
    std::thread::id caller_ = std::this_thread::get_id();
    std::uint64_t count_ = 0;
};

using ZoneNames = std::vector<std::string>;

TEST_CASE("a profiler sees each call of a frame, and each thread's share", "[threads]") {
    constexpr std::size_t count = 40'000;
    ZoneLog log;
    ThreadExecutor executor;
    Hierarchy scene({.executor = &executor, .profiler = &log});
    std::vector<Node> nodes(count);
    for (Node& node : nodes) {
        node = scene.create();
    }
    const std::vector<glm::vec3> places(count, {1, 2, 3});
    std::vector<glm::mat4> worlds(count);
    Rig rig;

    REQUIRE(scene.set_translations(nodes, places));
    REQUIRE(rig.advance(scene, 0.1));
    scene.update();
    REQUIRE(scene.write_worlds(nodes, matrix_buffer(worlds)));

    CHECK(log.on_caller == ZoneNames{"Orrery batch of locals", "Orrery advance", "Orrery update",
                                     "Orrery write_worlds"});
    CHECK(log.on_others.size() >= 2);
    CHECK(log.on_others == ZoneNames(log.on_others.size(), "Orrery task"));
    CHECK(log.nested);
    CHECK(log.all_ended());
}

TEST_CASE("a refused call ends its zone, and a forest has zones too") {
    ZoneLog log;
    Hierarchy scene({.handler = [](const Refusal&) {}, .profiler = &log});
    const std::vector<Node> nodes{scene.create()};
    std::vector<glm::mat4> worlds;
    CHECK(!scene.write_worlds(nodes, matrix_buffer(worlds)));

    const std::vector<std::uint32_t> parents{no_parent};
    const std::vector<Transform> locals(1);
    worlds.resize(1);
    CHECK(Forest::create(parents, {.profiler = &log})->compose(locals, matrix_buffer(worlds)));

    CHECK(log.on_caller == ZoneNames{"Orrery write_worlds", "Orrery Forest::compose"});
    CHECK(log.nested);
    CHECK(log.all_ended());
}

}  // namespace
}  // namespace orrery::test
