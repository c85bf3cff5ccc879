#include "characters/character.hpp"

#include "suite/loaded_scene.hpp"

#include <bit>
#include <utility>

namespace bench {
namespace {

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
    for (std::size_t entry = 0; entry < skin.joint_count(); ++entry) {
        data.inverse_binds.push_back(std::bit_cast<Matrix>(skin.inverse_bind(entry)));
    }
    for (const std::vector<orrery::Track>& tracks : clip_tracks) {
        clips.push_back(value_of(orrery::Clip::create(tracks)));
        std::vector<KeyedTrack>& copies = data.clips.emplace_back();
        for (const orrery::Track& track : tracks) {
            copies.push_back(keyed_track(track));
        }
    }
}

}  // namespace bench
