#pragma once

#include <cstdint>

namespace orrery {

/// Shows Orrery's work in the host's profiler. It must outlive the hierarchies and forests that use
/// it.
///
/// Each call that works on many nodes is a zone on the calling thread, such as "Orrery update" or
/// "Orrery advance". Each thread's share of a parallel step is a zone named "Orrery task".
/// Zones nest, and end on the thread where they began. Several threads call these functions at
/// once, and neither function may use the hierarchy.
class Profiler {
public:
    virtual ~Profiler() = default;

    /// `name` is static text, so it may be kept. The result goes to `end_zone`.
    virtual std::uint64_t begin_zone(const char* name) noexcept = 0;

    virtual void end_zone(std::uint64_t zone) noexcept = 0;
};

}  // namespace orrery
