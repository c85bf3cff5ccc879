#pragma once

#include <orrery/animation/keys.hpp>
#include <orrery/animation/skeleton.hpp>
#include <orrery/detail/export.hpp>
#include <orrery/detail/fallible.hpp>
#include <orrery/detail/shared_data.hpp>
#include <orrery/result.hpp>
#include <orrery/status.hpp>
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

struct ClipOptions {
    /// A track whose every number stays within this of its first key's is stored as that key alone,
    /// and then costs next to nothing to play. Exporters leave such noise in half of all tracks,
    /// and 1e-5 removes most of it. At 0 a track is folded only if it is constant to rounding:
    /// within a millionth of its first key's largest number, and never by more than 1e-6.
    float tolerance = 0;
};

/// What `Clip::with_root_motion` takes out of a joint. The axes are those of the node that the
/// skeleton stands in, whatever lies between that and the joint.
struct RootMotionOptions {
    std::uint32_t joint = 0;
    bool x = true;
    bool y = false;
    bool z = true;
    bool yaw = false;       ///< The turn about `up`.
    glm::vec3 up{0, 1, 0};  ///< Of any length but zero.

    /// For a loop that is meant to run straight, but whose ends differ a little in their yaw: the
    /// character then sways, and ends each lap with the heading that it had.
    bool close_loop = false;
};

/// A joint of a clip's skeleton, and the one that it is to drive. With no `to` it drives none.
struct NamePair {
    std::string_view from, to;
};

struct BindOptions {
    /// For joints that are named differently. The others still match by their names.
    std::span<const NamePair> pairs{};

    /// Binds even if under half of the clip's joints and under half of the skeleton's match.
    bool allow_poor_match = false;

    /// With false the values stay as they are, as a machine's sliding parts may need.
    bool fit = true;
};

namespace detail {
struct PlainRootMotionOptions {
    std::uint32_t joint;
    bool x, y, z, yaw, close_loop;
    Float3 up;
};
}  // namespace detail

/// An animation that never changes. Copies are cheap and share their keys, between threads too.
///
///     orrery::Track nod{.joint = head, .property = orrery::Property::rotation};
///     nod.add_key(0, glm::angleAxis(0.0F, glm::vec3(1, 0, 0)));
///     nod.add_key(1, glm::angleAxis(0.4F, glm::vec3(1, 0, 0)));
///     const orrery::Result<orrery::Clip> clip = orrery::Clip::create({&nod, 1});
///
/// Until it is `compressed`, keys are kept as floats, and their curves to rounding. Constant tracks
/// cost next to nothing, and those that have the same times are sampled fastest.
///
/// The calls that derive a clip copy its keys, so make them while loading. Each keeps all that it
/// does not speak of: the duration, names, markers, curves, root motion and being additive.
class Clip : public detail::Fallible {
public:
    /// A clip with no tracks. Playing it brings an instance back to its rest pose.
    Clip() = default;

    /// Copies the tracks. Fails, naming the track, if it has no keys, times that decrease, a wrong
    /// number of values, a number that is not finite or a zero rotation, or if another track sets
    /// the same property of the same joint.
    ORRERY_ANIMATION_API static Result<Clip> create(std::span<const Track> tracks) noexcept;

    /// Also fails on a tolerance that is negative or not finite.
    ORRERY_ANIMATION_API static Result<Clip> create(std::span<const Track> tracks,
                                                    const ClipOptions& options) noexcept;

    // ---- Reading

    /// A clip runs from 0 to its last key.
    ORRERY_ANIMATION_API double duration() const noexcept;

    /// The earliest time of any key, which may be negative; 0 if there is none.
    ORRERY_ANIMATION_API double first_key_time() const noexcept;

    /// The joints that have a track, in rising order.
    ORRERY_ANIMATION_API std::span<const std::uint32_t> keyed_joints() const noexcept;

    /// The greatest joint of any track, plus one: the smallest skeleton that can play this.
    std::size_t joint_count() const {
        return keyed_joints().empty() ? 0 : std::size_t{keyed_joints().back()} + 1;
    }

    /// A copy of the tracks, by joint and property. They have the curves that were given, but
    /// perhaps other keys: tracks take on each other's times, rotations that are no spline's are of
    /// unit length and on one side, and a constant track has one key. Fails without memory.
    ORRERY_ANIMATION_API Result<std::vector<Track>> tracks() const noexcept;

    /// Sets the properties that the clip keys in `locals`, which goes by joint, and leaves the
    /// others: start from `Skeleton::rest_pose` for the bits that a rig gives. `time` is clamped to
    /// the clip. Fails if it or a value is not finite, or `locals` is shorter than `joint_count`.
    /// No handler is told. Allocates nothing.
    Status sample(double time, std::span<Transform> locals) const {
        return plain_sample(time, locals.data(), detail::plain(Strided<Transform>(locals)));
    }

    // ---- Names

    /// The same clip, known to be for the joints and curves of `skeleton`, and so bearing their
    /// names. A rig refuses it if the names show that its own lie elsewhere. A clip from a glTF
    /// file has this already. Fails if the skeleton has fewer joints than `joint_count`.
    ORRERY_ANIMATION_API Result<Clip> named_after(const Skeleton& skeleton) const noexcept;

    /// The skeleton that the clip is named after or bound to; otherwise an empty one.
    ORRERY_ANIMATION_API Skeleton skeleton() const noexcept;

