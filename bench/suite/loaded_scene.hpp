#pragma once

#include "peers/peer.hpp"
#include "shapes/shapes.hpp"

#include <orrery/hierarchy.hpp>
#include <orrery/result.hpp>

#include <cstddef>
#include <stdexcept>
#include <utility>
#include <vector>

namespace bench {

/// Throws if a call was refused: a refusal is quick, and would make the time look better.
void require(orrery::Status status);

/// Throws if the asset could not be made.
template <class Asset>
Asset value_of(orrery::Result<Asset> result) {
    if (!result) {
        throw std::runtime_error(result.message());
    }
    return *std::move(result);
}

Local plain_local(const orrery::Transform& local);
orrery::Transform to_transform(const Local& local);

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
