#include "frames/hierarchy_frames.hpp"

#include "peers/huge_vector.hpp"
#include "shapes/random.hpp"
#include "suite/loaded_scene.hpp"
#include "suite/peer_driver.hpp"

#include <glm/geometric.hpp>

#include <stdexcept>

namespace bench {
namespace {

struct DrivenScene {
    DrivenScene(GroupCache& cache, const SceneSpec& spec, const orrery::Options& options)
        : driver(spec.tree(cache), std::make_unique<LoadedScene>(spec.shape(cache), options)),
          loaded(dynamic_cast<LoadedScene&>(driver.peer())) {}

    PeerDriver driver;
    LoadedScene& loaded;
};

// `make` gets a scene of its own, which outlives the workload's calls.
FrameSpec hierarchy_frame(
    const char* work, const SceneSpec& spec,
    const std::function<Workload(DrivenScene&, const orrery::Options&)>& make) {
    return {spec.label(work),
            [=](GroupCache& cache, const orrery::Options& options) {
                const auto scene = std::make_shared<DrivenScene>(cache, spec, options);
                Workload made = make(*scene, options);
                made.frame = [scene, frame = made.frame] { frame(); };
                made.items = spec.nodes();
                return made;
            },
            spec.label("update").name()};
}

void require_of_node(bool holds, orrery::Node node, const std::string& fault) {
    if (!holds) {
        throw std::runtime_error("node " + std::to_string(node.index()) + ' ' + fault);
    }
}

Rows rows_of(const glm::mat4& matrix) {
    Rows rows;
    for (int entry = 0; entry < 12; ++entry) {
        rows[entry] = matrix[entry % 4][entry / 4];
    }
    return rows;
}

// Poses for the links of ragdolls, which are the even nodes. Frames use the two sets by turns.
struct LinkPoses {
    explicit LinkPoses(const std::vector<orrery::Node>& nodes) {
        orrery::shapes::Random random(orrery::shapes::default_seed + 3);
        for (std::size_t node = 0; node < nodes.size(); node += 2) {
            links.push_back(nodes[node]);
            for (const std::size_t set : {0, 1}) {
                positions[set].push_back(random.vector(-1, 1));
                rotations[set].push_back(random.rotation());
            }
        }
    }

    void apply(LoadedScene& scene) {
        current = 1 - current;
        // In a game, other edits are pending by now, and then a world is no longer one lookup.
        require(scene.hierarchy.set_translation(links.front(), positions[current].back()));
        require(scene.hierarchy.set_world_poses(links, positions[current], rotations[current]));
        scene.update();
    }

    void check(const orrery::Hierarchy& scene) const {
        for (std::size_t link = 0; link < links.size(); ++link) {
            const glm::mat4 world = scene.last_world(links[link]);
            const glm::vec3 forward = rotations[current][link] * glm::vec3(0, 0, 1);
            require_of_node(glm::distance(glm::vec3(world[3]), positions[current][link]) < 1e-3F &&
                                glm::distance(glm::normalize(glm::vec3(world[2])), forward) < 1e-3F,
                            links[link], "is not in the pose that it was given");
        }
    }

    std::vector<orrery::Node> links;
    std::array<HugeVector<glm::vec3>, 2> positions;
    std::array<HugeVector<glm::quat>, 2> rotations;
    std::size_t current = 0;
};

// The leaves of ragdolls are the odd nodes. Every second one has its own scale alone, and the
// others their own rotation alone.
bool drops_scale(std::size_t leaf) { return leaf % 4 == 1; }

void check_inherit(const LoadedScene& scene) {
    for (std::size_t leaf = 1; leaf < scene.nodes.size(); leaf += 2) {
        const orrery::Node node = scene.nodes[leaf];
        const orrery::Transform local = scene.hierarchy.local(node);
        const glm::vec3 axis(scene.hierarchy.last_world(node)[0]);
        const float error = drops_scale(leaf) ? std::abs(glm::length(axis) - local.scale.x)
                                              : glm::distance(glm::normalize(axis),
                                                              local.rotation * glm::vec3(1, 0, 0));
        require_of_node(error < 1e-3F, node, "inherits what it should not");
    }
}

}  // namespace

FrameSpec update_frame(const SceneSpec& spec) {
    return hierarchy_frame("bare", spec, [](DrivenScene& scene, const orrery::Options&) {
        return Workload{.frame = [&scene] { scene.driver.move_roots(); },
                        .check = [&scene] { scene.driver.check(); }};
    });
}

FrameSpec mirror_frame(const SceneSpec& spec) {
    return hierarchy_frame("frame-mirror", spec, [](DrivenScene& scene, const orrery::Options&) {
        orrery::Hierarchy& hierarchy = scene.loaded.hierarchy;
        const auto mirror = std::make_shared<HugeVector<Rows>>(hierarchy.index_count());
        const auto frame = [&scene, &hierarchy, mirror] {
            hierarchy.clear_changes();
            scene.driver.move_roots();
            require(hierarchy.write_changed_worlds(rows_buffer(*mirror)));
        };
        const auto check = [&scene, &hierarchy, mirror] {
            for (const orrery::Node node : scene.loaded.nodes) {
                require_of_node((*mirror)[node.index()] == rows_of(hierarchy.last_world(node)),
                                node, "is stale in the mirror");
            }
        };
        return Workload{.frame = frame, .check = check};
    });
}

FrameSpec poses_frame(const SceneSpec& ragdolls) {
    return hierarchy_frame("frame-poses", ragdolls, [](DrivenScene& scene, const orrery::Options&) {
        const auto poses = std::make_shared<LinkPoses>(scene.loaded.nodes);
        return Workload{.frame = [&scene, poses] { poses->apply(scene.loaded); },
                        .check = [&scene, poses] { poses->check(scene.loaded.hierarchy); }};
    });
}

FrameSpec inherit_frame(const SceneSpec& ragdolls) {
    const auto make = [](DrivenScene& scene, const orrery::Options&) {
        for (std::size_t leaf = 1; leaf < scene.loaded.nodes.size(); leaf += 2) {
            require(scene.loaded.hierarchy.set_inherit(
                scene.loaded.nodes[leaf],
                {.rotation = drops_scale(leaf), .scale = !drops_scale(leaf)}));
        }
        return Workload{.frame = [&scene] { scene.driver.move_roots(); },
                        .check = [&scene] { check_inherit(scene.loaded); }};
    };
    return hierarchy_frame("frame-inherit", ragdolls, make);
}

FrameSpec snapshot_frame(const SceneSpec& spec) {
    const auto make = [](DrivenScene& scene, const orrery::Options& options) {
        const orrery::Hierarchy& original = scene.loaded.hierarchy;
        const auto copy = std::make_shared<orrery::Hierarchy>(options);
        require(copy->copy_from(original));
        scene.driver.move_roots();
        const auto check = [&scene, &original, copy] {
            for (const orrery::Node node : scene.loaded.nodes) {
                require_of_node(copy->last_world(node) == original.last_world(node), node,
                                "differs in the snapshot");
            }
        };
        return Workload{.frame = [&original, copy] { require(copy->copy_from(original)); },
                        .check = check};
    };
    return hierarchy_frame("frame-snapshot", spec, make);
}

}  // namespace bench
