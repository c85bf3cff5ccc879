// What the kernels that work in double precision read and write.
#pragma once

#include "kernels/blocks.hpp"

#include <array>
#include <cstdint>

namespace orrery::detail {

/// A double world, as the kernels gather it.
struct PackedWorld {
    double rows[3][4] = {{1, 0, 0, 0}, {0, 1, 0, 0}, {0, 0, 1, 0}};
    DoubleQuat rotation{};
    std::uint64_t mirrored =
        0;  ///< A bit for each of x, y and z whose scales come to a minus sign.
};

inline constexpr PackedWorld identity_world{};

/// By lane. A kernel also reads those of lanes that it was not asked for.
using ParentWorlds = std::array<const PackedWorld*, block_size>;

inline constexpr ParentWorlds no_parents = [] {
    ParentWorlds parents{};
    parents.fill(&identity_world);
    return parents;
}();

/// The double worlds to compose in one block. None of the nodes is precise or has a remainder.
struct DoubleWork {
    ParentWorlds parents = no_parents;

    /// By lane: where the worlds of the `stored` lanes go. The others are not looked at.
    std::array<PackedWorld*, block_size> places;
    Lanes stored = 0;

    /// The lanes whose float worlds go to `worlds`, relative to `origin`.
    Lanes shown = 0;
    WorldBlock* worlds = nullptr;
    Double3 origin{};

    Lanes roots = 0;
    Lanes own_translation = 0, own_rotation = 0, own_scale = 0;
};

/// The world poses to solve for in one block. None of the slots is special.
struct SolveWork {
    ParentWorlds parents = no_parents;

    // By lane. The fourth number of a position is not used.
    alignas(64) float positions[block_size][4] = {};  ///< Relative to `origin`.
    alignas(64) Quat rotations[block_size] = {};      ///< Already admitted.
    Double3 origin{};

    /// A lane whose translation would be this long is declined.
    double reach = 0;

    Lanes lanes = 0;
    Lanes in_place = 0;  ///< Those that keep their translations.
    Lanes roots = 0;
};

struct SolveOutcome {
    Lanes changed = 0;

    /// Left as they were, because they lie out of reach or their parents are nearly flat.
    Lanes declined = 0;
};

}  // namespace orrery::detail
