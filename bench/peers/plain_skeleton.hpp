// From a pose to a palette, as the peer `plain` does it: one character at a time, in cached
// scratch.
#pragma once

#include "peers/plain_clip.hpp"

#include <span>

namespace bench::tuned {

/// `local` is a joint's part of a `Pose`.
[[gnu::always_inline]] inline Mat4 local_matrix(const Vec4* local) {
    const Quat rotation(local[1].w, local[1].x, local[1].y, local[1].z);
    return local_matrix(Vec3(local[0]), rotation, Vec3(local[2]));
}

class PlainSkeleton {
public:
    /// As `CharacterData::parents`.
    explicit PlainSkeleton(std::span<const std::uint32_t> parents);

    void compose(const Mat4& anchor, const Vec4* pose) {
        worlds_.back() = anchor;
        // A SIMD store may alias anything, so members would be read again for each joint.
        Mat4* worlds = worlds_.data();
        for (const Link link : links_) {
            worlds[link.joint] = worlds[link.parent] * local_matrix(pose + 3 * link.joint);
        }
    }

    /// By joint.
    const Mat4* worlds() const { return worlds_.data(); }

private:
    struct Link {
        std::uint32_t joint;
        std::uint32_t parent;
    };

    std::vector<Link> links_;   // Parents first.
    std::vector<Mat4> worlds_;  // The anchor's comes last.
};

/// What one thread needs to pose a character of up to three layers.
struct PoseScratch {
    explicit PoseScratch(std::span<const std::uint32_t> parents)
        : skeleton(parents), mixed(3 * parents.size()) {}

    PlainSkeleton skeleton;
    std::array<SampledPose, 3> layers;
    Pose mixed;
};

class PlainSkin {
public:
    /// With no inverse binds, a palette holds the worlds themselves.
    PlainSkin(std::span<const std::uint32_t> joints, std::span<const Matrix> inverse_binds);

    std::size_t size() const { return joints_.size(); }

    /// `worlds[joint]` is a `Mat4`.
    template <class Worlds>
    void write(const Worlds worlds, Rows* palette) const {
        if (inverse_binds_.empty()) {
            for (const std::uint32_t joint : joints_) {
                store_rows(worlds[joint], *palette++);
            }
            return;
        }
        const Mat4* bind = inverse_binds_.data();
        for (const std::uint32_t joint : joints_) {
            store_rows(worlds[joint] * *bind++, *palette++);
        }
    }

private:
    std::vector<std::uint32_t> joints_;
    std::vector<Mat4> inverse_binds_;
};

}  // namespace bench::tuned
