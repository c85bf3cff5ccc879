#include "scenes/crowd/block_cast.hpp"

#include <algorithm>

namespace demo {
namespace {

constexpr std::uint32_t outfit_count = 512, empty_handed = 360;
constexpr std::array stream_shirts{rgb(0xE5412D), rgb(0x2F7FE0)};
constexpr std::array supporters_shirts{rgb(0x2F5FB0), rgb(0x3F8FD2)};
/// What those in the stands hold up as the wave passes.
constexpr Block card{{0, 1.96F, -0.1F}, {0.8F, 0.55F, 0.08F}, rgb(0xFFD21F), body::chest};

/// The least height in pixels for each level of detail but the last.
constexpr std::array<float, detail_count - 1> detail_pixels{130, 76, 44, 22};

std::size_t detail_at(float pixels) {
    return static_cast<std::size_t>(std::count_if(detail_pixels.begin(), detail_pixels.end(),
                                                  [&](float least) { return pixels < least; }));
}

}  // namespace

BlockCast::BlockCast(SetPiece piece, std::uint64_t seed) : holds_cards_(piece == SetPiece::wave) {
    skeleton = figure_skeleton();
    std::array<std::uint32_t, body::joint_count> joints{};
    std::array<glm::mat4, body::joint_count> inverse_binds{};
    for (std::uint32_t joint = 0; joint < body::joint_count; ++joint) {
        joints[joint] = joint;
        inverse_binds[joint] = orrery::to_matrix({-body::rest_position(joint)});
    }
    skin = built(orrery::Skin::create(joints, orrery::Strided<glm::mat4>(inverse_binds)));
    is_block_figure = true;
    height = body::height;
    // Enough for a balloon above a figure, or a shadow beside it.
    bound = {{0, 0.4F, 0}, 2.6F};

    const std::array<FigureLayers, gesture_count> all = figure_layers();
    for (std::size_t layer = 0; layer <= gaits.size(); ++layer) {
        layers.push_back({.clip = all[0][layer].clip});
    }
    for (const Gait& gait : gaits) {
        strides.push_back({gait.stride, gait.stride / gait.speed});
    }
    for (std::size_t gesture = 0; gesture < gesture_count; ++gesture) {
        gestures_[gesture] = all[gesture].back();
        gestures_[gesture].weight = 1;
    }

    Random random(seed);
    const bool shopping = piece == SetPiece::market || piece == SetPiece::evacuation;
    for (std::size_t i = 0; i < outfit_count; ++i) {
        const std::size_t prop =
            shopping && i >= empty_handed ? 1 + random.below(prop_names.size() - 1) : 0;
        outfits_.push_back(
            make_outfit(random.bits(), static_cast<Prop>(prop),
                        piece == SetPiece::streams ? std::optional(stream_shirts[i % 2])
                        : piece == SetPiece::wave  ? std::optional(supporters_shirts[i % 2])
                                                   : std::nullopt));
        for (std::vector<Block>& level : outfits_.back().levels) {
            for (Block& block : level) {
                block.centre +=
                    block.part != prop_part ? body::rest_position(block.part) : glm::vec3(0);
            }
        }
    }
}

std::uint32_t BlockCast::costume_of(const Agent& agent) const {
    const std::uint32_t any =
        Cast::costume_of(agent) % (agent.mount == Mount::none ? outfit_count : empty_handed);
    return agent.activity == Activity::streaming ? any / 2 * 2 + (agent.side > 0 ? 1 : 0) : any;
}

const orrery::Layer* BlockCast::gesture(const Person& person, const Agent& agent) const {
    const Outfit& outfit = outfits_[person.costume];
    const bool waves =
        agent.mount == Mount::cart_bed ||
        (agent.activity == Activity::resting && std::fmod(agent.patience, 9.0F) < 3 &&
         (agent.identity / 2 + agent.goals_reached) % (agent.stirred > 0 ? 2 : 5) == 0);
    const Gesture chosen = agent.mount == Mount::shoulders                  ? Gesture::ride
                           : agent.mount == Mount::cart_handles             ? Gesture::hold_in_both
                           : outfit.prop == Prop::nothing && agent.cheering ? Gesture::cheer
                           : agent.activity == Activity::watching           ? Gesture::sit
                                                                            : outfit.gesture;
    return chosen != Gesture::wave || waves ? &gestures_[static_cast<std::size_t>(chosen)]
                                            : nullptr;
}

void BlockCast::pose(const PoseRequest& request, Timings& timings) {
    posed.clear();
    for (const Sighting& sighting : request.seen) {
        posed.push_back(request.people[sighting.person].instance);
    }
    std::vector<glm::mat3x4>& palettes = drawn.poses.palettes;
    palettes.resize(posed.size() * body::joint_count);
    {
        const Stopwatch watch(timings.output);
        const orrery::PaletteRequest all{&request.rig,
                                         skin,
                                         posed,
                                         orrery::matrix_buffer(palettes),
                                         {.fraction = request.fraction}};
        poser_.write(request.scene, {&all, 1});
    }

    std::array<glm::mat4, gesture_count> grips{};
    for (std::size_t gesture = 0; gesture < gesture_count; ++gesture) {
        orrery::Transform held = grip(static_cast<Gesture>(gesture));
        held.translation += body::rest_position(body::right_hand);
        grips[gesture] = glm::transpose(orrery::to_matrix(held));
    }
    const glm::mat3x4* palette = palettes.data();
    for (const Sighting& sighting : request.seen) {
        const Outfit& worn = outfits_[request.people[sighting.person].costume];
        const glm::mat4& held = grips[static_cast<std::size_t>(worn.gesture)];
        const auto add = [&](std::vector<PlacedBlock>& list, float pixels) {
            for (const Block& block : worn.levels[detail_at(pixels)]) {
                list.push_back({block.part == prop_part ? held * palette[body::right_hand]
                                                        : palette[block.part],
                                block});
            }
        };
        add(drawn.bodies, sighting.pixels);
        if (holds_cards_ && request.people[sighting.person].gesture ==
                                &gestures_[static_cast<std::size_t>(Gesture::cheer)]) {
            drawn.bodies.push_back({palette[card.part], card});
        }
        if (sighting.casts_shadow) {
            add(drawn.shadows, 0.55F * sighting.pixels);
        }
        palette += body::joint_count;
    }
}

}  // namespace demo
