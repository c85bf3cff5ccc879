#pragma once

#include <orrery/c/base.h>
#include <orrery/status.hpp>

namespace orrery::c {

/// The two have the same numbers, as statuses.cpp checks.
constexpr OrreryStatus status_of(Error error) { return static_cast<OrreryStatus>(error); }

}  // namespace orrery::c
