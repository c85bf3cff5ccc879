#include "harness/tables.hpp"

#include <array>

namespace bench {
namespace {

// At least three significant digits, and no exponent but for the very small.
std::string digits(double value) {
    std::array<char, 32> text{};
    std::snprintf(text.data(), text.size(), value >= 99.95 ? "%.0f" : "%#.3g", value);
    return text.data();
}

std::string duration(double nanoseconds) {
    for (const char* unit : {" ns", " us", " ms"}) {
        if (nanoseconds < 1000) {
            return digits(nanoseconds) + unit;
        }
        nanoseconds /= 1000;
    }
    return digits(nanoseconds) + " s ";
}

// "2.51x as fast as flat", or "0.052 of update" where the baseline does other work.
std::string against(const Label& label, const Label& baseline, const Results& results) {
    const std::optional<Estimate> ratio = results.ratio({label.name()}, {baseline.name()});
    if (!ratio) {
        return "";
    }
    if (label.work == baseline.work) {
        return digits(1 / ratio->median) + "x as fast as " +
               (label.shape == baseline.shape ? baseline.who : baseline.shape);
    }
    const std::string owner = label.who == baseline.who ? "" : baseline.who + "'s ";
    return digits(ratio->median) + " of " + owner + baseline.work;
}

std::string remarks(const Case& entry, const Group& group, const Results& results) {
    const Counters counters = results.medians(entry.label.name());
    std::string text;
    for (const Case& other : group.cases) {
        if (other.label.name() == entry.baseline) {
            text = against(entry.label, other.label, results);
        }
    }
    const auto add = [&](const std::string& remark) {
        text += (text.empty() ? "" : ", ") + remark;
    };
    if (counters.contains("ns_per_joint")) {
        add(digits(counters.at("ns_per_joint")) + " ns per joint");
    }
    if (counters.contains("bytes_per_instance")) {
        add(digits(counters.at("bytes_per_instance")) + " bytes per instance");
    }
    if (counters.contains("clip_bytes")) {
        add("clips " + digits(counters.at("clip_bytes")) + " bytes, the first " +
            digits(counters.at("first_clip_bytes")));
    }
    if (counters.contains("p90_ns")) {
        add("median " + duration(counters.at("p50_ns")));
        add("p90 " + duration(counters.at("p90_ns")));
    }
    if (counters.contains("p99_ns")) {
        add("p99 " + duration(counters.at("p99_ns")));
        add("worst " + duration(counters.at("max_ns")));
    }
    if (counters.contains("bytes_per_node")) {
        add(digits(counters.at("bytes_per_node")) + " bytes per node, peak " +
            digits(counters.at("peak_bytes_per_node")));
    }
    if (counters.contains("barriers") &&
        (counters.at("barriers") > 0 || counters.contains("projected_ns"))) {
        add("barriers " + std::to_string(static_cast<long>(counters.at("barriers"))));
        add("serial " + digits(100 * counters.at("serial_share")) + "%");
    }
    return text;
}

}  // namespace

void print_group(std::FILE* out, const Group& group, const Results& results) {
    std::fprintf(out, "\n%-66s %9s %8s %6s\n", group.title.c_str(), "frame", "ns each", "spread");
    for (const Case& entry : group.cases) {
        const std::string name = entry.label.name();
        if (const std::optional<Estimate> frame = results.estimate({name})) {
            std::fprintf(out, "  %-64s %9s %8s %5.0f%%  %s\n", name.c_str(),
                         duration(frame->median).c_str(),
                         digits(results.medians(name).at("ns_per_item")).c_str(),
                         100 * (frame->high - frame->low) / frame->median,
                         remarks(entry, group, results).c_str());
        }
    }
    std::fflush(out);
}

void print_targets(std::FILE* out, const std::vector<Target>& targets, const Results& results) {
    std::size_t measured = 0;
    std::size_t met = 0;
    for (const Target& target : targets) {
        const Verdict verdict = judge(target, results);
        if (!verdict.worst) {
            continue;
        }
        if (measured++ == 0) {
            std::fprintf(out, "\n%-74s %9s %9s\n", "Targets", "limit", "measured");
        }
        met += verdict.met ? 1 : 0;
        std::fprintf(out, "  %-72s %s %-6g %9s  %s\n", target.title.c_str(),
                     target.bound == Bound::at_most ? "<=" : ">=", target.limit,
                     digits(verdict.worst->median).c_str(), verdict.word());
        if (!verdict.note.empty()) {
            std::fprintf(out, "      %s\n", verdict.note.c_str());
        }
    }
    std::fprintf(out, "\nTargets: %zu met, %zu missed, %zu not measured.\n", met, measured - met,
                 targets.size() - measured);
}

}  // namespace bench
