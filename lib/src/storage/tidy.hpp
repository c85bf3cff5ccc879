#pragma once

#include "storage/storage.hpp"

#include <cstddef>
#include <cstdint>

namespace orrery::detail {

/// What tidying needs from the owner of the storage.
class Owner {
public:
    /// The node now lies in another slot.
    virtual void relocate(std::uint32_t node, std::uint32_t slot) = 0;

    /// The worlds of the tile have been overwritten, and must be computed again.
    virtual void recompute(std::uint32_t tile) = 0;

protected:
    ~Owner() = default;
};

/// Cuts up the edited tiles that have grown too large, closes the holes of those that have many,
/// and merges the small ones. Stops once it has moved `budget` nodes, and returns how many it
/// moved. The storage must have no marks. Without memory a tile stays as it is: slower, but no less
/// correct.
std::size_t tidy(Storage& storage, Allocator& allocator, std::size_t budget, Owner& owner);

}  // namespace orrery::detail
