#include "stress/memory_cases.hpp"

#include "shapes/random.hpp"
#include "stress/stress_scene.hpp"
#include "suite/counting_allocator.hpp"
#include "suite/loaded_scene.hpp"

#include <optional>

namespace bench {
namespace {

namespace shapes = orrery::shapes;

// A case that is run once, for its counters.
Case counting_case(const Label& label, const std::function<Counters()>& count) {
    return {.label = label,
            .make =
                [=](GroupCache&) {
                    const auto counted = std::make_shared<Counters>();
                    return Workload{.frame = [=] { *counted = count(); },
                                    .end = [=](Counters& counters) { counters.merge(*counted); },
                                    .items = label.nodes};
                },
            .frames = 1,
            .rounds = 1};
}

Counters fill_reserve(std::size_t nodes, std::size_t figures_per_rope, std::size_t links) {
    const shapes::Shape figure = shapes::crowd(shapes::humanoid_joints);
    const shapes::Shape rope = shapes::chains(1, links);
    CountingAllocator allocator;
    StressScene scene({.threads = 1, .allocator = &allocator});
    require(scene.hierarchy.reserve(nodes));
    const std::size_t reserved = allocator.held;

    shapes::Random random(1);
    std::vector<orrery::Node> roots;
    for (int frame = 0; frame < 300; ++frame) {
        while (scene.hierarchy.size() + figure.size() <= nodes) {
            roots.push_back(
                scene.spawn(random.below(figures_per_rope + 1) == 0 ? rope : figure)[0]);
        }
        scene.hierarchy.update();
        scene.hierarchy.clear_changes();
        for (std::size_t left = roots.size() / 100; left > 0; --left) {
            std::swap(roots[random.below(roots.size())], roots.back());
            require(scene.hierarchy.destroy(roots.back()));
            roots.pop_back();
        }
    }
    return {{"growth", static_cast<double>(allocator.peak) / static_cast<double>(reserved)}};
}

struct StarvedScene {
    explicit StarvedScene(std::size_t nodes) {
        // Chains this long have more levels than `reserve` counts on.
        require(scene.hierarchy.reserve(nodes + 1));
        parent = scene.spawn(shapes::chains(nodes / 128, 128))[0];
        allocator.refusing = true;
        scene.hierarchy.update();
    }

    CountingAllocator allocator;
    std::size_t told = 0;
    StressScene scene{{.threads = 1,
                       .allocator = &allocator,
                       .handler = [this](const orrery::Refusal&) { ++told; }}};
    orrery::Node parent;
};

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

std::vector<Case> reserve_cases(std::size_t nodes) {
    return {counting_case({"stress-reserve", "ropes", nodes},
                          [=] { return fill_reserve(nodes, 0, 50); }),
            counting_case({"stress-reserve", "figures-and-ropes", nodes},
                          [=] { return fill_reserve(nodes, 50, 40); })};
}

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

std::vector<Case> starved_cases(std::size_t nodes) {
    const auto starved = [=](GroupCache& cache) -> StarvedScene& {
        return cache.get("starved", [=] { return std::make_shared<StarvedScene>(nodes); });
    };
    const Label full{"stress-starved-update", "chains:128", nodes};
    return {{.label = {"stress-starved", "chains:128", nodes},
             .make =
                 [=](GroupCache& cache) {
                     StarvedScene& it = starved(cache);
                     return Workload{
                         .frame =
                             [&it] {
                                 orrery::Hierarchy& hierarchy = it.scene.hierarchy;
                                 require(hierarchy.destroy(hierarchy.create(it.parent)));
                                 hierarchy.update();
                             },
                         .end =
                             [&it](Counters& counters) {
                                 counters["told"] = static_cast<double>(it.told);
                             }};
                 },
             .baseline = full.name()},
            {.label = full, .make = [=](GroupCache& cache) {
                 // The cache owns the scene.
                 return full_update({std::shared_ptr<void>(), &starved(cache).scene});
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

Case one_node_case() {
    return counting_case({"stress-bytes", "siblings", 1}, [] {
        CountingAllocator allocator;
        StressScene scene({.threads = 1, .allocator = &allocator});
        scene.spawn(shapes::chains(1, 1));
        scene.hierarchy.update();
        return Counters{{"bytes", static_cast<double>(allocator.held)}};
    });
}

}  // namespace bench
