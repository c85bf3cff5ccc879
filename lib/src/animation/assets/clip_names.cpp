// Gives a clip names, and binds it by them to another skeleton.
#include <orrery/animation/clip.hpp>

#include "animation/assets/clip_data.hpp"
#include "animation/assets/skeleton_data.hpp"

#include <algorithm>
#include <string>

namespace orrery {
namespace detail {
namespace {

Result<Clip> bind_clip(const ClipContent& clip, const Skeleton& skeleton) {
    const SkeletonData* const from = Assets::data(clip.skeleton);
    const SkeletonData* const to = Assets::data(skeleton);
    if (!has_names(from) || !has_names(to)) {
        return Result<Clip>::failure(missing_names("clip", from));
    }
    const Matches matches = match_names(*from, *to);
    ClipTraits traits = clip;
    traits.skeleton = skeleton;
    traits.unmatched.clear();
    if (traits.root_motion) {
        std::uint32_t& joint = traits.root_motion->joint;
        const std::uint32_t match =
            joint < matches.joints.size() ? matches.joints[joint] : no_index;
        joint = match != no_index ? match : static_cast<std::uint32_t>(to->first_root);
    }

    for (const std::uint32_t joint : clip.keyed_joints) {
        if (matches.joints[joint] == no_index) {
            traits.unmatched.push_back(name_or_number(from->joint_names, "joint", joint));
        }
    }
    std::vector<Track> tracks = unpack_tracks(clip);
    for (Track& track : tracks) {
        track.joint = matches.joints[track.joint];
    }
    std::erase_if(tracks, [](const Track& track) { return track.joint == no_index; });

    // Where a skeleton lists no curves, their numbers are the caller's own.
    std::vector<Curve> curves = clip.curves.unpack();
    if (!from->curves.empty()) {
        for (Curve& curve : curves) {
            const std::uint32_t number = curve.number;
            curve.number = number < matches.curves.size() ? matches.curves[number] : no_index;
            if (curve.number == no_index) {
                traits.unmatched.push_back(name_or_number(from->curve_names, "curve", number));
            }
        }
        std::erase_if(curves, [](const Curve& curve) { return curve.number == no_index; });
        traits.curves = CurveSet(curves);
    }

    if (tracks.empty() && curves.empty() && !traits.unmatched.empty()) {
        return Result<Clip>::failure("the skeleton has none of the clip's names, such as " +
                                     traits.unmatched.front());
    }
    return repack_clip(std::move(tracks), std::move(traits));
}

}  // namespace
}  // namespace detail

Result<Clip> Clip::named_after(const Skeleton& skeleton) const noexcept {
    return detail::build_asset<Clip>({this, &skeleton}, [&]() -> Result<Clip> {
        if (joint_count() > skeleton.joint_count()) {
            return Result<Clip>::failure("the clip needs " + std::to_string(joint_count()) +
                                         " joints, but the skeleton has " +
                                         std::to_string(skeleton.joint_count()));
        }
        detail::ClipTraits traits = detail::content_of(*this);
        traits.skeleton = skeleton;
        return detail::repack_clip(detail::unpack_tracks(detail::content_of(*this)),
                                   std::move(traits));
    });
}

Result<Clip> Clip::bound_to(const Skeleton& skeleton) const noexcept {
    return detail::build_asset<Clip>(
        {this, &skeleton}, [&] { return detail::bind_clip(detail::content_of(*this), skeleton); });
}

Skeleton Clip::skeleton() const noexcept { return detail::content_of(*this).skeleton; }

std::span<const std::string> Clip::unmatched() const noexcept {
    return detail::content_of(*this).unmatched;
}

}  // namespace orrery
