// `load` fills a second table of instances, which the rig takes only once all of it is good.
// Nothing checks a playback while it plays, so every invariant of one is checked here.
#include <orrery/animation/archive.hpp>

#include "animation/archive/rig_reader.hpp"
#include "animation/instances/rig_calls.hpp"
#include "binding/edits.hpp"
#include "jobs/zone.hpp"

namespace orrery {
namespace detail {

class RigLoader : RigReader {
public:
    /// `table` is new.
    RigLoader(ArchiveReader& in, const Skeleton& skeleton, std::span<const Clip> clips,
              const SceneTime& time, InstanceTable& table)
        : RigReader(in, skeleton, clips, table.held),
          table_(table),
          joints_(skeleton.joint_count()),
          time_(time) {}

    Status run() {
        try {
            read_indices(take_summary());
            for (index_ = 0; index_ < table_.index_count(); ++index_) {
                if (table_.in_use(index_)) {
                    read_instance();
                }
            }
            return {};
        } catch (const ArchiveFault& fault) {
            return {fault.error, fault.index != no_index ? fault.index : index_};
        }
    }

private:
    static constexpr std::uint64_t most_ticks = UINT64_MAX / 2;

    static bool has(const auto& saved, std::uint32_t flag) { return (saved.flags & flag) != 0; }

    void read_indices(const RigSummary& summary) {
        const Column<SavedIndex> indices = column<SavedIndex>(summary.index_count);
        require(summary.index_count <= max_nodes, Error::node_limit);
        const auto is_free = [&](std::uint32_t index) {
            return indices[index].generation % 2 == 0 && indices[index].generation != 0;
        };
        std::vector<InstanceTable::Entry> entries;
        std::size_t free = 0;
        for (std::uint32_t index = 0; index < indices.size(); ++index) {
            require(is_free(index) || indices[index].next_free == no_index);
            entries.push_back({indices[index].generation, indices[index].next_free});
            free += is_free(index) ? 1 : 0;
        }
        std::uint32_t next = summary.first_free;
        for (; free != 0; --free, next = indices[next].next_free) {
            require(next < indices.size() && is_free(next));
        }
        require(next == no_index);
        table_.restore(entries, summary.first_free);
    }

    void read_instance() {
        begin_instance(index_);
        const auto saved = take_flagged<SavedInstance>();
        InstanceState::Settings& own = table_.state(index_).own;
        own.compact = has(saved, SavedInstance::compact);
        own.paused = has(saved, SavedInstance::paused);
        own.edit = has(saved, SavedInstance::restarted)   ? Edit::restart
                   : has(saved, SavedInstance::relayered) ? Edit::layers
                                                          : Edit::weights;
        table_.set_anchor(index_, Node::from_bits(saved.anchor));
        require(own.compact || (has(saved, SavedInstance::has_nodes) && saved.anchor == 0));
        require(!own.compact || joints_ <= max_compact_joints, Error::joint_limit);
        require(saved.tick <= most_ticks && saved.past_plans <= 2);
        if (has(saved, SavedInstance::has_nodes)) {
            read_nodes(has(saved, SavedInstance::borrowed));
            table_.rows.head(own.row).loss_reported = has(saved, SavedInstance::loss_reported);
            table_.rows.head(own.row).skipped = has(saved, SavedInstance::skipped);
        }
        read_playback(table_.state(index_).playback);
        read_plans(saved);
        table_.update_playing(index_);
    }

    /// Shows each plan in its turn, as if the ticks passed again.
    void read_plans(const SavedInstance& saved) {
        InstanceState& state = table_.state(index_);
        SceneTime time = time_;
        time.ticks = std::max<std::uint64_t>(time.ticks, saved.past_plans);
        require(table_.keep_plans(PlanRecord::plans_for(time)), Error::no_memory);
        for (std::uint32_t i = 0; i <= saved.past_plans; ++i) {
            const bool is_past = i < saved.past_plans;
            time.ticks = is_past ? take<std::uint64_t>() : saved.tick;
            require(time.ticks <= most_ticks);
            i == 0 ? state.plans.clear(time) : state.plans.catch_up(time);
            if (!is_version_1()) {
                show(state, take_plan());
            } else {
                show(state, is_past || has(saved, SavedInstance::shows_mix)
                                ? take_mix()
                                : take_signs_for(state.playback));
            }
        }
    }

