#include <orrery/animation/skin.hpp>

#include "animation/assets.hpp"
#include "animation/skin_data.hpp"

#include <algorithm>
#include <string>

namespace orrery {
namespace detail {
namespace {

void append_inverse_bind(SkinData& skin, const Matrix4& matrix) {
    Lines<4>& rows = skin.rows.emplace_back();
    Lines<4>& columns = skin.columns.emplace_back();
    for (std::size_t column = 0; column < 4; ++column) {
        for (std::size_t row = 0; row < 3; ++row) {
            rows[row][column] = columns[column][row] = matrix.columns[column][row];
        }
    }
    rows[3][3] = columns[3][3] = 1;
}

Result<Skin> build_skin(std::span<const std::uint32_t> joints, const Values& inverse_binds) {
    if (inverse_binds.count != 0 && inverse_binds.count < joints.size()) {
        return Result<Skin>::failure("the skin has " + std::to_string(joints.size()) +
                                     " joints, but inverse bind matrices for only " +
                                     std::to_string(inverse_binds.count));
    }
    SkinData skin;
    skin.joints.assign(joints.begin(), joints.end());
    skin.rows.reserve(joints.size());
    skin.columns.reserve(joints.size());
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
        append_inverse_bind(skin, matrix);
        skin.joints_needed = std::max<std::size_t>(skin.joints_needed, joints[i] + 1);
    }
    return Assets::share<Skin>(std::move(skin));
}

}  // namespace

Result<Skin> make_skin(std::span<const std::uint32_t> joints,
                       const Values& inverse_binds) noexcept {
    return build_asset<Skin>([&] { return build_skin(joints, inverse_binds); });
}

}  // namespace detail

std::span<const std::uint32_t> Skin::joints() const noexcept {
    return data_ ? std::span(data_->joints) : std::span<const std::uint32_t>();
}

}  // namespace orrery
