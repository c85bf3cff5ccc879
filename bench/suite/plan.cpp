#include "suite/plan.hpp"

#include "suite/animation_cases.hpp"
#include "suite/edit_cases.hpp"
#include "suite/feature_cases.hpp"
#include "suite/update_cases.hpp"

#include <algorithm>
#include <set>

namespace bench {
namespace {

using Kind = Subject::Kind;
using Counts = std::vector<std::size_t>;

Counts powers(std::size_t first, std::size_t factor, std::size_t last) {
    Counts counts;
    for (std::size_t count = first; count <= last; count *= factor) {
        counts.push_back(count);
    }
    return counts;
}

class Planner {
public:
    explicit Planner(const Scope& scope) : scope_(scope) {}

    std::vector<Group> plan() {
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
    void plan_standard(Kind kind) {
        const Subject subject = open(kind, standard);
        add_contest(subject, thread_sweep());
        add_scaling_facts(subject);
        for (const orrery::InstructionSet set : orrery::supported_instruction_sets()) {
            add(update_case(subject, orrery_entrant(1, set)));
        }
        for (const Entrant& entrant : entrants(subject, main_threads())) {
            if (entrant.who != "stream" && (kind == Kind::crowd || scope_.full)) {
                add(rotate_case(subject, entrant));
            }
        }
    }

    void plan_features() {
        const Subject crowd = open(Kind::crowd, standard);
        // Four times the cache, since the newest lines need not be the ones that it keeps.
        const std::size_t other_bytes =
            crowd.nodes() < standard
                ? 1024 * crowd.nodes()
                : std::clamp(4 * scope_.cache_bytes, std::size_t{64} << 20U, std::size_t{1} << 30U);
        for (const Entrant& entrant : entrants(crowd, main_threads())) {
            add(cold_case(crowd, entrant, other_bytes, scope_.cores));
        }
        for (const std::size_t threads : main_threads()) {
            add(animation_cases(crowd, threads));
            add(write_worlds_case(crowd, threads));
            add(origin_case(crowd, threads));
            add(interpolate_case(crowd, threads));
        }
        add(restore_cases(crowd));
        add(memory_case(crowd, true));
        if (!scope_.character.empty()) {
            add(character_cases(scope_.character, crowd.nodes(), main_threads()));
        }
    }

    void plan_sizes() {
        for (const Kind kind : {Kind::crowd, Kind::orbits, Kind::random}) {
            for (const std::size_t nodes : powers(tiny, scope_.full ? 2 : 4, 8 * million)) {
                if (nodes < standard || (scope_.full && nodes != million && nodes != 2 * million)) {
                    add_contest(open(kind, nodes), main_threads());
                }
            }
        }
    }

    void plan_depths() {
        for (const Subject& subject :
             {capped(Kind::wide, 250'501), capped(Kind::chains, 16'384, 1024),
              capped(Kind::chains, 2500, 2500)}) {
            open(subject);
            add_contest(subject, main_threads());
            add_scaling_facts(subject);
        }
        for (const std::size_t length : scope_.full ? powers(2, 2, 4096) : powers(4, 4, 4096)) {
            add_contest(open(capped(Kind::chains, standard, length)), main_threads());
        }
    }

    void plan_large(Kind kind) {
        add_contest(open(kind, 2 * million), thread_sweep());

        // One group, since each is held against the other.
        const Subject large = open(kind, million);
        const Subject huge = capped(kind, ten_million);
        add_contest(large, main_threads());
        add_scaling_facts(large);
        add_contest(huge, main_threads());
        if (kind == Kind::crowd || scope_.full) {
            add(memory_case(huge));
        }
    }

    void plan_edits() {
        const Subject crowd = open(Kind::crowd, million);
        for (const std::size_t nodes : {tiny, standard, million, ten_million}) {
            add(idle_case(capped(Kind::crowd, nodes)));
        }
        add(edit_cases(crowd));
        add(churn_cases(crowd));
        add(share_cases(crowd, scope_.full ? std::vector<double>{0.01, 0.03, 0.1, 0.3, 1, 2, 3, 5,
                                                                 10, 20, 30, 50, 70, 90, 100}
                                           : std::vector<double>{0.01, 0.1, 1, 3, 10, 30, 100}));
        for (const std::size_t threads : main_threads()) {
            const std::vector<Case> cases = animation_cases(crowd, threads);
            add(scope_.full ? cases : std::vector{cases.front()});
        }

        add(sibling_cases(open(Kind::siblings, million)));
        add(sibling_cases(capped(Kind::siblings, few_siblings)));
    }

    void add_contest(const Subject& subject, const Counts& thread_counts) {
        for (const Entrant& entrant : entrants(subject, thread_counts)) {
            const bool slow =
                entrant.who == "pointer" || entrant.who == "ogre" || entrant.who == "osg";
            Case update = update_case(subject, entrant);
            update.rounds = slow && subject.nodes() > standard ? 3 : 0;
            add(update);
        }
    }

    void add_scaling_facts(const Subject& subject) {
        add(schedule_case(subject, 16));
        add(schedule_case(subject, 64));
        add(load_case(subject));
        add(memory_case(subject));
    }

    // The slow peers sit out the sizes at which they would take most of the run.
    std::vector<Entrant> entrants(const Subject& subject, const Counts& thread_counts) const {
        std::vector<Entrant> result;
        for (const std::size_t threads : thread_counts) {
            result.insert(result.end(), {orrery_entrant(threads), flat_entrant(threads),
                                         stream_entrant(threads)});
        }
        if (subject.nodes() <= million || scope_.full) {
            result.push_back(pointer_entrant());
        }
        if (subject.nodes() <= million) {
            const std::vector<Entrant> engines = engine_entrants(thread_counts);
            result.insert(result.end(), engines.begin(), engines.end());
        }
        return result;
    }

    // One, two and all.
    Counts main_threads() const { return with_all(powers(1, 2, 2)); }

    Counts thread_sweep() const {
        Counts counts = powers(1, 2, scope_.cores);
        if (scope_.full) {
            const Counts between = powers(3, 2, scope_.cores);
            counts.insert(counts.end(), between.begin(), between.end());
            std::sort(counts.begin(), counts.end());
        }
        return with_all(counts);
    }

    Counts with_all(Counts counts) const {
        std::erase_if(counts, [&](std::size_t count) { return count >= scope_.cores; });
        counts.push_back(scope_.cores);
        return counts;
    }

    // Whole characters, whatever the cap.
    Subject capped(Kind kind, std::size_t nodes, std::size_t length = 1) const {
        return {kind, std::min(nodes, scope_.max_nodes / 64 * 64), length};
    }

    Subject open(Kind kind, std::size_t nodes) { return open(capped(kind, nodes)); }

    // Later cases go to this subject's group.
    Subject open(const Subject& subject) {
        current_ = 0;
        while (current_ < groups_.size() && groups_[current_].title != subject.name()) {
            ++current_;
        }
        if (current_ == groups_.size()) {
            groups_.push_back({.title = subject.name()});
        }
        return subject;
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

    const Scope& scope_;
    std::vector<Group> groups_;
    std::size_t current_ = 0;
    std::set<std::string> names_;
};

}  // namespace

std::vector<Group> plan(const Scope& scope) { return Planner(scope).plan(); }

}  // namespace bench
