// One scene of objects three times over: for the C++ API, for the C API and for plain glm.

#pragma once

#include "calls/plain_graph.hpp"
#include "harness/case.hpp"

#include <orrery/orrery.h>
#include <orrery/orrery.hpp>

#include <memory>

namespace bench {

enum class Caller : std::uint8_t { cpp, c, glm };

struct CallStage {
    /// With `edits_pending`, the root of one object in eight has moved since the update.
    CallStage(std::size_t size, bool edits_pending);

    /// Back to the scene as it was made.
    void reset(Caller caller);

    /// Updates, makes the edits that are to be pending, and goes on to other values.
    void prepare(Caller caller);

    using CScene = std::unique_ptr<OrreryHierarchy, decltype(&orrery_hierarchy_destroy)>;

    orrery::Hierarchy scene{{.threads = 1}}, made{{.threads = 1}};
    CScene c_scene, c_made;
    PlainGraph plain, plain_made;
    std::vector<orrery::Node> nodes;  ///< The same handles serve in both hierarchies.

    /// The nodes that single calls go to, in no order. There are always 1,000.
    std::vector<std::size_t> visits;

    /// Two sets of a value for each node, of which `side` is the start of the one in use.
    std::vector<orrery::Transform> values;
    std::vector<OrreryTransform> c_values;
    std::vector<glm::mat4> matrices;
    std::size_t side = 0;

    std::vector<glm::mat4> out;
    bool edited;
};

/// Every call, for each caller, on a scene of this size.
std::vector<Case> call_cases(std::size_t size, bool edits_pending);

}  // namespace bench
