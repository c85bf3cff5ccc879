#include "peers/crowd.hpp"
#include "peers/plain_clip.hpp"

namespace bench {
namespace {

using tuned::Mat4;
using tuned::PlainClip;
using tuned::Vec4;

struct Link {
    std::uint32_t joint;
    std::uint32_t parent;
};

// The parent of the roots is the joint after the last.
std::vector<Link> parents_first(const std::vector<std::uint32_t>& parents) {
    const auto count = static_cast<std::uint32_t>(parents.size());
    std::vector<std::vector<Link>> children(count + 1);
    for (std::uint32_t joint = 0; joint < count; ++joint) {
        const std::uint32_t parent = std::min(parents[joint], count);
        children[parent].push_back({joint, parent});
    }
    // Breadth first, so that a product seldom waits for the one before it.
    std::vector<Link> order = children[count];
    for (std::size_t done = 0; done < order.size(); ++done) {
        const std::vector<Link>& next = children[order[done].joint];
        order.insert(order.end(), next.begin(), next.end());
    }
    return order;
}

template <Turn Method>
class PlainCrowd final : public Crowd {
public:
    PlainCrowd(const CharacterData& character, std::span<const Local> anchors)
        : links_(parents_first(character.parents)),
          skin_joints_(character.skin_joints),
          worlds_(character.parents.size() + 1) {
        for (const std::vector<KeyedTrack>& tracks : character.clips) {
            clips_.emplace_back(tracks, character.rest);
        }
        for (const Matrix& bind : character.inverse_binds) {
            inverse_binds_.push_back(tuned::from(bind));
        }
        for (const Local& anchor : anchors) {
            states_.push_back({.anchor = tuned::local_matrix(anchor)});
        }
    }

    void play(std::size_t character, const Cue& cue, double fade_seconds) override {
        State& state = states_[character];
        state.share = 0;
        state.fade_rate = fade_seconds == 0 ? 0 : 1 / fade_seconds;
        (fade_seconds == 0 ? state.first : state.second) = cue;
    }

    void blend(std::size_t character, const Cue& first, const Cue& second, float share) override {
        states_[character] = {states_[character].anchor, first, second, share};
    }

    // Flattened, so that no part of glm is left as a call.
    [[gnu::flatten]] void animate(double seconds, std::span<Rows> palettes) override {
        Rows* palette = palettes.data();
        for (State& state : states_) {
            state.share += state.fade_rate * seconds;
            if (state.share >= 1) {
                state = {state.anchor, state.second};
            }
            const Vec4* pose = advance(state.first, seconds, first_);
            if (state.share > 0) {
                pose = mix(pose, advance(state.second, seconds, second_),
                           static_cast<float>(state.share));
            }
            compose(state.anchor, pose);
            write(palette);
            palette += skin_joints_.size();
        }
    }

private:
    struct State {
        Mat4 anchor{};
        Cue first{};
        Cue second{};
        double share = 0;      // Of the second clip.
        double fade_rate = 0;  // What the share gains in a second.
    };

    struct Scratch {
        const PlainClip* clip = nullptr;  // Whose constants the pose holds.
        tuned::Pose pose;
    };

    const Vec4* advance(Cue& cue, double seconds, Scratch& scratch) const {
        const PlainClip& clip = clips_[cue.clip];
        cue.time += seconds;
        if (cue.time >= clip.duration()) {
            cue.time = std::fmod(cue.time, clip.duration());
        }
        if (scratch.clip != &clip) {
            scratch.clip = &clip;
            scratch.pose = clip.constants();
        }
        clip.sample<Method>(static_cast<float>(cue.time), scratch.pose.data());
        return scratch.pose.data();
    }

    const Vec4* mix(const Vec4* from, const Vec4* to, float share) {
        Vec4* mixed = mixed_.data();
        for (std::size_t at = 0, end = mixed_.size(); at < end; at += 3) {
            const float sign = std::copysign(1.0F, tuned_glm::dot(from[at + 1], to[at + 1]));
            mixed[at] = tuned::lerp(from[at], to[at], share);
            mixed[at + 1] = tuned::turn<Method>(from[at + 1], to[at + 1] * sign, share);
            mixed[at + 2] = tuned::lerp(from[at + 2], to[at + 2], share);
        }
        return mixed;
    }

    void compose(const Mat4& anchor, const Vec4* pose) {
        worlds_.back() = anchor;
        // A SIMD store may alias anything, so members would be read again for each joint.
        Mat4* worlds = worlds_.data();
        for (const Link link : links_) {
            const Vec4* local = pose + 3 * link.joint;
            const tuned::Quat rotation(local[1].w, local[1].x, local[1].y, local[1].z);
            worlds[link.joint] =
                worlds[link.parent] *
                tuned::local_matrix(tuned::Vec3(local[0]), rotation, tuned::Vec3(local[2]));
        }
    }

    void write(Rows* palette) const {
        const Mat4* worlds = worlds_.data();
        const Mat4* bind = inverse_binds_.data();
        for (const std::uint32_t joint : skin_joints_) {
            tuned::store_rows(worlds[joint] * *bind++, *palette++);
        }
    }

    std::vector<Link> links_;
    std::vector<std::uint32_t> skin_joints_;
    std::vector<Mat4> inverse_binds_;
    std::vector<PlainClip> clips_;
    std::vector<State> states_;

    Scratch first_;
    Scratch second_;
    tuned::Pose mixed_ = tuned::Pose(3 * links_.size());
    std::vector<Mat4> worlds_;  // The anchor's comes last.
};

}  // namespace

std::unique_ptr<Crowd> make_plain_crowd(const CharacterData& character,
                                        std::span<const Local> anchors, Turn turn) {
    if (turn == Turn::slerp) {
        return std::make_unique<PlainCrowd<Turn::slerp>>(character, anchors);
    }
    return std::make_unique<PlainCrowd<Turn::nlerp>>(character, anchors);
}

}  // namespace bench
