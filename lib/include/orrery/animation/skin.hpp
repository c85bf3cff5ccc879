#pragma once

#include <orrery/animation/skeleton.hpp>
#include <orrery/detail/export.hpp>
#include <orrery/detail/fallible.hpp>
#include <orrery/detail/glm_bridge.hpp>
#include <orrery/result.hpp>
#include <orrery/strided.hpp>

#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>
#include <string>

namespace orrery {

class Skin;

namespace detail {

struct SkinData;

/// `inverse_binds` is a run of `Matrix4`.
ORRERY_ANIMATION_API Result<Skin> make_skin(std::span<const std::uint32_t> joints,
                                            const Values& inverse_binds) noexcept;

}  // namespace detail

/// The joints that move a mesh, for `Rig::write_palettes`: entry i of a palette is the world of
/// joint `joints()[i]` times inverse bind matrix i. It never changes. Copies are cheap and share
/// their data, between threads too.
class Skin : public detail::Fallible {
public:
    /// A skin with no joints.
    Skin() = default;

    /// `joints` are positions in a skeleton, in any order, and may repeat. If `inverse_binds` is
    /// empty, every matrix is identity; matrices beyond the number of joints are ignored. Fails on
    /// too few matrices. Also fails, naming the joint, on a matrix that is not finite or whose last
    /// row is more than 1e-3 from (0, 0, 0, 1).
    static Result<Skin> create(std::span<const std::uint32_t> joints,
                               Strided<glm::mat4> inverse_binds = {}) {
        return detail::make_skin(joints, detail::plain(inverse_binds));
    }

    /// The number of matrices in a palette.
    std::size_t joint_count() const { return joints().size(); }
    ORRERY_ANIMATION_API std::span<const std::uint32_t> joints() const noexcept;

    /// The inverse bind matrix of an entry. Identity for one that is out of range.
    glm::mat4 inverse_bind(std::size_t entry) const {
        return detail::to_glm(plain_inverse_bind(entry));
    }

    /// These are as a `Clip`'s.
    ORRERY_ANIMATION_API Result<Skin> named_after(const Skeleton& skeleton) const noexcept;
    ORRERY_ANIMATION_API Skeleton skeleton() const noexcept;

    /// The skin whose entries follow the joints of the same names in `skeleton`. It matches and
    /// fails as `Clip::bound_to` does. The entries keep their order, so the mesh needs no change.
    /// One whose joint is missing moves as if that were there and in its rest pose, with its
    /// nearest ancestor that has a match, or else with the skeleton's first root.
    ORRERY_ANIMATION_API Result<Skin> bound_to(const Skeleton& skeleton) const noexcept;

    /// The names of the joints that `bound_to` found missing when it made this skin.
    ORRERY_ANIMATION_API std::span<const std::string> unmatched() const noexcept;

private:
    friend struct detail::Assets;
    friend struct detail::PlainCalls;

    ORRERY_ANIMATION_API detail::Matrix4 plain_inverse_bind(std::size_t entry) const noexcept;

    std::shared_ptr<const detail::SkinData> data_;
};

}  // namespace orrery
