// Gives a clip names, and binds it by them to another skeleton.
#include <orrery/animation/clip.hpp>

#include "animation/assets/body_map.hpp"
#include "animation/assets/skeleton_data.hpp"

#include <algorithm>
#include <string>

namespace orrery {
namespace detail {
namespace {

/// Fails the build if so few names match that the result would mean nothing.
void check_match(const ClipContent& clip, const Matches& matches, std::size_t joints,
                 std::span<const std::string> missing) {
    const std::size_t keyed = clip.keyed_joints.size(), found = keyed - missing.size();
    const auto taken = static_cast<std::size_t>(std::ranges::count_if(
        matches.joints, [](std::uint32_t joint) { return joint != no_index; }));
    if (2 * found >= keyed || 2 * taken >= joints || found == 0) {
        return;
    }
    std::string text = "only " + std::to_string(found) + " of the clip's " + std::to_string(keyed) +
                       " joints match; the skeleton lacks ";
    constexpr std::size_t most_named = 4;
    for (std::size_t i = 0; i < std::min(missing.size(), most_named); ++i) {
        text += (i == 0 ? "" : ", ") + missing[i];
    }
    fail_build(text + (missing.size() > most_named ? " and others" : ""));
}

void fit_root_motion(RootPath& path, const BodyMap& map, std::uint32_t match) {
    const Double3 start = match != no_index ? map.from[path.joint].world.position : Double3{};
    path.pivot = map.to[match].world.position + (path.pivot - start) * map.scale;
    std::vector<Curve> curves = path.curves.unpack();
    for (Curve& curve : curves) {
        for (float& value : curve.values) {
            value = static_cast<float>(value * (curve.number != RootPath::yaw ? map.scale : 1));
        }
    }
    path.curves = CurveSet(curves);
}

/// Takes the source's tracks, and gives the target's.
std::vector<Track> bind_tracks(const ClipContent& clip, const Matches& matches, bool fit,
                               ClipTraits& traits, bool& resampled) {
    const SkeletonData &from = *Assets::data(clip.skeleton), &to = *Assets::data(traits.skeleton);
    std::vector<Track> tracks = unpack_tracks(clip);
    RootPath* const path = traits.root_motion ? &*traits.root_motion : nullptr;
    const std::uint32_t match = path != nullptr && path->joint < matches.joints.size()
                                    ? matches.joints[path->joint]
                                    : no_index;
    if (fit) {
        const PosedTracks posed(from, tracks);
        const BodyMap map(from, to, matches.joints, posed);
        if (path != nullptr) {
            fit_root_motion(*path, map, match);
        }
        tracks = fit_tracks(map, posed, clip.additive, resampled);
    } else {
        for (Track& track : tracks) {
            track.joint = matches.joints[track.joint];
        }
        std::erase_if(tracks, [](const Track& track) { return track.joint == no_index; });
    }
    if (path != nullptr) {
        path->joint = match != no_index ? match : static_cast<std::uint32_t>(to.first_root);
    }
    return tracks;
}

Clip bind_clip(const ClipContent& clip, const Skeleton& skeleton, const BindOptions& options) {
    const SkeletonData* const from = Assets::data(clip.skeleton);
    const SkeletonData* const to = Assets::data(skeleton);
    check_names("clip", from, to);
    check_pairs(*from, *to, options.pairs);
    const Matches matches = match_names(*from, *to, options.pairs);
    ClipTraits traits = clip;
    traits.skeleton = skeleton;
    traits.unmatched.clear();
    for (const std::uint32_t joint : clip.keyed_joints) {
        if (matches.joints[joint] == no_index) {
            traits.unmatched.push_back(name_or_number(from->joint_names, "joint", joint));
        }
    }
    const bool any_joint = traits.unmatched.size() < clip.keyed_joints.size();
    if (!options.allow_poor_match) {
        check_match(clip, matches, to->parents.size(), traits.unmatched);
    }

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

    if (!any_joint && curves.empty() && !traits.unmatched.empty()) {
        fail_build("the skeleton has none of the clip's names, such as " +
                   traits.unmatched.front());
    }
    bool resampled = false;
    // A clip of curves alone holds no pose.
    std::vector<Track> tracks = bind_tracks(
        clip, matches, options.fit && (!clip.keyed_joints.empty() || clip.curves.count() == 0),
        traits, resampled);
    return repack_clip(std::move(tracks), std::move(traits), resampled);
}

}  // namespace
}  // namespace detail

Result<Clip> Clip::named_after(const Skeleton& skeleton) const noexcept {
    return detail::build_asset<Clip>({this, &skeleton}, [&] {
        if (joint_count() > skeleton.joint_count()) {
            detail::fail_build("the clip needs " + std::to_string(joint_count()) +
                               " joints, but the skeleton has " +
                               std::to_string(skeleton.joint_count()));
        }
        detail::ClipTraits traits = detail::content_of(*this);
        traits.skeleton = skeleton;
        return detail::pack_clip(detail::stored_tracks(detail::content_of(*this)),
                                 std::move(traits));
    });
}

Result<Clip> Clip::bound_to(const Skeleton& skeleton) const noexcept {
    return bound_to(skeleton, {});
}

Result<Clip> Clip::bound_to(const Skeleton& skeleton, const BindOptions& options) const noexcept {
    return detail::build_asset<Clip>({this, &skeleton}, [&] {
        return detail::bind_clip(detail::content_of(*this), skeleton, options);
    });
}

Skeleton Clip::skeleton() const noexcept { return detail::content_of(*this).skeleton; }

std::span<const std::string> Clip::unmatched() const noexcept {
    return detail::content_of(*this).unmatched;
}

}  // namespace orrery
