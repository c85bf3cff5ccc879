#include "trials/character_trial.hpp"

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

/// What steering tells the rig about one figure in each tick.
struct Orders {
    std::array<float, orrery::max_layers> weights{};
    std::array<float, orrery::max_layers> speeds{};  ///< 0 for a layer whose speed is never set.
    std::uint8_t layers = 0;
    bool fading = false;  ///< Only then do its weights change.

    explicit Orders(std::span<const orrery::Layer> playing) {
        for (const orrery::Layer& layer : playing) {
            weights[layers] = layer.weight;
            speeds[layers++] =
                layer.synchronized || layer.speed == 1 ? 0 : static_cast<float>(layer.speed);
            fading = fading || (layer.weight > 0 && layer.weight < 1);
        }
    }
};

class OrreryCharacters final : public Contender {
public:
    OrreryCharacters(const TrialCharacter& character, const TrialSnapshot& snapshot,
                     const CharacterInput& input)
        : character_(character),
          snapshot_(snapshot),
          input_(input),
          rig_(character.skeleton),
          palettes_(character.skins.size()) {}

    void start(std::size_t threads) override {
        hierarchy_.set_threads(threads);
        resize(snapshot_.figures.size());
        orders_.clear();
        for (std::size_t figure = 0; figure < instances_.size(); ++figure) {
            rig_.blend(hierarchy_, instances_[figure], snapshot_.figures[figure].layers);
            orders_.emplace_back(snapshot_.figures[figure].layers);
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
        requests_.clear();
        for (std::size_t skin = 0; skin < palettes_.size(); ++skin) {
            requests_.push_back({&rig_,
                                 character_.skins[skin],
                                 seen_,
                                 rows_buffer(palettes_[skin]),
                                 {.fraction = fraction}});
        }
        poser_.write(hierarchy_, requests_);
    }

    FrameOutput output() const override {
        FrameOutput output{visible_.positions, {}};
        for (std::size_t skin = 0; skin < palettes_.size(); ++skin) {
            output.buffers.push_back(
                std::span(palettes_[skin])
                    .first(seen_.size() * character_.skins[skin].joint_count()));
        }
        return output;
    }

private:
    void resize(std::size_t figures) {
        while (instances_.size() < figures) {
            anchors_.push_back(hierarchy_.create());
            instances_.push_back(character_.compact
                                     ? rig_.spawn_compact(hierarchy_, anchors_.back())
                                     : rig_.spawn(hierarchy_, anchors_.back()));
        }
        for (; instances_.size() > figures; instances_.pop_back(), anchors_.pop_back()) {
            rig_.despawn(hierarchy_, instances_.back());
            hierarchy_.destroy(anchors_.back());
        }
        visible_places_.resize(figures);
        for (std::size_t skin = 0; skin < palettes_.size(); ++skin) {
            palettes_[skin].resize(figures * character_.skins[skin].joint_count());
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
        if (clock_.ticks_per_second == 0) {
            rig_.advance(hierarchy_, seconds);
            return;
        }
        place_anchors(tick);
        hierarchy_.parallel_for(orders_.size(), 512, [&](std::size_t first, std::size_t count) {
            for (std::size_t figure = first; figure < first + count; ++figure) {
                give(orders_[figure], instances_[figure]);
            }
        });
        rig_.advance(hierarchy_, seconds);
        hierarchy_.end_tick();
    }

    void give(const Orders& orders, orrery::Instance instance) {
        if (orders.fading) {
            rig_.set_weights(hierarchy_, instance, std::span(orders.weights).first(orders.layers));
        }
        for (std::size_t layer = 0; layer < orders.layers; ++layer) {
            if (orders.speeds[layer] != 0) {
                rig_.set_speed(hierarchy_, instance, orders.speeds[layer], layer);
            }
        }
    }

    const TrialCharacter& character_;
    const TrialSnapshot& snapshot_;
    const CharacterInput& input_;
    orrery::Hierarchy hierarchy_;
    orrery::Rig rig_;
    orrery::Poser poser_;
    std::vector<orrery::PaletteRequest> requests_;
    TickClock clock_;

    // One of each for each figure.
    std::vector<orrery::Node> anchors_;
    std::vector<orrery::Instance> instances_;
    std::vector<Orders> orders_;
    std::vector<std::uint32_t> visible_places_;

    orrery::Visible visible_;
    std::vector<orrery::Instance> seen_;
    std::vector<std::vector<bench::Rows>> palettes_;  ///< By skin.
};

class CharacterTrial final : public Trial {
public:
    CharacterTrial(const TrialCharacter& character, std::size_t stride, TakeSnapshot take,
                   bench::Turn turn)
        : character_(character), stride_(stride), take_(std::move(take)), baseline_(character) {
        orrery = std::make_unique<OrreryCharacters>(character_, snapshot_, baseline_.input());
        plain = make_character_baseline(Baseline::plain, turn, baseline_.input());
        textbook = make_character_baseline(Baseline::textbook, turn, baseline_.input());
    }

    Work follow(const View& view) override {
        snapshot_ = take_(stride_);
        baseline_.follow(snapshot_, view);
        // Two frames cover a whole number of ticks at the usual rates.
        return {.summary = snapshot_.summary,
                .fixed_nodes = snapshot_.figures.size(),
                .nodes_if_visible = baseline_.input().parents.size(),
                .frames = snapshot_.ticks_per_second == 0 ? 1 : 2,
                .shortcut = "nlerp, where Orrery gives slerp"};
    }

private:
    TrialCharacter character_;
    std::size_t stride_;
    TakeSnapshot take_;
    TrialSnapshot snapshot_;
    BaselineCharacter baseline_;
};

}  // namespace

std::unique_ptr<Trial> make_character_trial(const TrialCharacter& character, std::size_t figures,
                                            TakeSnapshot take, bench::Turn turn) {
    const std::size_t joints = character.skeleton.joint_count();
    std::size_t matrices = 0;
    for (const orrery::Skin& skin : character.skins) {
        matrices += skin.joint_count();
    }
    if (matrices == 0 || joints > most_trial_skeleton || matrices > most_trial_joints) {
        return nullptr;
    }
    const std::size_t most_figures = most_trial_joints / std::max(joints, matrices);
    const std::size_t stride =
        std::max<std::size_t>((figures + most_figures - 1) / most_figures, 1);
    return std::make_unique<CharacterTrial>(character, stride, std::move(take), turn);
}

}  // namespace demo
