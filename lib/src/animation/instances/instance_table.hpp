// The instances of a rig.
//
//     entries   by Instance::index(): the generation, and where the state lies
//     states    in slabs, where they never move: a crowd grows with no copy and little to spare
//     active    the indices of those that `advance` visits, so that a paused one costs nothing
//     rows      the joint nodes of those that have any
//     blends, details, held poses: what only some need, kept apart so that the others do not pay
#pragma once

#include <orrery/animation/rig.hpp>

#include "animation/instances/blend_table.hpp"
#include "animation/instances/drawn_table.hpp"
#include "animation/instances/instance_state.hpp"
#include "animation/instances/joint_rows.hpp"
#include "animation/playback/held_poses.hpp"
#include "memory/host_array.hpp"

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>

namespace orrery::detail {

class InstanceTable {
public:
    /// Null if there is no memory.
    static InstanceTable* create(Allocator* allocator, std::size_t joints) noexcept;
    static void destroy(InstanceTable* table) noexcept;

    // These fail, and change nothing, if there is no memory.

    bool reserve(std::size_t instances, std::size_t row_count) noexcept;
    bool make_room_for_instance() noexcept;
    bool make_room_for_row() noexcept;
    bool copy_from(const InstanceTable& other) noexcept;

    /// From now on, keeps each instance's `PastMixes`.
    bool keep_past() noexcept;

    /// For the past, the last frame and the blends, which are kept only once they are needed.
    bool make_room_to_advance(const SceneFacts& scene) noexcept;

    bool make_room_for_details(std::uint32_t index) noexcept;

    /// A pose that no instance shows, with room for `curves` curves; or `no_index`.
    std::uint32_t take_held_pose(std::uint32_t index, std::size_t curves) noexcept;

    /// Needs room, unless the instance has details already.
    void give_details(std::uint32_t index) noexcept;
    void remove_details(std::uint32_t index) noexcept;

    /// Becomes as a new table is, but keeps its memory.
    void reset(std::size_t joints) noexcept;

    /// These two need room.
    Instance add(const SceneFacts& scene) noexcept;
    std::span<Node> add_row(std::uint32_t index) noexcept;

    /// Gives an instance the row that was added last.
    void give_row(std::uint32_t index, std::uint32_t row) noexcept;

    void remove_row(std::uint32_t index) noexcept;
    void remove(std::uint32_t index) noexcept;

    /// Puts an instance on the active list or takes it off, as its state now asks.
    void update_activity(std::uint32_t index) noexcept;

    /// After a frame: idles the paused instances that were active in order to be posed once.
    void idle_paused() noexcept;

    /// Null for a dead instance.
    InstanceState* find(Instance instance) const {
        const auto generation = static_cast<std::uint32_t>(instance.bits() >> 32);
        const bool lives = generation % 2 != 0 && instance.index() < index_count() &&
                           entries_[instance.index()].generation == generation;
        return lives ? states_[instance.index()] : nullptr;
    }

    InstanceState& state(std::uint32_t index) const { return *states_[index]; }
    std::size_t size() const { return counts_.size; }
    std::size_t index_count() const { return counts_.indices; }
    std::span<const std::uint32_t> active() const { return active_; }
    bool in_use(std::uint32_t index) const { return entries_[index].generation % 2 != 0; }
    bool is_active(std::uint32_t index) const { return entries_[index].link != no_index; }

    /// For an index that is in use.
    Instance handle(std::uint32_t index) const {
        return Instance::from_bits(std::uint64_t{entries_[index].generation} << 32 | index);
    }

    /// What the instance shows until the next `advance`.
    SignedMix shown(std::uint32_t index, Mix& space) const {
        const InstanceState& instance = state(index);
        if (instance.frozen != Frozen::no) {
            return {&frozen_mix(index, space), blends.signs(index)};
        }
        instance.playback.describe(space);
        return {&space, blends.signs(index)};
    }

    /// The playback, for a change that is not to show before the next `advance`. Threads may call
    /// this at once for distinct instances.
    Playback& edit(std::uint32_t index) noexcept;

    /// Lets go of the clips that the instance showed while it was frozen.
    void forget_frozen(std::uint32_t index) noexcept {
        state(index).frozen_clip = {};
        blends.forget(index);
    }

    /// Adds what it shows to its past, if that is kept.
    void remember(std::uint32_t index) noexcept;

    void prefetch_past(std::uint32_t index) const {
        if (counts_.keeps_past) {
            past_[index].prefetch_sole_layers();
        }
    }

    /// Whether it is known what the instance showed when the scene's last tick ended. If not, it is
    /// as a new node: what it shows now stands for both ticks.
    bool has_past(std::uint32_t index, const SceneFacts& scene) const {
        return state(index).tick < scene.ticks || (counts_.keeps_past && !past_[index].empty());
    }

    /// What the instance showed at the end of the scene's last tick, or of the one before it.
    SignedMix shown_at_tick(std::uint32_t index, const SceneFacts& scene, bool previous,
                            Mix& space) const;

    /// What it shows at `fraction`, from 0 to 1, between the scene's last two ticks; or else now.
    TickMixes shown_at(std::uint32_t index, const SceneFacts& scene, std::optional<float> fraction,
                       Mix (&space)[2]) const;

    /// What it showed when the scene's last frame ended; or now, if it had played nothing then.
    TickMixes shown_last_frame(std::uint32_t index, const SceneFacts& scene, Mix (&space)[2]) const;

    /// Keeps that, if last frames are kept, before the instance moves on.
    void remember_last_frame(std::uint32_t index, const SceneFacts& scene) noexcept;

    void note_compact() { counts_.had_compact = true; }
    bool had_compact() const { return counts_.had_compact; }

    JointRows rows;
    BlendTable blends;
    HeldPoses held;

    /// The scene in which the rows were bound, and its count of broken watches at that time.
    SceneEra era{};
    std::uint32_t breaks = 0;

    /// One watch that was whole then. A new scene can have the address and the counts of the one
    /// before it, but not this.
    struct {
        const void* owner = nullptr;
        Watch watch{};
    } witness;

    /// An active row may be unbound, or share its nodes with another.
    bool needs_binding = false;

private:
    friend class RigLoader;
    friend class RigSaver;

    struct Entry {
        std::uint32_t generation = 0;  ///< Odd while the index is in use.

        /// The position in `active_`, or `no_index`. While the index is free, the next free one.
        std::uint32_t link = no_index;
    };

    struct Counts {
        std::uint32_t size = 0, indices = 0;
        std::uint32_t first_free = no_index;
        bool paused_are_active = false;
        bool had_compact = false;
        bool keeps_past = false;
    };

    InstanceTable(Allocator* allocator, std::size_t joints);

    void grow(std::size_t capacity);
    void deactivate(std::uint32_t index);
    bool make_room_for_blends() noexcept;
    TickMixes drawn_mixes(std::uint32_t index, const SceneFacts& scene, Mix (&space)[2]) const;
    const Mix& frozen_mix(std::uint32_t index, Mix& space) const;
    void relink_details();
    bool shows_held_pose(std::uint32_t index, std::uint32_t pose) const;

    Counts counts_;
    HostArray<Entry> entries_;
    HostArray<InstanceState*> states_;
    HostArray<HostArray<InstanceState>> slabs_;
    HostArray<std::uint32_t> active_;
    HostArray<PastMixes> past_;
    DrawnTable drawn_;
    HostArray<PlaybackDetails> details_;
};

}  // namespace orrery::detail
