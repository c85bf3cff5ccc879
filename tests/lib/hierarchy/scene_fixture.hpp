// What most of the core's tests start from.
#pragma once

#include "shapes/shapes.hpp"
#include "support/catch.hpp"
#include "support/compare.hpp"
#include "support/hosts.hpp"

#include <orrery/orrery.hpp>

#include <limits>
#include <mutex>
#include <optional>
#include <vector>

namespace orrery::test {

inline constexpr float not_a_number = std::numeric_limits<float>::quiet_NaN();
inline constexpr float infinity = std::numeric_limits<float>::infinity();
inline constexpr double pi = 3.141592653589793;
inline const glm::mat4 identity_matrix{1.0F};
inline const auto no_turn = glm::identity<glm::quat>();

/// Rotations by degrees.
glm::quat rx(double degrees);
glm::quat ry(double degrees);
glm::quat rz(double degrees);

/// In the order in which quaternions are usually written.
glm::quat xyzw(float x, float y, float z, float w);

Transform at(float x, float y = 0, float z = 0);
Transform scaled(float x, float y, float z);

/// T * R * S by glm, in double precision.
glm::dmat4 reference_matrix(const Transform& transform);

/// The identity, but that y leans towards x.
glm::mat4 shear_matrix();

std::vector<Node> listed(const NodeRange& range);
std::vector<Node> sorted(std::span<const Node> nodes);

std::vector<Node> create_shape(Hierarchy& scene, const shapes::Shape& shape);

/// The same nodes, each made by a `create` of its own.
std::vector<Node> create_singly(Hierarchy& scene, const shapes::Shape& shape, Node parent = {});

/// A hierarchy whose refusals are recorded.
class SceneFixture {
    std::mutex mutex_;

public:
    std::vector<Refusal> refusals;
    Hierarchy scene;

    explicit SceneFixture(Options options = {});

    Node dead_node();

    /// Whether `status` names `error` and `node`, and the handler was told just that since the last
    /// look.
    Verdict refused(const Status& status, Error error, std::optional<Node> node = {});

    /// The same for a call that returns a handle, which must be false and not null.
    Verdict refused(Node made, Error error);

    /// These read the world, update and read it again, and also fail if the bits differ.
    Verdict has_world(Node node, const glm::dmat4& expected, double tolerance = 1e-5);
    Verdict stands_at(Node node, const glm::dvec3& expected, double tolerance = 1e-5);

private:
    Verdict update_keeps_world(Node node);
};

struct MeteredFixture {
    MeteredAllocator allocator;
    InlineExecutor executor;
    SceneFixture fixture{{.executor = &executor, .allocator = &allocator}};
    Hierarchy& scene = fixture.scene;
};

}  // namespace orrery::test
