// Poses that stand still under a fade: what a ragdoll left, or what older fades had come to when a
// new one needed their room.
#pragma once

#include "kernels/pose/poses.hpp"
#include "memory/host_array.hpp"

#include <cstddef>
#include <cstdint>
#include <span>

namespace orrery::detail {

struct HeldPage {
    JointSets keyed{};     ///< What counts as keyed while the pose shows. The others are at rest.
    JointSet negated = 0;  ///< As in `Signs`.
};

/// A pool whose poses are never given back: one is free when its owner no longer shows it.
class HeldPoses {
public:
    HeldPoses(Allocator* allocator, std::size_t joints);

    /// These throw if there is no memory, and then change nothing.
    void reserve(std::size_t count);
    void reserve_to_copy(const HeldPoses& other);

    /// A free pose for the instance `owner`. `shows(instance, pose)` tells whether one is in use.
    /// Throws as above.
    template <class Shows>
    std::uint32_t take(std::uint32_t owner, std::uint32_t curves, const Shows& shows) {
        make_room_for_curves(curves);
        // On from the last one taken, since those just behind it are the likeliest to be in use.
        for (std::size_t left = heads_.size(); left > 0; --left) {
            next_ = next_ + 1 < heads_.size() ? next_ + 1 : 0;
            if (!shows(heads_[next_].owner, next_)) {
                heads_[next_] = {owner, curves};
                return next_;
            }
        }
        const auto first_new = static_cast<std::uint32_t>(heads_.size());
        reserve(2 * heads_.size() + 1);
        next_ = first_new;
        heads_[next_] = {owner, curves};
        return next_;
    }

    void store(std::uint32_t pose, std::size_t page, const PosePage& values, const HeldPage& facts);

    /// Sets the keyed values in `out`.
    void load(std::uint32_t pose, std::size_t page, PosePage& out) const;

    const HeldPage& page(std::uint32_t pose, std::size_t page) const {
        return pages_[pose * pages_for(joints_) + page];
    }

    /// The values of its first curves. The others are at rest.
    std::span<float> curves(std::uint32_t pose) {
        return std::span(curves_).subspan(pose * curve_room_, heads_[pose].curves);
    }
    std::span<const float> curves(std::uint32_t pose) const {
        return std::span(curves_).subspan(pose * curve_room_, heads_[pose].curves);
    }

    /// As a clip's.
    bool may_overflow(std::uint32_t pose) const { return heads_[pose].may_overflow; }

private:
    struct Head {
        std::uint32_t owner = 0;
        std::uint32_t curves = 0;
        bool may_overflow = false;
    };

    void make_room_for_curves(std::size_t count);

    std::size_t place(std::uint32_t pose, std::size_t page, std::size_t property) const {
        return (pose * property_count + property) * joints_ + page * page_joints;
    }

    std::size_t joints_;
    std::size_t curve_room_ = 0;  ///< For each pose.
    std::uint32_t next_ = 0;
    HostArray<Head> heads_;
    HostArray<HeldPage> pages_;
    HostArray<Float4> values_;
    HostArray<float> curves_;
};

}  // namespace orrery::detail
