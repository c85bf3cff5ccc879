#pragma once

#include "storage/outline.hpp"
#include "storage/storage.hpp"

#include <cstdint>
#include <optional>
#include <span>

namespace orrery::detail {

/// What a repacking needs of the storage's owner.
class RepackHost {
public:
    virtual Allocator& allocator() = 0;

    /// Working space for `size` nodes, which are no more than the storage holds.
    virtual std::span<OutlineEntry> outline_space(std::size_t size) = 0;

    /// The node now lies in another slot, or in a block that is no longer lined.
    virtual void relocate(std::uint32_t node, std::uint32_t slot) = 0;

    /// The worlds of the tile have been overwritten, and must be computed again.
    virtual void recompute(std::uint32_t tile) = 0;

protected:
    ~RepackHost() = default;
};

/// Replaces `tile` by one or more packed ones. Without memory the tile stays as it is, and this
/// returns the room in all that was refused.
std::optional<Room> repack(Storage& storage, RepackHost& host, std::uint32_t tile);

}  // namespace orrery::detail
