// What a step of a rig brings beside poses: events, and root motion.
#pragma once

#include <orrery/allocator.hpp>
#include <orrery/animation/rig.hpp>
#include <orrery/detail/export.hpp>
#include <orrery/detail/owned.hpp>
#include <orrery/transform.hpp>

#include <cstddef>
#include <cstdint>
#include <span>

namespace orrery {

namespace detail {
struct ReportData;
}  // namespace detail

/// The most times that one layer's loop is reported to start again in one step. Of a step that is
/// longer still, whole laps are left out of the events, though not out of the root motion.
inline constexpr std::size_t max_reported_laps = 4096;

/// Something that a layer has come to.
struct PlaybackEvent {
    enum class Kind : std::uint8_t {
        marker,  ///< It has reached one of its clip's markers, or started on one.
        loop,    ///< It has started again, or with `Wrap::ping_pong` turned round.
        end,     ///< With `Wrap::clamp`, it has reached the end that it runs towards.
        /// With `Wrap::clamp`, it was replaced or stopped before its end, since the last step. This
        /// comes in place of `end`, with no `time` or `weight`.
        interrupted,
    };

    Instance instance{};
    Kind kind = Kind::marker;
    bool fading_out = false;   ///< The layer has been stopped or replaced.
    std::uint8_t layer = 0;    ///< Its position in its blend.
    std::uint32_t marker = 0;  ///< The marker's `id`.

    /// How much the layer counted at that moment, from 0 to 1: its share of its blend, or an
    /// overlay's own weight, times what the fades leave of that.
    float weight = 0;

    double time = 0;    ///< In the clip.
    double offset = 0;  ///< In seconds from the start of the step.

    friend bool operator==(const PlaybackEvent&, const PlaybackEvent&) = default;
};

/// The events and the root motion of one step of one rig.
///
///     orrery::AdvanceReport report;  // keep it, so that its memory is used again
///     orrery::advance(rig, scene, 1.0 / 60, report);
///     orrery::move_anchors(rig, scene, report);
///     for (const orrery::PlaybackEvent& event : report.events()) { ... }
///
/// Each step replaces all of it, and the rig keeps nothing of it, so a rollback needs no copy.
class AdvanceReport {
public:
    AdvanceReport() = default;

    /// Allocates nothing yet. A null `allocator` is the C++ heap.
    explicit AdvanceReport(Allocator* allocator) : data_(allocator) {}

    /// By `Instance::index`, and for each instance in the order in which they happened. Layers of
    /// weight 0 have events too. Valid until the next step; the rig may be edited meanwhile.
    ORRERY_ANIMATION_API std::span<const PlaybackEvent> events() const noexcept;

    /// The instances that this step has ended, because their anchors or their roots were destroyed.
    ORRERY_ANIMATION_API std::span<const Instance> ended() const noexcept;

    /// How the instance has moved, in its own space before the step: its anchor's new local is the
    /// old one times this. Each layer counts by the weight with which it shows at its root-motion
    /// joint. Identity for an instance that did not play.
    Transform root_motion(Instance instance) const {
        return detail::to_glm(plain_root_motion(instance));
    }

    /// Leaves it as a refused step does, and keeps its memory.
    ORRERY_ANIMATION_API void clear() noexcept;

private:
    friend struct detail::ReportData;
    friend struct detail::PlainCalls;

    ORRERY_ANIMATION_API detail::Trs plain_root_motion(Instance instance) const noexcept;

    detail::Owned<detail::ReportData> data_;
};

/// `Rig::advance`, with a report. A step of no time has no events. The report allocates only for
/// more instances or events than it has had. If the step is refused, the report is empty.
ORRERY_ANIMATION_API Status advance(Rig& rig, Hierarchy& scene, double seconds,
                                    AdvanceReport& report) noexcept;

/// In parallel, applies each instance's root motion to its anchor, which for an ordinary instance
/// is the parent of its root. An anchor that two instances share is moved by both. An instance that
/// moves and has no anchor, or whose anchor cannot be moved, is skipped and reported, as in
/// `Hierarchy::apply`; `Status::index` is then its `Instance::index`. One that has been despawned
/// is ignored. Fails on the report of another rig.
ORRERY_ANIMATION_API Status move_anchors(const Rig& rig, Hierarchy& scene,
                                         const AdvanceReport& report) noexcept;

}  // namespace orrery
