#include "suite/plan_builder.hpp"

#include <algorithm>

namespace bench {

Counts powers(std::size_t first, std::size_t factor, std::size_t last) {
    Counts counts;
    for (std::size_t count = first; count <= last; count *= factor) {
        counts.push_back(count);
    }
    return counts;
}

Counts PlanBuilder::main_threads() const { return with_all(powers(1, 2, 2)); }

Counts PlanBuilder::thread_sweep() const {
    Counts counts = powers(1, 2, options.cores);
    if (options.full) {
        const Counts between = powers(3, 2, options.cores);
        counts.insert(counts.end(), between.begin(), between.end());
        std::sort(counts.begin(), counts.end());
    }
    return with_all(counts);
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

Counts PlanBuilder::with_all(Counts counts) const {
    std::erase_if(counts, [&](std::size_t count) { return count >= options.cores; });
    counts.push_back(options.cores);
    return counts;
}

}  // namespace bench
