// A whole frame: values in, the update, and matrices out.
#pragma once

#include "harness/case.hpp"
#include "peers/crowd.hpp"

#include <orrery/matrix_buffer.hpp>
#include <orrery/options.hpp>

#include <functional>
#include <span>
#include <string>

namespace bench {

/// Describes a frame apart from the threads that it runs on.
struct FrameSpec {
    Label label{};

    /// Builds a scene of its own, so that it takes the threads or the executor in the options.
    std::function<Workload(GroupCache&, const orrery::Options&)> make{};

    std::string baseline{};
};

/// The frame on `threads` threads, with no pause between one and the next.
Case frame_case(const FrameSpec& frame, std::size_t threads = 1);

inline orrery::MatrixBuffer rows_buffer(std::span<Rows> matrices) {
    return {.bytes = std::as_writable_bytes(matrices), .format = orrery::MatrixFormat::rows_3x4};
}

/// For `require_close`, where only rounding differs.
inline constexpr double slerp_tolerance = 1e-4;

using MakeStep = std::function<Step()>;

/// Times a step. Its check runs another for some frames beside a reference, and compares the last.
Workload checked_workload(const MakeStep& make, const MakeStep& make_reference,
                          std::size_t matrices, std::size_t frames, double tolerance);

/// Throws unless the matrices agree. An entry of the axes may be off by `tolerance` times the
/// largest such entry in `expected`, and likewise an entry of the translations.
void require_close(std::span<const Rows> matrices, std::span<const Rows> expected,
                   double tolerance);

}  // namespace bench
