#include "characters/character.hpp"

#include "suite/loaded_scene.hpp"

#include <utility>

namespace bench {
namespace {

// A skin does not show them, but they are the palette of an instance whose worlds are identity.
std::vector<Matrix> inverse_binds(const orrery::Skeleton& skeleton, const orrery::Skin& skin) {
    const std::vector<orrery::Transform> identities(skeleton.joint_count());
    orrery::Hierarchy scene;
    orrery::Rig rig(value_of(orrery::Skeleton::create(skeleton.parents(), identities)));
    const orrery::Instance instance = rig.spawn(scene);
    std::vector<Matrix> palette(skin.joint_count());
    require(rig.write_palettes(scene, skin, {&instance, 1},
                               {.bytes = std::as_writable_bytes(std::span(palette))}));
    return palette;
}

KeyedTrack keyed_track(const orrery::Track& track) {
    return {track.joint, static_cast<KeyedTrack::Property>(track.property),
            static_cast<KeyedTrack::Interpolation>(track.interpolation), track.times, track.values};
}

}  // namespace

Character::Character(orrery::Skeleton joints, orrery::Skin binding,
                     const std::vector<std::vector<orrery::Track>>& clip_tracks)
    : skeleton(std::move(joints)), skin(std::move(binding)) {
    data.parents.assign(skeleton.parents().begin(), skeleton.parents().end());
    for (std::size_t joint = 0; joint < skeleton.joint_count(); ++joint) {
        data.rest.push_back(plain_local(skeleton.rest(joint)));
    }
    data.skin_joints.assign(skin.joints().begin(), skin.joints().end());
    data.inverse_binds = inverse_binds(skeleton, skin);
    for (const std::vector<orrery::Track>& tracks : clip_tracks) {
        clips.push_back(value_of(orrery::Clip::create(tracks)));
        std::vector<KeyedTrack>& copies = data.clips.emplace_back();
        for (const orrery::Track& track : tracks) {
            copies.push_back(keyed_track(track));
        }
    }
}

}  // namespace bench
