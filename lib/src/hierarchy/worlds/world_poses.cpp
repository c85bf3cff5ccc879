// `set_world_poses`: many nodes placed in world terms, parents first, all or nothing. Each step
// runs in parallel, and costs the same for a node at any depth:
//
//     by ranges of the batch    check the entries; mark their slots and the ancestors of those
//     by marked tiles           measure; solve into working space, the trunk first; commit

#include "hierarchy/locals/runs.hpp"
#include "hierarchy/worlds/pose_solver.hpp"

namespace orrery::detail {
namespace {

/// The entries in a range, and the fewest for which tiles are spread over threads.
constexpr std::size_t pose_grain = 4096, threaded_poses = 1024;

class PoseBatch {
public:
    PoseBatch(Scene& scene, std::span<const Node> nodes, const Values& positions,
              const Values& rotations)
        : scene_(scene), space_(scene.poses), nodes_(nodes), poses_{positions, rotations} {}

    Status run() {
        for_ranges([&](std::size_t first, std::size_t count) { check(first, count); });
        if (const Status status = fault_.status(nodes_); !status) {
            return status;
        }
        if (any_child_ == 0 && scene_.state.large_world == 0) {
            write(scene_, nodes_, poses_.positions);
            return write(scene_, nodes_, poses_.rotations);
        }
        poses_.unit = any_not_unit_ == 0;
        if (!space_.follow(scene_.host.allocator, scene_.storage)) {
            return {Error::no_memory};
        }
        mark();
        const Status status = solve();
        for_tiles(0, [&](const PosedTile& part) {
            if (status) {
                commit_tile(scene_, part);
            }
            space_.clear_marks(scene_.storage.layout, part.tile);
        });
        return status;
    }

private:
    template <class Body>
    void for_ranges(const Body& body) const {
        scene_.host.workers.for_ranges(nodes_.size(), pose_grain, body);
    }

    /// Calls `body` for the listed tiles from position `start` on.
    template <class Body>
    void for_tiles(std::size_t start, const Body& body) {
        const std::span<PosedTile> parts = std::span(space_.tiles).subspan(start);
        scene_.host.workers.for_ranges(parts.size(),
                                       nodes_.size() < threaded_poses ? parts.size() : 1,
                                       [&](std::size_t first, std::size_t count) {
                                           for (PosedTile& part : parts.subspan(first, count)) {
                                               body(part);
                                           }
                                       });
    }

    void check(std::size_t first, std::size_t count) {
        const std::span<const Node> range = nodes_.subspan(first, count);
        const bool unit = scene_.host.kernels.surely_unit(address(poses_.rotations, first),
                                                          poses_.rotations.stride, count);
        const Liveness liveness = check_handles(scene_, range);
        if (!(unit && liveness.alive && all_finite(first, count)) && !admit_each(first, count)) {
            return;
        }
        const bool child = std::any_of(range.begin(), range.end(), [&](Node node) {
            return scene_.storage.parent(scene_.nodes.slot_of(node)) != 0;
        });
        const bool ascending =
            liveness.ascending && (first == 0 || nodes_[first - 1].index() < range[0].index());
        relaxed::raise<std::uint8_t>(any_child_, child ? 1 : 0);
        relaxed::raise<std::uint8_t>(any_not_unit_, unit ? 0 : 1);
        relaxed::raise<std::uint8_t>(may_repeat_, ascending ? 0 : 1);
    }

    bool all_finite(std::size_t first, std::size_t count) const {
        Values positions = poses_.positions;
        positions.data = address(positions, first);
        positions.count = count;
        return storable_as_given(scene_, positions);
    }

    /// Reports the first entry that is bad, if there is one.
    bool admit_each(std::size_t first, std::size_t count) {
        for (std::size_t i = first; i < first + count; ++i) {
            Trs pose{poses_.position(i), poses_.rotation(i)};
            const Error error =
                scene_.nodes.slot_of(nodes_[i]) == 0 ? Error::dead_handle : admit(pose);
            if (error != Error::none) {
                fault_.report(0, static_cast<std::uint32_t>(i), error);
                return false;
            }
        }
        return true;
    }

    void mark() {
        const Handle* const handles = scene_.nodes.handles.data();
        for_ranges([&](std::size_t first, std::size_t count) {
            space_.mark(scene_.storage, handles, nodes_, first, count);
        });
        // Ranges may have run in any order. A second look lets the last duplicate win, with no
        // locked instruction for the other entries.
        if (may_repeat_ != 0 && nodes_.size() > pose_grain) {
            for_ranges([&](std::size_t first, std::size_t count) {
                for (std::size_t i = first; i < first + count; ++i) {
                    relaxed::raise(space_.entries[handles[nodes_[i].index()].slot],
                                   static_cast<std::uint32_t>(i));
                }
            });
        }
        space_.list_tiles();
    }

    Status solve() {
        Allocator& allocator = scene_.host.allocator;
        for_tiles(0, [&](PosedTile& part) { space_.measure(scene_.storage.layout, part); });
        if (!space_.share_out(allocator, scene_.any_stale(),
                              scene_.state.large_world != 0 ? nodes_.size() : 0)) {
            return {Error::no_memory};
        }
        solve_tile(scene_, poses_, space_.tiles[0], fault_);
        for_tiles(1, [&](PosedTile& part) { solve_tile(scene_, poses_, part, fault_); });
        if (const Status status = fault_.status(nodes_); !status) {
            return status;
        }
        std::size_t records = 0;
        for (const PosedTile& part : space_.tiles) {
            records += part.new_records;
        }
        return scene_.double_records.make_room(allocator, scene_.capacity, records)
                   ? Status{}
                   : Status{Error::no_memory};
    }

    Scene& scene_;
    PoseSpace& space_;
    std::span<const Node> nodes_;
    WorldPoses poses_;
    FirstFault fault_;

    // What the ranges' checks have found.
    std::uint8_t any_child_ = 0, any_not_unit_ = 0, may_repeat_ = 0;
};

}  // namespace

Status set_world_poses(Scene& scene, std::span<const Node> nodes, const Values& positions,
                       const Values& rotations) noexcept {
    const Zone zone = scene.host.zone("Orrery set_world_poses");
    if (nodes.size() != positions.count || nodes.size() != rotations.count) {
        const std::size_t shortest = std::min({nodes.size(), positions.count, rotations.count});
        return refuse(scene, "set_world_poses",
                      {Error::size_mismatch, static_cast<std::uint32_t>(shortest)});
    }
    const StandardFloatMode mode;
    const Status status =
        nodes.empty() ? Status{} : PoseBatch(scene, nodes, positions, rotations).run();
    return status ? status : refuse(scene, "set_world_poses", status);
}

}  // namespace orrery::detail
