#include "scenes/viewer/humanoid_names.hpp"

#include <algorithm>
#include <map>
#include <regex>
#include <string>

namespace demo {
namespace {

/// Each part of a body, and what else rigs call it. A later rule sees what an earlier one has left.
const std::pair<const char*, const char*> spellings[] = {
    {"", R"(^.*[:|]|^mixamorig\d*_?|^def-|^bip\d* )"},
    {"$2<$1>", R"(^(l|r)(?:eft|ight|[-_. ])[-_. ]?(.*))"},
    {"$1<$2>", R"((.*)[-_. ](l|r)(?:eft|ight)?$)"},
    {"", R"([-_. ]|0+(?=\d))"},
    {"hips", "^(pelvis|hip)$"},
    {"neck", "^neck1$"},
    {"shoulder", "^clavicle(?=<)"},
    {"upperarm", "^arm(?=<)"},
    {"forearm", "^lowerarm(?=<)"},
    {"thigh", "^(upperleg|upleg)(?=<)"},
    {"shin", "^(calf|lowerleg|leg)(?=<)"},
    {"toe", "^(toes|toebase|ball)(?=<)"},
    {"", "^(f|hand)(?=thumb|index|middle|ring|pinky)"},
};

/// The joint for each part. The spine's joints are named for their places between hips and arms.
std::map<std::string, std::uint32_t> parts_of(const orrery::Skeleton& skeleton) {
    std::vector<std::string> names;
    for (std::uint32_t joint = 0; joint < skeleton.joint_count(); ++joint) {
        // No part has a longer name, and `std::regex` takes stack for each letter.
        std::string& name = names.emplace_back(skeleton.joint_name(joint).substr(0, 100));
        std::ranges::transform(name, name.begin(), [](char letter) {
            return letter >= 'A' && letter <= 'Z' ? static_cast<char>(letter - 'A' + 'a') : letter;
        });
    }
    for (const auto& [meaning, spelling] : spellings) {
        const std::regex pattern(spelling);
        std::ranges::for_each(names, [&, to = meaning](std::string& name) {
            name = regex_replace(name, pattern, to);
        });
    }
    std::map<std::string, std::uint32_t> parts;
    for (std::uint32_t joint = 0; joint < names.size(); ++joint) {
        parts.try_emplace(names[joint], joint);
    }
    parts.erase("");
    for (const char* const needed :
         {"hips", "upperarm<l>", "upperarm<r>", "thigh<l>", "thigh<r>"}) {
        if (!parts.contains(needed)) {
            return {};
        }
    }
    std::vector<std::uint32_t> spine;
    for (std::uint32_t joint =
             skeleton
                 .parents()[parts[parts.contains("shoulder<l>") ? "shoulder<l>" : "upperarm<l>"]];
         joint != parts["hips"] && joint != orrery::no_parent; joint = skeleton.parents()[joint]) {
        parts.erase(names[joint]);
        spine.push_back(joint);
    }
    for (std::size_t i = 0; i < spine.size(); ++i) {
        parts[i == 0 ? "the chest" : "spine " + std::to_string(spine.size() - i)] = spine[i];
    }
    return parts;
}

}  // namespace

std::vector<orrery::NamePair> pair_humanoids(const orrery::Skeleton& from,
                                             const orrery::Skeleton& to) {
    const std::map<std::string, std::uint32_t> targets = parts_of(to);
    std::vector<orrery::NamePair> pairs;
    for (const auto& [part, joint] : parts_of(from)) {
        if (const auto match = targets.find(part); match != targets.end()) {
            pairs.push_back({from.joint_name(joint), to.joint_name(match->second)});
        }
    }
    return pairs;
}

}  // namespace demo
