#include "suite/plan.hpp"

#include "characters/character_cases.hpp"
#include "characters/sample_case.hpp"
#include "suite/edit_cases.hpp"
#include "suite/feature_cases.hpp"
#include "suite/update_cases.hpp"

#include <algorithm>
#include <set>

namespace bench {
namespace {

using Kind = SceneSpec::Kind;
using Counts = std::vector<std::size_t>;

Counts powers(std::size_t first, std::size_t factor, std::size_t last) {
    Counts counts;
    for (std::size_t count = first; count <= last; count *= factor) {
        counts.push_back(count);
    }
    return counts;
}

// Such as "gltf:Fox:2"; or "gltf", for the one file that is given without a clip.
std::string shape_of(const CharacterFile& file) {
    std::string shape = "gltf";
    if (!file.clip.empty()) {
        shape += ':' + file.path.stem().string() + ':' + file.clip;
    }
    std::replace(shape.begin(), shape.end(), '/', '-');
    return shape;
}

class Planner {
public:
    explicit Planner(const PlanOptions& options) : options_(options) {}

    std::vector<Group> plan() {
        plan_characters();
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
        return std::move(groups_);
    }

private:
    void plan_characters() {
        const std::size_t joints = humanoid().skeleton.joint_count();
        const CrowdSpec seen = humanoid_crowd(characters_within(seen_characters, joints));
        add_crowd(seen);
        for (const auto& [work, keys] : {std::pair{"animate-timelines", Keys::many_timelines},
                                         {"animate-step", Keys::step},
                                         {"animate-cubic", Keys::cubic}}) {
            for (FrameSpec frame :
                 crowd_frames(work, humanoid_crowd(seen.count, keys), Playlist::one_clip)) {
                if (keys == Keys::many_timelines) {
                    frame.baseline =
                        Label{"animate", seen.shape, seen.count, frame.label.who}.name();
                }
                add(frame_case(frame));
            }
        }
        add(finished_cases(humanoid_crowd(characters_within(finished_characters, joints))));
        const CrowdSpec unseen = humanoid_crowd(characters_within(unseen_characters, 1));
        add(unseen_case(unseen, Label{"animate", seen.shape, seen.count, "plain"}.name()));
        add(compact_memory_case(unseen));

        std::set<std::string> shapes;
        for (const CharacterFile& file : options_.characters) {
            const auto loaded = std::make_shared<Character>(load_character(file));
            std::string shape = shape_of(file);
            while (!shapes.insert(shape).second) {
                shape += '+';
            }
            add_crowd({shape, characters_within(seen_characters, loaded->skeleton.joint_count()),
                       [loaded](GroupCache&) -> const Character& { return *loaded; }});
        }
    }

    void add_crowd(const CrowdSpec& crowd) {
        open_group(crowd.shape + '/' + std::to_string(crowd.count));
        const std::vector<FrameSpec> one_clip = crowd_frames("animate", crowd, Playlist::one_clip);
        add_frames(one_clip);
        if (orrery::supported_instruction_sets().back() == orrery::InstructionSet::avx512) {
            add_frames({held_to(one_clip.back(), orrery::InstructionSet::avx2)});
        }
        add_frames(crowd_frames("animate-mixed", crowd, Playlist::mixed));
    }

    void add_frames(const std::vector<FrameSpec>& frames) {
        for (const FrameSpec& frame : frames) {
            for (const std::size_t threads :
                 frame.label.who == "plain" ? Counts{1} : main_threads()) {
                add(frame_case(frame, threads));
            }
        }
    }

    void plan_standard(Kind kind) {
        const SceneSpec spec = open(kind, standard);
        add_update_cases(spec, thread_sweep());
        add_scaling_facts(spec);
        for (const orrery::InstructionSet set : orrery::supported_instruction_sets()) {
            add(update_case(spec, orrery_peer(1, set)));
        }
        for (const PeerSpec& peer : peers(spec, main_threads())) {
            if (peer.who != "stream" && (kind == Kind::crowd || options_.full)) {
                add(rotate_case(spec, peer));
            }
        }
    }

    void plan_features() {
        const SceneSpec crowd = open(Kind::crowd, standard);
        // Four times the cache's size, since a cache does not always evict its oldest lines.
        const std::size_t other_bytes =
            crowd.nodes() < standard ? 1024 * crowd.nodes()
                                     : std::clamp(4 * options_.cache_bytes, std::size_t{64} << 20U,
                                                  std::size_t{1} << 30U);
        for (const PeerSpec& peer : peers(crowd, main_threads())) {
            add(cold_case(crowd, peer, other_bytes, options_.cores));
        }
        for (const std::size_t threads : main_threads()) {
            add(sample_case(crowd, threads));
            add(write_worlds_case(crowd, threads));
            add(origin_case(crowd, threads));
            add(interpolate_case(crowd, threads));
        }
        add(restore_cases(crowd));
        add(memory_case(crowd, true));
    }

