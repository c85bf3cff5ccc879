// Writing the locals of many nodes: batches and sources. Both split the nodes into ranges, and run
// those in parallel unless one node appears in two of them. Within a range, runs of ordinary values
// for ordinary nodes take a tight loop, and all the rest goes the general way of `write_value`.

#include "hierarchy/locals.hpp"
#include "hierarchy/values.hpp"
#include "memory/prefetch.hpp"

#include <hwy/base.h>

#include <array>

namespace orrery::detail {

struct Sink {
    Scene& scene;
    std::span<const Node> nodes;  ///< All of the source's.
    std::size_t first, count;
    Status status{};
};

namespace {

constexpr std::size_t max_ranges = 256;

/// The fewest nodes in a range, for which another thread is worth waking.
constexpr std::size_t batch_grain = 4096, source_grain = 2048;

/// What a look at one range of nodes has found.
struct Survey {
    std::uint32_t lowest, highest;      ///< Of the nodes' indices.
    std::uint32_t remainders, precise;  ///< The side records that it may add.
    bool ordinary;
    Error error;
    std::uint32_t position;  ///< Of the error.
};

struct Ranges {
    Ranges(std::size_t nodes, std::size_t least, std::size_t multiple = 1)
        : size(nodes),
          grain((std::max(least, nodes / max_ranges + 1) + multiple - 1) / multiple * multiple),
          count((nodes + grain - 1) / grain) {}

    std::span<const Survey> all() const { return {surveys, count}; }

