#include "stress/stress_scene.hpp"

#include "suite/loaded_scene.hpp"

namespace bench {

std::vector<orrery::Node> StressScene::load(const orrery::shapes::Shape& shape,
                                            orrery::Node parent) {
    std::vector<orrery::Node> nodes(shape.size());
    require(hierarchy.create_many(parent, shape.parents, shape.locals, nodes));
    return nodes;
}

std::vector<orrery::Node> StressScene::spawn(const orrery::shapes::Shape& shape,
                                             orrery::Node parent) {
    std::vector<orrery::Node> nodes(shape.size());
    for (std::size_t i = 0; i < shape.size(); ++i) {
        const std::uint32_t above = shape.parents[i];
        nodes[i] =
            hierarchy.create(above == orrery::no_parent ? parent : nodes[above], shape.locals[i]);
        require({nodes[i] ? orrery::Error::none : orrery::Error::no_memory});
    }
    return nodes;
}

void StressScene::move(std::span<const orrery::Node> nodes) {
    place_.x = place_.x < 1e6F ? place_.x + 1 : 0;
    require(hierarchy.set_translations(nodes, {&place_, nodes.size(), 0}));
}

Workload full_update(const std::shared_ptr<StressScene>& scene, std::size_t threads) {
    std::vector<orrery::Node> roots;
    for (const orrery::Node root : scene->hierarchy.roots()) {
        roots.push_back(root);
    }
    const auto last = std::make_shared<orrery::Statistics>();
    return {
        .begin = [=] { scene->hierarchy.set_threads(threads); },
        .frame =
            [=] {
                scene->move(roots);
                *last = scene->hierarchy.update();
                require_updated(*last, scene->hierarchy.size());
            },
        .end =
            [=](Counters& counters) { counters["batches"] = static_cast<double>(last->batches); },
        .items = scene->hierarchy.size()};
}

}  // namespace bench
