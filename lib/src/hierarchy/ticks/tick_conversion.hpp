#pragma once

#include "hierarchy/locals/locals.hpp"

namespace orrery::detail {

/// For a node that is about to move under the slot `parent` keeping its world, and to have `local`
/// there: makes its last two ticks give the worlds that they gave under its old parent.
class TickConversion {
public:
    TickConversion(const Scene& scene, std::uint32_t slot, std::uint32_t parent,
                   const Local& local);

    /// Once the node has moved, and has its new local.
    void apply(Scene& scene, std::uint32_t index) const;

private:
    std::optional<Local> ticks_[2];
};

}  // namespace orrery::detail
