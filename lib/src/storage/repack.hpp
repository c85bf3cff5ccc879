#pragma once

#include "storage/storage.hpp"

#include <cstdint>

namespace orrery::detail {

/// Is told what a repacking has done, for the sake of all that is not kept by slot.
class RepackListener {
public:
    /// The node now lies in another slot.
    virtual void relocate(std::uint32_t node, std::uint32_t slot) = 0;

    /// The worlds of the tile have been overwritten, and must be computed again.
    virtual void recompute(std::uint32_t tile) = 0;

protected:
    ~RepackListener() = default;
};

/// Replaces `tile` by one or more with no holes. Without memory it stays as it is.
void repack(Storage& storage, Allocator& allocator, RepackListener& listener, std::uint32_t tile);

}  // namespace orrery::detail
