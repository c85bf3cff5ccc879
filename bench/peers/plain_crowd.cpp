#include "peers/crowd.hpp"
#include "peers/plain_skeleton.hpp"

namespace bench {
namespace {

using tuned::Mat4;
using tuned::PlainClip;
using tuned::Vec4;

template <Turn Method>
class PlainCrowd final : public Crowd {
public:
    PlainCrowd(const CharacterData& character, std::span<const Local> anchors)
        : skeleton_(character.parents),
          skin_(character.skin_joints, character.inverse_binds),
          mixed_(3 * character.parents.size()) {
        for (const std::vector<KeyedTrack>& tracks : character.clips) {
            clips_.emplace_back(tracks, character.rest);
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
                tuned::mix<Method>(pose, advance(state.second, seconds, second_),
                                   static_cast<float>(state.share), mixed_);
                pose = mixed_.data();
            }
            skeleton_.compose(state.anchor, pose);
            skin_.write(skeleton_.worlds(), palette);
            palette += skin_.size();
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

    const Vec4* advance(Cue& cue, double seconds, tuned::SampledPose& scratch) const {
        const PlainClip& clip = clips_[cue.clip];
        cue.time += seconds;
        if (cue.time >= clip.duration()) {
            const double start = clip.loop_start();
            cue.time = start + std::fmod(cue.time - start, clip.duration() - start);
        }
        return scratch.sample<Method>(clip, static_cast<float>(cue.time));
    }

    tuned::PlainSkeleton skeleton_;
    tuned::PlainSkin skin_;
    std::vector<PlainClip> clips_;
    std::vector<State> states_;

    tuned::SampledPose first_;
    tuned::SampledPose second_;
    tuned::Pose mixed_;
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
