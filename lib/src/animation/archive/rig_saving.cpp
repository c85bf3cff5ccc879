#include <orrery/animation/archive.hpp>

#include "animation/archive/rig_format.hpp"
#include "animation/instances/rig_calls.hpp"
#include "binding/edits.hpp"
#include "jobs/zone.hpp"

#include <string>
#include <string_view>
#include <unordered_map>

namespace orrery {
namespace detail {

/// Throws if there is no memory.
class RigSaver {
public:
    RigSaver(const Rig& rig, const Scene& scene, std::span<const Clip> clips, ArchiveWriter& out)
        : skeleton_(rig.skeleton()),
          table_(RigAccess::table(rig)),
          ticks_(time_of(scene).ticks),
          out_(out),
          pages_(pages_for(skeleton_.joint_count())) {
        for (std::uint32_t position = 0; position < clips.size(); ++position) {
            clips_.insert({data_of(clips[position]), {position}});
        }
    }

    Status run() {
        const RigSummary summary = summarize();
        out_.put(summary);
        for (const std::uint32_t parent : skeleton_.parents()) {
            out_.put(parent);
        }
        out_.put(Probe(Assets::data(skeleton_)).sum());
        for (std::uint32_t index = 0; index < summary.index_count; ++index) {
            out_.put(SavedIndex{table_->entry(index).generation, table_->entry(index).next_free});
        }
        for (std::uint32_t index = 0; index < summary.index_count; ++index) {
            if (table_->in_use(index)) {
                write_instance(index);
            }
            if (lacks_clip_) {
                return {Error::missing_clip, index};
            }
        }
        return {};
    }

private:
    struct TableEntry {
        std::uint32_t position;
        bool described = false;
    };

    static std::uint32_t flag(bool set, std::uint32_t bit) { return set ? bit : 0; }

    /// Calls `visit(ticks before its own, plan)` for each that the instance may still show, the
    /// oldest first.
    template <class Visit>
    void for_each_plan(std::uint32_t index, const Visit& visit) const {
        const PlanRecord& plans = table_->state(index).plans;
        const PlanRecord::Slots slots = plans.slots();
        const std::uint8_t latest = slots[PlanRecord::latest_tick],
                           previous = slots[PlanRecord::previous_tick];
        if (previous != latest && plans.tick() == ticks_) {
            visit(2, plans.plan(previous));
        }
        if (latest != PlanRecord::absent && ticks_ - plans.tick() <= 1) {
            visit(1, plans.plan(latest));
        }
        visit(0, plans.current());
    }

    RigSummary summarize() {
        const auto joints = static_cast<std::uint32_t>(skeleton_.joint_count());
        if (table_ == nullptr) {
            return {joints};
        }
        const auto measure = [&](std::uint32_t held) {
            held_curves_ = std::max(held_curves_, table_->held.curves(held).size());
        };
        for (std::uint32_t index = 0; index < table_->index_count(); ++index) {
            measure(table_->state(index).playback.held);
            for_each_plan(index, [&](std::uint32_t, const KeptPlan& plan) { measure(plan.held); });
        }
        return {joints, static_cast<std::uint32_t>(table_->index_count()), table_->first_free(), 0,
                static_cast<std::uint32_t>(held_curves_)};
    }

    void write_instance(std::uint32_t index) {
        const InstanceState& state = table_->state(index);
        const bool has_nodes = state.own.row != no_index;
        const RowHead head = has_nodes ? table_->rows.head(state.own.row) : RowHead{};
        SavedInstance saved{flag(state.own.compact, SavedInstance::compact) |
                                flag(state.own.paused, SavedInstance::paused) |
                                flag(state.own.edit == Edit::restart, SavedInstance::restarted) |
                                flag(state.own.edit == Edit::layers, SavedInstance::relayered) |
                                flag(has_nodes, SavedInstance::has_nodes) |
                                flag(head.loss_reported, SavedInstance::loss_reported) |
                                flag(head.borrows, SavedInstance::borrowed) |
                                flag(head.skipped, SavedInstance::skipped),
                            0, table_->entry(index).anchor.bits(), state.plans.tick()};
        for_each_plan(index, [&](std::uint32_t age, const KeptPlan&) {
            saved.past_plans += age != 0 ? 1 : 0;
        });
        out_.put(saved);
        if (has_nodes) {
            write_nodes(state.own.row);
        }
        held_.clear();
        write_playback(state.playback);
        for_each_plan(index, [&](std::uint32_t age, const KeptPlan& plan) {
            if (age != 0) {
                out_.put(saved.tick - std::min<std::uint64_t>(age, saved.tick));
            }
            write_plan(plan);
        });
    }

