#pragma once

#include "harness/case.hpp"
#include "shapes/shapes.hpp"

#include <orrery/hierarchy.hpp>

#include <memory>
#include <vector>

namespace bench {

/// A hierarchy that is built up and torn down piece by piece. Each call throws if it is refused.
class StressScene {
public:
    explicit StressScene(const orrery::Options& options = {.threads = 1}) : hierarchy(options) {}

    /// These return the nodes in the order of the shape. The second makes them one by one.
    std::vector<orrery::Node> load(const orrery::shapes::Shape& shape, orrery::Node parent = {});
    std::vector<orrery::Node> spawn(const orrery::shapes::Shape& shape, orrery::Node parent = {});

    /// Gives the nodes a place that they did not have at the last call.
    void move(std::span<const orrery::Node> nodes);

    orrery::Hierarchy hierarchy;

private:
    glm::vec3 place_{0, 2, 3};
};

/// Moves every root that the scene has now, and updates. Reports the counter "batches".
Workload full_update(const std::shared_ptr<StressScene>& scene, std::size_t threads = 1);

}  // namespace bench
