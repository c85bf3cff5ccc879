#include "scenes/crowd/character/handheld.hpp"

#include "framework/random.hpp"
#include "scenes/crowd/character/roles.hpp"

#include <algorithm>
#include <map>

namespace demo {

Handheld::Handheld(const ModelParts& model) : model_(model) {
    const orrery::Skeleton skeleton = model.model().skeleton();
    std::map<std::uint32_t, std::vector<const Part*>> by_parent;
    for (const Part& part : model.parts()) {
        const std::uint32_t node = model.meshes()[part.mesh].node;
        // A mesh that carries others is a part of the body.
        if (!part.skinned && model.model().nodes()[node].children.empty()) {
            std::vector<const Part*>& things = by_parent[skeleton.parents()[node]];
            if (things.empty() || things.back()->mesh != part.mesh) {
                things.push_back(&part);
            }
        }
    }
    for (const auto& [parent, things] : by_parent) {
        const std::vector<std::string> words = words_of(skeleton.joint_name(parent));
        if (things.size() > 1 &&
            std::any_of(words.begin(), words.end(), [](const std::string& word) {
                return word == "hand" || word == "handslot" || word == "weapon";
            })) {
            hands_.push_back(things);
        }
    }
}

void Handheld::keep_one_each(std::uint64_t seed, std::span<glm::mat3x4> palette) const {
    Random random(seed);
    for (const std::vector<const Part*>& things : hands_) {
        // The highest draw wins, so a switch changes only those who hold, or would hold, that
        // thing.
        const Part* kept = nullptr;
        float highest = -1;
        for (const Part* thing : things) {
            if (const float draw = random.unit(); model_.shown(*thing) && draw > highest) {
                kept = thing;
                highest = draw;
            }
        }
        for (const Part* thing : things) {
            if (thing != kept) {
                palette[thing->entry] = glm::mat3x4(0);
            }
        }
    }
}

}  // namespace demo
