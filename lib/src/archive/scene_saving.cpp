#include "archive/scene_format.hpp"
#include "hierarchy/nodes/walks.hpp"

namespace orrery::detail {
namespace {

using WordColumn = Column<std::uint32_t, std::byte>;

/// Calls `visit(position, index)` for every node, depth first.
template <class Visit>
void for_each_position(const Scene& scene, Visit visit) {
    std::uint32_t position = 0;
    for (std::uint32_t root = scene.nodes.first_root; root != no_node;
         root = scene.nodes.links[root].next) {
        for_each_in_subtree(scene, root, no_node, [&](std::uint32_t index, std::uint32_t) {
            visit(position++, index);
            return true;
        });
    }
}

void write_tree(const Scene& scene, WordColumn indices, WordColumn parents) {
    std::uint32_t above = no_parent;
    std::size_t depth_below = 0;
    for_each_position(scene, [&](std::uint32_t position, std::uint32_t index) {
        for (; depth_below > scene.nodes.links[index].depth; --depth_below) {
            above = parents[above];
        }
        indices.set(position, index);
        parents.set(position, std::exchange(above, position));
        ++depth_below;
    });
}

void write_nodes(const Scene& scene, ArchiveWriter& out) {
    const NodeTable& table = scene.nodes;
    out.reserve(table.index_count * 4 + table.size * (16 + sizeof(Trs)));
    const WordColumn generations = out.column<std::uint32_t>(table.index_count);
    const WordColumn indices = out.column<std::uint32_t>(table.size);
    const WordColumn parents = out.column<std::uint32_t>(table.size);
    const auto user_values = out.column<std::uint64_t>(table.size);
    const auto locals = out.column<Trs>(table.size);

    // Even where the table has ended: a host sizes its own arrays by `index_count`, so an archive
    // has to pay for that in bytes.
    for (std::size_t index = 0; index < table.index_count; ++index) {
        generations.set(index, index < table.handles.size() ? table.handles[index].generation
                                                            : table.fresh_generation);
    }
    write_tree(scene, indices, parents);
    constexpr std::size_t grain = 8192;
    scene.host.workers.for_ranges(table.size, grain, [&](std::size_t first, std::size_t count) {
        for (std::size_t position = first; position < first + count; ++position) {
            user_values.set(position, table.user_values[indices[position]]);
            locals.set(position, scene.storage.local(table.handles[indices[position]].slot));
        }
    });
}

void write_detail(const Scene& scene, std::uint32_t position, std::uint32_t index,
                  ArchiveWriter& out) {
    const History& history = scene.storage.history;
    const std::uint32_t slot = scene.nodes.handles[index].slot;
    const Local local = read_local(scene, index);
    const TickLocal now{local.trs, local.precise.value_or(PreciseLocal{})};

    // The ticks of a node that jumps are never read, and depend on when `interpolate` was called.
    const bool jumps = history.on() && history.jumps(slot);
    TickLocal latest = now, previous = now;
    if (history.on() && !jumps) {
        const auto precise = local.precise ? scene.double_records[index].ticks : PreciseTicks{};
        latest = {history.latest(slot), precise.latest};
        previous = {history.previous(slot), precise.previous};
    }

    const std::uint8_t has = scene.nodes.links[index].traits;
    const auto flag = [](bool set, std::uint32_t bit) { return set ? bit : 0; };
    const std::uint32_t flags =
        flag(local.precise.has_value(), saved::precise) |
        flag(local.remainder.has_value(), saved::remainder) |
        flag((has & traits::own_translation) != 0, saved::own_translation) |
        flag((has & traits::own_rotation) != 0, saved::own_rotation) |
        flag((has & traits::own_scale) != 0, saved::own_scale) |
        flag(scene.nodes.links[index].is(Links::disabled), saved::disabled) |
        flag(jumps, saved::jumps) | flag(!same_bits(latest, now), saved::latest) |
        flag(!same_bits(previous, latest), saved::previous);
    if (flags == 0) {
        return;
    }
    out.put(std::array{position, flags});
    if (local.precise) {
        out.put(*local.precise);
    }
    if (local.remainder) {
        out.put(*local.remainder);
    }
    const auto put_tick = [&](std::uint32_t bit, const TickLocal& tick) {
        if ((flags & bit) != 0) {
            local.precise ? out.put(tick) : out.put(tick.trs);
        }
    };
    put_tick(saved::latest, latest);
    put_tick(saved::previous, previous);
}

}  // namespace

Saved save_scene(const Scene& scene) noexcept {
    const Zone zone = scene.host.zone("Orrery save");
    return write_archive(scene, scene_archive, [&](ArchiveWriter& out) {
        const History& history = scene.storage.history;
        out.put(SceneSummary{static_cast<std::uint32_t>(scene.nodes.index_count),
                             static_cast<std::uint32_t>(scene.nodes.size),
                             scene.nodes.fresh_generation, scene.state.large_world, history.ticks(),
                             scene.state.origin});
        write_nodes(scene, out);
        if (history.on() || scene.state.any_special != 0 || scene.state.disabled_count != 0) {
            for_each_position(scene, [&](std::uint32_t position, std::uint32_t index) {
                const Links& links = scene.nodes.links[index];
                if (history.on() || links.traits != 0 || links.is(Links::disabled)) {
                    write_detail(scene, position, index, out);
                }
            });
        }
    });
}

}  // namespace orrery::detail