    void show(InstanceState& state, const LoadedPlan& plan) {
        const Playback& playback = state.playback;
        const std::size_t steps =
            steps_for(playback.layers.size(), playback.blend_count, playback.oldest_fades());
        table_.make_room_to_play(index_, {0, std::max(steps, plan.steps.size())});
        state.plans.replace({plan.steps, plan.held});
        for (std::size_t run = 0; run < runs_for(joints_); ++run) {
            const auto set = [&](std::size_t i) {
                return plan.sets[i].empty() ? JointSet{0} : plan.sets[i][run];
            };
            for (std::size_t step = 0; step < plan.steps.size(); ++step) {
                state.plans.signs(run)[step] = set(step);
            }
            state.plans.add_jumps(run, set(plan.steps.size()));
        }
    }

    void read_nodes(bool borrows) {
        const Column<std::uint64_t> handles = column<std::uint64_t>(joints_);
        require(table_.make_room_for_row(), Error::no_memory);
        const std::uint32_t row = table_.rows.add();
        table_.give_row(index_, row);
        const std::span<Node> nodes = table_.rows.nodes(row);
        sorted_.clear();
        for (std::size_t joint = 0; joint < joints_; ++joint) {
            nodes[joint] = Node::from_bits(handles[joint]);
            sorted_.insert(sorted_.end(), nodes[joint] ? 1 : 0, nodes[joint]);
        }
        std::sort(sorted_.begin(), sorted_.end());
        require(std::adjacent_find(sorted_.begin(), sorted_.end()) == sorted_.end(),
                Error::node_in_use);
        table_.rows.head(row).borrows = borrows;
        RowRun* const runs = table_.rows.runs(row);
        for (std::size_t page = 0; page < pages_for(joints_); ++page) {
            for (std::size_t property = 0; property < property_count; ++property) {
                take_joints(page, [&](std::size_t run, JointSet bit) {
                    runs[run].driven[property] |= bit;
                });
            }
            take_joints(page, [&](std::size_t run, JointSet bit) { runs[run].sockets |= bit; });
            if (borrows) {
                take_joints(page,
                            [&](std::size_t run, JointSet bit) { runs[run].borrowed |= bit; });
            }
        }
    }

    static Fade checked_fade(double elapsed, double seconds) {
        require_amount(elapsed);
        require_amount(seconds);
        require(elapsed <= seconds);
        return {elapsed, seconds};
    }

    void read_playback(Playback& playback) {
        const auto saved = take_flagged<SavedPlayback>();
        const bool detailed = has(saved, SavedPlayback::detailed);
        playback.settled = to_ids(saved.settled);
        playback.cued = to_ids(saved.cued);
        playback.interrupted =
            static_cast<std::uint16_t>(saved.flags / SavedPlayback::first_interrupted);
        take_blends(playback);
        require(saved.given <= saved.positions && saved.positions <= max_layers);
        playback.given_positions =
            detailed ? static_cast<std::uint8_t>(saved.given) : playback.blend_sizes[0];
        playback.positions =
            detailed ? static_cast<std::uint8_t>(saved.positions) : playback.blend_sizes[0];
        for (Fade& fade : std::span(playback.fades).first(playback.blend_count)) {
            const auto [elapsed, seconds] = take<std::array<double, 2>>();
            fade = checked_fade(elapsed, seconds);
        }
        for (std::size_t layer = 0; layer < playback.layers.size(); ++layer) {
            take_layer(playback, layer);
            read_clock(playback.layers[layer], detailed);
            playback.paced = playback.paced || playback.layers[layer].paced;
        }
        playback.for_each_blend([&](const Playback::Blend& blend) {
            check_positions(
                std::span(playback.layers).subspan(blend.first, blend.end - blend.first));
        });
        require(playback.blend_count != 0 || playback.held == no_index);
        playback.changing =
            playback.unrest() > 0 || playback.blend_count > 1 || playback.held != no_index;
        playback.align_followers();
    }

