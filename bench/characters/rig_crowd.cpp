#include "characters/rig_crowd.hpp"

#include "frames/frame.hpp"
#include "suite/loaded_scene.hpp"

#include <array>

namespace bench {

RigCrowd::RigCrowd(const Character& character, std::span<const Local> anchors, InstanceKind kind,
                   const orrery::Options& options)
    : scene(options), rig(character.skeleton, options.allocator), character_(character) {
    const bool compact = kind == InstanceKind::compact;
    const std::size_t count = anchors.size();
    require(scene.reserve(count * (compact ? 1 : 1 + character.skeleton.joint_count())));
    require(compact ? rig.reserve_compact(scene, count, 2) : rig.reserve(scene, count));
    for (const Local& local : anchors) {
        const orrery::Node anchor = scene.create(to_transform(local));
        anchor_nodes.push_back(anchor);
        instances.push_back(compact ? rig.spawn_compact(scene, anchor) : rig.spawn(scene, anchor));
    }
    scene.update();
}

void RigCrowd::play(std::size_t character, const Cue& cue, double fade_seconds) {
    require(rig.play(scene, instances[character], layer(cue, 1), fade_seconds));
}

void RigCrowd::blend(std::size_t character, const Cue& first, const Cue& second, float share) {
    const std::array layers{layer(first, 1 - share), layer(second, share)};
    require(rig.blend(scene, instances[character], layers));
}

void RigCrowd::animate(double seconds, std::span<Rows> palettes) {
    require(rig.advance(scene, seconds));
    scene.update();
    require(rig.write_palettes(scene, character_.skin, instances, rows_buffer(palettes)));
}

orrery::Layer RigCrowd::layer(const Cue& cue, float weight) const {
    return {.clip = character_.clips[cue.clip], .time = cue.time, .weight = weight};
}

}  // namespace bench