    void plan_sizes() {
        for (const Kind kind : {Kind::crowd, Kind::orbits, Kind::random}) {
            for (const std::size_t nodes : powers(tiny, options_.full ? 2 : 4, 8 * million)) {
                if (nodes < standard ||
                    (options_.full && nodes != million && nodes != 2 * million)) {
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
            add_scaling_facts(spec);
        }
        for (const std::size_t length : options_.full ? powers(2, 2, 4096) : powers(4, 4, 4096)) {
            add_update_cases(open(capped(Kind::chains, standard, length)), main_threads());
        }
    }

    void plan_large(Kind kind) {
        add_update_cases(open(kind, 2 * million), thread_sweep());

        // Both sizes are in one group, since a target compares them.
        const SceneSpec large = open(kind, million);
        const SceneSpec huge = capped(kind, ten_million);
        add_update_cases(large, main_threads());
        add_scaling_facts(large);
        add_update_cases(huge, main_threads());
        if (kind == Kind::crowd || options_.full) {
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
        add(share_cases(crowd, options_.full ? std::vector<double>{0.01, 0.03, 0.1, 0.3, 1, 2, 3, 5,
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

    void add_scaling_facts(const SceneSpec& spec) {
        add(schedule_case(spec, 16));
        add(schedule_case(spec, 64));
        add(load_case(spec));
        add(memory_case(spec));
    }

    // The slow peers are left out at the sizes at which they would take most of the run.
    std::vector<PeerSpec> peers(const SceneSpec& spec, const Counts& thread_counts) const {
        std::vector<PeerSpec> result;
        for (const std::size_t threads : thread_counts) {
            result.insert(result.end(),
                          {orrery_peer(threads), flat_peer(threads), stream_peer(threads)});
        }
        if (spec.nodes() <= million || options_.full) {
            result.push_back(pointer_peer());
        }
        if (spec.nodes() <= million) {
            const std::vector<PeerSpec> engines = engine_peers(thread_counts);
            result.insert(result.end(), engines.begin(), engines.end());
        }
        return result;
    }

    // One thread, two threads, and one for each core.
    Counts main_threads() const { return with_all(powers(1, 2, 2)); }

    Counts thread_sweep() const {
        Counts counts = powers(1, 2, options_.cores);
        if (options_.full) {
            const Counts between = powers(3, 2, options_.cores);
            counts.insert(counts.end(), between.begin(), between.end());
            std::sort(counts.begin(), counts.end());
        }
        return with_all(counts);
    }

    Counts with_all(Counts counts) const {
        std::erase_if(counts, [&](std::size_t count) { return count >= options_.cores; });
        counts.push_back(options_.cores);
        return counts;
    }

    // The cap is rounded down to whole characters of 64 joints.
    SceneSpec capped(Kind kind, std::size_t nodes, std::size_t length = 1) const {
        return {kind, std::min(nodes, options_.max_nodes / 64 * 64), length};
    }

    SceneSpec open(Kind kind, std::size_t nodes) { return open(capped(kind, nodes)); }

    std::size_t characters_within(std::size_t count, std::size_t nodes_each) const {
        return std::clamp<std::size_t>(options_.max_nodes / nodes_each, 1, count);
    }

    SceneSpec open(const SceneSpec& spec) {
        open_group(spec.name());
        return spec;
    }

    // Makes `add` put cases in this group, which is created if need be.
    void open_group(const std::string& title) {
        current_ = 0;
        while (current_ < groups_.size() && groups_[current_].title != title) {
            ++current_;
        }
        if (current_ == groups_.size()) {
            groups_.push_back({.title = title});
        }
    }

    void add(const Case& entry) {
        if (names_.insert(entry.label.name()).second) {
            groups_[current_].cases.push_back(entry);
        }
    }

    void add(const std::vector<Case>& cases) {
        for (const Case& entry : cases) {
            add(entry);
        }
    }

    const PlanOptions& options_;
    std::vector<Group> groups_;
    std::size_t current_ = 0;
    std::set<std::string> names_;
};

}  // namespace

std::vector<Group> plan(const PlanOptions& options) { return Planner(options).plan(); }

}  // namespace bench
