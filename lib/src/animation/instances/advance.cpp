// A step of some rigs. One thread binds the joints whose slots may have changed, and makes all the
// room that is needed. Then all move the clocks, make the plans and pose the joint nodes.

#include "animation/instances/joint_writer.hpp"
#include "animation/instances/playback_editor.hpp"
#include "animation/instances/report_data.hpp"
#include "animation/instances/rig_calls.hpp"
#include "animation/instances/work_shares.hpp"
#include "animation/pose/signs.hpp"
#include "jobs/zone.hpp"

#include <orrery/animation/poser.hpp>

#include <algorithm>
#include <mutex>

namespace orrery {
namespace detail {
namespace {

/// In about nanoseconds: for the clocks of an instance, and for posing a joint node.
constexpr std::size_t clock_cost = 24, joint_cost = 2;

class Advance {
public:
    Advance(std::span<Rig* const> rigs, Hierarchy& hierarchy, double seconds,
            std::span<AdvanceReport> reports)
        : rigs_(rigs),
          hierarchy_(hierarchy),
          scene_(Access::scene(hierarchy)),
          time_(time_of(scene_)),
          seconds_(seconds),
          reports_(reports) {}

    /// Changes nothing that shows.
    Status prepare() {
        const Status status = check();
        if (status) {
            bind();
        }
        if (status && try_to_grow([&] { make_room(); })) {
            return {};
        }
        for (AdvanceReport& report : reports_) {
            report.clear();
        }
        return status ? Status{Error::no_memory} : status;
    }

    Status run() {
        for_each_table([&](std::size_t rig, InstanceTable& table) { remove_ending(rig, table); });
        in_batches(true, [&](std::size_t rig, std::size_t first, std::size_t end) {
            advance_batches(rig, first, end);
        });
        return refusal_;
    }

private:
    template <class Visit>
    void for_each_table(const Visit& visit) const {
        for (std::size_t rig = 0; rig < rigs_.size(); ++rig) {
            if (InstanceTable* const table = RigAccess::table(*rigs_[rig])) {
                visit(rig, *table);
            }
        }
    }

    Status check() const {
        if (!finite(seconds_) || seconds_ < 0) {
            return {finite(seconds_) ? Error::invalid_argument : Error::not_finite};
        }
        if (!reports_.empty() && reports_.size() != rigs_.size()) {
            return {Error::size_mismatch};
        }
        std::uint32_t good = 0;
        for (; good < rigs_.size() && rigs_[good] != nullptr; ++good) {
            if (InstanceTable* const table = RigAccess::table(*rigs_[good]);
                table != nullptr && std::exchange(table->listed, true)) {
                break;
            }
        }
        for (Rig* const rig : rigs_.first(good)) {
            if (InstanceTable* const table = RigAccess::table(*rig)) {
                table->listed = false;
            }
        }
        return good == rigs_.size() ? Status{} : Status{Error::invalid_argument, good};
    }

    void bind() {
        JointRows::Binding outcome;
        for_each_table(
            [&](std::size_t, InstanceTable& table) { table.rows.bind(scene_, true, outcome); });
        if (outcome.moved) {
            for_each_table([&](std::size_t, InstanceTable& table) {
                table.rows.bind(scene_, false, outcome);
            });
        }
        for_each_table([&](std::size_t, InstanceTable& table) {
            table.find_ending(scene_, outcome.lost);
            table.counted_in = node_set_of(scene_);
        });
        alone_ = outcome.contested;
    }

    void make_room() {
        for_each_table([&](std::size_t rig, InstanceTable& table) {
            if (!table.keep_plans(PlanRecord::plans_for(time_))) {
                throw std::bad_alloc();
            }
            if (table.may_spin_in_fades &&
                !try_to_grow([&] { renew_spinning_fades(*rigs_[rig], table); })) {
                // A joint that may jump is no reason to stop the game.
                refuse(scene_, "Rig::advance", {Error::no_memory});
            }
        });
        if (reports_.empty()) {
            return;
        }
        for (std::size_t rig = 0; rig < rigs_.size(); ++rig) {
            ReportData::prepare(reports_[rig], RigAccess::table(*rigs_[rig]));
        }
        in_batches(false, [&](std::size_t rig, std::size_t first, std::size_t end) {
            for (std::size_t batch = first; batch < end; ++batch) {
                report_of(rig)->survey(*RigAccess::table(*rigs_[rig]), batch, seconds_);
            }
        });
        for_each_table([&](std::size_t rig, InstanceTable& table) {
            report_of(rig)->make_room_for_events(table);
        });
    }

