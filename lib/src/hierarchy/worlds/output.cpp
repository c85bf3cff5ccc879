// Worlds in bulk, and the change lists.

#include "hierarchy/worlds/output.hpp"
#include "memory/lazy.hpp"

#include "hierarchy/worlds/previous_worlds.hpp"
#include "hierarchy/worlds/stale_nodes.hpp"
#include "maths/input.hpp"

namespace orrery::detail {
namespace {

/// The fewest matrices for which another thread is worth waking.
constexpr std::size_t copy_grain = 4096;

/// So many matrices would only push the scene out of the caches.
constexpr std::size_t least_streamed = 65'536;

/// The worlds, or the blocks of them, that go to the kernel in one call.
constexpr std::size_t output_run = 256;

/// For slot 0. What was drawn at a node that has died shrinks to a point.
World world_of_none(Node node) { return node == Node{} ? World{} : World{{{}, {}, {}}}; }

/// Writes `world_of(slot)` for each of `nodes`, from place `first` on.
template <class WorldOf>
void write_composed(const Scene& scene, std::span<const Node> nodes, const MatrixOutput& out,
                    std::size_t first, WorldOf world_of) {
    WorldBlock worlds;
    // Each stands for a node and its handle. Lane 0 counts as dead, and is written all the same.
    static constexpr std::uint64_t lanes[] = {0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15};
    for (std::size_t done = 0; done < nodes.size(); done += block_size) {
        const std::size_t count = std::min<std::size_t>(block_size, nodes.size() - done);
        for (std::uint32_t lane = 0; lane < count; ++lane) {
            const std::uint32_t slot = scene.nodes.slot_of(nodes[done + lane]);
            store_world(&worlds, lane,
                        slot == 0 ? world_of_none(nodes[done + lane]) : world_of(slot));
        }
        scene.host.kernels.write_listed(&worlds, {{lanes, count}, lanes}, out, first + done);
    }
}

/// Writes the stored worlds of `nodes`, from place `first` on. After each run of them it calls
/// `mend(run, its place, whether it has a dead node)`.
template <class Mend>
void write_stored(const Scene& scene, const WorldBlock* worlds, std::span<const Node> nodes,
                  const MatrixOutput& out, std::size_t first, const Mend& mend) {
    const std::span handles(reinterpret_cast<const std::uint64_t*>(scene.nodes.handles.data()),
                            scene.nodes.handles.size());
    for (std::size_t done = 0; done < nodes.size(); done += output_run) {
        const std::span<const Node> run =
            nodes.subspan(done, std::min(output_run, nodes.size() - done));
        const NodeList list{{reinterpret_cast<const std::uint64_t*>(run.data()), run.size()},
                            handles};
        const bool any_dead = scene.host.kernels.write_listed(worlds, list, out, first + done);
        mend(run, first + done, any_dead);
    }
}

/// Writes the stored worlds, and then again those that are not what was asked for.
void write_range(const Scene& scene, const WorldEvaluator& evaluator, const StaleNodes& stale,
                 bool previous, std::span<const Node> nodes, const MatrixOutput& out,
                 std::size_t first) {
    const Storage& storage = scene.storage;
    const auto is_wrong = [&](Node node) {
        const std::uint32_t slot = scene.nodes.slot_of(node);
        return slot == 0 || (previous ? !was_drawn(storage, slot)
                                      : stale.may_hold(node) || storage.is_off(slot));
    };
    Lazy<WorldCache> cache;
    const auto mend = [&](std::span<const Node> run, std::size_t place, bool any_dead) {
        if (!any_dead && !previous && scene.state.disabled_count == 0 && !stale.may_hold_any(run)) {
            return;
        }
        for (auto start = run.begin();
             (start = std::find_if(start, run.end(), is_wrong)) != run.end();) {
            const StandardFloatMode mode;
            const auto end = std::find_if_not(start + 1, run.end(), is_wrong);
            WorldCache& worlds = cache.get(scene, evaluator);
            write_composed(scene, {start, end}, out,
                           place + static_cast<std::size_t>(start - run.begin()),
                           [&](std::uint32_t slot) { return worlds.world(slot); });
            start = end;
        }
    };
    if (storage.worlds.empty()) {
        return mend(nodes, first, true);
    }
    write_stored(scene, previous ? storage.last_frame.worlds.data() : evaluator.last_worlds(),
                 nodes, out, first, mend);
}

Error write_relative(const Scene& scene, const WorldEvaluator& evaluator,
                     std::span<const Node> nodes, Node to, const MatrixOutput& out) {
    const std::uint32_t frame_slot = scene.nodes.slot_of(to);
    if (frame_slot == 0) {
        return Error::dead_handle;
    }
    const StandardFloatMode mode;
    const Affine frame = evaluator.double_world(frame_slot).affine;
    const std::optional<Basis> undo = inverse(frame.basis);
    if (!undo) {
        return Error::singular_parent;
    }
    scene.host.workers.for_ranges(
        nodes.size(), cache_grain(scene), [&, basis = *undo](std::size_t first, std::size_t count) {
            DoubleWorldCache cache(scene, evaluator);
            write_composed(scene, nodes.subspan(first, count), out, first, [&](std::uint32_t slot) {
                return to_rows(seen_from(frame.position, basis, cache.world(slot).affine));
            });
        });
    return Error::none;
}

Error write_view(const Scene& scene, std::span<const Node> nodes, const MatrixBuffer& buffer,
                 const View& view) {
    MatrixOutput out = output_of(buffer, view.view_projection);
    if ((out.rows && out.left != nullptr) || (view.previous && view.relative_to != Node{})) {
        return Error::invalid_argument;
    }
    if (const Error error = check_room(buffer, nodes.size()); error != Error::none) {
        return error;
    }
    if ((view.fraction && !finite(*view.fraction)) ||
        (view.view_projection != nullptr && !finite(*view.view_projection))) {
        return Error::not_finite;
    }
    const WorldEvaluator evaluator(scene, view.fraction);
    if (view.relative_to != Node{}) {
        return write_relative(scene, evaluator, nodes, view.relative_to, out);
    }
    const bool previous = view.previous && scene.storage.last_frame.on();
    const StaleNodes stale(scene, evaluator, previous ? 0 : nodes.size());
    out.streams = !stale.claims_all() && !previous && scene.state.disabled_count == 0 &&
                  nodes.size() >= least_streamed && out.left == nullptr &&
                  out.stride == matrix_size(buffer) &&
                  reinterpret_cast<std::uintptr_t>(out.first) % 16 == 0;
    const std::size_t grain = stale.claims_all() && !previous ? cache_grain(scene) : copy_grain;
    const auto write = [&](std::size_t first, std::size_t count) {
        write_range(scene, evaluator, stale, previous, nodes.subspan(first, count), out, first);
    };
    // A short copy needs neither the workers nor the floating-point mode.
    nodes.size() <= grain&& out.left == nullptr
        ? write(0, nodes.size())
        : scene.host.workers.for_ranges(nodes.size(), grain, write);
    return Error::none;
}

/// Writes the changed worlds of `count` blocks, each at its node's index.
void write_changed_blocks(const Scene& scene, std::size_t first, std::size_t count,
                          const MatrixOutput& out) {
    const Storage& storage = scene.storage;
    Work work[output_run];
    std::size_t queued = 0;
    const auto flush = [&] {
        scene.host.kernels.write_lanes(storage.worlds.data(), {work, std::exchange(queued, 0)},
                                       storage.nodes.data(), out);
    };
    storage.layout.for_each_flagged_block(
        storage.changed.data(), first, first + count, [&](std::uint32_t block, Lanes lanes) {
            work[queued] = {block, without(lanes, storage.off[block]), 0};
            queued += work[queued].lanes != 0 ? 1 : 0;
            if (queued == output_run) {
                flush();
            }
        });
    flush();
}

}  // namespace

Status write_worlds(const Scene& scene, std::span<const Node> nodes, const MatrixBuffer& out,
                    const View& view) noexcept {
    const Zone zone = scene.host.zone("Orrery write_worlds");
    const Error error = write_view(scene, nodes, out, view);
    const bool names_frame = error == Error::dead_handle || error == Error::singular_parent;
    return refuse_on_error(scene, "write_worlds", names_frame ? view.relative_to : Node{}, error);
}

Status write_changed_worlds(const Scene& scene, const MatrixBuffer& out) noexcept {
    const Zone zone = scene.host.zone("Orrery write_changed_worlds");
    if (const Error error = check_room(out, scene.nodes.index_count); error != Error::none) {
        return refuse(scene, "write_changed_worlds", {error});
    }
    const std::size_t nodes = [&] {
        const std::lock_guard lock(scene.mutex);
        scene.log.note_reader();
        return scene.log.most_changed();
    }();
    if (nodes != 0) {
        const std::size_t blocks = scene.storage.changed.size();
        scene.host.workers.for_ranges(blocks,
                                      nodes <= copy_grain ? blocks : copy_grain / block_size,
                                      [&](std::size_t first, std::size_t count) {
                                          write_changed_blocks(scene, first, count, output_of(out));
                                      });
    }
    return {};
}

Changes changes(const Scene& scene) noexcept {
    const Zone zone = scene.host.zone("Orrery changes");
    return scene.log.read(scene.storage, scene.nodes, scene.host.workers, scene.mutex);
}

void clear_changes(Scene& scene) noexcept {
    const std::lock_guard lock(scene.mutex);
    scene.log.clear(scene.storage);
}

}  // namespace orrery::detail
