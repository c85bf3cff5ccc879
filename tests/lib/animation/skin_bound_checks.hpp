// Skins a mesh with a rig's own palettes, to see how far it really goes.
#pragma once

#include "shapes/random.hpp"
#include "support/catch.hpp"

#include <orrery/animation.hpp>

#include <vector>

namespace orrery::animation_test {

/// The box round a mesh in all the poses that it has been given.
class PosedMesh {
public:
    /// It looks at every `step`th vertex, and at others in each pose.
    PosedMesh(const Skeleton& skeleton, const Skin& skin, std::span<const SkinnedVertices> mesh,
              std::size_t step = 1)
        : rig_(skeleton), hero_(rig_.spawn(scene_)), skin_(skin), mesh_(mesh), step_(step) {
        measure({});
    }

    /// At evenly spaced times from its start to its end.
    void play_through(const Clip& clip, int times) {
        for (int i = 0; i < times; ++i) {
            const double time = clip.duration() * i / (times - 1);
            REQUIRE(rig_.play(scene_, hero_, {.clip = clip, .time = time, .wrap = Wrap::clamp}));
            REQUIRE(rig_.advance(scene_, 0));
            measure({});
        }
    }

    /// Random blends, with joint weights, that fade into each other and are seen between ticks.
    void blend_at_random(std::span<const Clip> clips, shapes::Random& random, int blends) {
        for (int blend = 0; blend < blends; ++blend) {
            std::vector<Layer> layers(1 + random.below(3));
            for (Layer& layer : layers) {
                layer.clip = clips[random.below(clips.size())];
                layer.time = random.between(0, 1) * layer.clip.duration();
                layer.weight = random.between(0, 1.5F);
            }
            std::vector<float> mask(rig_.skeleton().joint_count());
            for (float& weight : mask) {
                weight = static_cast<float>(random.below(3)) / 2;
            }
            if (layers.size() > 1 && random.below(2) == 0) {
                layers.back().joint_weights = *JointWeights::create(mask);
            }
            REQUIRE(rig_.blend(scene_, hero_, layers, random.below(2) * 0.4));
            for (std::uint32_t ticks = 1 + random.below(4); ticks > 0; --ticks) {
                REQUIRE(rig_.advance(scene_, random.between(0, 0.4F)));
                REQUIRE(scene_.end_tick());
                measure({});
                measure({.fraction = random.between(0, 1)});
            }
        }
    }

    bool lies_in(const BoundingBox& box) const {
        return glm::all(glm::lessThanEqual(box.min, reached.min)) &&
               glm::all(glm::lessThanEqual(reached.max, box.max));
    }

    /// The diagonal of `box` over that of `reached`.
    float looseness(const BoundingBox& box) const {
        return glm::distance(box.min, box.max) / glm::distance(reached.min, reached.max);
    }

    BoundingBox reached{glm::vec3(1e30F), glm::vec3(-1e30F)};

private:
    void measure(const PaletteView& view) {
        scene_.update();
        std::vector<glm::mat4> palette(skin_.joint_count());
        REQUIRE(rig_.write_palettes(scene_, skin_, {&hero_, 1}, matrix_buffer(palette), view));
        ++poses_;
        for (const SkinnedVertices& part : mesh_) {
            for (std::size_t vertex = poses_ % step_; vertex < part.positions.size();
                 vertex += step_) {
                const auto& [x, y, z] = part.positions[vertex];
                const glm::vec4 point(x, y, z, 1);
                const bool rigid = part.joints.size() == 0;
                glm::vec4 place = rigid ? palette[part.rigid_entry] * point : glm::vec4(0);
                for (std::size_t i = 0; i < 4 && !rigid; ++i) {
                    place += palette[part.joints[vertex][i]] * point * part.weights[vertex][i];
                }
                reached = {glm::min(reached.min, glm::vec3(place)),
                           glm::max(reached.max, glm::vec3(place))};
            }
        }
    }

    Hierarchy scene_;
    Rig rig_;
    Instance hero_;
    Skin skin_;
    std::span<const SkinnedVertices> mesh_;
    std::size_t step_, poses_ = 0;
};

}  // namespace orrery::animation_test
