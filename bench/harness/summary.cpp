#include "harness/summary.hpp"

#include <nlohmann/json.hpp>

#include <fstream>
#include <system_error>

namespace bench {

// NOLINTBEGIN(misc-use-internal-linkage): the library finds them through their arguments
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Estimate, median, low, high)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Label, work, shape, nodes, who, threads)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(HeadlineRow, title, who, frame_ns, speed, items_per_ms, gains)
// NOLINTEND(misc-use-internal-linkage)

namespace {

using Json = nlohmann::json;

Json json_figure(const Case& entry, const Record& record, const Results& results) {
    Json figure = entry.label;
    figure["baseline"] = entry.baseline;
    figure["time"] = record.time;
    figure["counters"] = record.counters;
    if (record.of_baseline) {
        figure["ratio"] = *record.of_baseline;
        figure["counters"]["of_baseline"] = record.of_baseline->median;
    }
    for (const std::string rank : {"p50", "p90"}) {
        const std::string counter = rank + "_ns";
        if (const auto ratio =
                results.ratio({entry.label.name(), counter}, {entry.baseline, counter})) {
            figure["counters"][rank + "_of_baseline"] = ratio->median;
        }
    }
    return figure;
}

Record record_of(const Json& figure) {
    Record record;
    for (const auto& counter : figure.at("counters").items()) {
        if (counter.value().is_number()) {
            record.counters[counter.key()] = counter.value();
        }
    }
    record.time = figure.at("time");
    if (figure.contains("ratio") && figure.at("ratio").at("median").is_number()) {
        record.of_baseline = figure.at("ratio").get<Estimate>();
    }
    return record;
}

}  // namespace

void write_summary(const std::filesystem::path& path, const std::vector<Fact>& facts,
                   const Cores& cores, const std::vector<Group>& groups, const Outcome& outcome) {
    const std::vector<HeadlineRow> rows = headline_rows(groups, outcome.results);
    Json summary{{"facts", Json::array()},
                 {"headline", rows},
                 {"notes", headline_notes(rows, cores)},
                 {"figures", Json::array()},
                 {"failures", outcome.failures}};
    for (const Fact& fact : facts) {
        summary["facts"].push_back(Json::array({fact.name, fact.value}));
    }
    const Records records = records_of(groups, outcome.results);
    for (const Group& group : groups) {
        for (const Case& entry : group.cases) {
            if (const auto found = records.find(entry.label.name()); found != records.end()) {
                summary["figures"].push_back(json_figure(entry, found->second, outcome.results));
                summary["figures"].back()["group"] = group.title;
            }
        }
    }

    std::ofstream file(path);
    file << summary.dump(1, ' ', false, Json::error_handler_t::replace) << '\n';
    if (!file.flush()) {
        throw std::runtime_error("cannot write " + path.string());
    }
}

Records read_summary(std::filesystem::path path) {
    if (std::filesystem::is_directory(path)) {
        path /= "summary.json";
    }
    std::ifstream file(path);
    if (!file) {
        throw std::system_error(errno, std::generic_category(), "cannot read " + path.string());
    }
    try {
        Records records;
        const Json summary = Json::parse(file);
        for (const Json& figure : summary.at("figures")) {
            records[figure.get<Label>().name()] = record_of(figure);
        }
        return records;
    } catch (const Json::exception& error) {
        throw std::runtime_error(path.string() +
                                 " is not a summary.json of this version: " + error.what());
    }
}

}  // namespace bench
