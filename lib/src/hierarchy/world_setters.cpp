// Moving nodes in world terms. A value equal to the one that was read changes nothing, though
// solving for it would round differently.

#include "hierarchy/placement.hpp"
#include "hierarchy/values.hpp"
#include "maths/trigonometry.hpp"

namespace orrery::detail {
namespace {

/// Runs `solve(placement)` for a living node, and commits what it found.
template <class Solve>
Status place(Scene& scene, const char* call, Node node, bool needs_parent, Solve solve) {
    const std::uint32_t slot = scene.nodes.slot_of(node);
    if (slot == 0) {
        return refuse(scene, call, {Error::dead_handle, 0, node});
    }
    const StandardFloatMode mode;
    const ExactWorld parent =
        needs_parent ? Moment(scene).exact_world(scene.storage.parent(slot)) : ExactWorld{};
    Placement placement(scene, parent, read_local(scene, node.index()), scene.traits_at(slot));
    const Error error = solve(placement);
    return conclude(scene, call, node,
                    error == Error::none ? commit(scene, node.index(), placement.local) : error);
}

Float3 position_of(const Matrix4& world) {
    return {world.columns[3][0], world.columns[3][1], world.columns[3][2]};
}

/// Calls `use` with `rotation` in double precision, if it is valid.
template <class Use>
Error with_rotation(Quat rotation, Use use) {
    const Error error = admit(rotation);
    if (error == Error::none) {
        use(normalized(widen(rotation)));
    }
    return error;
}

Error solve_rotation(Placement& placement, bool root, Quat rotation) {
    const Error error = admit(rotation);
    if (error != Error::none || same_bits(rotation, root ? placement.local.trs.rotation
                                                         : narrow(placement.world().rotation))) {
        return error;
    }
    placement.set_rotation(normalized(widen(rotation)));
    if (root) {
        placement.local.trs.rotation = rotation;
    }
    return Error::none;
}

class PoseBatch {
public:
    PoseBatch(Scene& scene, std::span<const Node> nodes, const Values& positions,
              const Values& rotations)
        : scene_(scene), nodes_(nodes), positions_(positions), rotations_(rotations) {}

    Status run() {
        bool plain_roots = scene_.state.large == 0;
        for (std::uint32_t i = 0; i < nodes_.size(); ++i) {
            const std::uint32_t slot = scene_.nodes.slot_of(nodes_[i]);
            Trs pose{position(i), rotation(i)};
            if (const Error error = slot == 0 ? Error::dead_handle : admit(pose);
                error != Error::none) {
                return {error, i, nodes_[i]};
            }
            plain_roots = plain_roots && scene_.storage.parent(slot) == 0;
        }
        if (plain_roots) {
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
        const Moment now(scene_);
        ExactMemo memo(scene_, now);
        for (PendingPose& pose : scene_.poses) {
            if (const Error error = solve(pose, now, memo); error != Error::none) {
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

    Error solve(PendingPose& pose, const Moment& now, ExactMemo& memo) {
        const std::uint32_t slot = scene_.nodes.handles[index(pose)].slot;
        const std::uint32_t parent = scene_.storage.parent(slot);
        const ExactWorld above = memo.world(parent);
        Placement placement(scene_, above, read_local(scene_, index(pose)), scene_.traits_at(slot));
        pose.before = placement.local.trs;
        pose.precise_before = placement.local.precise;

        // `now` does not see the stored locals, so its answer holds only while no ancestor has
        // moved.
        const bool as_read =
            same_bits(position(pose.position), position_of(to_columns(now.world(slot)))) &&
            !below_a_change(parent);
        Error error =
            as_read ? Error::none
                    : placement.set_position(widen(position(pose.position)) + scene_.state.origin);
        if (error == Error::none) {
            error = solve_rotation(placement, parent == 0, rotation(pose.position));
        }
        if (error != Error::none || !placement.local.fits()) {
            return error == Error::none ? Error::not_finite : error;
        }
        if (!make_records(scene_, index(pose), placement.local)) {
            return Error::no_memory;
        }
        pose.changed = store_local(scene_, index(pose), placement.local);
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

Status set_world(Scene& scene, Node node, const Matrix4& world) noexcept {
    return place(scene, "set_world", node, true, [&](Placement& placement) {
        const Error error = admit(world);
        const Affine wanted = widen(world);
        if (error != Error::none || same_bits(narrow(wanted), detail::world(scene, node))) {
            return error;
        }
        return placement.set_world({wanted.basis, wanted.position + scene.state.origin});
    });
}

Status set_world_position(Scene& scene, Node node, const Float3& position) noexcept {
    return place(scene, "set_world_position", node, true, [&](Placement& placement) {
        if (!finite(position) || same_bits(position, position_of(world(scene, node)))) {
            return admit(position);
        }
        return placement.set_position(widen(position) + scene.state.origin);
    });
}

Status set_precise_world_position(Scene& scene, Node node, const Double3& position) noexcept {
    return place(scene, "set_precise_world_position", node, true, [&](Placement& placement) {
        if (!finite(position) || same_bits(position, placement.world().affine.position)) {
            return finite(position) ? Error::none : Error::not_finite;
        }
        placement.local.make_precise();
        return placement.set_position(position);
    });
}

Status set_world_rotation(Scene& scene, Node node, const Quat& rotation) noexcept {
    return place(scene, "set_world_rotation", node, true, [&](Placement& placement) {
        return solve_rotation(placement, !parent(scene, node), rotation);
    });
}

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

Status translate(Scene& scene, Node node, const Float3& offset, Space space) noexcept {
    const bool needs_parent = space == Space::world || inherit(scene, node) != Inherit{};
    return place(scene, "translate", node, needs_parent, [&](Placement& placement) {
        return finite(offset) ? placement.translate(widen(offset), space) : Error::not_finite;
    });
}

Status rotate(Scene& scene, Node node, const Quat& rotation, Space space) noexcept {
    return place(scene, "rotate", node, space == Space::world, [&](Placement& placement) {
        return with_rotation(rotation,
                             [&](const DoubleQuat& unit) { placement.rotate(unit, space); });
    });
}

Status rotate(Scene& scene, Node node, float angle, const Float3& axis, Space space) noexcept {
    return place(scene, "rotate", node, space == Space::world, [&](Placement& placement) {
        if (!finite(angle) || !finite(axis)) {
            return Error::not_finite;
        }
        if (largest(widen(axis)) == 0) {
            return Error::zero_direction;
        }
        placement.rotate(turn(angle, normalized(widen(axis))), space);
        return Error::none;
    });
}

Status rotate_about(Scene& scene, Node node, const Float3& point, const Quat& rotation) noexcept {
    return place(scene, "rotate_about", node, true, [&](Placement& placement) {
        const Double3 arm = (placement.world().affine.position - scene.state.origin) - widen(point);
        Error moved = admit(point);
        const Error turned = with_rotation(rotation, [&](const DoubleQuat& unit) {
            moved = moved == Error::none
                        ? placement.translate(to_basis(unit) * arm - arm, Space::world)
                        : moved;
            placement.rotate(unit, Space::world);
        });
        return turned == Error::none ? moved : turned;
    });
}

Status look_at(Scene& scene, Node node, const Float3& target, const Float3& up) noexcept {
    return place(scene, "look_at", node, true, [&](Placement& placement) {
        if (!finite(target) || !finite(up)) {
            return Error::not_finite;
        }
        if (same_bits(target, position_of(world(scene, node)))) {
            return Error::zero_direction;
        }
        return placement.look_at(widen(target) + scene.state.origin, widen(up));
    });
}

}  // namespace orrery::detail
