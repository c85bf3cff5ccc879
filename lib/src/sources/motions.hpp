// The state behind `Orbits`.
#pragma once

#include "sources/circle_list.hpp"

#include <algorithm>

namespace orrery::detail {

struct Motions {
    /// Float, then precise.
    CircleList spins[2] = {{true, false}, {true, true}},
               orbits[2] = {{false, false}, {false, true}};
    std::size_t size = 0;

    /// The scene in which all the nodes were last found alive, which is never followed, and when.
    std::pair<const Scene*, std::uint64_t> checked{};

    /// The node that is bound under this index, which may be of an older generation.
    Node node(std::uint32_t index) const {
        return Node::from_bits(
            std::max({spins[0].node(index).bits(), spins[1].node(index).bits(),
                      orbits[0].node(index).bits(), orbits[1].node(index).bits()}));
    }

    void remove(std::uint32_t index) {
        size -= node(index) ? 1 : 0;
        for (int precise = 0; precise < 2; ++precise) {
            spins[precise].remove(index);
            orbits[precise].remove(index);
        }
    }
};

/// Gives the list its `Motions`, unless it has them or there is no memory.
[[nodiscard]] bool make_motions(MotionList& list);

}  // namespace orrery::detail
