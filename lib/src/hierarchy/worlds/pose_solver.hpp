#pragma once

#include "hierarchy/locals/values.hpp"
#include "hierarchy/scene.hpp"

#include <cstdint>

namespace orrery::detail {

/// The values of a call of `set_world_poses`.
struct WorldPoses {
    Values positions, rotations;
    bool unit = false;  ///< No rotation has to be normalised.

    Float3 position(std::size_t entry) const { return read<Float3>(address(positions, entry)); }
    Quat rotation(std::size_t entry) const {
        return read_rotation<float>(address(rotations, entry), rotations.w_first);
    }
};

/// Of a batch's faults, the one that counts: the nearest to a root, and then the first in the
/// batch. Threads may report at once.
class FirstFault {
public:
    void report(std::uint32_t depth, std::uint32_t entry, Error error) {
        relaxed::lower(key_, std::uint64_t{depth} << 40 | std::uint64_t{entry} << 8 |
                                 static_cast<std::uint8_t>(error));
    }

    Status status(std::span<const Node> nodes) const {
        const auto entry = static_cast<std::uint32_t>(key_ >> 8);
        return key_ == none ? Status{}
                            : Status{static_cast<Error>(key_ & 0xFF), entry, nodes[entry]};
    }

private:
    static constexpr std::uint64_t none = ~std::uint64_t{0};

    std::uint64_t key_ = none;
};

// Each of these takes one tile of `scene.poses`. Threads may take distinct tiles at once.

/// Finds the new locals, and changes nothing but the working space. The trunk comes first.
void solve_tile(Scene& scene, const WorldPoses& poses, PosedTile& part, FirstFault& fault);

/// Stores and marks them. The side records must have room.
void commit_tile(Scene& scene, const PosedTile& part);

}  // namespace orrery::detail
