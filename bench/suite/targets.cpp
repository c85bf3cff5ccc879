#include "suite/targets.hpp"

#include "frames/frame_targets.hpp"
#include "stress/stress_plan.hpp"
#include "suite/cull_cases.hpp"
#include "suite/plan.hpp"
#include "suite/target_terms.hpp"

#include <string>

namespace bench {
namespace {

Label on_crowd(const char* work, std::size_t nodes, std::size_t threads = 1,
               const char* who = "orrery") {
    return {work, "crowd", nodes, who, threads};
}

// Orrery against `flat` at the standard size.
Target beats_flat(const char* work, const char* words, const std::string& shape,
                  std::size_t threads, double limit) {
    return {shape + " 131k, " + words + ", " + thread_words(threads) + ": times as fast as flat",
            Bound::at_least,
            limit,
            {{{frame_time({work, shape, standard, "flat"})},
              {frame_time({work, shape, standard, "orrery", threads})}}}};
}

Target beats_ogre(const std::vector<Group>& groups, const std::string& shape) {
    Comparison best;
    for_each_label(groups, [&](const Label& label) {
        if (label.work == "update" && label.shape == shape && label.nodes == standard) {
            if (label.who == "ogre" || label.who == "orrery") {
                (label.who == "ogre" ? best.over : best.under).push_back(frame_time(label));
            }
        }
    });
    return {shape + " 131k, full update, best threads: times as fast as OGRE-Next",
            Bound::at_least,
            8,
            {best}};
}

Target threads_do_no_harm(const std::vector<Group>& groups) {
    Target target{"any shape and size: time on 2 threads over time on 1", Bound::at_most, 1.1};
    for_each_label(groups, [&](const Label& label) {
        if (label.work == "update" && label.who == "orrery" && label.threads == 2) {
            target.comparisons.push_back(
                {{frame_time(label)}, {frame_time({label.work, label.shape, label.nodes})}});
        }
    });
    return target;
}

std::vector<Target> update_targets(const std::vector<Group>& groups) {
    std::vector<Target> list{
        beats_flat("update", "full update", "crowd", 1, 2.5),
        beats_flat("update", "full update", "crowd", 2, 4.5),
        beats_flat("update", "full update", "orbits", 1, 2),
        beats_flat("update", "full update", "orbits", 2, 3.5),
        beats_flat("update", "full update", "random", 1, 2),
        beats_flat("update", "full update", "random", 2, 3),
        beats_flat("rotate", "write and update", "crowd", 1, 1.5),
        beats_flat("rotate", "write and update", "crowd", 2, 2.7),
        beats_ogre(groups, "crowd"),
        beats_ogre(groups, "orbits"),
        beats_ogre(groups, "random"),
    };
    for (const std::string shape : {"crowd", "random"}) {
        list.push_back(at_most(shape + " 2M, 2 threads: time over stream's",
                               shape == "crowd" ? 1.25 : 1.5,
                               Label{"update", shape, 2 * million, "orrery", 2},
                               Label{"update", shape, 2 * million, "stream", 2}));
    }
    list.push_back(threads_do_no_harm(groups));
    return list;
}

std::vector<Target> size_targets() {
    std::vector<Target> list;
    for (const std::string shape : {"crowd", "orbits", "random"}) {
        for (const std::size_t threads : {1, 2}) {
            list.push_back(
                at_most(shape + ", " + thread_words(threads) + ": time per node at 10M over 1M",
                        1.25, item_time({"update", shape, ten_million, "orrery", threads}),
                        item_time({"update", shape, million, "orrery", threads})));
        }
    }
    const Figure bytes{on_crowd("memory", million).name(), "bytes_per_node"};
    list.push_back(at_most("crowd: memory per node at 10M over 1M", 1,
                           {on_crowd("memory", ten_million).name(), bytes.counter}, bytes));
    list.push_back(
        {"crowd 1M: bytes per node, everything included", Bound::at_most, 150, {{{bytes}}}});
    return list;
}

std::vector<Target> change_targets(const std::vector<Group>& groups) {
    const Label full = on_crowd("update", million);
    const auto of_full = [&](const std::string& words, double limit, const Figure& figure) {
        return at_most("crowd 1M, " + words + ": over the full update", limit, figure,
                       frame_time(full));
    };
    const auto frame_of = [](const char* work) { return frame_time(on_crowd(work, million)); };

    Target any_share{"crowd 1M, any share moving, update alone: over the full update",
                     Bound::at_most, 1.15};
    for_each_label(groups, [&](const Label& label) {
        const bool share =
            label.work.starts_with("move-nodes") || label.work.starts_with("move-roots");
        if (share && label.nodes == million) {
            any_share.comparisons.push_back({{frame_time(label)}, {frame_time(full)}});
        }
    });

    // A limit on a cost that should be constant leaves room for noise and cache misses: a cost
    // that grew with the size would be hundreds of times greater.
    const auto among_siblings = [](const std::string& verb) {
        return at_most(verb + " a node: time among 1M siblings over time among 4k", 3,
                       item_time({verb + "-siblings", "siblings", million}),
                       item_time({verb + "-siblings", "siblings", few_siblings}));
    };
    return {
        of_full("nothing changed", 1e-4, frame_of("idle")),
        at_most("crowd, nothing changed: time at 10M nodes over time at 256", 1.25,
                on_crowd("idle", ten_million), on_crowd("idle", tiny)),
        of_full("move 1,000 leaves and update", 0.1, frame_of("move-leaves")),
        of_full("reparent 1,000 leaves and update", 0.3, frame_of("reparent-leaves")),
        of_full("99th percentile of 300 such frames", 1,
                {on_crowd("churn-reparent", million).name(), "p99_ns"}),
        at_most("crowd 1M, full update after those frames: over a fresh scene's", 1.5,
                on_crowd("churned-update", million), full),
        any_share,
        among_siblings("create"),
        among_siblings("destroy"),
    };
}

std::vector<Target> feature_targets() {
    std::vector<Target> list;
    const auto add = [&](const char* work, const std::string& words, std::size_t threads,
                         double limit, const Label& under) {
        list.push_back(at_most("crowd 131k, " + words + ", " + thread_words(threads) + ": over " +
                                   (under.who == "flat" ? "flat's bare update" : "the full update"),
                               limit, on_crowd(work, standard, threads), under));
    };
    const Label flat = on_crowd("update", standard, 1, "flat");
    add("sample", "sample and update", 1, 1.1, flat);
    add("sample", "sample and update", 2, 0.6, flat);
    for (const std::size_t threads : {1, 2}) {
        const Label full = on_crowd("update", standard, threads);
        add("move-origin", "precise roots, new origin", threads, 1.3, full);
        add("interpolate", "interpolate everything", threads, 2.5, full);
    }
    list.push_back(at_most("crowd 131k, restore: over memcpy of what it holds", 1.5,
                           on_crowd("restore", standard),
                           on_crowd("restore", standard, 1, "memcpy")));
    return list;
}

}  // namespace

std::vector<Target> targets(const std::vector<Group>& groups) {
    std::vector<Target> all = frame_targets(groups);
    for (const std::vector<Target>& list :
         {update_targets(groups), size_targets(), change_targets(groups), feature_targets(),
          cull_targets(), stress_targets()}) {
        all.insert(all.end(), list.begin(), list.end());
    }
    return all;
}

}  // namespace bench
