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
