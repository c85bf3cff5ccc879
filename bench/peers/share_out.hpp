#pragma once

#include <cstddef>
#include <functional>

namespace bench {

/// Calls `body(begin, end)` for equal shares of the range, on up to `threads` of oneTBB's threads.
/// The shares have at least `grain` items, and each goes to the same thread from call to call.
void share_out(std::size_t threads, std::size_t begin, std::size_t end, std::size_t grain,
               const std::function<void(std::size_t, std::size_t)>& body);

}  // namespace bench
