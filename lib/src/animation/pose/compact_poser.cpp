// The kernel composes as many instances at once as it has lanes. Those that play one clip alone
// wait in a queue for that clip: a group of them needs only its moving tracks sampled, and shares
// the rest. All others wait in one queue, and each is mixed in full.
#include "animation/pose/compact_poser.hpp"

#include "animation/pose/mixer.hpp"
#include "animation/pose/sampler.hpp"
#include "binding/poses.hpp"

#include <algorithm>
#include <cassert>

namespace orrery::detail {

namespace {

constexpr auto pose_offsets = [] {
    std::array<std::uint32_t, max_compact_joints> offsets{};
    for (std::size_t joint = 0; joint < offsets.size(); ++joint) {
        offsets[joint] = static_cast<std::uint32_t>(PosePage::offset(joint));
    }
    return offsets;
}();

/// Where each lane has got to in a timeline.
struct LaneKeys {
    void place_in_rows(std::size_t width, KeyRows::Places& places) const {
        for (std::size_t lane = 0; lane < block_size; ++lane) {
            places.offsets[lane] = 4 * reached[lane] * static_cast<std::uint32_t>(width);
            places.fractions[lane] = fractions[lane];
        }
    }

    std::uint32_t reached[block_size];
    float fractions[block_size];
};

class CompactPoser {
public:
    /// `add` needs an `output`.
    CompactPoser(const CompactCall& call, const PaletteOutput* output);

    /// Writes palette `number` now, or by the end of `finish`. `relative_to` has an inverse.
    void add(std::size_t number, std::uint32_t index, Node relative_to);
    void finish();

    /// Poses one instance without the kernel, and returns its worlds.
    const PosePage* pose_singly(std::uint32_t index, Node relative_to);

private:
    static constexpr std::size_t max_pages = pages_for(max_compact_joints);

    struct Waiting {
        std::size_t number;
        std::uint32_t index;
        double time, previous_time;  ///< In the queue's clip.
    };

    struct Queue {
        const ClipData* clip = nullptr;
        std::size_t count = 0;
        Waiting instances[block_size];
    };

    TickMixes mixes_of(std::uint32_t index);
    Queue& queue_for(const ClipData* clip);
    void enqueue(Queue& queue, const Waiting& instance);
    void pose_queue(Queue& queue);
    void sample_alike(const Queue& queue);
    bool find_key_rows(const Queue& queue, const ClipPage& tracks, PageSources& sources) const;
    static bool find_keys(const Queue& queue, const Timeline& timeline, double Waiting::*time,
                          LaneKeys& found);
    void mix_in_full(std::uint32_t index, PosePage* pose);

    const CompactCall& call_;
    const PaletteOutput* output_;
    const PoseKernels& kernels_;
    std::size_t pages_, lanes_;
    float fraction_ = 1;
    Mixer mixer_;
    Mix mix_space_[2];
    Queue mixed_;
    Queue queues_[24];
    PageSources sources_[max_pages];
    PoseGroup group_{};

