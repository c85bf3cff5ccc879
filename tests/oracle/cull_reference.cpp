#include "oracle/cull_reference.hpp"

#include <glm/ext/matrix_clip_space.hpp>

#include <algorithm>
#include <array>
#include <cmath>
#include <string>

namespace orrery::test {
namespace {

/// Each is not negative, as a function of a point in clip space, on the inner side of its plane.
std::array<glm::dvec4, 6> clip_tests(DepthRange range) {
    return {{{1, 0, 0, 1},
             {-1, 0, 0, 1},
             {0, 1, 0, 1},
             {0, -1, 0, 1},
             {0, 0, 1, range == DepthRange::zero_to_one ? 0 : 1},
             {0, 0, -1, 1}}};
}

/// The greatest value of a linear function over a bound.
double greatest(const glm::dvec4& function, const BoundingBox& box) {
    double most = -HUGE_VAL;
    for (const float x : {box.min.x, box.max.x}) {
        for (const float y : {box.min.y, box.max.y}) {
            for (const float z : {box.min.z, box.max.z}) {
                most = std::max(most, glm::dot(function, glm::dvec4(x, y, z, 1)));
            }
        }
    }
    return most;
}

double greatest(const glm::dvec4& function, const BoundingSphere& sphere) {
    const glm::dvec3 slope(function);
    const glm::dvec3 uphill = slope == glm::dvec3(0) ? slope : glm::normalize(slope);
    return glm::dot(function,
                    glm::dvec4(glm::dvec3(sphere.center) + uphill * double{sphere.radius}, 1));
}

glm::dvec3 farthest(const BoundingBox& box) {
    return glm::max(glm::abs(box.min), glm::abs(box.max));
}

glm::dvec3 farthest(const BoundingSphere& sphere) {
    return glm::dvec3(glm::abs(sphere.center)) + double{sphere.radius};
}

enum class Sight : std::uint8_t { seen, unseen, either };

template <class Bound>
Sight sight_of(const glm::dmat4& world, const Bound& bound, const CullView& view) {
    if (!is_finite(world)) {
        return Sight::seen;
    }
    const glm::dvec4 far_point(farthest(bound), 1);
    double size = 0;
    for (int column = 0; column < 4; ++column) {
        size += far_point[column] * glm::dot(glm::abs(world[column]), glm::dvec4(1, 1, 1, 0));
    }
    Sight sight = Sight::seen;
    for (const glm::dvec4& test : clip_tests(view.depth_range)) {
        const glm::dvec4 plane = test * glm::dmat4(view.view_projection);
        const double inside = greatest(plane * world, bound);
        const double rounding =
            4e-6 * (glm::length(glm::dvec3(plane)) * (size + 1e-12) + std::abs(plane.w));
        // Past this size the squares of floats overflow, and less may be culled.
        if (inside < -rounding && size < 1e18) {
            return Sight::unseen;
        }
        sight = inside < 0 ? Sight::either : sight;
    }
    return sight;
}

template <class Bound>
Verdict judge_culling(const Hierarchy& scene, std::span<const Node> nodes, Strided<Bound> bounds,
                      const CullView& view, const Visible& visible) {
    if (!visible) {
        return {visible.status.message()};
    }
    if (visible.nodes.size() != visible.count || visible.positions.size() != visible.count) {
        return {"the lists are not as long as the count"};
    }
    std::vector<glm::mat4> worlds(nodes.size());
    scene.write_worlds(nodes, matrix_buffer(worlds), {view.fraction, view.relative_to});
    std::size_t next = 0;
    for (std::size_t i = 0; i < nodes.size(); ++i) {
        const bool kept = next < visible.count && visible.positions[next] == i;
        if (kept && visible.nodes[next++] != nodes[i]) {
            return {"entry " + std::to_string(i) + " is listed with another node"};
        }
        const Sight sight =
            scene.active(nodes[i]) ? sight_of(worlds[i], bounds[i], view) : Sight::unseen;
        if (sight == (kept ? Sight::unseen : Sight::seen)) {
            return {"entry " + std::to_string(i) + (kept ? " is kept" : " is lost")};
        }
    }
    return {next == visible.count ? "" : "the positions do not rise"};
}

}  // namespace

CullView random_view(Random& random, float reach) {
    const float near = random.between(0.01F, 0.1F) * reach, far = random.between(1, 3) * reach;
    const float side = random.between(0.4F, 1.5F), top = random.between(0.4F, 1.5F);
    glm::mat4 projection = glm::frustumRH_ZO(-near, side * near, -near, top * near, near, far);
    if (const std::uint32_t kind = random.below(3); kind == 0) {
        projection = glm::orthoRH_ZO(-reach, side * reach, -reach, top * reach, near, far);
    } else if (kind == 1) {
        projection[2][2] = -1;  // No far plane.
        projection[3][2] = -near;
    }
    const bool reversed = random.below(2) == 0, from_zero = random.below(2) == 0;
    const float mirror = random.below(2) == 0 ? -1 : 1;
    for (int column = 0; column < 4; ++column) {
        glm::vec4& clip = projection[column];
        clip.y *= mirror;
        clip.z = reversed ? clip.w - clip.z : clip.z;
        clip.z = from_zero ? clip.z : 2 * clip.z - clip.w;
    }
    const Transform eye{random.vector(-reach, reach), random.rotation()};
    return {projection * to_matrix(eye),
            from_zero ? DepthRange::zero_to_one : DepthRange::minus_one_to_one};
}

BoundingSphere random_sphere(Random& random) {
    return {random.vector(-1, 1), std::max(random.between(-0.2F, 1), 0.0F)};
}

BoundingBox random_box(Random& random) {
    const glm::vec3 corner = random.vector(-2, 1);
    return {corner, corner + glm::max(random.vector(-0.4F, 2), 0.0F)};
}

Verdict is_culled_right(const Hierarchy& scene, std::span<const Node> nodes,
                        Strided<BoundingSphere> bounds, const CullView& view,
                        const Visible& visible) {
    return judge_culling(scene, nodes, bounds, view, visible);
}

Verdict is_culled_right(const Hierarchy& scene, std::span<const Node> nodes,
                        Strided<BoundingBox> bounds, const CullView& view, const Visible& visible) {
    return judge_culling(scene, nodes, bounds, view, visible);
}

}  // namespace orrery::test
