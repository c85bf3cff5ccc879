// `Rig::advance`: binds the joints whose slots may have changed, on one thread, and then moves the
// clocks and poses the joint nodes of the active instances, in parallel.
#include <orrery/animation/rig.hpp>

#include "animation/instances/joint_writer.hpp"
#include "animation/instances/rig_calls.hpp"
#include "animation/pose/sign_keeper.hpp"
#include "binding/edits.hpp"
#include "jobs/zone.hpp"
#include "memory/prefetch.hpp"

#include <algorithm>
#include <mutex>
#include <utility>

namespace orrery {
namespace detail {
namespace {

/// The least work in a range, in joints to pose, and what the clocks of an instance count as.
constexpr std::size_t advance_grain = 4096, clock_effort = 3;

/// Returns whether some rows share nodes, and so must be posed in order.
bool bind_active_rows(Scene& scene, const SceneFacts& facts, const SkeletonData& skeleton,
                      InstanceTable& table) {
    if (table.era != facts.era) {
        table.rows.unbind_all();
    } else if (!table.needs_binding && table.breaks == facts.breaks &&
               watch_state(scene, table.witness.owner, table.witness.watch) != WatchState::broken) {
        return false;
    }
    bool contested = false;
    table.witness = {};
    for (std::uint32_t row = 0; row < table.rows.size(); ++row) {
        const RowHead& head = table.rows.head(row);
        if (!table.is_active(head.instance)) {
            continue;
        }
        if (row_state(scene, table, row) == WatchState::broken) {
            bind_row(scene, skeleton, table, row);
            contested = contested || head.watch.contested;
        }
        if (head.watch.leader != no_index) {
            table.witness = {&table.state(head.instance), head.watch};
        }
    }
    table.era = facts.era;
    table.breaks = scene_facts(scene).breaks;
    table.needs_binding = contested;
    return contested;
}

class RigFrame {
public:
    RigFrame(Scene& scene, const SceneFacts& facts, const SkeletonData& skeleton,
             InstanceTable& table, double seconds)
        : scene_(scene),
          facts_(facts),
          skeleton_(skeleton),
          table_(table),
          seconds_(seconds),
          alone_(bind_active_rows(scene, facts, skeleton, table)) {}

    Status run() {
        const std::size_t count = table_.active().size();
        const std::size_t effort =
            std::min(count, table_.rows.size()) * skeleton_.rest.size() + count * clock_effort;
        const std::size_t grain =
            alone_ || effort <= 2 * advance_grain ? count : advance_grain / (effort / count);
        parallel_for(
            scene_, count, grain,
            [](const void* self, std::size_t first, std::size_t size) noexcept {
                static_cast<const RigFrame*>(self)->advance_range(first, size);
            },
            this);
        return refusal_;
    }

private:
    void advance_range(std::size_t first, std::size_t count) const {
        // Far enough for an instance that only has its clocks moved.
        constexpr std::size_t ahead = 12;
        const StandardFloatMode mode;
        const std::span<const std::uint32_t> active = table_.active();
        Mixer mixer(*facts_.kernels, skeleton_, table_.held);
        JointWriter writer(scene_, mixer, skeleton_, table_, alone_);
        for (std::size_t place = first; place < first + count; ++place) {
            if (place + ahead < first + count) {
                prefetch(&table_.state(active[place + ahead]), 2 * cache_line);
                table_.prefetch_past(active[place + ahead]);
            }
            InstanceState& instance = table_.state(active[place]);
            const MixChange change = advance_clocks(active[place], instance, mixer);
            if (instance.row != no_index) {
                if (const Status status = writer.write(instance, change); !status) {
                    note_refusal(place, status);
                }
            }
        }
    }

    MixChange advance_clocks(std::uint32_t index, InstanceState& instance, Mixer& mixer) const {
        if (facts_.frames != 0) {
            table_.remember_last_frame(index, facts_);
        }
        if (instance.tick != facts_.ticks) {
            table_.remember(index);
            instance.tick = facts_.ticks;
        }
        const Playback::Progress progress =
            instance.playback.advance(instance.paused ? 0 : seconds_);
        if (progress.lapped != 0 && instance.playback.settled != 0) {
            SignKeeper(instance.playback, mixer, table_.blends.signs(index))
                .follow_laps(progress.lapped);
        }
        const bool edited = std::exchange(instance.frozen, Frozen::no) != Frozen::no;
        if (edited || progress.fade_moved) {
            SignKeeper(instance.playback, mixer, table_.blends.signs(index))
                .settle(instance.restarted);
        }
        if (std::exchange(instance.restarted, false) || progress.fade_ended) {
            // Only now, so that setting weights in every frame touches no clip's count of owners.
            table_.forget_frozen(index);
            return MixChange::layers;
        }
        if (edited || progress.fade_moved) {
            return MixChange::amounts;
        }
        return progress.clock_moved ? MixChange::times : MixChange::none;
    }

    void note_refusal(std::size_t place, const Status& status) const {
        const std::lock_guard lock(mutex_);
        if (refusal_ || place < refused_place_) {
            refusal_ = status;
            refused_place_ = place;
        }
    }

    Scene& scene_;
    const SceneFacts& facts_;
    const SkeletonData& skeleton_;
    InstanceTable& table_;
    double seconds_;
    bool alone_;

    mutable std::mutex mutex_;
    mutable Status refusal_{};
    mutable std::size_t refused_place_ = 0;
};

}  // namespace
}  // namespace detail

Status Rig::advance(Hierarchy& scene, double seconds) noexcept {
    const detail::Zone zone(detail::profiler(detail::Access::scene(scene)), "Orrery Rig::advance");
    if (!detail::finite(seconds) || seconds < 0) {
        return detail::refuse_call(
            scene, "Rig::advance",
            detail::finite(seconds) ? Error::invalid_argument : Error::not_finite);
    }
    const detail::SkeletonData* skeleton = detail::Assets::data(skeleton_);
    if (!table_ || table_->active().empty() || !skeleton) {
        return {};
    }
    detail::Scene& state = detail::Access::scene(scene);
    const detail::SceneFacts facts = detail::scene_facts(state);
    if (!table_->make_room_to_advance(facts)) {
        return detail::refuse_call(scene, "Rig::advance", Error::no_memory);
    }
    const Status status = detail::RigFrame(state, facts, *skeleton, *table_, seconds).run();
    table_->idle_paused();
    return status;
}

}  // namespace orrery
