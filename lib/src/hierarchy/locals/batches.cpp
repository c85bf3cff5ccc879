// Writing the locals of many nodes: batches and sources. Both split the nodes into ranges, and run
// those in parallel unless one node appears in two of them.

#include "hierarchy/locals/runs.hpp"
#include "hierarchy/locals/values.hpp"

#include <array>

namespace orrery::detail {

struct RangeWriter {
    Scene& scene;
    const char* call;
    std::span<const Node> nodes;  ///< All of the source's.
    std::size_t first, count;
    Status status{};
};

namespace {

constexpr std::size_t max_ranges = 256;

/// The fewest nodes in a range, for which another thread is worth waking.
constexpr std::size_t batch_grain = 4096, source_grain = 2048;

/// What checking one range of nodes and their values has found.
struct RangeCheck {
    std::uint32_t lowest, highest;      ///< Of the nodes' indices.
    std::uint32_t remainders, precise;  ///< The side records that it may add.
    bool as_given;
    Error error;
    std::uint32_t position;  ///< Of the error.
};

struct Ranges {
    Ranges(std::size_t nodes, std::size_t least, std::size_t multiple = 1)
        : size(nodes),
          grain((std::max(least, nodes / max_ranges + 1) + multiple - 1) / multiple * multiple),
          count((nodes + grain - 1) / grain) {}

    std::span<const RangeCheck> all() const { return {checks, count}; }

    std::size_t size, grain, count;
    RangeCheck checks[max_ranges];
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

RangeCheck find_index_bounds(std::span<const Node> nodes, Liveness liveness) {
    const std::array ends{nodes.front(), nodes.back()};
    RangeCheck check{no_node, 0, 0, 0, false, Error::none, 0};
    for (const Node node : liveness.ascending ? ends : nodes) {
        check.lowest = std::min(check.lowest, node.index());
        check.highest = std::max(check.highest, node.index());
    }
    return check;
}

RangeCheck check_batch(const Scene& scene, std::span<const Node> nodes, const Values& values) {
    const Liveness liveness = check_handles(scene, nodes);
    RangeCheck check = find_index_bounds(nodes, liveness);
    const bool precise = values.channel == Channel::precise_translation ||
                         values.channel == Channel::precise_rotation;
    check.as_given = liveness.alive && storable_as_given(scene, values);
    for (std::uint32_t i = 0; !check.as_given && i < nodes.size() && check.error == Error::none;
         ++i) {
        // A blank local needs the most new records, whatever came before it in the batch.
        Local blank;
        check.error =
            scene.nodes.slot_of(nodes[i]) == 0 ? Error::dead_handle : apply_value(blank, values, i);
        check.position = i;
        if (check.error == Error::none) {
            check.remainders +=
                blank.remainder && !scene.remainders.contains(nodes[i].index()) ? 1 : 0;
            check.precise += precise && !scene.double_records.contains(nodes[i].index()) ? 1 : 0;
        }
    }
    return check;
}

/// Whether no node lies in two ranges.
bool independent(Scene& scene, std::span<const Node> nodes, const Ranges& ranges) {
    const std::span<const RangeCheck> checks = ranges.all();
    if (std::adjacent_find(checks.begin(), checks.end(),
                           [](const RangeCheck& a, const RangeCheck& b) {
                               return a.highest >= b.lowest;
                           }) == checks.end()) {
        return true;
    }
    const auto known = [&](Node node) { return node && node.index() < scene.nodes.handles.size(); };
    bool repeats = false;
    for (const Node node : nodes) {
        repeats = (known(node) && !scene.seen.insert(node.index())) || repeats;
    }
    scene.seen.clear(nodes);
    return !repeats;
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
        ranges.checks[first / ranges.grain] =
            check_batch(scene, nodes.subspan(first, count), slice(values, first, count));
    });

    std::size_t remainders = 0, precise = 0, start = 0;
    for (const RangeCheck& check : ranges.all()) {
        if (check.error != Error::none) {
            const std::size_t position = start + check.position;
            return refuse(scene, call,
                          {check.error, static_cast<std::uint32_t>(position), nodes[position]});
        }
        remainders += check.remainders;
        precise += check.precise;
        start += ranges.grain;
    }
    if (!scene.remainders.make_room(scene.host.allocator, scene.capacity, remainders) ||
        !scene.double_records.make_room(scene.host.allocator, scene.capacity, precise)) {
        return refuse(scene, call, {Error::no_memory});
    }

    for_each_range(scene, ranges, threaded && independent(scene, nodes, ranges),
                   [&](std::size_t first, std::size_t count) {
                       write_run(scene, nodes.subspan(first, count), slice(values, first, count),
                                 ranges.checks[first / ranges.grain].as_given,
                                 [](std::size_t, Error) {});
                   });
    return {};
}

Status apply(Scene& scene, const SourceView& source) noexcept {
    return apply(scene, source, "apply");
}

Status apply(Scene& scene, const SourceView& source, const char* call,
             bool* known_independent) noexcept {
    const std::span<const Node> nodes = source.nodes;
    Ranges ranges(nodes.size(), source_grain,
                  std::clamp<std::size_t>(source.group_size, 1, nodes.size() + 1));
    bool threaded = ranges.count > 2 && scene.host.workers.threads() > 1;
    if (threaded && !(known_independent && *known_independent)) {
        for_each_range(scene, ranges, nodes.size() > 8 * batch_grain,
                       [&](std::size_t first, std::size_t count) {
                           const std::span<const Node> range = nodes.subspan(first, count);
                           ranges.checks[first / ranges.grain] =
                               find_index_bounds(range, check_handles(scene, range));
                       });
        threaded = independent(scene, nodes, ranges);
        if (known_independent) {
            *known_independent = threaded;
        }
    }
    for_each_range(scene, ranges, threaded, [&](std::size_t first, std::size_t count) {
        RangeWriter range{scene, call, nodes, first, count};
        source.supply(source.context, first, count, range);
        ranges.checks[first / ranges.grain].error = range.status.error;
        ranges.checks[first / ranges.grain].position = range.status.index;
    });
    for (const RangeCheck& check : ranges.all()) {
        if (check.error != Error::none) {
            return {check.error, check.position,
                    check.error == Error::invalid_argument ? Node{} : nodes[check.position]};
        }
    }
    return {};
}

void write(RangeWriter& range, std::size_t first, const Values& values) noexcept {
    const auto report = [&](std::size_t position, Error error, Node node) {
        const Status status =
            refuse(range.scene, range.call, {error, static_cast<std::uint32_t>(position), node});
        if (range.status || status.index < range.status.index) {
            range.status = status;
        }
    };
    if (values.count == 0) {
        return;
    }
    if (first < range.first || first - range.first > range.count ||
        values.count > range.count - (first - range.first)) {
        return report(first, Error::invalid_argument, {});
    }
    const std::span<const Node> nodes = range.nodes.subspan(first, values.count);
    write_run(
        range.scene, nodes, values,
        check_handles(range.scene, nodes).alive && storable_as_given(range.scene, values),
        [&](std::size_t i, Error error) { report(first + i, error, range.nodes[first + i]); });
}

}  // namespace orrery::detail