    void renew_spinning_fades(Rig& rig, InstanceTable& table) const {
        bool any = false;
        for (std::uint32_t index = 0; index < table.index_count(); ++index) {
            const auto& [own, plans, playback] = table.state(index);
            if (playback.may_spin_in_fade()) {
                any = true;
                if (!own.paused && playback.outspins_its_fade(seconds_)) {
                    PlaybackEditor(rig, hierarchy_, table.handle(index)).renew_fades();
                }
            }
        }
        table.may_spin_in_fades = any;
    }

    ReportData* report_of(std::size_t rig) const {
        return reports_.empty() ? nullptr : ReportData::of(reports_[rig]);
    }

    /// What is left of their nodes stays.
    void remove_ending(std::size_t rig, InstanceTable& table) {
        for (std::uint32_t index = 0; table.ending_count() != 0; ++index) {
            if (table.entry(index).ending) {
                if (ReportData* const report = report_of(rig)) {
                    report->ended.push_back(table.handle(index));
                }
                release_instance(scene_, table, index);
            }
        }
    }

    /// Calls `visit(rig, first, end)` for ranges of batches. Batch i has the instances of 16
    /// indices, and if `poses` also the rows of group i.
    template <class Visit>
    void in_batches(bool poses, const Visit& visit) {
        WorkUnit units[512];
        for (std::size_t first = 0; first < rigs_.size(); first += std::size(units)) {
            const std::span<WorkUnit> some(units, std::min(std::size(units), rigs_.size() - first));
            for (std::size_t i = 0; i < some.size(); ++i) {
                const InstanceTable* const table = RigAccess::table(*rigs_[first + i]);
                const std::size_t batches =
                    table != nullptr ? (table->index_count() + block_size - 1) / block_size : 0;
                const std::size_t cost =
                    batches == 0 ? 0
                                 : table->size() * clock_cost +
                                       (poses ? table->rows.size() *
                                                    table->skeleton().parents.size() * joint_cost
                                              : 0);
                some[i] = {static_cast<std::uint32_t>(batches),
                           static_cast<std::uint32_t>(1 + (batches > 1 ? cost / batches : cost)),
                           0};
            }
            share_work(scene_, some, poses && alone_, [&](const WorkShare& share) {
                share.for_each([&](std::size_t unit, std::size_t from, std::size_t to) {
                    visit(first + unit, from, to);
                });
            });
        }
    }

    void advance_batches(std::size_t rig, std::size_t first, std::size_t end) {
        InstanceTable& table = *RigAccess::table(*rigs_[rig]);
        ReportData* const report = report_of(rig);
        ProgramList programs(pose_kernels_of(scene_), table.skeleton());
        const auto last =
            static_cast<std::uint32_t>(std::min(end * block_size, table.index_count()));
        for (auto index = static_cast<std::uint32_t>(first * block_size);
             table.rows.size() != table.size() && index < last; ++index) {
            if (const InstanceTable::Entry& entry = table.entry(index);
                entry.row == no_index && entry.playing) {
                const std::uint32_t soon = index + block_size, later = soon + block_size;
                if (later < last && table.entry(soon).row == no_index) {
                    fetch_ahead(table, soon, later);
                }
                move_on(table, index, report, programs);
            }
        }
        const std::size_t end_group = std::min(end, table.rows.groups().size());
        for (std::size_t group = first; group < end_group; ++group) {
            JointWriter writer(scene_, table, programs, group, alone_);
            const auto groups = table.rows.groups().subspan(group);
            const Lanes goes_on = group + 2 < end_group ? groups[1].used & groups[2].used : 0;
            if (goes_on != 0) {
                table.rows.prefetch_after(group);
            }
            for_each_slot(
                static_cast<std::uint32_t>(group), groups[0].used, [&](std::uint32_t row) {
                    if ((goes_on & lane_bit(row)) != 0) {
                        prefetch_watch(scene_, table.rows.head(row + block_size).bound);
                        fetch_ahead(table, table.rows.head(row + block_size).instance,
                                    table.rows.head(row + 2 * block_size).instance);
                    }
                    if (const std::uint32_t index = table.rows.head(row).instance;
                        table.entry(index).playing) {
                        const PlanRecord& plans = table.state(index).plans;
                        const bool ticked = plans.tick() != time_.ticks;
                        writer.add(row, plans, move_on(table, index, report, programs), ticked);
                    }
                });
            if (const Status status = writer.finish(); !status) {
                note_refusal({rig, group}, status);
            }
        }
    }

