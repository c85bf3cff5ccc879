// The instances of a rig.
//
//     entries   by Instance::index(): the generation, and whether `advance` has to look further
//     states    by the same: what the instance plays, and the plans that it shows
//     rows      the joint nodes of those that have any

#pragma once

#include "animation/instances/joint_rows.hpp"
#include "animation/playback/held_poses.hpp"
#include "animation/playback/plan_record.hpp"

namespace orrery::detail {

/// What has been changed in a playback. After a `restart` it is posed even if it is paused.
enum class Edit : std::uint8_t { none, weights, layers, restart };

/// One instance, of either kind. What a palette needs comes first.
struct alignas(cache_line) InstanceState {
    explicit InstanceState(Allocator* allocator) : plans(allocator), playback(allocator) {}

    struct Settings {
        std::uint32_t row = no_index;  ///< Of its joint nodes, if it has any.
        bool compact = false;
        bool paused = false;
        Edit edit = Edit::none;  ///< The greatest since the last `advance`.

        void note(Edit made) { edit = std::max(edit, made); }
    };

    Settings own;
    PlanRecord plans;
    Playback playback;
};

class InstanceTable {
public:
    struct Entry {
        std::uint32_t generation = 0;  ///< Odd while the index is in use.
        std::uint32_t next_free = no_index;
        std::uint32_t row = no_index;  ///< As in its state, for calls that need no more of that.
        bool playing = false;  ///< It has layers, and is not paused or has to be posed once.
        bool ending = false;   ///< Its anchor or its roots are dead.
        Node anchor{};         ///< Of a compact instance.
    };

    /// The layers, and the steps of their plan, that an instance has room for.
    struct Room {
        std::size_t layers = 0, steps = 0;

        friend bool operator==(const Room&, const Room&) = default;
    };

    struct Reserve {
        std::size_t instances = 0, rows = 0;
        Room each{};

        Reserve joined_with(const Reserve& other) const {
            return {
                std::max(instances, other.instances),
                std::max(rows, other.rows),
                {std::max(each.layers, other.each.layers), std::max(each.steps, other.each.steps)}};
        }

        friend bool operator==(const Reserve&, const Reserve&) = default;
    };

    /// The skeleton must outlive the table.
    InstanceTable(Allocator* allocator, const Skeleton& skeleton);

    // These fail, and change nothing that shows, if there is no memory.

    bool reserve(const Reserve& wanted, const SceneTime& time) noexcept;
    bool make_room_for_instance() noexcept;
    bool make_room_for_row() noexcept;
    bool copy_from(const InstanceTable& other) noexcept;

    /// For the plans of the past, which are kept once the scene has ticks or ends frames.
    bool keep_plans(std::size_t plans) noexcept {
        return plans <= counts_.plans_kept || keep_more_plans(plans);
    }

    // These two throw instead.

    void make_room_to_play(std::uint32_t index, Room room);

    /// A pose that no instance shows, with room for `curves` curves.
    std::uint32_t take_held_pose(std::uint32_t index, std::size_t curves);

    /// Becomes as a new table is, but keeps its memory.
    void reset(const Skeleton& skeleton) noexcept;

    /// Gives a new table these indices, with blank states. Throws if there is no memory.
    void restore(std::span<const Entry> entries, std::uint32_t first_free);

    /// Needs room.
    Instance add(const SceneTime& time) noexcept;

    void give_row(std::uint32_t index, std::uint32_t row) noexcept;
    void set_anchor(std::uint32_t index, Node anchor) { entries_[index].anchor = anchor; }
    void remove_row(std::uint32_t index) noexcept;
    void remove(std::uint32_t index) noexcept;

    /// After a change to the instance's layers or to its pause.
    void update_playing(std::uint32_t index) {
        const InstanceState& instance = states_[index];
        entries_[index].playing = instance.playback.blend_count != 0 &&
                                  (!instance.own.paused || instance.own.edit == Edit::restart);
    }

    /// Flags the instances whose anchors or roots have died. The rows are bound.
    void find_ending(const Scene& scene, bool rows_lost_joints) noexcept;
    std::size_t ending_count() const { return counts_.ending; }

    /// Null for a dead instance.
    InstanceState* find(Instance instance) {
        return lives(instance) ? &states_[instance.index()] : nullptr;
    }
    const InstanceState* find(Instance instance) const {
        return lives(instance) ? &states_[instance.index()] : nullptr;
    }

    InstanceState& state(std::uint32_t index) { return states_[index]; }
    const InstanceState& state(std::uint32_t index) const { return states_[index]; }
    const Entry& entry(std::uint32_t index) const { return entries_[index]; }
    bool in_use(std::uint32_t index) const { return entries_[index].generation % 2 != 0; }

    /// For an index that is in use.
    Instance handle(std::uint32_t index) const {
        return Instance::from_bits(std::uint64_t{entries_[index].generation} << 32 | index);
    }

    /// That of a compact instance; or the parent of an ordinary one's first root that lives.
    Node anchor_of(const Scene& scene, std::uint32_t index) const {
        const InstanceState::Settings& own = states_[index].own;
        return own.compact ? entries_[index].anchor
               : rows.state_of(scene, own.row) != WatchState::broken
                   ? rows.head(own.row).bound.anchor
                   : find_anchor(scene, own.row);
    }

    std::size_t size() const { return counts_.size; }
    std::size_t index_count() const { return entries_.size(); }
    std::uint32_t first_free() const { return counts_.first_free; }
    const Reserve& reserved() const { return reserved_; }
    const SkeletonData& skeleton() const { return *skeleton_; }

    const void* identity = this;  ///< The address of its rig's first table. Never followed.
    NodeSet counted_in;           ///< The nodes that count its riders and borrowers.
    JointRows rows;
    HeldPoses held;
    bool may_spin_in_fades = false;  ///< False only if no playback may.
    bool listed = false;  ///< For a call that takes many rigs, while it looks for repeats.

private:
    struct Counts {
        std::uint32_t size = 0, ending = 0;
        std::uint32_t first_free = no_index;
        std::size_t plans_kept = 1;
    };

    bool lives(Instance instance) const {
        const auto generation = static_cast<std::uint32_t>(instance.bits() >> 32);
        return instance.index() < entries_.size() &&
               entries_[instance.index()].generation == generation && generation % 2 != 0;
    }

    void grow(std::size_t capacity);
    bool keep_more_plans(std::size_t plans) noexcept;
    void reserve_each(std::size_t plans);
    void clear(InstanceState& instance);
    Node find_anchor(const Scene& scene, std::uint32_t row) const;

    const SkeletonData* skeleton_;
    Counts counts_;
    HostArray<Entry> entries_;
    HostArray<InstanceState> states_;  ///< Beyond the entries, those that room was made for.
    Reserve reserved_;
    /// The scene in which the anchors were last found alive, which is never followed, and when.
    std::pair<const Scene*, std::uint64_t> anchors_checked_{};
};

}  // namespace orrery::detail