    std::size_t size, grain, count;
    Survey surveys[max_ranges];
};

const char* name_of(Channel channel) {
    switch (channel) {
        case Channel::translation: return "set_translations";
        case Channel::rotation: return "set_rotations";
        case Channel::scale: return "set_scales";
        case Channel::precise_translation: return "set_precise_translations";
        case Channel::precise_rotation: return "set_precise_rotations";
        default: return "set_locals";
    }
}

Values slice(Values values, std::size_t first, std::size_t count) {
    values.data = address(values, first);
    values.count = count;
    return values;
}

bool all_finite(const Values& values, std::size_t offset) {
    // An exponent of all ones carries into the sign bit.
    std::uint32_t carries = 0;
    const auto add = [&](const std::byte* floats, std::size_t count) {
        for (std::size_t i = 0; i < count; ++i) {
            carries |=
                (read<std::uint32_t>(floats + i * sizeof(float)) & 0x7F800000U) + 0x00800000U;
        }
    };
    if (values.stride == sizeof(Float3)) {
        add(address(values, 0), 3 * values.count);
    } else {
        for (std::size_t i = 0; i < values.count; ++i) {
            add(address(values, i) + offset, 3);
        }
    }
    return (carries >> 31) == 0;
}

/// Whether all the values can be stored just as they are.
bool ordinary(const Scene& scene, const Values& values) {
    const auto unit = [&](std::size_t offset) {
        return scene.host.kernels.surely_unit(address(values, 0) + offset, values.stride,
                                              values.count);
    };
    switch (values.channel) {
        case Channel::translation:
        case Channel::scale: return all_finite(values, 0);
        case Channel::rotation: return unit(0);
        case Channel::transform:
            return all_finite(values, 0) && all_finite(values, values.scale_offset) &&
                   unit(values.rotation_offset);
        default: return false;
    }
}

/// Whether all the nodes are alive, and if so, whether their indices never fall.
struct Liveness {
    bool alive, ascending;
};

/// Whether the nodes are alive and have successive indices, as those made together do. With no
/// lookups this loop vectorises.
bool alive_in_a_row(const NodeTable& table, std::span<const Node> nodes) {
    const std::uint64_t first = nodes.front().index();
    if (nodes.back().index() != first + nodes.size() - 1 ||
        nodes.back().index() >= table.handles.size()) {
        return false;
    }
    const auto* handles = reinterpret_cast<const std::byte*>(&table.handles[first]);
    std::uint64_t slots = 0, strays = 0;
    for (std::size_t i = 0; i < nodes.size(); ++i) {
        const std::uint64_t generation = nodes[i].bits() - (first + i);
        strays |= generation;
        slots |= read<std::uint64_t>(handles + i * sizeof(Handle)) - generation - 1;
    }
    return static_cast<std::uint32_t>(strays) == 0 && slots >> 31 == 0;
}

Liveness check_handles(const NodeTable& table, std::span<const Node> nodes) {
    if (alive_in_a_row(table, nodes)) {
        return {true, true};
    }
    const Handle* const handles = table.handles.data();
    const std::size_t count = table.handles.size();
    // Both sums stay below 2^31 unless a generation differs, a slot is 0 or an index falls.
    std::uint64_t slots = 0, steps = 0;
    std::uint64_t least = 0;
    for (const Node node : nodes) {
        const std::uint64_t index = node.index();
        if (index >= count) {
            return {false, false};
        }
        slots |= std::bit_cast<std::uint64_t>(handles[index]) - (node.bits() - index) - 1;
        steps |= index - least;
        least = index;
    }
    return {slots >> 31 == 0, steps >> 31 == 0};
}

/// Stores ordinary values for living nodes from position `first` on. Stops at a special node, and
/// returns its position. `store` writes the `Bytes` of a block that start at `offset`.
template <bool Unusual, std::size_t Bytes, class Store>
HWY_NOINLINE std::size_t store_run(Scene& scene, std::span<const Node> nodes, std::size_t first,
                                   const Values& values, std::size_t offset, Store store) {
    // Copies, since a store of a byte would make the compiler load each of these again.
    Storage& storage = scene.storage;
    const Handle* const handles = scene.nodes.handles.data();
    LocalBlock* const locals = storage.locals.data();
    std::uint8_t* const slot_marks = storage.marks.slots.data();
    const std::uint8_t* const block_marks = storage.marks.blocks.data();
    const std::size_t stride = values.stride;
    const std::byte* value = address(values, first);

    for (const Node* node = nodes.data() + first; node != nodes.data() + nodes.size();
         ++node, value += stride) {
        const std::size_t slot = handles[node->index()].slot;
        const std::size_t block = slot / block_size;
        if (Unusual && storage.is_special(static_cast<std::uint32_t>(slot))) {
            return static_cast<std::size_t>(node - nodes.data());
        }
        if (store(locals, slot, value)) [[likely]] {
            slot_marks[slot] = 1;
            if ((relaxed::load(block_marks[block]) & Marks::marked) == 0) [[unlikely]] {
                // Writes go along many levels at once, which is more than the hardware follows.
                const LocalBlock* next = locals + std::min(block + 1, storage.locals.size() - 1);
                prefetch(reinterpret_cast<const char*>(next) + offset, Bytes);
                prefetch(storage.layout.blocks.data() + (next - locals));
                storage.marks.mark_block(storage.layout, static_cast<std::uint32_t>(block));
            }
        }
    }
    return nodes.size();
}

template <std::size_t Bytes, class Store>
std::size_t store_part(Scene& scene, std::span<const Node> nodes, std::size_t first,
                       const Values& values, std::size_t offset, Store store) {
    return relaxed::load(scene.state.unusual) != 0
               ? store_run<true, Bytes>(scene, nodes, first, values, offset, store)
               : store_run<false, Bytes>(scene, nodes, first, values, offset, store);
}

template <bool WFirst>
std::size_t store_rotations(Scene& scene, std::span<const Node> nodes, std::size_t first,
                            const Values& values) {
    return store_part<sizeof(LocalBlock::rotations)>(
        scene, nodes, first, values, offsetof(LocalBlock, rotations),
        [](LocalBlock* locals, std::size_t slot, const std::byte* value) {
            if constexpr (WFirst) {
                const Quat rotation = read_rotation<float>(value, true);
                return LocalBlock::replace(rotation_at(locals, slot), &rotation);
            } else {
                return LocalBlock::replace(rotation_at(locals, slot), value);
            }
        });
}

std::size_t store_ordinary(Scene& scene, std::span<const Node> nodes, std::size_t first,
                           const Values& values) {
    if (values.channel == Channel::rotation) {
        return values.w_first ? store_rotations<true>(scene, nodes, first, values)
                              : store_rotations<false>(scene, nodes, first, values);
    }
    if (values.channel == Channel::transform) {
        return store_part<sizeof(LocalBlock)>(
            scene, nodes, first, values, 0,
            [values](LocalBlock* locals, std::size_t slot, const std::byte* value) {
                return locals[slot / block_size].replace(slot % block_size,
                                                         read_transform(values, value));
            });
    }
    const bool scales = values.channel == Channel::scale;
    return store_part<sizeof(LocalBlock::scales)>(
        scene, nodes, first, values,
        scales ? offsetof(LocalBlock, scales) : offsetof(LocalBlock, translations),
        [axes = scales ? &LocalBlock::scales : &LocalBlock::translations](
            LocalBlock* locals, std::size_t slot, const std::byte* value) {
            return LocalBlock::replace(locals[slot / block_size].*axes, slot % block_size,
                                       read<Float3>(value));
        });
}

/// Writes every value that it can, and calls `refused(position, error)` for the others.
template <class Refused>
void write_run(Scene& scene, std::span<const Node> nodes, const Values& values, bool is_ordinary,
               Refused refused) {
    for (std::size_t i = 0; i < nodes.size(); ++i) {
        if (is_ordinary && (i = store_ordinary(scene, nodes, i, values)) == nodes.size()) {
            return;
        }
        const Error error = scene.nodes.slot_of(nodes[i]) == 0
                                ? Error::dead_handle
                                : write_value(scene, nodes[i].index(), values, i);
        if (error != Error::none) {
            refused(i, error);
        }
    }
}

Survey survey_indices(std::span<const Node> nodes) {
    Survey survey{no_node, 0, 0, 0, false, Error::none, 0};
    for (const Node node : nodes) {
        survey.lowest = std::min(survey.lowest, node.index());
        survey.highest = std::max(survey.highest, node.index());
    }
    return survey;
}

Survey survey_batch(const Scene& scene, std::span<const Node> nodes, const Values& values) {
    const Liveness liveness = check_handles(scene.nodes, nodes);
    const std::array ends{nodes.front(), nodes.back()};
    Survey survey = survey_indices(liveness.ascending ? ends : nodes);
    survey.ordinary = liveness.alive && ordinary(scene, values);
    for (std::uint32_t i = 0; !survey.ordinary && i < nodes.size() && survey.error == Error::none;
         ++i) {
        // From a blank local, which needs the most new records whatever came before it in the
        // batch.
        Local trial;
        survey.error =
            scene.nodes.slot_of(nodes[i]) == 0 ? Error::dead_handle : apply_value(trial, values, i);
        survey.position = i;
        if (survey.error == Error::none) {
            survey.remainders +=
                trial.remainder && !scene.remainders.contains(nodes[i].index()) ? 1 : 0;
            survey.precise += trial.precise && !scene.exact.contains(nodes[i].index()) ? 1 : 0;
        }
    }
    return survey;
}

/// Whether no node lies in two ranges.
bool independent(Scene& scene, std::span<const Node> nodes, const Ranges& ranges) {
    const std::span<const Survey> surveys = ranges.all();
    if (std::adjacent_find(surveys.begin(), surveys.end(), [](const Survey& a, const Survey& b) {
            return a.highest >= b.lowest;
        }) == surveys.end()) {
        return true;
    }
    const std::size_t indices = scene.nodes.handles.size();
    scene.seen.clear();
    scene.seen.resize((indices + 63) / 64);
    std::uint64_t repeats = 0;
    for (const Node node : nodes) {
        if (node && node.index() < indices) {
            const std::uint64_t bit = std::uint64_t{1} << node.index() % 64;
            repeats |= scene.seen[node.index() / 64] & bit;
            scene.seen[node.index() / 64] |= bit;
        }
    }
    return repeats == 0;
}

/// Calls `body(first, count)` for each range: in parallel if `threaded`, and otherwise in order.
template <class Body>
void for_each_range(const Scene& scene, const Ranges& ranges, bool threaded, const Body& body) {
    const Workers alone(nullptr, 1);
    (threaded ? scene.host.workers : alone).for_ranges(ranges.size, ranges.grain, body);
}

}  // namespace

Status write(Scene& scene, std::span<const Node> nodes, const Values& values) noexcept {
    const char* const call = name_of(values.channel);
    if (nodes.size() != values.count) {
        return refuse(scene, call,
                      {Error::size_mismatch,
                       static_cast<std::uint32_t>(std::min(nodes.size(), values.count))});
    }
    Ranges ranges(nodes.size(), batch_grain);
    const bool threaded = ranges.count > 2 && scene.host.workers.threads() > 1;
    for_each_range(scene, ranges, threaded, [&](std::size_t first, std::size_t count) {
        ranges.surveys[first / ranges.grain] =
            survey_batch(scene, nodes.subspan(first, count), slice(values, first, count));
    });

    std::size_t remainders = 0, precise = 0, start = 0;
    for (const Survey& survey : ranges.all()) {
        if (survey.error != Error::none) {
            const std::size_t position = start + survey.position;
            return refuse(scene, call,
                          {survey.error, static_cast<std::uint32_t>(position), nodes[position]});
        }
        remainders += survey.remainders;
        precise += survey.precise;
        start += ranges.grain;
    }
    if (!scene.remainders.make_room(scene.host.allocator, scene.capacity, remainders) ||
        !scene.exact.make_room(scene.host.allocator, scene.capacity, precise)) {
        return refuse(scene, call, {Error::no_memory});
    }

    for_each_range(scene, ranges, threaded && independent(scene, nodes, ranges),
                   [&](std::size_t first, std::size_t count) {
                       write_run(scene, nodes.subspan(first, count), slice(values, first, count),
                                 ranges.surveys[first / ranges.grain].ordinary,
                                 [](std::size_t, Error) {});
                   });
    return {};
}

Status apply(Scene& scene, const Supplier& supplier) noexcept {
    const std::span<const Node> nodes = supplier.nodes;
    Ranges ranges(nodes.size(), source_grain,
                  std::clamp<std::size_t>(supplier.group_size, 1, nodes.size() + 1));
    bool threaded = ranges.count > 2 && scene.host.workers.threads() > 1;
    if (threaded) {
        for_each_range(scene, ranges, nodes.size() > 8 * batch_grain,
                       [&](std::size_t first, std::size_t count) {
                           ranges.surveys[first / ranges.grain] =
                               survey_indices(nodes.subspan(first, count));
                       });
        threaded = independent(scene, nodes, ranges);
    }
    for_each_range(scene, ranges, threaded, [&](std::size_t first, std::size_t count) {
        Sink sink{scene, nodes, first, count};
        supplier.supply(supplier.context, first, count, sink);
        ranges.surveys[first / ranges.grain].error = sink.status.error;
        ranges.surveys[first / ranges.grain].position = sink.status.index;
    });
    for (const Survey& survey : ranges.all()) {
        if (survey.error != Error::none) {
            return {survey.error, survey.position,
                    survey.error == Error::invalid_argument ? Node{} : nodes[survey.position]};
        }
    }
    return {};
}

void write(Sink& sink, std::size_t first, const Values& values) noexcept {
    const auto report = [&](std::size_t position, Error error, Node node) {
        const Status status =
            refuse(sink.scene, "apply", {error, static_cast<std::uint32_t>(position), node});
        if (sink.status || status.index < sink.status.index) {
            sink.status = status;
        }
    };
    if (values.count == 0) {
        return;
    }
    if (first < sink.first || first - sink.first > sink.count ||
        values.count > sink.count - (first - sink.first)) {
        return report(first, Error::invalid_argument, {});
    }
    const std::span<const Node> nodes = sink.nodes.subspan(first, values.count);
    write_run(sink.scene, nodes, values,
              check_handles(sink.scene.nodes, nodes).alive && ordinary(sink.scene, values),
              [&](std::size_t i, Error error) { report(first + i, error, sink.nodes[first + i]); });
}

}  // namespace orrery::detail
