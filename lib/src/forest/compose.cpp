// `Forest::compose`: the checks, the threads, and the locals that the kernel leaves.

#include <orrery/forest.hpp>

#include "forest/forest_data.hpp"
#include "hierarchy/worlds/output.hpp"
#include "hierarchy/worlds/world_evaluator.hpp"
#include "maths/input.hpp"

#include <algorithm>
#include <initializer_list>

namespace orrery {
namespace detail {
namespace {

/// The fewest entries for which other threads are woken, and the entries that a thread takes at
/// once.
constexpr std::size_t parallel_entries = 8192, entries_per_range = 2048;

HostField field_of(const Values& values) {
    return {static_cast<const std::byte*>(values.data), values.stride};
}

/// Whether `second` starts `bytes` after `first`, in every entry.
bool follows(const HostField& first, std::size_t bytes, const HostField& second) {
    return first.stride == second.stride && first.first + bytes == second.first;
}

HostLocals locals_of(const TransformFields& fields) {
    const HostField t = field_of(fields.translations), r = field_of(fields.rotations),
                    s = field_of(fields.scales);
    HostLocals locals{
        .translations = t, .rotations = r, .scales = s, .w_first = fields.rotations.w_first};
    if (t.first == nullptr || r.first == nullptr || s.first == nullptr || t.stride != r.stride) {
        return locals;
    }
    const bool t_then_s = follows(t, sizeof(Float3), s), s_then_t = follows(s, sizeof(Float3), t);
    const bool after_t = t_then_s || follows(t, sizeof(Float3), r);
    const bool after_s = s_then_t || follows(s, sizeof(Float3), r);
    if ((after_t || s_then_t || follows(r, sizeof(Quat), t)) &&
        (after_s || t_then_s || follows(r, sizeof(Quat), s))) {
        locals.adjacent = true;
        locals.translation_lead = after_t ? 0 : 1;
        locals.scale_lead = after_s ? 0 : 1;
    }
    return locals;
}

void add_stream(ForestPass& pass, const HostField& field) {
    const auto covers = [&](const HostField& stream) {
        const auto [low, high] = std::minmax({reinterpret_cast<std::uintptr_t>(stream.first),
                                              reinterpret_cast<std::uintptr_t>(field.first)});
        return stream.stride == field.stride && high - low < std::min(field.stride, cache_line);
    };
    if (field.stride != 0 && std::none_of(pass.streams, pass.streams + pass.stream_count, covers)) {
        pass.streams[pass.stream_count++] = field;
    }
}

/// One call of `compose`, whose arguments have been checked.
class Composition {
public:
    Composition(const ForestData& forest, const HostLocals& locals, const MatrixOutput& out)
        : forest_(forest), pass_{.locals = locals, .out = out, .context = this} {
        pass_.compose_apart = [](const void* self, std::uint32_t entry, const World& parent) {
            return static_cast<const Composition*>(self)->compose_apart(entry, parent);
        };
        for (const HostField& field : {locals.matrices, locals.translations, locals.rotations,
                                       locals.scales, HostField{out.first, out.stride}}) {
            add_stream(pass_, field);
        }
    }

    Status run(WorldBlock* trunk) {
        const ForestPlan& plan = forest_.plan;
        const auto compose = [&](const ForestTile& tile, WorldBlock* worlds) {
            forest_.host.kernels.compose_forest(pass_, plan.blocks_of(tile), tile.scattered,
                                                worlds);
        };
        pass_.trunk = trunk;
        {
            const StandardFloatMode mode;
            compose(plan.trunk, trunk);
        }
        const std::size_t tiles = plan.tiles.size();
        const std::size_t grain =
            plan.size < parallel_entries ? tiles : tiles * entries_per_range / plan.size;
        forest_.host.workers.for_ranges(tiles, grain, [&](std::size_t first, std::size_t count) {
            // Bytes, so that nothing is spent on clearing them.
            alignas(WorldBlock) std::byte ring[forest_ring_blocks * sizeof(WorldBlock)];
            for (std::size_t tile = first; tile < first + count; ++tile) {
                compose(plan.tiles[tile], reinterpret_cast<WorldBlock*>(ring));
            }
        });
        return first_fault_ == no_fault ? Status{}
                                        : Status{static_cast<Error>(first_fault_ & 0xFF),
                                                 static_cast<std::uint32_t>(first_fault_ >> 8)};
    }

private:
    static constexpr std::uint64_t no_fault = ~std::uint64_t{0};

    /// What a new node of a hierarchy would keep of the entry's local.
    Error admit_entry(std::uint32_t entry, Local& local) const {
        const HostLocals& locals = pass_.locals;
        if (locals.matrices.first != nullptr) {
            return apply_value(local, {Channel::matrix, locals.matrices.at(entry), 1}, 0);
        }
        const Trs trs{read<Float3>(locals.translations.at(entry)),
                      read_rotation<float>(locals.rotations.at(entry), locals.w_first),
                      read<Float3>(locals.scales.at(entry))};
        return apply_value(local, {Channel::transform, &trs, 1}, 0);
    }

    World compose_apart(std::uint32_t entry, const World& parent) const {
        Local local;
        if (const Error error = admit_entry(entry, local); error != Error::none) {
            relaxed::lower(first_fault_,
                           std::uint64_t{entry} << 8 | static_cast<std::uint8_t>(error));
            local = {};
        }
        if (local.remainder) {
            return to_rows(widen(to_columns(parent)) * local.affine());
        }
        LocalBlock block;
        block.set(0, local.trs);
        World world;
        forest_.host.kernels.compose_one(block, 0, parent, world);
        return world;
    }

    const ForestData& forest_;
    ForestPass pass_;
    mutable std::uint64_t first_fault_ = no_fault;  ///< The entry, above its error.
};

Status try_compose(ForestData* forest, const HostLocals& locals,
                   std::initializer_list<std::size_t> counts, const MatrixBuffer& out) {
    const std::size_t size = forest != nullptr ? forest->plan.size : 0;
    if (std::ranges::any_of(counts, [size](std::size_t count) { return count != size; })) {
        return {Error::size_mismatch};
    }
    if (const Error error = check_room(out, size); error != Error::none || size == 0) {
        return {error};
    }
    const Zone zone = forest->host.zone("Orrery Forest::compose");
    WorldBlock* const trunk = forest->trunks.take();
    if (trunk == nullptr) {
        return {Error::no_memory};
    }
    const Status status = Composition(*forest, locals, output_of(out)).run(trunk);
    forest->trunks.give_back(trunk);
    return status;
}

Status report_compose(const ForestData* forest, const Status& status) {
    return status ? status
                  : refuse(forest != nullptr ? forest->host : inert_scene()->host,
                           "Forest::compose", status);
}

}  // namespace
}  // namespace detail

Status Forest::compose_fields(const detail::TransformFields& locals,
                              const MatrixBuffer& out) const noexcept {
    const auto counts = {locals.translations.count, locals.rotations.count, locals.scales.count};
    return detail::report_compose(
        data_, detail::try_compose(data_, detail::locals_of(locals), counts, out));
}

Status Forest::compose_matrices(const detail::Values& locals,
                                const MatrixBuffer& out) const noexcept {
    return detail::report_compose(
        data_,
        detail::try_compose(data_, {.matrices = detail::field_of(locals)}, {locals.count}, out));
}

}  // namespace orrery
