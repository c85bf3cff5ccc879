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
          kernels_(*scene_facts(scene).kernels),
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
            const auto [generation, link] = table_->entries_[index];
            out_.put(SavedIndex{generation, table_->in_use(index) ? no_index : link});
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

    /// Calls `visit(place)` for each of the instance's past mixes, the older first.
    template <class Visit>
    void for_each_past(std::uint32_t index, Visit visit) const {
        if (table_->counts_.keeps_past) {
            const PastMixes& past = table_->past_[index];
            for (const std::size_t place : {past.newer_ ^ 1, past.newer_}) {
                if (past.ticks_[place] != PastMixes::never) {
                    visit(place);
                }
            }
        }
    }

    float rest_curve(std::size_t number) const {
        return number < skeleton_.curves().size() ? skeleton_.curves()[number].rest : 0;
    }

    RigSummary summarize() {
        const auto joints = static_cast<std::uint32_t>(skeleton_.joint_count());
        if (table_ == nullptr) {
            return {joints};
        }
        const auto measure = [&](std::uint32_t held) {
            const auto curves =
                held != no_index ? table_->held.curves(held) : std::span<const float>();
            for (std::size_t i = held_curves_; i < curves.size(); ++i) {
                held_curves_ = same_bits(curves[i], rest_curve(i)) ? held_curves_ : i + 1;
            }
        };
        for (std::uint32_t index = 0; index < table_->index_count(); ++index) {
            Mix space;
            measure(table_->state(index).playback.held());
            measure(table_->shown(index, space).mix->held);
            for_each_past(index,
                          [&](std::size_t place) { measure(table_->past_[index].at(place).held); });
        }
        const auto& counts = table_->counts_;
        return {joints, counts.indices, counts.first_free,
                flag(counts.had_compact, RigSummary::had_compact) |
                    flag(counts.keeps_past, RigSummary::keeps_past),
                static_cast<std::uint32_t>(held_curves_)};
    }

    void write_instance(std::uint32_t index) {
        const InstanceState& state = table_->state(index);
        const bool has_nodes = state.row != no_index, frozen = state.frozen != Frozen::no;
        SavedInstance saved{flag(state.compact, SavedInstance::compact) |
                                flag(state.paused, SavedInstance::paused) |
                                flag(state.restarted, SavedInstance::restarted) |
                                flag(has_nodes, SavedInstance::has_nodes) |
                                flag(has_nodes && table_->rows.head(state.row).incomplete,
                                     SavedInstance::incomplete) |
                                flag(frozen, SavedInstance::frozen),
                            0, state.anchor.bits(), state.tick};
        for_each_past(index, [&](std::size_t) { ++saved.past_mixes; });
        out_.put(saved);
        if (has_nodes) {
            write_nodes(state.row);
        }

        held_.clear();
        write_playback(state.playback);
        for_each_past(index, [&](std::size_t place) {
            const PastMixes& past = table_->past_[index];
            out_.put(past.ticks_[place]);
            write_mix(past.at(place));
            write_signs(signed_members(past.at(place)), table_->blends.past_signs(index, place));
        });
        if (Mix space; frozen) {
            write_mix(*table_->shown(index, space).mix);
        }
        // Of every member: one that is easing in may be compared with one that does not count.
        write_signs(member_bit(Mix::member_count) - 1, table_->blends.signs(index));
    }

    void write_nodes(std::uint32_t row) {
        for (const Node node : table_->rows.nodes(row)) {
            out_.put(node.bits());
        }
        for (const RowPage& page : table_->rows.pages(row)) {
            out_.put(page.driven);
            out_.put(page.sockets);
        }
    }

    /// Of a playback or a mix.
    void write_blends(std::span<const std::uint8_t> sizes, std::uint32_t serial,
                      std::uint32_t held) {
        out_.put(std::array{static_cast<std::uint32_t>(sizes.size()), serial});
        for (const std::uint32_t size : sizes) {
            out_.put(size);
        }
        write_held(held);
    }

    void write_layer(Role role, float weight, const ClipData* clip, const WeightsData* weights) {
        out_.put(SavedRole{
            role.member,
            flag(role.late, SavedRole::late) | flag(role.replaced, SavedRole::replaced), weight});
        write_clip(clip);
        write_weights(weights);
    }

    void write_playback(const Playback& playback) {
        const PlaybackDetails* const details = playback.details();
        out_.put(
            SavedPlayback{flag(playback.fading_, SavedPlayback::fading) |
                              flag(details != nullptr, SavedPlayback::detailed),
                          playback.settled, playback.cued,
                          static_cast<std::uint32_t>(details != nullptr ? details->given : 0),
                          static_cast<std::uint32_t>(details != nullptr ? details->positions : 0)});
        write_blends(std::span(playback.blend_sizes_).first(playback.blend_count()),
                     playback.serial_, playback.held());
        for (std::size_t blend = 0; blend < playback.blend_count(); ++blend) {
            const auto [elapsed, seconds] = playback.fade(blend);
            out_.put(std::array{std::min(elapsed, seconds), seconds});
        }
        for (const PlayingLayer& layer : playback.layers()) {
            write_layer(layer.role, layer.weight, layer.clip.get(), layer.joint_weights.get());
            out_.put(SavedClock{
                layer.position,
                static_cast<std::uint32_t>(layer.wrap) | flag(layer.follows, SavedClock::follows),
                layer.clock, layer.speed});
            if (details != nullptr) {
                const LayerDetail& more = details->by_member[layer.role.member];
                out_.put(SavedDetail{more.start, more.length, more.entry.elapsed,
                                     more.entry.seconds, more.ramp_seconds, more.target,
                                     flag(more.stopping, SavedDetail::stopping) |
                                         flag(more.paced, SavedDetail::paced)});
            }
        }
    }

    void write_mix(const Mix& mix) {
        write_blends({mix.blend_sizes, mix.blend_count}, mix.serial, mix.held);
        for (const float cover : std::span(mix.covers, mix.blend_count)) {
            out_.put(cover);
        }
        for (std::size_t i = 0; i < mix.layer_count; ++i) {
            write_layer(mix.roles[i], mix.weights[i], mix.layers[i].clip,
                        mix.layers[i].joint_weights);
            out_.put(mix.layers[i].time);
        }
    }

    /// Of a past mix. The signs of the others are never read, and are left from earlier mixes.
    static Members signed_members(const Mix& mix) {
        const bool keys_nothing =
            mix.held == no_index && mix.layer_count == 1 && mix.layers[0].clip == nullptr;
        return keys_nothing || mix.sole_layer() != nullptr ? 0 : mix.census(0).active;
    }

    void write_signs(Members members, const Signs* signs) {
        Members negating = 0;
        for (std::size_t page = 0; signs != nullptr && page < pages_; ++page) {
            for_each_joint(members, [&](std::size_t member) {
                negating |= signs[page][member] != 0 ? member_bit(member) : 0;
            });
        }
        out_.put(negating);
        for_each_joint(negating, [&](std::size_t member) {
            for (const Signs& page : std::span(signs, pages_)) {
                out_.put(page[member]);
            }
        });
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
            out_.put(describe_clip(*clip, Probe(kernels_, *clip)));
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
        const std::span<const float> curves = table_->held.curves(held);
        for (std::size_t i = 0; i < held_curves_; ++i) {
            out_.put(i < curves.size() ? curves[i] : rest_curve(i));
        }
        for (std::size_t page = 0; page < pages_; ++page) {
            const SkeletonData& skeleton = *Assets::data(skeleton_);
            out_.put(table_->held.page(held, page).keyed);
            out_.put(table_->held.page(held, page).negated);
            PosePage pose = skeleton.rest_pages[page];
            table_->held.load(held, page, pose);
            for_each_joint(skeleton.joints_of(page),
                           [&](std::size_t joint) { out_.put(pose.local(joint)); });
        }
    }

    const StandardFloatMode mode_;
    const Skeleton& skeleton_;
    const InstanceTable* table_;
    const Kernels& kernels_;
    ArchiveWriter& out_;
    std::size_t pages_;
    std::size_t held_curves_ = 0;  ///< Beyond these, every held curve is at rest.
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
    return build_asset<std::vector<std::byte>>([&] {
        return Saved::failure("instance " + std::to_string(status.index) + ": " + status.message());
    });
}

}  // namespace orrery
