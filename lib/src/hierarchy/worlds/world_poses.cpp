// `set_world_poses`: many nodes placed in world terms, parents first, all or nothing.

#include "hierarchy/locals/values.hpp"
#include "hierarchy/worlds/local_solver.hpp"

namespace orrery::detail {
namespace {

class PoseBatch {
public:
    PoseBatch(Scene& scene, std::span<const Node> nodes, const Values& positions,
              const Values& rotations)
        : scene_(scene), nodes_(nodes), positions_(positions), rotations_(rotations) {}

    Status run() {
        bool float_roots = scene_.state.large_world == 0;
        for (std::uint32_t i = 0; i < nodes_.size(); ++i) {
            const std::uint32_t slot = scene_.nodes.slot_of(nodes_[i]);
            Trs pose{position(i), rotation(i)};
            if (const Error error = slot == 0 ? Error::dead_handle : admit(pose);
                error != Error::none) {
                return {error, i, nodes_[i]};
            }
            float_roots = float_roots && scene_.storage.parent(slot) == 0;
        }
        if (float_roots) {
            write(scene_, nodes_, positions_);
            return write(scene_, nodes_, rotations_);
        }
        const Status status = list_parents_first() ? solve_all() : Status{Error::no_memory};
        scene_.seen.clear(nodes_);
        return status;
    }

private:
    Float3 position(std::size_t i) const { return read<Float3>(address(positions_, i)); }
    Quat rotation(std::size_t i) const {
        return read_rotation<float>(address(rotations_, i), rotations_.w_first);
    }
    std::uint32_t index(const PendingPose& pose) const { return nodes_[pose.position].index(); }

    bool list_parents_first() {
        Buffer<PendingPose>& poses = scene_.poses;
        poses.clear();
        if (!poses.make_room(scene_.host.allocator, nodes_.size())) {
            return false;
        }
        // Backwards, so that of duplicates the last is the one listed.
        for (auto i = static_cast<std::uint32_t>(nodes_.size()); i-- > 0;) {
            const std::uint32_t node = nodes_[i].index();
            if (scene_.seen.insert(node)) {
                poses.push({.depth = scene_.nodes.links[node].depth, .position = i});
            }
        }
        std::reverse(poses.begin(), poses.end());
        const auto earlier = [](const PendingPose& a, const PendingPose& b) {
            return a.depth != b.depth ? a.depth < b.depth : a.position < b.position;
        };
        if (!std::is_sorted(poses.begin(), poses.end(), earlier)) {
            std::sort(poses.begin(), poses.end(), earlier);
        }
        return true;
    }

    /// A child is solved against its parent's new local, so each is stored at once. None is marked
    /// until all have succeeded.
    Status solve_all() {
        const WorldEvaluator now(scene_);
        DoubleWorldCache cache(scene_, now);
        for (PendingPose& pose : scene_.poses) {
            if (const Error error = solve(pose, now, cache); error != Error::none) {
                std::for_each(scene_.poses.begin(), &pose,
                              [&](const PendingPose& done) { undo(done); });
                return {error, pose.position, nodes_[pose.position]};
            }
        }
        for (const PendingPose& pose : scene_.poses) {
            if (pose.changed) {
                scene_.storage.mark(scene_.nodes.handles[index(pose)].slot);
            }
        }
        return {};
    }

    Error solve(PendingPose& pose, const WorldEvaluator& now, DoubleWorldCache& cache) {
        const std::uint32_t slot = scene_.nodes.handles[index(pose)].slot;
        const std::uint32_t parent = scene_.storage.parent(slot);
        const DoubleWorld above = cache.world(parent);
        LocalSolver solver(scene_, above, read_local(scene_, index(pose)), scene_.traits_at(slot));
        pose.before = solver.local.trs;
        pose.precise_before = solver.local.precise;

        // `now` does not see the stored locals, so its answer holds only while no ancestor has
        // moved.
        const bool as_read =
            same_bits(position(pose.position), position_of(to_columns(now.world(slot)))) &&
            !below_a_change(parent);
        Error error =
            as_read ? Error::none
                    : solver.set_position(widen(position(pose.position)) + scene_.state.origin);
        if (error == Error::none) {
            error = solve_rotation(solver, parent == 0, rotation(pose.position));
        }
        if (error != Error::none || !solver.local.fits()) {
            return error == Error::none ? Error::not_finite : error;
        }
        if (!make_records(scene_, index(pose), solver.local)) {
            return Error::no_memory;
        }
        pose.changed = store_local(scene_, index(pose), solver.local);
        if (!pose.changed) {
            scene_.seen.erase(index(pose));
        }
        return Error::none;
    }

    /// By now `seen` holds, of the nodes above this depth, those that the batch has changed.
    bool below_a_change(std::uint32_t slot) const {
        for (; slot != 0; slot = scene_.storage.parent(slot)) {
            if (scene_.seen.contains(scene_.storage.nodes[slot])) {
                return true;
            }
        }
        return false;
    }

    void undo(const PendingPose& pose) {
        store_local(scene_, index(pose),
                    {pose.before, read_local(scene_, index(pose)).remainder, pose.precise_before});
    }

    Scene& scene_;
    std::span<const Node> nodes_;
    const Values& positions_;
    const Values& rotations_;
};

}  // namespace

Status set_world_poses(Scene& scene, std::span<const Node> nodes, const Values& positions,
                       const Values& rotations) noexcept {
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
