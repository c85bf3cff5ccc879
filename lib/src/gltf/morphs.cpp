#include "gltf/parts.hpp"
#include "gltf/text.hpp"

#include <algorithm>

namespace orrery::gltf {
namespace {

struct MorphTargets {
    std::vector<std::string> names;
    std::vector<float> weights;
    std::size_t name_bytes = 0;
};

/// Real files have lists of the wrong length, which are no reason to refuse them.
void read_weights(const Json& given, std::span<float> weights, Warnings& warnings) {
    if (given && given.array().size() != weights.size()) {
        warnings.add(given, "is ignored: it does not have a weight for each morph target");
    } else {
        given.read_floats(weights);
    }
}

MorphTargets read_targets(const Json& mesh, Warnings& warnings) {
    const JsonArray primitives = mesh["primitives"].array();
    std::size_t count = 0;
    for (std::size_t index = 0; index < primitives.size(); ++index) {
        count = std::max(count, primitives[index]["targets"].array().size());
    }
    MorphTargets targets{std::vector<std::string>(count), std::vector<float>(count)};
    read_weights(mesh["weights"], targets.weights, warnings);

    // The names are a convention and no part of the format, so `extras` may hold anything.
    const Json extras = mesh["extras"];
    if (extras.is_object() && extras["targetNames"].is_array()) {
        const JsonArray names = extras["targetNames"].array();
        for (std::size_t target = 0; target < std::min(count, names.size()); ++target) {
            if (names[target].is_text()) {
                targets.names[target] = plain_text(names[target].text());
                targets.name_bytes += targets.names[target].size();
            }
        }
    }
    return targets;
}

}  // namespace

void read_morphs(const Reading& reading, detail::ModelData& model) {
    const JsonArray meshes = reading.root["meshes"].array();
    Memo<std::uint32_t, MorphTargets> by_mesh;
    std::vector<CurveInfo> curves;
    for (std::uint32_t index = 0; index < model.nodes.size(); ++index) {
        NodeInfo& node = model.nodes[index];
        if (!node.mesh) {
            continue;
        }
        const std::uint32_t mesh = *node.mesh;
        const MorphTargets& targets =
            by_mesh.get(mesh, [&] { return read_targets(meshes[mesh], reading.warnings); });
        // Each node has curves of its own, with a copy here and two in the skeleton.
        const Json entry = reading.nodes[index];
        const std::size_t count = targets.names.size();
        reading.budget.charge(count, 3 * sizeof(CurveInfo), entry);
        reading.budget.charge(targets.name_bytes, 3, entry);
        if (curves.size() + count > max_nodes) {
            entry.fail("takes the morph weights past the limit of " + std::to_string(max_nodes));
        }
        std::vector<float> weights = targets.weights;
        read_weights(entry["weights"], weights, reading.warnings);
        node.first_curve = static_cast<std::uint32_t>(curves.size());
        node.curve_count = static_cast<std::uint32_t>(count);
        for (std::size_t target = 0; target < count; ++target) {
            curves.push_back({targets.names[target], weights[target], index});
        }
    }
    Result<Skeleton> skeleton = model.skeleton.with_curves(curves);
    if (!skeleton) {
        reading.nodes.whole().fail("cannot be used: " + skeleton.message());
    }
    model.skeleton = *std::move(skeleton);
}

}  // namespace orrery::gltf
