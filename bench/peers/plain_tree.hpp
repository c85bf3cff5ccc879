// The inner loop of the peer `plain`, for scenes other than crowds.
#pragma once

#include "peers/huge_vector.hpp"
#include "peers/tuned_glm.hpp"

#include <algorithm>
#include <span>

namespace bench::tuned {

/// Nodes in the order of their creation, each world kept as a 4x4 matrix.
class PlainTree {
public:
    explicit PlainTree(std::span<const std::uint32_t> parents)
        : worlds_(parents.size() + 1, Mat4(1)) {
        // An extra identity matrix at the end is the roots' parent, so the loop needs no branch.
        for (const std::uint32_t parent : parents) {
            parents_.push_back(std::min(parent, static_cast<std::uint32_t>(parents.size())));
        }
    }

    /// Takes each local from `local_matrix(node)`, and calls `write(node, world)`.
    template <class LocalMatrix, class Write>
    void sweep(std::size_t first, std::size_t end, const LocalMatrix& local_matrix,
               const Write& write) {
        // A SIMD store may alias anything, so members would be read again for each node.
        const std::uint32_t* parents = parents_.data();
        Mat4* worlds = worlds_.data();
        for (std::size_t node = first; node < end; ++node) {
            const Mat4 local = local_matrix(node);
            const Mat4 world = worlds[parents[node]] * local;
            worlds[node] = world;
            write(node, world);
        }
    }

private:
    HugeVector<std::uint32_t> parents_;
    HugeVector<Mat4> worlds_;
};

}  // namespace bench::tuned
