#include "suite/plan_builder.hpp"

#include <algorithm>
#include <bit>

namespace bench {

Counts powers(std::size_t first, std::size_t factor, std::size_t last) {
    Counts counts;
    for (std::size_t count = first; count <= last; count *= factor) {
        counts.push_back(count);
    }
    return counts;
}

Counts PlanBuilder::main_threads() const {
    const std::size_t all = options.cores.logical;
    const std::set<std::size_t> counts{1, std::min<std::size_t>(2, all), all};
    return {counts.begin(), counts.end()};
}

Counts PlanBuilder::thread_sweep() const {
    const auto& [logical, physical, fast] = options.cores;
    std::set<std::size_t> counts{1, fast, physical, logical};
    // The largest first, since a screen has room for seven, and the small ones scale anyway.
    for (std::size_t count = std::bit_floor(logical);
         count > 1 && (options.full || counts.size() < 7); count /= 2) {
        counts.insert({count, options.full ? count * 3 / 4 : count});
    }
    return {counts.begin(), counts.end()};
}

SceneSpec PlanBuilder::capped(SceneSpec::Kind kind, std::size_t nodes, std::size_t length) const {
    return {kind, std::min(nodes, options.max_nodes / 64 * 64), length};
}

void PlanBuilder::open_group(const std::string& title) {
    current_ = 0;
    while (current_ < groups.size() && groups[current_].title != title) {
        ++current_;
    }
    if (current_ == groups.size()) {
        groups.push_back({.title = title});
    }
}

SceneSpec PlanBuilder::open(const SceneSpec& spec) {
    open_group(spec.name());
    return spec;
}

void PlanBuilder::add(const Case& entry) {
    if (names_.insert(entry.label.name()).second) {
        groups[current_].cases.push_back(entry);
    }
}

void PlanBuilder::add(const std::vector<Case>& cases) {
    for (const Case& entry : cases) {
        add(entry);
    }
}

}  // namespace bench