    /// The clip fitted to another body, whose joints and curves are matched by name. That body
    /// keeps its bones' lengths, and they point as the clip's do, whatever their axes, units and
    /// rest pose. Travel and root motion scale with the height of the hips. Joints that rest alike
    /// in both skeletons keep their values.
    ///
    /// Where no name is the same, one with another prefix will do. What has no match is listed in
    /// the result's `unmatched`. Fails if either side has no names, or if too few match.
    ORRERY_ANIMATION_API Result<Clip> bound_to(const Skeleton& skeleton) const noexcept;

    /// Also fails on a pair whose joint does not exist, or is in an earlier pair.
    ORRERY_ANIMATION_API Result<Clip> bound_to(const Skeleton& skeleton,
                                               const BindOptions& options) const noexcept;

    /// The names of the joints, and then of the curves, that `bound_to` left out of this clip. One
    /// that has no name is given as in "joint 5".
    ORRERY_ANIMATION_API std::span<const std::string> unmatched() const noexcept;

    // ---- Compression

    /// A smaller clip that plays as fast. On `skeleton`, no joint is ever further than `tolerance`
    /// from where this clip has it, and nor is any point within `skin_distance` of a joint. By
    /// default that is a sixteenth of the skeleton's size. Takes time linear in the keys. Fails on
    /// a distance that is negative or not finite, or if the clip is not for `skeleton`.
    ORRERY_ANIMATION_API Result<Clip> compressed(
        const Skeleton& skeleton, float tolerance,
        std::optional<float> skin_distance = {}) const noexcept;

    /// The memory that the clip holds, apart from its names, markers, curves and root motion.
    ORRERY_ANIMATION_API std::size_t byte_count() const noexcept;

    // ---- Markers

    /// The clip with these markers in place of its own. Fails, naming the marker, on a time that is
    /// not from 0 to `duration`.
    ORRERY_ANIMATION_API Result<Clip> with_markers(std::span<const Marker> markers) const noexcept;

    /// By time. Those of one time are in the order in which they were given.
    ORRERY_ANIMATION_API std::span<const Marker> markers() const noexcept;

    // ---- Additive clips

    /// The clip as differences from a pose, which a layer adds to whatever plays under it. A track
    /// then holds `translation - reference`, `inverse(reference) * rotation` or
    /// `scale / reference`, which is 1 where the reference is 0. One that never differs is left
    /// out. Curves stay as they are. `reference` goes by joint. Fails if it is shorter than
    /// `joint_count` or has a local that a hierarchy would refuse, or if the clip is additive.
    Result<Clip> as_additive(Strided<Transform> reference) const {
        return plain_as_additive(detail::plain(reference));
    }

    /// The same, with each track and each curve relative to its own first key.
    ORRERY_ANIMATION_API Result<Clip> as_additive() const noexcept;

    ORRERY_ANIMATION_API bool is_additive() const noexcept;

    // ---- Root motion

    /// The clip in which a joint keeps the place and the heading of its first key, on the chosen
    /// axes. What it loses becomes the clip's root motion, by which the whole character can be
    /// moved. Fails if the clip is additive, has root motion already or is not for `skeleton`, or
    /// if a joint above the chosen one has a scale of zero.
    Result<Clip> with_root_motion(const Skeleton& skeleton,
                                  const RootMotionOptions& options) const {
        return plain_with_root_motion(skeleton,
                                      {options.joint, options.x, options.y, options.z, options.yaw,
                                       options.close_loop, detail::plain(options.up)});
    }

    ORRERY_ANIMATION_API bool has_root_motion() const noexcept;

    /// The move from one time to another, each clamped to the clip, in the character's own space at
    /// `from`: its new local is its old one times this. Identity without root motion, or for a time
    /// that is not finite.
    Transform root_motion(double from, double to) const {
        return detail::to_glm(plain_root_motion(from, to));
    }

    // ---- Scalar curves

    /// The clip with these curves in place of its own, and longer if they end later. Fails, naming
    /// the curve, as `create` does for a track, or on a number that repeats or is `max_nodes` or
    /// more.
    ORRERY_ANIMATION_API Result<Clip> with_curves(std::span<const Curve> curves) const noexcept;

    /// A copy of the curves, by number. Fails without memory.
    ORRERY_ANIMATION_API Result<std::vector<Curve>> curves() const noexcept;

    /// The greatest number of any curve, plus one.
    ORRERY_ANIMATION_API std::size_t curve_count() const noexcept;

    /// As `sample`, for the curves: `values` goes by number, and has at least `curve_count`.
    ORRERY_ANIMATION_API Status sample_curves(double time, std::span<float> values) const noexcept;

private:
    friend struct detail::Assets;
    friend struct detail::PlainCalls;

    /// `layout` describes `locals`.
    ORRERY_ANIMATION_API Status plain_sample(double time, void* locals,
                                             const detail::Values& layout) const noexcept;
    ORRERY_ANIMATION_API Result<Clip> plain_as_additive(
        const detail::Values& reference) const noexcept;
    ORRERY_ANIMATION_API Result<Clip> plain_with_root_motion(
        const Skeleton& skeleton, const detail::PlainRootMotionOptions& options) const noexcept;
    ORRERY_ANIMATION_API detail::Trs plain_root_motion(double from, double to) const noexcept;

    detail::SharedPointer<detail::SharedData> data_;
};

}  // namespace orrery
