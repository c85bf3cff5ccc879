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
              const Kernels& kernels, InstanceTable& table)
        : RigReader(in, skeleton, clips, kernels, table.held),
          table_(table),
          joints_(skeleton.joint_count()) {}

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
        table_.grow(indices.size());
        std::size_t free = 0;
        for (std::uint32_t index = 0; index < indices.size(); ++index) {
            require(is_free(index) || indices[index].next_free == no_index);
            table_.entries_[index] = {indices[index].generation, indices[index].next_free};
            table_.counts_.size += table_.in_use(index) ? 1 : 0;
            free += is_free(index) ? 1 : 0;
        }
        std::uint32_t next = summary.first_free;
        for (; free != 0; --free, next = indices[next].next_free) {
            require(next < indices.size() && is_free(next));
        }
        require(next == no_index);
        table_.counts_.indices = summary.index_count;
        table_.counts_.first_free = summary.first_free;
        table_.counts_.had_compact = has(summary, RigSummary::had_compact);
        require(!has(summary, RigSummary::keeps_past) || table_.keep_past(), Error::no_memory);
    }

    void read_instance() {
        begin_instance(index_);
        const auto saved = take_flagged<SavedInstance>();
        InstanceState& state = table_.state(index_);
        state.compact = has(saved, SavedInstance::compact);
        state.paused = has(saved, SavedInstance::paused);
        state.restarted = has(saved, SavedInstance::restarted);
        state.anchor = Node::from_bits(saved.anchor);
        state.tick = saved.tick;
        require(state.compact ? table_.had_compact()
                              : has(saved, SavedInstance::has_nodes) && saved.anchor == 0);
        require(!state.compact || joints_ <= max_compact_joints, Error::joint_limit);
        require(saved.tick <= most_ticks &&
                saved.past_mixes <= (table_.counts_.keeps_past ? 2 : 0));
        if (has(saved, SavedInstance::has_nodes)) {
            read_nodes();
            table_.rows.head(state.row).incomplete = has(saved, SavedInstance::incomplete);
        }

        read_playback(state.playback);
        for (std::uint32_t i = 0; i < saved.past_mixes; ++i) {
            const auto tick = take<std::uint64_t>();
            require(tick <= most_ticks);
            const std::size_t place = table_.past_[index_].add(read_mix(), tick);
            read_signs();
            table_.blends.remember_signs(index_, place);
        }
        if (has(saved, SavedInstance::frozen)) {
            make_room_to_blend();
            table_.blends.frozen(index_).keep(read_mix());
            state.frozen = Frozen::mix;
        }
        read_signs();
        table_.update_activity(index_);
    }

    void make_room_to_blend() {
        table_.blends.cover(index_ + std::size_t{1}, table_.counts_.keeps_past);
    }

    void read_nodes() {
        const Column<std::uint64_t> handles = column<std::uint64_t>(joints_);
        require(table_.make_room_for_row(), Error::no_memory);
        const std::span<Node> nodes = table_.add_row(index_);
        sorted_.clear();
        for (std::size_t joint = 0; joint < joints_; ++joint) {
            nodes[joint] = Node::from_bits(handles[joint]);
            sorted_.insert(sorted_.end(), nodes[joint] ? 1 : 0, nodes[joint]);
        }
        std::sort(sorted_.begin(), sorted_.end());
        require(std::adjacent_find(sorted_.begin(), sorted_.end()) == sorted_.end(),
                Error::node_in_use);
        const std::span<RowPage> pages = table_.rows.pages(table_.state(index_).row);
        for (std::size_t page = 0; page < pages.size(); ++page) {
            pages[page] = {take_properties(page), take_joints(page)};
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
        require((saved.settled | saved.cued) < member_bit(Mix::member_count));
        if (has(saved, SavedPlayback::detailed)) {
            require(saved.given <= saved.positions && saved.positions <= max_layers);
            require(table_.make_room_for_details(index_), Error::no_memory);
            table_.give_details(index_);
            playback.details_->given = saved.given;
            playback.details_->positions = saved.positions;
        }
        Mix shape{};
        take_blends(shape);
        playback.settled = saved.settled;
        playback.cued = saved.cued;
        playback.fading_ = has(saved, SavedPlayback::fading);
        playback.held_ = shape.held;
        playback.serial_ = shape.serial;
        playback.blend_count_ = shape.blend_count;
        playback.layer_count_ = shape.layer_count;
        for (std::size_t blend = 0; blend < shape.blend_count; ++blend) {
            const auto [elapsed, seconds] = take<std::array<double, 2>>();
            playback.fades_[blend] = checked_fade(elapsed, seconds);
            playback.blend_sizes_[blend] = shape.blend_sizes[blend];
        }
        require(playback.fading_
                    ? playback.started()
                    : shape.blend_count <= 1 && shape.held == no_index && playback.fade(0).ended());
        for (std::size_t layer = 0; layer < shape.layer_count; ++layer) {
            const LayerStart start = take_layer(shape, layer);
            shape.roles[layer] = start.role;
            read_layer(playback, layer, start);
        }
        shape.for_each_blend([&](const Mix::Blend& blend) { check_positions(playback, blend); });
        if (playback.settled != 0 || (playback.started() && playback.may_mix())) {
            make_room_to_blend();
        }
    }

    void read_layer(Playback& playback, std::size_t layer, const LayerStart& start) {
        const auto saved = take_flagged<SavedClock>();
        const auto wrap = static_cast<Wrap>(saved.flags & SavedClock::wrap);
        require(saved.position < max_layers && wrap <= Wrap::ping_pong);
        require(finite(saved.speed) && finite(saved.clock), Error::not_finite);
        playback.layers_[layer] = {.clip = SharedPointer(start.clip),
                                   .joint_weights = SharedPointer(start.joint_weights),
                                   .clock = saved.clock,
                                   .speed = saved.speed,
                                   .weight = start.weight,
                                   .wrap = wrap,
                                   .follows = has(saved, SavedClock::follows),
                                   .role = start.role,
                                   .position = static_cast<std::uint8_t>(saved.position)};
        if (playback.details() != nullptr) {
            const auto more = take_flagged<SavedDetail>();
            for (const double amount :
                 {more.start, more.length, more.ramp_seconds, double{more.target}}) {
                require_amount(amount);
            }
            require(more.length <= playback.layers_[layer].duration() - more.start);
            playback.detail(layer) = {.start = more.start,
                                      .length = more.length,
                                      .entry = checked_fade(more.entry_elapsed, more.entry_seconds),
                                      .ramp_seconds = more.ramp_seconds,
                                      .target = more.target,
                                      .stopping = has(more, SavedDetail::stopping),
                                      .paced = has(more, SavedDetail::paced)};
        }
        require(saved.clock == wrap_clock(saved.clock, playback.range(layer).length, wrap));
    }

    /// Layers lie by position, each after those that it replaces, and a follower has a timekeeper.
    static void check_positions(const Playback& playback, const Mix::Blend& blend) {
        const auto layers = playback.layers().subspan(blend.first, blend.end - blend.first);
        require(playback.details() != nullptr || !layers.empty());
        for (std::size_t i = 0; i < layers.size(); ++i) {
            const std::size_t position = layers[i].position;
            const std::size_t next = i + 1 < layers.size() ? layers[i + 1].position : max_layers;
            require(layers[i].role.replaced ? next == position : next > position);
            require(playback.details() != nullptr || position == i);
            require(!layers[i].follows || (position != 0 && layers[0].position == 0));
        }
    }

    /// The reader and the caller's table own its assets.
    Mix read_mix() {
        Mix mix{};
        take_blends(mix);
        for (float& cover : std::span(mix.covers, mix.blend_count)) {
            cover = take<float>();
            require(cover >= 0 && cover <= 1);
        }
        for (std::size_t layer = 0; layer < mix.layer_count; ++layer) {
            const LayerStart start = take_layer(mix, layer);
            mix.roles[layer] = start.role;
            mix.weights[layer] = start.weight;
            mix.layers[layer] = {start.clip, start.joint_weights, take<double>()};
            require_amount(mix.layers[layer].time);
        }
        if (mix.sole_layer() == nullptr && (mix.layer_count != 0 || mix.held != no_index)) {
            make_room_to_blend();
        }
        return mix;
    }

    /// As the instance's current ones.
    void read_signs() {
        const auto members = take<Members>();
        require(members < member_bit(Mix::member_count));
        if (members != 0) {
            make_room_to_blend();
        }
        table_.blends.clear_signs(index_);
        for_each_joint(members, [&](std::size_t member) {
            for (Signs& page : std::span(table_.blends.signs(index_), pages_for(joints_))) {
                page[member] = take<JointSet>();
            }
        });
    }

    InstanceTable& table_;
    std::size_t joints_;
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
    Status status{Error::no_memory};
    if (InstanceTable* const table = RigAccess::table(loaded)) {
        try_to_grow([&] {
            status =
                RigLoader(in, rig.skeleton(), clips, *scene_facts(state).kernels, *table).run();
        });
    }
    if (!status || in.more()) {
        return refuse(state, "load", status ? Status{Error::damaged_archive} : status);
    }
    rig = std::move(loaded);
    return {};
}

}  // namespace orrery
