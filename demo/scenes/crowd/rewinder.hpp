#pragma once

#include "scenes/crowd/crowd_figures.hpp"

#include <deque>
#include <functional>
#include <vector>

namespace demo {

/// All that one tick of the crowd depends on, beside the tick before.
struct Cue {
    float seconds = 0;
    CrowdFigures::Viewpoint viewer{};
    Meddling meddling{};
    bool fixed = false;  ///< It ends a tick of the hierarchy, to be interpolated.
};

/// Goes back to any of the crowd's recent ticks by rollback, as a lockstep game does: it restores
/// a snapshot, and plays the cues since then again.
class Rewinder {
public:
    static constexpr double seconds_kept = 6;

    /// They all have to outlive it. `tick` plays a cue.
    Rewinder(orrery::Hierarchy& scene, Steering& steering, CrowdFigures& figures,
             std::function<void(const Cue&)> tick);

    /// Plays a new cue. After `go_back`, what came later is forgotten.
    void play(const Cue& cue);

    /// To the last tick that ended at least `seconds` before the latest, or to the oldest.
    void go_back(double seconds);

    double gone_back() const { return snapshots_.empty() ? 0 : latest_ - steering_.time(); }

    void forget() { snapshots_.clear(); }

private:
    struct Snapshot {
        orrery::Hierarchy scene;
        Steering steering;
        CrowdFigures::State figures{};
        std::vector<Cue> cues{};
    };

    void take_snapshot();

    orrery::Hierarchy& scene_;
    Steering& steering_;
    CrowdFigures& figures_;
    std::function<void(const Cue&)> tick_;
    std::size_t most_snapshots_;
    std::deque<Snapshot> snapshots_;
    double latest_ = 0;
    /// The crowd is as after so many cues of that snapshot.
    std::size_t snapshot_ = 0, cues_played_ = 0;
};

}  // namespace demo
