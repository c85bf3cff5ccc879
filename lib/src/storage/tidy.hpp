#pragma once

#include "storage/repack.hpp"

#include <cstddef>

namespace orrery::detail {

/// Cuts up the edited tiles that have grown too large, closes the holes of those that have many,
/// and merges the small ones. Stops once it has moved `budget` nodes, and returns how many it
/// moved. The storage must have no marks. Without memory a tile stays as it is: slower, but no less
/// correct.
std::size_t tidy(Storage& storage, Allocator& allocator, std::size_t budget,
                 RepackListener& listener);

}  // namespace orrery::detail
