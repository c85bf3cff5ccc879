#include "support/compare.hpp"

#include <array>
#include <bit>
#include <cmath>
#include <sstream>

namespace orrery {

std::ostream& operator<<(std::ostream& out, Node node) {
    return out << "node " << node.index() << '/' << (node.bits() >> 32);
}

std::ostream& operator<<(std::ostream& out, Error error) { return out << describe(error); }

std::ostream& operator<<(std::ostream& out, const Status& status) {
    return out << status.error << " (entry " << status.index << ", " << status.node << ')';
}

}  // namespace orrery

namespace orrery::test {
namespace {

using Elements = std::span<const double>;

std::array<double, 16> elements_of(const glm::dmat4& matrix) {
    return std::bit_cast<std::array<double, 16>>(matrix);
}

Verdict difference(Elements actual, Elements expected, double tolerance) {
    std::ostringstream text;
    text.precision(14);
    for (const double value : actual) {
        text << value << ' ';
    }
    text << "\nis not within " << tolerance << " of\n";
    for (const double value : expected) {
        text << value << ' ';
    }
    return {text.str()};
}

Verdict compare_elements(Elements actual, Elements expected, double tolerance) {
    for (std::size_t i = 0; i < actual.size(); ++i) {
        if (!(std::abs(actual[i] - expected[i]) <= tolerance)) {
            return difference(actual, expected, tolerance);
        }
    }
    return {};
}

void add_node(Hash& hash, const Hierarchy& scene, Node node) {
    hash.add(node);
    hash.add(scene.parent(node));
    hash.add(scene.depth(node));
    hash.add(scene.user_value(node));
    hash.add(scene.inherit(node));
    hash.add(scene.local(node));
    hash.add(scene.local_matrix(node));
    hash.add(scene.precise_translation(node));
    hash.add(scene.precise_rotation(node));
    hash.add(scene.world(node));
    hash.add(scene.last_world(node));
    hash.add(scene.interpolated_world(node, 0.25F));
}

}  // namespace

std::ostream& operator<<(std::ostream& out, const Verdict& verdict) {
    return out << (verdict ? "true" : verdict.fault);
}

Verdict close_to(const glm::dvec3& actual, const glm::dvec3& expected, double tolerance) {
    return compare_elements(std::array{actual.x, actual.y, actual.z},
                            std::array{expected.x, expected.y, expected.z}, tolerance);
}

Verdict close_to(const glm::dmat4& actual, const glm::dmat4& expected, double tolerance) {
    return compare_elements(elements_of(actual), elements_of(expected), tolerance);
}

Verdict same_turn(const glm::dquat& actual, const glm::dquat& expected, double tolerance) {
    const glm::dquat nearer = glm::dot(actual, expected) < 0 ? -expected : expected;
    return compare_elements(std::array{actual.x, actual.y, actual.z, actual.w},
                            std::array{nearer.x, nearer.y, nearer.z, nearer.w}, tolerance);
}

Verdict same_bits(const glm::mat4& actual, const glm::mat4& expected) {
    using Bits = std::array<std::uint32_t, 16>;
    return std::bit_cast<Bits>(actual) == std::bit_cast<Bits>(expected)
               ? Verdict{}
               : difference(elements_of(actual), elements_of(expected), 0);
}

bool is_finite(const glm::dmat4& matrix) {
    bool finite = true;
    for (const double value : elements_of(matrix)) {
        finite = finite && std::isfinite(value);
    }
    return finite;
}

Verdict is_sound(const Hierarchy& scene) {
    const char* fault = scene.validate();
    return {fault == nullptr ? "" : fault};
}

std::uint64_t fingerprint(const Hierarchy& scene) {
    Hash hash;
    hash.add(scene.size());
    hash.add(scene.level_count());
    hash.add(scene.origin());
    for (const Node root : scene.roots()) {
        add_node(hash, scene, root);
        for (const Node node : scene.descendants(root)) {
            add_node(hash, scene, node);
        }
    }
    return hash.value();
}

}  // namespace orrery::test
