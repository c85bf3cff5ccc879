#pragma once

#include "harness/case.hpp"
#include "suite/plan.hpp"
#include "suite/scene_spec.hpp"

#include <cstddef>
#include <set>
#include <string>
#include <vector>

namespace bench {

using Counts = std::vector<std::size_t>;

/// `first`, `first * factor` and so on, up to `last`.
Counts powers(std::size_t first, std::size_t factor, std::size_t last);

/// Collects cases into groups, and fits their sizes and thread counts to the options.
class PlanBuilder {
public:
    explicit PlanBuilder(const PlanOptions& plan_options) : options(plan_options) {}

    /// One thread, two threads, and one for each core.
    Counts main_threads() const;

    /// Powers of two, and the counts past which efficiency cores and SMT join in.
    Counts thread_sweep() const;

    /// The cap is rounded down to whole characters of 64 joints.
    SceneSpec capped(SceneSpec::Kind kind, std::size_t nodes, std::size_t length = 1) const;

    /// These make `add` put cases in a group, which is created if need be.
    void open_group(const std::string& title);
    SceneSpec open(const SceneSpec& spec);
    SceneSpec open(SceneSpec::Kind kind, std::size_t nodes) { return open(capped(kind, nodes)); }

    /// A case whose name is taken is left out.
    void add(const Case& entry);
    void add(const std::vector<Case>& cases);

    const PlanOptions& options;
    std::vector<Group> groups;

private:
    std::size_t current_ = 0;
    std::set<std::string> names_;
};

}  // namespace bench
