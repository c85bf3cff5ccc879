#include "hierarchy/locals/sources.hpp"

#include "hierarchy/locals/ranges.hpp"

#include <cassert>

namespace orrery::detail {
namespace {

Ranges ranges_of(const SourceView& source) {
    return {source.nodes.size(), source_grain,
            std::clamp<std::size_t>(source.group_size, 1, source.nodes.size() + 1)};
}

/// Whether no node lies in two ranges.
bool find_independent(Scene& scene, std::span<const Node> nodes, Ranges& ranges) {
    for_each_range(scene, ranges, nodes.size() > 8 * batch_grain,
                   [&](std::size_t first, std::size_t count) {
                       const std::span<const Node> range = nodes.subspan(first, count);
                       ranges.checks[first / ranges.grain] =
                           find_index_bounds(range, check_handles(scene, range));
                   });
    return independent(scene, nodes, ranges);
}

Status supply_ranges(Scene& scene, const SourceView& source, const char* call, Ranges& ranges,
                     bool threaded) {
    for_each_range(scene, ranges, threaded, [&](std::size_t first, std::size_t count) {
        RangeWriter range{scene, call, source.nodes, first, count};
        source.supply(source.context, first, count, range);
        ranges.checks[first / ranges.grain].error = range.status.error;
        ranges.checks[first / ranges.grain].position = range.status.index;
    });
    for (const RangeCheck& check : ranges.all()) {
        if (check.error != Error::none) {
            return {check.error, check.position,
                    check.error == Error::invalid_argument ? Node{} : source.nodes[check.position]};
        }
    }
    return {};
}

void report_skipped(RangeWriter& range, std::size_t position, Error error, Node node) {
    const Status status{error, static_cast<std::uint32_t>(position), node};
    refuse(range.scene, range.call, status);
    if (range.status || status.index < range.status.index) {
        range.status = status;
    }
}

bool within_range(const RangeWriter& range, std::size_t first, std::size_t count) {
    return first >= range.first && first - range.first <= range.count &&
           count <= range.count - (first - range.first);
}

/// With fewer values than this, checking them as a run costs more than it saves.
constexpr std::size_t shortest_run = 4;

void write_supplied(RangeWriter& range, std::size_t first, const Values& values, bool storable) {
    assert(within_range(range, first, values.count));
    const std::span<const Node> nodes = range.nodes.subspan(first, values.count);
    const bool matrices = values.channel == Channel::matrix && values.count >= shortest_run;
    const Route route = storable ? route_for(check_handles(range.scene, nodes))
                        : matrices && check_handles(range.scene, nodes).alive ? Route::split
                                                                              : Route::checked;
    write_run(range.scene, nodes, values, route, [&](std::size_t i, Error error) {
        report_skipped(range, first + i, error, nodes[i]);
    });
}

}  // namespace

Status apply(Scene& scene, const SourceView& source) noexcept {
    const Zone zone = scene.host.zone("Orrery apply");
    Ranges ranges = ranges_of(source);
    const bool threaded =
        worth_threads(scene, ranges) && find_independent(scene, source.nodes, ranges);
    return supply_ranges(scene, source, "apply", ranges, threaded);
}

Status apply_distinct(Scene& scene, const SourceView& source, const char* call) noexcept {
    Ranges ranges = ranges_of(source);
    return supply_ranges(scene, source, call, ranges, worth_threads(scene, ranges));
}

void write(RangeWriter& range, std::size_t first, const Values& values) noexcept {
    if (values.count == 0) {
        return;
    }
    if (!within_range(range, first, values.count)) {
        return report_skipped(range, first, Error::invalid_argument, {});
    }
    write_supplied(range, first, values,
                   values.count >= shortest_run && storable_as_given(range.scene, values));
}

}  // namespace orrery::detail
