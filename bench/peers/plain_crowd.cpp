#include "peers/crowd.hpp"
#include "peers/plain_skeleton.hpp"
#include "peers/sharer.hpp"

#include <oneapi/tbb/enumerable_thread_specific.h>

namespace bench {
namespace {

using tuned::Mat4;
using tuned::PlainClip;
using tuned::Vec4;

template <Turn Method>
class PlainCrowd final : public Crowd {
public:
    PlainCrowd(const CharacterData& character, std::span<const Local> anchors, std::size_t threads)
        : skin_(character.skin_joints, character.inverse_binds),
          sharer_(threads),
          scratch_(tuned::PoseScratch(character.parents)) {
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

    void animate(double seconds, std::span<Rows> palettes) override {
        sharer_.share_out(0, states_.size(), 16, [&](std::size_t begin, std::size_t end) {
            animate(std::span(states_).subspan(begin, end - begin), seconds, scratch_.local(),
                    &palettes[begin * skin_.size()]);
        });
    }

private:
    struct State {
        Mat4 anchor{};
        Cue first{};
        Cue second{};
        double share = 0;      // Of the second clip.
        double fade_rate = 0;  // What the share gains in a second.
    };

    // Flattened, so that no part of glm is left as a call.
    [[gnu::flatten]] void animate(std::span<State> states, double seconds,
                                  tuned::PoseScratch& scratch, Rows* palette) const {
        auto& [skeleton, layers, mixed] = scratch;
        for (State& state : states) {
            state.share += state.fade_rate * seconds;
            if (state.share >= 1) {
                state = {state.anchor, state.second};
            }
            const Vec4* pose = layers[0].play<Method>(clips_, state.first, seconds);
            if (state.share > 0) {
                tuned::mix<Method>(pose, layers[1].play<Method>(clips_, state.second, seconds),
                                   static_cast<float>(state.share), mixed);
                pose = mixed.data();
            }
            skeleton.compose(state.anchor, pose);
            skin_.write(skeleton.worlds(), palette);
            palette += skin_.size();
        }
    }

    tuned::PlainSkin skin_;
    std::vector<PlainClip> clips_;
    std::vector<State> states_;
    Sharer sharer_;
    tbb::enumerable_thread_specific<tuned::PoseScratch> scratch_;
};

}  // namespace

std::unique_ptr<Crowd> make_plain_crowd(const CharacterData& character,
                                        std::span<const Local> anchors, Turn turn,
                                        std::size_t threads) {
    if (turn == Turn::slerp) {
        return std::make_unique<PlainCrowd<Turn::slerp>>(character, anchors, threads);
    }
    return std::make_unique<PlainCrowd<Turn::nlerp>>(character, anchors, threads);
}

}  // namespace bench
