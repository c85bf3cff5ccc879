#include "gltf/parts.hpp"
#include "maths/input.hpp"

#include <algorithm>
#include <bit>
#include <cassert>
#include <cmath>

namespace orrery::gltf {
namespace {

detail::Trs read_trs(const Json& node) {
    const auto translation = node["translation"].floats_or<3>({0, 0, 0});
    const auto rotation = node["rotation"].floats_or<4>({0, 0, 0, 1});
    const auto scale = node["scale"].floats_or<3>({1, 1, 1});
    if (rotation == std::array<float, 4>{}) {
        node["rotation"].fail("has no length");
    }
    return {std::bit_cast<detail::Float3>(translation),
            detail::without_noise(std::bit_cast<detail::Quat>(rotation)),
            std::bit_cast<detail::Float3>(scale)};
}

detail::Matrix4 read_matrix(const Json& numbers) {
    auto matrix = std::bit_cast<detail::Matrix4>(numbers.floats_or<16>({}));
    if (!detail::nearly_affine(matrix, detail::exported_affine_tolerance)) {
        numbers.fail("is not affine: by columns, its last row must be 0, 0, 0, 1");
    }
    for (std::size_t column = 0; column < 4; ++column) {
        matrix.columns[column][3] = column == 3 ? 1.0F : 0.0F;
    }
    return matrix;
}

void read_locals(const Reading& reading, detail::ModelData& model) {
    model.locals.resize(reading.nodes.size());
    for (std::uint32_t index = 0; index < reading.nodes.size(); ++index) {
        const Json node = reading.nodes[index];
        const Json matrix = node["matrix"];
        if (!matrix) {
            model.locals[index] = read_trs(node);
            continue;
        }
        model.matrices.push_back({index, read_matrix(matrix)});
        if (node["translation"] || node["rotation"] || node["scale"]) {
            reading.warnings.add(node, "has a matrix, so its other transforms are ignored");
        }
    }
}

std::optional<std::uint32_t> optional_index(const Json& reference, const JsonArray& entries) {
    return reference ? std::optional(reference.index_in(entries)) : std::nullopt;
}

bool is_hidden(const Json& node) {
    const Json extensions = node["extensions"];
    if (!extensions.is_object()) {
        return false;
    }
    const Json visible = extensions["KHR_node_visibility"]["visible"];
    return visible && !visible.is_true();
}

/// Gives each node's parent.
std::vector<std::uint32_t> read_links(const Reading& reading, std::vector<NodeInfo>& nodes) {
    const JsonArray meshes = reading.root["meshes"].array();
    const JsonArray skins = reading.root["skins"].array();
    std::vector<std::uint32_t> parents(reading.nodes.size(), no_parent);
    nodes.resize(reading.nodes.size());
    for (std::uint32_t index = 0; index < nodes.size(); ++index) {
        const Json node = reading.nodes[index];
        nodes[index] = {.name = node.name(),
                        .mesh = optional_index(node["mesh"], meshes),
                        .skin = optional_index(node["skin"], skins),
                        .hidden = is_hidden(node)};
        const JsonArray children = node["children"].array();
        nodes[index].children.reserve(children.size());
        for (std::size_t place = 0; place < children.size(); ++place) {
            const std::uint32_t child = children[place].index_in(reading.nodes);
            if (parents[child] != no_parent) {
                reading.nodes[child].fail("is a child of " +
                                          reading.nodes[parents[child]].subject() +
                                          " and again of " + node.subject());
            }
            parents[child] = index;
            nodes[index].children.push_back(child);
        }
    }
    return parents;
}

/// Gives the root above each node, and fails on a cycle or on too many levels.
std::vector<std::uint32_t> find_roots(const JsonArray& entries, std::span<const NodeInfo> nodes,
                                      std::span<const std::uint32_t> parents) {
    assert(parents.size() == nodes.size());
    std::vector<std::uint32_t> roots(nodes.size(), no_parent);
    std::vector<std::uint32_t> level;
    for (std::uint32_t node = 0; node < nodes.size(); ++node) {
        if (parents[node] == no_parent) {
            roots[node] = node;
            level.push_back(node);
        }
    }
    for (std::size_t depth = 0; !level.empty(); ++depth) {
        if (depth == max_levels) {
            entries[level.front()].fail("lies deeper than the limit of " +
                                        std::to_string(max_levels) + " levels");
        }
        std::vector<std::uint32_t> next;
        for (const std::uint32_t node : level) {
            for (const std::uint32_t child : nodes[node].children) {
                assert(parents[child] == node && roots[child] == no_parent);
                roots[child] = roots[node];
                next.push_back(child);
            }
        }
        level = std::move(next);
    }
    if (const auto stray = std::find(roots.begin(), roots.end(), no_parent); stray != roots.end()) {
        // The stray node is on a cycle or below one. This many steps up end on the cycle itself.
        auto node = static_cast<std::size_t>(stray - roots.begin());
        for (std::size_t step = 0; step < nodes.size(); ++step) {
            assert(parents[node] != no_parent);
            node = parents[node];
        }
        entries[node].fail("is its own ancestor: the nodes form a cycle");
    }
    return roots;
}

void read_scenes(const Reading& reading, std::span<const std::uint32_t> roots,
                 detail::ModelData& model) {
    const JsonArray scenes = reading.root["scenes"].array();
    if (scenes.empty()) {
        SceneInfo& scene = model.scenes.emplace_back();
        for (std::uint32_t node = 0; node < roots.size(); ++node) {
            if (roots[node] == node) {
                scene.roots.push_back(node);
            }
        }
        return;
    }
    model.default_scene = optional_index(reading.root["scene"], scenes).value_or(0);
    std::vector<std::size_t> latest_scene(roots.size(), scenes.size());
    for (std::size_t index = 0; index < scenes.size(); ++index) {
        SceneInfo& scene = model.scenes.emplace_back();
        scene.name = scenes[index].name();
        const JsonArray listed = scenes[index]["nodes"].array();
        for (std::size_t place = 0; place < listed.size(); ++place) {
            const std::uint32_t node = listed[place].index_in(reading.nodes);
            const std::uint32_t root = roots[node];
            assert(root < roots.size() && "`find_roots` refuses a node that has no root");
            if (root != node) {
                reading.warnings.add(listed[place], "is not a root, so its whole tree is taken");
            }
            if (std::exchange(latest_scene[root], index) != index) {
                scene.roots.push_back(root);
            }
        }
    }
}

}  // namespace

void read_nodes(const Reading& reading, detail::ModelData& model) {
    if (reading.nodes.size() > max_nodes) {
        reading.nodes.whole().fail("has more entries than the limit of " +
                                   std::to_string(max_nodes));
    }
    const std::vector<std::uint32_t> parents = read_links(reading, model.nodes);
    read_scenes(reading, find_roots(reading.nodes, model.nodes, parents), model);
    read_locals(reading, model);
    std::vector<std::string> names;
    std::vector<bool> mesh_leaves;  // Clips and skins seldom have these.
    names.reserve(model.nodes.size());
    for (const NodeInfo& node : model.nodes) {
        names.push_back(node.name);
        mesh_leaves.push_back(node.mesh && node.children.empty());
    }
    Result<Skeleton> skeleton = detail::make_skeleton(
        parents,
        {detail::Channel::transform, model.locals.data(), model.locals.size(), sizeof(detail::Trs)},
        model.matrices, std::move(names), mesh_leaves);
    if (!skeleton) {
        reading.nodes.whole().fail("cannot be used: " + skeleton.message());
    }
    model.skeleton = *std::move(skeleton);
}

}  // namespace orrery::gltf
