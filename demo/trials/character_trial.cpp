#include "trials/character_trial.hpp"

#include "framework/scene.hpp"
#include "peers/huge_vector.hpp"
#include "trials/baseline_character.hpp"

#include <orrery/animation/poser.hpp>

#include <orrery/animation/rig.hpp>

#include <algorithm>
#include <cstddef>
#include <utility>

namespace demo {
namespace {

static_assert(sizeof(bench::Local) == sizeof(orrery::Transform) &&
                  offsetof(bench::Local, rotation) == offsetof(orrery::Transform, rotation),
              "Orrery is given the very anchors that the baselines read");

/// A figure between two gaits, whose weights change in each tick.
struct Fading {
    orrery::Instance instance;
    std::vector<float> weights{};
};

class OrreryCharacters final : public Contender {
public:
    OrreryCharacters(const TrialCharacter& character, const TrialSnapshot& snapshot,
                     const CharacterInput& input)
        : character_(character), snapshot_(snapshot), input_(input), rig_(character.skeleton) {}

    void start(std::size_t threads) override {
        hierarchy_.set_threads(threads);
        resize(snapshot_.figures.size());
        paces_.clear();
        fading_.clear();
        for (std::size_t index = 0; index < instances_.size(); ++index) {
            take_on(snapshot_.figures[index], instances_[index]);
        }
        clock_ = input_.clock;
        place_anchors(0);
        run_tick(0, 0);
        run_tick(1, clock_.tick_seconds());
    }

    void run_frame() override {
        clock_.pass_frame([this](std::size_t tick) { run_tick(tick, clock_.tick_seconds()); });
        hierarchy_.update();
        std::optional<float> fraction;
        if (input_.interpolating) {
            fraction = static_cast<float>(clock_.fraction);
            hierarchy_.interpolate(*fraction);
        }
        visible_ = orrery::cull(
            hierarchy_, anchors_, orrery::BoundingSphere{.radius = input_.bound},
            cull_view_of(input_.view_projection, fraction), {.positions = visible_places_});
        seen_.clear();
        for (const std::uint32_t place : visible_.positions) {
            seen_.push_back(instances_[place]);
        }
        const orrery::PaletteRequest request{
            &rig_, character_.skin, seen_, rows_buffer(palettes_), {.fraction = fraction}};
        poser_.write(hierarchy_, {&request, 1});
    }

    FrameOutput output() const override {
        return {visible_.positions,
                std::span(palettes_).first(seen_.size() * character_.skin.joint_count())};
    }

private:
    void resize(std::size_t figures) {
        while (instances_.size() < figures) {
            anchors_.push_back(hierarchy_.create());
            instances_.push_back(snapshot_.figures[instances_.size()].compact
                                     ? rig_.spawn_compact(hierarchy_, anchors_.back())
                                     : rig_.spawn(hierarchy_, anchors_.back()));
        }
        for (; instances_.size() > figures; instances_.pop_back(), anchors_.pop_back()) {
            rig_.despawn(hierarchy_, instances_.back());
            hierarchy_.destroy(anchors_.back());
        }
        visible_places_.resize(figures);
        palettes_.resize(figures * character_.skin.joint_count());
    }

    void take_on(const TrialFigure& figure, orrery::Instance instance) {
        if (figure.compact != rig_.is_compact(instance)) {
            figure.compact ? rig_.compact(hierarchy_, instance) : rig_.expand(hierarchy_, instance);
        }
        rig_.blend(hierarchy_, instance, figure.layers);
        if (figure.changes_pace) {
            paces_.emplace_back(instance, figure.layers.front().speed);
        }
        if (figure.layers.front().weight < 1) {
            Fading& fading = fading_.emplace_back(Fading{instance});
            for (const orrery::Layer& layer : figure.layers) {
                fading.weights.push_back(layer.weight);
            }
        }
    }

    void place_anchors(std::size_t tick) {
        const std::vector<bench::Local>& locals = input_.anchors[tick % 2];
        hierarchy_.set_locals(
            anchors_,
            orrery::Strided<orrery::Transform>(
                reinterpret_cast<const orrery::Transform*>(locals.data()), locals.size()));
    }

    void run_tick(std::size_t tick, double seconds) {
        if (snapshot_.steered) {
            place_anchors(tick);
            for (const auto& [instance, weights] : fading_) {
                rig_.set_weights(hierarchy_, instance, weights);
            }
            hierarchy_.parallel_for(paces_.size(), 128, [&](std::size_t first, std::size_t count) {
                for (const auto& [instance, pace] : std::span(paces_).subspan(first, count)) {
                    rig_.set_speed(hierarchy_, instance, pace);
                }
            });
        }
        rig_.advance(hierarchy_, seconds);
        if (clock_.ticks_per_second != 0) {
            hierarchy_.end_tick();
        }
    }

    const TrialCharacter& character_;
    const TrialSnapshot& snapshot_;
    const CharacterInput& input_;
    orrery::Hierarchy hierarchy_{{.executor = shared_executor}};
    orrery::Rig rig_;
    orrery::Poser poser_;
    std::vector<Fading> fading_;
    TickClock clock_;

    // One of each for each figure.
    std::vector<orrery::Node> anchors_;
    std::vector<orrery::Instance> instances_;
    std::vector<std::pair<orrery::Instance, double>> paces_;
    std::vector<std::uint32_t> visible_places_;

    orrery::Visible visible_;
    std::vector<orrery::Instance> seen_;
    bench::HugeVector<bench::Rows> palettes_;
};

class CharacterTrial final : public Trial {
public:
    CharacterTrial(const TrialCharacter& character, std::function<TrialSnapshot()> take,
                   bench::Turn turn)
        : character_(character), take_(std::move(take)), baseline_(character) {
        orrery = std::make_unique<OrreryCharacters>(character_, snapshot_, baseline_.input());
        plain = make_character_baseline(turn, baseline_.input());
    }

    Work follow(const View& view) override {
        snapshot_ = take_();
        baseline_.follow(snapshot_, view);
        // Two frames cover a whole number of ticks at the usual rates.
        return {.summary = snapshot_.summary,
                .noun = "joints",
                .nodes_if_visible = baseline_.input().parents.size(),
                .frames = snapshot_.ticks_per_second == 0 ? 1 : 2,
                .shortcut = "nlerp, where Orrery gives slerp"};
    }

private:
    TrialCharacter character_;
    std::function<TrialSnapshot()> take_;
    TrialSnapshot snapshot_;
    BaselineCharacter baseline_;
};

}  // namespace

std::unique_ptr<Trial> make_character_trial(const TrialCharacter& character,
                                            std::function<TrialSnapshot()> take, bench::Turn turn) {
    return character.skin.joint_count() != 0
               ? std::make_unique<CharacterTrial>(character, std::move(take), turn)
               : nullptr;
}

}  // namespace demo
