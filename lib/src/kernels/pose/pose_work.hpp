// The kernels that make poses, and take them to palettes or to a hierarchy's blocks.

#pragma once

#include "kernels/pose/key_rows.hpp"

#include <span>

namespace orrery::detail {

/// A skin, by entry and by joint.
struct SkinEntries {
    static constexpr std::uint32_t none = 0xFFFFFFFF;

    std::uint32_t first_of(std::uint32_t joint) const {
        return joint < first.size() ? first[joint] : none;
    }

    std::span<const std::uint32_t> joints;  ///< By entry.
    const World* inverse_binds;             ///< By entry.
    std::span<const std::uint32_t> first;   ///< By joint, up to the last that has an entry.
    const std::uint32_t* next;              ///< By entry: another of the same joint.
};

/// What is alike in some palettes.
struct PaletteForm {
    const SkinEntries* skin;
    std::size_t stride;
    bool columns;  ///< 4x4 by columns, and not 3x4 by rows.

    friend bool operator==(const PaletteForm&, const PaletteForm&) = default;
};

/// A palette for each of a group's characters, or null.
struct GroupPalettes {
    void start(const PaletteForm& own) {
        // Copied, since GCC would clear so many bytes with an instruction that is slow to start.
        static constexpr std::byte* none[block_size] = {};
        std::memcpy(of, none, sizeof of);
        form = own;
        count = 0;
    }

    PaletteForm form;
    std::byte* of[block_size];
    std::uint32_t count;  ///< Of those that are not null.
};

/// Characters of one skeleton on their way from poses to palettes. Arrays go by character.
struct PoseGroup {
    /// The most registers that their skeleton may have.
    static constexpr std::size_t registers = 14;

    PoseRun poses[block_size];
    alignas(64) float held[registers * 12 * block_size];  ///< The kernel's own.
    float anchors[block_size][3][4];
    std::span<const GroupPalettes> palettes;

    /// The joints of the run whose worlds are not composed, but read at their `slots`, by joint.
    JointSet stored[block_size];
    const std::uint32_t* slots[block_size];
    const float* worlds;
};

/// A section of one character of a group, whose first `poses` are then the section's runs.
struct LoneSection {
    const SkeletonSection& section;
    std::span<const SkeletonRun> runs;  ///< All of the skeleton's.
    const std::uint32_t* places;        ///< By joint.
    std::size_t character;
    std::uint64_t joints = 0, stored = 0;  ///< As for a run, but of the whole section.
};

/// Some joints of a run, for each lane of a block.
struct LaneJoints {
    JointSets get(std::size_t lane) const {
        return {{of[0][to_place(lane)], of[1][to_place(lane)], of[2][to_place(lane)]}};
    }

    void set(std::size_t lane, const JointSets& sets) {
        for (std::size_t property = 0; property < property_count; ++property) {
            of[property][to_place(lane)] = sets[property];
        }
    }

    JointSets any() const {
        const auto any_of = [](const JointSet(&sets)[block_size]) {
            const auto [a, b, c, d] = std::bit_cast<std::array<std::uint64_t, 4>>(sets);
            const std::uint64_t four = a | b | c | d, two = four | four >> 32;
            return static_cast<JointSet>(two | two >> 16);
        };
        return {{any_of(of[0]), any_of(of[1]), any_of(of[2])}};
    }

    JointSet of[property_count][block_size];  ///< By property and place.
};

/// A run of the poses of up to 16 characters, and the blocks that have a lane for each.
struct BlockPoses {
    PoseRun poses[block_size];  ///< By lane.
    LaneJoints joints;          ///< Those to store.
    JointSets any;
    /// By the run's lanes; and those to fetch for next time. They lie in one tile, or are 0.
    const std::uint32_t *blocks, *later_blocks;
};

/// Blocks whose rotations are to be fetched, one for each pose that is made.
struct BlocksToFetch {
    const LocalBlock* locals = nullptr;
    const std::uint32_t* ids = nullptr;
};

/// The animation kernels of one instruction set.
struct PoseKernels {
    /// The most characters in a `PoseGroup`, and the fewest that are not faster one by one.
    std::size_t group_size, least_group;

    /// Sets `main` of the steps that have runs of a clip.
    void (*find_keys)(std::span<ProgramStep> steps);

    /// Gives each program's pose of the run, in what is `wanted` and perhaps in more.
    void (*sample)(std::span<const Program> programs, const SkeletonRun& run, JointSets wanted,
                   PoseRun* out, BlocksToFetch later);

    /// Blends two ticks into `latest`, as a hierarchy would. `jumping` joints are left as they are.
    void (*blend_ticks)(const PoseRun& previous, PoseRun& latest, float fraction, JointSet joints,
                        JointSet jumping);

    // These two compose some joints, and write their entries of the palettes, which they never
    // read. A skeleton's runs or sections come in order.

    /// For all of the group, whose spare places hold finite numbers. The first run has `starts`.
    void (*compose_group)(PoseGroup& group, const SkeletonRun& run, JointSet joints, bool starts);

    /// Null if a group is one character.
    void (*compose_alone)(PoseGroup& group, const LoneSection& work);

    /// Writes a palette from the worlds at `slots`, by joint, and fetches those at `later_slots`.
    void (*write_stored)(const float* worlds, const std::uint32_t* slots,
                         const std::uint32_t* later_slots, const PaletteForm& form, std::byte* out);

    /// The same for characters that lie side by side in the blocks of `slots`. `palettes` go by
    /// place.
    void (*write_lined)(const float* worlds, const std::uint32_t* slots,
                        const std::uint32_t* later_slots, const GroupPalettes& palettes);

    /// Writes one entry.
    void (*write_entry)(const World& world, const World& inverse_bind, bool columns,
                        std::byte* out);

    /// Marks the slots and blocks whose bits change, and says whether there are any.
    bool (*store_blocks)(const BlockPoses& work, LocalBlock* locals, std::uint8_t* slot_marks,
                         std::uint8_t* block_marks);
};

}  // namespace orrery::detail
