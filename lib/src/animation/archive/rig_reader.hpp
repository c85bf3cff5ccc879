// Reading the parts of a rig's archive that its instances share. A fault throws `ArchiveFault`, and
// a lack of memory what the standard library does; `load` catches both.
#pragma once

#include "animation/archive/rig_format.hpp"
#include "animation/playback/held_poses.hpp"
#include "animation/playback/mix.hpp"

#include <vector>

namespace orrery::detail {

struct ArchiveFault {
    Error error;
    std::uint32_t index = no_index;
};

class RigReader {
public:
    /// What a layer has both in a playback and in a mix.
    struct LayerStart {
        Role role;
        float weight;
        const ClipData* clip;
        const WeightsData* joint_weights;
    };

    RigReader(ArchiveReader& in, const Skeleton& skeleton, std::span<const Clip> clips,
              const Kernels& kernels, HeldPoses& held);

    static void require(bool holds, Error error = Error::damaged_archive) {
        if (!holds) {
            throw ArchiveFault{error};
        }
    }

    /// A weight or a length of time.
    static void require_amount(double amount) {
        require(finite(amount), Error::not_finite);
        require(amount >= 0, Error::invalid_argument);
    }

    template <class T>
    Column<T> column(std::size_t size) {
        const Column<T> found = in_.column<T>(size);
        require(!in_.overrun());
        return found;
    }
    template <class T>
    T take() {
        return column<T>(1)[0];
    }

    /// A struct that has no `flags` but those of its `all`.
    template <class T>
    T take_flagged() {
        const T value = take<T>();
        require(value.flags <= T::all);
        return value;
    }

    /// Joints of one page, which the skeleton has.
    JointSet take_joints(std::size_t page);
    JointSets take_properties(std::size_t page) {
        return {{take_joints(page), take_joints(page), take_joints(page)}};
    }

    /// Also compares the skeleton that follows it with the rig's.
    RigSummary take_summary();

    /// The held poses that are read from now on are this instance's.
    void begin_instance(std::uint32_t index);

    /// Sets the counts, the serial and the held pose.
    void take_blends(Mix& mix);

    /// The next layer of `mix`, whose earlier ones have their roles.
    LayerStart take_layer(const Mix& mix, std::size_t layer);

private:
    const ClipData* take_clip();
    const WeightsData* take_weights();
    std::uint32_t take_held();
    void take_held_page(std::uint32_t held, std::size_t page);

    ArchiveReader& in_;
    const Skeleton& skeleton_;
    std::span<const Clip> clips_;
    const Kernels& kernels_;
    HeldPoses& held_;

    std::vector<bool> described_;  ///< By position in `clips_`.
    std::vector<JointWeights> weights_;
    std::uint32_t held_curves_ = 0;
    std::uint32_t instance_ = 0;
    std::uint32_t held_count_ = 0, first_own_held_ = 0;
};

}  // namespace orrery::detail
