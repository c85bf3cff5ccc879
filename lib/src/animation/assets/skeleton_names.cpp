// The names of a skeleton's joints, and its list of curves.
#include <orrery/animation/skeleton.hpp>

#include "animation/assets/assets.hpp"
#include "animation/assets/skeleton_data.hpp"

#include <string>

namespace orrery {

Result<Skeleton> Skeleton::with_joint_names(std::span<const std::string> names) const noexcept {
    return detail::build_asset<Skeleton>({this}, [&] {
        if (names.size() != joint_count()) {
            detail::fail_build(std::to_string(joint_count()) + " joints, but " +
                               std::to_string(names.size()) + " names");
        }
        if (!data_) {
            return Skeleton();
        }
        detail::SkeletonData skeleton = *data_;
        skeleton.joint_names = detail::NameTable({names.begin(), names.end()});
        return detail::Assets::share<Skeleton>(
            std::make_shared<detail::SkeletonData>(std::move(skeleton)));
    });
}

std::string_view Skeleton::joint_name(std::size_t joint) const noexcept {
    return data_ ? data_->joint_names.at(joint) : std::string_view();
}

std::optional<std::uint32_t> Skeleton::find_joint(std::string_view name) const noexcept {
    return data_ ? data_->joint_names.find(name) : std::nullopt;
}

Result<Skeleton> Skeleton::with_curves(std::span<const CurveInfo> curves) const noexcept {
    return detail::build_asset<Skeleton>({this}, [&] {
        if (!data_) {
            detail::fail_unless(curves.empty(), "the skeleton has no joints");
            return Skeleton();
        }
        detail::fail_unless(curves.size() <= max_nodes, "too many curves");
        detail::SkeletonData skeleton = *data_;
        skeleton.curves.assign(curves.begin(), curves.end());
        skeleton.curve_joints.clear();
        std::vector<std::string> names;
        for (const CurveInfo& curve : curves) {
            if (!detail::finite(curve.rest) || curve.joint.value_or(0) >= joint_count()) {
                detail::fail_build("curve " + std::to_string(names.size()) +
                                   (detail::finite(curve.rest)
                                        ? ": its joint is not in the skeleton"
                                        : ": its rest value is not finite"));
            }
            names.push_back(curve.name);
            skeleton.curve_joints.push_back(curve.joint.value_or(no_parent));
        }
        skeleton.curve_names = detail::NameTable(std::move(names));
        return detail::Assets::share<Skeleton>(
            std::make_shared<detail::SkeletonData>(std::move(skeleton)));
    });
}

std::span<const CurveInfo> Skeleton::curves() const noexcept {
    return data_ ? std::span(data_->curves) : std::span<const CurveInfo>();
}

std::optional<std::uint32_t> Skeleton::find_curve(std::string_view name) const noexcept {
    return data_ ? data_->curve_names.find(name) : std::nullopt;
}

}  // namespace orrery
