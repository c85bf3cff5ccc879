#include "harness/summary.hpp"

#include <cmath>
#include <fstream>
#include <sstream>
#include <stdexcept>

namespace bench {
namespace {

std::string json_text(const std::string& text) {
    std::string result = "\"";
    for (const char letter : text) {
        result += letter == '"' || letter == '\\' ? "\\" : "";
        result += static_cast<unsigned char>(letter) < ' ' ? ' ' : letter;
    }
    return result + '"';
}

std::string json_number(double number) {
    std::ostringstream text;
    text << number;
    return std::isfinite(number) ? text.str() : "NaN";
}

std::string joined(const std::vector<std::string>& items, const char* separator) {
    std::string result;
    for (const std::string& item : items) {
        result += (result.empty() ? "" : separator) + item;
    }
    return result;
}

std::string json_array(const std::vector<std::string>& items) {
    return "[\n" + joined(items, ",\n") + "\n]";
}

// Each value is JSON already.
std::string json_object(const std::vector<std::pair<std::string, std::string>>& members) {
    std::vector<std::string> items;
    items.reserve(members.size());
    for (const auto& [key, value] : members) {
        items.push_back(json_text(key) + ": " + value);
    }
    return '{' + joined(items, ", ") + '}';
}

std::string json_figure(const Case& entry, const Results& results) {
    const Label& label = entry.label;
    std::vector<std::pair<std::string, std::string>> counters;
    for (const auto& [name, value] : results.medians(label.name())) {
        counters.emplace_back(name, json_number(value));
    }
    if (const std::optional<Estimate> ratio = results.ratio({label.name()}, {entry.baseline})) {
        counters.emplace_back("of_baseline", json_number(ratio->median));
    }
    return json_object({{"work", json_text(label.work)},
                        {"shape", json_text(label.shape)},
                        {"nodes", std::to_string(label.nodes)},
                        {"who", json_text(label.who)},
                        {"threads", std::to_string(label.threads)},
                        {"counters", json_object(counters)}});
}

std::string json_target(const Target& target, const Results& results) {
    const Verdict verdict = judge(target, results);
    std::vector<std::string> quartiles;
    if (const std::optional<Estimate> worst = verdict.worst) {
        quartiles = {json_number(worst->low), json_number(worst->median), json_number(worst->high)};
    }
    return json_object(
        {{"title", json_text(target.title)},
         {"bound", json_text(target.bound == Bound::at_most ? "at most" : "at least")},
         {"limit", json_number(target.limit)},
         {"quartiles", '[' + joined(quartiles, ", ") + ']'},
         {"verdict", json_text(verdict.word())},
         {"note", json_text(verdict.note)}});
}

}  // namespace

void write_summary(const std::filesystem::path& path, const std::vector<Fact>& facts,
                   const std::vector<Group>& groups, const std::vector<Target>& targets,
                   const Outcome& outcome) {
    std::map<std::string, std::vector<std::string>> lists;
    for (const Fact& fact : facts) {
        lists["facts"].push_back('[' + json_text(fact.name) + ", " + json_text(fact.value) + ']');
    }
    for (const Group& group : groups) {
        for (const Case& entry : group.cases) {
            if (outcome.results.estimate({entry.label.name()})) {
                lists["figures"].push_back(json_figure(entry, outcome.results));
            }
        }
    }
    for (const Target& target : targets) {
        lists["targets"].push_back(json_target(target, outcome.results));
    }
    for (const std::string& failure : outcome.failures) {
        lists["failures"].push_back(json_text(failure));
    }

    std::ofstream file(path);
    file << json_object({{"facts", json_array(lists["facts"])},
                         {"figures", json_array(lists["figures"])},
                         {"targets", json_array(lists["targets"])},
                         {"failures", json_array(lists["failures"])}})
         << '\n';
    if (!file.flush()) {
        throw std::runtime_error("cannot write " + path.string());
    }
}

}  // namespace bench
