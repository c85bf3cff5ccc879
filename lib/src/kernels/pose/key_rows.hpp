// How the keys of a clip lie, and the steps by which the kernel makes a pose of them.
//
// Tracks that share their times form a table, in which a key is one row. Within a row, the tracks
// of one property of one run form a strip: all their x, then all their y, and so on.
//
//               | run 0: translations | run 0: rotations            | run 1: rotations
//       key 1   |  x x   y y   z z    |  x x x  y y y  z z z  w w w |  x ...          <- before
//       key 2   |  x x   y y   z z    |  x x x  y y y  z z z  w w w |  x ...          <- after
//
// So sampling loads vectors from two rows, interpolates them, and spreads the results over the
// lanes of their joints. The other lanes have the run's constants. Where there is room a strip is
// whole: it has the constants too, and lies on cache lines of its own, so it needs no
// spreading. A cubic spline has three rows to a key: in-tangent, value and out-tangent.
//
// In a compressed clip a strip may hold 16-bit multiples of a unit in place of floats.

#pragma once

#include "kernels/pose/poses.hpp"
#include "kernels/pose/timeline.hpp"

#include <algorithm>
#include <limits>
#include <span>
#include <utility>
#include <vector>

namespace orrery::detail {

/// Numbered as `Interpolation`.
enum class KeyKind : std::uint8_t { step, linear, cubic };

/// Two unit quaternions are close if the square of their distance is no more than this: 29 degrees.
inline constexpr float close_square = 1.0F / 16;

struct KeyTable {
    struct alignas(64) Line {
        float numbers[run_joints];
    };

    const std::byte* rows() const { return reinterpret_cast<const std::byte*>(lines.data()); }
    std::byte* rows() { return reinterpret_cast<std::byte*>(lines.data()); }

    Timeline timeline;
    KeyKind kind;
    bool has_second = false;   ///< Of a main table: the one after it is searched along with it.
    std::size_t row_size = 0;  ///< In bytes.
    /// A vector's worth of numbers follows the last row. Unless they are a spline's, rotations are
    /// of unit length but for their rounding, and each is on the same side as the one before.
    std::vector<Line> lines{};
    /// By key: bit `run % 32` is set if a rotation of that run is not close to its next key.
    std::vector<std::uint32_t> far_runs{};
};

enum class StripForm : std::uint8_t { empty, whole, floats, integers };

struct Strip {
    /// By lane of `joints`, the track's position in the strip.
    std::uint8_t tracks[run_joints] = {};
    std::uint32_t offset = 0;  ///< In a row, in bytes.
    float unit = 0;            ///< A power of two, or 0 if the numbers are floats.
    JointSet joints = 0;
    std::uint8_t size = 0;
    StripForm form = StripForm::empty;
    std::uint8_t property = 0;
};

struct OtherStrip : Strip {
    const KeyTable* table = nullptr;
    /// Before this time the run's constants stand in for it. Blender writes a still joint as step
    /// keys at a clip's two ends, which differ in their last bits.
    float needed_from = -std::numeric_limits<float>::infinity();
};

/// A run of a clip, or of a held pose.
struct ClipRun {
    /// What is not keyed is identity in an additive clip, and else as the clip's skeleton rests.
    /// Where a strip is needed, its lanes may hold anything finite.
    PoseRows constants = identity_run;
    std::uint32_t index = 0;
    JointSets keyed{}, moving{};
    std::array<Strip, property_count> main{};  ///< In the clip's main table.
    std::span<const OtherStrip> others{};
    float others_from = std::numeric_limits<float>::infinity();  ///< When the first is needed.
};

/// Null if `runs`, which rise by index, have none with this one.
inline const ClipRun* find_run(std::span<const ClipRun> runs, std::size_t index) {
    if (index < runs.size() && runs[index].index == index) [[likely]] {
        return &runs[index];
    }
    const auto found = std::partition_point(runs.begin(), runs.end(),
                                            [&](const ClipRun& run) { return run.index < index; });
    return found != runs.end() && found->index == index ? &*found : nullptr;
}

/// The two rows of a table of step or linear keys that lie round a time.
struct RowPair {
    void set(const KeyTable& table, KeySpan span) {
        const float u = table.kind == KeyKind::step ? 0 : span.fraction;
        before = table.rows() + span.key * table.row_size;
        after = u != 0 ? before + table.row_size : before;
        far_runs = u != 0 ? table.far_runs[span.key] : 0;
        fraction = u;
        // The series of sin(share * angle) / sin(angle). Its third term, a fifth of the second, is
        // folded into the other two by a minimax fit, which leaves an error of 1e-7.
        constexpr float third = 0.205F, first = 1.0F / 6,
                        to_first = -0.431F * close_square * close_square * third / 120,
                        to_second = (1 + 1.392F * close_square * third) / 120;
        const float both = u * (1 - u), cubic = both * (1 + u), quintic = cubic * (4 - u * u),
                    quintics = both * (10 + 5 * both);
        of_after[0] = cubic * first + quintic * to_first;
        of_after[1] = quintic * to_second;
        of_both[0] = both * (3 * first) + quintics * to_first;
        of_both[1] = quintics * to_second;
    }

    const std::byte* before;
    const std::byte* after;
    std::uint32_t far_runs;
    float fraction;
    /// For close rotations, slerp's shares as series in the square of their distance. These are the
    /// terms after the first, which are `fraction` and 1.
    float of_after[2], of_both[2];
};

/// What a step does with the pose that it samples.
enum class Operation : std::uint8_t {
    start,  ///< Sets the pose so far aside, and takes this, or its mean with the following terms.
    term,   ///< Counts in the mean of the `start` before it.
    blend,  ///< Moves the pose so far towards it.
    add,    ///< Adds it, as differences, to the pose so far.
    cover,  ///< Samples nothing: moves what was set aside towards the pose so far.
};

/// What a step samples.
struct StepKeys {
    const KeyTable* table;  ///< The main one of a clip, or null.
    const ClipRun* runs;
    std::uint32_t run_count;
    std::uint32_t dense_runs;  ///< So many of the first lie at their index.
};

/// A step of a plan, as the kernels take it.
struct ProgramStep : StepKeys {
    /// As a time is compared with those of keys.
    bool is_before(float key_time) const { return static_cast<float>(time) < key_time; }

    RowPair main;
    const float* joint_weights;  ///< By joint, or null.
    double time;
    float weight;
    Operation operation;
    /// Of a `start`, its further terms. Of a `blend`, the steps that it is giving way to.
    std::uint8_t following;
    bool lacks_rest;  ///< Where the runs key nothing they do not hold this skeleton's rest pose.
    /// A `KeySpan`, in half the room on the stack. Set only if its table has a second.
    std::uint32_t second_key;
    float second_fraction;
};

/// All that one pose is made from. With no steps it leaves the pose as it is.
struct Program {
    /// By step, the joints whose rotations count as their opposites.
    const JointSet* signs_of(std::size_t run) const { return signs + run * sign_stride; }

    const ProgramStep* steps;
    std::uint32_t count;
    std::uint32_t sign_stride;
    const JointSet* signs;
};

/// The most steps whose keys are found at once.
inline constexpr std::size_t max_program_steps = 112;

}  // namespace orrery::detail
