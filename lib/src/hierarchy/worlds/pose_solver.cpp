// Goes down a tile a level at a time. In each marked block it solves the posed lanes against their
// parents' new double worlds, and then composes those of the lanes that are ancestors. The kernels
// do both; `LocalSolver` takes the special slots, and the lanes that the kernel declines.

#include "hierarchy/worlds/pose_solver.hpp"

#include "hierarchy/worlds/local_solver.hpp"
#include "memory/prefetch.hpp"

#include <cassert>

namespace orrery::detail {
namespace {

/// The low bits of an ancestor's note, under its place. Each also holds for the nodes below.
namespace note {
constexpr std::uint32_t moved = 1;  ///< The batch changes its local.
constexpr std::uint32_t stale = 2;  ///< Its stored world waits for an update.
constexpr std::uint32_t place_shift = 2;
}  // namespace note

void copy_poses(const LocalBlock& from, LocalBlock& to) {
    std::memcpy(to.translations, from.translations, sizeof to.translations);
    std::memcpy(to.rotations, from.rotations, sizeof to.rotations);
}

Local solved_local(const Scene& scene, const SolvedBlock& solved, std::uint32_t slot) {
    Local local = read_local(scene, scene.storage.nodes[slot]);
    local.trs = solved.locals.get(lane_of(slot));
    if ((solved.precise & lane_bit(slot)) != 0) {
        local.precise = scene.poses.precise_locals[scene.poses.entries[slot]];
    }
    return local;
}

class TileSolver {
public:
    TileSolver(Scene& scene, const WorldPoses& poses, PosedTile& part, FirstFault& fault)
        : scene_(scene),
          storage_(scene.storage),
          space_(scene.poses),
          now_(scene),
          poses_(poses),
          part_(part),
          fault_(fault),
          last_block_(static_cast<std::uint32_t>(storage_.locals.size() - 1)),
          next_solved_(part.first_solved),
          next_place_(part.first_place[0]) {
        solving_.origin = scene.state.origin;
        solving_.reach = scene.state.large_world != 0 ? far_away - 1 : 1e38;
    }

    void run() {
        const Layout& layout = storage_.layout;
        space_.for_each_level(layout, part_.tile, [&](std::uint32_t level) {
            if (part_.tile != trunk) {
                next_place_ = part_.first_place[layout.levels[level].rank % 2];
            }
            space_.for_each_block(layout, level, [&](std::uint32_t block) { visit(block); });
        });
        assert(next_solved_ == part_.first_solved + part_.solved_count);
    }

private:
    void visit(std::uint32_t block) {
        // The hardware does not follow loads that skip about within a block.
        const std::uint32_t next = std::min(block + 2, last_block_);
        prefetch(&storage_.locals[next], sizeof(LocalBlock));
        prefetch(&storage_.parents[next * block_size]);
        prefetch(&space_.entries[next * block_size]);

        const Lanes posed = space_.posed_lanes(block), ancestors = space_.ancestor_lanes(block);
        const Lanes unmoved = find_parents(block, posed | ancestors);
        const Lanes in_place = find_in_place(block, unmoved & posed, unmoved & ancestors);
        SolvedBlock* solved = nullptr;
        if (posed != 0) {
            solved = &space_.solved[next_solved_++];
            solve(block, posed, in_place, *solved);
        }
        if (ancestors != 0) {
            compose_ancestors(block, ancestors, solved);
        }
    }

    /// Returns the lanes above which the batch has changed nothing.
    Lanes find_parents(std::uint32_t block, Lanes lanes) {
        const ParentLink* const links = &storage_.parents[block * block_size];
        const std::uint32_t* const notes = space_.notes.data();
        const PackedWorld* const worlds = space_.new_worlds.data();
        std::uint32_t moved = 0;
        for_each_slot(0, lanes, [&](std::uint32_t lane) {
            const std::uint32_t above = notes[links[lane].slot()];
            notes_[lane] = above;
            solving_.parents[lane] = worlds + (above >> note::place_shift);
            moved |= (above & note::moved) << lane;
        });
        return without(lanes, static_cast<Lanes>(moved));
    }

