// Worlds in bulk, and the change lists.

#include "hierarchy/worlds/output.hpp"

#include "hierarchy/worlds/previous_worlds.hpp"
#include "hierarchy/worlds/world_evaluator.hpp"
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
    std::uint32_t offsets[block_size];
    for (std::size_t done = 0; done < nodes.size(); done += block_size) {
        const std::size_t count = std::min<std::size_t>(block_size, nodes.size() - done);
        for (std::uint32_t lane = 0; lane < count; ++lane) {
            const std::uint32_t slot = scene.nodes.slot_of(nodes[done + lane]);
            store_world(&worlds, lane,
                        slot == 0 ? world_of_none(nodes[done + lane]) : world_of(slot));
            offsets[lane] = ParentLink(lane).offset();
        }
        scene.host.kernels.write_listed(&worlds, {offsets, count}, out, first + done);
    }
}

/// Writes the stored worlds of `nodes`, from place `first` on.
void write_stored(const Scene& scene, const WorldBlock* worlds, std::span<const Node> nodes,
                  const MatrixOutput& out, std::size_t first) {
    std::uint32_t offsets[output_run];
    for (std::size_t done = 0; done < nodes.size(); done += output_run) {
        const std::span<const Node> run =
            nodes.subspan(done, std::min(output_run, nodes.size() - done));
        bool any_dead = false;
        if (const Handle* const handles =
                run.size() >= block_size ? successive_handles(scene, run) : nullptr) {
            for (std::size_t i = 0; i < run.size(); ++i) {
                offsets[i] = ParentLink(handles[i].slot).offset();
            }
        } else {
            for (std::size_t i = 0; i < run.size(); ++i) {
                offsets[i] = ParentLink(scene.nodes.slot_of(run[i])).offset();
                any_dead |= offsets[i] == ParentLink(0).offset();
            }
        }
        scene.host.kernels.write_listed(worlds, {offsets, run.size()}, out, first + done);
        for (std::size_t i = 0; any_dead && i < run.size(); ++i) {
            if (scene.nodes.slot_of(run[i]) == 0) {
                write_composed(scene, run.subspan(i, 1), out, first + done + i,
                               [](std::uint32_t) { return World{}; });
            }
        }
    }
}

/// Writes the runs of nodes for whose slots `stored` is true from `worlds`, and composes the
/// others.
template <class Stored>
void write_partly_stored(const Scene& scene, const WorldEvaluator& evaluator,
                         const WorldBlock* worlds, std::span<const Node> nodes,
                         const MatrixOutput& out, std::size_t first, Stored stored) {
    WorldCache cache(scene, evaluator);
    const auto is_stored = [&](Node node) { return stored(scene.nodes.slot_of(node)); };
    for (auto start = nodes.begin(); start != nodes.end();) {
        const auto gap = std::find_if_not(start, nodes.end(), is_stored);
        const auto end = std::find_if(gap, nodes.end(), is_stored);
        write_stored(scene, worlds, {start, gap}, out,
                     first + static_cast<std::size_t>(start - nodes.begin()));
        if (gap != end) {
            write_composed(scene, {gap, end}, out,
                           first + static_cast<std::size_t>(gap - nodes.begin()),
                           [&](std::uint32_t slot) { return cache.world(slot); });
        }
        start = end;
    }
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
    const WorldBlock* const worlds = evaluator.stored_worlds();
    const Storage& storage = scene.storage;
    const bool previous = view.previous && storage.last_frame.on();
    const bool all_stored = worlds != nullptr && !previous && scene.state.disabled_count == 0;
    out.streams = all_stored && nodes.size() >= least_streamed && out.left == nullptr &&
                  out.stride == matrix_size(buffer) &&
                  reinterpret_cast<std::uintptr_t>(out.first) % 16 == 0;
    if (all_stored && nodes.size() <= copy_grain && out.left == nullptr) {
        // A short copy needs neither the workers nor the floating-point mode.
        write_stored(scene, worlds, nodes, out, 0);
        return Error::none;
    }
    scene.host.workers.for_ranges(
        nodes.size(), worlds != nullptr ? copy_grain : cache_grain(scene),
        [&](std::size_t first, std::size_t count) {
            const std::span<const Node> range = nodes.subspan(first, count);
            if (all_stored) {
                write_stored(scene, worlds, range, out, first);
            } else if (previous) {
                write_partly_stored(scene, evaluator, storage.last_frame.worlds.data(), range, out,
                                    first,
                                    [&](std::uint32_t slot) { return was_drawn(storage, slot); });
            } else if (worlds != nullptr) {
                write_partly_stored(scene, evaluator, worlds, range, out, first,
                                    [&](std::uint32_t slot) { return !storage.is_off(slot); });
            } else {
                WorldCache cache(scene, evaluator);
                write_composed(scene, range, out, first,
                               [&](std::uint32_t slot) { return cache.world(slot); });
            }
        });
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
