#pragma once

#include "peers/peer.hpp"
#include "shapes/shapes.hpp"

#include <orrery/hierarchy.hpp>

#include <cstddef>
#include <vector>

namespace bench {

/// Throws if a call was refused: a refusal is quick, and would make the time look better.
void require(orrery::Status status);

/// Throws unless the update computed exactly `nodes` nodes.
void require_updated(const orrery::Statistics& statistics, std::size_t nodes);

/// A shape in a `Hierarchy`, after its first update. This is Orrery as a `Peer`.
class LoadedScene final : public Peer {
public:
    explicit LoadedScene(const orrery::shapes::Shape& shape,
                         const orrery::Options& options = {.threads = 1});

    void set_threads(std::size_t threads) override { hierarchy.set_threads(threads); }
    void set_root_translations(const std::vector<Vector>& translations) override;
    void set_rotations(const std::vector<Rotation>& rotations) override;

    /// Throws unless every node was computed.
    void update() override;

    std::optional<Matrix> world(std::uint32_t node) const override;

    orrery::Hierarchy hierarchy;
    std::vector<orrery::Node> nodes;  ///< In the order of the shape.
    std::vector<orrery::Node> roots;
    orrery::Statistics statistics;  ///< Of the latest `update`.
};

}  // namespace bench
