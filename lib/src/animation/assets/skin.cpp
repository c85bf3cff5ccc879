#include <orrery/animation/skin.hpp>

#include "animation/assets/assets.hpp"
#include "animation/assets/skin_data.hpp"

#include <algorithm>
#include <string>

namespace orrery {
namespace detail {
namespace {

void fill_bind_blocks(SkinData& skin) {
    skin.bind_blocks.resize((skin.joints.size() + block_size - 1) / block_size);
    for (std::size_t lane = 0; lane < skin.bind_blocks.size() * block_size; ++lane) {
        const std::size_t entry = std::min(lane, skin.joints.size() - 1);
        skin.padded_joints.push_back(skin.joints[entry]);
        for (std::size_t number = 0; number < 12; ++number) {
            skin.bind_blocks[lane / block_size].numbers[number / 4][number % 4][lane % block_size] =
                skin.inverse_binds[entry].rows[number / 4][number % 4];
        }
    }
}

void index_by_joint(SkinData& skin) {
    const std::size_t count = skin.joints.size();
    skin.first_entries.resize(skin.joints_needed, SkinEntries::none);
    skin.next_entries.resize(count);

    for (std::size_t entry = count; entry-- > 0;) {
        skin.used[skin.joints[entry]] = true;
        skin.next_entries[entry] = std::exchange(skin.first_entries[skin.joints[entry]],
                                                 static_cast<std::uint32_t>(entry));
    }
}

Result<Skin> build_skin(std::span<const std::uint32_t> joints, const Values& inverse_binds,
                        const Skeleton& skeleton, std::vector<std::string> unmatched) {
    if (inverse_binds.count != 0 && inverse_binds.count < joints.size()) {
        return Result<Skin>::failure("the skin has " + std::to_string(joints.size()) +
                                     " joints, but inverse bind matrices for only " +
                                     std::to_string(inverse_binds.count));
    }
    SkinData skin;
    skin.skeleton = skeleton;
    skin.unmatched = std::move(unmatched);
    skin.joints.assign(joints.begin(), joints.end());
    skin.inverse_binds.reserve(joints.size());
    for (std::size_t i = 0; i < joints.size(); ++i) {
        const auto failure = [&](const char* fault) {
            return Result<Skin>::failure("entry " + std::to_string(i) + " (joint " +
                                         std::to_string(joints[i]) + "): " + fault);
        };
        const Matrix4 matrix =
            inverse_binds.count == 0 ? Matrix4{} : read<Matrix4>(address(inverse_binds, i));
        if (joints[i] >= max_nodes) {
            return failure("no skeleton has so many joints");
        }
        if (!finite(matrix)) {
            return failure("its inverse bind matrix is not finite");
        }
        if (!nearly_affine(matrix, exported_affine_tolerance)) {
            return failure("the last row of its inverse bind matrix is not (0, 0, 0, 1)");
        }
        skin.inverse_binds.push_back(from_columns(matrix));
        skin.joints_needed = std::max<std::size_t>(skin.joints_needed, joints[i] + 1);
    }
    fill_bind_blocks(skin);
    if (skin.joints_needed <= max_compact_joints) {
        index_by_joint(skin);
    }
    return Assets::share<Skin>(std::move(skin));
}

}  // namespace

Result<Skin> make_skin(std::span<const std::uint32_t> joints, const Values& inverse_binds,
                       const Skeleton& skeleton, std::vector<std::string> unmatched) noexcept {
    return build_asset<Skin>(
        [&] { return build_skin(joints, inverse_binds, skeleton, std::move(unmatched)); });
}

Result<Skin> make_skin(std::span<const std::uint32_t> joints,
                       const Values& inverse_binds) noexcept {
    return make_skin(joints, inverse_binds, {}, {});
}

}  // namespace detail

std::span<const std::uint32_t> Skin::joints() const noexcept {
    return data_ ? std::span(data_->joints) : std::span<const std::uint32_t>();
}

detail::Matrix4 Skin::plain_inverse_bind(std::size_t entry) const noexcept {
    return entry < joint_count() ? detail::to_columns(data_->inverse_binds[entry])
                                 : detail::Matrix4{};
}

}  // namespace orrery
