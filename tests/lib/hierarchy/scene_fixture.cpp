#include "lib/hierarchy/scene_fixture.hpp"

#include <glm/gtc/matrix_transform.hpp>

#include <algorithm>
#include <sstream>
#include <utility>

namespace orrery::test {

glm::quat rx(double degrees) { return glm::angleAxis(glm::radians(degrees), glm::dvec3(1, 0, 0)); }
glm::quat ry(double degrees) { return glm::angleAxis(glm::radians(degrees), glm::dvec3(0, 1, 0)); }
glm::quat rz(double degrees) { return glm::angleAxis(glm::radians(degrees), glm::dvec3(0, 0, 1)); }

glm::quat xyzw(float x, float y, float z, float w) { return {w, glm::vec3(x, y, z)}; }

Transform at(float x, float y, float z) { return {.translation = {x, y, z}}; }
Transform scaled(float x, float y, float z) { return {.scale = {x, y, z}}; }

glm::dmat4 reference_matrix(const Transform& transform) {
    const glm::dmat4 one(1);
    return glm::translate(one, glm::dvec3(transform.translation)) *
           glm::mat4_cast(glm::normalize(glm::dquat(transform.rotation))) *
           glm::scale(one, glm::dvec3(transform.scale));
}

glm::mat4 shear_matrix() {
    glm::mat4 matrix(1);
    matrix[1].x = 0.5F;
    return matrix;
}

std::vector<Node> listed(const NodeRange& range) { return {range.begin(), range.end()}; }

std::vector<Node> sorted(std::span<const Node> nodes) {
    std::vector<Node> result(nodes.begin(), nodes.end());
    std::sort(result.begin(), result.end(), [](Node a, Node b) { return a.bits() < b.bits(); });
    return result;
}

std::vector<Node> create_shape(Hierarchy& scene, const shapes::Shape& shape) {
    std::vector<Node> nodes(shape.size());
    REQUIRE(scene.create_many({}, shape.parents, shape.locals, nodes));
    return nodes;
}

std::vector<Node> create_singly(Hierarchy& scene, const shapes::Shape& shape, Node parent) {
    std::vector<Node> nodes;
    nodes.reserve(shape.size());
    for (std::size_t i = 0; i < shape.size(); ++i) {
        const std::uint32_t above = shape.parents[i];
        nodes.push_back(scene.create(above == no_parent ? parent : nodes[above], shape.locals[i]));
    }
    return nodes;
}

SceneFixture::SceneFixture(Options options)
    : scene([&] {
          options.handler = [this](const Refusal& refusal) {
              const std::lock_guard lock(mutex_);
              refusals.push_back(refusal);
          };
          return std::move(options);
      }()) {}

Node SceneFixture::dead_node() {
    const Node node = scene.create();
    scene.destroy(node);
    return node;
}

Verdict SceneFixture::refused(const Status& status, Error error, std::optional<Node> node) {
    const std::vector<Refusal> heard = std::exchange(refusals, {});
    std::ostringstream fault;
    if (status || status.error != error || (node && status.node != *node)) {
        fault << "the answer was " << status;
    } else if (heard.size() != 1) {
        fault << "the handler heard " << heard.size() << " refusals";
    } else if (const Status& told = heard[0].status;
               told.error != error || told.index != status.index || told.node != status.node) {
        fault << "the handler heard " << told << " instead of " << status;
    }
    return {fault.str()};
}

Verdict SceneFixture::refused(Node made, Error error) {
    if (made || made == Node{}) {
        return {"the handle is true or null"};
    }
    return refused(refusals.empty() ? Status{} : refusals.back().status, error);
}

Verdict SceneFixture::update_keeps_world(Node node) {
    const glm::mat4 pending = scene.world(node);
    scene.update();
    return same_bits(scene.last_world(node), pending);
}

Verdict SceneFixture::has_world(Node node, const glm::dmat4& expected, double tolerance) {
    const Verdict verdict = update_keeps_world(node);
    return verdict ? close_to(scene.world(node), expected, tolerance) : verdict;
}

Verdict SceneFixture::stands_at(Node node, const glm::dvec3& expected, double tolerance) {
    const Verdict verdict = update_keeps_world(node);
    return verdict ? close_to(scene.world_position(node), expected, tolerance) : verdict;
}

}  // namespace orrery::test
