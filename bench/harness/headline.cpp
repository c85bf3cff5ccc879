#include "harness/headline.hpp"

#include <algorithm>
#include <cmath>

namespace bench {
namespace {

constexpr double node_megabytes = 92e-6;

double gain_on(const HeadlineRow& row, std::size_t threads) {
    return row.gains.contains(threads) ? row.gains.at(threads) : 1;
}

std::string threads_text(std::size_t threads) {
    return std::to_string(threads) + (threads == 1 ? " thread" : " threads");
}

std::string bandwidth_note(const HeadlineRow& ours, const HeadlineRow& stream) {
    double best = 1;
    std::vector<std::size_t> counts{1};
    for (const auto& [threads, gain] : stream.gains) {
        best = std::max(best, gain);
        counts.push_back(threads);
    }
    const auto full = std::ranges::find_if(
        counts, [&](std::size_t threads) { return gain_on(stream, threads) >= 0.9 * best; });
    const auto limited = std::ranges::find_if(counts, [&](std::size_t threads) {
        return ours.frame_ns / gain_on(ours, threads) <=
               1.25 * stream.frame_ns / gain_on(stream, threads);
    });
    return "Memory gives " +
           std::to_string(std::lround(best * stream.items_per_ms * node_megabytes)) +
           " GB/s with " + threads_text(*full) + ". Past the caches, " +
           (limited == counts.end()
                ? "the update does not reach that."
                : "it limits the update from " + threads_text(*limited) + " on.");
}

}  // namespace

std::vector<Group> only_headline(std::vector<Group> groups) {
    for (Group& group : groups) {
        std::erase_if(group.cases, [](const Case& entry) { return entry.headline.empty(); });
    }
    std::erase_if(groups, [](const Group& group) { return group.cases.empty(); });
    return groups;
}

double seconds_a_round(const std::vector<Group>& groups) {
    double cases = 0;
    for (const Group& group : groups) {
        cases += static_cast<double>(group.cases.size());
    }
    return 3 / cases;
}

std::vector<HeadlineRow> headline_rows(const std::vector<Group>& groups, const Results& results) {
    std::vector<HeadlineRow> rows;
    for (const Group& group : only_headline(groups)) {
        std::string alone;  // The last row's case on one thread, which comes before its others.
        for (const Case& entry : group.cases) {
            const std::string name = entry.label.name();
            if (const Counters counters = results.medians(name);
                entry.label.threads == 1 && !counters.empty()) {
                alone = name;
                rows.push_back(
                    {entry.headline, entry.label.who, counters.at("ns_per_frame"),
                     results.ratio({entry.baseline}, {name}).value_or(Estimate{1}).median,
                     1e6 / counters.at("ns_per_item")});
            } else if (const std::optional<Estimate> gain = results.ratio({alone}, {name});
                       gain && rows.back().title == entry.headline &&
                       entry.label.who.starts_with(rows.back().who)) {
                rows.back().gains[entry.label.threads] = gain->median;
            }
        }
    }
    // A filter may have left a frame its baselines alone.
    std::erase_if(rows, [all = rows](const HeadlineRow& row) {
        const std::string& first = std::ranges::find(all, row.title, &HeadlineRow::title)->who;
        return first != "orrery" && first != "compact" && first != "forest";
    });
    return rows;
}

std::vector<std::string> headline_notes(const std::vector<HeadlineRow>& rows, const Cores& cores) {
    std::vector<std::string> notes;
    if (cores.fast < cores.logical) {
        notes.push_back((cores.fast < cores.physical
                             ? "Past " + threads_text(cores.fast) + ", efficiency cores join in. "
                             : "") +
                        (cores.physical < cores.logical
                             ? "Past " + threads_text(cores.physical) + ", two share a core (SMT)."
                             : ""));
    }
    const auto stream = std::ranges::find(rows, "stream", &HeadlineRow::who);
    if (stream != rows.end() && stream->frame_ns * stream->items_per_ms * node_megabytes >
                                    static_cast<double>(largest_cache_bytes())) {
        notes.push_back(
            bandwidth_note(*std::ranges::find(rows, stream->title, &HeadlineRow::title), *stream));
    }
    return notes;
}

}  // namespace bench
