#include "hierarchy/locals/sources.hpp"

#include "hierarchy/locals/ranges.hpp"

namespace orrery::detail {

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
