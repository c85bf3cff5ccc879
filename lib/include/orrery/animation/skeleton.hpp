#pragma once

#include <orrery/detail/export.hpp>
#include <orrery/detail/glm_bridge.hpp>
#include <orrery/result.hpp>
#include <orrery/strided.hpp>
#include <orrery/transform.hpp>

#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>

namespace orrery {

class Skeleton;

namespace detail {

struct Assets;
struct SkeletonData;

/// `rest` has `Channel::transform` or `Channel::matrix`.
ORRERY_ANIMATION_API Result<Skeleton> make_skeleton(std::span<const std::uint32_t> parents,
                                                    const Values& rest) noexcept;

}  // namespace detail

/// The joints of a character, or of any other tree to animate, and their locals in the rest pose.
/// It never changes. Copies are cheap and share their data, between threads too.
class Skeleton {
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

private:
    friend struct detail::Assets;

    ORRERY_ANIMATION_API detail::Trs plain_rest(std::size_t joint) const noexcept;

    std::shared_ptr<const detail::SkeletonData> data_;
};

}  // namespace orrery
