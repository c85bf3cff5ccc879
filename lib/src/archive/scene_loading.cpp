// `load` builds a second scene, which the target takes over only once all of it is good. No count
// is believed before the bytes that it counts have been found, and nothing is allocated by any
// other.

#include "archive/scene_format.hpp"
#include "hierarchy/locals/runs.hpp"
#include "hierarchy/locals/values.hpp"
#include "hierarchy/nodes/structure.hpp"
#include "hierarchy/nodes/switching.hpp"
#include "hierarchy/room.hpp"
#include "storage/cutter.hpp"

namespace orrery::detail {
namespace {

constexpr Status damaged{Error::damaged_archive};

Error admit_saved(PreciseLocal& local) {
    // A rotation that was solved for may be further from unit length than a setter leaves one.
    const bool unit = std::abs(dot(local.rotation, local.rotation) - 1) < 1e-12;
    const Error error = admit(local.translation);
    return error != Error::none || unit ? error : admit(local.rotation);
}

/// Whether the floats are the precise values, rounded.
bool rounds_to(const PreciseLocal& precise, const Trs& trs) {
    return largest(widen(narrow(precise.translation)) - widen(trs.translation)) == 0 &&
           std::abs(dot(precise.rotation, widen(trs.rotation))) > 1 - 1e-5;
}

class SceneLoader {
public:
    /// `scene` is new. `workers` are the target's.
    SceneLoader(Scene& scene, const Workers& workers, ArchiveReader& in)
        : scene_(scene), table_(scene.nodes), workers_(workers), in_(in) {}

    Status run() {
        Status status = read_columns();
        status = status ? make_table() : status;
        status = status ? link_nodes() : status;
        status = status ? check_locals() : status;
        status = status ? lay_out() : status;
        for (std::size_t next = 0; status && in_.more();) {
            status = read_detail(next);
        }
        return in_.overrun() ? damaged : status;
    }

private:
    Status read_columns() {
        summary_ = in_.take<SceneSummary>();
        generations_ = in_.column<std::uint32_t>(summary_.index_count);
        indices_ = in_.column<std::uint32_t>(summary_.nodes);
        parents_ = in_.column<std::uint32_t>(summary_.nodes);
        user_values_ = in_.column<std::uint64_t>(summary_.nodes);
        locals_ = in_.column<Trs>(summary_.nodes);
        if (in_.overrun() || summary_.fresh_generation == 0 || summary_.large_world > 1 ||
            summary_.ticks > UINT64_MAX / 2) {
            return damaged;
        }
        if (summary_.index_count > max_nodes) {
            return {Error::node_limit};
        }
        if (const Error error = admit(summary_.origin); error != Error::none) {
            return {error};
        }
        State& state = scene_.state;
        state.origin = summary_.origin;
        state.has_origin = largest(state.origin) != 0;
        state.large_world = summary_.large_world != 0 || state.has_origin ? 1 : 0;
        return {};
    }

    /// With every index free.
    Status make_table() {
        std::uint32_t highest = 0;
        for (std::size_t position = 0; position < indices_.size(); ++position) {
            highest = std::max(highest, indices_[position]);
        }
        const std::size_t used = summary_.nodes == 0 ? 0 : highest + std::size_t{1};
        std::size_t length = generations_.size();
        if (used > length || summary_.nodes > used) {
            return damaged;
        }
        while (length > used && generations_[length - 1] == summary_.fresh_generation) {
            --length;
        }
        if (make_room(scene_, {summary_.nodes, 0, 0, 0}) != Error::none ||
            !reserve_indices(scene_, length)) {
            return {Error::no_memory};
        }
        for (std::size_t index = 0; index < length; ++index) {
            table_.handles.push({.generation = generations_[index]});
        }
        table_.links.resize(length);
        table_.user_values.resize(length);
        table_.size = summary_.nodes;
        table_.index_count = summary_.index_count;
        table_.fresh_generation = summary_.fresh_generation;
        return {};
    }

