#pragma once

#include "kernels/blocks.hpp"
#include "kernels/hierarchy/circles.hpp"
#include "kernels/hierarchy/cull_work.hpp"
#include "kernels/hierarchy/double_work.hpp"
#include "kernels/hierarchy/forest_blocks.hpp"
#include "kernels/hierarchy/sweep_work.hpp"
#include "kernels/ik/ik_work.hpp"
#include "kernels/pose/pose_work.hpp"

#include <orrery/instruction_set.hpp>

#include <cstddef>
#include <cstdint>
#include <span>

namespace orrery::detail {

/// A block in which to store a run of values.
struct BlockFill {
    std::uint32_t block;
    Lanes changed;  ///< Set to the lanes whose bits have changed, if the block is filled.
    Lanes left;     ///< Given as those that the kernel must not write; then those left to write.
};

/// The kernels of one instruction set. Every set gives the same bits, one node or many at a time.
/// The caller sets the floating-point mode.
struct Kernels {
    /// Sets each item's lanes to those whose parent is among `picked`, which goes by block.
    void (*pick)(std::span<Work> work, const ParentLink* parents, const Lanes* picked);

    /// worlds[slot] = worlds[parents[slot]] * local, block after block.
    void (*compose)(std::span<const Work> work, const Locals& locals, const ParentLink* parents,
                    std::span<WorldBlock> worlds);

    /// Picks and computes the blocks from `sweep.next` on, up to one that is not in step or has
    /// special lanes.
    void (*sweep_lined)(LinedSweep& sweep, const Locals& locals, std::span<WorldBlock> worlds);

    /// world = parent * local, for one slot. The two may be one object.
    void (*compose_one)(const LocalBlock& block, std::uint32_t lane, const World& parent,
                        World& world);

    /// A world of a `WorldBlock`, from its first row.
    Matrix4 (*read_world)(const float* stored) noexcept;

    /// That world times the locals of some slots, the last first.
    Matrix4 (*compose_path)(const float* stored, const LocalBlock* locals,
                            std::span<const std::uint32_t> upwards) noexcept;

    /// Splits up to 16 matrices, as `factorize` would with no hint, into the lanes of `out`. Gives
    /// the lanes that it cannot: those that are not finite, not affine, mirrored, flat or sheared.
    Lanes (*split_matrices)(const Values& matrices, LocalBlock& out);

    /// Puts the blend of one slot's locals in the same lane of `out`.
    void (*blend_one)(const Locals& locals, std::uint32_t slot, LocalBlock& out);

    const PoseKernels* poses;

    /// True only if each of `count` quaternions, `stride` bytes apart, is safely within the
    /// tolerance of unit length. Those near its edge need the test in double precision.
    bool (*surely_unit)(const std::byte* first, std::size_t stride, std::size_t count);

    /// Whether `count` nodes have successive indices and are all alive. `nodes` are their bits,
    /// each a generation above an index. `entries` are their entries in the table of handles, each
    /// a generation above a slot, which is 0 for a dead node.
    bool (*handles_match)(const std::uint64_t* nodes, const std::uint64_t* entries,
                          std::size_t count);

    /// Composes the blocks of a forest's trunk or of one of its tiles, in `worlds`, and writes each
    /// entry's matrix. `scattered` entries are prefetched one by one.
    void (*compose_forest)(const ForestPass& pass, std::span<const ForestBlock> blocks,
                           bool scattered, WorldBlock* worlds);

    /// Writes the world of node i at place `first + i`. For a dead node that is slot 0's, and the
    /// result says that there was one.
    bool (*write_listed)(const WorldBlock* worlds, const NodeList& list, const MatrixOutput& out,
                         std::size_t first);

    /// Writes the world of each item's lanes at `places[slot]`. `out` has no `left`.
    void (*write_lanes)(const WorldBlock* worlds, std::span<const Work> work,
                        const std::uint32_t* places, const MatrixOutput& out);

    /// Gives a bit for each of the work's entries, set if it may be in view. False if a bound fails
    /// `bounds_valid`.
    bool (*cull)(const CullWork& work, std::uint64_t* visible);

    /// Whether every bound is finite, with no negative radius and no corners out of order.
    bool (*bounds_valid)(const Bounds& bounds);

    /// Whether all of `count` adjacent floats are finite.
    bool (*all_finite)(const std::byte* first, std::size_t count);

    /// True only if all the transforms are finite and their rotations pass `surely_unit`. Sums of
    /// them that overflow give false too.
    bool (*surely_storable)(const Values& transforms);

    /// A bit for each of 64 entries in the table of handles whose slot is the first of its block.
    std::uint64_t (*in_first_lane)(const std::uint64_t* entries);

    /// Stores transforms, translations or scales, which are those of the indices from `first` on.
    /// It fills each block whose 16 `nodes` all have a value, and leaves the others alone. It reads
    /// one float past a translation or a scale.
    void (*fill_blocks)(std::span<BlockFill> fills, const std::uint32_t* nodes, std::uint32_t first,
                        const Values& values, LocalBlock* locals);

    /// Moves `latest` to `previous`, and `now` to `latest`. Gives the lanes in which those differ.
    Lanes (*shift_ticks)(const LocalBlock& now, LocalBlock& latest, LocalBlock& previous);

    /// Stores the points that a pack has at `time` as a block's rotations or translations.
    PackOutcome (*store_circles)(const CirclePack& pack, bool spins, double time, LocalBlock& block,
                                 bool even_if_not_finite);

    /// Composes double worlds from the locals of `block`.
    void (*compose_doubles)(const DoubleWork& work, const Locals& locals, std::uint32_t block);

    /// Gives `locals` the translations and rotations that put their nodes at the wanted poses.
    SolveOutcome (*solve_poses)(const SolveWork& work, LocalBlock& locals);

    const IkKernels* ik;
};

/// `set` if it is supported, and otherwise the best that is.
InstructionSet choose(InstructionSet set);

const Kernels& kernels_for(InstructionSet set);

}  // namespace orrery::detail
