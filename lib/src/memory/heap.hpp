#pragma once

#include <orrery/allocator.hpp>

#include <cstddef>

namespace orrery::detail {

/// `allocator`, or the C++ heap if that is null.
Allocator& or_heap(Allocator* allocator);

}  // namespace orrery::detail
