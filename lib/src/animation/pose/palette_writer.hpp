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
    static constexpr std::size_t max_uses = 16;

    PaletteWriter(const Scene& scene, const SkeletonData& skeleton, const PaletteView& view);

    /// Writes the instance's palettes now, or by the end of `finish`. `space` is null, or its
    /// anchor, or has an inverse. `later` is an instance of the same table that will come soon.
    void add(const InstanceTable& table, std::uint32_t index, Node space,
             std::span<const PaletteUse> uses, std::uint32_t later);

    void finish();

private:
    struct Character {
        PosePrograms pose;
        const RowRun* runs;  ///< Null if it has no nodes.
        bool reads_locals;   ///< From its nodes, and not their worlds.
    };

    /// Rows of one group whose stored worlds lie side by side.
    struct LinedRows {
        const JointRows* rows;
        std::uint32_t group;
        Lanes lanes;
        GroupPalettes palettes;
    };

    void add_lined(const JointRows& rows, std::uint32_t row, const PaletteUse& use);
    void write_lined();
    bool write_stored(const InstanceTable& table, std::uint32_t row,
                      std::span<const PaletteUse> uses, std::uint32_t later);
    bool write_unbound(const InstanceTable& table, std::uint32_t row,
                       std::span<const PaletteUse> uses) const;
    void write_by_joint(const InstanceTable& table, std::uint32_t index, Node space,
                        std::span<const PaletteUse> uses);
    bool try_to_place(std::span<const PaletteUse> uses);
    void sample_group(std::size_t first, std::size_t count, const SkeletonRun& run,
                      JointSet joints);

    const PoseKernels& kernels_;
    const SkeletonData& skeleton_;
    MomentWorlds worlds_;
    SceneTime time_;
    bool kernels_suffice_;

    LinedRows lined_;

    // The group that is waiting.
    std::size_t count_ = 0, palette_count_ = 0;
    bool plain_ = true;  ///< Each has just one program, and no nodes.
    Character characters_[block_size];
    Program latest_[block_size];
    const JointSet* needed_[max_uses];
    GroupPalettes palettes_[max_uses];
    ProgramList programs_;
    PoseGroup group_;
};

/// The current world of a joint of a skeleton that compact instances may have.
World joint_world(const Scene& scene, const InstanceTable& table, std::uint32_t index,
                  std::uint32_t joint);

}  // namespace orrery::detail
