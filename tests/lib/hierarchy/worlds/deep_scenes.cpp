#include "lib/hierarchy/worlds/deep_scenes.hpp"

namespace orrery::test {

Transform link_local(Random& random) {
    Transform local = random.transform();
    local.scale = random.vector(0.9F, 1.1F);
    for (int axis = 0; axis < 3; ++axis) {
        local.scale[axis] *= random.below(8) == 0 ? -1.0F : 1.0F;
    }
    if (random.below(8) == 0) {
        local.translation = {-0.0F, 0, 1};
        local.rotation = no_turn;
    }
    return local;
}

std::vector<Node> create_jointed(Hierarchy& scene, Random& random, std::size_t size) {
    std::vector<Node> nodes;
    const auto add = [&](Node parent) {
        return nodes.emplace_back(scene.create(parent, link_local(random)));
    };
    const Node mount = add(add(add({})));
    while (nodes.size() < size) {
        Node link = random.below(2) == 0 ? mount : Node{};
        for (int left = random.below(8) == 0 ? 40 : 5; left > 0; --left) {
            link = add(link);
            add(link);
        }
    }
    return nodes;
}

Inherit random_inherit(Random& random) {
    const std::size_t flags = random.below(8);
    return {(flags & 1) != 0, (flags & 2) != 0, (flags & 4) != 0};
}

void add_rare_features(Hierarchy& scene, std::span<const Node> nodes, Random& random,
                       std::size_t rarity) {
    for (std::size_t left = nodes.size() / rarity; left > 0; --left) {
        const Node node = nodes[random.below(nodes.size())];
        switch (random.below(4)) {
            case 0: scene.set_local(node, to_matrix(link_local(random)) * shear_matrix()); break;
            case 1: scene.set_precise_translation(node, random_precise_vector(random, 2)); break;
            default: scene.set_inherit(node, random_inherit(random));
        }
    }
}

}  // namespace orrery::test
