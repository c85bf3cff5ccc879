#include "animation/assets/fit.hpp"

#include "animation/assets/clip_data.hpp"
#include "animation/assets/skeleton_data.hpp"
#include "animation/assets/skin_data.hpp"

#include <algorithm>

namespace orrery::detail {
namespace {

bool positions_fit(const NameTable& made_for, const NameTable& used_with,
                   std::span<const std::uint32_t> positions) {
    return made_for.digest() == used_with.digest() || !made_for.has_names() ||
           !used_with.has_names() ||
           std::none_of(positions.begin(), positions.end(), [&](std::uint32_t position) {
               return lies_elsewhere(made_for, used_with, position);
           });
}

}  // namespace

bool names_fit(const Clip& clip, const Skeleton& skeleton) noexcept {
    const ClipData* const data = data_of(clip);
    const SkeletonData* const made_for = data != nullptr ? Assets::data(data->skeleton) : nullptr;
    const SkeletonData* const used_with = Assets::data(skeleton);
    return made_for == used_with || made_for == nullptr || used_with == nullptr ||
           (positions_fit(made_for->joint_names, used_with->joint_names, data->keyed_joints) &&
            positions_fit(made_for->curve_names, used_with->curve_names, data->curves.numbers()));
}

bool names_fit(const Skin& skin, const Skeleton& skeleton) noexcept {
    const SkinData* const data = Assets::data(skin);
    const SkeletonData* const made_for = data != nullptr ? Assets::data(data->skeleton) : nullptr;
    const SkeletonData* const used_with = Assets::data(skeleton);
    return made_for == used_with || made_for == nullptr || used_with == nullptr ||
           positions_fit(made_for->joint_names, used_with->joint_names, data->joints);
}

}  // namespace orrery::detail
