#include "stress/stress_plan.hpp"

#include "stress/archive_cases.hpp"
#include "stress/layout_cases.hpp"
#include "stress/long_game.hpp"
#include "stress/memory_cases.hpp"
#include "stress/streaming_cases.hpp"
#include "suite/target_terms.hpp"

namespace bench {
namespace {

constexpr std::size_t reserved_nodes = 200'000, small_scene = 16'000, chunk_nodes = 100'032;

Target counter_at_most(std::string title, double limit, const Label& label, const char* counter) {
    return {std::move(title), Bound::at_most, limit, {{{{label.name(), counter}}}}};
}

// Against the small scene before the load.
Target after_unloading(const std::string& words, double limit, const char* work,
                       const std::vector<const char*>& states) {
    Target target{"16k nodes after 1M have gone, " + words + ": over the time before",
                  Bound::at_most, limit};
    for (const char* state : states) {
        target.comparisons.push_back({{frame_time({work, state, small_scene})},
                                      {frame_time({work, "before", small_scene})}});
    }
    return target;
}

}  // namespace

void plan_stress(PlanBuilder& plan) {
    const auto within = [&](std::size_t nodes) {
        return plan.capped(SceneSpec::Kind::crowd, nodes).nodes();
    };
    const auto add = [&](const std::string& title, const std::vector<Case>& cases) {
        plan.open_group("stress/" + title);
        plan.add(cases);
    };
    add("memory", reserve_cases(within(reserved_nodes)));
    add("memory", {one_node_case()});
    add("memory", starved_cases(within(standard)));
    add("growth", growth_cases(within(million)));
    add("unloading", unload_cases(within(small_scene), within(million)));
    add("aging", aging_cases(within(standard)));
    add("cliffs", ship_cases(within(million)));
    add("cliffs", reparent_cases(within(standard)));
    add("cliffs", chain_cases(within(standard), plan.main_threads()));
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

std::vector<Target> stress_targets() {
    const Label starved{"stress-starved", "chains:128", standard};
    const Label game{"long-game", "five-minutes", standard};
    const auto ship = [](const char* parts) {
        return item_time({std::string("stress-ship:") + parts, "props", million});
    };
    std::vector<Target> list;
    for (const std::string shape : {"ropes", "figures-and-ropes"}) {
        list.push_back(
            counter_at_most(shape + " in a reserve of 200k, with churn: memory over the reserve", 1,
                            {"stress-reserve", shape, reserved_nodes}, "growth"));
    }
    for (const std::string shape : {"crowd", "chunks"}) {
        list.push_back(at_most(shape + " 131k, full update after long churn: over a fresh scene's",
                               1.2, Label{"stress-aged", shape, standard},
                               Label{"stress-fresh", shape, standard}));
    }
    for (const std::string shape : {"crowd", "random"}) {
        list.push_back(
            at_most(shape + " 1M, create_many and the first update, 1 thread: over the full update",
                    shape == "crowd" ? 15 : 50, Label{"load", shape, million},
                    Label{"update", shape, million}));
        list.push_back(at_most(shape + " 131k, loading an archive, 1 thread: over create_many", 1.1,
                               Label{"archive-load", shape, standard},
                               Label{"archive-create-many", shape, standard}));
        const Label full{"stream-full", shape, chunk_nodes};
        list.push_back(at_most(shape + " 100k, graft and update: over its full update", 8,
                               Label{"stream-in", shape, chunk_nodes}, full));
        list.push_back(at_most(shape + " 100k, destroy and update: over its full update", 6,
                               Label{"stream-out", shape, chunk_nodes}, full));
    }
    list.insert(list.end(),
                {at_most("growing to 1M with no reserve: worst frame over the full update", 0.5,
                         {Label{"stress-grow", "crowd", million}.name(), "max_ns"},
                         frame_time({"stress-grown", "crowd", million})),
                 at_most("tidying refused memory: a frame with an edit over the full update", 0.1,
                         starved, Label{"stress-starved-update", "chains:128", standard}),
                 counter_at_most("tidying refused memory: times that the handler is told", 1,
                                 starved, "told"),
                 after_unloading("snapshot", 6, "stress-snapshot", {"after", "shrunk"}),
                 after_unloading("changes", 2, "stress-changes", {"after", "shrunk", "pinned"}),
                 after_unloading("end_tick", 2, "stress-tick", {"after", "shrunk", "pinned"}),
                 at_most("ship among 1M props: time per part at 2,100 parts over 2,000", 1.5,
                         ship("2100"), ship("2000")),
                 at_most("reparent 131k under a small parent, and update: over the full update", 2,
                         Label{"stress-reparent", "orbits", standard},
                         Label{"stress-reparented-update", "orbits", standard}),
                 {"crowd 131k beside a chain of 5,000: pieces that threads share",
                  Bound::at_least,
                  32,
                  {{{{Label{"stress-chain", "crowd", standard, "orrery", 2}.name(), "batches"}}}}},
                 counter_at_most("a hierarchy of one node: bytes", 8192,
                                 {"stress-bytes", "siblings", 1}, "bytes"),
                 at_most("a long game: its last frames over its first", 1.2,
                         Figure{game.name(), "last"}, {game.name(), "first"})});
    return list;
}

}  // namespace bench
