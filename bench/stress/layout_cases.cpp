#include "stress/layout_cases.hpp"

#include "shapes/random.hpp"
#include "stress/stress_scene.hpp"
#include "suite/loaded_scene.hpp"

namespace bench {
namespace {

namespace shapes = orrery::shapes;

// A scene of `count` pieces, one of which is replaced in each of `frames` frames.
std::shared_ptr<StressScene> aged_scene(const std::vector<shapes::Shape>& pieces, std::size_t count,
                                        std::size_t frames) {
    auto scene = std::make_shared<StressScene>();
    shapes::Random random(1);
    const auto load_any = [&] { return scene->load(pieces[random.below(pieces.size())])[0]; };
    std::vector<orrery::Node> roots(count);
    std::generate(roots.begin(), roots.end(), load_any);
    scene->hierarchy.update();
    for (std::size_t frame = 0; frame < frames; ++frame) {
        orrery::Node& root = roots[random.below(count)];
        const orrery::Node gone = root;
        // Games differ in which comes first.
        const bool overlap = random.below(2) == 0;
        root = overlap ? load_any() : root;
        require(scene->hierarchy.destroy(gone));
        root = overlap ? root : load_any();
        scene->hierarchy.update();
    }
    return scene;
}

Workload aged_update(const std::string& shape, std::size_t nodes, bool aged) {
    if (shape == "crowd") {
        const std::size_t figures = nodes / shapes::humanoid_joints;
        return full_update(aged_scene({shapes::crowd(shapes::humanoid_joints)}, figures,
                                      aged ? figures * 30'000 / 2048 : 0));
    }
    std::vector<shapes::Shape> chunks;
    for (std::uint64_t seed = 1; seed <= 16; ++seed) {
        chunks.push_back(shapes::random(nodes / 64, seed));
    }
    return full_update(aged_scene(chunks, 64, aged ? 2000 : 0));
}

struct Harbour {
    explicit Harbour(std::size_t props) {
        scene.load(shapes::chains(props, 1));
        for (const std::size_t parts : {2000, 2100, 2100}) {
            ships.push_back(scene.hierarchy.create());
            last_parts = scene.spawn(shapes::chains(parts, 1), ships.back());
        }
        // This lays the ships out, as enough later spawns would.
        require(scene.hierarchy.shrink_to_fit());
        for (const orrery::Node part : std::span(last_parts).subspan(100)) {
            require(scene.hierarchy.destroy(part));
        }
        scene.hierarchy.update();
    }

    StressScene scene;
    std::vector<orrery::Node> ships, last_parts;
};

struct Ferry {
    explicit Ferry(std::size_t nodes) {
        const orrery::Node world = scene->hierarchy.create();
        top = scene->load(shapes::orbits(nodes), scene->hierarchy.create(world))[0];
        scene->hierarchy.update();
    }

    // The old parent goes, so that each frame has a parent that never carried anything.
    void make_parent() {
        orrery::Hierarchy& hierarchy = scene->hierarchy;
        if (left) {
            require(hierarchy.destroy(left));
        }
        left = hierarchy.parent(top);
        next = scene->spawn(shapes::random(10), hierarchy.parent(left))[0];
        hierarchy.update();
    }

    std::shared_ptr<StressScene> scene = std::make_shared<StressScene>();
    orrery::Node top, left, next;
};

}  // namespace

std::vector<Case> aging_cases(std::size_t nodes) {
    std::vector<Case> cases;
    for (const std::string shape : {"crowd", "chunks"}) {
        const Label fresh{"stress-fresh", shape, nodes};
        cases.push_back({.label = fresh,
                         .make = [=](GroupCache&) { return aged_update(shape, nodes, false); }});
        cases.push_back({.label = {"stress-aged", shape, nodes},
                         .make = [=](GroupCache&) { return aged_update(shape, nodes, true); },
                         .baseline = fresh.name()});
    }
    return cases;
}

std::vector<Case> ship_cases(std::size_t props) {
    std::vector<Case> cases;
    for (const std::size_t parts : {2000, 2100, 100}) {
        const auto make = [=, ship = cases.size()](GroupCache& cache) {
            Harbour& harbour =
                cache.get("harbour", [=] { return std::make_shared<Harbour>(props); });
            return Workload{.frame =
                                [=, &harbour] {
                                    harbour.scene.move({&harbour.ships[ship], 1});
                                    require_updated(harbour.scene.hierarchy.update(), parts + 1);
                                },
                            .items = parts};
        };
        cases.push_back({.label = {"stress-ship:" + std::to_string(parts), "props", props},
                         .make = make,
                         .baseline = cases.empty() ? "" : cases[0].label.name()});
    }
    return cases;
}

std::vector<Case> reparent_cases(std::size_t nodes) {
    const auto ferry = [=](GroupCache& cache) -> Ferry& {
        return cache.get("ferry", [=] { return std::make_shared<Ferry>(nodes); });
    };
    const Label full{"stress-reparented-update", "orbits", nodes};
    return {{.label = {"stress-reparent", "orbits", nodes},
             .make =
                 [=](GroupCache& cache) {
                     Ferry& it = ferry(cache);
                     return Workload{
                         .prepare = [&it] { it.make_parent(); },
                         .frame =
                             [&it, nodes] {
                                 require(it.scene->hierarchy.set_parent(it.top, it.next));
                                 require_updated(it.scene->hierarchy.update(), nodes);
                             },
                         .items = nodes};
                 },
             .baseline = full.name()},
            {.label = full,
             .make = [=](GroupCache& cache) { return full_update(ferry(cache).scene); }}};
}

std::vector<Case> chain_cases(std::size_t nodes, const std::vector<std::size_t>& thread_counts) {
    const auto build = [=] {
        shapes::Shape shape = shapes::chains(1, 1);
        shapes::append(shape, shapes::chains(1, std::min<std::size_t>(nodes, 5000)), 0);
        shapes::append(shape, shapes::crowd(nodes), 0);
        auto scene = std::make_shared<StressScene>();
        scene->load(shape);
        return std::make_shared<std::shared_ptr<StressScene>>(scene);
    };
    std::vector<Case> cases;
    cases.reserve(thread_counts.size());
    for (const std::size_t threads : thread_counts) {
        cases.push_back(
            {.label = {"stress-chain", "crowd", nodes, "orrery", threads},
             .make =
                 [=](GroupCache& cache) { return full_update(cache.get("chain", build), threads); },
             .baseline = cases.empty() ? "" : cases[0].label.name()});
    }
    return cases;
}

}  // namespace bench
