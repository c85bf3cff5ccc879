#include <orrery/animation/skin.hpp>

#include "animation/assets/assets.hpp"
#include "animation/assets/skin_data.hpp"

#include <algorithm>
#include <numeric>
#include <string>

namespace orrery {
namespace detail {
namespace {

Skin share_skin(SkinData given) {
    const auto skin = std::make_shared<SkinData>(std::move(given));
    const std::vector<std::uint32_t>& joints = skin->joints;
    skin->by_joint.resize(joints.size());
    std::iota(skin->by_joint.begin(), skin->by_joint.end(), 0U);
    std::stable_sort(skin->by_joint.begin(), skin->by_joint.end(),
                     [&](std::uint32_t a, std::uint32_t b) { return joints[a] < joints[b]; });
    if (skin->joints_needed <= max_compact_joints) {
        skin->first_entries.assign(skin->joints_needed, SkinEntries::none);
        skin->next_entries.resize(joints.size());
        for (auto entry = static_cast<std::uint32_t>(joints.size()); entry-- > 0;) {
            skin->next_entries[entry] = std::exchange(skin->first_entries[joints[entry]], entry);
        }
    }
    skin->entries = {joints, skin->inverse_binds.data(), skin->first_entries,
                     skin->next_entries.data()};
    if (const SkeletonData* skeleton = Assets::data(skin->skeleton);
        skeleton != nullptr && skeleton->parents.size() <= max_compact_joints) {
        skin->needed = needed_joints(*skin, *skeleton);
    }
    return Assets::share<Skin>(skin);
}

}  // namespace

Skin build_skin(std::span<const std::uint32_t> joints, const Values& inverse_binds,
                const Skeleton& skeleton, std::vector<std::string> unmatched) {
    if (inverse_binds.count != 0 && inverse_binds.count < joints.size()) {
        fail_build("the skin has " + std::to_string(joints.size()) +
                   " joints, but inverse bind matrices for only " +
                   std::to_string(inverse_binds.count));
    }
    SkinData skin;
    skin.skeleton = skeleton;
    skin.unmatched = std::move(unmatched);
    skin.joints.assign(joints.begin(), joints.end());
    skin.inverse_binds.reserve(joints.size());
    for (std::size_t i = 0; i < joints.size(); ++i) {
        const auto fail = [&](const char* fault) {
            fail_build("entry " + std::to_string(i) + " (joint " + std::to_string(joints[i]) +
                       "): " + fault);
        };
        const Matrix4 matrix =
            inverse_binds.count == 0 ? Matrix4{} : read<Matrix4>(address(inverse_binds, i));
        if (joints[i] >= max_nodes) {
            fail("no skeleton has so many joints");
        }
        if (!finite(matrix)) {
            fail("its inverse bind matrix is not finite");
        }
        if (!nearly_affine(matrix, exported_affine_tolerance)) {
            fail("the last row of its inverse bind matrix is not (0, 0, 0, 1)");
        }
        skin.inverse_binds.push_back(from_columns(matrix));
        skin.joints_needed = std::max<std::size_t>(skin.joints_needed, joints[i] + 1);
    }
    return share_skin(std::move(skin));
}

JointMask needed_joints(const SkinData& skin, const SkeletonData& skeleton) {
    JointMask needed{};
    for (const std::uint32_t joint : skin.joints) {
        skeleton.add_with_ancestors(joint, needed.data());
    }
    return needed;
}

Result<Skin> make_skin(std::span<const std::uint32_t> joints, const Values& inverse_binds,
                       const Skeleton& skeleton, std::vector<std::string> unmatched) noexcept {
    return build_asset<Skin>(
        {}, [&] { return build_skin(joints, inverse_binds, skeleton, std::move(unmatched)); });
}

Result<Skin> make_skin(std::span<const std::uint32_t> joints,
                       const Values& inverse_binds) noexcept {
    return make_skin(joints, inverse_binds, {}, {});
}

}  // namespace detail

std::span<const std::uint32_t> Skin::joints() const noexcept {
    return data_ ? std::span(data_->joints) : std::span<const std::uint32_t>();
}

Result<Skin> Skin::named_after(const Skeleton& skeleton) const noexcept {
    return detail::build_asset<Skin>({this, &skeleton}, [&] {
        detail::SkinData skin = data_ ? *data_ : detail::SkinData();
        if (skin.joints_needed > skeleton.joint_count()) {
            detail::fail_build("the skin needs " + std::to_string(skin.joints_needed) +
                               " joints, but the skeleton has " +
                               std::to_string(skeleton.joint_count()));
        }
        skin.skeleton = skeleton;
        return detail::share_skin(std::move(skin));
    });
}

detail::Matrix4 Skin::plain_inverse_bind(std::size_t entry) const noexcept {
    return entry < joint_count() ? detail::to_columns(data_->inverse_binds[entry])
                                 : detail::Matrix4{};
}

}  // namespace orrery
