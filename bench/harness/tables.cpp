#include "harness/tables.hpp"

#include <algorithm>
#include <array>
#include <iomanip>
#include <sstream>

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
    for (const auto& [name, value] : counters) {
        if (!name.starts_with("ns_per_") && name.find(':') == std::string::npos && value != 0) {
            text += (text.empty() ? "" : ", ") +
                    (name.ends_with("_ns") ? name.substr(0, name.size() - 3) + ' ' + duration(value)
                                           : name + ' ' + digits(value));
        }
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

std::string headline_text(const std::vector<HeadlineRow>& rows, const Cores& cores) {
    if (rows.empty()) {
        return "";
    }
    std::ostringstream out;
    const auto start = [&](const std::string& title, const std::string& who,
                           const std::string& time, const std::string& speed,
                           const std::string& rate) {
        out << '\n'
            << std::left << std::setw(30) << title << std::setw(7) << who << std::right
            << std::setw(9) << time << std::setw(13) << speed << std::setw(9) << rate << ' ';
    };
    start("", "", "on one", "x as fast", "fit in");
    out << (rows[0].gains.empty() ? "" : " gain on threads");
    start("", "", "thread", "as plain", "1 ms");
    for (const auto& gain : rows[0].gains) {
        out << std::setw(5) << gain.first;
    }
    std::string title;
    for (const HeadlineRow& row : rows) {
        start(row.title == title ? "" : row.title, row.who, duration(row.frame_ns),
              (row.speed < 0.95 ? "slower " : "") + digits(row.speed), digits(row.items_per_ms));
        title = row.title;
        for (const auto& [threads, gain] : row.gains) {
            out << std::setw(5) << digits(gain);
        }
    }
    for (const std::string& note : headline_notes(rows, cores)) {
        out << '\n' << note;
    }
    return out.str() + '\n';
}

void print_changes(std::FILE* out, const Records& before, const Records& now) {
    const std::vector<Change> found = changes(before, now);
    const auto shared = std::ranges::count_if(
        now, [&](const auto& record) { return before.contains(record.first); });
    std::fprintf(out, "\nCases that both runs have: %td. %s\n", shared,
                 shared == 0     ? "Nothing can be compared."
                 : found.empty() ? "None has changed beyond the noise."
                                 : "Changed beyond the noise:");
    for (const auto& [name, what, factor] : found) {
        std::fprintf(out, "  %-64s %s times the %s\n", name.c_str(), digits(factor).c_str(),
                     what.c_str());
    }
}

}  // namespace bench
