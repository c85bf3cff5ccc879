#include "scenes/crowd/rewinder.hpp"

#include <algorithm>
#include <new>
#include <utility>

namespace demo {
namespace {

void copy_scene(orrery::Hierarchy& to, const orrery::Hierarchy& from) {
    if (!to.copy_from(from)) {
        throw std::bad_alloc();
    }
}

}  // namespace

Rewinder::Rewinder(orrery::Hierarchy& scene, Steering& steering, CrowdFigures& figures,
                   std::function<void(const Cue&)> tick)
    : scene_(scene),
      steering_(steering),
      figures_(figures),
      tick_(std::move(tick)),
      // A large crowd trades a slower rewind for memory.
      most_snapshots_(std::clamp<std::size_t>(60'000 / steering.agents().size(), 2, 13)) {}

void Rewinder::play(const Cue& cue) {
    if (!snapshots_.empty()) {
        snapshots_.erase(snapshots_.begin() + static_cast<std::ptrdiff_t>(snapshot_) + 1,
                         snapshots_.end());
        snapshots_.back().cues.resize(cues_played_);
    }
    const double interval = seconds_kept / static_cast<double>(most_snapshots_ - 1);
    if (snapshots_.empty() || steering_.time() - snapshots_.back().steering.time() >= interval) {
        take_snapshot();
    }
    snapshots_.back().cues.push_back(cue);
    snapshot_ = snapshots_.size() - 1;
    cues_played_ = snapshots_.back().cues.size();
    tick_(cue);
    latest_ = steering_.time();
}

void Rewinder::take_snapshot() {
    // The oldest is used again, and so keeps its memory.
    if (snapshots_.size() < most_snapshots_) {
        snapshots_.push_back({orrery::Hierarchy({.threads = 1}), steering_});
    } else {
        std::rotate(snapshots_.begin(), snapshots_.begin() + 1, snapshots_.end());
        snapshots_.back().steering = steering_;
        snapshots_.back().cues.clear();
    }
    copy_scene(snapshots_.back().scene, scene_);
    snapshots_.back().figures.copy_from(snapshots_.back().scene, figures_.state());
}

void Rewinder::go_back(double seconds) {
    if (snapshots_.empty()) {
        return;
    }
    const double time = latest_ - seconds + 1e-6;
    std::size_t wanted = snapshots_.size() - 1;
    while (wanted != 0 && snapshots_[wanted].steering.time() > time) {
        --wanted;
    }
    const Snapshot& snapshot = snapshots_[wanted];
    if (wanted != snapshot_ || steering_.time() > time) {
        copy_scene(scene_, snapshot.scene);
        figures_.state().copy_from(scene_, snapshot.figures);
        steering_ = snapshot.steering;
        snapshot_ = wanted;
        cues_played_ = 0;
    }
    while (cues_played_ < snapshot.cues.size() &&
           steering_.time() + snapshot.cues[cues_played_].seconds <= time) {
        tick_(snapshot.cues[cues_played_++]);
    }
}

}  // namespace demo
