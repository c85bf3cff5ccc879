// The body of a hierarchy's archive. A node's position is its place in the four columns, which list
// parents before their children, and siblings in their order.
//
//     summary | generations | indices | parents | user values | locals | details
#pragma once

#include "archive/envelope.hpp"
#include "hierarchy/locals/locals.hpp"

namespace orrery::detail {

inline constexpr ArchiveKind scene_archive{{'T', 'R', 'E', 'E'}, 1};

struct SceneSummary {
    std::uint32_t index_count = 0;
    std::uint32_t nodes = 0;
    std::uint32_t fresh_generation = 0;
    std::uint32_t large_world = 0;
    std::uint64_t ticks = 0;
    Double3 origin{};
};

static_assert(sizeof(SceneSummary) == 48 && sizeof(Trs) == 40 && sizeof(Basis) == 72 &&
              sizeof(PreciseLocal) == 56);

/// The flags of a detail. They are not the `traits`, which are free to change.
namespace saved {
inline constexpr std::uint32_t precise = 1, remainder = 2;
inline constexpr std::uint32_t own_translation = 4, own_rotation = 8, own_scale = 16;
inline constexpr std::uint32_t disabled = 32;
inline constexpr std::uint32_t jumps = 64;
inline constexpr std::uint32_t latest = 128;    ///< The last tick is not the local.
inline constexpr std::uint32_t previous = 256;  ///< The tick before is not the last tick.
inline constexpr std::uint32_t all = 511;
}  // namespace saved

/// A node's local at one tick, which has no remainder of its own.
struct TickLocal {
    Trs trs{};
    PreciseLocal precise{};  ///< As it is here, unless the node is precise.
};
static_assert(sizeof(TickLocal) == sizeof(Trs) + sizeof(PreciseLocal));

}  // namespace orrery::detail
