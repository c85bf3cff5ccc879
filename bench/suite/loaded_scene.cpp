#include "suite/loaded_scene.hpp"

#include <cstring>
#include <stdexcept>
#include <string>

namespace bench {

static_assert(sizeof(glm::vec3) == sizeof(Vector) && sizeof(glm::quat) == sizeof(Rotation) &&
                  offsetof(glm::quat, w) == offsetof(Rotation, w),
              "Orrery is given the very arrays that the peers read");

void require(orrery::Status status) {
    if (!status) {
        throw std::runtime_error(std::string("refused: ") + status.message());
    }
}

Local plain_local(const orrery::Transform& local) {
    const auto& [t, r, s] = local;
    return {{t.x, t.y, t.z}, {r.x, r.y, r.z, r.w}, {s.x, s.y, s.z}};
}

orrery::Transform to_transform(const Local& local) {
    const auto& [t, r, s] = local;
    return {{t.x, t.y, t.z}, {r.w, r.x, r.y, r.z}, {s.x, s.y, s.z}};
}

void require_updated(const orrery::Statistics& statistics, std::size_t nodes) {
    if (statistics.nodes_updated != nodes) {
        throw std::runtime_error(std::to_string(statistics.nodes_updated) +
                                 " nodes were updated, and not " + std::to_string(nodes));
    }
}

LoadedScene::LoadedScene(const orrery::shapes::Shape& shape, const orrery::Options& options)
    : hierarchy(options), nodes(shape.size()) {
    require(hierarchy.reserve(shape.size()));
    require(hierarchy.create_many({}, shape.parents, shape.locals, nodes));
    for (const std::uint32_t root : orrery::shapes::roots(shape)) {
        roots.push_back(nodes[root]);
    }
    require_updated(hierarchy.update(), shape.size());
}

void LoadedScene::set_root_translations(const std::vector<Vector>& translations) {
    require(hierarchy.set_translations(
        roots, {reinterpret_cast<const glm::vec3*>(translations.data()), translations.size()}));
}

void LoadedScene::set_rotations(const std::vector<Rotation>& rotations) {
    require(hierarchy.set_rotations(
        nodes, {reinterpret_cast<const glm::quat*>(rotations.data()), rotations.size()}));
}

void LoadedScene::update() {
    statistics = hierarchy.update();
    require_updated(statistics, nodes.size());
}

std::optional<Matrix> LoadedScene::world(std::uint32_t node) const {
    const glm::mat4 computed = hierarchy.last_world(nodes[node]);
    Matrix matrix;
    std::memcpy(matrix.data(), &computed, sizeof(matrix));
    return matrix;
}

}  // namespace bench
