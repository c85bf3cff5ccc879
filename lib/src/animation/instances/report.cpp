// Filling an `AdvanceReport`, and applying its root motion.
#include <orrery/animation/report.hpp>

#include "animation/assets/skeleton_data.hpp"
#include "animation/instances/rig_calls.hpp"
#include "animation/playback/stride.hpp"
#include "binding/edits.hpp"
#include "jobs/zone.hpp"

#include <utility>

namespace orrery {
namespace detail {

struct ReportData {
    struct Entry {
        Instance instance;  ///< Null for one that did not play.
        RootStep motion;
        std::size_t events_end = 0;  ///< At first, the number of its events.
    };

    explicit ReportData(Allocator* allocator)
        : entries(HostAllocator<Entry>(allocator)), events(entries.get_allocator()) {}

    HostArray<Entry> entries;  ///< By `Instance::index`.
    HostArray<PlaybackEvent> events;
};

struct ReportAccess {
    /// Null if it has never been filled.
    static const ReportData* data(const AdvanceReport& report) { return report.data_; }

    /// Throws if there is no memory.
    static ReportData& make_data(AdvanceReport& report) {
        if (report.data_ == nullptr) {
            report.data_ = new (HostAllocator<ReportData>(report.allocator_).allocate(1))
                ReportData(report.allocator_);
        }
        return *report.data_;
    }

    static void clear(AdvanceReport& report) {
        if (report.data_ != nullptr) {
            report.data_->entries.clear();
            report.data_->events.clear();
        }
    }
};

namespace {

/// Counts each instance's events, and then, with room for all, writes them in their places.
class ReportFiller {
public:
    ReportFiller(const Scene& scene, const InstanceTable& table, double seconds, ReportData& report)
        : scene_(scene), table_(table), seconds_(seconds), report_(report) {}

    /// Throws if there is no memory.
    void fill() {
        make_room(report_.entries, table_.index_count());
        report_.entries.resize(table_.index_count());
        in_parallel<&ReportFiller::survey>();
        std::size_t total = 0;
        for (ReportData::Entry& entry : report_.entries) {
            entry.events_end = total += entry.events_end;
        }
        // Events come in bursts, so room for one an instance saves most later growth.
        if (const std::size_t room = std::max(total, table_.size());
            room > report_.events.capacity()) {
            report_.events.reserve(std::max(room, 2 * report_.events.capacity()));
        }
        report_.events.resize(total);
        if (total != 0) {
            in_parallel<&ReportFiller::write_events>();
        }
    }

private:
    template <void (ReportFiller::*Visit)(std::uint32_t) const>
    void in_parallel() const {
        constexpr std::size_t grain = 512;
        parallel_for(
            scene_, report_.entries.size(), grain,
            [](const void* self, std::size_t first, std::size_t count) noexcept {
                const StandardFloatMode mode;
                for (std::size_t index = first; index < first + count; ++index) {
                    (static_cast<const ReportFiller*>(self)->*Visit)(
                        static_cast<std::uint32_t>(index));
                }
            },
            this);
    }

    void survey(std::uint32_t index) const {
        ReportData::Entry& entry = report_.entries[index] = {};
        if (table_.in_use(index) && table_.is_active(index) && !table_.state(index).paused) {
            const Playback& playback = table_.state(index).playback;
            entry = {table_.handle(index), step_motion(playback, seconds_),
                     step_events(playback, seconds_, {}, nullptr)};
        }
    }

    void write_events(std::uint32_t index) const {
        const std::size_t first = index != 0 ? report_.entries[index - 1].events_end : 0;
        if (const ReportData::Entry& entry = report_.entries[index]; entry.events_end != first) {
            step_events(table_.state(index).playback, seconds_, entry.instance,
                        &report_.events[first]);
        }
    }