    void read_clock(PlayingLayer& layer, bool detailed) {
        const auto saved = take_flagged<SavedClock>();
        const double duration = layer.clip.get() != nullptr ? layer.clip.get()->duration : 0;
        const SavedDetail more =
            detailed ? take_flagged<SavedDetail>() : SavedDetail{.length = duration};
        layer.phase = is_version_1() ? 0 : take<float>();
        for (const double amount : {more.start, more.length, more.ramp_seconds, double{more.target},
                                    std::abs(double{layer.phase})}) {
            require_amount(amount);
        }
        require(finite(saved.speed) && finite(saved.clock), Error::not_finite);
        layer.wrap = static_cast<Wrap>(saved.flags & SavedClock::wrap);
        require(saved.position < max_layers && layer.wrap <= Wrap::ping_pong &&
                std::abs(layer.phase) <= 1 && more.length <= duration - more.start &&
                saved.clock == wrap_clock(saved.clock, more.length, layer.wrap));
        layer.position = static_cast<std::uint8_t>(saved.position);
        layer.clock = saved.clock;
        layer.speed = saved.speed;
        layer.follows = has(saved, SavedClock::follows);
        layer.reversed = has(saved, SavedClock::reversed);
        layer.start = more.start;
        layer.length = more.length;
        layer.entry = checked_fade(more.entry_elapsed, more.entry_seconds);
        layer.ramp_seconds = more.ramp_seconds;
        layer.target = more.target;
        layer.stopping = has(more, SavedDetail::stopping);
        layer.paced = has(more, SavedDetail::paced);
    }

    /// A blend's layers lie by position, each after those that it replaces, and a follower has a
    /// leader.
    static void check_positions(std::span<const PlayingLayer> layers) {
        for (std::size_t i = 0; i < layers.size(); ++i) {
            const std::size_t position = layers[i].position;
            const std::size_t next = i + 1 < layers.size() ? layers[i + 1].position : max_layers;
            require(layers[i].replaced ? next == position : next > position);
            require(!layers[i].follows || (position != 0 && layers[0].position == 0));
        }
    }

    InstanceTable& table_;
    std::size_t joints_;
    SceneTime time_;
    std::uint32_t index_ = no_index;  ///< Of the instance that is being read.
    std::vector<Node> sorted_;
};

}  // namespace detail

Status load(Rig& rig, const Hierarchy& scene, std::span<const std::byte> bytes,
            std::span<const Clip> clips) noexcept {
    const detail::Zone zone(detail::profiler(detail::Access::scene(scene)), "Orrery load of a rig");
    using namespace detail;
    const StandardFloatMode mode;
    const Scene& state = Access::scene(scene);
    ArchiveReader in;
    if (const Error error = in.open(state, bytes, rig_archive); error != Error::none) {
        return refuse_call(scene, "load", error);
    }
    Rig loaded = RigAccess::blank_like(rig);
    InstanceTable* const table = RigAccess::table(loaded);
    const Status status = table == nullptr ? Status{Error::no_memory} : unless_out_of_memory([&] {
        return RigLoader(in, rig.skeleton(), clips, time_of(state), *table).run();
    });
    if (!status || in.more()) {
        return refuse(state, "load", status ? Status{Error::damaged_archive} : status);
    }
    if (is_known_to(state, RigAccess::table(rig))) {
        replace_instances(state, RigAccess::table(rig), nullptr);
    }
    for (std::uint32_t index = 0; index < table->index_count(); ++index) {
        settle_instance(state, *table, index);
    }
    rig = std::move(loaded);
    return {};
}

}  // namespace orrery
