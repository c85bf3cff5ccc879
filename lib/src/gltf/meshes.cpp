#include "gltf/parts.hpp"
#include "gltf/primitives.hpp"

#include <algorithm>
#include <cassert>
#include <limits>

namespace orrery::gltf {
namespace {

/// For each mesh, the size of the smallest skin that a node gives it.
std::vector<std::size_t> palette_sizes(const detail::ModelData& model) {
    std::vector<std::size_t> sizes(model.meshes.size(), std::numeric_limits<std::size_t>::max());
    for (const NodeInfo& node : model.nodes) {
        if (node.mesh && node.skin) {
            assert(*node.mesh < sizes.size() && *node.skin < model.skins.size());
            sizes[*node.mesh] =
                std::min(sizes[*node.mesh], model.skins[*node.skin].skin.joint_count());
        }
    }
    return sizes;
}

}  // namespace

void read_meshes(const Reading& reading, detail::ModelData& model) {
    const Need need = reading.options.meshes;
    const JsonArray entries = reading.root["meshes"].array();
    model.meshes.resize(entries.size());
    for (std::size_t index = 0; index < entries.size(); ++index) {
        model.meshes[index].name = entries[index].name();
    }
    if (need == Need::skip) {
        return;
    }
    const std::vector<std::size_t> sizes = palette_sizes(model);
    PrimitiveReader reader(reading, model);
    for (std::size_t index = 0; index < entries.size(); ++index) {
        const JsonArray primitives = entries[index]["primitives"].array();
        for (std::size_t place = 0; place < primitives.size(); ++place) {
            try {
                if (const auto primitive = reader.read(primitives[place], sizes[index])) {
                    model.meshes[index].primitives.push_back(*primitive);
                }
            } catch (const Unusable& fault) {
                if (need == Need::required) {
                    primitives[place].fail(std::string("cannot be used: ") + fault.what());
                }
                reading.warnings.add_loss(primitives[place], fault.what());
            }
        }
    }
}

}  // namespace orrery::gltf
