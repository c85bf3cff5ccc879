#include "animation/pose/palette_writer.hpp"

#include <algorithm>

namespace orrery::detail {

namespace {

/// With fewer of a group of lined rows than this, they cost less one by one.
constexpr std::size_t least_lined = 8;

/// Calls `visit(joint, world)` for the joints of `needed(run)`, which hold their ancestors.
/// `room` is for a `JointComposer`.
template <class Needed, class Visit>
void compose_by_joint(const MomentWorlds& worlds, const InstanceTable& table, std::uint32_t index,
                      Node space, ProgramList& programs, void* room, const Needed& needed,
                      const Visit& visit) {
    const SkeletonData& skeleton = table.skeleton();
    const InstanceState& state = table.state(index);
    const Node anchor = table.anchor_of(worlds.scene(), index);
    const std::size_t programs_size = programs.size();
    // By register. What hangs from a node that was not in the last frame has not moved either.
    bool in_last_frame[JointComposer::registers] = {worlds.in_last_frame(worlds.slot_of(anchor))};
    const auto node_of = [&](std::uint32_t joint) {
        return joint == no_parent          ? anchor
               : state.own.row != no_index ? table.rows.nodes(state.own.row)[joint]
                                           : Node{};
    };
    JointComposer& composer = *new (room) JointComposer(worlds, anchor, space);
    PoseRun locals = identity_run;
    for (const SkeletonRun& run : skeleton.runs) {
        const JointSet joints = needed(run);
        std::optional<bool> sampled;
        for_each_bit(joints, [&](std::size_t lane) {
            const std::uint32_t joint = run.joints[lane];
            const Node node = node_of(joint);
            const bool past = in_last_frame[run.own_registers[lane]] =
                node != Node{} ? worlds.in_last_frame(worlds.slot_of(node))
                               : in_last_frame[run.parent_registers[lane]];
            if (node == Node{} && std::exchange(sampled, past) != past) {
                PosePrograms pose;
                programs.add({state.plans, time_of(worlds.scene()), worlds.fraction(), past},
                             table.held, pose);
                programs.sample(pose, run, joints, locals);
                programs.truncate(programs_size);
            }
            visit(joint, composer.next({node, node_of(skeleton.parents[joint]), locals.local(lane),
                                        skeleton.remainder_of(joint), run.parent_registers[lane],
                                        run.own_registers[lane]}));
        });
    }
}

}  // namespace

PaletteWriter::PaletteWriter(const Scene& scene, const SkeletonData& skeleton,
                             const PaletteView& view)
    : kernels_(pose_kernels_of(scene)),
      skeleton_(skeleton),
      worlds_(scene, view.fraction, view.previous),
      new_worlds_(worlds_.present()),
      time_(time_of(scene)),
      kernels_suffice_(skeleton.remainders.empty() &&
                       skeleton.parents.size() <= max_compact_joints),
      takes_lined_(worlds_.stored({}) != nullptr && !worlds_.previous()),
      looks_back_(worlds_.fraction() || worlds_.previous()),
      programs_(kernels_, skeleton) {
    group_.worlds = lined_.worlds = worlds_.stored({});
}

bool PaletteWriter::is_new(const InstanceTable& table, std::uint32_t index) const {
    const auto& [own, plans, playback] = table.state(index);
    // Nodes that it has adopted may be older than it is.
    const auto was_drawn = [&](Node node) {
        return worlds_.slot_of(node) != 0 && worlds_.in_last_frame(worlds_.slot_of(node));
    };
    return own.compact && plans.slots_at(time_)[PlanRecord::frame_latest] == PlanRecord::absent &&
           (own.row == no_index || std::ranges::none_of(table.rows.nodes(own.row), was_drawn));
}

void PaletteWriter::add_with_nodes(const InstanceTable& table, std::uint32_t index, Node space,
                                   std::span<const PaletteUse> uses, std::uint32_t later) {
    const InstanceState::Settings& own = table.state(index).own;
    if (space == Node{} && write_stored(table, own.row, uses, later)) {
        return;
    }
    const BoundJoints& bound = table.rows.head(own.row).bound;
    const bool is_bound = table.rows.state_of(worlds_.scene(), own.row) != WatchState::broken;
    const Node anchor = own.compact ? table.entry(index).anchor : bound.anchor;
    const std::span<const std::uint32_t> slots = table.rows.slots(own.row);
    const bool reads_locals = !is_bound || space != Node{} || bound.any_dead || bound.any_off ||
                              worlds_.stored(slots) == nullptr;
    if (reads_locals &&
        !(is_bound && bound.regular && bound.anchor == anchor && !worlds_.previous())) {
        return write_by_joint(table, index, space, uses);
    }
    if (add_to_group(table, index, anchor, space, uses, table.rows.runs(own.row))) {
        characters_[count_ - 1].reads_locals = reads_locals;
        group_.slots[count_ - 1] = slots.data();
    }
}

bool PaletteWriter::write_stored(const InstanceTable& table, std::uint32_t row,
                                 std::span<const PaletteUse> uses, std::uint32_t later) {
    const JointRows& rows = table.rows;
    if (rows.state_of(worlds_.scene(), row) == WatchState::broken) {
        return write_unbound(table, row, uses);
    }
    const RowHead& head = rows.head(row);
    const float* const worlds = head.whole && !head.bound.any_dead && !head.bound.any_off
                                    ? worlds_.stored(rows.slots(row), head.bound)
                                    : nullptr;
    if (worlds == nullptr) {
        return false;
    }
    if (head.lined && uses.size() <= most_lined && !worlds_.previous()) {
        lined_.worlds = worlds;
        add_lined(rows, row, uses);
        return true;
    }
    const std::uint32_t later_row = later != no_index ? table.entry(later).row : no_index;
    const std::uint32_t* later_slots = later_row != no_index && rows.head(later_row).is_bound
                                           ? rows.slots(later_row).data()
                                           : nullptr;
    for (const PaletteUse& use : uses) {
        kernels_.write_stored(worlds, rows.slots(row).data(), std::exchange(later_slots, nullptr),
                              use.source->form, use.out);
    }
    return true;
}

void PaletteWriter::write_lined() {
    const Lanes lanes = std::exchange(lined_.lanes, 0);
    if (lanes == 0) {
        return;
    }
    const JointRows& rows = *lined_.rows;
    const std::uint32_t first = lined_.group * block_size + std::countr_zero(lanes),
                        next = (lined_.group + 1) * block_size;
    const bool goes_on = lined_.group + 1 < rows.groups().size() && rows.head(next).is_bound;
    const std::uint32_t* later_slots = rows.slots(goes_on ? next : first).data();
    for (const GroupPalettes& palettes :
         std::span(lined_.palettes, std::exchange(lined_.count, 0))) {
        if (palettes.count >= least_lined) {
            kernels_.write_lined(lined_.worlds, rows.slots(first).data(), later_slots, palettes);
            continue;
        }
        const std::uint32_t* to_fetch = later_slots;
        for_each_slot(lined_.group, lanes, [&](std::uint32_t row) {
            if (std::byte* const out = palettes.of[to_place(lane_of(row))]) {
                kernels_.write_stored(lined_.worlds, rows.slots(row).data(),
                                      std::exchange(to_fetch, nullptr), palettes.form, out);
            }
        });
    }
}

/// For a row that has not been advanced since its nodes were made or moved.
bool PaletteWriter::write_unbound(const InstanceTable& table, std::uint32_t row,
                                  std::span<const PaletteUse> uses) const {
    const std::span<const Node> nodes = table.rows.nodes(row);
    std::uint32_t slots[max_compact_joints];
    if (nodes.size() > std::size(slots)) {
        return false;
    }
    for (std::size_t joint = 0; joint < nodes.size(); ++joint) {
        slots[joint] = worlds_.slot_of(nodes[joint]);
        if (slots[joint] == 0 || worlds_.is_off(slots[joint])) {
            return false;
        }
    }
    const float* const worlds = worlds_.stored({slots, nodes.size()});
    for (std::size_t i = 0; worlds != nullptr && i < uses.size(); ++i) {
        kernels_.write_stored(worlds, slots, nullptr, uses[i].source->form, uses[i].out);
    }
    return worlds != nullptr;
}

void PaletteWriter::write_by_joint(const InstanceTable& table, std::uint32_t index, Node space,
                                   std::span<const PaletteUse> uses) {
    if (!programs_.has_room(3 * std::max<std::size_t>(table.state(index).plans.step_room(), 1))) {
        finish();
    }
    const auto needed = [&](const SkeletonRun& run) {
        JointSet joints = 0;
        for (const PaletteUse& use : uses) {
            joints |= use.source->needed != nullptr ? use.source->needed[run.index] : run.present;
        }
        return joints;
    };
    // The kernel's registers are idle, and a small stack has no room for both.
    static_assert(sizeof(JointComposer) <= sizeof group_.held &&
                  std::is_trivially_destructible_v<JointComposer>);
    compose_by_joint(
        worlds_for(table, index), table, index, space, programs_, group_.held, needed,
        [&](std::uint32_t joint, const World& world) {
            for (const auto& [source, out] : uses) {
                const SkinData& skin = *source->skin;
                auto entry = std::ranges::lower_bound(
                    skin.by_joint, joint, {}, [&](std::uint32_t own) { return skin.joints[own]; });
                for (; entry != skin.by_joint.end() && skin.joints[*entry] == joint; ++entry) {
                    kernels_.write_entry(world, skin.inverse_binds[*entry], source->form.columns,
                                         out + *entry * source->form.stride);
                }
            }
        });
}

bool PaletteWriter::try_to_place_many(std::span<const PaletteUse> uses) {
    for (const auto& [source, out] : uses) {
        std::size_t set = 0;
        while (set < palette_count_ &&
               (palettes_[set].form != source->form || palettes_[set].of[count_] != nullptr)) {
            ++set;
        }
        if (set == max_uses) {
            for (GroupPalettes& palettes : palettes_) {
                palettes.count -= std::exchange(palettes.of[count_], nullptr) != nullptr ? 1 : 0;
            }
            return false;
        }
        if (set == palette_count_) {
            palettes_[palette_count_++].start(source->form);
            sources_[set] = source;
        }
        palettes_[set].of[count_] = out;
        ++palettes_[set].count;
    }
    return true;
}

void PaletteWriter::look_back(const InstanceTable& table, const PlanRecord& plans,
                              std::uint32_t anchor_slot, PosePrograms& pose) {
    programs_.add({plans, time_, worlds_.fraction(), worlds_.in_last_frame(anchor_slot)},
                  table.held, pose);
}

void PaletteWriter::sample(std::size_t first, std::span<PoseRun> poses, const SkeletonRun& run,
                           JointSet joints) {
    const std::size_t count = poses.size();
    programs_.sample({latest_ + first, count}, run, in_every_property(joints), poses.data());
    for (std::size_t i = 0; !plain_ && i < count; ++i) {
        if (const std::size_t some = std::min(std::size(earlier_), count - i);
            looks_back_ && i % std::size(earlier_) == 0) {
            programs_.sample({previous_ + first + i, some}, run, in_every_property(joints),
                             earlier_);
        }
        const Character& character = characters_[first + i];
        const JointSet nodes =
            character.runs != nullptr ? character.runs[run.index].nodes & joints : 0;
        PoseRun& pose = poses[i];
        group_.stored[first + i] = nodes == 0 || character.reads_locals ? 0 : nodes;
        if (nodes != joints && looks_back_ && character.pose.blends()) {
            programs_.blend_in(character.pose, run, joints, earlier_[i % std::size(earlier_)],
                               pose);
        }
        if (nodes != 0 && character.reads_locals) {
            read_locals(worlds_, group_.slots[first + i], run, nodes, pose);
        }
    }
}

inline JointSet PaletteWriter::needed(const SkeletonRun& run, std::size_t character) const {
    JointSet joints = 0;
    for (std::size_t set = 0; set < palette_count_; ++set) {
        const bool has_set = character == everyone || palettes_[set].of[character] != nullptr;
        joints |= has_set ? sources_[set]->needed[run.index] : JointSet{0};
    }
    return joints;
}

void PaletteWriter::write_together() {
    for (std::size_t i = count_; i < kernels_.group_size; ++i) {
        worlds_.copy_world(0, group_.anchors[i]);
    }
    std::fill(group_.poses + count_, group_.poses + kernels_.group_size, identity_run);
    bool starts = true;
    for (const SkeletonRun& run : skeleton_.runs) {
        if (const JointSet joints = needed(run, everyone); joints != 0) {
            sample(0, {group_.poses, count_}, run, joints);
            kernels_.compose_group(group_, run, joints, std::exchange(starts, false));
        }
    }
}

void PaletteWriter::write_alone(std::size_t character) {
    for (const SkeletonSection& section : skeleton_.sections) {
        LoneSection work{section, skeleton_.runs, skeleton_.places.data(), character};
        for (std::size_t i = 0; i < runs_for(section.size); ++i) {
            const SkeletonRun& run = skeleton_.runs[section.first_run + i];
            if (const JointSet joints = needed(run, character); joints != 0) {
                sample(character, {group_.poses + i, 1}, run, joints);
                work.joints |= std::uint64_t{joints} << i * run_joints;
                work.stored |= std::uint64_t{group_.stored[character]} << i * run_joints;
            }
        }
        if (work.joints != 0) {
            kernels_.compose_alone(group_, work);
        }
    }
}

void PaletteWriter::finish() {
    write_lined();
    // Not when they were added: to copy what it has just stored, a processor waits.
    for (std::size_t i = 0; looks_back_ && i < count_; ++i) {
        latest_[i] = characters_[i].pose.latest;
        previous_[i] = characters_[i].pose.previous;
        plain_ = plain_ && !characters_[i].pose.blends();
    }
    group_.palettes = {palettes_, palette_count_};
    std::fill_n(group_.stored, block_size, 0);
    if (count_ >= kernels_.least_group) {
        write_together();
    } else {
        for (std::size_t i = 0; i < count_; ++i) {
            write_alone(i);
        }
    }
    count_ = palette_count_ = 0;
    plain_ = true;
    programs_.truncate();
}

World joint_world(const Scene& scene, const InstanceTable& table, std::uint32_t index,
                  std::uint32_t joint) {
    JointMask needed{};
    table.skeleton().add_with_ancestors(joint, needed.data());
    ProgramList programs(pose_kernels_of(scene), table.skeleton());
    World last;
    alignas(JointComposer) std::byte room[sizeof(JointComposer)];
    compose_by_joint(
        {scene, std::nullopt, false}, table, index, {}, programs, room,
        [&](const SkeletonRun& run) { return needed[run.index]; },
        [&](std::uint32_t, const World& world) { last = world; });
    return last;
}

}  // namespace orrery::detail
