// From instances to palettes. A joint that is a node is read from its node, and any other is posed
// from its instance's plan. There are four ways, which give the same bits:
//
//     all joints have stored worlds                --> each is multiplied by its inverse bind
//     many characters, of any plans                --> composed with one in each lane
//     a few                                        --> composed with a matrix in each vector
//     lost or relinked joints, shear, other spaces --> composed a joint at a time

#pragma once

#include "animation/assets/skin_data.hpp"
#include "animation/instances/instance_table.hpp"
#include "animation/pose/programs.hpp"
#include "binding/poses.hpp"
#include "memory/inline.hpp"

#include <span>

namespace orrery::detail {

/// What the palettes of one request have in common.
struct PaletteSource {
    PaletteForm form;
    const SkinData* skin;
    const JointSet* needed;  ///< By run; null for a skeleton of over `max_compact_joints`.
};

struct PaletteUse {
    const PaletteSource* source;
    std::byte* out;
};

/// Poses instances of one skeleton at one moment, on the stack. The caller sets the floating-point
/// mode.
class PaletteWriter {
public:
    /// The most palettes that one pose is made for.
    static constexpr std::size_t max_uses = 8;

    PaletteWriter(const Scene& scene, const SkeletonData& skeleton, const PaletteView& view);

    /// Writes the instance's palettes now, or by the end of `finish`. `space` is null, or its
    /// anchor, or has an inverse. `later` is an instance of the same table that will come soon, or
    /// `no_index`.
    void add(const InstanceTable& table, std::uint32_t index, Node space,
             std::span<const PaletteUse> uses, std::uint32_t later);

    void finish();

private:
    struct Character {
        PosePrograms pose;   ///< Set only if the writer looks back.
        const RowRun* runs;  ///< Null if it has no nodes.
        bool reads_locals;   ///< From its nodes, and not their worlds.
    };

    static constexpr std::size_t most_lined = 4, everyone = block_size;

    /// Rows of one group whose stored worlds lie side by side.
    struct LinedRows {
        const float* worlds;
        const JointRows* rows = nullptr;
        std::uint32_t group = 0;
        Lanes lanes = 0;
        std::size_t count = 0;
        GroupPalettes palettes[most_lined];  ///< For each row's first use, its second, and so on.
    };

    /// A compact instance that is new has not moved with its anchor.
    const MomentWorlds& worlds_for(const InstanceTable& table, std::uint32_t index) const {
        return worlds_.previous() && is_new(table, index) ? new_worlds_ : worlds_;
    }
    bool is_new(const InstanceTable& table, std::uint32_t index) const;

    void add_with_nodes(const InstanceTable& table, std::uint32_t index, Node space,
                        std::span<const PaletteUse> uses, std::uint32_t later);

    /// False if it had to be written by joint.
    bool add_to_group(const InstanceTable& table, std::uint32_t index, Node anchor, Node space,
                      std::span<const PaletteUse> uses, const RowRun* runs);
    void look_back(const InstanceTable& table, const PlanRecord& plans, std::uint32_t anchor_slot,
                   PosePrograms& pose);
    void add_lined(const JointRows& rows, std::uint32_t row, std::span<const PaletteUse> uses);
    void write_lined();
    bool write_stored(const InstanceTable& table, std::uint32_t row,
                      std::span<const PaletteUse> uses, std::uint32_t later);
    bool write_unbound(const InstanceTable& table, std::uint32_t row,
                       std::span<const PaletteUse> uses) const;
    void write_by_joint(const InstanceTable& table, std::uint32_t index, Node space,
                        std::span<const PaletteUse> uses);
    bool try_to_place(std::span<const PaletteUse> uses);
    bool try_to_place_many(std::span<const PaletteUse> uses);

    /// Poses a run of the waiting characters from `first` on.
    void sample(std::size_t first, std::span<PoseRun> poses, const SkeletonRun& run,
                JointSet joints);

    /// For the palettes of one waiting character, or of `everyone`.
    JointSet needed(const SkeletonRun& run, std::size_t character) const;
    void write_together();
    void write_alone(std::size_t character);

    const PoseKernels& kernels_;
    const SkeletonData& skeleton_;
    MomentWorlds worlds_, new_worlds_;
    SceneTime time_;
    bool kernels_suffice_, takes_lined_, looks_back_;
    bool plain_ = true;  ///< Each that waits has just one program, and no nodes.

