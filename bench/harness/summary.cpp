#include "harness/summary.hpp"

#include <nlohmann/json.hpp>

#include <fstream>
#include <stdexcept>

namespace bench {
namespace {

using Json = nlohmann::json;

Json json_figure(const Case& entry, const Results& results) {
    const Label& label = entry.label;
    Counters counters = results.medians(label.name());
    if (const std::optional<Estimate> ratio = results.ratio({label.name()}, {entry.baseline})) {
        counters["of_baseline"] = ratio->median;
    }
    for (const std::string rank : {"p50", "p90"}) {
        const std::string counter = rank + "_ns";
        if (const auto ratio = results.ratio({label.name(), counter}, {entry.baseline, counter})) {
            counters[rank + "_of_baseline"] = ratio->median;
        }
    }
    return {{"work", label.work}, {"shape", label.shape},     {"nodes", label.nodes},
            {"who", label.who},   {"threads", label.threads}, {"counters", counters}};
}

Json json_target(const Target& target, const Results& results) {
    const Verdict verdict = judge(target, results);
    std::vector<double> quartiles;
    if (const std::optional<Estimate> worst = verdict.worst) {
        quartiles = {worst->low, worst->median, worst->high};
    }
    return {{"title", target.title},
            {"bound", target.bound == Bound::at_most ? "at most" : "at least"},
            {"limit", target.limit},
            {"quartiles", quartiles},
            {"verdict", verdict.word()},
            {"note", verdict.note}};
}

}  // namespace

void write_summary(const std::filesystem::path& path, const std::vector<Fact>& facts,
                   const std::vector<Group>& groups, const std::vector<Target>& targets,
                   const Outcome& outcome) {
    Json summary{{"facts", Json::array()},
                 {"figures", Json::array()},
                 {"targets", Json::array()},
                 {"failures", outcome.failures}};
    for (const Fact& fact : facts) {
        summary["facts"].push_back(Json::array({fact.name, fact.value}));
    }
    for (const Group& group : groups) {
        for (const Case& entry : group.cases) {
            if (outcome.results.estimate({entry.label.name()})) {
                summary["figures"].push_back(json_figure(entry, outcome.results));
            }
        }
    }
    for (const Target& target : targets) {
        summary["targets"].push_back(json_target(target, outcome.results));
    }

    std::ofstream file(path);
    file << summary.dump(1, ' ', false, Json::error_handler_t::replace) << '\n';
    if (!file.flush()) {
        throw std::runtime_error("cannot write " + path.string());
    }
}

}  // namespace bench
