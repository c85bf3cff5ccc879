#pragma once

#include <orrery/detail/shared_data.hpp>

#include <string>

namespace orrery::detail {

struct FailureData final : SharedData {
    std::string message;
};

/// An asset that knows if it came out of a failed `Result`, so that it is refused and does not pass
/// for an empty one.
class Fallible {
    friend struct Assets;

    bool failed_ = false;
    SharedPointer<FailureData> failure_;  ///< Null too if there was no memory for it.
};

}  // namespace orrery::detail