    Status link_nodes() {
        static_assert(no_parent == 0xFFFFFFFF);
        for (std::uint32_t position = 0; position < summary_.nodes; ++position) {
            const std::uint32_t index = indices_[position];
            Handle& handle = table_.handles[index];
            if (handle.slot != 0 || handle.generation == 0 || parents_[position] + 1 > position) {
                return fault_at(position, Error::damaged_archive);
            }
            const std::uint32_t parent = parent_of(position);
            const std::size_t depth = parent == no_node ? 0 : table_.links[parent].depth + 1U;
            if (depth == table_.level_sizes.size()) {
                if (depth == max_levels) {
                    return fault_at(position, Error::level_limit);
                }
                if (!table_.level_sizes.make_room(scene_.host.allocator, depth + 1)) {
                    return {Error::no_memory};
                }
                table_.level_sizes.push(0);
            }
            ++table_.level_sizes[depth];
            table_.links[index].depth = static_cast<std::uint16_t>(depth);
            table_.link(index, parent);
            handle.slot = 1;  // Until it has its own: the index is taken.
        }
        const std::size_t length = table_.handles.size();
        for (std::size_t index = 0; table_.size != length && index < length; ++index) {
            if (table_.handles[index].slot == 0 && table_.handles[index].generation != 0) {
                table_.free.insert(index);
            }
        }
        return {};
    }

    Status check_locals() {
        constexpr std::size_t grain = 16'384, run_length = 256;
        workers_.for_ranges(locals_.size(), grain, [&](std::size_t first, std::size_t count) {
            // The kernel reads floats, which have to be aligned.
            Trs run[run_length];
            for (const std::size_t end = first + count; first < end; first += run_length) {
                const std::size_t length = std::min(run_length, end - first);
                locals_.copy(first, {run, length});
                if (!storable_as_given(scene_, {Channel::transform, run, length, sizeof(Trs)})) {
                    relaxed::raise<std::uint8_t>(needs_admitting_, 1);
                }
            }
        });
        for (std::uint32_t i = 0; needs_admitting_ != 0 && i < summary_.nodes; ++i) {
            Trs local = locals_[i];
            if (const Error error = admit(local); error != Error::none) {
                return fault_at(i, error);
            }
        }
        return {};
    }

    Status lay_out() {
        // Until the nodes are placed, their user values are the outliner's working space.
        const std::span<OutlineEntry> outline = scene_.log.lend_as_outline(summary_.nodes);
        Outliner outliner(table_.user_values.data(), sizeof(std::uint64_t), outline);
        outliner.run_in_order(
            summary_.nodes, [](std::uint32_t position) { return position; }, parents_, 0);
        Storage& storage = scene_.storage;
        Cutter cutter(storage, scene_.host.allocator, outline);
        if (!cutter.plan()) {
            return {Error::no_memory};
        }
        cutter.fill(workers_, [&](const OutlineEntry& entry, std::uint32_t slot) {
            const std::uint32_t index = indices_[entry.id];
            Trs local = locals_[entry.id];
            if (needs_admitting_ != 0) {
                admit(local);
            }
            table_.handles[index].slot = slot;
            table_.user_values[index] = user_values_[entry.id];
            storage.place(slot, index, slot_at(scene_, parent_of(entry.id)), local);
        });
        scene_.state.nodes_edited = summary_.nodes;

        // Only now, so that no node jumps, and both its ticks are its local.
        if (summary_.ticks != 0) {
            if (!storage.start_history(scene_.host.allocator)) {
                return {Error::no_memory};
            }
            storage.history.set_ticks(summary_.ticks);
        }
        return {};
    }

    /// Of a node at position `next` or later, which it moves on.
    Status read_detail(std::size_t& next) {
        const auto position = in_.take<std::uint32_t>();
        const auto flags = in_.take<std::uint32_t>();
        const std::uint32_t ticks = flags & (saved::jumps | saved::latest | saved::previous);
        if (position < next || position >= summary_.nodes || flags == 0 || flags > saved::all ||
            (ticks != 0 && summary_.ticks == 0) ||
            ((ticks & saved::jumps) != 0 && ticks != saved::jumps)) {
            return damaged;
        }
        next = position + std::size_t{1};
        const std::uint32_t index = indices_[position];
        Error error = read_extras(index, flags);
        error = error == Error::none ? restore_settings(table_.node_at(index), flags) : error;
        error = error == Error::none ? read_ticks(index, flags) : error;
        return error == Error::none ? Status{} : fault_at(position, error);
    }