    /// The clip whose constants follow the lanes' poses in `poses_`.
    const ClipData* shared_clip_ = nullptr;
    PosePage previous_;
    PosePage poses_[max_pages + 2];
};

CompactPoser::CompactPoser(const CompactCall& call, const PaletteOutput* output)
    : call_(call),
      output_(output),
      kernels_(*call.facts.kernels->poses),
      pages_(call.skeleton.rest_pages.size()),
      lanes_(std::clamp<std::size_t>(std::size(poses_) / pages_ - 1, 1, kernels_.lanes)),
      mixer_(*call.facts.kernels, call.skeleton, call.table.held) {
    assert(pages_ <= max_pages);
    if (output != nullptr) {
        const SkinData& skin = output->skin;
        group_.steps = call.walk.steps();
        group_.sources = sources_;
        group_.poses = poses_;
        group_.skin = {skin.first_entries, skin.next_entries.data(), skin.inverse_binds.data(),
                       skin.joints.size()};
        group_.out_stride = output->stride;
        group_.columns = output->columns;
    }
    if (call.previous) {
        fraction_ = call.facts.frame_fraction.value_or(1);
    } else if (call.fraction && call.facts.ticks != 0) {
        fraction_ = std::clamp(*call.fraction, 0.0F, 1.0F);
    }
    group_.tick_fraction = fraction_ > 0 ? fraction_ : 1;  // At 0 there is one mix too.
    if (group_.tick_fraction < 1) {
        // Whole pages are blended, of which only some values may have been sampled.
        previous_ = call.skeleton.rest_pages[0];
        std::fill_n(poses_, lanes_ * pages_, previous_);
    }
}

void CompactPoser::add(std::size_t number, std::uint32_t index, Node relative_to) {
    const Node anchor = call_.table.state(index).anchor;
    if (relative_to != Node{} || call_.walk.has_remainder() ||
        (anchor == Node{} ? call_.facts.has_origin : !alive(call_.scene, anchor))) {
        kernels_.write_palette(output_->run(number, &pose_singly(index, relative_to)->values->x,
                                            pose_offsets.data(), PosePage::row_stride));
        return;
    }
    const auto [latest, previous] = mixes_of(index);
    const Mix::Sample* now = latest.mix->sole_layer();
    const Mix::Sample* before = previous.mix != nullptr ? previous.mix->sole_layer() : now;
    const bool room_to_share = (lanes_ + 1) * pages_ <= std::size(poses_);
    if (now != nullptr && before != nullptr && now->clip == before->clip && room_to_share) {
        enqueue(queue_for(now->clip), {number, index, now->time, before->time});
    } else {
        enqueue(mixed_, {number, index, 0, 0});
    }
}

void CompactPoser::finish() {
    for (Queue& queue : queues_) {
        // Composing costs the same for one lane as for all, so the stragglers go together.
        if (2 * queue.count <= lanes_) {
            for (std::size_t i = 0; i < queue.count; ++i) {
                enqueue(mixed_, queue.instances[i]);
            }
            queue.count = 0;
        }
        pose_queue(queue);
    }
    pose_queue(mixed_);
}

TickMixes CompactPoser::mixes_of(std::uint32_t index) {
    if (call_.previous) {
        return call_.table.shown_last_frame(index, call_.facts, mix_space_);
    }
    return call_.fraction ? call_.table.shown_at(index, call_.facts, fraction_, mix_space_)
                          : TickMixes{call_.table.shown(index, mix_space_[0])};
}

CompactPoser::Queue& CompactPoser::queue_for(const ClipData* clip) {
    Queue* vacant = &mixed_;
    for (Queue& queue : queues_) {
        if (queue.clip == clip) {
            return queue;
        }
        vacant = vacant == &mixed_ && queue.count == 0 ? &queue : vacant;
    }
    vacant->clip = vacant != &mixed_ ? clip : nullptr;
    return *vacant;
}

void CompactPoser::enqueue(Queue& queue, const Waiting& instance) {
    queue.instances[queue.count++] = instance;
    if (queue.count == lanes_) {
        pose_queue(queue);
    }
}

void CompactPoser::pose_queue(Queue& queue) {
    if (queue.count == 0) {
        return;
    }
    Node anchors[block_size];
    for (std::size_t lane = 0; lane < kernels_.lanes; ++lane) {
        const std::size_t taken = std::min(lane, queue.count - 1);
        anchors[lane] = call_.table.state(queue.instances[taken].index).anchor;
        group_.pose_offsets[lane] =
            static_cast<std::uint32_t>(PosePage::offset(taken * pages_ * page_joints));
        group_.palettes[lane] = output_->palette(queue.instances[taken].number);
    }
    write_worlds(call_.scene, {anchors, kernels_.lanes},
                 {.bytes = std::as_writable_bytes(std::span(group_.anchors)),
                  .format = MatrixFormat::rows_3x4},
                 {.fraction = call_.fraction, .previous = call_.previous});

    for (PageSources& sources : std::span(sources_, pages_)) {
        sources.posed = sources.interpolated = {};
    }
    if (queue.clip != nullptr) {
        sample_alike(queue);
    } else {
        for (std::size_t lane = 0; lane < queue.count; ++lane) {
            mix_in_full(queue.instances[lane].index, poses_ + lane * pages_);
        }
    }
    group_.shared =
        queue.clip != nullptr ? poses_ + lanes_ * pages_ : call_.skeleton.rest_pages.data();
    kernels_.compose(group_);
    queue.count = 0;
}

void CompactPoser::sample_alike(const Queue& queue) {
    const ClipData& clip = *queue.clip;
    if (std::exchange(shared_clip_, &clip) != &clip) {
        for (std::size_t page = 0; page < pages_; ++page) {
            mixer_.fill_constants(&clip, page, poses_[lanes_ * pages_ + page]);
        }
    }
    for (const ClipPage& tracks : clip.pages) {
        PageSources& sources = sources_[tracks.index];
        const bool direct = find_key_rows(queue, tracks, sources);
        for (std::size_t property = 0; property < property_count; ++property) {
            sources.posed[property] = tracks.moving[property] & ~sources.interpolated[property];
        }
        const auto sample_posed = [&](double time, PosePage& out) {
            for (std::size_t i = 0; direct && i < tracks.bundles.size(); ++i) {
                if (i != tracks.direct_vectors && i != tracks.direct_rotations) {
                    sample_bundles(kernels_, clip, {&tracks.bundles[i], 1}, time, out);
                }
            }
            if (!direct) {
                sample_moving(kernels_, clip, tracks, time, out);
            }
        };
        for (std::size_t lane = 0; lane < queue.count && sources.posed != JointSets{}; ++lane) {
            const Waiting& instance = queue.instances[lane];
            PosePage& pose = poses_[lane * pages_ + tracks.index];
            sample_posed(instance.time, pose);
            if (instance.previous_time != instance.time) {
                sample_posed(instance.previous_time, previous_);
                kernels_.blend_ticks(previous_, pose, fraction_, sources.posed);
            }
        }
    }
}

/// Has the kernel interpolate the page's direct tracks itself, if it can, and says whether it will.
bool CompactPoser::find_key_rows(const Queue& queue, const ClipPage& tracks,
                                 PageSources& sources) const {
    const bool between = group_.tick_fraction < 1;
    LaneKeys latest{}, previous{};
    std::optional<std::size_t> searched;
    for (const std::optional<std::size_t>& position :
         {tracks.direct_vectors, tracks.direct_rotations}) {
        if (!position) {
            continue;
        }
        const Bundle& bundle = tracks.bundles[*position];
        const Timeline& timeline = queue.clip->timelines[bundle.timeline];
        if (searched != bundle.timeline &&
            (!find_keys(queue, timeline, &Waiting::time, latest) ||
             (between && !find_keys(queue, timeline, &Waiting::previous_time, previous)))) {
            return false;
        }
        searched = bundle.timeline;
        KeyRows& rows = bundle.rotations ? sources.rotations : sources.vectors;
        rows.values = bundle.values.data();
        rows.width = bundle.width;
        latest.place_in_rows(bundle.width, rows.latest);
        if (between) {
            previous.place_in_rows(bundle.width, rows.previous);
        }
    }
    sources.interpolated = tracks.direct;
    sources.columns = tracks.columns.data();
    return searched.has_value();
}

/// Fails if a fraction rounds to 1, where the kernel's lerp is not exact.
bool CompactPoser::find_keys(const Queue& queue, const Timeline& timeline, double Waiting::*time,
                             LaneKeys& found) {
    KeySpan keys;
    for (std::size_t lane = 0; lane < block_size; ++lane) {
        if (lane < queue.count) {
            keys = timeline.find(queue.instances[lane].*time);
        }
        if (keys.fraction == 1) {
            return false;
        }
        found.reached[lane] = static_cast<std::uint32_t>(keys.reached);
        found.fractions[lane] = keys.fraction;
    }
    return true;
}

void CompactPoser::mix_in_full(std::uint32_t index, PosePage* pose) {
    const auto [latest, previous] = mixes_of(index);
    for (std::size_t page = 0; page < pages_; ++page) {
        JointSets keyed = mixer_.pose(latest, page, pose[page]);
        if (previous.mix != nullptr) {
            keyed |= mixer_.pose(previous, page, previous_);
            kernels_.blend_ticks(previous_, pose[page], fraction_, keyed);
        }
        sources_[page].posed |= keyed;
    }
}

const PosePage* CompactPoser::pose_singly(std::uint32_t index, Node relative_to) {
    const Node anchor = call_.table.state(index).anchor;
    if (anchor == Node{} || alive(call_.scene, anchor)) {
        mix_in_full(index, poses_);
        compose_singly(call_.scene, {anchor, call_.walk.steps(), call_.skeleton.remainders, poses_},
                       {call_.fraction, relative_to, nullptr, call_.previous});
    } else {
        // Nodes under the anchor would have gone with it, and a joint that is gone counts as
        // identity.
        for (const JointStep& step : call_.walk.steps()) {
            poses_[step.joint / page_joints].set_world(step.joint % page_joints, {});
        }
    }
    return poses_;
}

}  // namespace

World compact_joint_world(const CompactCall& call, Instance instance, std::size_t joint) {
    return CompactPoser(call, nullptr)
        .pose_singly(instance.index(), {})[joint / page_joints]
        .world(joint % page_joints);
}

void write_compact_palettes(const CompactCall& call, const PaletteOutput& output,
                            std::span<const Instance> instances, std::size_t first,
                            std::span<const Node> spaces) {
    constexpr std::size_t ahead = 8;
    CompactPoser poser(call, &output);
    for (std::size_t i = first; i < instances.size(); ++i) {
        if (call.fraction && i + ahead < instances.size()) {
            call.table.prefetch_past(instances[i + ahead].index());
        }
        if (call.table.state(instances[i].index()).compact) {
            poser.add(i, instances[i].index(), spaces.empty() ? Node{} : spaces[i]);
        }
    }
    poser.finish();
}

}  // namespace orrery::detail
