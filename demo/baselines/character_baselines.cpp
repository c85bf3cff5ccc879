#include "baselines/character_baselines.hpp"

#include "baselines/dispatch.hpp"
#include "baselines/frustum.hpp"
#include "peers/huge_vector.hpp"
#include "peers/plain_skeleton.hpp"

#include <deque>
#include <optional>
#include <utility>

namespace demo {
namespace {

namespace tuned = bench::tuned;
using bench::Turn;
using tuned::Mat4;
using tuned::Vec4;

/// As a joint's part of a pose.
std::array<Vec4, 3> as_joint(const bench::Local& local) {
    const auto& [t, r, s] = local;
    return {{{t.x, t.y, t.z, 1}, {r.x, r.y, r.z, r.w}, {s.x, s.y, s.z, 0}}};
}

double looped(double time, double length) {
    if (time < length) {
        return time;
    }
    return length > 0 ? std::fmod(time, length) : 0;
}

template <Turn Method>
class CharacterBaseline final : public Contender {
public:
    explicit CharacterBaseline(const CharacterInput& input)
        : input_(input),
          skeleton_(input.parents),
          skin_(input.skin_joints, input.inverse_binds),
          between_(3 * input.parents.size()) {}

    void start(std::size_t /*threads*/) override {
        while (clips_.size() < input_.clips.size()) {
            clips_.emplace_back(input_.clips[clips_.size()], input_.rest);
        }
        const std::size_t figures = input_.figures.size();
        kept_.resize(input_.clock.ticks_per_second == 0 ? 0 : 2 * figures);
        for (KeptPose& kept : kept_) {
            kept.tick.reset();
            kept.scratch.pose.reserve(between_.size());
        }
        palettes_.resize(figures * skin_.size());
        visible_.reserve(figures);
        clock_ = input_.clock;
        times_[0].clear();
        for (const BaselineClock& clock : input_.layer_clocks) {
            times_[0].push_back(looped(clock.time, clock.length));
        }
        times_[1].resize(times_[0].size());
        run_tick(1);
    }

    void run_frame() override {
        clock_.pass_frame([this](std::size_t tick) { run_tick(tick); });
        visible_.clear();
        run_tuned([this] { pose_visible(); });
    }

    FrameOutput output() const override {
        return {visible_, std::span(palettes_).first(visible_.size() * skin_.size())};
    }

private:
    struct KeptPose {
        std::optional<std::size_t> tick;
        tuned::SampledPose scratch;
    };

    void run_tick(std::size_t tick) {
        const double seconds = clock_.tick_seconds();
        const double* before = times_[(tick - 1) % 2].data();
        double* after = times_[tick % 2].data();
        for (const BaselineClock& clock : input_.layer_clocks) {
            *after++ = looped(*before++ + clock.speed * seconds, clock.length);
        }
    }

    void pose_visible() {
        const Frustum frustum(input_.view_projection);
        const std::size_t tick = clock_.tick;
        const bool interpolating = input_.interpolating;
        const float share = interpolating ? static_cast<float>(clock_.fraction) : 1;
        const std::span<const bench::Local> earlier = input_.anchors[(tick - 1) % 2];
        const std::span<const bench::Local> later = input_.anchors[tick % 2];
        for (std::uint32_t figure = 0; figure < later.size(); ++figure) {
            const std::array from = as_joint(earlier[figure]);
            std::array anchor = as_joint(later[figure]);
            const float radius = input_.bound * anchor[2].x;
            if (!frustum.sees(tuned::lerp(from[0], anchor[0], share), radius * radius)) {
                continue;
            }
            const Vec4* pose = pose_at(figure, tick);
            if (interpolating) {
                tuned::mix<Method>(from.data(), anchor.data(), share, anchor);
                tuned::mix<Method>(pose_at(figure, tick - 1), pose, share, between_);
                pose = between_.data();
            }
            skeleton_.compose(tuned::local_matrix(anchor.data()), pose);
            skin_.write(skeleton_.worlds(), palettes_.data() + visible_.size() * skin_.size());
            visible_.push_back(figure);
        }
    }

    const Vec4* pose_at(std::size_t figure, std::size_t tick) {
        tuned::SampledPose* scratch = &first_;
        if (!kept_.empty()) {
            KeptPose& kept = kept_[2 * figure + tick % 2];
            scratch = &kept.scratch;
            if (std::exchange(kept.tick, tick) == tick) {
                return scratch->pose.data();
            }
        }
        blend(input_.figures[figure], times_[tick % 2].data(), *scratch);
        return scratch->pose.data();
    }

    void blend(const BaselineFigure& figure, const double* times, tuned::SampledPose& result) {
        Vec4* pose = sample(figure.averaged.front(), times, result);
        float total = figure.averaged.front().weight;
        for (const BaselineLayer& layer : std::span(figure.averaged).subspan(1)) {
            total += layer.weight;
            tuned::mix<Method>(pose, sample(layer, times, second_), layer.weight / total,
                               result.pose);
            result.clip = nullptr;
        }
        for (const auto& [layer, joints] : figure.overlays) {
            const Vec4* over = sample(layer, times, second_);
            for (const auto& [joint, weight] : joints) {
                Vec4* local = pose + 3 * joint;
                tuned::mix<Method>(local, over + 3 * joint, weight, {local, 3});
            }
            result.clip = nullptr;
        }
    }

    Vec4* sample(const BaselineLayer& layer, const double* times,
                 tuned::SampledPose& scratch) const {
        return scratch.sample<Method>(clips_[layer.clip],
                                      static_cast<float>(layer.start + times[layer.clock]));
    }

    const CharacterInput& input_;
    tuned::PlainSkeleton skeleton_;
    tuned::PlainSkin skin_;
    std::deque<tuned::PlainClip> clips_;  // Poses point to them.
    TickClock clock_;

    // As of the last even tick, and the last odd one.
    std::array<std::vector<double>, 2> times_;

    std::vector<KeptPose> kept_;  // Two for each figure, if there are ticks.
    tuned::SampledPose first_;
    tuned::SampledPose second_;
    tuned::Pose between_;

    std::vector<std::uint32_t> visible_;
    bench::HugeVector<bench::Rows> palettes_;
};

}  // namespace

std::unique_ptr<Contender> make_character_baseline(Turn turn, const CharacterInput& input) {
    if (turn == Turn::slerp) {
        return std::make_unique<CharacterBaseline<Turn::slerp>>(input);
    }
    return std::make_unique<CharacterBaseline<Turn::nlerp>>(input);
}

}  // namespace demo
