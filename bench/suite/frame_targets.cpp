#include "suite/frame_targets.hpp"

#include "suite/plan.hpp"
#include "suite/target_terms.hpp"

#include <array>

namespace bench {
namespace {

// A row of limits against `plain`, for 1 and 2 threads.
struct CrowdLimits {
    const char* words;
    const char* work;
    std::string who;
    std::array<double, 2> limits;
};

// The compact instances that run on `set`. No case has the name where the machine lacks that set.
std::string compact_on(orrery::InstructionSet set) {
    const bool best = orrery::supported_instruction_sets().back() == set;
    return best ? "compact" : std::string("compact:") + describe(set);
}

Target crowd_beats_plain(const std::vector<Group>& groups, const CrowdLimits& row,
                         std::size_t threads) {
    Target target{std::string("2,048 characters, ") + row.words + ", " + thread_words(threads) +
                      ": times as fast as plain",
                  Bound::at_least, row.limits[threads - 1]};
    for_each_label(groups, [&](const Label& label) {
        if (label.work == row.work && label.who == row.who && label.threads == threads &&
            label.nodes == seen_characters) {
            target.comparisons.push_back(
                {{frame_time({label.work, label.shape, label.nodes, "plain"})},
                 {frame_time(label)}});
        }
    });
    return target;
}

std::vector<Target> character_targets(const std::vector<Group>& groups) {
    using orrery::InstructionSet;
    std::vector<Target> list;
    for (const CrowdLimits& row :
         {CrowdLimits{"ordinary", "animate", "orrery", {2, 3.6}},
          {"compact, AVX2", "animate", compact_on(InstructionSet::avx2), {3, 5.5}},
          {"compact, AVX-512", "animate", compact_on(InstructionSet::avx512), {4, 7.5}},
          {"mixed, ordinary", "animate-mixed", "orrery", {1.5, 2.7}},
          {"mixed, compact", "animate-mixed", "compact", {2.5, 4.5}}}) {
        list.push_back(crowd_beats_plain(groups, row, 1));
        list.push_back(crowd_beats_plain(groups, row, 2));
    }

    const auto seen = [](const char* work, const char* who) {
        return Label{work, "humanoid", seen_characters, who};
    };
    const auto unseen = [](const char* work) {
        return Label{work, "humanoid", unseen_characters, "compact"};
    };
    list.push_back({"100,000 compact instances: bytes for each, with its anchor",
                    Bound::at_most,
                    1200,
                    {{{{unseen("animate-memory").name(), "bytes_per_instance"}}}}});
    list.push_back(at_most("100,000 unseen: advance for one, over plain's time for a character",
                           0.02, item_time(unseen("animate-unseen")),
                           item_time(seen("animate", "plain"))));
    Target timelines{"2,048 characters: time with 46 timelines over time with one", Bound::at_most,
                     1.25};
    for (const char* who : {"orrery", "compact"}) {
        timelines.comparisons.push_back(
            {{frame_time(seen("animate-timelines", who))}, {frame_time(seen("animate", who))}});
    }
    list.push_back(timelines);
    list.push_back(at_most("5,000 finished clips, advance and update: over the same playing", 0.1,
                           Label{"animate-finished", "humanoid", finished_characters},
                           Label{"animate-playing", "humanoid", finished_characters}));
    return list;
}

}  // namespace

std::vector<Target> frame_targets(const std::vector<Group>& groups) {
    return character_targets(groups);
}

}  // namespace bench
