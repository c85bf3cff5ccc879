#include "suite/plan.hpp"

#include "calls/call_stage.hpp"
#include "frames/frame_plan.hpp"
#include "stress/stress_plan.hpp"
#include "suite/cull_cases.hpp"
#include "suite/edit_cases.hpp"
#include "suite/feature_cases.hpp"
#include "suite/headline_plan.hpp"
#include "suite/plan_builder.hpp"
#include "suite/update_cases.hpp"

#include <algorithm>

namespace bench {
namespace {

class Planner : PlanBuilder {
    using Kind = SceneSpec::Kind;

public:
    explicit Planner(const PlanOptions& plan_options) : PlanBuilder(plan_options) {}

    std::vector<Group> plan() {
        const std::vector<CrowdSpec> crowds = crowds_of(*this);
        plan_headline(*this, crowds);
        plan_frames(*this, crowds);
        for (const Kind kind : {Kind::crowd, Kind::orbits, Kind::random}) {
            plan_standard(kind);
        }
        plan_features();
        plan_sizes();
        plan_depths();
        for (const Kind kind : {Kind::crowd, Kind::orbits, Kind::random}) {
            plan_large(kind);
        }
        plan_edits();
        plan_stress(*this);
        for (const std::size_t nodes : {10, 1000, 100'000}) {
            open_group("calls/" + std::to_string(nodes));
            add(call_cases(std::min(nodes, options.max_nodes / 10 * 10), false));
            add(call_cases(std::min(nodes, options.max_nodes / 10 * 10), true));
        }
        return std::move(groups);
    }

private:
    void plan_standard(Kind kind) {
        const SceneSpec spec = open(kind, standard);
        add_update_cases(spec, thread_sweep());
        add_load_and_memory(spec);
        for (const orrery::InstructionSet set : orrery::supported_instruction_sets()) {
            add(update_case(spec, orrery_peer(1, set)));
        }
        for (const PeerSpec& peer : peers(spec, main_threads())) {
            if (peer.who != "stream" && (kind == Kind::crowd || options.full)) {
                add(rotate_case(spec, peer));
            }
        }
    }

    void plan_features() {
        const SceneSpec crowd = open(Kind::crowd, standard);
        // Four times the cache's size, since a cache does not always evict its oldest lines.
        const std::size_t other_bytes =
            crowd.nodes() < standard ? 1024 * crowd.nodes()
                                     : std::clamp(4 * options.cache_bytes, std::size_t{64} << 20U,
                                                  std::size_t{1} << 30U);
        for (const PeerSpec& peer : peers(crowd, main_threads())) {
            add(cold_case(crowd, peer, other_bytes, options.cores.logical));
        }
        for (const std::size_t threads : main_threads()) {
            add(write_worlds_cases(crowd, threads));
            add(cull_cases(crowd, threads));
            add(origin_case(crowd, threads));
            add(interpolate_case(crowd, threads));
        }
        add(restore_cases(crowd));
        add(memory_case(crowd, true));
    }

    void plan_sizes() {
        for (const Kind kind : {Kind::crowd, Kind::orbits, Kind::random}) {
            for (const std::size_t nodes : powers(tiny, options.full ? 2 : 4, 8 * million)) {
                if (nodes < standard ||
                    (options.full && nodes != million && nodes != 2 * million)) {
                    add_update_cases(open(kind, nodes), main_threads());
                }
            }
        }
    }

    void plan_depths() {
        for (const SceneSpec& spec :
             {capped(Kind::wide, 250'501), capped(Kind::chains, 16'384, 1024),
              capped(Kind::chains, 2500, 2500)}) {
            open(spec);
            add_update_cases(spec, main_threads());
            add_load_and_memory(spec);
        }
        for (const std::size_t length : options.full ? powers(2, 2, 4096) : powers(4, 4, 4096)) {
            add_update_cases(open(capped(Kind::chains, standard, length)), main_threads());
        }
    }

    void plan_large(Kind kind) {
        add_update_cases(open(kind, 2 * million), thread_sweep());

        const SceneSpec large = open(kind, million);
        const SceneSpec huge = capped(kind, ten_million);
        add_update_cases(large, main_threads());
        add_load_and_memory(large);
        add_update_cases(open(huge), main_threads());
        if (kind == Kind::crowd || options.full) {
            add(memory_case(huge));
        }
    }

    void plan_edits() {
        const SceneSpec crowd = open(Kind::crowd, million);
        for (const std::size_t nodes : {tiny, standard, million, ten_million}) {
            add(idle_case(capped(Kind::crowd, nodes)));
        }
        add(edit_cases(crowd));
        add(churn_cases(crowd));
        add(share_cases(crowd, options.full ? std::vector<double>{0.01, 0.03, 0.1, 0.3, 1, 2, 3, 5,
                                                                  10, 20, 30, 50, 70, 90, 100}
                                            : std::vector<double>{0.01, 0.1, 1, 3, 10, 30, 100}));

        add(sibling_cases(open(Kind::siblings, million)));
        add(sibling_cases(capped(Kind::siblings, few_siblings)));
    }

    void add_update_cases(const SceneSpec& spec, const Counts& thread_counts) {
        for (const PeerSpec& peer : peers(spec, thread_counts)) {
            const bool slow = peer.who == "pointer" || peer.who == "ogre" || peer.who == "osg";
            Case update = update_case(spec, peer);
            update.rounds = slow && spec.nodes() > standard ? 3 : 0;
            add(update);
        }
    }

    void add_load_and_memory(const SceneSpec& spec) {
        for (const std::size_t threads : main_threads()) {
            add(load_case(spec, threads));
        }
        add(memory_case(spec));
    }

    // The slow peers are left out at the sizes at which they would take most of the run.
    std::vector<PeerSpec> peers(const SceneSpec& spec, const Counts& thread_counts) const {
        std::vector<PeerSpec> result;
        for (const std::size_t threads : thread_counts) {
            result.insert(result.end(),
                          {orrery_peer(threads), flat_peer(threads), stream_peer(threads)});
        }
        if (spec.nodes() <= million || options.full) {
            result.push_back(pointer_peer());
        }
        if (spec.nodes() <= million) {
            const std::vector<PeerSpec> engines = engine_peers(thread_counts);
            result.insert(result.end(), engines.begin(), engines.end());
        }
        return result;
    }
};

}  // namespace

std::vector<Group> plan(const PlanOptions& options) { return Planner(options).plan(); }

}  // namespace bench