    /// Of the `posed` lanes, returns those whose wanted position is the one that would be read.
    /// Leaves the worlds of stale `ancestors` in `old_worlds_`.
    Lanes find_in_place(std::uint32_t block, Lanes posed, Lanes ancestors) {
        Lanes in_place = 0;
        stale_ = 0;
        const bool edits_pending = scene_.any_stale();
        for_each_slot(block, edits_pending ? posed | ancestors : posed, [&](std::uint32_t slot) {
            const std::uint32_t lane = lane_of(slot);
            World& world = old_worlds_[lane];
            if (edits_pending && (storage_.is_stale(slot) || (notes_[lane] & note::stale) != 0)) {
                stale_ |= lane_bit(slot);
                world = compose_old_world(slot);
            } else {
                world = load_world(storage_.worlds.data(), slot);
            }
            if ((posed & lane_bit(slot)) != 0 &&
                same_bits(poses_.position(space_.entries[slot]),
                          Float3{world.rows[0][3], world.rows[1][3], world.rows[2][3]})) {
                in_place |= lane_bit(slot);
            }
        });
        return in_place;
    }

    /// Nothing above the slot has moved, so its parent's new double world is also its old one.
    World compose_old_world(std::uint32_t slot) {
        if (now_.has_double_world(slot)) {
            return now_.from_origin(now_.double_step(parent_world(slot), slot));
        }
        const std::uint32_t above = notes_[lane_of(slot)];
        const World parent = (above & note::stale) != 0
                                 ? space_.old_worlds[above >> note::place_shift]
                                 : load_world(storage_.worlds.data(), storage_.parent(slot));
        return now_.float_step(parent, slot, spare_);
    }

    DoubleWorld parent_world(std::uint32_t slot) const {
        return unpack(*solving_.parents[lane_of(slot)]);
    }

    void solve(std::uint32_t block, Lanes posed, Lanes in_place, SolvedBlock& solved) {
        copy_poses(storage_.locals[block], solved.locals);
        std::memcpy(solved.locals.scales, storage_.locals[block].scales,
                    sizeof solved.locals.scales);
        solved.block = block;
        solved.precise = 0;
        solving_.lanes = without(posed, storage_.special[block]);
        SolveOutcome outcome;
        if (solving_.lanes != 0) {
            read_poses(block, solving_.lanes);
            solving_.in_place = in_place;
            solving_.roots = storage_.layout.blocks[block].roots;
            outcome = scene_.host.kernels.solve_poses(solving_, solved.locals);
        }
        solved.changed = outcome.changed;
        for_each_slot(
            block, without(posed, solving_.lanes) | outcome.declined,
            [&](std::uint32_t slot) { solve_one(slot, (in_place & lane_bit(slot)) != 0, solved); });
    }

    void read_poses(std::uint32_t block, Lanes lanes) {
        const std::uint32_t* const entries = &space_.entries[block * block_size];
        const WorldPoses poses = poses_;
        for_each_slot(0, lanes, [&](std::uint32_t lane) {
            const std::uint32_t entry = entries[lane];
            std::memcpy(solving_.positions[lane], address(poses.positions, entry), sizeof(Float3));
            solving_.rotations[lane] = poses.rotation(entry);
        });
        for_each_slot(0, poses.unit ? Lanes{0} : lanes,
                      [&](std::uint32_t lane) { admit(solving_.rotations[lane]); });
    }

    void solve_one(std::uint32_t slot, bool in_place, SolvedBlock& solved) {
        const std::uint32_t index = storage_.nodes[slot], entry = space_.entries[slot];
        const Local before = read_local(scene_, index);
        const DoubleWorld above = parent_world(slot);
        LocalSolver solver(scene_, above, before, scene_.traits_at(slot));
        Error error = in_place
                          ? Error::none
                          : solver.set_position(widen(poses_.position(entry)) + solving_.origin);
        if (error == Error::none) {
            error = solve_rotation(solver, storage_.parent(slot) == 0, poses_.rotation(entry));
        }
        const Local& after = solver.local;
        if (error != Error::none || !after.fits()) {
            return fault_.report(scene_.nodes.links[index].depth, entry,
                                 error == Error::none ? Error::not_finite : error);
        }
        if (solved.locals.replace(lane_of(slot), after.trs) ||
            (after.precise && !(before.precise && same_bits(*before.precise, *after.precise)))) {
            solved.changed |= lane_bit(slot);
            if (after.precise) {
                solved.precise |= lane_bit(slot);
                space_.precise_locals[entry] = *after.precise;
                part_.new_records += scene_.double_records.contains(index) ? 0 : 1;
            }
        }
    }

