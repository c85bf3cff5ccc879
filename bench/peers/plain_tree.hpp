// The inner loop of the peer `plain`, for scenes other than crowds.
#pragma once

#include "peers/huge_vector.hpp"
#include "peers/tuned_glm.hpp"

#include <algorithm>
#include <cmath>
#include <span>

namespace bench::tuned {

/// The sines and cosines of a run of angles, by Taylor's series. The compiler makes this SIMD,
/// which it cannot do with libm's calls.
struct Sines {
    static constexpr std::size_t run = 256;

    template <class AngleOf>
    Sines(std::size_t first, std::size_t end, const AngleOf& angle_of) {
        for (std::size_t i = first; i < end; ++i) {
            sines[i - first] = angle_of(i);
        }
        for (std::size_t i = 0; i < end - first; ++i) {
            const auto halves =
                static_cast<int>(sines[i] * 0.31830989F + std::copysign(0.5F, sines[i]));
            const auto whole = static_cast<float>(halves),
                       sign = static_cast<float>(1 - 2 * (halves & 1));
            const float x = sines[i] - whole * 3.140625F - whole * 9.6765359e-4F;
            float sine = 1, cosine = 1;
            for (int n = 10; n > 0; n -= 2) {
                sine = 1 - sine * x * x * (1 / static_cast<float>(n * (n + 1)));
                cosine = 1 - cosine * x * x * (1 / static_cast<float>(n * (n - 1)));
            }
            sines[i] = sign * x * sine;
            cosines[i] = sign * cosine;
        }
    }

    float sines[run], cosines[run];
};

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
