#include "suite/update_cases.hpp"

#include "suite/loaded_scene.hpp"
#include "suite/peer_driver.hpp"

namespace bench {
namespace {

PeerSpec tree_peer(const std::string& who, std::size_t threads, const std::string& cache_key,
                   const std::function<std::unique_ptr<Peer>(const Tree&)>& make) {
    return {who, threads, cache_key,
            [make](GroupCache& cache, const SceneSpec& spec) { return make(spec.tree(cache)); }};
}

PeerDriver& driver_of(GroupCache& cache, const SceneSpec& spec, const PeerSpec& peer) {
    return cache.get(peer.cache_key + ' ' + spec.name(), [&] {
        return std::make_shared<PeerDriver>(spec.tree(cache), peer.make(cache, spec));
    });
}

void add_statistics(const orrery::Statistics& statistics, Counters& counters) {
    counters["barriers"] = static_cast<double>(statistics.barriers);
    counters["batches"] = static_cast<double>(statistics.batches);
}

Workload full_update(GroupCache& cache, const SceneSpec& spec, const PeerSpec& peer) {
    PeerDriver& driver = driver_of(cache, spec, peer);
    Workload work{
        .begin = [&driver, threads = peer.threads] { driver.peer().set_threads(threads); },
        .frame = [&driver] { driver.move_roots(); },
        .check = [&driver] { driver.check(); },
        .items = spec.nodes()};
    if (const auto* scene = dynamic_cast<const LoadedScene*>(&driver.peer())) {
        work.end = [scene](Counters& counters) { add_statistics(scene->statistics, counters); };
    }
    return work;
}

// A full update as the work `name`. `adapt`, if given, changes the workload after it is built.
Case full_update_case(const std::string& name, const SceneSpec& spec, const PeerSpec& peer,
                      const std::function<void(GroupCache&, Workload&)>& adapt = {}) {
    return {.label = spec.label(name, peer.who, peer.threads),
            .make =
                [=](GroupCache& cache) {
                    Workload work = full_update(cache, spec, peer);
                    if (adapt) {
                        adapt(cache, work);
                    }
                    return work;
                },
            .baseline = peer.who == "flat" ? "" : spec.label(name, "flat").name()};
}

}  // namespace

PeerSpec orrery_peer(std::size_t threads, orrery::InstructionSet set) {
    const std::string who =
        set == orrery::InstructionSet::best ? "orrery" : std::string("orrery:") + describe(set);
    return {who, threads, who, [set](GroupCache& cache, const SceneSpec& spec) {
                return std::make_unique<LoadedScene>(spec.shape(cache),
                                                     orrery::Options{.instruction_set = set});
            }};
}

PeerSpec flat_peer(std::size_t threads) {
    return tree_peer(threads == 1 ? "flat" : "flat-tbb", threads, "flat", make_flat);
}

PeerSpec stream_peer(std::size_t threads) {
    return tree_peer("stream", threads, "stream",
                     [](const Tree& tree) { return make_stream(tree.size()); });
}

PeerSpec pointer_peer() { return tree_peer("pointer", 1, "pointer", make_pointer); }

std::vector<PeerSpec> engine_peers([[maybe_unused]] const std::vector<std::size_t>& thread_counts) {
    std::vector<PeerSpec> peers;
    peers.reserve(thread_counts.size() + 1);
#ifdef ORRERY_BENCH_OGRE
    for (const std::size_t threads : thread_counts) {
        peers.push_back(
            tree_peer("ogre", threads, "ogre" + std::to_string(threads),
                      [threads](const Tree& tree) { return make_ogre(tree, threads); }));
    }
#endif
#ifdef ORRERY_BENCH_OSG
    peers.push_back(tree_peer("osg", 1, "osg", make_osg));
#endif
    return peers;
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

Case update_case(const SceneSpec& spec, const PeerSpec& peer) {
    return full_update_case("update", spec, peer);
}

Case rotate_case(const SceneSpec& spec, const PeerSpec& peer) {
    return full_update_case("rotate", spec, peer, [=](GroupCache& cache, Workload& work) {
        work.frame = [&driver = driver_of(cache, spec, peer), &pose = spec.other_pose(cache)] {
            driver.rotate_all(pose);
        };
    });
}

Case cold_case(const SceneSpec& spec, const PeerSpec& peer, std::size_t bytes, std::size_t cores) {
    Case cold = full_update_case("cold", spec, peer, [=](GroupCache& cache, Workload& work) {
        Peer& other_work =
            cache.get("other work", [&] { return std::shared_ptr(make_stream(bytes / 92)); });
        other_work.set_threads(cores);
        work.prepare = [&other_work] { other_work.update(); };
    });
    cold.frames = 4;
    return cold;
}

Case idle_case(const SceneSpec& spec) {
    return {.label = spec.label("idle"),
            .make =
                [=](GroupCache& cache) {
                    Peer& peer = driver_of(cache, spec, orrery_peer(1)).peer();
                    orrery::Hierarchy& scene = dynamic_cast<LoadedScene&>(peer).hierarchy;
                    return Workload{.begin = [&scene] { scene.set_threads(1); },
                                    .frame = [&scene] { require_updated(scene.update(), 0); }};
                },
            .baseline = spec.label("update").name()};
}

}  // namespace bench
