// Binds a skin by its names to another skeleton.
#include <orrery/animation/skin.hpp>

#include "animation/assets/assets.hpp"
#include "animation/assets/skeleton_data.hpp"
#include "animation/assets/skin_data.hpp"

#include <string>

namespace orrery {
namespace detail {
namespace {

/// The joint that an entry follows in place of its own, and where its own would rest in that one.
struct StandIn {
    std::uint32_t joint = no_index;
    Affine offset{};
};

/// By joint of `from`. Only those that have no match are given one.
std::vector<StandIn> find_stand_ins(const SkeletonData& from, const SkeletonData& to,
                                    std::span<const std::uint32_t> matches) {
    const Affine root = to.rest_affine(static_cast<std::uint32_t>(to.first_root));
    const StandIn above_roots{
        static_cast<std::uint32_t>(to.first_root),
        seen_from(root.position, inverse(root.basis).value_or(Basis{}), Affine{})};

    std::vector<StandIn> stand_ins(matches.size());
    for (const std::uint32_t joint : parents_first(from.parents)) {
        if (matches[joint] == no_index) {
            const std::uint32_t parent = from.parents[joint];
            const StandIn above = parent == no_parent           ? above_roots
                                  : matches[parent] != no_index ? StandIn{matches[parent]}
                                                                : stand_ins[parent];
            stand_ins[joint] = {above.joint, above.offset * from.rest_affine(joint)};
        }
    }
    return stand_ins;
}

Skin bind_skin(const Skin& skin, const Skeleton& skeleton) {
    const SkinData* const data = Assets::data(skin);
    const SkeletonData* const from = data != nullptr ? Assets::data(data->skeleton) : nullptr;
    const SkeletonData* const to = Assets::data(skeleton);
    check_names("skin", from, to);
    const std::vector<std::uint32_t> matches = match_names(*from, *to).joints;
    const std::vector<StandIn> stand_ins = find_stand_ins(*from, *to, matches);

    std::vector<std::uint32_t> joints;
    std::vector<Matrix4> inverse_binds;
    std::vector<std::string> unmatched;
    std::vector<bool> reported(matches.size());
    bool any_matched = data->joints.empty();
    for (std::size_t entry = 0; entry < data->joints.size(); ++entry) {
        const std::uint32_t joint = data->joints[entry];
        const Matrix4 given = to_columns(data->inverse_binds[entry]);
        const bool matched = matches[joint] != no_index;
        joints.push_back(matched ? matches[joint] : stand_ins[joint].joint);
        inverse_binds.push_back(matched ? given : narrow(stand_ins[joint].offset * widen(given)));
        any_matched = any_matched || matched;
        if (!matched && !reported[joint]) {
            reported[joint] = true;
            unmatched.push_back(name_or_number(from->joint_names, "joint", joint));
        }
    }
    if (!any_matched) {
        fail_build("the skeleton has none of the skin's names, such as " + unmatched.front());
    }
    return build_skin(
        joints, {Channel::matrix, inverse_binds.data(), inverse_binds.size(), sizeof(Matrix4)},
        skeleton, std::move(unmatched));
}

}  // namespace
}  // namespace detail

Result<Skin> Skin::bound_to(const Skeleton& skeleton) const noexcept {
    return detail::build_asset<Skin>({this, &skeleton},
                                     [&] { return detail::bind_skin(*this, skeleton); });
}

Skeleton Skin::skeleton() const noexcept { return data_ ? data_->skeleton : Skeleton(); }

std::span<const std::string> Skin::unmatched() const noexcept {
    return data_ ? std::span(data_->unmatched) : std::span<const std::string>();
}

}  // namespace orrery
