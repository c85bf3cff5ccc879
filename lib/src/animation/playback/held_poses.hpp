// Poses that stand still under a fade: what a ragdoll left, or what older fades had come to when a
// new one needed their room.

#pragma once

#include "animation/assets/root_path.hpp"
#include "kernels/pose/key_rows.hpp"
#include "memory/host_array.hpp"

#include <span>

namespace orrery::detail {

struct HeldCurve {
    std::uint32_t number = 0;
    float value = 0;
};

/// The root motion that a held pose goes on giving.
struct HeldMotion {
    RootStep per_second{};
    std::uint32_t joint = 0;
};

/// A pool whose poses are never given back: one is free when its owner no longer shows it.
class HeldPoses {
public:
    struct Head {
        std::uint32_t owner = 0;
        std::uint32_t curve_count = 0;
        bool may_overflow = false;  ///< As a clip's.
        HeldMotion motion{};
    };

    HeldPoses(Allocator* allocator, std::size_t runs);
    HeldPoses(const HeldPoses&) = delete;

    /// These throw if there is no memory, and then change nothing.
    void reserve(std::size_t count);
    void reserve_to_copy(const HeldPoses& other);

    /// Keeps the poses that it has room for.
    void copy_from(const HeldPoses& other) noexcept;

    /// A free pose for the instance `owner`, with room for `curves` curves. `shows(instance, pose)`
    /// tells whether one is in use. Throws as above.
    template <class Shows>
    std::uint32_t take(std::uint32_t owner, std::size_t curves, const Shows& shows) {
        make_room_for_curves(curves);
        // On from the last one taken, since those just behind it are the likeliest to be in use.
        std::size_t left = heads_.size();
        for (; left > 0; --left) {
            next_ = next_ + 1 < heads_.size() ? next_ + 1 : 0;
            if (!shows(heads_[next_].owner, next_)) {
                break;
            }
        }
        if (left == 0) {
            const auto first_new = static_cast<std::uint32_t>(heads_.size());
            reserve(2 * heads_.size() + 1);
            next_ = first_new;
        }
        heads_[next_] = {owner};
        return next_;
    }

    /// `values` is the whole run. `keyed` is what counts as keyed while the pose shows.
    void store(std::uint32_t pose, std::uint32_t run, const PoseRun& values,
               const JointSets& keyed);

    /// By rising number, within the room that was asked for. The other curves are at rest.
    void add_curve(std::uint32_t pose, const HeldCurve& curve) {
        curves_[pose * curve_room_ + heads_[pose].curve_count++] = curve;
    }

    void set_motion(std::uint32_t pose, const HeldMotion& motion) { heads_[pose].motion = motion; }

    const Head& head(std::uint32_t pose) const { return heads_[pose]; }
    std::span<const ClipRun> runs(std::uint32_t pose) const {
        return std::span(runs_).subspan(pose * run_count_, run_count_);
    }

    /// Empty for no pose.
    std::span<const HeldCurve> curves(std::uint32_t pose) const {
        return pose < heads_.size()
                   ? std::span(curves_).subspan(pose * curve_room_, heads_[pose].curve_count)
                   : std::span<const HeldCurve>();
    }

private:
    HeldPoses& operator=(const HeldPoses&) = default;
    void make_room_for_curves(std::size_t count);
    void reserve_runs(std::size_t count);
    void point_to_values();

    std::size_t run_count_;
    std::size_t curve_room_ = 0;  ///< For each pose.
    std::uint32_t next_ = 0;
    HostArray<Head> heads_;
    HostArray<PoseRun> values_;
    HostArray<ClipRun> runs_;  ///< Each points to its entry of `values_`.
    HostArray<HeldCurve> curves_;
};

}  // namespace orrery::detail