    Error read_extras(std::uint32_t index, std::uint32_t flags) {
        if ((flags & (saved::precise | saved::remainder)) == 0) {
            return Error::none;
        }
        Local local = read_local(scene_, index);
        if ((flags & saved::precise) != 0) {
            auto precise = in_.take<PreciseLocal>();
            if (const Error error = admit_saved(precise); error != Error::none) {
                return error;
            }
            if (!rounds_to(precise, local.trs)) {
                return Error::damaged_archive;
            }
            local.precise = precise;
        }
        if ((flags & saved::remainder) != 0) {
            local.remainder = in_.take<Basis>();
        }
        return commit(scene_, index, local);
    }

    Error restore_settings(Node node, std::uint32_t flags) {
        if ((flags & saved::disabled) != 0) {
            start_disabled(scene_, node.index());
        }
        const Inherit inherit{(flags & saved::own_translation) == 0,
                              (flags & saved::own_rotation) == 0, (flags & saved::own_scale) == 0};
        return inherit == Inherit{} ? Error::none : set_inherit(scene_, node, inherit).error;
    }

    Error read_ticks(std::uint32_t index, std::uint32_t flags) {
        History& history = scene_.storage.history;
        const std::uint32_t slot = table_.handles[index].slot;
        const bool precise = (flags & saved::precise) != 0;
        TickLocal latest{scene_.storage.local(slot),
                         precise ? scene_.double_records[index].local : PreciseLocal{}};
        Error error = (flags & saved::latest) != 0 ? read_tick(precise, latest) : Error::none;
        TickLocal previous = latest;
        if (error == Error::none && (flags & saved::previous) != 0) {
            error = read_tick(precise, previous);
        }
        if (precise) {
            scene_.double_records[index].ticks = {previous.precise, latest.precise};
        }
        if ((flags & saved::jumps) != 0) {
            history.note_jump(slot);
        } else if ((flags & (saved::latest | saved::previous)) != 0) {
            history.replace_ticks(slot, previous.trs, latest.trs);
        }
        return error;
    }

    Error read_tick(bool precise, TickLocal& tick) {
        tick.trs = in_.take<Trs>();
        const Error error = admit(tick.trs);
        if (error != Error::none || !precise) {
            return error;
        }
        tick.precise = in_.take<PreciseLocal>();
        return admit_saved(tick.precise);
    }

    std::uint32_t parent_of(std::uint32_t position) const {
        return parents_[position] == no_parent ? no_node : indices_[parents_[position]];
    }

    Status fault_at(std::uint32_t position, Error error) const {
        return {error, position, table_.node_at(indices_[position])};
    }

    Scene& scene_;
    NodeTable& table_;
    const Workers& workers_;
    ArchiveReader& in_;
    SceneSummary summary_;
    Column<std::uint32_t> generations_, indices_, parents_;
    Column<std::uint64_t> user_values_;
    Column<Trs> locals_;
    std::uint8_t needs_admitting_ = 0;  ///< Some local cannot be stored just as it is given.
};

}  // namespace

Status load_scene(Scene& scene, std::span<const std::byte> bytes) noexcept {
    const Zone zone = scene.host.zone("Orrery load");
    ArchiveReader in;
    Status status{in.open(scene, bytes, scene_archive)};
    if (status) {
        const StandardFloatMode mode;
        Scene loaded({.threads = 1,
                      .allocator = &scene.host.allocator,
                      .handler = [](const Refusal&) {},
                      .instruction_set = scene.host.instruction_set});
        status = SceneLoader(loaded, scene.host.workers, in).run();
        status = status && !(park_inactive_worlds(loaded) && take_over(scene, loaded))
                     ? Status{Error::no_memory}
                     : status;
    }
    if (status) {
        update(scene);
    }
    return refuse_on_error(scene, "load", status);
}

}  // namespace orrery::detail
