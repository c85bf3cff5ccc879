#include "scenes/crowd/block_cast.hpp"

#include <algorithm>

namespace demo {
namespace {

constexpr std::size_t outfit_count = 512;

/// The least height in pixels for each level of detail but the last.
constexpr std::array<float, detail_count - 1> detail_pixels{76, 44, 22};

std::size_t detail_at(float pixels) {
    return static_cast<std::size_t>(std::count_if(detail_pixels.begin(), detail_pixels.end(),
                                                  [&](float least) { return pixels < least; }));
}

/// `clip` with a gesture that does not move laid over it for good. One clip is posed several times
/// as fast as a blend.
orrery::Clip with_hold(const orrery::Clip& clip, const orrery::Layer& hold) {
    std::array<orrery::Transform, body::joint_count> held;
    hold.clip.sample(0, held);
    std::vector<orrery::Track> tracks = *clip.tracks();
    for (orrery::Track& track : tracks) {
        if (const float weight = hold.joint_weights.values()[track.joint]; weight > 0) {
            orrery::Track mixed{.joint = track.joint};
            for (std::size_t key = 0; key < track.times.size(); ++key) {
                const float* value = &track.values[4 * key];
                const glm::quat own(value[3], value[0], value[1], value[2]);
                mixed.add_key(track.times[key],
                              glm::slerp(own, held[track.joint].rotation, weight));
            }
            track = mixed;
        }
    }
    return *orrery::Clip::create(tracks);
}

}  // namespace

BlockCast::BlockCast(std::uint64_t seed) {
    skeleton = figure_skeleton();
    for (const Gait& gait : gaits) {
        strides.push_back({gait.stride, gait.stride / gait.speed});
    }
    for (std::size_t gesture = 0; gesture < gesture_count; ++gesture) {
        for (orrery::Layer& layer : std::span(layers_[gesture]).first(gaits.size() + 1)) {
            layer.synchronized = false;
            if (static_cast<Gesture>(gesture) != Gesture::wave) {
                layer.clip = with_hold(layer.clip, layers_[gesture].back());
            }
        }
    }
    height = body::height;
    // Enough for a balloon above a figure, or a shadow beside it.
    bound = {{0, 0.8F, 0}, 3.2F};

    Random random(seed);
    for (std::size_t i = 0; i < outfit_count; ++i) {
        const std::size_t prop = random.chance(0.3F) ? 1 + random.below(prop_names.size() - 1) : 0;
        outfits_.push_back(make_outfit(random.bits(), static_cast<Prop>(prop)));
    }
    for (std::size_t detail = 0; detail < detail_count; ++detail) {
        make_skin(detail);
    }
}

/// A skin without inverse binds, of the joints that carry a block at this detail or a coarser one.
void BlockCast::make_skin(std::size_t detail) {
    std::vector<std::uint32_t> joints;
    for (const Outfit& outfit : outfits_) {
        for (const std::vector<Block>& blocks : std::span(outfit.levels).subspan(detail)) {
            for (const Block& block : blocks) {
                const std::uint32_t joint =
                    block.part == prop_part ? std::uint8_t{body::right_hand} : block.part;
                const auto entry = std::find(joints.begin(), joints.end(), joint) - joints.begin();
                if (entry == std::ssize(joints)) {
                    joints.push_back(joint);
                }
                entries_[detail][block.part] = static_cast<std::uint8_t>(entry);
            }
        }
    }
    batches_[detail].skin = *orrery::Skin::create(joints);
}

std::span<const orrery::Layer> BlockCast::layers(const Person& person) const {
    return layers_[static_cast<std::size_t>(outfit(person).gesture)];
}

/// Of those who carry nothing, some wave during some of their rests.
float BlockCast::gesture(const Person& person, const Agent& agent, float seconds) const {
    if (outfit(person).prop != Prop::nothing) {
        return 0;
    }
    const bool waves = agent.activity == Activity::resting && agent.patience < 4 &&
                       (agent.identity / 2 + agent.goals_reached) % 3 == 0;
    const float weight = person.footwork.weights[strides.size() + 1];
    return std::clamp(weight + (waves ? 3.0F : -3.0F) * seconds, 0.0F, 1.0F);
}

void BlockCast::pose(const PoseRequest& request, Timings& timings) {
    for (PosedBatch& batch : batches_) {
        batch.people.clear();
        batch.instances.clear();
    }
    for (const Sighting& sighting : request.seen) {
        PosedBatch& batch = batches_[detail_at(sighting.pixels)];
        batch.people.push_back(sighting.person);
        batch.instances.push_back(request.people[sighting.person].instance);
    }
    std::array<orrery::PaletteRequest, detail_count> requests;
    for (std::size_t detail = 0; detail < detail_count; ++detail) {
        PosedBatch& batch = batches_[detail];
        palettes_[detail].resize(batch.instances.size() * batch.skin.joint_count());
        batch.palettes = palettes_[detail];
        requests[detail] = {&request.rig,
                            batch.skin,
                            batch.instances,
                            orrery::matrix_buffer(palettes_[detail]),
                            {.fraction = request.fraction}};
    }
    {
        const Stopwatch watch(timings.output);
        poser_.write(request.scene, requests);
    }

    std::array<glm::mat4, gesture_count> grips{};
    for (std::size_t gesture = 0; gesture < gesture_count; ++gesture) {
        grips[gesture] = glm::transpose(orrery::to_matrix(grip(static_cast<Gesture>(gesture))));
    }
    std::array<std::size_t, detail_count> used{};
    for (const Sighting& sighting : request.seen) {
        const Outfit& worn = outfit(request.people[sighting.person]);
        const std::size_t detail = detail_at(sighting.pixels);
        const glm::mat3x4* palette = &batches_[detail].palettes[used[detail]];
        used[detail] += batches_[detail].skin.joint_count();
        const glm::mat4& held = grips[static_cast<std::size_t>(worn.gesture)];
        const auto add = [&](std::vector<PlacedBlock>& list, std::size_t level) {
            for (const Block& block : worn.levels[level]) {
                const glm::mat3x4& joint = palette[entries_[detail][block.part]];
                list.push_back({block.part == prop_part ? held * joint : joint, block});
            }
        };
        add(drawn.bodies, detail);
        if (sighting.casts_shadow) {
            add(drawn.shadows, detail_at(0.55F * sighting.pixels));
        }
    }
}

}  // namespace demo
