#include "scenes/viewer/clip_list.hpp"

#include "scenes/viewer/humanoid_names.hpp"

#include <orrery/gltf/load.hpp>

#include <algorithm>
#include <cctype>
#include <set>
#include <stdexcept>

namespace demo {
namespace {

orrery::Result<orrery::gltf::Model> load_clips(const std::filesystem::path& file) {
    return orrery::gltf::load(file, {.meshes = orrery::gltf::Need::skip,
                                     .skins = orrery::gltf::Need::skip,
                                     .morph_weights = true});
}

/// Two humanoids make a good match, however many fingers and controls only one of them has.
orrery::Result<orrery::Clip> fitted(const orrery::Clip& clip, const orrery::Skeleton& skeleton,
                                    std::span<const orrery::NamePair> pairs) {
    const orrery::Result<orrery::Clip> paired =
        clip.bound_to(skeleton, {.pairs = pairs, .allow_poor_match = !pairs.empty()});
    return paired ? paired : clip.bound_to(skeleton);
}

/// Safe to print.
std::string shown_file_name(const std::filesystem::path& file) {
    std::string name;
    for (const char8_t unit : file.filename().u8string()) {
        name += unit < 0x20 || unit == 0x7F ? '?' : static_cast<char>(unit);
    }
    return name;
}

bool contains_in_any_case(std::string_view text, std::string_view part) {
    const auto same_letter = [](unsigned char one, unsigned char other) {
        return std::tolower(one) == std::tolower(other);
    };
    return part.empty() || std::search(text.begin(), text.end(), part.begin(), part.end(),
                                       same_letter) != text.end();
}

}  // namespace

ClipList::ClipList(const orrery::gltf::Model& model) : skeleton_(model.skeleton()) {
    for (const orrery::gltf::AnimationInfo& animation : model.animations()) {
        entries_.push_back({animation.name, "", animation.clip});
    }
}

void ClipList::borrow(const std::filesystem::path& file, std::vector<std::string>& warnings) {
    const orrery::Result<orrery::gltf::Model> source = load_clips(file);
    if (!source) {
        throw std::runtime_error(source.message());
    }
    const std::string name = shown_file_name(file);
    const std::size_t start = entries_.size();
    std::string refusal;
    std::set<std::string> unmatched;
    const std::vector<orrery::NamePair> pairs = pair_humanoids(source->skeleton(), skeleton_);
    for (const orrery::gltf::AnimationInfo& animation : source->animations()) {
        if (const orrery::Result<orrery::Clip> bound = fitted(animation.clip, skeleton_, pairs)) {
            entries_.push_back({animation.name, name, *bound});
            unmatched.insert(bound->unmatched().begin(), bound->unmatched().end());
        } else {
            refusal = bound.message();
        }
    }
    const std::size_t refused = source->animations().size() - (entries_.size() - start);
    if (entries_.size() == start) {
        throw std::runtime_error(
            name + (refused == 0 ? " has no clips" : " has no clip for this model: " + refusal));
    }
    last_file_start_ = start;
    warnings.insert(warnings.end(), source->warnings().begin(), source->warnings().end());
    if (refused > 0) {
        warnings.push_back(name + ": " + std::to_string(refused) +
                           " of its clips cannot be played: " + refusal);
    }
    if (!unmatched.empty()) {
        warnings.push_back(name + ": the model lacks " + std::to_string(unmatched.size()) +
                           " of the names that its clips move, such as \"" + *unmatched.begin() +
                           '"');
    }
}

orrery::Clip ClipList::clip(std::optional<std::size_t> index) const {
    return index ? entries_[*index].clip : orrery::Clip();
}

std::vector<std::size_t> ClipList::matching(std::string_view text) const {
    std::vector<std::size_t> found;
    for (std::size_t index = 0; index < entries_.size(); ++index) {
        if (contains_in_any_case(entries_[index].name, text) ||
            contains_in_any_case(entries_[index].file, text)) {
            found.push_back(index);
        }
    }
    return found;
}

std::optional<std::size_t> ClipList::opening_clip() const {
    for (const std::string_view word : {"walk", "run", "idle", ""}) {
        for (std::size_t index = last_file_start_; index < entries_.size(); ++index) {
            if (contains_in_any_case(entries_[index].name, word) &&
                entries_[index].clip.duration() > 0) {
                return index;
            }
        }
    }
    return entries_.empty() ? std::nullopt : std::optional(last_file_start_);
}

bool holds_only_clips_for(const std::filesystem::path& file, const orrery::Skeleton& skeleton) {
    const orrery::Result<orrery::gltf::Model> source = load_clips(file);
    const std::vector<orrery::NamePair> pairs = pair_humanoids(source->skeleton(), skeleton);
    const auto binds = [&](const orrery::gltf::AnimationInfo& animation) {
        return static_cast<bool>(fitted(animation.clip, skeleton, pairs));
    };
    return source && source->meshes().empty() &&
           std::any_of(source->animations().begin(), source->animations().end(), binds);
}

}  // namespace demo
