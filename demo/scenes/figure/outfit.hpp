// What figures look like. Their blocks are not nodes: each is fixed in the space of a node.
#pragma once

#include "framework/block.hpp"
#include "scenes/figure/body.hpp"
#include "scenes/figure/clips.hpp"

#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <vector>

namespace demo {

/// Levels of detail: `finest` has fingers, `fine` shoes, and `speck` only a body and a head.
enum class Detail : std::uint8_t { finest, fine, plain, coarse, speck };
inline constexpr std::size_t detail_count = 5;

enum class Prop : std::uint8_t {
    nothing,
    balloon,
    parasol,
    flag,
    flowers,
    basket,
    suitcase,
    crate
};
inline constexpr std::array prop_names{"nothing", "balloon", "parasol",  "flag",
                                       "flowers", "basket",  "suitcase", "crate"};

/// The `Block::part` that is not a joint: the node of what the figure carries, which stands upright
/// in its hand.
inline constexpr std::uint8_t prop_part = body::joint_count;

struct Outfit {
    Prop prop = Prop::nothing;
    Gesture gesture = Gesture::wave;
    std::array<std::vector<Block>, detail_count> levels;

    const std::vector<Block>& blocks(Detail detail) const {
        return levels[static_cast<std::size_t>(detail)];
    }
};

/// Skin, hair, clothes and hat all follow from `seed`, but for a `shirt` that is given.
Outfit make_outfit(std::uint64_t seed, Prop prop, std::optional<Colour> shirt = {});

}  // namespace demo
