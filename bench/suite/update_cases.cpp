#include "suite/update_cases.hpp"

#include "suite/loaded_scene.hpp"
#include "suite/peer_driver.hpp"

namespace bench {
namespace {

// Claims any number of cores, and runs their tasks one after another.
class PretendExecutor final : public orrery::Executor {
public:
    std::size_t concurrency() const noexcept override { return 1024; }

    void run(std::size_t tasks, orrery::Job job) noexcept override {
        for (std::size_t task = 0; task < tasks; ++task) {
            job(task);
        }
    }
};

Entrant tree_entrant(const std::string& who, std::size_t threads, const std::string& instance,
                     const std::function<std::unique_ptr<Peer>(const Tree&)>& make) {
    return {who, threads, instance,
            [make](Stage& stage, const Subject& subject) { return make(subject.tree(stage)); }};
}

Trial& trial_of(Stage& stage, const Subject& subject, const Entrant& entrant) {
    return stage.get(entrant.instance + ' ' + subject.name(), [&] {
        return std::make_shared<Trial>(subject.tree(stage), entrant.make(stage, subject));
    });
}

void add_statistics(const orrery::Statistics& statistics, Counters& counters) {
    counters["barriers"] = static_cast<double>(statistics.barriers);
    counters["batches"] = static_cast<double>(statistics.batches);
    counters["serial_share"] = statistics.serial_share();
}

Workload full_update(Stage& stage, const Subject& subject, const Entrant& entrant) {
    Trial& trial = trial_of(stage, subject, entrant);
    Workload work{
        .begin = [&trial, threads = entrant.threads] { trial.peer().set_threads(threads); },
        .frame = [&trial] { trial.move_roots(); },
        .check = [&trial] { trial.check(); },
        .items = subject.nodes()};
    if (const auto* scene = dynamic_cast<const LoadedScene*>(&trial.peer())) {
        work.end = [scene](Counters& counters) { add_statistics(scene->statistics, counters); };
    }
    return work;
}

// A full update under another name, which `adapt` may change.
Case contest(const std::string& name, const Subject& subject, const Entrant& entrant,
             const std::function<void(Stage&, Workload&)>& adapt = {}) {
    return {.label = subject.label(name, entrant.who, entrant.threads),
            .make =
                [=](Stage& stage) {
                    Workload work = full_update(stage, subject, entrant);
                    if (adapt) {
                        adapt(stage, work);
                    }
                    return work;
                },
            .baseline = entrant.who == "flat" ? "" : subject.label(name, "flat").name()};
}

}  // namespace

Entrant orrery_entrant(std::size_t threads, orrery::InstructionSet set) {
    const std::string who =
        set == orrery::InstructionSet::best ? "orrery" : std::string("orrery:") + describe(set);
    return {who, threads, who, [set](Stage& stage, const Subject& subject) {
                return std::make_unique<LoadedScene>(subject.shape(stage),
                                                     orrery::Options{.instruction_set = set});
            }};
}

Entrant flat_entrant(std::size_t threads) {
    return tree_entrant(threads == 1 ? "flat" : "flat-tbb", threads, "flat", make_flat);
}

Entrant stream_entrant(std::size_t threads) {
    return tree_entrant("stream", threads, "stream",
                        [](const Tree& tree) { return make_stream(tree.size()); });
}

Entrant pointer_entrant() { return tree_entrant("pointer", 1, "pointer", make_pointer); }

std::vector<Entrant> engine_entrants(
    [[maybe_unused]] const std::vector<std::size_t>& thread_counts) {
    std::vector<Entrant> entrants;
    entrants.reserve(thread_counts.size() + 1);
#ifdef ORRERY_BENCH_OGRE
    for (const std::size_t threads : thread_counts) {
        entrants.push_back(
            tree_entrant("ogre", threads, "ogre" + std::to_string(threads),
                         [threads](const Tree& tree) { return make_ogre(tree, threads); }));
    }
#endif
#ifdef ORRERY_BENCH_OSG
    entrants.push_back(tree_entrant("osg", 1, "osg", make_osg));
#endif
    return entrants;
}

std::vector<std::string> missing_engines() {
    return {
#ifndef ORRERY_BENCH_OGRE
        "OGRE-Next",
#endif
#ifndef ORRERY_BENCH_OSG
        "OpenSceneGraph",
#endif
    };
}

Case update_case(const Subject& subject, const Entrant& entrant) {
    return contest("update", subject, entrant);
}

Case rotate_case(const Subject& subject, const Entrant& entrant) {
    return contest("rotate", subject, entrant, [=](Stage& stage, Workload& work) {
        work.frame = [&trial = trial_of(stage, subject, entrant),
                      &pose = subject.other_pose(stage)] { trial.rotate_all(pose); };
    });
}

Case cold_case(const Subject& subject, const Entrant& entrant, std::size_t bytes,
               std::size_t cores) {
    Case cold = contest("cold", subject, entrant, [=](Stage& stage, Workload& work) {
        Peer& other_work =
            stage.get("other work", [&] { return std::shared_ptr(make_stream(bytes / 92)); });
        other_work.set_threads(cores);
        work.prepare = [&other_work] { other_work.update(); };
    });
    cold.frames = 4;
    return cold;
}

Case schedule_case(const Subject& subject, std::size_t cores) {
    const Entrant planner{"orrery", cores, "planner", [](Stage& stage, const Subject& planned) {
                              static PretendExecutor executor;
                              return std::make_unique<LoadedScene>(
                                  planned.shape(stage), orrery::Options{.executor = &executor});
                          }};
    Case schedule = contest("schedule", subject, planner);
    schedule.baseline = subject.label("update").name();
    schedule.frames = 1;
    schedule.rounds = 1;
    return schedule;
}

Case idle_case(const Subject& subject) {
    return {.label = subject.label("idle"),
            .make =
                [=](Stage& stage) {
                    Peer& peer = trial_of(stage, subject, orrery_entrant(1)).peer();
                    orrery::Hierarchy& scene = dynamic_cast<LoadedScene&>(peer).hierarchy;
                    return Workload{.begin = [&scene] { scene.set_threads(1); },
                                    .frame = [&scene] { require_updated(scene.update(), 0); }};
                },
            .baseline = subject.label("update").name()};
}

}  // namespace bench