    /// One page of a set, which `of_run(run)` gives.
    template <class OfRun>
    std::uint64_t to_page(std::size_t page, const OfRun& of_run) const {
        std::uint64_t bits = 0;
        for_each_joint(page, [&](std::size_t joint, std::uint32_t place) {
            bits |= std::uint64_t{(of_run(place / run_joints) & joint_bit(place)) != 0}
                    << joint % page_joints;
        });
        return bits;
    }

    /// Calls `visit(joint, place)`.
    template <class Visit>
    void for_each_joint(std::size_t page, const Visit& visit) const {
        for (std::size_t joint = page * page_joints;
             joint < std::min(skeleton_.joint_count(), (page + 1) * page_joints); ++joint) {
            visit(joint, Assets::data(skeleton_)->places[joint]);
        }
    }

    void write_nodes(std::uint32_t row) {
        for (const Node node : table_->rows.nodes(row)) {
            out_.put(node.bits());
        }
        const RowRun* const runs = table_->rows.runs(row);
        for (std::size_t page = 0; page < pages_; ++page) {
            for (std::size_t property = 0; property < property_count; ++property) {
                out_.put(
                    to_page(page, [&](std::size_t run) { return runs[run].driven[property]; }));
            }
            out_.put(to_page(page, [&](std::size_t run) { return runs[run].sockets; }));
            if (table_->rows.head(row).borrows) {
                out_.put(to_page(page, [&](std::size_t run) { return runs[run].borrowed; }));
            }
        }
    }

    void write_playback(const Playback& playback) {
        out_.put(SavedPlayback{
            SavedPlayback::detailed | playback.interrupted * SavedPlayback::first_interrupted,
            playback.settled, playback.cued, playback.given_positions, playback.positions});
        out_.put(std::array<std::uint32_t, 2>{playback.blend_count, playback.serial});
        for (const std::uint32_t size :
             std::span(playback.blend_sizes).first(playback.blend_count)) {
            out_.put(size);
        }
        write_held(playback.held);
        for (const Fade& fade : std::span(playback.fades).first(playback.blend_count)) {
            out_.put(std::array{fade.elapsed, fade.seconds});
        }
        for (const PlayingLayer& layer : playback.layers) {
            out_.put(SavedRole{
                layer.id,
                flag(layer.late, SavedRole::late) | flag(layer.replaced, SavedRole::replaced),
                layer.weight});
            write_clip(layer.clip.get());
            write_weights(layer.joint_weights.get());
            out_.put(SavedClock{layer.position,
                                static_cast<std::uint32_t>(layer.wrap) |
                                    flag(layer.follows, SavedClock::follows) |
                                    flag(layer.reversed, SavedClock::reversed),
                                layer.clock, layer.speed});
            out_.put(SavedDetail{layer.start, layer.length, layer.entry.elapsed,
                                 layer.entry.seconds, layer.ramp_seconds, layer.target,
                                 flag(layer.stopping, SavedDetail::stopping) |
                                     flag(layer.paced, SavedDetail::paced)});
            out_.put(layer.phase);
        }
    }

    void write_plan(const KeptPlan& plan) {
        out_.put(static_cast<std::uint32_t>(plan.steps.size()));
        write_held(plan.held);
        for (const Step& step : plan.steps) {
            out_.put(SavedStep{static_cast<std::uint32_t>(step.operation), step.following, step.id,
                               step.weight, step.time});
            write_clip(step.clip);
            write_weights(step.joint_weights);
        }
        const auto set = [&](std::size_t i) {
            return [&, i](std::size_t run) {
                return i < plan.steps.size() ? plan.row(run)[i] : plan.jumps(run);
            };
        };
        std::uint64_t with_sets = 0;
        for (std::size_t i = 0; i <= plan.steps.size(); ++i) {
            for (const SkeletonRun& run : table_->skeleton().runs) {
                with_sets |= std::uint64_t{(set(i)(run.index) & run.present) != 0} << i;
            }
        }
        out_.put(with_sets);
        for (; with_sets != 0; with_sets &= with_sets - 1) {
            for (std::size_t page = 0; page < pages_; ++page) {
                out_.put(to_page(page, set(std::countr_zero(with_sets))));
            }
        }
    }