    LinedRows lined_;

    // The group that is waiting.
    std::size_t count_ = 0, palette_count_ = 0;
    Character characters_[block_size];
    Program latest_[block_size], previous_[block_size];
    const PaletteSource* sources_[max_uses];
    GroupPalettes palettes_[max_uses];
    ProgramList programs_;
    PoseGroup group_;
    /// Samples of the earlier tick: enough to overlap their waits, and no more for the stack to
    /// hold.
    PoseRun earlier_[4];
};

// What each character goes through is inline, so that a loop over a crowd makes few calls.

ORRERY_INLINE void PaletteWriter::add(const InstanceTable& table, std::uint32_t index, Node space,
                                      std::span<const PaletteUse> uses, std::uint32_t later) {
    const std::uint32_t row = table.entry(index).row;
    if (row == no_index) {
        add_to_group(table, index, table.entry(index).anchor, space, uses, nullptr);
    } else if (const RowHead& head = table.rows.head(row);
               takes_lined_ && head.whole && head.lined && !head.bound.any_off && space == Node{} &&
               uses.size() <= most_lined &&
               table.rows.state_of(worlds_.scene(), row) != WatchState::broken) {
        add_lined(table.rows, row, uses);
    } else {
        add_with_nodes(table, index, space, uses, later);
    }
}

ORRERY_INLINE bool PaletteWriter::add_to_group(const InstanceTable& table, std::uint32_t index,
                                               Node anchor, Node space,
                                               std::span<const PaletteUse> uses,
                                               const RowRun* runs) {
    const std::uint32_t anchor_slot = worlds_.slot_of(anchor);
    if (!kernels_suffice_ || (space != Node{} && space != anchor) ||
        (anchor_slot == 0 && (anchor != Node{} || worlds_.has_origin()))) [[unlikely]] {
        write_by_joint(table, index, space, uses);
        return false;
    }
    const PlanRecord& plans = table.state(index).plans;
    while (count_ == kernels_.group_size ||
           !programs_.has_room((looks_back_ ? 3 : 1) * (plans.step_room() + 1)) ||
           !try_to_place(uses))
        [[unlikely]] { finish(); }
    const std::size_t place = count_++;
    characters_[place].runs = runs;
    if (looks_back_) {
        look_back(table, plans, anchor_slot, characters_[place].pose);
    } else {
        latest_[place] = programs_.add(plans.current(), table.held);
    }
    plain_ &= runs == nullptr;
    worlds_for(table, index).copy_world(space != Node{} ? 0 : anchor_slot, group_.anchors[place]);
    return true;
}

ORRERY_INLINE void PaletteWriter::add_lined(const JointRows& rows, std::uint32_t row,
                                            std::span<const PaletteUse> uses) {
    bool fits = lined_.rows == &rows && lined_.group == block_of(row) &&
                (lined_.lanes & lane_bit(row)) == 0;
    for (std::size_t i = 0; i < std::min(uses.size(), lined_.count); ++i) {
        fits = fits && lined_.palettes[i].form == uses[i].source->form;
    }
    if (!fits) {
        write_lined();
        lined_.rows = &rows;
        lined_.group = block_of(row);
    }
    lined_.lanes |= lane_bit(row);
    for (std::size_t i = 0; i < uses.size(); ++i) {
        GroupPalettes& palettes = lined_.palettes[i];
        if (i == lined_.count) {
            palettes.start(uses[lined_.count++].source->form);
        }
        palettes.of[to_place(lane_of(row))] = uses[i].out;
        ++palettes.count;
    }
}

/// Gives the next character a place in a set of palettes for each of `uses`, or for none.
inline bool PaletteWriter::try_to_place(std::span<const PaletteUse> uses) {
    if (uses.size() == 1 && palette_count_ != 0 && sources_[0] == uses[0].source) [[likely]] {
        palettes_[0].of[count_] = uses[0].out;
        ++palettes_[0].count;
        return true;
    }
    return try_to_place_many(uses);
}

/// The current world of a joint of a skeleton that compact instances may have.
World joint_world(const Scene& scene, const InstanceTable& table, std::uint32_t index,
                  std::uint32_t joint);

}  // namespace orrery::detail
