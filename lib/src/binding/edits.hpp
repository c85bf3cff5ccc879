// The binding is the one door by which animation, the sources and the glTF reader reach a
// hierarchy's insides. It is exported from the core library, but not installed. This part has the
// edits that the public headers do not offer.
#pragma once

#include <orrery/detail/calls.hpp>

#include <cstdint>
#include <span>

namespace orrery::detail {

/// Tells the handler, and returns `status`.
ORRERY_API Status refuse(const Scene& scene, const char* call, Status status) noexcept;

/// Null if the host has given none.
ORRERY_API Profiler* profiler(const Scene& scene) noexcept;

/// Tells the handler if `status` is a refusal, and returns it.
inline Status refuse_on_error(const Scene& scene, const char* call, Status status) {
    return status ? Status{} : refuse(scene, call, status);
}

/// An entry whose local is a matrix, in a tree whose other entries have TRS.
struct RestMatrix {
    std::uint32_t joint = 0;
    Matrix4 local{};
};

/// `matrices` replace the locals of their entries, which are the hints for splitting them.
ORRERY_API Status create_many(Scene& scene, Node parent, std::span<const std::uint32_t> parents,
                              const Values& locals, std::span<Node> nodes,
                              std::span<const RestMatrix> matrices) noexcept;

}  // namespace orrery::detail