    const Scene& scene_;
    const InstanceTable& table_;
    double seconds_;
    ReportData& report_;
};

/// Null if there is none.
Node anchor_of(const Rig& rig, const Scene& scene, const InstanceState& state, Instance instance) {
    return state.compact
               ? state.anchor
               : parent(scene, rig.joint(instance, Assets::data(rig.skeleton())->first_root));
}

/// The hierarchy reports a refusal.
Status move_anchor(Scene& scene, Node anchor, const RootStep& motion) {
    const Trs old = local(scene, anchor);
    const bool is_precise = precise(scene, anchor);
    const Double3 place =
        (is_precise ? precise_translation(scene, anchor) : widen(old.translation)) +
        widen(local_matrix(scene, anchor)).basis * motion.translation;
    const Status moved = is_precise ? set_precise_translation(scene, anchor, place)
                                    : set_translation(scene, anchor, narrow(place));
    if (!moved || motion.yaw == 0) {
        return moved;
    }
    // A mirrored character turns the other way.
    const DoubleQuat yaw = reflect(turn(motion.yaw, {0, 1, 0}), signs(old.scale));
    return is_precise ? set_precise_rotation(scene, anchor, precise_rotation(scene, anchor) * yaw)
                      : set_rotation(scene, anchor, narrow(normalized(widen(old.rotation) * yaw)));
}

}  // namespace
}  // namespace detail

AdvanceReport::~AdvanceReport() {
    if (data_ != nullptr) {
        data_->~ReportData();
        detail::HostAllocator<detail::ReportData>(allocator_).deallocate(data_, 1);
    }
}

AdvanceReport::AdvanceReport(AdvanceReport&& other) noexcept
    : allocator_(other.allocator_), data_(std::exchange(other.data_, nullptr)) {}

AdvanceReport& AdvanceReport::operator=(AdvanceReport&& other) noexcept {
    AdvanceReport taken(std::move(other));
    std::swap(allocator_, taken.allocator_);
    std::swap(data_, taken.data_);
    return *this;
}

std::span<const PlaybackEvent> AdvanceReport::events() const noexcept {
    return data_ != nullptr ? data_->events : std::span<const PlaybackEvent>();
}

detail::Trs AdvanceReport::plain_root_motion(Instance instance) const noexcept {
    if (data_ == nullptr || instance.index() >= data_->entries.size() ||
        data_->entries[instance.index()].instance != instance) {
        return {};
    }
    const detail::StandardFloatMode mode;
    const detail::RootStep& motion = data_->entries[instance.index()].motion;
    return {detail::narrow(motion.translation),
            detail::narrow(detail::turn(motion.yaw, {0, 1, 0}))};
}

Status advance(Rig& rig, Hierarchy& scene, double seconds, AdvanceReport& report) noexcept {
    const detail::Zone zone(detail::profiler(detail::Access::scene(scene)),
                            "Orrery advance with a report");
    using namespace detail;
    InstanceTable* const table = RigAccess::table(rig);
    const Scene& state = Access::scene(scene);
    if (table == nullptr || !finite(seconds) || seconds <= 0 || rig.skeleton().joint_count() == 0) {
        ReportAccess::clear(report);
    } else if (!table->make_room_to_advance(scene_facts(state)) || !try_to_grow([&] {
                   ReportFiller(state, *table, seconds, ReportAccess::make_data(report)).fill();
               })) {
        ReportAccess::clear(report);
        return refuse_call(scene, "advance", Error::no_memory);
    }
    return rig.advance(scene, seconds);
}

Status move_anchors(const Rig& rig, Hierarchy& scene, const AdvanceReport& report) noexcept {
    const detail::Zone zone(detail::profiler(detail::Access::scene(scene)), "Orrery move_anchors");
    using namespace detail;
    const ReportData* const data = ReportAccess::data(report);
    if (data == nullptr || rig.skeleton().joint_count() == 0) {
        return {};
    }
    const StandardFloatMode mode;
    Scene& target = Access::scene(scene);
    Status first_refusal;
    for (const auto& [instance, motion, events_end] : data->entries) {
        const InstanceState* const state = state_of(RigAccess::table(rig), instance);
        if (state == nullptr || (largest(motion.translation) == 0 && motion.yaw == 0)) {
            continue;
        }
        const Node anchor = anchor_of(rig, target, *state, instance);
        const Status status =
            alive(target, anchor)
                ? move_anchor(target, anchor, motion)
                : refuse_call(scene, "move_anchors", Error::dead_handle, instance.index(), anchor);
        if (first_refusal && !status) {
            first_refusal = {status.error, instance.index(), anchor};
        }
    }
    return first_refusal;
}

}  // namespace orrery
