#include "characters/crowd_driver.hpp"

#include "frames/frame.hpp"
#include "suite/loaded_scene.hpp"

namespace bench {
namespace {

using orrery::shapes::Random;

constexpr std::size_t frames_between_fades = 30;

// Half a frame short, so that rounding does not decide in which frame a fade ends.
double fade_seconds(std::size_t frames) {
    return (static_cast<double>(frames) - 0.5) * frame_seconds;
}

}  // namespace

CrowdDriver::CrowdDriver(const Character& character, Playlist playlist, const MakeCrowd& make,
                         std::size_t count, std::size_t step)
    : character_(character), playlist_(playlist), step_(step), faders_(frames_between_fades) {
    std::vector<Local> anchors;
    std::vector<Random> randoms;
    for (std::size_t number = 0; number < count; number += step) {
        anchors.push_back(plain_local(randoms.emplace_back(Random(number).next()).transform()));
    }
    size_ = anchors.size();
    crowd_ = make(anchors);
    for (std::size_t index = 0; index < size_; ++index) {
        start(index, index * step, randoms[index]);
    }
}

void CrowdDriver::run_frame() {
    palettes_.resize(size_ * character_.skin.joint_count());
    crowd_->animate(frame_seconds, palettes_);
    for (Fader& fader : faders_[frames_++ % frames_between_fades]) {
        crowd_->play(fader.character, draw_cue(fader.random), fade_seconds(frames_between_fades));
    }
}

void CrowdDriver::check(const MakeCrowd& make_other, double tolerance) const {
    // One more than a multiple of six, so that the sample has every way of playing.
    const std::size_t stride = size_ / 384 * 6 + 1;
    CrowdDriver other(character_, playlist_, make_other, size_ * step_, stride * step_);
    while (other.frames_ < frames_) {
        other.run_frame();
    }
    const std::size_t joints = character_.skin.joint_count();
    std::vector<Rows> sample;
    for (std::size_t first = 0; first < palettes_.size(); first += stride * joints) {
        const std::span palette = std::span(palettes_).subspan(first, joints);
        sample.insert(sample.end(), palette.begin(), palette.end());
    }
    require_close(sample, other.palettes_, tolerance);
}

Cue CrowdDriver::draw_cue(Random& random) const {
    const std::size_t clip =
        playlist_ == Playlist::mixed ? random.below(character_.clips.size()) : 0;
    const double first = std::max(character_.clips[clip].first_key_time(), 0.0);
    return {clip,
            std::lerp(first, character_.clips[clip].duration(), double{random.between(0, 1)})};
}

void CrowdDriver::start(std::size_t character, std::size_t number, Random random) {
    const Cue first = draw_cue(random);
    crowd_->play(character, first, 0);
    if (playlist_ != Playlist::mixed || number % 3 != 0) {
        return;
    }
    const Cue second = draw_cue(random);
    if (number % 2 == 0) {
        crowd_->blend(character, first, second, random.between(0.1F, 0.9F));
    } else {
        // The first fades have all lengths, so that the later ones start in all frames.
        const std::size_t last_frame = number / 6 % frames_between_fades;
        crowd_->play(character, second, fade_seconds(last_frame + 1));
        faders_[last_frame].push_back({character, random});
    }
}

}  // namespace bench
