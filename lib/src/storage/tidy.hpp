#pragma once

#include "storage/repack.hpp"

#include <cstddef>

namespace orrery::detail {

/// Tidying keeps the groups in use within this share more than the most nodes that there have been,
/// beside the holes of the trunk, of the open tiles and of those beyond `dense_height`.
inline constexpr std::size_t nodes_per_hole = 19;

struct Tidied {
    std::size_t moved = 0;
    bool newly_refused = false;  ///< Memory has run out, and had not before.
};

/// Repacks the edited tiles that have grown too large, have many holes or are out of order, and
/// merges those that are too small to pack well. It moves a few nodes for each of `edits`, and one
/// tile in any case. For order it moves one for every few dozen of `swept`, the nodes that
/// were just computed. `size` is the number of nodes. The storage must have no marks.
///
/// Without memory a tile stays as it is: slower, but no less correct. It is tried again once the
/// allocator grants what it has refused.
Tidied tidy(Storage& storage, RepackHost& host, std::size_t size, std::size_t edits,
            std::size_t swept);

}  // namespace orrery::detail
