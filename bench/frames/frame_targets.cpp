#include "frames/frame_targets.hpp"

#include "suite/plan.hpp"
#include "suite/scene_spec.hpp"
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
    list.push_back(
        at_most("2,048 characters: time with IK for two feet and a head over time without", 2,
                seen("animate-ik", "orrery"), seen("animate", "orrery")));
    list.push_back(at_most("5,000 finished clips, advance and update: over the same playing", 0.1,
                           Label{"animate-finished", "humanoid", finished_characters},
                           Label{"animate-playing", "humanoid", finished_characters}));
    return list;
}

Target scene_beats_plain(const std::string& words, const Label& label, double limit) {
    return {label.shape + " 131k, " + words + ", " + thread_words(label.threads) +
                ": times as fast as plain",
            Bound::at_least,
            limit,
            {{{frame_time({label.work, label.shape, label.nodes, "plain"})}, {frame_time(label)}}}};
}

std::vector<Target> scene_targets() {
    using Kind = SceneSpec::Kind;
    const SceneSpec crowd(Kind::crowd, standard);
    const SceneSpec galaxy(Kind::orbits, standard);
    std::vector<Target> list{scene_beats_plain("every node spins", galaxy.label("frame-spin"), 2)};
    for (const SceneSpec& spec : {crowd, galaxy}) {
        list.push_back(scene_beats_plain("locals in, worlds out", spec.label("frame-locals"), 1));
        list.push_back(scene_beats_plain("Forest", spec.label("frame-locals", "forest", 1), 1.8));
        list.push_back(scene_beats_plain("Forest", spec.label("frame-locals", "forest", 2), 3.2));
    }

    const auto in_updates = [&](const SceneSpec& spec, const char* work, const char* words,
                                double limit) {
        list.push_back(
            at_most(spec.label(work).shape + " 131k, " + words + ": over the full update", limit,
                    spec.label(work), spec.label("update")));
    };
    in_updates(crowd, "write-worlds", "write_worlds as 3x4", 1.2);
    in_updates(crowd, "write-worlds-4x4", "write_worlds as 4x4", 1.5);
    in_updates(crowd, "frame-mirror", "update and mirror", 2.5);
    for (const std::size_t links : ragdoll_links) {
        const SceneSpec ragdolls(Kind::ragdolls, standard, links);
        in_updates(ragdolls, "frame-poses", "set_world_poses and update", 10);
        in_updates(ragdolls, "frame-inherit", "update with inherit flags", 10);
    }
    return list;
}

std::vector<Target> serial_targets() {
    const auto serial = [](const SceneSpec& spec, const std::string& work, const char* words,
                           double limit) {
        Target target{std::string("1M nodes, ") + words + ": share of the frame that is serial",
                      Bound::at_most, limit};
        for (const std::size_t cores : {16, 64}) {
            target.comparisons.push_back(
                {{{spec.label("serial-" + work, "orrery", cores).name(), "serial_share"}}});
        }
        return target;
    };
    const SceneSpec crowd(SceneSpec::Kind::crowd, million);
    const SceneSpec ragdolls(SceneSpec::Kind::ragdolls, million, ragdoll_links.front());
    return {serial(crowd, "frame-mirror", "mirror", 0.02),
            serial(ragdolls, "frame-poses", "ragdolls", 0.05),
            serial(crowd, "frame-snapshot", "snapshot", 0.1)};
}

std::vector<Target> paced_targets(const std::vector<Group>& groups) {
    const auto median = [](std::size_t threads) {
        return Figure{Label{"paced-frame-spin", "orbits", standard, "orrery", threads}.name(),
                      "p50_ns"};
    };
    std::vector<Target> list{{"paced whole frame, 131k: median on 1 thread over that on 2",
                              Bound::at_least,
                              1.6,
                              {{{median(1)}, {median(2)}}}}};
    for (const std::string work : {"paced-frame-spin", "paced-bare"}) {
        Target tail{std::string(work == "paced-bare" ? "paced update" : "paced whole frame") +
                        ", any size: 90th percentile on 2 threads over 1",
                    Bound::at_most, 1};
        for_each_label(groups, [&](const Label& label) {
            if (label.work == work && label.threads == 2) {
                const Label alone{label.work, label.shape, label.nodes};
                tail.comparisons.push_back(
                    {{{label.name(), "p90_ns"}}, {{alone.name(), "p90_ns"}}});
            }
        });
        list.push_back(tail);
    }
    return list;
}

}  // namespace

std::vector<Target> frame_targets(const std::vector<Group>& groups) {
    std::vector<Target> all;
    for (const std::vector<Target>& list :
         {character_targets(groups), scene_targets(), serial_targets(), paced_targets(groups)}) {
        all.insert(all.end(), list.begin(), list.end());
    }
    return all;
}

}  // namespace bench
