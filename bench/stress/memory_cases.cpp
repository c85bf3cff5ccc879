#include "stress/memory_cases.hpp"

#include "stress/stress_scene.hpp"
#include "suite/loaded_scene.hpp"

#include <optional>

namespace bench {
namespace {

namespace shapes = orrery::shapes;

struct UnloadedScene {
    UnloadedScene(std::size_t nodes, std::size_t loaded, const std::string& state) {
        root = scene.load(shapes::crowd(nodes))[0];
        scene.hierarchy.end_tick();
        scene.hierarchy.update();
        if (state != "before") {
            const orrery::Node level = scene.load(shapes::orbits(loaded))[0];
            if (state == "pinned") {
                scene.spawn(shapes::crowd(shapes::humanoid_joints));
            }
            scene.hierarchy.update();
            require(snapshot.copy_from(scene.hierarchy));
            require(scene.hierarchy.destroy(level));
            scene.hierarchy.update();
        }
        scene.hierarchy.clear_changes();
        if (state == "shrunk" || state == "pinned") {
            require(scene.hierarchy.shrink_to_fit());
        }
    }

    void move_one_figure() {
        scene.move({&root, 1});
        scene.hierarchy.update();
    }

    StressScene scene;
    orrery::Hierarchy snapshot{{.threads = 1}};
    orrery::Node root;
};

Workload unloaded_work(const std::string& work, UnloadedScene& unloaded) {
    orrery::Hierarchy& hierarchy = unloaded.scene.hierarchy;
    if (work == "stress-snapshot") {
        return {.frame = [&] { require(unloaded.snapshot.copy_from(hierarchy)); },
                .items = hierarchy.size()};
    }
    return {.frame =
                [&, ticks = work == "stress-tick"] {
                    unloaded.move_one_figure();
                    if (ticks) {
                        require(hierarchy.end_tick());
                        return;
                    }
                    require_updated({.nodes_updated = hierarchy.changes().changed.size()},
                                    shapes::humanoid_joints);
                    hierarchy.clear_changes();
                },
            .items = hierarchy.size()};
}

}  // namespace

std::vector<Case> growth_cases(std::size_t nodes) {
    const shapes::Shape figures = shapes::crowd(std::min<std::size_t>(nodes, 1024));
    const Label grown{"stress-grown", "crowd", nodes};
    return {{.label = {"stress-grow", "crowd", nodes},
             .make =
                 [=](GroupCache&) {
                     const auto scene = std::make_shared<std::optional<StressScene>>();
                     return Workload{.begin = [=] { scene->emplace(); },
                                     .frame =
                                         [=] {
                                             scene->value().spawn(figures);
                                             require_updated(scene->value().hierarchy.update(),
                                                             figures.size());
                                         },
                                     .end = [=](Counters&) { scene->reset(); },
                                     .items = figures.size()};
                 },
             .baseline = grown.name(),
             .frames = nodes / figures.size(),
             .rounds = 5},
            {.label = grown, .make = [=](GroupCache&) {
                 const auto scene = std::make_shared<StressScene>();
                 while (scene->hierarchy.size() < nodes) {
                     scene->spawn(figures);
                     scene->hierarchy.update();
                 }
                 return full_update(scene);
             }}};
}

std::vector<Case> unload_cases(std::size_t nodes, std::size_t loaded) {
    std::vector<Case> cases;
    for (const std::string work : {"stress-snapshot", "stress-changes", "stress-tick"}) {
        for (const std::string state : {"before", "after", "shrunk", "pinned"}) {
            const auto make = [=](GroupCache& cache) {
                return unloaded_work(work, cache.get(state, [&] {
                    return std::make_shared<UnloadedScene>(nodes, loaded, state);
                }));
            };
            cases.push_back(
                {.label = {work, state, nodes},
                 .make = make,
                 .baseline = state == "before" ? "" : Label{work, "before", nodes}.name()});
        }
    }
    return cases;
}

}  // namespace bench
