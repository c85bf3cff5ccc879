#include "framework/canvas.hpp"

#include "framework/angles.hpp"
#include "framework/timings.hpp"

#include <algorithm>
#include <limits>

namespace demo {
namespace {

constexpr float never = std::numeric_limits<float>::max();

/// The distance along a ray at which the ray enters a solid's box. A box with no volume is never
/// hit.
float distance_to_box(const Solid& solid, const glm::vec3& eye, const glm::vec3& ray) {
    const glm::mat4 to_local = glm::inverse(
        glm::transpose(glm::mat4(solid.rows[0], solid.rows[1], solid.rows[2], {0, 0, 0, 1})));
    const glm::vec3 start(to_local * glm::vec4(eye, 1));
    const glm::vec3 step(to_local * glm::vec4(ray, 0));
    const glm::vec3 low = (-0.5F - start) / step;
    const glm::vec3 high = (0.5F - start) / step;
    const glm::vec3 entries = glm::min(low, high);
    const glm::vec3 exits = glm::max(low, high);
    const float entry = std::max({entries.x, entries.y, entries.z});
    return entry > 0 && entry <= std::min({exits.x, exits.y, exits.z}) ? entry : never;
}

/// The node with the lowest score of those offered.
struct BestPick {
    orrery::Node node;
    float score = never;

    void offer(orrery::Node candidate, float candidate_score) {
        if (candidate && candidate_score < score) {
            node = candidate;
            score = candidate_score;
        }
    }
};

}  // namespace

void Canvas::begin(const View& frame_view) {
    view = frame_view;
    environment = {};
    backdrop.reset();
    globes.clear();
    glows.clear();
    lines.clear();
    overlay_lines.clear();
    labels.clear();
    passes.clear();
    output_milliseconds = 0;
    targets_.clear();
    for (SolidBatch& solid_batch : batches_) {
        solid_batch.solids.clear();
        solid_batch.nodes.clear();
    }
}

void Canvas::add_solids(const orrery::Hierarchy& hierarchy, std::span<const orrery::Node> nodes,
                        orrery::Strided<Colour> colours, Shape shape) {
    SolidBatch& to = batches_[static_cast<std::size_t>(shape)];
    const std::size_t first = to.solids.size();
    to.nodes.insert(to.nodes.end(), nodes.begin(), nodes.end());
    to.solids.resize(to.nodes.size());

    const std::span added = std::span(to.solids).subspan(first);
    {
        const Stopwatch watch(output_milliseconds);
        hierarchy.write_worlds(nodes, {.bytes = std::as_writable_bytes(added),
                                       .stride = sizeof(Solid),
                                       .format = orrery::MatrixFormat::rows_3x4});
    }
    for (std::size_t i = 0; i < added.size(); ++i) {
        added[i].colour = colours[i];
        if (!hierarchy.alive(nodes[i])) {
            added[i].rows = {};
        }
    }
}

void Canvas::add_solid(const glm::mat4& world, Colour colour, Shape shape, orrery::Node node) {
    SolidBatch& to = batches_[static_cast<std::size_t>(shape)];
    const glm::mat4 rows = glm::transpose(world);
    to.solids.push_back({{rows[0], rows[1], rows[2]}, colour});
    to.nodes.push_back(node);
}

void Canvas::add_line(const glm::vec3& from, const glm::vec3& to, Colour colour) {
    lines.insert(lines.end(), {{from, colour}, {to, colour}});
}

void Canvas::add_overlay_line(const glm::vec3& from, const glm::vec3& to, Colour colour) {
    overlay_lines.insert(overlay_lines.end(), {{from, colour}, {to, colour}});
}

void Canvas::add_ring(const glm::mat4& world, Colour colour) {
    const glm::vec3 centre(world[3]);
    const float radius = std::max(glm::length(world[0]), glm::length(world[2]));
    if (!view.sees(centre, radius)) {
        return;
    }
    // Enough segments that none strays half a pixel from the circle.
    const int segments =
        static_cast<int>(std::fmin(8 + 4 * std::sqrt(view.pixels(centre, radius)), 128));
    const auto point = [&](int step) {
        const float angle = full_turn * static_cast<float>(step) / static_cast<float>(segments);
        return glm::vec3(world * glm::vec4(std::cos(angle), 0, std::sin(angle), 1));
    };
    for (int step = 0; step < segments; ++step) {
        add_line(point(step), point(step + 1), colour);
    }
}

void Canvas::add_axes(const glm::mat4& world, float length) {
    constexpr std::array colours{rgb(0xFF5A5F), rgb(0x6BE675), rgb(0x5AA2FF)};
    const glm::vec3 origin(world[3]);
    for (int axis = 0; axis < 3; ++axis) {
        const glm::vec3 direction(world[axis]);
        if (const float scale = glm::length(direction); scale > 0) {
            add_overlay_line(origin, origin + direction * (length / scale), colours[axis]);
        }
    }
}

void Canvas::add_target(orrery::Node node, const glm::vec3& centre, float radius) {
    targets_.push_back({node, centre, radius});
}

orrery::Node Canvas::pick(const glm::vec2& pixel) const {
    const glm::vec3 ray = view.ray(pixel);
    BestPick under;
    BestPick beside{{}, view.size.y / 60};

    const auto offer_sphere = [&](orrery::Node node, const glm::vec3& centre, float radius) {
        if (const std::optional<glm::vec2> seen = view.pixel_of(centre)) {
            const float gap = glm::distance(*seen, pixel) - view.pixels(centre, radius);
            if (gap < 0) {
                under.offer(node, glm::distance(centre, view.eye) - radius);
            }
            beside.offer(node, gap);
        }
    };
    for (const Target& target : targets_) {
        offer_sphere(target.node, target.centre, target.radius);
    }
    for (const Globe& globe : globes) {
        const glm::mat4 world(globe.world);
        offer_sphere(globe.node, world[3], glm::length(world[0]));
    }
    for (const SolidBatch& solid_batch : batches_) {
        for (std::size_t i = 0; i < solid_batch.solids.size(); ++i) {
            under.offer(solid_batch.nodes[i],
                        distance_to_box(solid_batch.solids[i], view.eye, ray));
        }
    }
    return under.node ? under.node : beside.node;
}

}  // namespace demo
