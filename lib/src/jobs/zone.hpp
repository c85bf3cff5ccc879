#pragma once

#include <orrery/profiler.hpp>

#include <cstdint>

namespace orrery::detail {

/// For its lifetime, a zone in the host's profiler, if there is one.
class Zone {
public:
    Zone(Profiler* profiler, const char* name) : profiler_(profiler) {
        if (profiler_ != nullptr) [[unlikely]] {
            zone_ = profiler_->begin_zone(name);
        }
    }

    ~Zone() {
        if (profiler_ != nullptr) [[unlikely]] {
            profiler_->end_zone(zone_);
        }
    }

    Zone(const Zone&) = delete;
    Zone& operator=(const Zone&) = delete;

private:
    Profiler* profiler_;
    std::uint64_t zone_ = 0;
};

}  // namespace orrery::detail
