// The default handler, for the C API, which has refusals of its own to report beside a hierarchy's.
#pragma once

#include <orrery/detail/export.hpp>
#include <orrery/node.hpp>

#include <atomic>
#include <cstdint>

namespace orrery::detail {

/// Counts a refusal in `refusals`, and writes it to stderr: less often as they mount up.
ORRERY_API void print_refusal(std::atomic<std::uint64_t>& refusals, const char* call, Node node,
                              std::uint32_t index, const char* cause) noexcept;

}  // namespace orrery::detail
