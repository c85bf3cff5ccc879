#pragma once

#include <orrery/detail/export.hpp>
#include <orrery/detail/fallible.hpp>
#include <orrery/detail/glm_bridge.hpp>
#include <orrery/result.hpp>
#include <orrery/strided.hpp>
#include <orrery/transform.hpp>

#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace orrery {

class Skeleton;

namespace detail {

struct Assets;
struct PlainCalls;
struct SkeletonData;

/// `rest` has `Channel::transform` or `Channel::matrix`.
ORRERY_ANIMATION_API Result<Skeleton> make_skeleton(std::span<const std::uint32_t> parents,
                                                    const Values& rest) noexcept;

}  // namespace detail

/// What a skeleton knows of a scalar curve that its clips may key.
struct CurveInfo {
    std::string name{};
    float rest = 0;                        ///< Its value where no clip keys it.
    std::optional<std::uint32_t> joint{};  ///< What it belongs to, as a morph weight to a mesh.
};

/// The joints of a character, or of any other tree to animate, and their locals in the rest pose.
/// It never changes. Copies are cheap and share their data, between threads too.
class Skeleton : public detail::Fallible {
public:
    /// A skeleton with no joints.
    Skeleton() = default;

    /// `parents[i]` is the position of joint i's parent, before or after it, or `no_parent`, which
    /// any number of joints may have. Fails, naming the joint, on a parent that is out of range, a
    /// cycle, or a local that a `Hierarchy` would refuse.
    static Result<Skeleton> create(std::span<const std::uint32_t> parents,
                                   Strided<Transform> rest) {
        return detail::make_skeleton(parents, detail::plain(rest));
    }

    /// The same, from affine matrices. Shear stays with its joint, whatever a clip sets.
    static Result<Skeleton> create(std::span<const std::uint32_t> parents,
                                   Strided<glm::mat4> rest) {
        return detail::make_skeleton(parents, detail::plain(rest));
    }

    std::size_t joint_count() const { return parents().size(); }
    ORRERY_ANIMATION_API std::span<const std::uint32_t> parents() const noexcept;

    /// A joint's local in the rest pose, without shear. Identity for a joint that is out of range.
    Transform rest(std::size_t joint) const { return detail::to_glm(plain_rest(joint)); }

    /// `rest` for every joint. Throws what `std::vector` may.
    std::vector<Transform> rest_pose() const {
        std::vector<Transform> pose(joint_count());
        for (std::size_t joint = 0; joint < pose.size(); ++joint) {
            pose[joint] = rest(joint);
        }
        return pose;
    }

    /// A copy with these names, which may be empty and may repeat. Fails unless there is one for
    /// each joint. A skeleton from a glTF file has the names of its nodes.
    ORRERY_ANIMATION_API Result<Skeleton> with_joint_names(
        std::span<const std::string> names) const noexcept;

    /// Empty for a joint that has none or is out of range. It lives as long as the skeleton's data.
    ORRERY_ANIMATION_API std::string_view joint_name(std::size_t joint) const noexcept;

    /// The first joint with exactly this name, in logarithmic time. An empty name finds none.
    ORRERY_ANIMATION_API std::optional<std::uint32_t> find_joint(
        std::string_view name) const noexcept;

    /// A copy that lists these curves, by `Curve::number`. A curve that is not listed has no name,
    /// and rests at 0. Fails, naming the curve, on a rest value that is not finite or a joint that
    /// is out of range; and on a skeleton with no joints.
    ORRERY_ANIMATION_API Result<Skeleton> with_curves(
        std::span<const CurveInfo> curves) const noexcept;

    ORRERY_ANIMATION_API std::span<const CurveInfo> curves() const noexcept;

    /// As `find_joint`, for the number of a curve.
    ORRERY_ANIMATION_API std::optional<std::uint32_t> find_curve(
        std::string_view name) const noexcept;

private:
    friend struct detail::Assets;
    friend struct detail::PlainCalls;

    ORRERY_ANIMATION_API detail::Trs plain_rest(std::size_t joint) const noexcept;

    std::shared_ptr<const detail::SkeletonData> data_;
};

}  // namespace orrery
