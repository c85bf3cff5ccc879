#include "stress/stress_plan.hpp"

#include "stress/archive_cases.hpp"
#include "stress/layout_cases.hpp"
#include "stress/long_game.hpp"
#include "stress/memory_cases.hpp"
#include "stress/streaming_cases.hpp"

namespace bench {
namespace {

constexpr std::size_t small_scene = 16'000, chunk_nodes = 100'032;

}  // namespace

void plan_stress(PlanBuilder& plan) {
    const auto within = [&](std::size_t nodes) {
        return plan.capped(SceneSpec::Kind::crowd, nodes).nodes();
    };
    const auto add = [&](const std::string& title, const std::vector<Case>& cases) {
        plan.open_group("stress/" + title);
        plan.add(cases);
    };
    add("growth", growth_cases(within(million)));
    add("unloading", unload_cases(within(small_scene), within(million)));
    add("aging", aging_cases(within(standard)));
    add("chain", chain_cases(within(standard), plan.main_threads()));
    for (const SceneSpec::Kind kind : {SceneSpec::Kind::crowd, SceneSpec::Kind::random}) {
        for (const std::size_t threads : plan.main_threads()) {
            add("archive", archive_cases(plan.capped(kind, standard), threads));
        }
    }

    for (const auto kind : {SceneSpec::Kind::crowd, SceneSpec::Kind::random}) {
        const SceneSpec chunk = plan.capped(kind, chunk_nodes);
        add("streaming/" + chunk.name(), streaming_cases(chunk));
    }
    add("switching", switching_cases(plan.capped(SceneSpec::Kind::crowd, standard)));

    const auto add_game = [&](const std::string& length, std::size_t minutes) {
        const std::size_t frames = minutes * 60 * 60 * within(standard) / standard;
        add("long-game", {long_game_case({"long-game", length, within(standard)},
                                         std::max<std::size_t>(frames, 100))});
    };
    add_game("five-minutes", 5);
    if (plan.options.full) {
        add_game("hour", 60);
    }
}

}  // namespace bench
