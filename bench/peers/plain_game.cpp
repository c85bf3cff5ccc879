#include "peers/game.hpp"
#include "peers/huge_vector.hpp"
#include "peers/plain_skeleton.hpp"
#include "peers/sharer.hpp"

#include <oneapi/tbb/enumerable_thread_specific.h>

namespace bench {
namespace {

using tuned::Vec4;

template <Turn Method>
class PlainGame {
public:
    PlainGame(const CharacterData& character, const Game& game, std::size_t threads)
        : game_(game),
          skin_(character.skin_joints, character.inverse_binds),
          last_tick_(game.ticks ? game.actors.size() * 3 * character.parents.size() : 0,
                     Vec4(0.5F)),
          sharer_(threads),
          scratch_(tuned::PoseScratch(character.parents)) {
        for (const std::vector<KeyedTrack>& tracks : character.clips) {
            clips_.emplace_back(tracks, character.rest);
        }
    }

    void run(std::size_t frame, std::span<Rows> out) {
        sharer_.share_out(0, game_.actors.size(), 16, [&](std::size_t begin, std::size_t end) {
            tuned::PoseScratch& scratch = scratch_.local();
            for (std::size_t actor = begin; actor < end; ++actor) {
                pose(actor, frame == 1 ? 1 : 0.5F, scratch);
                write(actor, scratch.skeleton.worlds(), out.data());
            }
        });
    }

private:
    [[gnu::flatten]] void pose(std::size_t number, float fraction, tuned::PoseScratch& scratch) {
        auto& [anchor, cues, share, overlaid] = game_.actors[number];
        auto& [skeleton, layers, mixed] = scratch;
        tuned::mix<Method>(layers[0].play<Method>(clips_, cues[0], frame_seconds),
                           layers[1].play<Method>(clips_, cues[1], frame_seconds), share, mixed);
        if (overlaid) {
            const Vec4* overlay = layers[2].play<Method>(clips_, cues[2], frame_seconds);
            for (const std::size_t joint : game_.overlay_joints) {
                std::copy_n(overlay + 3 * joint, 3, &mixed[3 * joint]);
            }
        }
        if (game_.ticks) {
            Vec4* last = &last_tick_[number * mixed.size()];
            for (std::size_t at = 0; at < mixed.size(); at += 3) {
                const std::array now{mixed[at], mixed[at + 1], mixed[at + 2]};
                tuned::mix<Method>(last + at, now.data(), fraction, {&mixed[at], 3});
                std::copy(now.begin(), now.end(), last + at);
            }
        }
        skeleton.compose(tuned::local_matrix(anchor), mixed.data());
    }

    [[gnu::flatten]] void write(std::size_t actor, const tuned::Mat4* worlds, Rows* out) const {
        const std::size_t seen = game_.seen(), joints = skin_.size();
        const Rows* written = nullptr;
        for (std::size_t view = 0; view < 2; ++view, out += seen * (joints + 1)) {
            if (const std::size_t place = actor - game_.first_in(view); place < seen) {
                if (written != nullptr) {
                    std::copy_n(written, joints, out + place * joints);
                } else {
                    skin_.write(worlds, out + place * joints);
                    written = out + place * joints;
                }
                tuned::store_rows(worlds[game_.hand], out[seen * joints + place]);
            }
        }
    }

    Game game_;
    tuned::PlainSkin skin_;
    std::vector<tuned::PlainClip> clips_;
    HugeVector<Vec4> last_tick_;
    Sharer sharer_;
    tbb::enumerable_thread_specific<tuned::PoseScratch> scratch_;
};

template <Turn Method>
Step step_of(const CharacterData& character, const Game& game, std::size_t threads) {
    return std::bind_front(&PlainGame<Method>::run,
                           std::make_shared<PlainGame<Method>>(character, game, threads));
}

}  // namespace

Step make_plain_game(const CharacterData& character, const Game& game, Turn turn,
                     std::size_t threads) {
    return (turn == Turn::slerp ? step_of<Turn::slerp> : step_of<Turn::nlerp>)(character, game,
                                                                               threads);
}

}  // namespace bench