    /// This reads `soon`, which no other thread may be advancing.
    void fetch_ahead(const InstanceTable& table, std::uint32_t soon, std::uint32_t later) const {
        prefetch(&table.state(later), 3 * cache_line);
        prefetch(&table.entry(later));
        const InstanceState& state = table.state(soon);
        prefetch_items<4>(std::span(state.playback.layers));
        state.plans.prefetch_plans(time_.ticks + time_.frame.frames != 0);
    }

    PlanChange move_on(InstanceTable& table, std::uint32_t index, ReportData* report,
                       ProgramList& programs) const {
        auto& [own, plans, playback] = table.state(index);
        if (report != nullptr) {
            report->write_events(table, index, seconds_);
        }
        plans.catch_up(time_);
        const double seconds = own.paused ? 0 : seconds_;
        if (own.edit == Edit::none && playback.try_to_run_on(seconds)) [[likely]] {
            plans.set_times(playback);
            return PlanChange::times;
        }
        return own.edit == Edit::none && playback.has_stopped()
                   ? PlanChange::none
                   : move_on_in_full(table, index, seconds, programs);
    }

    PlanChange move_on_in_full(InstanceTable& table, std::uint32_t index, double seconds,
                               ProgramList& programs) const {
        auto& [own, plans, playback] = table.state(index);
        Playback::Progress progress;
        playback.advance(seconds, progress);
        if (progress.lapped != 0) {
            follow_laps(plans, playback, progress, table.skeleton(), time_.ticks != 0);
        }
        if (own.edit == Edit::none && !progress.weights_moved) {
            plans.set_times(playback);
            return progress.clocks_moved ? PlanChange::times : PlanChange::none;
        }
        replan(plans, playback, table.held, table.skeleton(), programs);
        const Edit edit = std::exchange(own.edit, Edit::none);
        table.update_playing(index);
        return edit >= Edit::layers || progress.dropped ? PlanChange::layers : PlanChange::weights;
    }

    void note_refusal(std::pair<std::size_t, std::size_t> place, const Status& status) {
        const std::lock_guard lock(mutex_);
        if (refusal_ || place < refused_place_) {
            refusal_ = status;
            refused_place_ = place;
        }
    }

    std::span<Rig* const> rigs_;
    const Hierarchy& hierarchy_;
    Scene& scene_;
    SceneTime time_;
    double seconds_;
    std::span<AdvanceReport> reports_;
    bool alone_ = false;

    std::mutex mutex_;
    Status refusal_{};
    std::pair<std::size_t, std::size_t> refused_place_{};
};

Status advance_rigs(const char* call, std::span<Rig* const> rigs, Hierarchy& hierarchy,
                    double seconds, std::span<AdvanceReport> reports) {
    Scene& scene = Access::scene(hierarchy);
    const Zone zone(profiler(scene), "Orrery advance");
    const StandardFloatMode mode;
    Advance step(rigs, hierarchy, seconds, reports);
    const Status status = step.prepare();
    return status ? step.run() : refuse(scene, call, status);
}

}  // namespace
}  // namespace detail

Status Rig::advance(Hierarchy& scene, double seconds) noexcept {
    return detail::advance_rigs("Rig::advance", std::array{this}, scene, seconds, {});
}

Status advance(Rig& rig, Hierarchy& scene, double seconds, AdvanceReport& report) noexcept {
    return detail::advance_rigs("advance", std::array{&rig}, scene, seconds, {&report, 1});
}

Status advance(std::span<Rig* const> rigs, Hierarchy& scene, double seconds,
               std::span<AdvanceReport> reports) noexcept {
    return detail::advance_rigs("advance", rigs, scene, seconds, reports);
}

}  // namespace orrery
