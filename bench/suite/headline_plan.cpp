#include "suite/headline_plan.hpp"

#include "calls/call_stage.hpp"
#include "characters/game_frames.hpp"
#include "frames/scene_frames.hpp"
#include "suite/update_cases.hpp"

#include <algorithm>
#include <bit>

namespace bench {
namespace {

template <class CaseOn>
void add_row(PlanBuilder& plan, const std::string& title, const CaseOn& case_on) {
    for (const std::size_t threads : plan.thread_sweep()) {
        Case entry = case_on(threads);
        entry.headline = title;
        plan.add(entry);
    }
}

void add_rows(PlanBuilder& plan, const std::string& title, const std::vector<FrameSpec>& frames) {
    for (const FrameSpec& frame : frames) {
        add_row(plan, title, [&](std::size_t threads) { return frame_case(frame, threads); });
    }
}

void add_update_rows(PlanBuilder& plan, const std::string& title, const SceneSpec& spec) {
    add_row(plan, title,
            [&](std::size_t threads) { return update_case(spec, orrery_peer(threads)); });
    add_row(plan, title,
            [&](std::size_t threads) { return update_case(spec, flat_peer(threads)); });
}

std::string nodes_text(const SceneSpec& spec) {
    const std::size_t nodes = spec.nodes();
    return (nodes >= million  ? std::to_string(nodes / million) + 'M'
            : nodes >= 10'000 ? std::to_string(nodes / 1000) + 'k'
                              : std::to_string(nodes)) +
           " nodes";
}

}  // namespace

void plan_headline(PlanBuilder& plan, std::span<const CrowdSpec> crowds) {
    using Kind = SceneSpec::Kind;
    for (const CrowdSpec& crowd : crowds.subspan(crowds.size() > 1 ? 1 : 0)) {
        plan.open_group(crowd.shape + '/' + std::to_string(crowd.count));
        const std::string name = crowd.shape.substr(crowd.shape.find(':') + 1);
        add_rows(plan, "Game: " + std::to_string(crowd.count) + " x " + name,
                 game_frames(crowd, false));
        add_rows(plan, "The same, between fixed ticks", game_frames(crowd, true));
    }
    const SceneSpec galaxy = plan.open(Kind::orbits, standard);
    add_rows(plan, "Galaxy: " + nodes_text(galaxy) + " spin", spin_frames(galaxy));
    const SceneSpec crowd = plan.open(Kind::crowd, standard);
    add_rows(plan, "Your own arrays: " + nodes_text(crowd), locals_frames(crowd));
    add_update_rows(plan, "Bare update: " + nodes_text(crowd), crowd);

    // An update moves 92 bytes for each node, so this is about three times the caches.
    const SceneSpec large = plan.open(
        Kind::crowd,
        std::clamp(std::bit_ceil(plan.options.cache_bytes / 32), 2 * million, 8 * million));
    const std::string title = "Bare update: " + nodes_text(large);
    add_update_rows(plan, title, large);
    add_row(plan, title,
            [&](std::size_t threads) { return update_case(large, stream_peer(threads)); });

    plan.open_group("gameplay");
    for (Case entry :
         call_cases(std::min<std::size_t>(10'000, plan.options.max_nodes / 10 * 10), false)) {
        if (entry.label.work == "call-gameplay" && entry.label.who != "c") {
            entry.headline = "Gameplay calls: 1000 objects";
            entry.frames = 0;
            plan.add(entry);
        }
    }
}

}  // namespace bench