    void write_clip(const ClipData* clip) {
        const auto found = clips_.find(clip);
        if (clip == nullptr || found == clips_.end()) {
            lacks_clip_ = lacks_clip_ || clip != nullptr;
            out_.put(no_index);
            return;
        }
        out_.put(found->second.position);
        if (!std::exchange(found->second.described, true)) {
            out_.put(describe_clip(*clip, Probe(*clip)));
        }
    }

    /// Writes the number that `key` has among `known`, and says whether it is new.
    template <class Key>
    bool write_reference(std::unordered_map<Key, std::uint32_t>& known, Key key, Key none) {
        if (key == none) {
            out_.put(no_index);
            return false;
        }
        const auto [entry, is_new] = known.insert({key, static_cast<std::uint32_t>(known.size())});
        out_.put(entry->second);
        return is_new;
    }

    void write_weights(const WeightsData* weights) {
        // By their bytes, since a loaded rig has copies of the sets that the caller goes on using.
        const auto values = weights != nullptr ? weights->values : std::span<const float>();
        const std::string_view bytes(reinterpret_cast<const char*>(values.data()),
                                     values.size_bytes());
        if (write_reference(weights_, bytes, {})) {
            for (const float weight : values) {
                out_.put(weight);
            }
        }
    }

    void write_held(std::uint32_t held) {
        if (!write_reference(held_, held, no_index)) {
            return;
        }
        std::vector<HeldCurve> curves(held_curves_, {no_index});
        std::ranges::copy(table_->held.curves(held), curves.begin());
        std::ranges::for_each(curves, [&](const HeldCurve& curve) { out_.put(curve.number); });
        std::ranges::for_each(curves, [&](const HeldCurve& curve) { out_.put(curve.value); });
        out_.put(table_->held.head(held).motion.per_second);
        out_.put(table_->held.head(held).motion.joint);
        const std::span<const ClipRun> runs = table_->held.runs(held);
        for (std::size_t page = 0; page < pages_; ++page) {
            for (std::size_t property = 0; property < property_count; ++property) {
                out_.put(to_page(page, [&](std::size_t run) { return runs[run].keyed[property]; }));
            }
            for_each_joint(page, [&](std::size_t, std::uint32_t place) {
                out_.put(runs[place / run_joints].constants.copy().local(place % run_joints));
            });
        }
    }

    const StandardFloatMode mode_;
    const Skeleton& skeleton_;
    const InstanceTable* table_;
    std::uint64_t ticks_;
    ArchiveWriter& out_;
    std::size_t pages_;
    std::size_t held_curves_ = 0;  ///< The most that a held pose has.
    bool lacks_clip_ = false;
    std::unordered_map<const ClipData*, TableEntry> clips_;
    std::unordered_map<std::string_view, std::uint32_t> weights_;
    std::unordered_map<std::uint32_t, std::uint32_t> held_;  ///< Of one instance.
};

}  // namespace detail

Result<std::vector<std::byte>> save(const Rig& rig, const Hierarchy& scene,
                                    std::span<const Clip> clips) noexcept {
    const detail::Zone zone(detail::profiler(detail::Access::scene(scene)), "Orrery save of a rig");
    using namespace detail;
    Status status;
    Saved bytes = write_archive(Access::scene(scene), rig_archive, [&](ArchiveWriter& out) {
        status = RigSaver(rig, Access::scene(scene), clips, out).run();
    });
    if (status || !bytes) {
        return bytes;
    }
    refuse(Access::scene(scene), "save", status);
    return build_asset<std::vector<std::byte>>({}, [&]() -> Saved {
        fail_build("instance " + std::to_string(status.index) + ": " + status.message());
    });
}

}  // namespace orrery
