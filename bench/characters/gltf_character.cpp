#include "characters/character.hpp"
#include "suite/loaded_scene.hpp"

#ifdef ORRERY_BENCH_GLTF
#include <orrery/gltf.hpp>
#endif

#include <numeric>
#include <stdexcept>

namespace bench {

#ifdef ORRERY_BENCH_GLTF

namespace {

// A name wins over a number.
std::size_t chosen_clip(const orrery::gltf::Model& model, const CharacterFile& file) {
    if (const auto named = model.find_animation(file.clip); named && !file.clip.empty()) {
        return *named;
    }
    const auto animations = model.animations();
    std::string names;
    for (std::size_t index = 0; index < animations.size(); ++index) {
        names += "\n  " + std::to_string(index) + ' ' + animations[index].name;
        if (file.clip.empty() ? animations[index].clip.duration() > 0
                              : file.clip == std::to_string(index)) {
            return index;
        }
    }
    throw std::invalid_argument(
        file.path.string() + " has no animation " +
        (file.clip.empty() ? "that moves a node" : file.clip + " among:" + names));
}

orrery::Skin largest_skin(const orrery::gltf::Model& model) {
    orrery::Skin largest;
    for (const orrery::gltf::SkinInfo& entry : model.skins()) {
        if (entry.skin.joint_count() > largest.joint_count()) {
            largest = entry.skin;
        }
    }
    if (largest.joint_count() != 0) {
        return largest;
    }
    std::vector<std::uint32_t> joints(model.nodes().size());
    std::iota(joints.begin(), joints.end(), 0);
    return value_of(orrery::Skin::create(joints));
}

}  // namespace

Character load_character(const CharacterFile& file) {
    namespace gltf = orrery::gltf;
    const gltf::Model model = value_of(gltf::load(file.path, {.meshes = gltf::Need::skip}));
    const auto animations = model.animations();
    const std::size_t first = chosen_clip(model, file);
    if (animations[first].clip.duration() == 0) {
        throw std::invalid_argument(file.path.string() + ": the animation " + file.clip +
                                    " has no length");
    }
    std::vector<std::vector<orrery::Track>> clips;
    for (std::size_t step = 0; step < animations.size() && clips.size() < mixed_clips; ++step) {
        const gltf::AnimationInfo& animation = animations[(first + step) % animations.size()];
        if (animation.clip.duration() > 0) {
            clips.push_back(value_of(animation.clip.tracks()));
        }
    }
    return {model.skeleton(), largest_skin(model), clips};
}

#else

Character load_character(const CharacterFile& /*file*/) {
    throw std::invalid_argument("--character needs a build with ORRERY_BUILD_GLTF");
}

#endif

}  // namespace bench
