// The kernel composes as many instances at once as it has lanes. Those that play one clip alone
// wait in a queue for that clip: a group of them needs only its moving tracks sampled, and shares
// the rest. All others wait in one queue, and each is mixed in full.
#include "animation/compact_poser.hpp"

#include "animation/mixer.hpp"
#include "animation/sampler.hpp"
#include "binding/poses.hpp"

#include <algorithm>
#include <cassert>

namespace orrery::detail {

namespace {

class CompactPoser {
public:
    explicit CompactPoser(const CompactCall& call);

    /// The worlds are given to `take` now or later, in any order. `relative_to` has an inverse.
    void add(std::size_t number, std::uint32_t index, Node relative_to);
    void finish();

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

    /// The one or two mixes that the call asks for. `previous` is null unless two are blended.
    struct Mixes {
        const Mix *latest, *previous;
    };

    Mixes mixes_of(std::uint32_t index);
    Queue& queue_for(const ClipData* clip);
    void enqueue(Queue& queue, const Waiting& instance);
    void pose_queue(Queue& queue);
    void sample_alike(const Queue& queue);
    void mix_in_full(std::uint32_t index, PosePage* pose);
    void pose_singly(std::size_t number, std::uint32_t index, Node relative_to);

    const CompactCall& call_;
    const PoseKernels& kernels_;
    std::size_t pages_, lanes_;
    float fraction_ = 1;
    Mixer mixer_;
    Mix mix_space_[2];
    Queue mixed_;
    Queue queues_[12];
    JointSets varying_[max_pages];

    /// The clip whose constants follow the lanes' poses in `poses_`.
    const ClipData* shared_clip_ = nullptr;
    PosePage previous_;
    PosePage poses_[max_pages + 2];
};

CompactPoser::CompactPoser(const CompactCall& call)
    : call_(call),
      kernels_(*call.facts.kernels->poses),
      pages_(call.skeleton.rest_pages.size()),
      lanes_(std::clamp<std::size_t>(std::size(poses_) / pages_ - 1, 1, kernels_.lanes)),
      mixer_(*call.facts.kernels, call.skeleton) {
    assert(pages_ <= max_pages);
    if (call.fraction && call.facts.ticks != 0) {
        fraction_ = std::clamp(*call.fraction, 0.0F, 1.0F);
    }
    if (fraction_ > 0 && fraction_ < 1) {
        // Whole pages are blended, of which only some values may have been sampled.
        previous_ = call.skeleton.rest_pages[0];
        std::fill_n(poses_, lanes_ * pages_, previous_);
    }
}

void CompactPoser::add(std::size_t number, std::uint32_t index, Node relative_to) {
    const Node anchor = call_.table.state(index).anchor;
    if (relative_to != Node{} || call_.walk.has_remainder() ||
        (anchor == Node{} ? call_.facts.has_origin : !alive(call_.scene, anchor))) {
        pose_singly(number, index, relative_to);
        return;
    }
    const auto [latest, previous] = mixes_of(index);
    const Mix::Sample* now = latest->sole_layer();
    const Mix::Sample* before = previous != nullptr ? previous->sole_layer() : now;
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

CompactPoser::Mixes CompactPoser::mixes_of(std::uint32_t index) {
    const InstanceTable& table = call_.table;
    if (!call_.fraction || call_.facts.ticks == 0) {
        return {&table.state(index).shown(mix_space_[0]), nullptr};
    }
    const Mix& latest = table.shown_at_tick(index, call_.facts, fraction_ == 0, mix_space_[0]);
    const bool blends = fraction_ > 0 && fraction_ < 1;
    return {&latest,
            blends ? &table.shown_at_tick(index, call_.facts, true, mix_space_[1]) : nullptr};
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
    World worlds[block_size];
    for (std::size_t lane = 0; lane < queue.count; ++lane) {
        anchors[lane] = call_.table.state(queue.instances[lane].index).anchor;
    }
    write_worlds(
        call_.scene, {anchors, queue.count},
        {.bytes = std::as_writable_bytes(std::span(worlds)), .format = MatrixFormat::rows_3x4},
        {call_.fraction});

    std::fill_n(varying_, pages_, JointSets{});
    if (queue.clip != nullptr) {
        sample_alike(queue);
    } else {
        for (std::size_t lane = 0; lane < queue.count; ++lane) {
            mix_in_full(queue.instances[lane].index, poses_ + lane * pages_);
        }
    }
    const PosePage* shared =
        queue.clip != nullptr ? poses_ + lanes_ * pages_ : call_.skeleton.rest_pages.data();
    kernels_.compose({call_.walk.steps(), poses_, pages_, queue.count, worlds, varying_, shared});
    for (std::size_t lane = 0; lane < queue.count; ++lane) {
        call_.take(call_.context, queue.instances[lane].number, poses_ + lane * pages_);
    }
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
        varying_[tracks.index] = tracks.moving;
        for (std::size_t lane = 0; lane < queue.count; ++lane) {
            const Waiting& instance = queue.instances[lane];
            PosePage& pose = poses_[lane * pages_ + tracks.index];
            sample_moving(kernels_, clip, tracks, instance.time, pose);
            if (instance.previous_time != instance.time) {
                sample_moving(kernels_, clip, tracks, instance.previous_time, previous_);
                kernels_.blend_ticks(previous_, pose, fraction_, tracks.moving);
            }
        }
    }
}

void CompactPoser::mix_in_full(std::uint32_t index, PosePage* pose) {
    const auto [latest, previous] = mixes_of(index);
    for (std::size_t page = 0; page < pages_; ++page) {
        JointSets keyed = mixer_.pose(*latest, page, pose[page]);
        if (previous != nullptr) {
            keyed |= mixer_.pose(*previous, page, previous_);
            kernels_.blend_ticks(previous_, pose[page], fraction_, keyed);
        }
        varying_[page] |= keyed;
    }
}

void CompactPoser::pose_singly(std::size_t number, std::uint32_t index, Node relative_to) {
    const Node anchor = call_.table.state(index).anchor;
    if (anchor == Node{} || alive(call_.scene, anchor)) {
        std::fill_n(varying_, pages_, JointSets{});
        mix_in_full(index, poses_);
        compose_singly(call_.scene, {anchor, call_.walk.steps(), call_.skeleton.remainders, poses_},
                       call_.fraction, relative_to);
    } else {
        // Nodes under the anchor would have gone with it, and a joint that is gone counts as
        // identity.
        for (const JointStep& step : call_.walk.steps()) {
            poses_[step.joint / page_joints].set_world(step.joint % page_joints, {});
        }
    }
    call_.take(call_.context, number, poses_);
}

}  // namespace

void pose_compact(const CompactCall& call, std::span<const Instance> instances, std::size_t first,
                  std::span<const Node> spaces) {
    CompactPoser poser(call);
    for (std::size_t i = first; i < instances.size(); ++i) {
        if (call.table.state(instances[i].index()).compact) {
            poser.add(i, instances[i].index(), spaces.empty() ? Node{} : spaces[i]);
        }
    }
    poser.finish();
}

}  // namespace orrery::detail
