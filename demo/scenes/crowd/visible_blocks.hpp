#pragma once

#include "framework/canvas.hpp"
#include "scenes/crowd/crowd_figures.hpp"

#include <array>
#include <cstddef>
#include <optional>
#include <span>
#include <vector>

namespace demo {

/// A block and the world of its node, as the GPU reads them.
struct PlacedBlock {
    std::array<glm::vec4, 3> rows{{{1, 0, 0, 0}, {0, 1, 0, 0}, {0, 0, 1, 0}}};
    Block block{};
};

/// Blocks, and the node of each, from which `Hierarchy::write_worlds` fills its `rows`.
struct BlockList {
    std::vector<PlacedBlock> blocks;
    std::vector<orrery::Node> nodes;
};

/// The blocks of the figures that are on screen. A figure that looks small has fewer blocks, and
/// its shadow has fewer still.
class VisibleBlocks {
public:
    /// Also lets the user click on those figures. `fraction` is as in `orrery::WorldView`.
    void gather(const orrery::Hierarchy& scene, std::span<const Person> people,
                std::optional<float> fraction, Canvas& canvas);

    BlockList bodies;
    BlockList shadows;
    std::size_t figures = 0;

private:
    std::vector<orrery::Node> pelvises_;  ///< One for each person.
    std::vector<orrery::Node> visible_pelvises_;
    std::vector<std::uint32_t> visible_people_;
    std::vector<glm::mat4> worlds_;
};

}  // namespace demo
