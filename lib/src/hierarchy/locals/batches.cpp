// Writing the locals of many nodes: batches and sources. Both split the nodes into ranges, and run
// those in parallel unless one node appears in two of them.

#include "hierarchy/locals/runs.hpp"
#include "hierarchy/locals/values.hpp"

#include <array>

namespace orrery::detail {

struct Sink {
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

Survey survey_indices(std::span<const Node> nodes, Liveness liveness) {
    const std::array ends{nodes.front(), nodes.back()};
    Survey survey{no_node, 0, 0, 0, false, Error::none, 0};
    for (const Node node : liveness.ascending ? ends : nodes) {
        survey.lowest = std::min(survey.lowest, node.index());
        survey.highest = std::max(survey.highest, node.index());
    }
    return survey;
}

Survey survey_batch(const Scene& scene, std::span<const Node> nodes, const Values& values) {
    const Liveness liveness = check_handles(scene, nodes);
    Survey survey = survey_indices(nodes, liveness);
    const bool precise = values.channel == Channel::precise_translation ||
                         values.channel == Channel::precise_rotation;
    survey.ordinary = liveness.alive && ordinary(scene, values);
    for (std::uint32_t i = 0; !survey.ordinary && i < nodes.size() && survey.error == Error::none;
         ++i) {
        // A blank local needs the most new records, whatever came before it in the batch.
        Local trial;
        survey.error =
            scene.nodes.slot_of(nodes[i]) == 0 ? Error::dead_handle : apply_value(trial, values, i);
        survey.position = i;
        if (survey.error == Error::none) {
            survey.remainders +=
                trial.remainder && !scene.remainders.contains(nodes[i].index()) ? 1 : 0;
            survey.precise += precise && !scene.exact.contains(nodes[i].index()) ? 1 : 0;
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
    if (threaded && !(supplier.independent && *supplier.independent)) {
        for_each_range(scene, ranges, nodes.size() > 8 * batch_grain,
                       [&](std::size_t first, std::size_t count) {
                           const std::span<const Node> range = nodes.subspan(first, count);
                           ranges.surveys[first / ranges.grain] =
                               survey_indices(range, check_handles(scene, range));
                       });
        threaded = independent(scene, nodes, ranges);
        if (supplier.independent) {
            *supplier.independent = threaded;
        }
    }
    for_each_range(scene, ranges, threaded, [&](std::size_t first, std::size_t count) {
        Sink sink{scene, supplier.call, nodes, first, count};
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
            refuse(sink.scene, sink.call, {error, static_cast<std::uint32_t>(position), node});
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
              check_handles(sink.scene, nodes).alive && ordinary(sink.scene, values),
              [&](std::size_t i, Error error) { report(first + i, error, sink.nodes[first + i]); });
}

}  // namespace orrery::detail