    void compose_ancestors(std::uint32_t block, Lanes lanes, const SolvedBlock* solved) {
        const std::uint32_t changed = solved != nullptr ? solved->changed : 0;
        std::uint32_t* const notes = &space_.notes[block * block_size];
        PackedWorld* const worlds = space_.new_worlds.data();
        std::uint32_t place = next_place_;
        for_each_slot(0, lanes, [&](std::uint32_t lane) {
            notes[lane] =
                place << note::place_shift | ((notes_[lane] | changed >> lane) & note::moved);
            composing_.places[lane] = worlds + place++;
        });
        next_place_ = place;
        assert(next_place_ <= space_.new_worlds.size());
        for_each_slot(0, lanes & stale_, [&](std::uint32_t lane) {
            notes[lane] |= note::stale;
            space_.old_worlds[notes[lane] >> note::place_shift] = old_worlds_[lane];
        });

        const Lanes singly =
            lanes & (storage_.special[block] | (solved != nullptr ? solved->precise : 0));
        if (lanes != singly) {
            composing_.parents = solving_.parents;
            composing_.stored = without(lanes, singly);
            composing_.roots = storage_.layout.blocks[block].roots;
            scene_.host.kernels.compose_doubles(
                composing_, {solved != nullptr ? &solved->locals : &storage_.locals[block]}, 0);
        }
        for_each_slot(block, singly, [&](std::uint32_t slot) {
            const Local local = solved != nullptr ? solved_local(scene_, *solved, slot)
                                                  : read_local(scene_, storage_.nodes[slot]);
            *composing_.places[lane_of(slot)] =
                pack(storage_.parent(slot) == 0
                         ? compose_root(local)
                         : compose(parent_world(slot), local, scene_.traits_at(slot)));
        });
    }

    const Scene& scene_;
    const Storage& storage_;
    PoseSpace& space_;
    const WorldEvaluator now_;
    const WorldPoses& poses_;
    PosedTile& part_;
    FirstFault& fault_;
    const std::uint32_t last_block_;
    std::uint32_t next_solved_, next_place_;

    // Of the block in hand, by lane.
    World old_worlds_[block_size];
    std::uint32_t notes_[block_size] = {};  ///< The parents'.
    Lanes stale_ = 0;
    SolveWork solving_;
    DoubleWork composing_{};
    std::optional<LocalBlock> spare_;
};

}  // namespace

void solve_tile(Scene& scene, const WorldPoses& poses, PosedTile& part, FirstFault& fault) {
    TileSolver(scene, poses, part, fault).run();
}

void commit_tile(Scene& scene, const PosedTile& part) {
    Storage& storage = scene.storage;
    for (const SolvedBlock& solved :
         std::span(scene.poses.solved).subspan(part.first_solved, part.solved_count)) {
        if (solved.changed == 0) {
            continue;
        }
        for_each_slot(solved.block, solved.precise, [&](std::uint32_t slot) {
            const Local local = solved_local(scene, solved, slot);
            [[maybe_unused]] const bool made = make_records(scene, storage.nodes[slot], local);
            assert(made);
            store_local(scene, storage.nodes[slot], local);
        });
        copy_poses(solved.locals, storage.locals[solved.block]);
        storage.marks.mark_lanes(storage.layout, solved.block, solved.changed);
        for_each_slot(solved.block, scene.watches.in_use() ? solved.changed : Lanes{0},
                      [&](std::uint32_t slot) { scene.watches.note_edit(storage.nodes[slot]); });
    }
}

}  // namespace orrery::detail
